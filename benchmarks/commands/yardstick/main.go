// Yardstick reads a file and decodes it with encoding/json into any: line by
// line if its name ends in .jsonl, else whole. Commands are timed against it.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: yardstick FILE")
	}
	data, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	documents := [][]byte{data}
	if strings.HasSuffix(os.Args[1], ".jsonl") {
		documents = bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	}
	values := make([]any, len(documents))
	for i, document := range documents {
		if err := json.Unmarshal(document, &values[i]); err != nil {
			log.Fatal(err)
		}
	}
}
