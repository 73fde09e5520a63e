package kernel

import "math"

// A Judge completes the residual of A x = b from the results of [Forces], and measures it in
// the same pass. Its maxima skip NaNs.
type Judge struct {
	// R and Terms start as the net and the gross forces, and end as r = b − A x and |b| + |A| |x|.
	R, Terms []float64
	X, B     []float64
	// For each row: its diagonal, the sum of its other magnitudes, and its natural unit.
	Diagonal, Coupling, Scale []float64
	// The floor of row i is the smaller of ‖A_i‖₁ Farthest and Strongest / Scale_i.
	Farthest, Strongest float64
	// Unit multiplies r and b before they are squared.
	Unit float64

	// The results start at zero.
	Size, Residuals, Loads float64 // Σ a_ii x_i², Σ r_i² and Σ b_i²
	LargestTerm            float64
	Backward, Strict       float64 // the largest |r_i| over its terms, with the floor and without
}

// Run goes through the rows once.
func (j *Judge) Run() {
	n, done := len(j.X), 0
	r, terms, x, b := j.R[:n], j.Terms[:n], j.X, j.B[:n]
	diagonal, coupling, scale := j.Diagonal[:n], j.Coupling[:n], j.Scale[:n]
	if hasAVX2 && n >= 4 {
		done = n &^ 3
		judgeAVX2(j, done)
	}
	for i := done; i < n; i++ {
		own := diagonal[i] * x[i]
		r[i] = b[i] - (r[i] + own)
		terms[i] += math.Abs(own) + math.Abs(b[i])
		miss, load := j.Unit*r[i], j.Unit*b[i]
		j.Size += own * x[i]
		j.Residuals += miss * miss
		j.Loads += load * load
		miss = math.Abs(r[i])
		raise(&j.LargestTerm, terms[i])
		raise(&j.Strict, miss/terms[i])
		raise(&j.Backward, miss/(terms[i]+j.Farthest*(coupling[i]+math.Abs(diagonal[i]))))
		raise(&j.Backward, scale[i]*miss/(scale[i]*terms[i]+j.Strongest))
	}
}

func raise(record *float64, v float64) {
	if v > *record {
		*record = v
	}
}
