package transcript

import "slices"

// readPi reads a session of pi.
func (r *reader) readPi() {
	r.Format = Pi
	records := r.source.records
	// starts holds the Seq that each entry's first message has or would have.
	starts := make([]int, len(records))
	branch, byID := piBranch(records)
	for _, i := range branch {
		starts[i] = len(r.Messages) + 1
		o := records[i].object()
		id := o.text("id")
		switch o.text("type") {
		case "session":
			r.moveTo(Place{Dir: o.text("cwd")})
		case "message":
			for _, m := range r.decodeLogged(records[i], o.get("message").object()) {
				m.ID = id
				r.add(m)
			}
		case "custom_message", "branch_summary":
			m := hostMessage(r.content(o.get("content", "summary")).joined())
			m.ID = id
			r.add(m)
		case "compaction":
			kept, ok := byID[o.text("firstKeptEntryId")]
			if !ok {
				kept = o.get("firstKeptEntryIndex").int()
			}
			if kept <= 0 || kept > i || starts[kept] == 0 {
				kept = i
			}
			r.addFold(Message{ID: id, Text: o.text("summary")}, foldBefore(starts[kept]))
		}
	}
}

// piBranch returns the indices of the entries from the header to the last entry,
// and the index of each ID. Old sessions have no IDs and are one branch.
func piBranch(records []value) (branch []int, byID map[string]int) {
	byID = map[string]int{}
	parents := make([]int, len(records))
	for i, record := range records {
		parents[i] = i - 1
		o := record.object()
		id := o.text("id")
		if id == "" {
			continue
		}
		if parent, ok := byID[o.text("parentId")]; ok {
			parents[i] = parent
		} else if record.get("parentId") == "null" {
			parents[i] = min(i-1, 0) // a new root hangs from the header
		}
		byID[id] = i
	}
	for i := len(records) - 1; i >= 0; i = parents[i] {
		branch = append(branch, i)
	}
	slices.Reverse(branch)
	return branch, byID
}

// readPiPreparation reads the span that pi hands to session_before_compact.
func (r *reader) readPiPreparation(o object) {
	r.Format = PiPreparation
	if summary := o.text("previousSummary"); summary != "" {
		r.add(Message{Kind: Summary, Text: summary})
	}
	r.source.records = slices.AppendSeq(r.source.records[:0], o.get("messagesToSummarize").elements())
	r.source.records = slices.AppendSeq(r.source.records, o.get("turnPrefixMessages").elements())
	r.Messages = slices.Grow(r.Messages, len(r.source.records))
	for _, record := range r.source.records {
		for _, m := range r.decodeLogged(record, record.object()) {
			r.add(m)
		}
	}
}
