package transcript

import (
	"net/url"
	"strings"
)

// moveTo makes p the place of the messages that follow. A new directory without
// a branch ends the old branch, which may belong to another repository.
func (b *Builder) moveTo(p Place) {
	if p == (Place{}) {
		return
	}
	if b.place != nil {
		if p.Dir == "" {
			p.Dir = b.place.Dir
		}
		if p.Branch == "" && p.Dir == b.place.Dir {
			p.Branch = b.place.Branch
		}
		if p == *b.place {
			return
		}
	}
	b.place = &Place{p.Dir, p.Branch}
}

// contextPlace returns the directory that Codex's environment context names, or nil.
func contextPlace(text string) *Place {
	if dir := element(element(text, "environment_context"), "cwd"); dir != "" && !isOutput(text) {
		return &Place{Dir: dir}
	}
	return nil
}

// promptPlace returns the place that a system prompt names, which may be empty.
func promptPlace(prompt string) *Place {
	var p Place
	for line := range strings.Lines(prompt) {
		switch label, rest, _ := strings.Cut(strings.TrimLeft(line, " -"), ": "); label {
		case "Working directory", "Current working directory", "Primary working directory":
			p.Dir = strings.TrimSpace(rest)
		case "Current branch":
			p.Branch = strings.TrimSpace(rest)
		}
	}
	return &p
}

// localPath returns the path of a file URI, and any other text as it is.
func localPath(text string) string {
	uri, err := url.Parse(text)
	if err != nil || uri.Scheme != "file" {
		return text
	}
	if len(uri.Path) > 2 && uri.Path[2] == ':' {
		return uri.Path[1:] // a Windows drive
	}
	return uri.Path
}
