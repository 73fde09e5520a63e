//go:build !cholmod

package peers

const jacobiName = "go"

// iterate returns its number of steps. The work holds three copies of the right-hand side.
func (f *jacobiFactor) iterate(x, work []float64) (steps int) {
	n := len(x)
	r, p, q := work[:n], work[n:2*n], work[2*n:]
	var rz, rr float64
	for i, v := range r {
		p[i] = f.inverse[i] * v
		rz += p[i] * v
		rr += v * v
	}
	for enough := jacobiTolerance * jacobiTolerance * rr; rr > enough && steps < jacobiSteps; steps++ {
		var pq float64
		for i := range q {
			var sum float64
			vals := f.val[f.ptr[i]:f.ptr[i+1]]
			for k, j := range f.ind[f.ptr[i]:f.ptr[i+1]] {
				sum += vals[k] * p[j]
			}
			q[i] = sum
			pq += sum * p[i]
		}
		length, before := rz/pq, rz
		rz, rr = 0, 0
		for i := range r {
			x[i] += length * p[i]
			r[i] -= length * q[i]
			rz += f.inverse[i] * r[i] * r[i]
			rr += r[i] * r[i]
		}
		turn := rz / before
		for i, v := range r {
			p[i] = f.inverse[i]*v + turn*p[i]
		}
	}
	return steps
}
