package engine

import (
	"math"
	"slices"
)

// cutsAContinuum reports whether the clusters are mere patches of something
// smooth, such as a nearest-neighbour graph. The index likes such patches small,
// because near points do share more edges. The sign of them is that edges between
// clusters have much of the structural similarity of those inside, for neither
// of the two other reasons: hubs, and vertices that are in both clusters.
func (a *similarities) cutsAContinuum(labels []uint32) bool {
	const (
		sampledArcs = 2048
		minCutShare = 0.03
		// Of the inner edges' S beyond chance, cut edges have 0.35 to 0.8 in a
		// continuum, and up to 0.25 between school classes.
		minSoftness = 0.3
		// Two common neighbours of a cut edge lie on opposite sides half the time
		// in a continuum, and hardly ever if one end is in both clusters.
		minOpposite = 0.2
	)
	if a.blend.Alpha == 0 || a.triangleRatio == 0 || a.hasHubs {
		return false
	}
	arcs := len(a.graph.Neighbors)
	var count, structural [2]float64 // between, inside
	a.cutEdges = a.cutEdges[:0]
	for k := range min(arcs, sampledArcs) {
		arc := sampleIndex(k, arcs, sampledArcs)
		u, v := a.sourceOf(arc), a.graph.Neighbors[arc]
		side := indicator(labels[u] == labels[v])
		count[side]++
		structural[side] += a.structural(arc)
		if side == 0 {
			a.cutEdges = append(a.cutEdges, [2]uint32{u, v})
		}
	}
	chance := (structural[0] + structural[1]) / (count[0] + count[1]) / a.triangleRatio
	if count[0] < minCutShare*count[1] || structural[0]/count[0]-chance < minSoftness*(structural[1]/count[1]-chance) {
		return false
	}
	var opposite, pairs float64
	for _, edge := range a.cutEdges {
		near, far := a.commonBySide(labels, edge[0], edge[1])
		opposite, pairs = opposite+near*far, pairs+pairsOf(near+far)
	}
	return opposite > minOpposite*pairs
}

// sourceOf searches without branches, since half of them would miss.
func (a *similarities) sourceOf(arc int) uint32 {
	row := 0
	for span := a.graph.Nodes(); span > 1; span -= span / 2 {
		row += span / 2 &^ int((int64(arc)-a.graph.Starts[row+span/2])>>63)
	}
	return uint32(row)
}

// commonBySide counts the common neighbours of u and v in u's cluster and in v's.
func (a *similarities) commonBySide(labels []uint32, u, v uint32) (near, far float64) {
	own, _ := a.graph.Row(u)
	other, _ := a.graph.Row(v)
	for i, k := 0, 0; i < len(own) && k < len(other); {
		x, y := own[i], other[k]
		if x == y {
			near, far = near+float64(indicator(labels[x] == labels[u])), far+float64(indicator(labels[x] == labels[v]))
		}
		i, k = i+indicator(x <= y), k+indicator(y <= x)
	}
	return near, far
}

// chooseLasting takes the first rung from the best on that lasts while the
// resolution halves, as patches do not, or else the clusters at resolution 1.
func (s *seeder) chooseLasting() {
	l := &s.ladder
	rung := l.best
	for s.rungAfter(rung) && !l.levels[rung].lasts(2) && l.levels[rung+1].high >= 1/math.Sqrt(rungStep) && l.levels[rung+1].count() > 1 {
		rung++
	}
	if 3*s.chosen.count() <= 4*l.levels[rung].count() {
		return // too few more to be patches
	}
	s.keepRefined(rung)
	if l.levels[rung].lasts(2) {
		return
	}
	// If even these are patches, whole blobs may lie further down.
	const dominant = 0.7
	patches := s.affinity.cutsAContinuum(s.chosen.labels)
	for ; patches && s.rungAfter(rung) && slices.Max(l.levels[rung+1].volume) <= dominant*s.affinity.total; rung++ {
		if !s.rungAfter(rung+1) || l.levels[rung+1].lasts(4) {
			s.keepRefined(rung + 1)
			return
		}
	}
	s.maximizeModularity(1)
	s.keepTrial()
}

func (s *seeder) keepRefined(rung int) {
	s.refine(rung, s.ladder.levels[rung].resolution())
	s.keepTrial()
}

// rungAfter extends the ladder past the given rung if it can, and reports whether
// there is a next one.
func (s *seeder) rungAfter(rung int) bool {
	l := &s.ladder
	if rung == len(l.levels)-1 && l.open() {
		s.addRung(l.top().low / rungStep)
	}
	return rung < len(l.levels)-1
}
