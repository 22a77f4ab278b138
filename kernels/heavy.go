package kernels

import (
	"math/bits"
)

// heavyRows keeps a bitmap of each row that holds a 32nd of all vertices or
// more; it is no larger than the row. Two such rows intersect 64 vertices at a
// time, which is what makes dense graphs affordable.
type heavyRows struct {
	minDegree int
	words     int
	vertices  []uint32
	place     []uint32 // of a heavy vertex in vertices
	bitmaps   []uint64
}

func (h *heavyRows) build(m *Machine, g *Topology) {
	const lightRow = 48 // probing such a row is as quick
	n := g.Vertices()
	h.minDegree, h.words, h.vertices = max(lightRow, n/32), bitmapWords(n, 64), h.vertices[:0]
	for v := range uint32(n) {
		if g.Degree(v) >= h.minDegree {
			h.place = Resize(h.place, n)
			h.place[v] = uint32(len(h.vertices))
			h.vertices = append(h.vertices, v)
		}
	}
	h.bitmaps = Zeroed(h.bitmaps, len(h.vertices)*h.words)
	m.For(len(h.vertices), 64, func(_ *Worker, from, to int) {
		for _, v := range h.vertices[from:to] {
			bitmap := h.bitmap(v)
			for _, neighbor := range g.Row(v) {
				bitmap[neighbor/64] |= 1 << (neighbor % 64)
			}
		}
	})
}

func (h *heavyRows) bitmap(v uint32) []uint64 { return h.bitmaps[int(h.place[v])*h.words:][:h.words] }

// answer answers the owner's probes of heavy rows, moves them to the front, and
// returns their number.
func (h *heavyRows) answer(g *Topology, owner uint32, probes []probe) (answered int) {
	row := g.Row(owner)
	if len(row) < h.minDegree {
		return 0
	}
	own := h.bitmap(owner)
	for i, p := range probes {
		if int(p.length) < h.minDegree {
			continue
		}
		other := h.bitmap(row[p.arc])[:len(own)]
		common, mirror := 0, bits.OnesCount64(other[owner/64]&(1<<(owner%64)-1))
		for k, word := range own {
			common += bits.OnesCount64(word & other[k])
		}
		for _, word := range other[:owner/64] {
			mirror += bits.OnesCount64(word)
		}
		p.common, p.mirror = uint32(common), uint32(mirror)
		probes[i], probes[answered] = probes[answered], p
		answered++
	}
	return answered
}
