package main

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

func TestManualLinksResolve(t *testing.T) {
	pages := manual(t)
	anchors := map[string]map[string]bool{}
	for _, p := range pages {
		anchors[p.path] = p.anchors
	}
	inReadme := map[string]bool{"README.md": true}
	for _, p := range pages {
		for _, link := range p.links {
			address, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", p.path, err)
				continue
			}
			if address.IsAbs() {
				continue
			}
			target := p.path
			if address.Path != "" {
				target = path.Join(path.Dir(p.path), address.Path)
			}
			if p.path == "README.md" {
				inReadme[target] = true
			}
			_, err = os.Stat(filepath.Join(repository, target))
			switch {
			case err != nil || strings.HasPrefix(target, "../"):
				t.Errorf("%s links to %s, which is not in the repository", p.path, link)
			case address.Fragment != "" && !anchors[target][address.Fragment]:
				t.Errorf("%s links to %s, but %s has no such heading", p.path, link, target)
			}
		}
	}
	for _, p := range pages {
		if !inReadme[p.path] {
			t.Errorf("README.md does not link to %s", p.path)
		}
	}
}
