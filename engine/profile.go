package engine

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/penumbra-graph/penumbra/sparse"
)

// Trait is an attribute value that is more common in a cluster than overall.
type Trait struct {
	Attribute, Value string
	// Share is that of the cluster's members, weighted by membership, who have
	// the value, and Overall that of all vertices.
	Share, Overall float64
}

func (r *Result) describeBy(attributes *sparse.Attributes) {
	r.described = attributes
	if attributes == nil {
		return
	}
	vertices := len(r.strength)
	r.overall = sync.OnceValue(func() []float64 {
		shares := make([]float64, len(attributes.Classes()))
		for v := range uint32(vertices) {
			for _, entry := range attributes.Of(v) {
				shares[entry.Class]++
			}
		}
		for class := range shares {
			shares[class] /= float64(vertices)
		}
		return shares
	})
}

// Profile returns up to the given number of a cluster's traits, by falling
// Share * ln(Share/Overall). Without attributes it returns none.
func (r *Result) Profile(cluster, most int) (traits []Trait) {
	if r.described == nil {
		return nil
	}
	holders, size := map[uint32]float64{}, 0.0
	for _, v := range r.Upper(cluster) {
		degree := r.Degree(v, cluster)
		size += degree
		for _, entry := range r.described.Of(v) {
			holders[entry.Class] += degree
		}
	}
	for _, index := range slices.Sorted(maps.Keys(holders)) {
		class, share, overall := r.described.Classes()[index], holders[index]/size, r.overall()[index]
		if share > overall {
			traits = append(traits, Trait{r.described.List()[class.Attribute].Name, class.Value, share, overall})
		}
	}
	telling := func(t Trait) float64 { return t.Share * math.Log(t.Share/t.Overall) }
	slices.SortStableFunc(traits, func(a, b Trait) int { return cmp.Compare(telling(b), telling(a)) })
	return traits[:min(max(most, 0), len(traits))]
}
