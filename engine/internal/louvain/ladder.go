package louvain

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/sweep"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Ladder is a sequence of ever coarser levels. The nodes of each are groups of the
// nodes of the one before.
type Ladder struct {
	// Levels[0] is the vertices. Spare levels lie past its length.
	Levels []*Level
	// KeepArcsUnder is the number of arcs under which a level always keeps them.
	KeepArcsUnder int

	total      float64
	mover      mover
	aggregator Aggregator
	homes      homes
	projection projection
	spare      []uint32
}

// Reset makes the ladder one level: vertices with the given volumes. Loops, unless
// nil, are the part of each volume that no arc has. The salt picks the order of moves.
func (l *Ladder) Reset(g *kernels.Graph, volume, loops []float64, total float64, salt uint64) {
	l.Levels, l.KeepArcsUnder, l.total, l.mover.schedule.Salt = l.Levels[:0], 0, total, salt
	l.homes.confining = false
	vertices := l.push()
	vertices.Graph, vertices.Volume, vertices.Inner = *g, volume, loops
	vertices.attraction, vertices.HasArcs = vertices.attraction[:0], true
}

// Resalt picks the order of the moves from here on.
func (l *Ladder) Resalt(salt uint64) { l.mover.schedule.Salt = salt }

// Top returns the coarsest level.
func (l *Ladder) Top() *Level { return l.Levels[len(l.Levels)-1] }

func (l *Ladder) push() *Level {
	l.Levels = slices.Grow(l.Levels, 1)[:len(l.Levels)+1]
	if l.Top() == nil {
		l.Levels[len(l.Levels)-1] = new(Level)
	}
	return l.Top()
}

// MergingResolution returns the gamma under which some nodes of the top level gain
// by merging, or 0 if no arc that Climb may use joins two. It spares the vertices
// the pass, and is infinite for them.
func (l *Ladder) MergingResolution(m *kernels.Machine) float64 {
	top := l.Top()
	if len(l.Levels) == 1 {
		return math.Inf(1)
	}
	if len(top.attraction) == 0 {
		l.homes.hideCrossingArcs(top)
		top.findAttraction(m)
		l.homes.showAllArcs(top)
	}
	var most float32
	for _, attraction := range top.attraction {
		if attraction > most {
			most = attraction
		}
	}
	return float64(most) * l.total
}

// Climb moves the top level's nodes from singletons. If any merged, it adds the
// level of their clusters and reports true.
func (l *Ladder) Climb(m *kernels.Machine, gamma float64) bool {
	top := l.Top()
	top.Parent, top.held = kernels.Identity(top.Parent, top.Count()), kernels.Zeroed(top.held, top.Count())
	l.mover.setVolumes(top.Volume)
	l.homes.hideCrossingArcs(top)
	task := moves{level: top, labels: top.Parent, penalty: gamma / l.total, rule: MayEmpty, sweeps: climbingSweeps, held: top.held}
	merged := l.mover.run(m, task, (*attracted)(&l.mover))
	if merged && len(l.Levels) > 1 { // a cluster may have swollen after a node joined it
		task.rule, task.sweeps, task.founding = MayFound, 1, 1
		l.mover.run(m, task, (*regretful)(&l.mover))
	}
	l.homes.showAllArcs(top)
	if merged {
		l.mover.schedule.EachAwake(func(v uint32) { top.held[v] = 0 })
		l.aggregateTop(m)
	}
	return merged
}

// aggregateTop adds the level of the top one's parents. A level keeps its arcs only
// if it has at most half the nodes of the last that did, since moves on the others
// add little to a refinement.
func (l *Ladder) aggregateTop(m *kernels.Machine) {
	fine, kept := l.Top(), len(l.Levels)-1
	for !l.Levels[kept].HasArcs {
		kept--
	}
	clusters, coarse := l.aggregator.renumber(fine, fine.Parent, max(fine.Count(), len(l.mover.volume))), l.push()
	l.lendSpareArcs(coarse, fine)
	l.aggregator.Aggregate(m, fine, fine.Parent, clusters, coarse)
	coarse.HasArcs = kept == 0 || len(coarse.Graph.Neighbors) < l.KeepArcsUnder || 2*clusters <= l.Levels[kept].Count()
	coarse.attraction = coarse.attraction[:0]
	l.homes.follow(m, fine, coarse)
}

