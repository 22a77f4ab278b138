package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (v isa) choose() {
	v.routine("choose", "func(links *Rows, volume []float32, choices []Choice, gains []float32)",
		"is choose, with a lane for each candidate cluster.")
	layout := layoutOf("Choice")
	bounds, clusters, links := field("links", "Bounds"), field("links", "Keys"), field("links", "Values")
	volume, gains, choice := load(Param("volume").Base()), load(Param("gains").Base()), load(Param("choices").Base())
	lowest := v.load(floats(float32(math.Inf(-1))))

	row := zeroed()
	loop(row, address(Param("choices").Len()), 1, func() {
		k, end := move(element(bounds, row, 8)), move(element(bounds, row, 8).Offset(8))
		cost, own := v.broadcast(layout.field(choice, "Cost")), v.broadcast(layout.field(choice, "Own"))
		best, ownLink := v.load(lowest), v.zero()
		atLeastOnce(k, end, v.lanes, func() {
			live := v.below(k, end)
			candidates, link := v.load(element(clusters, k, 4)), v.where(live, element(links, k, 4))
			gain := v.either(live, v.apply(VSUBPS, link, v.apply(VMULPS, cost, v.gather(live, volume, candidates))), lowest)
			VMOVUPS(gain, element(gains, k, 4))
			VMAXPS(gain, best, best)
			v.addWhere(v.equalInts(candidates, own), link, ownLink)
		})
		VMOVD(v.fold(VPADDD, ownLink), layout.field(choice, "OwnLink"))
		best = v.broadcast(v.fold(VMAXPS, best))

		k = move(element(bounds, row, 8))
		search := newLabel("search")
		place(search)
		found := v.bits(v.compare(best, notGreater, element(gains, k, 4)))
		ADDQ(Imm(uint64(v.lanes)), k)
		TZCNTL(found.As32(), found.As32())
		JC(search)
		ADDQ(found, k)
		for _, answer := range []struct {
			from Mem
			to   string
		}{{element(clusters, k, 4), "Best"}, {element(links, k, 4), "BestLink"}} {
			value := GP32()
			MOVL(answer.from.Offset(-4*v.lanes), value)
			MOVL(value, layout.field(choice, answer.to))
		}
		ADDQ(Imm(uint64(layout.size)), choice)
	})
	finish()
}
