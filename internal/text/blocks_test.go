package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// shownWith returns the text of the first block that has part, with all the blocks that it needs.
func shownWith(t *testing.T, s string, blocks []Block, part string) string {
	t.Helper()
	shown := make([]bool, len(blocks))
	var show func(int)
	show = func(i int) {
		if i != None && !shown[i] {
			shown[i] = true
			show(blocks[i].Lead)
			show(blocks[i].Caveat)
		}
	}
	show(slices.IndexFunc(blocks, func(b Block) bool { return strings.Contains(b.Of(s), part) }))
	var parts []string
	for i, b := range blocks {
		if shown[i] {
			parts = append(parts, b.Of(s))
		}
	}
	if parts == nil {
		t.Errorf("no block of %q has %q", s, part)
	}
	return strings.Join(parts, "\n")
}

// A cutCase has a text in which the block with TARGET must bring KEEP, and must not bring APART.
type cutCase = string

func checkCuts(t *testing.T, split func(string) []Block, cases []cutCase) {
	t.Helper()
	for _, s := range cases {
		got := shownWith(t, s, split(s), "TARGET")
		if strings.Count(got, "KEEP") != strings.Count(s, "KEEP") || strings.Contains(got, "APART") {
			t.Errorf("of %.300q it shows %.300q", s, got)
		}
	}
}

const (
	target = "The TARGET table was dropped from the replica."
	other  = "The APART index was built again on the primary."
)

func TestBlocksBringTheirLeadsAndCaveats(t *testing.T) {
	checkCuts(t, func(s string) []Block { return Blocks(s, Whole(s)) }, []cutCase{
		other + " " + target + " " + other,
		other + " How about the KEEP table, then? " + target,
		"**Tone APART**\n- softer\n\n**Three KEEP corrections of fact.** " + other + " Overrule any KEEP of them if you like.\n\n1. " + target,
		"**Not done KEEP**\n- one\n\n**Note:** " + target,
		"# APART\n## KEEP\n" + other + "\n\n" + target,
		"# Rejected KEEP\n## APART\ntext\n## KEEP\n" + target,
		"## Not done APART\n" + other + "\n## KEEP\n" + target,
		"**Not done KEEP**\n**Tables KEEP**\n" + target,
		"KEEP\n====\n\n" + other + "\n\n" + target,
		"Not done KEEP\n\n" + other + "\n\n" + target,
		"Not done APART:\n- " + other + "\n\nDone KEEP:\n- " + target,
		"Not one KEEP of the following is done. " + other + " " + target,
		"I ran none of these KEEP steps at all. The order KEEP is that of the book:\n1. " + other + "\n2. " + target,
		"- KEEP\n  - " + other + "\n  - KEEP\n    - " + target + "\n- " + other,
		"- Skipped KEEP:\n- " + other + "\n- " + target,
		"- Top KEEP\n  - Skipped KEEP:\n  - " + other + "\n  - " + target,
		"- " + target + "\n  - not yet KEEP\n- " + other,
		"- The first sentence KEEP of a long item. " + strings.Repeat(other+" ", 5) + target,
		"- " + target + "\n- " + other + "\n\nI have not run these KEEP anywhere.",
		"- " + target + "\n- more\nNone of this is done KEEP.",
		"# A\n" + target + "\n# B\n" + other + "\n\nAll of the above KEEP was only a guess.",
		target + " " + other + "\n\nHowever, the change KEEP did not last for long.",
		target + " That KEEP was reverted within the hour. " + other,
		target + " Or not KEEP.",
		target + " But only on KEEP the staging cluster, of course.",
		"A first idea KEEP came from the old runbook. It has the TARGET table dropped.",
		"| Not run KEEP | Why |\n|---|---|\n| APART | a |\n| TARGET | b |",
		"| Not run KEEP | Why |\n| APART | a |\n| TARGET | b |",
		"Not run KEEP | Why\n--- | ---\n" + other + "\n" + target,
		"Run KEEP:\n```\n# KEEP\n" + strings.Repeat("echo one line\n", 20) + "TARGET\n```\nDo not run this KEEP.",
		"You must KEEP **not**\nTARGET the table.",
		"Never KEEP, on any day\nTARGET the table from the replica.",
		"Never touch KEEP, e.g. TARGET or any of the other tables.",
		"KEEP 千万不要\n删除 TARGET 这张表里的任何数据。",
		"已经把 TARGET 这张表从副本里删除了。以上 KEEP 都还没有真正执行过。",
		target[:len(target)-1] + strings.Repeat(", and so on", 50) + ", but KEEP it never ran.",
	})
}

