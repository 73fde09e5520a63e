package checkpoint

import (
	"slices"
	"strings"

	"github.com/structural-compression/continuum/atoms/layout"
	"github.com/structural-compression/continuum/atoms/state"
	"github.com/structural-compression/continuum/internal/text"
)

// earlier returns the document as the state takes it up again, with its paths made whole.
func (d *Document) earlier() *state.Earlier {
	earlier := &state.Earlier{Last: d.Last, Live: d.Last + 1, Lost: state.Counts(d.LeftOut)}
	root := ""
	for _, e := range d.Entries {
		if e.Speaker == state.Root || e.Facts.IsRoot {
			root = e.Text
		}
		opensWork := e.Section == layout.NextStep || e.Section == layout.CurrentWork && d.Version > 1
		if opensWork && (e.Speaker == state.User || e.Speaker == state.Command) {
			earlier.Live = min(earlier.Live, e.Seq)
		}
	}
	var strays, others []state.CarriedItem
	for i := range d.Entries {
		e := &d.Entries[i]
		item := state.CarriedItem{Item: withRoot(e.Item, root), Rule: e.Section == layout.Rules}
		item.Lasting = e.IsAction()
		if d.Version == 1 {
			item = version1Carried(item, e)
		}
		if e.Speaker == state.Output && !e.Facts.Typed && d.callAbove(e, d.Entries[:i]) == nil {
			strays = append(strays, item)
		} else {
			others = append(others, item)
		}
	}
	earlier.Items = slices.Concat(strays, others) // so that no call comes before a stray output
	return earlier
}

// callAbove returns the call under which an output stands after some entries, or nil.
func (d *Document) callAbove(output *Entry, before []Entry) *Entry {
	call := lastIn(output, before)
	if call == nil || call.Speaker != state.Call || d.Version == 1 && version1StandsAlone(output, call) {
		return nil
	}
	return call
}

// withRoot undoes the shortening of an item's paths.
func withRoot(item state.Item, root string) state.Item {
	switch {
	case root == "":
	case item.Speaker == state.File:
		item.Text = text.Within(root, item.Text)
		if item.Facts.From != "" {
			item.Facts.From = text.Within(root, item.Facts.From)
		}
	case item.Speaker == state.Branch, item.Speaker == state.Commit:
		item.Facts.Dir = text.Within(root, item.Facts.Dir)
	case shortensPaths(item.Speaker):
		item.Text = strings.ReplaceAll(item.Text, text.Cut+"/", root+"/")
		if item.Speaker == state.Call {
			item.Facts.Dir = text.Within(root, item.Facts.Dir)
		}
	}
	return item
}
