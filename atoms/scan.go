package atoms

import (
	"iter"
	"strings"
)

// The classes of an ASCII byte in a name.
const (
	lowerByte = 1 << iota
	upperByte
	digitByte
	underscoreByte
	jointByte // joins the words of a path or a qualified name

	wordByte = lowerByte | upperByte | digitByte | underscoreByte
)

var byteClass = func() (class [256]uint8) {
	for c := range byte(26) {
		class['a'+c], class['A'+c] = lowerByte, upperByte
	}
	for c := range byte(10) {
		class['0'+c] = digitByte
	}
	class['_'] = underscoreByte
	class['.'], class['/'], class['-'], class['@'], class['~'] = jointByte, jointByte, jointByte, jointByte, jointByte
	return class
}()

func isWordByte(c byte) bool { return byteClass[c]&wordByte != 0 }
func isDigit(c byte) bool    { return byteClass[c] == digitByte }

// A mention is one occurrence of a name in a text.
type mention struct {
	start, end int
	kind       TermKind
}

// mentions yields the paths, symbols and ids in text.
func mentions(text string) iter.Seq[mention] {
	const shortest, longest = 4, 200
	return func(yield func(mention) bool) {
		for at := 0; at < len(text); at++ {
			start, classes := at, uint8(0)
			for ; at < len(text) && byteClass[text[at]] != 0; at++ {
				classes |= byteClass[text[at]]
			}
			if classes == lowerByte || at-start < shortest || at-start > longest {
				continue
			}
			if start > 0 && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0 { // an escape in JSON
				start++
			}
			end := at
			for end > start && !isWordByte(text[end-1]) {
				end--
			}
			if classes&jointByte != 0 && isPath(text[start:end]) {
				if !yield(mention{start, end, PathTerm}) {
					return
				}
			} else if !yieldParts(text, start, end, yield) {
				return
			}
		}
	}
}

// yieldParts yields the symbols and ids among the parts of a qualified name. A
// hyphenated part with an id in it, such as a ticket or a UUID, stays whole.
func yieldParts(text string, start, end int, yield func(mention) bool) bool {
	for at := start; at < end; at++ {
		part, words := at, 0
		found := mention{kind: WordTerm}
		for ; ; at++ {
			from := at
			for at < end && isWordByte(text[at]) {
				at++
			}
			if from == at && words == 0 { // the dashes of a flag
				part = at + 1
			} else {
				words++
			}
			if kind := kindOfWord(text[from:at]); kind != WordTerm && found.kind != IDTerm {
				found = mention{from, at, kind}
			}
			if at == end || text[at] != '-' {
				break
			}
		}
		if words > 1 && (found.kind == IDTerm || isTicket(text[part:at])) {
			found = mention{part, at, IDTerm}
		}
		if found.kind != WordTerm && !yield(found) {
			return false
		}
	}
	return true
}

// kindOfWord tells symbols, which are built of several words, and ids, which are
// mostly not words at all, from plain words.
func kindOfWord(word string) TermKind {
	const shortestSymbol, shortestHash, longestID, longestSymbol = 5, 7, 24, 72
	if len(word) < shortestSymbol || len(word) > longestSymbol {
		return WordTerm
	}
	seams, digits := 0, 0
	var previous uint8
	for i := range len(word) {
		class := byteClass[word[i]]
		if class == digitByte {
			digits++
		}
		if class == upperByte && previous == lowerByte || class != underscoreByte && previous == underscoreByte && i > 2 {
			seams++
		}
		previous = class
	}
	switch {
	case 4*digits >= len(word) && digits > 1:
		unit := strings.TrimLeft(word, "0123456789")
		if quantity := unit != "" && len(unit) <= 2 && unit[len(unit)-1] > 'f'; !quantity && (unit == "" || len(word) >= shortestHash && strings.ToLower(word) == word) && len(word) <= longestID {
			return IDTerm
		}
	case seams > 0 && (3+min(digits, 2))*seams <= len(word): // denser seams are random letters
		return SymbolTerm
	}
	return WordTerm
}

// isTicket reports whether name is like PROJ-142.
func isTicket(name string) bool {
	project, number, _ := strings.Cut(name, "-")
	return len(project) > 1 && number != "" &&
		strings.Trim(project, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && strings.Trim(number, "0123456789") == ""
}

// isPath reports whether name is that of a file, going by its extension.
func isPath(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	if dot <= 0 || name[dot-1] == '/' || name[dot-1] == '.' {
		return false
	}
	switch name[dot+1:] {
	case "go", "mod", "py", "pyi", "ipynb", "rs", "rb", "php", "java", "kt", "scala", "swift", "cs", "cpp", "cc", "hpp",
		"js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "vue", "svelte", "astro", "css", "scss", "html", "dart", "lua", "ex", "exs", "zig", "hs",
		"sh", "ps1", "sql", "proto", "tf", "gradle", "cmake", "md", "mdx", "rst", "txt", "tex", "csv", "tsv",
		"json", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "conf", "xml", "pdf", "png", "svg", "xlsx", "docx", "parquet":
		return !strings.ContainsAny(name, " *$<>|{}\n")
	case "c", "h", "m", "r", "log", "lock", "env", "db", "out": // also the names of fields and methods
		return strings.Contains(name, "/") && !strings.ContainsAny(name, " *$<>|{}\n")
	}
	return false
}

// isAbsolute reports whether path starts from the root of a file system.
func isAbsolute(path string) bool {
	return strings.HasPrefix(path, "/") || len(path) > 2 && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
}

// isDeclared reports whether the text before a name declares it.
func isDeclared(before string) bool {
	before, spaced := strings.CutSuffix(before, " ")
	if !spaced {
		return false
	}
	start := len(before)
	for start > 0 && byteClass[before[start-1]] == lowerByte {
		start--
	}
	switch before[start:] {
	case "func", "def", "fn", "fun", "function", "class", "type", "interface", "struct", "enum", "trait", "private", "async":
		return true
	case "const", "var", "let": // at the top level only
		return start == 0 || strings.HasSuffix(before[:start], "export ") || before[start-1] == '\n'
	case "": // a Go method
		line := before[max(0, len(before)-80):]
		return strings.HasSuffix(line, ")") && strings.Contains(line[strings.LastIndexByte(line, '\n')+1:], "func (")
	}
	return false
}
