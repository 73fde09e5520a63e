package state

import (
	"slices"
	"sort"
	"strings"

	"github.com/structural-compression/continuum/internal/text"
	"github.com/structural-compression/continuum/transcript"
)

// Earlier is a checkpoint whose own messages are no longer at hand. Its items come back
// under their first citations, and later messages update them.
type Earlier struct {
	// Last is the number of the last message that it covers.
	Last int
	// Live is the message at which its work at hand began.
	Live int
	// Items has each output directly after its call. Their paths and folders are whole, or
	// relative if the checkpoint had no root.
	Items []CarriedItem
	Lost  Counts
}

// A CarriedItem is an item of an earlier checkpoint.
type CarriedItem struct {
	Item
	// Rule reports that it stood as a rule, and Lasting as an action.
	Rule, Lasting bool
}

// A seed is what an earlier checkpoint passes on to the tracking.
type seed struct {
	place          place
	files, commits []Item
	todos          todoList
	live           int
}

// carry appends the passages and steps of an earlier checkpoint, and returns the rest of it.
func (r *record) carry(earlier *Earlier) seed {
	if earlier == nil {
		return seed{}
	}
	r.Last, r.Lost = earlier.Last, earlier.Lost
	s := seed{live: earlier.Live}
	var groups [][]CarriedItem // a call with its output, or another item alone
	for i, item := range earlier.Items {
		switch {
		case item.Speaker.IsFact() || item.Speaker == Todo:
			s.add(item.Item)
		case item.Speaker == Output && i > 0 && earlier.Items[i-1].Speaker == Call && !standsAlone(item):
			groups[len(groups)-1] = earlier.Items[i-1 : i+1]
		default:
			groups = append(groups, earlier.Items[i:i+1])
		}
	}
	if p := &s.place; p.branchDir == p.root.Text && p.dir.Text != "" && !isSameTree(p.root.Text, p.dir.Text) {
		p.branchDir = p.dir.Text // that goes unsaid
	}
	// Within a message, words come before calls, and a request before its rules.
	slices.SortStableFunc(groups, func(a, b []CarriedItem) int { return carriedOrder(a[0]) - carriedOrder(b[0]) })
	for _, group := range groups {
		r.carryItem(group[0])
		if len(group) > 1 {
			r.carryOutput(group[1], len(r.Steps)-1)
		}
	}
	for i := range r.Passages {
		r.Passages[i].Carried = true
	}
	return s
}

// standsAlone reports whether an output is shown without its call, as an answer is that
// repeats its question.
func standsAlone(item CarriedItem) bool {
	return item.Facts.Typed && (item.Rule || strings.HasPrefix(strings.TrimLeft(item.Text, text.Cut+" "), `"`))
}

func carriedOrder(item CarriedItem) int {
	if item.Speaker == Call || item.Speaker == Plan || item.Rule {
		return 2*item.Seq + 1
	}
	return 2 * item.Seq
}

func (s *seed) add(item Item) {
	switch item.Speaker {
	case File:
		s.files = append(s.files, item)
	case Commit:
		s.commits = append(s.commits, item)
	case Branch:
		s.place.branch, s.place.branchDir = Item{Seq: item.Seq, Text: item.Text}, item.Facts.Dir
	case Directory:
		s.place.dir = Item{Seq: item.Seq, Text: item.Text}
	case Todo:
		if item.Facts.Progress != 0 {
			s.todos.add(todo{title: item, touched: item.Seq})
		} else if at, exists := s.todos.byID[item.Tag]; exists {
			s.todos.items[at].details = item
		} else if last := len(s.todos.items) - 1; last >= 0 && item.Tag == "" {
			s.todos.items[last].details = item
		}
	default:
	}
	if item.Speaker == Root || item.Facts.IsRoot {
		s.place.root = Item{Seq: item.Seq, Text: item.Text}
		if item.Facts.Fate == Deleted {
			s.place.removed = []string{item.Text}
		}
	}
}

func (r *record) carryItem(item CarriedItem) {
	switch item.Speaker {
	case Call, Plan:
		r.carryCall(item)
	case Output:
		if item.Facts.Typed { // an answer repeats its question
			r.carryCall(CarriedItem{Item: Item{Seq: item.Seq, Speaker: Call, Tag: "question"}})
			r.carryOutput(item, len(r.Steps)-1)
		} else { // version 1 showed a commit or a link so
			r.add(item.Item, None)
		}
	case Host:
		passage := r.add(item.Item, None)
		r.Notices = append(r.Notices, Notice{transcript.JobEnded, r.Whole(passage)})
	default:
		item.Facts.ReplyTo, item.Facts.Precedes = 0, false
		if !item.Rule || !r.markRule(item.Item) {
			r.markWhole(r.add(item.Item, None), item.Rule)
		}
	}
}

