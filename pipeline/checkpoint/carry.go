package checkpoint

import (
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
	for _, e := range d.Entries {
		item := state.CarriedItem{Item: withRoot(e.Item, root), Rule: e.Section == layout.Rules}
		item.Lasting = e.Section == layout.Actions && e.Speaker == state.Call
		earlier.Items = append(earlier.Items, item)
	}
	return earlier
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
	case item.Speaker == state.Branch:
		item.Facts.Dir = text.Within(root, item.Facts.Dir)
	case shortensPaths(item.Speaker):
		item.Text = strings.ReplaceAll(item.Text, text.Cut+"/", root+"/")
		if item.Speaker == state.Call {
			item.Facts.Dir = text.Within(root, item.Facts.Dir)
		}
	}
	return item
}
