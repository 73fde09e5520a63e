package text

import (
	"iter"
	"path"
	"strings"
)

// Names yields the file paths in s, and the identifiers that no dictionary has:
// snake_case, camelCase, and letters mixed with digits. Each comes with its offset.
func Names(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(s); at++ {
			if !inName[s[at]] {
				continue
			}
			if at > 0 && s[at-1] == '\\' && strings.IndexByte("ntu", s[at]) >= 0 { // an escape in JSON
				continue
			}
			start, isPlain := at, true
			for at++; at < len(s) && isLower(s[at]); {
				at++
			}
			for ; at < len(s) && inName[s[at]]; at++ {
				isPlain = false
			}
			if !isPlain && at-start >= shortestName && !namesInRun(s[start:at], start, yield) {
				return
			}
		}
	}
}

const shortestName, longestName = 5, 60

var inName = func() (in [256]bool) {
	for c := range in {
		in[c] = isWordByte(byte(c)) || c == '.' || c == '/' || c == '-'
	}
	return in
}()

func namesInRun(run string, offset int, yield func(int, string) bool) bool {
	file := run
	for file != "" && !isWordByte(file[len(file)-1]) {
		file = file[:len(file)-1]
	}
	if IsFile(file) {
		return yield(offset, file)
	}
	start := 0
	for end := 0; end <= len(run); end++ {
		if end < len(run) && isWordByte(run[end]) {
			continue
		}
		if isIdentifier(run[start:end]) && !yield(offset+start, run[start:end]) {
			return false
		}
		start = end + 1
	}
	return true
}

func isIdentifier(word string) bool {
	if len(word) < shortestName || len(word) > longestName {
		return false
	}
	for i := 1; i < len(word)-1; i++ {
		before, c := word[i-1], word[i]
		humped := isLower(before) && isUpper(c)
		numbered := !isDigit(before) && isDigit(c) && isDigit(word[i+1])
		if humped || numbered || c == '_' && before != '_' {
			return true
		}
	}
	return false
}

// IsFile reports whether a word from prose is the path of a file, by its extension.
func IsFile(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	if dot <= 0 || word[dot-1] == '/' || word[dot-1] == '.' {
		return false
	}
	switch word[dot+1:] {
	case "go", "mod", "py", "pyi", "ipynb", "rs", "rb", "php", "java", "kt", "scala", "swift", "cs", "cpp", "cc", "hpp",
		"js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "vue", "svelte", "astro", "css", "scss", "html", "dart", "lua", "ex", "exs", "zig", "hs",
		"sh", "ps1", "sql", "proto", "tf", "gradle", "cmake", "md", "mdx", "rst", "txt", "tex", "csv", "tsv",
		"json", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "conf", "xml", "pdf", "png", "svg", "xlsx", "docx", "parquet":
		return true
	case "c", "h", "m", "r", "log", "lock", "env", "db", "out": // also the names of fields and methods
		return strings.Contains(word, "/")
	}
	return false
}

// IsAbsolute reports whether a path starts from the root of a file system, or from
// the home folder.
func IsAbsolute(file string) bool {
	hasDrive := len(file) > 2 && file[1] == ':' && (file[2] == '\\' || file[2] == '/')
	return hasDrive || strings.HasPrefix(file, "/") || strings.HasPrefix(file, "~")
}

// Within returns a path as seen from outside the folder that it is relative to. A Windows
// path comes back with forward slashes, so that one file has one spelling.
func Within(folder, file string) string {
	file = strings.ReplaceAll(file, `\`, "/")
	switch {
	case file == "":
		return folder
	case folder == "" || IsAbsolute(file):
		return path.Clean(file)
	}
	return path.Join(folder, file)
}

// Relative returns file as a path from folder, and whether it lies below that.
func Relative(folder, file string) (string, bool) {
	rest, found := strings.CutPrefix(file, folder)
	if !found || folder == "" || len(rest) < 2 || rest[0] != '/' {
		return file, false
	}
	return rest[1:], true
}

// Holds reports whether file is folder, or lies below it.
func Holds(folder, file string) bool {
	_, below := Relative(folder, file)
	return below || folder == file
}

// ShortPath returns a file's name with its folder, which is enough to find it.
func ShortPath(name string) string {
	folder := strings.LastIndexByte(name, '/')
	return name[strings.LastIndexByte(name[:max(0, folder)], '/')+1:]
}
