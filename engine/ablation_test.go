package engine

import (
	"math"
	"testing"

	"github.com/penumbra-graph/penumbra/kernels"
)

// Without the faster-rising membership, u is in proportion to s, as the support is.
func TestPlainMembershipsFollowTheSimilarity(t *testing.T) {
	g := planted(t, 1000).Graph
	for _, plain := range []bool{true, false} {
		result, shared, bent := clustered(t, g, Options{PlainMemberships: plain}), 0, 0
		for v := range uint32(g.Vertices()) {
			if row := result.Of(v); len(row) > 1 {
				shared++
				bent += kernels.Indicator(math.Abs(row[1].Degree/row[0].Degree-row[1].Support/row[0].Support) > 1e-4)
			}
		}
		if shared == 0 || (bent == 0) != plain {
			t.Errorf("plain %v: %d of %d shared vertices are out of proportion", plain, bent, shared)
		}
	}
}