// lendSpareArcs gives a new level the memory of others that need none, until it has
// the room for as many arcs as its source.
func (l *Ladder) lendSpareArcs(to, source *Level) {
	own := &to.Graph
	for depth, other := range l.Levels[:cap(l.Levels)] {
		if other == nil || other == source || (depth < len(l.Levels) && other.HasArcs) {
			continue
		}
		if spare := &other.Graph; cap(own.Neighbors) < min(len(source.Graph.Neighbors), cap(spare.Neighbors)) {
			own.Neighbors, spare.Neighbors, own.Weights, spare.Weights = spare.Neighbors, own.Neighbors, spare.Weights, own.Weights
		}
	}
}

// Singletons makes p the partition of a level's nodes in which each is alone.
func (l *Level) Singletons(p *partition.Partition) {
	p.Labels = kernels.Identity(p.Labels, l.Count())
	p.Resize(l.Count())
	for v, volume := range l.Volume {
		p.Volume[v], p.Inner[v] = volume, l.innerOf(uint32(v))
		p.Size[v] = l.sizeOf(uint32(v)) * uint32(kernels.Indicator(volume > 0))
	}
	p.DropEmpty()
}

// Refinement says how nodes move on the way down.
type Refinement struct {
	Rule Rule
	// The vertices have their own resolution.
	Resolution, VertexResolution float64
}

// Refine takes clusters of the nodes at some depth, and carries their labels down to
// the vertices, with local moves on each finer level that has its arcs. One sweep is
// enough where moves on a finer level follow. It then sets the groups of p, and drops
// the empty ones.
func (l *Ladder) Refine(m *kernels.Machine, g *affinity.Graph, p *partition.Partition, depth int, how Refinement) {
	l.mover.setVolumes(p.Volume)
	if how.Rule == KeepCount { // merging has left these nodes no moves so far
		l.mover.run(m, moves{level: l.Levels[depth], labels: p.Labels, penalty: how.Resolution / l.total, rule: how.Rule, sweeps: finalSweeps}, sweep.EveryNode)
	}
	for depth--; depth >= 0; depth-- {
		fine := l.Levels[depth]
		p.Labels, l.spare = l.project(m, l.spare, depth, p.Labels), p.Labels
		task := moves{level: fine, labels: p.Labels, penalty: how.Resolution / l.total, rule: how.Rule, sweeps: 1, founding: foundingShare}
		if depth == 0 {
			task.penalty, task.sweeps = how.VertexResolution/l.total, finalSweeps
			task.rule = min(how.Rule, MayEmpty) // one vertex is no cluster
		}
		if fine.HasArcs {
			l.mover.run(m, task, (*loose)(&l.mover))
		}
	}
	p.Measure(m, &g.Graph, g.Strength, len(l.mover.volume))
}

// Labels returns the node at some depth that each vertex is in, in the memory of buffer.
func (l *Ladder) Labels(m *kernels.Machine, buffer []uint32, depth int) []uint32 {
	buffer = kernels.Identity(buffer, l.Levels[depth].Count())
	for depth--; depth >= 0; depth-- {
		buffer, l.spare = l.project(m, l.spare, depth, buffer), buffer
	}
	return buffer
}

// project returns the labels of the nodes at a depth, given those of their parents.
func (l *Ladder) project(m *kernels.Machine, buffer []uint32, depth int, above []uint32) []uint32 {
	l.projection = projection{kernels.Resize(buffer, l.Levels[depth].Count()), l.Levels[depth].Parent, above}
	kernels.ForWith(m, len(l.projection.out), 1<<14, &l.projection, func(p *projection, _ *kernels.Worker, from, to int) {
		for v := from; v < to; v++ {
			p.out[v] = partition.Nowhere
			if parent := p.parent[v]; parent != partition.Nowhere {
				p.out[v] = p.above[parent]
			}
		}
	})
	return l.projection.out
}

type projection struct{ out, parent, above []uint32 }
