package engine

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// ladder is a sequence of ever coarser levels, one for each resolution at which
// something merged. levels[0] is the graph of vertices.
type ladder struct {
	levels  []*level // spare ones lie past its length
	lineage []uint32 // for aggregateTop
	// Levels with fewer arcs than alwaysKept keep them in any case.
	alwaysKept int
	best       int // the level of least length with more than one cluster, or 0
}

func (l *ladder) top() *level { return l.levels[len(l.levels)-1] }

func (l *ladder) push() *level {
	l.levels = slices.Grow(l.levels, 1)[:len(l.levels)+1]
	if l.top() == nil {
		l.levels[len(l.levels)-1] = new(level)
	}
	return l.top()
}

func (l *ladder) reset(a *similarities) {
	l.levels, l.best, l.alwaysKept = l.levels[:0], 0, 0
	vertices := l.push()
	vertices.graph, vertices.volume, vertices.length = a.graph, a.strength, math.Inf(1)
	vertices.inner = a.loops
	vertices.attraction, vertices.keepsArcs = vertices.attraction[:0], true
}

// aggregateTop adds the level of the top one's clusters.
//
// A level keeps its arcs only if it has at most half the nodes of the last that
// did, since moves on the others add little to a refinement. Any other hands its
// memory on, and the next is built from the last that kept them.
func (l *ladder) aggregateTop(m *kernels.Machine, a *aggregator) *level {
	fine, kept := l.top(), len(l.levels)-1
	clusters, room := a.renumber(fine, fine.parent), len(fine.graph.Neighbors)
	for !l.levels[kept].keepsArcs {
		kept--
	}
	source, labels := l.levels[kept], fine.parent
	if source != fine {
		l.lineage = cloneInto(l.lineage, source.parent)
		for _, between := range l.levels[kept+1:] {
			for v, node := range l.lineage {
				l.lineage[v] = between.parent[node]
			}
		}
		labels = l.lineage
	}

	coarse := l.push()
	if source != fine {
		swapArcs(&fine.graph, &coarse.graph)
	}
	for _, unused := range l.levels[1:cap(l.levels)] {
		if unused != nil && cap(coarse.graph.Neighbors) < room && cap(unused.graph.Neighbors) > cap(coarse.graph.Neighbors) && !l.needsArcs(unused) {
			swapArcs(&unused.graph, &coarse.graph)
		}
	}
	a.buildWithin(m, source, labels, clusters, coarse, room)
	coarse.keepsArcs = kept == 0 || len(coarse.graph.Neighbors) < l.alwaysKept || 2*clusters <= source.count()
	return coarse
}

func (l *ladder) needsArcs(of *level) bool { return of.keepsArcs && slices.Contains(l.levels, of) }

func swapArcs(a, b *kernels.Graph) {
	a.Neighbors, b.Neighbors, a.Weights, b.Weights = b.Neighbors, a.Neighbors, b.Weights, a.Weights
}

const (
	// patience is how many rungs may be worse than the best before the ladder ends.
	patience = 3
	rungStep = math.Sqrt2
)

// descend walks down the resolutions from first, until three rungs are worse
// than the best or no edge joins two clusters. From the first rung it tries a
// jump to second, and takes it back unless the next two rungs both gain.
func (s *seeder) descend(first, second float64) {
	l := &s.ladder
	l.reset(s.affinity)
	gamma := s.addRung(first)
	if gamma > second && l.open() {
		gained := func() bool { return l.top().length < l.levels[len(l.levels)-2].length && l.open() }
		landed := s.addRung(second)
		// A jump that gains little has probably passed the best rung.
		const leastGain = 0.05
		holds := gained() && (!s.affinity.large() || l.levels[1].length-l.top().length > -leastGain*l.top().length)
		if holds {
			landed = s.addRung(landed)
			holds = gained()
		}
		if holds {
			gamma = landed
		} else {
			l.levels, l.best = l.levels[:2], min(l.best, 1)
			l.top().low = l.top().high
		}
	}
	for l.open() && len(l.levels)-1-l.best < patience {
		gamma = s.addRung(gamma)
	}
}

// descendFully builds every rung, from finer than any that descend would.
func (s *seeder) descendFully() {
	l := &s.ladder
	l.reset(s.affinity)
	l.alwaysKept = max(1<<17, len(s.affinity.graph.Neighbors)/16)
	first, _ := s.affinity.startingResolutions()
	for gamma := 4 * first; l.open(); {
		gamma = s.addRung(gamma)
	}
}

// startingResolutions returns that of the first rung, and the usual one for the second.
func (a *similarities) startingResolutions() (first, usual float64) {
	n := float64(a.linked)
	usual = max(4, math.Sqrt(n)/2)
	// At this resolution a cluster can still hold several times the mean degree.
	const headroom = 12
	return max(usual, n/(headroom*2*a.edges()/n)), usual
}

// list describes the rungs, finest first.
func (l *ladder) list() []Level {
	levels := make([]Level, len(l.levels)-1)
	for i, rung := range l.levels[1:] {
		levels[i] = Level{rung.count(), rung.resolution(), rung.length}
	}
	return levels
}

// open reports whether an edge still joins two clusters.
func (l *ladder) open() bool { return len(l.top().graph.Neighbors) > 0 }

// addRung adds and scores the level of the first resolution, from gamma down,
// at which anything merges. It returns the resolution after that.
func (s *seeder) addRung(gamma float64) (next float64) {
	l := &s.ladder
	for !s.climb(gamma) {
		top := l.top()
		if len(top.attraction) == 0 {
			top.findAttraction(s.machine)
		}
		for merging := float64(slices.Max(top.attraction)) * s.affinity.total; gamma/rungStep >= merging; {
			gamma /= rungStep
		}
		top.low, gamma = gamma, gamma/rungStep
	}
	rung := l.top()
	rung.length, _ = s.describer.length(s.machine, s.affinity.model(s.affinity.edges()), &rung.groups)
	if rung.count() > 1 && prefers(rung.length, rung.count(), l.levels[l.best].length, l.levels[l.best].count()) {
		l.best = len(l.levels) - 1
	}
	return gamma / rungStep
}

// settle runs Louvain to its end at one resolution.
func (s *seeder) settle(gamma float64) {
	s.ladder.reset(s.affinity)
	for s.climb(gamma) {
		s.ladder.best = len(s.ladder.levels) - 1
	}
}

// climb moves the top level's nodes from singletons and, if any merged, adds
// the level of their clusters.
func (s *seeder) climb(gamma float64) bool {
	s.steps++
	s.opts.announce(PhaseSeeds, s.steps)
	if !s.mover.fromSingletons(s.ladder.top(), gamma/s.affinity.total) {
		return false
	}
	coarse := s.ladder.aggregateTop(s.machine, &s.aggregator)
	coarse.findAttraction(s.machine)
	coarse.high, coarse.low = gamma, gamma
	return true
}

// cloneInto is append(buffer[:0], values...) with the memory of Resize.
func cloneInto[T any](buffer, values []T) []T {
	buffer = kernels.Resize(buffer, len(values))
	copy(buffer, values)
	return buffer
}

func identity(buffer []uint32, n int) []uint32 {
	buffer = kernels.Resize(buffer, n)
	for i := range buffer {
		buffer[i] = uint32(i)
	}
	return buffer
}
