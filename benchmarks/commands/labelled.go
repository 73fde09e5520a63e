package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/structural-compression/continuum/experiments/retention"
)

// labelled returns, for each size, a set for fit: conversations of that many tokens in all, each
// with one cut at its end. The labels are arbitrary, since only the time is of interest.
func labelled(sizes ...int) (inputs []input) {
	const longest = 20_000 // tokens
	for _, size := range sizes {
		inputs = append(inputs, input{family: "labelled", size: size, folder: func() (map[string][]byte, error) {
			count := max(2, size/longest)
			messages := session.make(size / count)
			var conversation bytes.Buffer
			packer, _ := gzip.NewWriterLevel(&conversation, gzip.NoCompression) // so that the size is that of the text
			if err := errors.Join(newEncoder(packer).Encode(messages), packer.Close()); err != nil {
				return nil, err
			}
			files := map[string][]byte{}
			var cases []object
			for i := range count {
				name := fmt.Sprint("session-", i)
				files["transcripts/"+name+".json.gz"] = conversation.Bytes()
				cases = append(cases, object{"transcript": name, "cut": len(messages), "identifiers": []string{"queue.go"}, "probes": probes(messages, i)})
			}
			var err error
			files["cases.json"], err = json.Marshal(cases)
			return files, err
		}})
	}
	return inputs
}

// probes asks for the first line of every third message with some prose, from one that differs by case.
func probes(messages []message, first int) (all []retention.Probe) {
	const every, shortest = 3, 30 // messages, and bytes
	for i := 1 + first%every; i < len(messages); i += every {
		if line, _, _ := strings.Cut(messages[i].Content, "\n"); messages[i].Role != "tool" && len(line) >= shortest {
			all = append(all, retention.Probe{Question: "What was said?", Evidence: []string{line[:strings.LastIndexByte(line[:shortest], ' ')+1]}})
		}
	}
	return all
}
