package engine

import "github.com/penumbra-graph/penumbra/kernels"

// byDensity returns seeds in which each member's mean similarity to the others
// is at least about the given density: the constant Potts model. It is modularity
// on a graph whose vertices all have one volume, which self-loops can pretend.
//
// A vertex that fits no group is left out, and so is a pair, unless nearly all of its
// similarity is inside. It returns nil if no group is left.
func (s *seeder) byDensity(density float64) *candidate {
	a := s.affinity
	even := similarities{
		graph: a.graph, linked: a.linked, total: kernels.Unit * float64(a.linked),
		strength: make([]float64, len(a.strength)), loops: make([]float64, len(a.strength)),
	}
	for v, strength := range a.strength {
		if strength > 0 {
			even.strength[v], even.loops[v] = kernels.Unit, kernels.Unit-strength
		}
	}
	s.affinity = &even
	s.maximizeModularity(density * float64(a.linked))
	s.affinity, s.curve = a, nil

	// Without the pretended loops, the groups have their true volumes again.
	p := &s.trial
	for v, label := range p.labels {
		if label != nowhere {
			p.volume[label] -= even.loops[v]
			p.inner[label] -= even.loops[v]
		}
	}
	s.score(p)
	p.verdict = s.judge.verdict(a, p)
	for cluster, size := range p.size {
		if size < 3 && p.inner[cluster] < 0.8*p.volume[cluster] {
			p.size[cluster] = 0
		}
	}
	if p.dropEmpty(); p.count() == 0 {
		return nil
	}
	return p
}
