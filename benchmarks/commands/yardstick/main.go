// Yardstick reads each file and decodes it with encoding/json into any: line by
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
	for _, path := range os.Args[1:] {
		if err := decode(path); err != nil {
			log.Fatal(err)
		}
	}
}

func decode(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	documents := [][]byte{data}
	if strings.HasSuffix(path, ".jsonl") {
		documents = bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	}
	values := make([]any, len(documents))
	for i, document := range documents {
		if err := json.Unmarshal(document, &values[i]); err != nil {
			return err
		}
	}
	return nil
}