func (r *record) markWhole(passage int, isRule bool) {
	if isRule {
		r.Passages[passage].Ruled = []text.Range{r.Whole(passage).Range}
	}
}

// markRule marks a rule within the request before it, if that repeats all of it.
func (r *record) markRule(rule Item) bool {
	last := len(r.Passages) - 1
	if last < 0 || r.Passages[last].Seq != rule.Seq {
		return false
	}
	var ruled []text.Range
	for piece := range strings.SplitSeq(rule.Text, text.Cut) {
		piece = strings.TrimSpace(piece)
		at := strings.Index(r.Passages[last].Text, piece)
		if at < 0 {
			return false
		}
		ruled = append(ruled, text.Range{Start: at, End: at + len(piece)})
	}
	r.Passages[last].Ruled = ruled
	return true
}

func (r *record) carryCall(item CarriedItem) {
	call := callRecord{Call: transcript.Call{Name: item.Tag}, carried: true}
	step := Step{Result: None, Lasting: item.Lasting, Dir: item.Facts.Dir, Parts: []text.Range{text.Whole(item.Text)}}
	switch action, known := r.tools[foldName(item.Tag)]; {
	case item.Speaker == Plan:
		step.Action = Propose
	case item.Facts.Outcome == Applied:
		step.Action = Edit
	case known:
		step.Action = action
	case item.Facts.Latest || item.Facts.RelatedIn > 0 || item.Facts.Times > 0 || item.Facts.Outcome == Exited:
		step.Action = Run
	default:
		step.Action = unknownAction(call.Call)
	}
	item.Facts.Dir = "" // it is told again from the new root
	r.startJob(item.Facts.Job, len(r.Steps))
	step.Call = r.add(item.Item, len(r.Steps))
	r.Steps, r.calls = append(r.Steps, step), append(r.calls, call)
}

func (r *record) carryOutput(item CarriedItem, index int) {
	step := &r.Steps[index]
	step.Result, step.Output = r.add(item.Item, index), text.Whole(item.Text)
	r.markWhole(step.Result, item.Rule)
	if item.Facts.Typed {
		step.Typed = step.Output
	}
}

// restore puts the carried files and commits back.
func (r *record) restore(tree *workTree, s seed) {
	slices.SortStableFunc(s.commits, func(a, b Item) int { return a.Seq - b.Seq })
	order, next := -1, 0
	for _, item := range s.commits {
		for ; next < len(r.Passages) && r.Passages[next].Carried && r.Passages[next].Seq <= item.Seq; next++ {
			order = r.Passages[next].Order + 1
		}
		shown := shownCommit(item.Text)
		item.Facts.Dir = r.inRoot("", item.Facts.Dir)
		tree.addCommit(&commit{Item: item, hash: shown.hash, branch: shown.branch, dir: item.Facts.Dir, order: order})
		tree.usesGit, tree.hashes[shown.hash] = true, true
	}
	tree.usesGit = tree.usesGit || slices.ContainsFunc(s.files, func(item Item) bool { return item.Facts.Saved != 0 })
	var stashed []*file
	var reported []Item
	for _, item := range s.files {
		if item.Facts.Reported {
			item.Text = r.inRoot("", item.Text)
			reported = append(reported, item)
			continue
		}
		f := tree.touch(r.inRoot("", item.Text), item.Seq)
		f.Facts, f.named, f.mayBeNew = item.Facts, item.Facts.Saved == Staged, item.Facts.Fate == Created || item.Facts.From != ""
		f.Facts.From = r.inRoot("", f.Facts.From)
		switch saved := f.Facts.Saved; {
		case saved == Committed || saved == Pushed:
			tree.holderOf(item).hold(f)
			f.Facts.Saved = saved
		case saved == Stashed:
			stashed = append(stashed, f)
		case saved == 0 && r.mayBeUnversioned(tree, f) && f.wasChanged():
			f.Facts.Saved = Uncommitted // that goes unsaid
		}
		tree.follow(f)
	}
	for i := 0; i < len(r.Steps) && r.calls[i].carried; i++ {
		if branches := pushedBranches(r.calls[i].printed); len(branches) > 0 && r.Steps[i].Lasting {
			tree.pushes[branches[0]] = &r.Steps[i]
		}
	}
	tree.reported = reported
	if len(stashed) > 0 {
		tree.stashes = [][]*file{stashed}
	}
}

// holderOf returns the commit that holds a carried file: the first after its last change that has got no further than
// the file. That change lies before the citation if that is of a failed attempt.
func (t *workTree) holderOf(item Item) *commit {
	commits := t.recentCommits()
	at := sort.Search(len(commits), func(i int) bool { return commits[i].Seq > item.Seq })
	if item.Facts.Attempt != Returned {
		at = max(0, at-1)
	}
	for _, c := range commits[at:] {
		if item.Facts.Saved == Pushed || c.Facts.Saved != Pushed {
			return c
		}
	}
	return &commit{} // the checkpoint does not show it
}
