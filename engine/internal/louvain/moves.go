package louvain

import (
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/sweep"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Rule says what moves may do to the number of clusters.
type Rule uint8

const (
	// KeepCount never empties a cluster.
	KeepCount Rule = iota
	// MayEmpty allows any move to a neighbouring cluster.
	MayEmpty
	// MayFound also lets a node that is barely linked to any cluster found its own.
	MayFound
)

const (
	// The most sweeps: where only rough groups are wanted, and where vertices find their last place.
	climbingSweeps, finalSweeps = 3, 8
	// settledShare of the nodes moving, or fewer, ends the sweeps.
	settledShare = 0.01
	// wakingShare of a coarse node's volume that a move concerns is sure to wake it.
	wakingShare = 0.1
	// foundingShare is that of a refinement, which should undo only clear mistakes.
	foundingShare = 0.5
)

// moves is one run of local moves.
type moves struct {
	level   *Level
	labels  []uint32
	penalty float64 // gamma / T
	rule    Rule
	sweeps  int
	// A node founds a cluster if its link to the best is under this share of chance.
	founding float32
	// held, unless nil, gets each visited node's link to its cluster.
	held []float32
}

// mover makes moves. It keeps the clusters' volumes up to date.
type mover struct {
	moves
	schedule sweep.Schedule
	// The volume of each cluster: exact, and rounded for the kernel.
	volume  []float64
	rounded []float32
	choices []kernels.Choice // of the nodes of one sub-round
	moved   int
}

func (m *mover) setVolumes(volume []float64) {
	m.volume, m.rounded = kernels.Clone(m.volume, volume), kernels.Resize(m.rounded, len(volume))
	for i, exact := range volume {
		m.rounded[i] = float32(exact)
	}
}

func (m *mover) addVolume(cluster uint32, volume float64) {
	m.volume[cluster] += volume
	m.rounded[cluster] = float32(m.volume[cluster])
}

// attracted is the mover as the test of which single nodes can gain by joining a neighbour.
type attracted mover

func (m *attracted) Restless(v int) bool {
	return len(m.level.attraction) == 0 || float64(m.level.attraction[v]) > m.penalty
}

// loose is the mover as the test of which nodes may leave a cluster that holds all
// of their parent. It spares a node whose gain from its parent alone outweighs half
// of all its other links together.
type loose mover

func (m *loose) Restless(v int) bool {
	l := m.level
	held, own := float64(l.held[v]), l.Volume[v]
	return held-m.penalty*own*(m.volume[m.labels[v]]-own) < (own-l.innerOf(uint32(v))-held)/2
}

// regretful is the mover as the test of which nodes may lose by the cluster that they joined.
type regretful mover

func (m *regretful) Restless(v int) bool {
	own := m.level.Volume[v]
	return m.labels[v] != uint32(v) && float64(m.level.held[v]) < m.penalty*own*(m.volume[m.labels[v]]-own)
}

// run sweeps, starting with the restless nodes, and reports whether any moved.
func (m *mover) run(machine *kernels.Machine, task moves, first sweep.Selector) (changed bool) {
	m.moves = task
	m.schedule.Start(machine, &task.level.Graph, first)
	for range task.sweeps {
		m.moved = 0
		m.schedule.Sweep(machine, m)
		changed = changed || m.moved > 0
		if float64(m.moved) < settledShare*float64(len(task.labels)) {
			break
		}
	}
	return changed
}

func (m *mover) Prepare(nodes int) { m.choices = kernels.Resize(m.choices, nodes) }

func (m *mover) Visit(w *kernels.Worker, nodes []uint32, place int) {
	l, labels, held := m.level, m.labels, m.held
	choices := m.choices[place:][:len(nodes)]
	for i, v := range nodes {
		choices[i].Own, choices[i].Cost = labels[v], float32(m.penalty*l.Volume[v])
	}
	w.Choose(&l.Graph, labels, nodes, m.rounded, choices)
	for i, v := range nodes {
		c := &choices[i]
		if m.rule == MayFound && c.BestLink < m.founding*c.Cost*m.rounded[c.Best] {
			c.Best, c.BestLink = partition.Nowhere, 0
		}
		switch {
		case c.Best == c.Own || !allowed(m, m.rounded, c, l.Volume[v]):
			c.Best, c.BestLink = c.Own, c.OwnLink
		case l.Size != nil: // coarse rows are long, and most of their arcs slight
			m.schedule.WakeByInfluence(w, v, 1/wakingShare, l.Volume)
		default:
			m.schedule.WakeOutsiders(w, v, c.Best, labels)
		}
		if held != nil {
			held[v] = c.BestLink
		}
	}
}

func (m *mover) Apply(nodes []uint32) {
	for i, v := range nodes {
		c := &m.choices[i]
		if c.Best == c.Own {
			continue
		}
		// Earlier moves of this sub-round may have emptied or swollen the target.
		own := m.level.Volume[v]
		if (c.Best != partition.Nowhere && m.volume[c.Best] == 0) || !allowed(m, m.volume, c, own) {
			m.schedule.Wake(v)
			continue
		}
		if c.Best == partition.Nowhere {
			c.Best, m.volume, m.rounded = uint32(len(m.volume)), append(m.volume, 0), append(m.rounded, 0)
		}
		m.labels[v] = c.Best
		m.addVolume(c.Own, -own)
		m.addVolume(c.Best, own)
		m.moved++
	}
}

// allowed tests a move, given the clusters' volumes; ties stay. The kernel counts a node
// against its own cluster. If that cluster wins even so, the node stays; otherwise this decides.
func allowed[V float32 | float64](m *mover, volume []V, c *kernels.Choice, own float64) bool {
	var target float64
	if c.Best != partition.Nowhere {
		target = float64(volume[c.Best])
	}
	rest := float64(volume[c.Own] - V(own))
	return (rest > 0 || m.rule != KeepCount) && float64(c.BestLink-c.OwnLink) > m.penalty*own*(target-rest)
}
