package text

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("got %#v, want %#v", got, wanted)
	}
}

func TestClipEndsAtTheBestStopAndNeverInAWord(t *testing.T) {
	for s, clipped := range map[string]string{
		"short":                    "short",
		"one two. three four five": "one two.",
		"it is quite unsafe":       "it is quite",
		"a/b/c/d/e/f/can't":        "a/b/c/d/e/f/",
		"averyveryverylongword":    "",
		"数据库不能改动":                  "数据库不能",
	} {
		want(t, Whole(s).Clip(s, 15).Of(s), clipped)
	}
}

func TestInsideWord(t *testing.T) {
	for marked, inside := range map[string]bool{
		"un|safe": true, "can|'t": true, "can’|t": true, "4|2": true, "не|льзя": true,
		"a |b": false, "a|, b": false, "'|a'": false, "数|据": false, "|a": false,
	} {
		if InsideWord(strings.Replace(marked, "|", "", 1), strings.Index(marked, "|")) != inside {
			t.Errorf("%s: want %v", marked, inside)
		}
	}
	want(t, InsideWord("数", 1), true)
}

func TestCutsFindTheirSentenceAndNegation(t *testing.T) {
	for marked, around := range map[string]string{
		"One. Do not |push now. Two.":         "Do not push now.",
		"一。不要|删除。二":                           "不要删除。",
		"a … b |c\nd":                         "b c",
		"One. |Two.":                          "",
		"One.)| Two.":                         "",
		"One|.":                               "",
		"a |b " + strings.Repeat("long ", 20): "",
	} {
		s := strings.Replace(marked, "|", "", 1)
		sentence, splits := SentenceAround(s, strings.Index(marked, "|"), 40)
		want(t, sentence.Of(s), around)
		want(t, splits, around != "")
	}
	for s, from := range map[string]string{"do not X": "not X", "a (never\nX": "never\nX", "请勿X": "勿X", "a knot X": "X", "no\n\nX": "X"} {
		want(t, s[WithNegation(s, len(s)-1):], from)
	}
}

func TestRanges(t *testing.T) {
	a, b := Range{2, 6}, Range{3, 5}
	want(t, []bool{a.Contains(b), b.Contains(a), a.Overlaps(b), a.Overlaps(Range{6, 7})}, []bool{true, false, true, false})
	want(t, FirstLine("\n  one \ntwo"), "one")
	want(t, ContainsAny("abc", "x", "bc"), true)
	s := "one two three\nfour five six\ndo not\nseven"
	want(t, Ends(s, Whole(s), 8, 14), []Range{{0, 7}, {28, 40}})
	want(t, Ends(s, Whole(s), 8, 8), []Range{{0, 7}})
}

func TestPlain(t *testing.T) {
	want(t, Plain("© plain …"), "© plain …")
	want(t, Plain("\x1b[1;31ma\x1b[0m\r\nb\rc\u2028d\u0085e\x00\x1bf"), "a\nb\nc\nd\nef")
}

func TestWordsKeysAndStems(t *testing.T) {
	want(t, slices.Collect(Words("Don’t mix x_1, 数据库 和 'é'")), []string{"Don’t", "mix", "x_1", "数据", "据库", "和", "é"})
	want(t, KeyOf("Don’t"), KeyOf("dont"))
	want(t, KeyOf("DON'T"), KeyOf("dont"))
	want(t, []string{Stem("pushes"), Stem("pushing"), Stem("committed"), Stem("is")}, []string{"push", "push", "commit", "is"})
	v := NewVocabulary("never go_on")
	want(t, []bool{v.In("please go on"), v.In("go, then on"), v.Opens("Go on."), v.Opens("so never"), v.Closes("so **never** ")},
		[]bool{true, false, true, false, true})
}

func TestAWordComesWithItsKey(t *testing.T) {
	for word, key := range KeyedWords("Don’t MIX x_1's, 数据库 和 'Été' naïve—Ωμέγα a数 b'") {
		want(t, key, KeyOf(strings.ToLower(word)))
		want(t, StemKey(word, key), KeyOf(Stem(word)))
	}
}

func TestATableKeepsItsValuesAsItGrows(t *testing.T) {
	var table Table[int]
	want(t, table.Of(7), 0)
	for i := range 3000 {
		*table.At(Key(i % 1000)) += i % 1000
	}
	for i := range 1000 {
		want(t, []int{table.Of(Key(i)), table.Of(Key(1000 + i))}, []int{3 * i, 0})
	}
	want(t, len(table.Keys()), 1000)
}

func TestPhrasesAreFoundAsByASearchForEach(t *testing.T) {
	all := []string{"失败", "error", "err0"}
	for i := range 100 {
		all = append(all, strings.Repeat("x", i%5+2)+string(rune('A'+i%26))+string(rune('a'+i/26)))
	}
	phrases := NewPhrases(all...)
	for _, s := range slices.Concat(all, []string{"", "er", "erro", "an error", "测试失败", "失", "xxAe", "xxxxxxV"}) {
		want(t, phrases.In(s), ContainsAny(s, all...))
	}
}

func TestNamesAndPaths(t *testing.T) {
	var names []string
	for _, name := range Names(`See cart/total.go, parseConfig and max_size.\nsha256 in src/a.c, not console.log or plain.`) {
		names = append(names, name)
	}
	want(t, names, []string{"cart/total.go", "parseConfig", "max_size", "sha256", "src/a.c"})
	want(t, []string{Within("/a", "b/../c"), Within("/a", `C:\x\y`), Within("/a", "")}, []string{"/a/c", "C:/x/y", "/a"})
	want(t, []bool{Holds("/a", "/a/b"), Holds("/a", "/a"), Holds("/a", "/ab")}, []bool{true, true, false})
	want(t, ShortPath("/a/b/c.go"), "b/c.go")
	want(t, []bool{LooksPasted(`{"a":[1,2,3],"b":{"c":4},"d":[5,6]}`), LooksPasted(target)}, []bool{true, false})
}
