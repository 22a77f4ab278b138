package sparse_test

import (
	"context"
	"fmt"
	"log"

	"github.com/penumbra-graph/penumbra/sparse"
)

func ExampleBuilder() {
	var b sparse.Builder
	for _, e := range []sparse.Edge{{U: 0, V: 1, Weight: 2}, {U: 1, V: 0, Weight: 0.5}, {U: 1, V: 2, Weight: 1}} {
		if err := b.Add(e.U, e.V, e.Weight); err != nil {
			log.Fatal(err)
		}
	}
	g, counts, err := b.Build(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Edges(), "edges,", counts.Repeated, "repeat; 0-1 weighs", g.Weight(0, 1))
	// Output: 2 edges, 1 repeat; 0-1 weighs 2.5
}

func ExampleFromCSR() {
	path, err := sparse.FromCSR([]int64{0, 1, 3, 4}, []uint32{1, 0, 2, 1}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path.Neighbors(1))
	// Output: [0 2]
}
