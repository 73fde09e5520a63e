package ledger

import "github.com/structural-compression/continuum/transcript"

// Usage sums model calls. The zero value means that none was recorded.
type Usage struct {
	Calls int `json:"calls"`
	transcript.Usage
	// Cost is the input in uncached tokens: Uncached + Cached/10.
	Cost float64 `json:"cost"`
	// HitRate is the share of the input that was cached, or 0 without input.
	HitRate float64 `json:"hitRate"`
}

// usageOf returns the usage of one call, or of none if tokens is zero.
func usageOf(tokens transcript.Usage) Usage {
	if tokens == (transcript.Usage{}) {
		return Usage{}
	}
	return Usage{}.Plus(Usage{Calls: 1, Usage: tokens})
}

// Plus returns the usage of the calls of u and v together.
func (u Usage) Plus(v Usage) Usage {
	u.Calls += v.Calls
	u.Uncached += v.Uncached
	u.Cached += v.Cached
	u.Output += v.Output
	u.Cost = float64(10*u.Uncached+u.Cached) / 10
	if input := u.Uncached + u.Cached; input > 0 {
		u.HitRate = float64(u.Cached) / float64(input)
	}
	return u
}
