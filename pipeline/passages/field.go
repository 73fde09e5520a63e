package passages

import "math"

// A field indexes the passages by one kind of key.
type field struct {
	ids      map[string]int32 // by key
	postings [][]posting      // by id
	lengths  []float64        // by passage: its number of keys
	open     float64          // the same for the passage being added
	total    float64
}

type posting struct{ passage, count int32 }

func newField() *field { return &field{ids: map[string]int32{}} }

// intern returns the id of a key. Ids count up from 0.
func (f *field) intern(key string) int32 {
	id, met := f.ids[key]
	if !met {
		id = int32(len(f.postings))
		f.ids[key], f.postings = id, append(f.postings, nil)
	}
	return id
}

// add records one occurrence in the passage being added.
func (f *field) add(id int32) {
	f.open++
	passage, list := int32(len(f.lengths)), f.postings[id]
	if len(list) > 0 && list[len(list)-1].passage == passage {
		list[len(list)-1].count++
		return
	}
	f.postings[id] = append(list, posting{passage, 1})
}

func (f *field) endPassage() {
	f.lengths, f.total, f.open = append(f.lengths, f.open), f.total+f.open, 0
}

// match returns each passage's BM25 score, and the share that it holds of the
// keys, weighted by their rarity. Keys that no passage holds are left out.
func (f *field) match(keys []string) (bm25, share []float64) {
	const k1, b = 1.2, 0.75
	bm25, share = make([]float64, len(f.lengths)), make([]float64, len(f.lengths))
	n, whole := float64(len(f.lengths)), 0.0
	counted := map[string]bool{}
	for _, key := range keys {
		id, met := f.ids[key]
		if !met || counted[key] {
			continue
		}
		counted[key] = true
		holders := float64(len(f.postings[id]))
		rarity := math.Log(1 + (n-holders+0.5)/(holders+0.5))
		whole += rarity
		for _, p := range f.postings[id] {
			count, length := float64(p.count), f.lengths[p.passage]*n/f.total
			bm25[p.passage] += rarity * count * (k1 + 1) / (count + k1*(1-b+b*length))
			share[p.passage] += rarity
		}
	}
	if whole > 0 {
		for i := range share {
			share[i] /= whole
		}
	}
	return bm25, share
}
