package fuzzy

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// centre holds the three centres of a cluster as two factors: a member of the
// upper approximation weighs t = factor * (u / its largest u)^m.
type centre struct{ coreFactor, boundaryFactor float32 }

// centreSums are sums over the members of a cluster.
type centreSums struct {
	mass                   float64 // u d, over all members
	core, boundary         float64 // (u / largest u)^m d
	coreSize, boundarySize uint32
}

// centre returns the factors of
//
//	t = mass * (v/2 + (a v_lower + (1-a) v_upper)/2)
//
// where the plain centre v is taken as v_upper. Unless rough, t = mass * v.
func (s *centreSums) centre(rough bool) centre {
	if s.core+s.boundary == 0 {
		return centre{1, 1}
	}
	var accuracy, lower float64
	if rough && s.coreSize > 0 {
		accuracy = max(float64(s.coreSize)/float64(s.coreSize+s.boundarySize), 0.5)
		lower = s.mass * accuracy / 2 / s.core
	}
	upper := s.mass * (1 - accuracy/2) / (s.core + s.boundary)
	return centre{float32(upper + lower), float32(upper)}
}

// maxPull bounds t. A cluster with a tiny core has a huge core factor; without
// a bound, each vertex that joins that core draws in its neighbours in turn.
const maxPull = 2

// centreTally is the sums over a part of the vertices. They are whole numbers of
// 1/tallyScale, so that it cannot matter how many parts there are.
type centreTally struct {
	clusters []clusterTally
	shared   []uint32 // the vertices that have a row
}

type clusterTally struct {
	plain, mass, core, boundary, reach int64
	coreSize, boundarySize             uint32
}

const (
	tallyScale = 1 << 10
	tallyBlock = 1024 // the parts take turns at so many vertices
)

// updateCentres computes the centres from U, and from them every pull and reach.
func (o *Optimizer) updateCentres(m *kernels.Machine) {
	n, c := len(o.table.slot), o.table.Clusters
	o.tallies = kernels.Resize(o.tallies, max(1, min(m.Workers(), n/tallyBlock, 4*n/(c+1))))
	kernels.ForWith(m, len(o.tallies), 1, o, (*Optimizer).tallyMembers)
	kernels.ForWith(m, c, tallyBlock, o, (*Optimizer).placeCentres)
	kernels.ForWith(m, len(o.tallies), 1, o, (*Optimizer).tallyPulls)
	for cluster := range c {
		var shared int64
		for _, part := range o.tallies {
			shared += part.clusters[cluster].reach
		}
		o.reach[cluster] += float64(shared) / tallyScale
		o.model.Reach[cluster] = float32(o.reach[cluster] / o.graph.Total)
	}
}

func (o *Optimizer) tallyMembers(_ *kernels.Worker, part, _ int) {
	t, strength := o.table, o.graph.Strength
	sums, shared := kernels.Zeroed(o.tallies[part].clusters, t.Clusters), o.tallies[part].shared[:0]
	for first := part * tallyBlock; first < len(t.slot); first += len(o.tallies) * tallyBlock {
		for v := uint32(first); v < uint32(min(first+tallyBlock, len(t.slot))); v++ {
			if slot := t.slot[v]; t.plain(v) {
				sums[slot].plain += int64(strength[v] * tallyScale)
				sums[slot].coreSize++
			} else if slot != partition.Nowhere {
				shared = append(shared, v)
			}
		}
	}
	for _, v := range shared {
		r, own := t.Row(v, nil), strength[v]*tallyScale
		for i, member := range r.All() {
			sum := &sums[member.Cluster]
			sum.mass += int64(float64(member.Degree) * own)
			switch {
			case i >= int(r.upper):
			case r.Core():
				sum.core, sum.coreSize = sum.core+int64(own), sum.coreSize+1
			default:
				sum.boundary, sum.boundarySize = sum.boundary+int64(o.raise(r, i)*own), sum.boundarySize+1
			}
		}
	}
	o.tallies[part] = centreTally{sums, shared}
}

// placeCentres sets the centres, and the pull and reach of the plain vertices.
func (o *Optimizer) placeCentres(_ *kernels.Worker, from, to int) {
	for cluster := from; cluster < to; cluster++ {
		var all clusterTally
		for _, part := range o.tallies {
			sum := &part.clusters[cluster]
			all.plain, all.mass, all.core, all.boundary = all.plain+sum.plain, all.mass+sum.mass, all.core+sum.core, all.boundary+sum.boundary
			all.coreSize, all.boundarySize = all.coreSize+sum.coreSize, all.boundarySize+sum.boundarySize
		}
		sums := centreSums{float64(all.plain + all.mass), float64(all.plain + all.core), float64(all.boundary), all.coreSize, all.boundarySize}
		o.centres[cluster] = sums.centre(!o.settings.PlainCentres)
		plain := &o.pulls[cluster]
		*plain = kernels.Pull{}
		plain.Clusters[0], plain.Weights[0] = uint32(cluster), pullWeight(o.centres[cluster].coreFactor, 1)
		o.reach[cluster] = float64(all.plain) * float64(plain.Weights[0]) / (tallyScale * kernels.PullScale)
	}
}

func (o *Optimizer) tallyPulls(_ *kernels.Worker, part, _ int) {
	t, sums := o.table, o.tallies[part].clusters
	for _, v := range o.tallies[part].shared {
		r, pull, own := t.Row(v, nil), &o.pulls[t.slot[v]], o.graph.Strength[v]*tallyScale/kernels.PullScale
		o.pull(r, pull)
		for i, member := range r.InUpper() {
			sums[member.Cluster].reach += int64(float64(pull.Weights[i]) * own)
		}
	}
}

// pull writes a row's weights in the current centres to out.
func (o *Optimizer) pull(r *Row, out *kernels.Pull) {
	*out = kernels.Pull{}
	for i, member := range r.InUpper() {
		factor := o.centres[member.Cluster].boundaryFactor
		if r.Core() {
			factor = o.centres[member.Cluster].coreFactor
		}
		out.Clusters[i], out.Weights[i] = member.Cluster, pullWeight(factor, o.raise(r, i))
	}
}

func pullWeight(factor float32, raised float64) float32 {
	const smallest = 1e-30 // a pull ends at its first zero
	// Positive floats order as their bits do, and integers need no care for NaN.
	weight := math.Float32bits(float32(kernels.PullScale * float64(factor) * raised))
	return math.Float32frombits(min(max(weight, math.Float32bits(smallest)), math.Float32bits(kernels.PullScale*maxPull)))
}

// raise returns (u / the vertex's largest u)^m for the i-th membership of a row.
// Plain u^m would all but silence a vertex that is fully in several clusters.
func (o *Optimizer) raise(r *Row, i int) float64 {
	relative := float64(r.ties[i].Degree) / float64(r.ties[0].Degree)
	if o.settings.Fuzzifier == 2 {
		return relative * relative
	}
	return math.Pow(relative, o.settings.Fuzzifier)
}
