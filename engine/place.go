package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/penumbra-graph/penumbra/engine/internal/fuzzy"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Link is an edge from a new vertex to one that the graph has.
type Link struct {
	Vertex uint32
	Weight float64
}

// placer holds the centres of a result, which the first Place computes.
type placer struct {
	settings fuzzy.Settings
	mixing   partition.Mixing // of the seeds

	prepared sync.Once
	centres  *fuzzy.Placer
	machines sync.Pool
}

// Place returns the memberships that a new vertex with these edges would have, by
// falling degree: the membership formulas, against the centres as they are. If no
// cluster explains the edges better than chance, they go by the shares alone, with
// no support. There are none if no neighbour has a cluster. Repeated links are
// summed, and attributes take no part.
//
// The result does not change. The first call takes time in proportion to the
// vertices; each call costs about the summed degrees of the neighbours.
func (r *Result) Place(links []Link) ([]sparse.Membership, error) {
	if r.Similarity == nil {
		return nil, errors.New("only a Result from Cluster or Update can place a vertex")
	}
	links, err := r.mergeLinks(links)
	if err != nil || len(links) == 0 || r.Clusters() == 0 {
		return nil, err
	}
	p := r.placer
	p.prepared.Do(func() { p.centres = fuzzy.NewPlacer(r.Memberships, r.strength, p.mixing, p.settings) })
	machine, kept := p.machines.Get().(*kernels.Machine)
	if !kept {
		machine, err = kernels.NewMachine(r.Kernels, 1)
		if err != nil {
			return nil, err
		}
	}
	defer p.machines.Put(machine)

	var memberships []sparse.Membership
	neighbors, similarities := r.Similarity.toNewVertex(links)
	err = machine.Run(context.Background(), func() {
		machine.For(1, 1, func(w *kernels.Worker, _, _ int) { memberships = p.centres.Place(w, neighbors, similarities) })
	})
	return memberships, err
}

// mergeLinks returns the links that have weight, one for each vertex, in rising order.
func (r *Result) mergeLinks(links []Link) ([]Link, error) {
	links = slices.Clone(links)
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(a.Vertex, b.Vertex) })
	merged := links[:0]
	for _, link := range links {
		last := len(merged) - 1
		if last >= 0 && merged[last].Vertex == link.Vertex && sparse.ValidWeight(link.Weight) {
			link.Weight, merged = link.Weight+merged[last].Weight, merged[:last]
		}
		switch {
		case int64(link.Vertex) >= int64(r.Vertices()):
			return nil, fmt.Errorf("a link leads to vertex %d, but the graph has %d vertices", link.Vertex, r.Vertices())
		case !sparse.ValidWeight(link.Weight):
			return nil, fmt.Errorf("the link to vertex %d has weight %v: %w", link.Vertex, link.Weight, sparse.ErrWeight)
		case link.Weight > 0:
			merged = append(merged, link)
		}
	}
	return merged, nil
}

// toNewVertex returns C, in kernel units, between a new vertex and each of its neighbours.
func (s *Similarity) toNewVertex(links []Link) (neighbors []uint32, similarities []float32) {
	for _, link := range links {
		neighbors = append(neighbors, link.Vertex)
	}
	var common []uint32
	for _, link := range links {
		theirs := s.graph.Neighbors(link.Vertex)
		common = kernels.AppendCommon(common[:0], neighbors, theirs)
		structural := kernels.Structural(len(common), len(links), len(theirs)+1)
		similarities = append(similarities, kernels.Fixed(s.formula.Combine(structural, link.Weight)))
	}
	return neighbors, similarities
}
