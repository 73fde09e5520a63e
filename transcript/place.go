package transcript

import "strings"

// moveTo makes p the place of the messages that follow. A new directory without
// a branch ends the old branch, which may belong to another repository.
func (r *reader) moveTo(p Place) {
	if p == (Place{}) {
		return
	}
	if r.place != nil {
		if p.Dir == "" {
			p.Dir = r.place.Dir
		}
		if p.Branch == "" && p.Dir == r.place.Dir {
			p.Branch = r.place.Branch
		}
		if p == *r.place {
			return
		}
	}
	r.place = &Place{p.Dir, p.Branch}
}

// statedPlace returns the place that a host's prompt or context message names.
func statedPlace(m *Message) (p Place) {
	if context := element(m.Text, "environment_context"); context != "" {
		return Place{Dir: element(context, "cwd")}
	}
	if m.Kind != System || strings.HasPrefix(m.Text, "<") {
		return p
	}
	for line := range strings.Lines(m.Text) {
		switch label, rest, _ := strings.Cut(strings.TrimLeft(line, " -"), ": "); label {
		case "Working directory", "Current working directory", "Primary working directory":
			p.Dir = strings.TrimSpace(rest)
		case "Current branch":
			p.Branch = strings.TrimSpace(rest)
		}
	}
	return p
}
