package kernels

import (
	"math"
	"slices"
)

// Unit is the fixed-point value of a similarity of 1.
const Unit = 1 << 16

// Structural returns S = common neighbours / sqrt(degree * degree), for
// vertices that have neighbours.
func Structural(common, degreeA, degreeB int) float64 {
	return float64(common) / math.Sqrt(float64(degreeA)*float64(degreeB))
}

// Fixed rounds an edge's similarity to whole units, never to 0.
func Fixed(similarity float64) float32 { return float32(max(1, int32(similarity*Unit+0.5))) }

// Similarity writes each arc's structural similarity S to out. It returns rho: the
// common neighbours of all edges over their number in a random graph with the same
// degrees, or 0 where that is 0.
//
// An edge belongs to its end of larger degree, which marks its neighbours in a
// bitmap and probes the other end's row, so the cost of an edge is the smaller
// degree.
func (m *Machine) Similarity(g *Topology, out []float32) (rho float64) {
	offsets := g.Offsets
	m.degrees = Resize(m.degrees, g.Vertices())
	var wedges float64
	for v := range m.degrees {
		degree := offsets[v+1] - offsets[v]
		m.degrees[v] = uint8(min(degree, math.MaxUint8))
		wedges += float64(degree * (degree - 1))
	}
	arcs := float64(len(g.Neighbors))
	task := similarityTask{g: g, closure: wedges / (arcs * arcs), degrees: m.degrees, heavy: &m.heavy, out: out}
	m.heavy.build(m, g)
	for _, w := range m.workers {
		w.prober.common, w.prober.expected = 0, 0
	}

	const chunkArcs = 2048
	m.For(len(out), chunkArcs, func(w *Worker, from, to int) {
		task.run(w, rowAtOrAfter(offsets, from), rowAtOrAfter(offsets, to))
	})

	var common, expected int64
	for _, w := range m.workers {
		common, expected = common+w.prober.common, expected+w.prober.expected
	}
	if expected == 0 {
		return 0
	}
	return float64(common) * Unit / float64(expected)
}

func rowAtOrAfter(offsets []int64, arc int) uint32 {
	row, _ := slices.BinarySearch(offsets, int64(arc))
	return uint32(row)
}

// probe asks how many vertices in one row are marked.
type probe struct {
	start  int64
	length uint32
	arc    uint32 // the edge's place in its owner's row
	common uint32 // answer
	mirror uint32 // answer: the owner's place in this row
}

type prober struct {
	marks  []uint32 // zero between owners
	probes []probe
	ends   []int
	// Whole numbers, so that it cannot matter which worker saw which edge.
	common, expected int64
}

type similarityTask struct {
	g       *Topology
	closure float64 // sum deg(deg-1) / (sum deg)^2
	degrees []uint8 // capped, so that they stay in the cache
	heavy   *heavyRows
	out     []float32
}

func (t *similarityTask) run(w *Worker, from, to uint32) {
	p := &w.prober
	if words := bitmapWords(t.g.Vertices(), 32); len(p.marks) < words {
		p.marks = make([]uint32, words)
	}
	t.list(p, from, to)
	first := 0
	for i, end := range p.ends {
		if end == first {
			continue
		}
		owner := from + uint32(i)
		row := t.g.Row(owner)
		light := first + t.heavy.answer(t.g, owner, p.probes[first:end])
		if light < end {
			for _, v := range row {
				p.marks[v/32] |= 1 << (v % 32)
			}
			w.probeRows(t.g.Neighbors, p.marks, owner, p.probes[light:], end-light, t.out)
			for _, v := range row {
				p.marks[v/32] = 0
			}
		}
		first = end
	}
	first = 0
	for i, end := range p.ends {
		if end > first {
			t.record(p, from+uint32(i), p.probes[first:end])
		}
		first = end
	}
}

// list makes a probe for each edge that the vertices from..to own.
func (t *similarityTask) list(p *prober, from, to uint32) {
	offsets := t.g.Offsets
	p.probes = Resize(p.probes, int(offsets[to]-offsets[from])+lookAhead)
	p.ends = p.ends[:0]
	probes, degrees, count := p.probes, t.degrees, 0
	for owner := from; owner < to; owner++ {
		row := t.g.Row(owner)
		rank := int64(len(row))<<32 | int64(owner)
		for arc, v := range row {
			degree := int64(degrees[v])
			if len(row) >= math.MaxUint8 {
				degree = offsets[v+1] - offsets[v]
			}
			probes[count].start, probes[count].arc = int64(v), uint32(arc)
			count += int(uint64((degree<<32|int64(v))-rank) >> 63) // no branch: half of them would miss
		}
		p.ends = append(p.ends, count)
	}
	for i := range probes[:count] {
		v := probes[i].start
		probes[i].start, probes[i].length = offsets[v], uint32(offsets[v+1]-offsets[v])
	}
}

var inverseRoots = func() (table [256]float64) {
	for degree := range table {
		table[degree] = 1 / math.Sqrt(float64(degree))
	}
	return table
}()

// inverseRoot spares most edges a root and a division.
func inverseRoot(degree uint32) float64 {
	if degree < uint32(len(inverseRoots)) {
		return inverseRoots[degree]
	}
	return 1 / math.Sqrt(float64(degree))
}

func (t *similarityTask) record(p *prober, owner uint32, probes []probe) {
	start, degree := t.g.Offsets[owner], t.g.Degree(owner)
	closing := min(float64(degree-1)*t.closure, 1) * Unit
	var common, expected int64
	perCommon := inverseRoot(uint32(degree))
	for i := range probes {
		answer := &probes[i]
		arc := start + int64(answer.arc)
		similarity := float32(perCommon * float64(answer.common) * inverseRoot(answer.length))
		t.out[arc], t.out[answer.start+int64(answer.mirror)] = similarity, similarity
		common += int64(answer.common)
		expected += int64(closing * float64(answer.length-1))
	}
	p.common, p.expected = p.common+common, p.expected+expected
}

// probeRows answers the first count probes; vector routines prefetch the rows of
// later ones, and each mirror's place in the last argument.
func probeRows(neighbors, marks []uint32, owner uint32, probes []probe, count int, _ []float32) {
	for i := range probes[:count] {
		p := &probes[i]
		var common, mirror uint32
		for _, v := range neighbors[p.start:][:p.length] {
			common += marks[v/32] >> (v % 32) & 1
			mirror += (v - owner) >> 31
		}
		p.common, p.mirror = common, mirror
	}
}

func bitmapWords(bits, wordBits int) int { return (bits + wordBits - 1) / wordBits }
