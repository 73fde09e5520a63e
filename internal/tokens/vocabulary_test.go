package tokens

import (
	"encoding/binary"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "write o200k.bloom anew")

func TestSketchMatchesTheVocabulary(t *testing.T) {
	built := make([]byte, sketchBytes)
	add := func(offset uint, marks uint64) {
		binary.LittleEndian.PutUint64(built[offset:], binary.LittleEndian.Uint64(built[offset:])|marks)
	}
	for id := uint(0); ; id++ {
		token, err := o200kCodec().Decode([]uint{id})
		if err != nil {
			break
		}
		var w window
		size := uint(copy(w[:], token))
		add(w.keyOf(0, size).asToken())
		for end := uint(2); end < size; end++ {
			add(w.keyOf(0, end).asPrefix())
		}
	}
	if *update {
		if err := os.WriteFile("o200k.bloom", built, 0o600); err != nil {
			t.Fatal(err)
		}
	} else if string(built) != sketch {
		t.Error("o200k.bloom is out of date: run go generate")
	}
}
