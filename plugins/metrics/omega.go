package metrics

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// Omega returns the Omega index of two covers of n items (Collins and Dent
// 1988): the share of pairs of items that are together in equally many sets of
// each, adjusted for chance. On partitions it is the ARI.
func Omega(ctx context.Context, a, b [][]uint32, n int) (float64, error) {
	p, err := checkedCoverPair(a, b, n)
	if err != nil {
		return 0, err
	}
	return p.omega(ctx)
}

// omega looks only at pairs that share several sets; the rest follow from the
// sizes of the sets. A pair that shares j sets of a and k of b shares j*k of
// their intersections.
func (p *coverPair) omega(ctx context.Context) (float64, error) {
	var agreeOnSeveral int64
	inA, inB := p.a.sharing(ctx, nil), p.b.sharing(ctx, nil)
	inBoth := p.intersections().sharing(ctx, func(x, y uint32, shared int, count int64) {
		if j := common(p.a.setsOf.Of(x), p.a.setsOf.Of(y)); j*j == shared {
			agreeOnSeveral += count
		}
	})
	all := pairs(p.items)
	agreeOnNone := inA[0] + inB[0] - inBoth[0]
	return adjustedAgreement(all-agreeOnNone-inBoth[1]-agreeOnSeveral, all, inA, inB), ctx.Err()
}

// intersections returns the cover whose sets are the cells.
func (p *coverPair) intersections() cover {
	cellOf := make([]uint32, len(p.sizesB))
	return coverOfSets(lists.Grouped(len(p.cells), func(add func(uint32, uint32)) {
		next := 0
		for set := range uint32(len(p.sizesA)) {
			for ; next < len(p.cells) && p.cells[next].a == set; next++ {
				cellOf[p.cells[next].b] = uint32(next)
			}
			for _, item := range p.a.sets.Of(set) {
				for _, other := range p.b.setsOf.Of(item) {
					add(cellOf[other], item)
				}
			}
		}
	}), p.items)
}

// sharing returns how many pairs of items share 0, 1, ... sets. For those that
// share several it also calls visit, if set, with a pair that stands for count of them.
func (c cover) sharing(ctx context.Context, visit func(x, y uint32, shared int, count int64)) []int64 {
	sharing := []int64{pairs(c.setsOf.Groups()), pairsWithin(c.sizes())}
	record := func(x, y kind, shared int, count int64) {
		for len(sharing) <= shared {
			sharing = append(sharing, 0)
		}
		sharing[shared] += count
		sharing[1] -= int64(shared) * count
		if visit != nil {
			visit(x.item, y.item, shared, count)
		}
	}

	kinds := c.kinds()
	kindsIn := lists.Grouped(c.sets.Groups(), func(add func(uint32, uint32)) {
		for k, x := range kinds {
			for _, set := range c.setsOf.Of(x.item) {
				add(set, uint32(k))
			}
		}
	})
	met, kindsSeen := newTally[int32](len(kinds)), make([]int, c.sets.Groups())
	for _, x := range kinds {
		if ctx.Err() != nil {
			break
		}
		sets := c.setsOf.Of(x.item)
		record(x, x, len(sets), pairs(x.count))
		// Whoever shares two of these sets is also in one that is not the largest.
		largest := slices.MaxFunc(sets, func(a, b uint32) int { return cmp.Compare(kindsSeen[a], kindsSeen[b]) })
		for _, set := range sets {
			if set != largest {
				for _, earlier := range kindsIn.Of(set)[:kindsSeen[set]] {
					met.add(earlier, 1)
				}
			}
			kindsSeen[set]++
		}
		for _, earlier := range met.keys {
			y, shared := kinds[earlier], int(met.sums[earlier])
			if _, found := slices.BinarySearch(c.setsOf.Of(y.item), largest); found {
				shared++
			}
			if shared > 1 {
				record(x, y, shared, x.count*y.count)
			}
		}
		met.clear()
	}
	for _, count := range sharing[1:] {
		sharing[0] -= count
	}
	return sharing
}

// kind stands for all the items that are in the same sets as its item.
type kind struct {
	item  uint32
	count int64
}

// kinds groups the items that are in several sets.
func (c cover) kinds() (kinds []kind) {
	numbers := map[string]int{}
	var key []byte
	for item := range uint32(c.setsOf.Groups()) {
		sets := c.setsOf.Of(item)
		if len(sets) < 2 {
			continue
		}
		key, _ = binary.Append(key[:0], binary.LittleEndian, sets)
		k, known := numbers[string(key)]
		if !known {
			k, kinds = len(kinds), append(kinds, kind{item: item})
			numbers[string(key)] = k
		}
		kinds[k].count++
	}
	return kinds
}

// common counts the values that two rising lists share.
func common(a, b []uint32) (count int) {
	for len(a) > 0 && len(b) > 0 {
		x, y := a[0], b[0]
		if x <= y {
			a = a[1:]
		}
		if y <= x {
			b = b[1:]
		}
		if x == y {
			count++
		}
	}
	return count
}
