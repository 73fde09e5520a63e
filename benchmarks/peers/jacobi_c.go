//go:build cholmod

package peers

/*
#cgo CFLAGS: -O2

static int jacobi(int n, const int *ptr, const int *ind, const double *val, const double *inverse,
		double *restrict x, double *work, double tolerance, int limit) {
	double *restrict r = work, *restrict p = work + n, *restrict q = work + 2 * (long)n;
	double rz = 0, rr = 0;
	for (int i = 0; i < n; i++) {
		p[i] = inverse[i] * r[i];
		rz += p[i] * r[i];
		rr += r[i] * r[i];
	}
	int steps = 0;
	for (double enough = tolerance * tolerance * rr; rr > enough && steps < limit; steps++) {
		double pq = 0;
		for (int i = 0; i < n; i++) {
			double sum = 0;
			for (int k = ptr[i]; k < ptr[i + 1]; k++) sum += val[k] * p[ind[k]];
			q[i] = sum;
			pq += sum * p[i];
		}
		double length = rz / pq, before = rz;
		rz = rr = 0;
		for (int i = 0; i < n; i++) {
			x[i] += length * p[i];
			r[i] -= length * q[i];
			rz += inverse[i] * r[i] * r[i];
			rr += r[i] * r[i];
		}
		double turn = rz / before;
		for (int i = 0; i < n; i++) p[i] = inverse[i] * r[i] + turn * p[i];
	}
	return steps;
}
*/
import "C"

const jacobiName = "c"

// iterate returns its number of steps. The work holds three copies of the right-hand side.
func (f *jacobiFactor) iterate(x, work []float64) int {
	return int(C.jacobi(C.int(len(x)), ints(f.ptr), ints(f.ind), doubles(f.val), doubles(f.inverse),
		doubles(x), doubles(work), jacobiTolerance, jacobiSteps))
}

func ints(v []int32) *C.int         { return (*C.int)(&v[0]) }
func doubles(v []float64) *C.double { return (*C.double)(&v[0]) }
