package workloads

import (
	"math"

	"github.com/structural-compression/continuum/kkt"
)

// Elasticity returns a cube of trilinear bricks with Poisson's ratio 0.3, fixed on one face.
// It has side³ free nodes, each with three unknowns.
func Elasticity(side int) (kkt.Problem, error) {
	k, brick := newEntries(3*side*side*side), brickStiffness()
	for cell := range side * (side - 1) * (side - 1) {
		x, y, z := cell%(side-1), cell/(side-1)%(side-1), cell/(side-1)/(side-1)-1
		unknown := func(local int) int {
			corner := local / 3
			return 3*(((z+corner>>2)*side+y+corner>>1&1)*side+x+corner&1) + local%3
		}
		for p, row := range &brick {
			for q, v := range row {
				if i, j := unknown(p), unknown(q); min(i, j) >= 0 { // the layer z = −1 is fixed
					k.Set(i, j, v)
				}
			}
		}
	}
	return k.problem()
}

// brickStiffness integrates a unit cube of unit modulus at its eight Gauss points. The bits
// of a corner's number are its coordinates.
func brickStiffness() (k [24][24]float64) {
	const poisson = 0.3
	const shear, lame = 0.5 / (1 + poisson), poisson / (1 + poisson) / (1 - 2*poisson)
	for point := range 8 {
		gradients := shapeGradients(point)
		for p := range 24 {
			for q := range p + 1 {
				g, h, i, j := gradients[p/3], gradients[q/3], p%3, q%3
				v := lame*g[i]*h[j] + shear*g[j]*h[i]
				if i == j {
					v += shear * (g[0]*h[0] + g[1]*h[1] + g[2]*h[2])
				}
				k[p][q] += v / 8
				k[q][p] = k[p][q]
			}
		}
	}
	return k
}

// shapeGradients returns the gradient of each corner's shape function at a Gauss point.
func shapeGradients(point int) (gradients [8][3]float64) {
	near := (1 + 1/math.Sqrt(3)) / 2
	for corner := range gradients {
		for axis := range 3 {
			slope := float64(corner>>axis&1*2 - 1)
			for _, other := range []int{(axis + 1) % 3, (axis + 2) % 3} {
				if (corner^point)>>other&1 == 0 {
					slope *= near
				} else {
					slope *= 1 - near
				}
			}
			gradients[corner][axis] = slope
		}
	}
	return gradients
}
