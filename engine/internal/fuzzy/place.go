package fuzzy

import (
	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Placer grades new vertices against the centres of finished memberships. It is
// safe for concurrent use.
type Placer struct {
	model     kernels.Model // its last pull is empty
	threshold float64
}

// NewPlacer finds the centres of the memberships, given the mixing of their seeds.
func NewPlacer(memberships *sparse.Memberships, strength []float64, mixing partition.Mixing, settings Settings) *Placer {
	g := &affinity.Graph{Strength: strength, Linked: 1} // Linked bounds the rows that are drawn
	seeds := Seeds{make([]uint32, len(strength)), memberships.Clusters(), mixing}
	for v, label := range memberships.Strongest() {
		seeds.Labels[v], g.Total = uint32(label), g.Total+strength[v]
		g.Linked += kernels.Indicator(len(memberships.Of(uint32(v))) != 1)
	}
	var o Optimizer
	o.start(1, g, seeds, settings, new(Table))
	for v := range uint32(len(strength)) {
		if entries := memberships.Of(v); len(entries) > 1 {
			row := o.ownRow(v)
			for _, entry := range entries {
				row.Insert(Tie{entry.Cluster, float32(entry.Degree), float32(entry.Support)})
			}
			row.Normalize(settings.Threshold)
		}
	}
	o.reserveRows(1)
	machine, _ := kernels.NewMachine(kernels.Scalar, 1) // which needs no Run, and is never refused
	o.updateCentres(machine)
	return &Placer{o.model, settings.Threshold}
}

// Place returns the memberships of a new vertex with these similarities, in kernel
// units, to its neighbours. If no cluster explains them better than chance, they go
// by the shares alone, with no support.
func (p *Placer) Place(w *kernels.Worker, neighbors []uint32, similarities []float32) []sparse.Membership {
	model, edges := p.starModel(neighbors, similarities), float32(len(neighbors))
	w.Grade(model, []uint32{0})
	if len(w.Grades(0).Clusters) == 0 {
		model.Reach, edges = make([]float32, len(model.Reach)), 0
		w.Grade(model, []uint32{0})
	}
	var row Row
	row.fill(w.Grades(0), edges, p.threshold)
	memberships := make([]sparse.Membership, row.count)
	row.Export(memberships)
	return memberships
}

// starModel returns the model of a graph whose node 0 is the new vertex, and whose
// other nodes are its neighbours.
func (p *Placer) starModel(neighbors []uint32, similarities []float32) *kernels.Model {
	const spare = 16 // the vector routines may read a little past the last arc
	arcs, model, empty := len(neighbors), p.model, uint32(len(p.model.Pulls)-1)
	model.Graph = &kernels.Graph{
		Starts: []int64{0}, Ends: []int64{int64(arcs)},
		Neighbors: make([]uint32, arcs, arcs+spare), Weights: append(make([]float32, 0, arcs+spare), similarities...),
	}
	model.Strength, model.PullOf = []float64{0}, append(make([]uint32, 0, arcs+1), empty)
	for k, neighbor := range neighbors {
		model.Graph.Neighbors[k] = uint32(k + 1)
		model.Strength[0] += float64(similarities[k])
		slot := p.model.PullOf[neighbor]
		if slot == partition.Nowhere {
			slot = empty
		}
		model.PullOf = append(model.PullOf, slot)
	}
	return &model
}
