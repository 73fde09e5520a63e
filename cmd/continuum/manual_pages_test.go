package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// repository is the root of the tree, from this package's folder.
const repository = "../.."

// A page is what the tests of the manual need of a Markdown file.
type page struct {
	path    string // from the repository's root, with slashes
	blocks  []block
	spans   []string // code within the prose
	links   []string
	anchors map[string]bool
}

// A block is a block of code. An indented one has no language.
type block struct {
	language, text string
	line           int
}

// manual returns the pages in the repository's root and in docs.
func manual(t *testing.T) []page {
	t.Helper()
	var pages []page
	for _, folder := range []string{"", "docs/"} {
		entries, err := os.ReadDir(filepath.Join(repository, folder))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".md") {
				path := folder + entry.Name()
				pages = append(pages, parsePage(path, readRepository(t, path)))
			}
		}
	}
	return pages
}

func readRepository(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(repository, path))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parsePage(path string, source []byte) page {
	p := page{path: path, anchors: map[string]bool{}}
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table))
	p.gather(markdown.Parser().Parse(text.NewReader(source)), source)
	return p
}

func (p *page) gather(node ast.Node, source []byte) {
	switch n := node.(type) {
	case *ast.FencedCodeBlock:
		p.addBlock(string(n.Language(source)), n.Lines(), source)
	case *ast.CodeBlock:
		p.addBlock("", n.Lines(), source)
	case *ast.CodeSpan:
		p.spans = append(p.spans, plainText(n, source))
	case *ast.Link:
		p.links = append(p.links, string(n.Destination))
	case *ast.Image:
		p.links = append(p.links, string(n.Destination))
	case *ast.Heading:
		p.addAnchor(plainText(n, source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		p.gather(child, source)
	}
}

func (p *page) addBlock(language string, lines *text.Segments, source []byte) {
	if lines.Len() > 0 {
		line := 1 + bytes.Count(source[:lines.At(0).Start], []byte("\n"))
		p.blocks = append(p.blocks, block{language, string(lines.Value(source)), line})
	}
}

// addAnchor names a heading as GitHub does: in lower case, with hyphens for spaces, without
// punctuation, and numbered if it recurs.
func (p *page) addAnchor(heading string) {
	name := strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	anchor := name
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", name, n)
	}
	p.anchors[anchor] = true
}

func plainText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(plainText(child, source))
	}
	return all.String()
}

// A step is a script, and what the page shows of its output.
type step struct{ script, shown string }

// steps returns the commands of a block: a console block has one after each prompt, and
// a shell block is one script. Other blocks have none.
func (b block) steps() []step {
	if b.language == "sh" || b.language == "bash" {
		return []step{{script: b.text}}
	}
	if b.language != "console" {
		return nil
	}
	var steps []step
	for _, part := range strings.Split("\n"+b.text, "\n$ ")[1:] {
		var s step
		for line := range strings.Lines(part + "\n") {
			if isComplete(s.script) {
				s.shown += line
			} else {
				s.script += line
			}
		}
		steps = append(steps, s)
	}
	return steps
}

// isComplete reports whether a shell would run a script without waiting for another line.
func isComplete(script string) bool {
	_, err := parseShell(script)
	return err == nil && script != "" && !strings.HasSuffix(script, "\\\n")
}
