package fuzzy

import (
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// grader is the Optimizer as the visitor of one sweep of memberships.
type grader Optimizer

// update is the part of a vertex's new memberships that other vertices read.
type update struct {
	slot uint32 // Nowhere if nothing changed
	pull kernels.Pull
}

func (g *grader) Prepare(vertices int) {
	g.updates = kernels.Resize(g.updates, vertices)
	(*Optimizer)(g).reserveRows(vertices)
}

// Visit computes new memberships. It writes what only the vertex itself reads,
// and leaves the rest to Apply.
func (g *grader) Visit(w *kernels.Worker, vertices []uint32, place int) {
	o, u := (*Optimizer)(g), g.table
	w.Grade(&o.model, vertices)
	var fresh, spare Row
	for i, v := range vertices {
		grades, next, edges := w.Grades(i), &o.updates[place+i], o.model.Degree(v)
		next.slot = partition.Nowhere
		o.terms[v] = o.term(grades.Top, grades.Mass)
		if len(grades.Clusters) == 1 && grades.Clusters[0] == u.slot[v] {
			u.support[v] = support(grades.Top, edges)
			continue
		}
		old := u.Row(v, &spare)
		if len(grades.Clusters) == 0 || (old.count == 0 && o.settings.LeaveOut) {
			u.support[v] = 0
			for k := range old.All() {
				old.ties[k].Support = 0
			}
			continue
		}

		fresh.fill(grades, edges, o.settings.Threshold)
		if !o.imagined && pullsDifferently(old, &fresh) {
			o.schedule.WakeByInfluence(w, v, float64(pullChange(old, &fresh))/wakingShare, o.graph.Strength)
		}
		if fresh.count == 1 {
			next.slot, u.support[v] = fresh.ties[0].Cluster, fresh.ties[0].Support
			continue
		}
		next.slot = o.rowSlot(v, w.Index)
		u.rows[next.slot-uint32(u.Clusters)] = fresh
		o.pull(&fresh, &next.pull)
	}
}

// fill makes r the kernel's answer for a vertex with so many edges.
func (r *Row) fill(grades *kernels.Grades, edges float32, threshold float64) {
	r.count = 0
	for k, cluster := range grades.Clusters {
		r.Insert(Tie{cluster, grades.Degrees[k], support(grades.Similarities[k], edges)})
	}
	r.Normalize(threshold)
}

// support is min(s, 1) deg / (deg + 2): s, as if the vertex had two more edges that
// led nowhere. One edge then proves little, however well it fits.
func support(similarity, edges float32) float32 {
	return min(similarity, 1) * edges / (edges + 2)
}

// Apply publishes a sub-round's pulls. It keeps the reaches current, because
// stale ones collapse a complete weighted graph into one cluster.
func (g *grader) Apply(vertices []uint32) {
	u := g.table
	for i, v := range vertices {
		next := &g.updates[i]
		if next.slot == partition.Nowhere {
			continue
		}
		strength := g.graph.Strength[v] / kernels.PullScale
		g.addReach(&g.pulls[u.slot[v]], -strength)
		u.slot[v] = next.slot
		if !u.plain(v) {
			g.pulls[next.slot] = next.pull
		}
		g.addReach(&g.pulls[next.slot], strength)
	}
}

func (g *grader) addReach(pull *kernels.Pull, strength float64) {
	perTotal := 1 / g.graph.Total
	for i := 0; i < kernels.MaxMemberships && pull.Weights[i] > 0; i++ {
		cluster := pull.Clusters[i]
		g.reach[cluster] += float64(pull.Weights[i]) * strength
		g.model.Reach[cluster] = float32(g.reach[cluster] * perTotal)
	}
}

const (
	// wakingChange in a membership makes the vertex's neighbours look again.
	wakingChange = 0.1
	// wakingShare of a neighbour's strength that a change moves is sure to wake it.
	wakingShare = 0.03
)

func pullsDifferently(old, fresh *Row) bool {
	if old.upper != fresh.upper {
		return true
	}
	for i, was := range old.InUpper() {
		now := fresh.ties[i]
		change := now.Degree - was.Degree
		if now.Cluster != was.Cluster || change > wakingChange || change < -wakingChange {
			return true
		}
	}
	return false
}

// pullChange is the most that (u / largest u)^2 changes in any one cluster.
func pullChange(old, fresh *Row) float32 { return max(pullLead(old, fresh), pullLead(fresh, old)) }

func pullLead(row, rival *Row) (lead float32) {
	for _, tie := range row.InUpper() {
		own, other := tie.Degree/row.ties[0].Degree, float32(0)
		for _, rivalTie := range rival.InUpper() {
			if rivalTie.Cluster == tie.Cluster {
				other = rivalTie.Degree / rival.ties[0].Degree
			}
		}
		lead = max(lead, float32(own*own)-float32(other*other))
	}
	return lead
}