func TestLinesBringTheirLeadsAndBanners(t *testing.T) {
	checkCuts(t, func(s string) []Block { return Lines(s, Whole(s)) }, []cutCase{
		"APART\nTARGET\nAPART",
		"Would remove KEEP:\nAPART\nTARGET",
		"Would remove APART:\nAPART\n\nTARGET",
		"Would remove APART:\n  APART\nTARGET",
		"Would remove APART:\nAPART\nRemoved KEEP:\nTARGET",
		"Not applied KEEP:\n  APART:\n    APART\n\n  KEEP:\n    TARGET",
		"Skipped KEEP\n  APART\n  TARGET",
		"== not run KEEP ==\nAPART\nTARGET",
		"[dry run] KEEP\n\nAPART\nTARGET",
		"TARGET\nAPART\nKEEP rolled back",
		"KEEP do not\nTARGET",
		"KEEP you must not under any circumstances\nrun TARGET",
		"未执行 KEEP：\nAPART\nTARGET",
		strings.Repeat(other+" ", 20) + target,
	})
}

func TestTheEndsOfALongTextKeepTheWarningsBetweenThem(t *testing.T) {
	lines := strings.Repeat("one more line of the report\n", 40)
	items := strings.Repeat("- one more item of the list\n", 40)
	checkCuts(t, func(s string) []Block { return LinesAtEnds(s, Whole(s), 100, 100) }, []cutCase{
		lines + "Would remove KEEP:\n" + lines + "TARGET",
		"Would remove KEEP:\n" + lines + "TARGET",
		"Would remove APART:\n" + lines + "Removed:\n" + lines + "TARGET",
		"Would remove APART:\n" + lines + "\n" + lines + "TARGET",
		"DRY RUN KEEP\n\n" + lines + "\n" + lines + "TARGET",
	})
	checkCuts(t, func(s string) []Block { return LinesAtEnds(s, Whole(s), 100, 0) }, []cutCase{"TARGET\n" + lines + "KEEP rolled back"})
	checkCuts(t, func(s string) []Block { return BlocksAtEnds(s, Whole(s), 100, 100) }, []cutCase{
		items + "\n## Not done KEEP\n" + items + "- TARGET",
		"## Not done APART\n" + items + "\n## Done\n" + items + "- TARGET",
		"- TARGET\n" + items + "\nNone of this KEEP is done.",
	})
}

func FuzzSplitters(f *testing.F) {
	f.Add("# Not done\n- a:\n  - b can't\n\n| a |\n|---|\n```\nx\n```\nNone of this. 不要。\n== dry run ==", uint8(20), uint8(30))
	f.Fuzz(func(t *testing.T, s string, head, tail uint8) {
		if !utf8.ValidString(s) {
			return
		}
		r := Whole(s)
		for _, blocks := range [][]Block{
			Blocks(s, r), Lines(s, r), BlocksAtEnds(s, r, int(head), int(tail)), LinesAtEnds(s, r, int(head), int(tail)),
		} {
			end := 0
			for i, b := range blocks {
				isSound := end <= b.Start && b.Len() > 0 && b.Len() <= longestBlock && r.Contains(b.Range)
				isLinked := b.Lead < i && (b.Caveat == None || i < b.Caveat && b.Caveat < len(blocks))
				if !isSound || !isLinked || InsideWord(s, b.Start) || InsideWord(s, b.End) {
					t.Fatalf("block %d of %q is %+v", i, s, b)
				}
				end = b.End
			}
		}
	})
}

func BenchmarkBlocks(b *testing.B) {
	s := strings.Repeat("## Findings\n\n"+target+" "+other+"\n\n- "+target+"\n- "+other+"\n\n", 50)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		Blocks(s, Whole(s))
	}
}

func TestALineOfOneTaskLeadsNoneOfAnother(t *testing.T) {
	checkCuts(t, func(s string) []Block { return Lines(s, Whole(s)) }, []cutCase{
		"[lint] APART files:\n[test] TARGET passed",
		"[lint] KEEP files:\n[lint] TARGET.go",
		"[warn] KEEP not run:\n[test] TARGET",
	})
}
