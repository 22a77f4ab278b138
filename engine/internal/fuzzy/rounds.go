// Package fuzzy turns hard seeds into graded memberships, by alternating centres
// and memberships until the objective J settles.
//
// A centre is a weighting t of the vertices; see centres.go. With mu the share of C
// between the seeds, vertex j has in cluster i
//
//	share = sum_l C_jl t_il / d_j
//	s     = max(0, share - chance) / (1 - chance)
//	u     ~ s^p, p = 1/(m-1), less where chance explains a runner-up
//	J     = mean over j of (0.1^p + sum_i s^p)^(1-m)
//
// [kernels.Worker.Grade] has the formulas of chance and of the runners-up.
package fuzzy

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/sweep"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Settings are the options of the rounds; engine.Options explains the first six.
type Settings struct {
	Fuzzifier, Threshold, Tolerance float64
	MaxRounds                       int
	PlainCentres, PlainMemberships  bool
	// LeaveOut keeps a vertex that the seeds leave out unassigned.
	LeaveOut bool
	Salt     uint64
	// Announce, if set, is told of each round after the first.
	Announce func(round int)
}

// Seeds are the hard clusters U0 that the rounds start from.
type Seeds struct {
	Labels   []uint32
	Clusters int
	partition.Mixing
}

// Prior gives each vertex v an imagined neighbour, which the graph numbers v plus
// the number of vertices. Before each round it writes their pulls, given U.
type Prior func(u *Table, pulls []kernels.Pull)

// Course is how the rounds went.
type Course struct {
	Objective []float64 // J after each round
	Converged bool
}

// Optimizer runs the rounds. It keeps only buffers between runs.
type Optimizer struct {
	settings Settings
	graph    *affinity.Graph
	table    *Table
	imagined bool

	schedule sweep.Schedule
	supply   rowSupply

	centres []centre
	tallies []centreTally
	model   kernels.Model
	pulls   []kernels.Pull // by slot
	reach   []float64      // sum t d, by cluster

	terms   []float32 // of J, by vertex
	updates []update  // of the vertices of one sub-round
	summer  kernels.Summer[kernels.Total]
}

// Run writes U to the table. The prior may be nil.
func (o *Optimizer) Run(m *kernels.Machine, g *affinity.Graph, seeds Seeds, prior Prior, settings Settings, u *Table) (course Course) {
	o.start(m.Workers(), g, seeds, settings, u)
	o.imagined = prior != nil
	if o.imagined {
		o.linkImagined()
	}
	for round := 0; round < settings.MaxRounds && !course.Converged; round++ {
		if round > 0 && settings.Announce != nil {
			settings.Announce(round)
		}
		if o.imagined {
			prior(u, o.pulls[len(o.pulls)-u.Vertices():])
		}
		if round == 0 || o.imagined { // imagined neighbours change in every round
			o.schedule.Start(m, &g.Graph, sweep.EveryNode)
		}
		o.updateCentres(m)
		o.schedule.Sweep(m, (*grader)(o))
		objective := o.objective(m)
		course.Converged = round > 0 && math.Abs(objective-course.Objective[round-1]) <= settings.Tolerance*objective
		course.Objective = append(course.Objective, objective)
	}
	return course
}

// barSlope is how many nats more a runner-up needs if the strongest cluster
// explains a vertex as well as usual than if it explains nothing.
const barSlope = 5.0

func (o *Optimizer) start(workers int, g *affinity.Graph, seeds Seeds, settings Settings, u *Table) {
	n, c := len(seeds.Labels), seeds.Clusters
	o.settings, o.graph, o.table, o.schedule.Salt = settings, g, u, settings.Salt
	*u = Table{Clusters: c, slot: kernels.Clone(u.slot, seeds.Labels), support: kernels.Zeroed(u.support, n), rows: u.rows[:0]}
	o.pulls, o.terms = kernels.Resize(o.pulls, c), kernels.Zeroed(o.terms, n)
	o.supply.reset(n, workers)
	for v, slot := range u.slot {
		if slot == partition.Nowhere && g.Strength[v] > 0 { // the seeds left it out, but neighbours read its pull
			*o.ownRow(uint32(v)) = Row{}
		}
	}
	o.centres, o.reach = kernels.Resize(o.centres, c), kernels.Resize(o.reach, c)
	o.model = kernels.Model{
		Graph: &g.Graph, Counted: g.Firm, Strength: g.Strength, Total: g.Total,
		PullOf: u.slot, Pulls: o.pulls, Reach: kernels.Resize(o.model.Reach, c),
		Power: float32(1 / (settings.Fuzzifier - 1)),
		// Unbounded, a giant cluster would lose each member with one link elsewhere.
		// The bound lies halfway between all and what an outsider has in it at most.
		MaxChance: float32(min((1+seeds.Between())/2, 1-partition.MinMixing)),
		Mixing:    float32(max(1-seeds.Inside, partition.MinMixing)),
		BarSlope:  float32(barSlope / max(seeds.Inside, 0.1)),
		Bar:       float32(math.Log(float64(c)) - barSlope/2),
	}
	if settings.PlainMemberships {
		o.model.Bar, o.model.BarSlope = -1, 0 // no evidence is negative
	}
}

// linkImagined gives each imagined neighbour a pull, past the end of the table's slots.
func (o *Optimizer) linkImagined() {
	u, n := o.table, o.table.Vertices()
	o.reserveRows(n)
	first := len(o.pulls)
	o.pulls = kernels.Extend(o.pulls, first+n)
	for v := range n {
		u.slot = append(u.slot, uint32(first+v))
	}
	o.model.Pulls, o.model.PullOf, u.slot = o.pulls, u.slot, u.slot[:n]
}

// term returns (0.1^p + sum s^p)^(1-m), given the largest s and the sum of
// (s / largest s)^p. The largest base is factored out, so that no power overflows or
// vanishes as m nears 1.
func (o *Optimizer) term(top, mass float32) float32 {
	const noise = 0.1 // the s of a noise cluster at distance 10, which keeps J finite
	if o.settings.Fuzzifier == 2 {
		return 1 / (noise + top*mass)
	}
	power, largest := float64(o.model.Power), max(float64(top), noise)
	sum := math.Pow(noise/largest, power) + float64(mass)*math.Pow(float64(top)/largest, power)
	return float32(math.Pow(sum, 1-o.settings.Fuzzifier) / largest)
}

// objective returns J, the mean term of the vertices that have an edge.
func (o *Optimizer) objective(m *kernels.Machine) float64 {
	total := o.summer.Sum(m, len(o.terms), 1<<14, func(from, to int) (sum kernels.Total) {
		for _, term := range o.terms[from:to] {
			sum += kernels.Total(term)
		}
		return sum
	})
	return float64(total) / float64(o.graph.Linked)
}
