package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/structural-compression/continuum/pipeline"
)

func ExampleFitMessages() {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	history := []message{{"user", "Never sell the rye."}, {"assistant", "Understood."}}
	for bin := range 60 {
		history = append(history, message{"user", fmt.Sprint("What is in bin ", bin, "?")})
		var err error
		history, err = pipeline.FitMessages(context.Background(), history, 4000, pipeline.DefaultConfig())
		if err != nil {
			log.Fatal(err)
		}
		// Here the history goes to the model.
		history = append(history, message{"assistant", strings.Repeat(fmt.Sprint("Bin ", bin, " holds oats. "), 30)})
	}
	fmt.Println(len(history) < 60, strings.Contains(history[0].Content, "Never sell the rye."))
	// Output: true true
}
