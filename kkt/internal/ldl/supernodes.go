package ldl

import "slices"

// A supernode is a run of columns that are stored with the same rows below the
// run, and are eliminated together in one dense front.
type supernode struct {
	first, width int
	height       int // of the front: width and the rows below
	zeros        int // entries that are stored only to make the run longer
	children     int
}

func triangle(n int) int { return n * (n + 1) / 2 }

func (s supernode) entries() int { return triangle(s.height) - triangle(s.height-s.width) }

// supernodes partitions the columns of a postordered tree.
func supernodes(tree []column) []supernode {
	var nodes []supernode
	for j := 0; j < len(tree); {
		s := supernode{first: j, width: 1, height: int(tree[j].count) + 1}
		for j++; j < len(tree) && int(tree[j-1].parent) == j && tree[j-1].count == tree[j].count+1; j++ {
			s.width++
		}
		for len(nodes) > 0 {
			parent := int(tree[s.first-1].parent)
			merged, pays := merge(nodes[len(nodes)-1], s)
			if parent == none || parent >= j || !pays {
				break
			}
			nodes, s = nodes[:len(nodes)-1], merged
		}
		nodes = append(nodes, s)
	}
	owner := make([]int32, len(tree))
	for k, s := range nodes {
		for j := range s.width {
			owner[s.first+j] = int32(k)
		}
	}
	for _, s := range nodes {
		if parent := tree[s.first+s.width-1].parent; parent != none {
			nodes[owner[parent]].children++
		}
	}
	return nodes
}

// merge joins a supernode to its parent, and reports whether the zeros that this
// stores cost less than passing an update from one front to the other.
func merge(child, parent supernode) (merged supernode, pays bool) {
	merged = supernode{first: child.first, width: child.width + parent.width, height: child.width + parent.height}
	added := merged.entries() - child.entries() - parent.entries()
	merged.zeros = child.zeros + parent.zeros + added
	const frontOverhead = 200 // in multiplications
	saved := 3*triangle(child.height-child.width) + frontOverhead
	return merged, added*merged.height/2 < saved && 3*merged.zeros < merged.entries()
}

// layOut allocates L, fills in its row indices, and returns the order of the
// largest front and the most entries that pending updates ever take.
func (f *Factor) layOut(nodes []supernode, position []int32) (maxHeight, maxStack int) {
	var indices int
	f.ptr, f.start = make([]int32, len(f.d)+1), make([]int32, len(f.d))
	for _, s := range nodes {
		for c := range s.width {
			j := s.first + c
			f.start[j], f.ptr[j+1] = int32(indices+c+1), f.ptr[j]+int32(s.height-c-1)
		}
		indices += s.height
	}
	f.ind, f.val = make([]int32, 0, indices), make([]float64, f.ptr[len(f.d)])

	visited := slices.Repeat([]int32{none}, len(f.d))
	var pending [][]int32
	var stack int
	for _, s := range nodes {
		add := func(i int32) {
			if int(i) >= s.first && visited[i] != int32(s.first) {
				visited[i] = int32(s.first)
				f.ind = append(f.ind, i)
			}
		}
		for c := range s.width {
			add(int32(s.first + c))
		}
		below := len(f.ind)
		for _, rows := range slices.Backward(pending[len(pending)-s.children:]) {
			for _, i := range rows {
				add(i)
			}
			stack -= triangle(len(rows))
		}
		for _, row := range f.order[s.first:][:s.width] {
			cols, _ := f.a.Row(int(row))
			for _, j := range cols {
				add(position[j])
			}
		}
		rows := f.ind[below:]
		slices.Sort(rows)
		pending = pending[:len(pending)-s.children]
		if len(rows) > 0 {
			pending = append(pending, rows)
		}
		stack += triangle(len(rows))
		maxHeight, maxStack = max(maxHeight, s.height), max(maxStack, stack)
	}
	return maxHeight, maxStack
}
