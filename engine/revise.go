package engine

import (
	"math"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// reviser holds the buffers with which the seeder revises earlier clusters.
type reviser struct {
	// fragments are small trees of similar vertices, each within one earlier
	// cluster, its home, or all new.
	fragments level
	homes     []uint32
	foreign   [2][]float64 // by node of a level and of the next: its link to other homes
	largest   []float64
	clusters  [2]level
	carried   candidate // of the fragments, by home
}

// standard is what a split or a merge must achieve.
type standard struct {
	split, merge func(size, volume, inner float64) float64
	// The worth must rise by this much for each unit of volume that leaves a larger part.
	splitMargin, mergeMargin float64
	resolution               float64
}

// revise returns seeds made from the earlier clusters: split and merged where
// that clearly shortens the description, and then improved by moves.
func (s *seeder) revise() *candidate {
	a, r, p := s.affinity, &s.reviser, &s.chosen
	s.findFragments()
	s.carry()
	bar := s.standard()
	s.splitHomes(bar)
	s.mergeClusters(bar)
	s.moveVertices(bar.resolution)
	s.keepTrial()
	p.verdict = s.judge.verdict(a, p)

	// Revision has little to go on if it found much of the structure itself.
	const mostlyKnown = 0.85
	sound := p.verdict.convincing() && r.carried.length < mostlyKnown*p.length
	if !sound || (p.count() > r.carried.count() && a.cutsAContinuum(p.labels)) {
		return s.holdOrRestart()
	}
	if !a.weightsOnly {
		s.dissolveNoise()
	}
	s.curve = append(s.curve, Score{p.count(), p.length})
	return p
}

// holdOrRestart returns the seeds of a fresh run, unless the earlier clusters
// are nearly as good by modularity at that run's resolution, before moves and after.
func (s *seeder) holdOrRestart() *candidate {
	const before, after = 1.2, 1.05
	a, r := s.affinity, &s.reviser
	fresh := s.fromNothing()
	s.findFragments()
	s.carry()
	s.trial.labels = append(s.trial.labels[:0], r.carried.labels...)
	s.trial.copyFrom(&r.carried.groups)
	s.moveVertices(fresh.resolution)
	loss := func(p *candidate) float64 { return 1 - p.inside + fresh.resolution*p.chanceShare(a.total) }
	if loss(&r.carried) <= before*loss(fresh) && loss(&s.trial) <= after*loss(fresh) {
		s.keepTrial()
		s.chosen.verdict = s.judge.verdict(a, &s.chosen)
	}
	return &s.chosen
}

// findFragments ties each vertex to its most similar neighbour in its earlier
// cluster, or a new vertex to its most similar of all, and aggregates the trees.
func (s *seeder) findFragments() {
	a, r, earlier := s.affinity, &s.reviser, s.history.Labels
	s.ladder.reset(a)
	vertices, n := s.ladder.top(), a.graph.Nodes()
	vertices.parent, vertices.held = kernels.Resize(vertices.parent, n), kernels.Resize(vertices.held, n)
	s.before = kernels.Resize(s.before, n)
	s.machine.For(n, 4*a.graph.Batch(), func(_ *kernels.Worker, from, to int) {
		for v := uint32(from); v < uint32(to); v++ {
			neighbors, weights := a.graph.Row(v)
			own := earlier[v]
			isNew := uint64(indicator(own == nowhere))
			var best, held uint64 // the weight, a hash that breaks ties, and the neighbour
			for k, u := range neighbors {
				weight := uint64(int64(weights[k])) & -(uint64(indicator(earlier[u] == own)) | isNew)
				best, held = max(best, weight<<44|uint64((u^v)*0x9e3779b1>>20)<<32|uint64(u)), held+weight
			}
			if s.before[v], vertices.held[v] = v, float32(held&(isNew-1)); best>>44 > 0 {
				s.before[v] = uint32(best)
			}
		}
	})
	root := identity(vertices.parent, n)
	for v, u := range s.before {
		root[findRoot(root, uint32(v))] = findRoot(root, u)
	}
	for v := range root {
		root[v] = findRoot(root, uint32(v))
	}
	s.aggregator.aggregate(s.machine, vertices, root, &r.fragments)
	r.homes = kernels.Resize(r.homes, r.fragments.count())
	for fragment := range r.homes {
		r.homes[fragment] = uint32(s.history.Clusters())
	}
	for v, fragment := range root {
		if fragment != nowhere && earlier[v] != nowhere {
			r.homes[fragment] = earlier[v]
		}
	}
}

// carry groups the fragments by home. It makes them the ladder's first rung,
// with only the arcs inside homes.
func (s *seeder) carry() {
	r, p := &s.reviser, &s.reviser.carried
	all, rung, n := &r.fragments, s.ladder.push(), r.fragments.count()
	rung.copyFrom(&all.groups)
	rung.keepsArcs, r.foreign[0] = true, kernels.Zeroed(r.foreign[0], n)
	g := &rung.graph
	g.Starts, g.Ends, g.Neighbors, g.Weights = kernels.Resize(g.Starts, n), kernels.Resize(g.Ends, n), g.Neighbors[:0], g.Weights[:0]
	p.labels, p.aside = append(p.labels[:0], r.homes...), 0
	p.reset(s.history.Clusters() + 1)
	for v, home := range r.homes {
		g.Starts[v] = int64(len(g.Neighbors))
		inner := all.inner[v]
		neighbors, weights := all.graph.Row(uint32(v))
		for k, u := range neighbors {
			if r.homes[u] == home {
				g.Neighbors, g.Weights, inner = append(g.Neighbors, u), append(g.Weights, weights[k]), inner+float64(weights[k])
			}
		}
		g.Ends[v], r.foreign[0][v] = int64(len(g.Neighbors)), all.volume[v]-inner
		p.volume[home], p.inner[home], p.size[home] = p.volume[home]+all.volume[v], p.inner[home]+inner, p.size[home]+all.size[v]
	}
	p.dropEmpty()
	s.score(p)
}

// standard asks for a clear gain in description length. On the weights alone,
// where a fresh run takes modularity, it asks for a gain on both sides of gamma = 1.
func (s *seeder) standard() standard {
	a, carried := s.affinity, &s.reviser.carried
	if a.weightsOnly {
		const slack = 1.25
		modularity := func(gamma float64) func(_, _, _ float64) float64 {
			return func(_, volume, inner float64) float64 { return inner - gamma*volume*volume/a.total }
		}
		return standard{split: modularity(1 / slack), merge: modularity(slack), resolution: 1}
	}
	worth, perVolume := a.clusterWorth(&level{groups: carried.groups, length: carried.length}), a.edges()/a.total
	return standard{worth, worth, splitNats * perVolume, mergeNats * perVolume, carried.fittedResolution(a.total)}
}

// The nats that a split and a merge must save for each edge of the smaller part.
const splitNats, mergeNats = 0.35, 0.2

// splitHomes climbs the ladder inside each home, and leaves in s.trial the best
// cut of that tree, on the fragments.
func (s *seeder) splitHomes(bar standard) {
	l, r := &s.ladder, &s.reviser
	l.top().findAttraction(s.machine)
	for gamma := math.Inf(1); l.open(); s.climb(gamma) {
		gamma = min(gamma, float64(slices.Max(l.top().attraction))*s.affinity.total) / 2
	}
	for depth := 1; depth < len(l.levels); depth++ {
		rung, finer := l.levels[depth], l.levels[depth-1]
		n := rung.count()
		rung.worth, rung.whole, r.largest = kernels.Zeroed(rung.worth, n), kernels.Resize(rung.whole, n), kernels.Zeroed(r.largest, n)
		if depth > 1 {
			r.foreign[1] = kernels.Zeroed(r.foreign[1], n)
			for v, parent := range finer.parent {
				rung.worth[parent] += finer.worth[v]
				r.foreign[1][parent] += r.foreign[0][v]
				r.largest[parent] = max(r.largest[parent], finer.volume[v])
			}
			r.foreign[0], r.foreign[1] = r.foreign[1], r.foreign[0]
		}
		for i, volume := range rung.volume {
			if depth > 1 {
				rung.inner[i] -= r.foreign[0][i] // aggregation took the missing arcs for inner ones
			}
			if rung.whole[i] = false; r.largest[i] == volume {
				continue // the same node as on the rung before
			}
			own := bar.split(float64(rung.size[i]), volume, rung.inner[i])
			rung.worth[i] -= bar.splitMargin * (volume - r.largest[i])
			if rung.whole[i] = depth == 1 || own >= rung.worth[i]; rung.whole[i] {
				rung.worth[i] = own
			}
		}
	}
	s.labelCut()
}

// mergeClusters merges clusters of s.trial, each with the one that it is most
// tied to per unit of volume, until no such merge meets the standard.
func (s *seeder) mergeClusters(bar standard) {
	r, p := &s.reviser, &s.trial
	l, next := &r.clusters[0], &r.clusters[1]
	s.aggregator.build(s.machine, &r.fragments, p.labels, p.count(), l)
	for {
		root, merged := identity(l.parent, l.count()), false
		worth := func(i uint32) float64 { return bar.merge(float64(l.size[i]), l.volume[i], l.inner[i]) }
		for from := range uint32(l.count()) {
			into, link := uint32(nowhere), 0.0
			neighbors, weights := l.graph.Row(from)
			for k, u := range neighbors {
				if u = findRoot(root, u); u != from && (into == nowhere || float64(weights[k])*l.volume[into] > link*l.volume[u]) {
					into, link = u, float64(weights[k])
				}
			}
			if into == nowhere {
				continue
			}
			size, volume, inner := l.size[from]+l.size[into], l.volume[from]+l.volume[into], l.inner[from]+l.inner[into]+2*link
			gain := bar.merge(float64(size), volume, inner) - worth(from) - worth(into)
			if gain > bar.mergeMargin*min(l.volume[from], l.volume[into]) {
				l.size[into], l.volume[into], l.inner[into] = size, volume, inner
				l.size[from], l.volume[from] = 0, 0
				root[from], merged = into, true
			}
		}
		if l.parent = root; !merged {
			p.copyFrom(&l.groups)
			return
		}
		s.before = kernels.Resize(s.before, l.count())
		var kept uint32
		for i := range root {
			s.before[i], kept = kept, kept+uint32(indicator(root[i] == uint32(i)))
		}
		for i := range root {
			s.before[i] = s.before[findRoot(root, uint32(i))]
		}
		for fragment, label := range p.labels {
			p.labels[fragment] = s.before[label]
		}
		s.aggregator.build(s.machine, l, s.before, int(kept), next)
		l, next = next, l
	}
}

// moveVertices carries s.trial from the fragments to the vertices, with moves.
func (s *seeder) moveVertices(gamma float64) {
	r, vertices := &s.reviser, s.ladder.levels[0]
	// A vertex's link to its home holds it only if that home is still in one cluster.
	const unseen, divided = nowhere, nowhere - 1
	s.before = kernels.Resize(s.before, s.history.Clusters()+1)
	for home := range s.before {
		s.before[home] = unseen
	}
	for fragment, home := range r.homes {
		if label := s.trial.labels[fragment]; s.before[home] == unseen {
			s.before[home] = label
		} else if s.before[home] != label {
			s.before[home] = divided
		}
	}
	for v, home := range s.history.Labels {
		if home != nowhere && s.before[home] == divided {
			vertices.held[v] = 0
		}
	}
	s.trial.aside = 0
	s.project(1, gamma, mayEmpty)
}
