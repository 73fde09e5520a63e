package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
)

// A meeting is one line of a QMSum file.
type meeting struct {
	Turns []struct {
		Speaker string `json:"speaker"`
		Content string `json:"content"`
	} `json:"meeting_transcripts"`
	Queries []struct {
		Query string           `json:"query"`
		Spans [][2]json.Number `json:"relevant_text_span"` // first and last turn
	} `json:"specific_query_list"`
}

func readMeetings(path string) ([]meeting, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var meetings []meeting
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var m meeting
		if err := decoder.Decode(&m); err != nil {
			return nil, fmt.Errorf("%s: meeting %d: %w", path, len(meetings)+1, err)
		}
		meetings = append(meetings, m)
	}
	return meetings, nil
}

func (m meeting) texts(withSpeakers bool) []string {
	texts := make([]string, len(m.Turns))
	for i, turn := range m.Turns {
		if texts[i] = turn.Content; withSpeakers {
			texts[i] = turn.Speaker + ": " + turn.Content
		}
	}
	return texts
}

// goldTurns returns the turns in the spans, once each.
func (m meeting) goldTurns(spans [][2]json.Number) (map[int]bool, error) {
	gold := map[int]bool{}
	for _, span := range spans {
		first, errFirst := span[0].Int64()
		last, errLast := span[1].Int64()
		if errFirst != nil || errLast != nil || first < 0 || last >= int64(len(m.Turns)) {
			return nil, fmt.Errorf("span %v is not within %d turns", span, len(m.Turns))
		}
		for i := first; i <= last; i++ {
			gold[int(i)] = true
		}
	}
	return gold, nil
}
