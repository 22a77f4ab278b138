package engine

import (
	"github.com/penumbra-graph/penumbra/engine/internal/sweep"
	"github.com/penumbra-graph/penumbra/kernels"
)

const (
	maxSweeps = 8
	// coarseSweeps are enough on a large graph where moves on a finer level follow.
	coarseSweeps = 2
	// settledShare of the nodes moving, or fewer, ends the sweeps.
	settledShare = 0.01
)

// mover runs Louvain-style local moves. Node j joins the neighbouring cluster i
// with the largest
//
//	C(j,i) - gamma d_j vol_i / T
//
// where vol_i leaves j out. Ties stay.
type mover struct {
	schedule *sweep.Schedule
	machine  *kernels.Machine
	moved    int
	// The volume of each cluster: exact, and rounded for the kernel.
	volume  []float64
	rounded []float32
	choices []kernels.Choice // of the nodes of one sub-round

	// What the sweep in hand works on.
	level   *level
	labels  []uint32
	held    []float32
	penalty float64
	rule    moveRule
	// Made once, since a closure for each sweep would be most of a run's allocations.
	attracted, loose func(v int) bool
}

func (m *mover) setUp(machine *kernels.Machine, s *sweep.Schedule) {
	m.schedule, m.machine = s, machine
	m.attracted = func(v int) bool { return len(m.level.attraction) == 0 || float64(m.level.attraction[v]) > m.penalty }
	m.loose = func(v int) bool {
		l := m.level
		held, own := float64(l.held[v]), l.volume[v]
		return held-m.penalty*own*(m.volume[m.labels[v]]-own) < (own-l.innerOf(v)-held)/2
	}
}

// moveRule says what moves may do to the number of clusters.
type moveRule uint8

const (
	stay moveRule = iota // no moves at all
	keepCount
	mayEmpty
	// mayFound also lets a node that gains from no cluster found its own.
	mayFound
)

func (m *mover) setVolumes(volume []float64) {
	m.volume, m.rounded = cloneInto(m.volume, volume), kernels.Resize(m.rounded, len(volume))
	for i, exact := range volume {
		m.rounded[i] = float32(exact)
	}
}

func (m *mover) addVolume(cluster uint32, volume float64) {
	m.volume[cluster] += volume
	m.rounded[cluster] = float32(m.volume[cluster])
}

// fromSingletons clusters the nodes of l into l.parent, and reports whether any
// merged. penalty is gamma / T.
func (m *mover) fromSingletons(l *level, penalty float64) bool {
	l.parent, l.held = identity(l.parent, l.count()), kernels.Zeroed(l.held, l.count())
	m.setVolumes(l.volume)
	m.level, m.penalty = l, penalty
	m.schedule.Start(m.machine, &l.graph, m.attracted)
	merged := m.run(l, l.parent, l.held, penalty, mayEmpty, maxSweeps)
	m.schedule.EachAwake(func(v uint32) { l.held[v] = 0 })
	return merged
}

// improve moves nodes between clusters that are unions of those in l.parent and
// have the volumes in m.volume. It spares a node whose gain from its parent
// alone outweighs half of all its other links together.
func (m *mover) improve(l *level, labels []uint32, penalty float64, rule moveRule, sweeps int) {
	m.level, m.labels, m.penalty = l, labels, penalty
	m.schedule.Start(m.machine, &l.graph, m.loose)
	m.run(l, labels, nil, penalty, rule, sweeps)
}

// improveAll is improve for any clusters, so it spares no node.
func (m *mover) improveAll(l *level, labels []uint32, penalty float64, rule moveRule) {
	m.schedule.Start(m.machine, &l.graph, sweep.EveryNode)
	m.run(l, labels, nil, penalty, rule, maxSweeps)
}

// evict moves the members of the doomed clusters, and no others, until none can leave.
func (m *mover) evict(l *level, labels []uint32, penalty float64, doomed []bool) {
	for range maxSweeps {
		m.schedule.Start(m.machine, &l.graph, func(v int) bool { return doomed[labels[v]] })
		if m.sweep(l, labels, nil, penalty, mayEmpty) == 0 {
			return
		}
	}
}

// run sweeps the awake nodes and reports whether any moved. Unless held is nil,
// it gets each visited node's link to its cluster.
func (m *mover) run(l *level, labels []uint32, held []float32, penalty float64, rule moveRule, sweeps int) (changed bool) {
	for range sweeps {
		moved := m.sweep(l, labels, held, penalty, rule)
		changed = changed || moved > 0
		if float64(moved) < settledShare*float64(len(labels)) {
			break
		}
	}
	return changed
}

func (m *mover) sweep(l *level, labels []uint32, held []float32, penalty float64, rule moveRule) (moved int) {
	m.level, m.labels, m.held, m.penalty, m.rule = l, labels, held, penalty, rule
	m.moved = 0
	m.schedule.Sweep(m.machine, m)
	return m.moved
}

func (m *mover) Prepare(nodes int) { m.choices = kernels.Resize(m.choices, nodes) }

func (m *mover) Apply(nodes []uint32) {
	l, labels := m.level, m.labels
	for i, v := range nodes {
		c := &m.choices[i]
		if c.Best == c.Own {
			continue
		}
		// Earlier moves of this sub-round may have emptied or swollen the target.
		if (c.Best != nowhere && m.volume[c.Best] == 0) || !allowed(m, m.volume, c, l.volume[v]) {
			m.schedule.Wake(v)
			continue
		}
		if c.Best == nowhere {
			c.Best, m.volume, m.rounded = uint32(len(m.volume)), append(m.volume, 0), append(m.rounded, 0)
		}
		labels[v] = c.Best
		m.addVolume(c.Own, -l.volume[v])
		m.addVolume(c.Best, l.volume[v])
		m.moved++
	}
}

// allowed tests a move, given the clusters' volumes. The kernel counts a node against
// its own cluster. If that cluster wins even so, the node stays; otherwise this decides.
func allowed[V float32 | float64](m *mover, volume []V, c *kernels.Choice, own float64) bool {
	var target float64
	if c.Best != nowhere {
		target = float64(volume[c.Best])
	}
	rest := float64(volume[c.Own] - V(own))
	return (rest > 0 || m.rule != keepCount) && float64(c.BestLink-c.OwnLink) > m.penalty*own*(target-rest)
}

func (m *mover) Visit(w *kernels.Worker, nodes []uint32, place int) {
	l, labels, held, penalty, rule := m.level, m.labels, m.held, m.penalty, m.rule
	choices := m.choices[place:][:len(nodes)]
	for i, v := range nodes {
		choices[i].Own, choices[i].Cost = labels[v], float32(penalty*l.volume[v])
	}
	w.Choose(&l.graph, labels, nodes, m.rounded, choices)
	for i, v := range nodes {
		c := &choices[i]
		if rule == mayFound && c.BestLink < c.Cost*m.rounded[c.Best] {
			c.Best, c.BestLink = nowhere, 0
		}
		switch {
		case c.Best == c.Own || !allowed(m, m.rounded, c, l.volume[v]):
			c.Best, c.BestLink = c.Own, c.OwnLink
		case m.schedule.Large && l.size != nil:
			m.schedule.WakeByInfluence(w, v, 1/0.1, l.volume)
		default:
			m.schedule.WakeOutsiders(w, v, c.Best, labels)
		}
		if held != nil {
			held[v] = c.BestLink
		}
	}
}
