package fem_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/structural-compression/continuum/fem"
)

func Example() {
	s := fem.New(3)
	s.Spring(0, 1, 2)
	s.Spring(1, 2, 1)
	s.Ground(2, 4)
	s.Load(1, 0.5)
	s.Support(0, 1)
	sys, err := s.Assemble()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(sys.K))
	fmt.Println(sys.Load, sys.Supports)
	// Output:
	// ⎡ 2  -2   0⎤
	// ⎢-2   3  -1⎥
	// ⎣ 0  -1   5⎦
	// [0 0.5 0] [{0 1}]
}

// The 499,500 pairs among a thousand nodes take one hub and a thousand springs.
func ExampleStructure_Group() {
	members := make([]int, 1000)
	for i := range members {
		members[i] = i
	}
	s := fem.New(len(members))
	s.Group(0.25, members...)
	sys, err := s.Assemble()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("hubs:", sys.Hubs, "entries:", sys.K.NNZ())
	// Output: hubs: [1000] entries: 3001
}
