package main

import (
	"math"

	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

// summary is what --summary writes; docs/formats.md explains each field.
type summary struct {
	Vertices        int            `json:"vertices"`
	Edges           int64          `json:"edges"`
	Weighted        bool           `json:"weighted"`
	Format          graphio.Format `json:"format"`
	Directed        bool           `json:"directed"`
	Weight          string         `json:"weight"`
	Header          bool           `json:"header"`
	Columns         []string       `json:"columns"`
	Notes           []string       `json:"notes"`
	Duplicates      string         `json:"duplicates"`
	RepeatedEdges   int64          `json:"repeated_edges"`
	SelfLoops       int64          `json:"self_loops"`
	ZeroWeightEdges int64          `json:"zero_weight_edges"`

	Alpha         float64 `json:"alpha"`
	WeightsOnly   bool    `json:"weights_only"`
	TriangleRatio float64 `json:"triangle_ratio"`

	Clusters          int       `json:"clusters"`
	Core              int       `json:"core"`
	Boundary          int       `json:"boundary"`
	Unassigned        int       `json:"unassigned"`
	RoughAccuracy     float64   `json:"rough_accuracy"`
	RoughQuality      float64   `json:"rough_quality"`
	Significant       bool      `json:"significant"`
	Continuum         bool      `json:"continuum"`
	Disconnected      int       `json:"disconnected_clusters"`
	DescriptionLength float64   `json:"description_length"`
	Converged         bool      `json:"converged"`
	Objective         []float64 `json:"objective"`

	Index          string            `json:"index_name"`
	HigherIsBetter bool              `json:"higher_is_better"`
	Curve          []curvePoint      `json:"curve"`
	Levels         []level           `json:"levels"`
	Attributes     *attributeSummary `json:"attributes"`
	Changes        *changeSummary    `json:"changes"`

	Kernels kernels.Level `json:"kernels"`
	Workers int           `json:"workers"`
	Seconds stageSeconds  `json:"seconds"`

	joiner string // what can have joined unconnected parts
}

type curvePoint struct {
	Clusters int      `json:"clusters"`
	Index    *float64 `json:"index"`
}

type level struct {
	Clusters          int     `json:"clusters"`
	Resolution        float64 `json:"resolution"`
	DescriptionLength float64 `json:"description_length"`
}

type attributeSummary struct {
	Described    int             `json:"described"`
	Added        int             `json:"added"`
	VertexColumn string          `json:"vertex_column"`
	Notes        []string        `json:"notes"`
	Share        float64         `json:"share"`
	List         []attributeGain `json:"list"`
}

type attributeGain struct {
	Name string  `json:"name"`
	Kind string  `json:"kind"`
	Gain float64 `json:"gain"`
}

type stageSeconds struct {
	Read    float64 `json:"read"`
	Cluster float64 `json:"cluster"`
	Write   float64 `json:"write"`
}

func summarize(input *graphio.Input, reading *graphFlags, result *engine.Result, seconds stageSeconds) *summary {
	described := reading.described
	s := &summary{
		Vertices: input.Graph.Vertices(), Edges: input.Graph.Edges(), Weighted: input.Weight != "",
		Columns: append([]string{}, input.Columns...), Notes: append([]string{}, input.Notes...),
		Format: input.Format, Directed: input.Directed, Weight: input.Weight, Header: input.Header, Duplicates: reading.rule(),
		RepeatedEdges: input.Counts.Repeated, SelfLoops: input.Counts.SelfLoops, ZeroWeightEdges: input.Counts.ZeroWeight,
		Alpha: result.Similarity.Alpha(), WeightsOnly: result.Similarity.WeightsOnly, TriangleRatio: result.Similarity.TriangleRatio,
		Clusters: result.Clusters(), RoughAccuracy: result.PartitionAccuracy(), RoughQuality: result.PartitionQuality(),
		Significant: result.Significant, Continuum: result.Continuum, Disconnected: result.Disconnected, joiner: "-c",
		DescriptionLength: result.DescriptionLength,
		Converged:         result.Converged, Objective: append([]float64{}, result.Objective...),
		Kernels: result.Kernels, Workers: result.Workers, Seconds: seconds, Curve: []curvePoint{}, Levels: []level{},
	}
	s.Core, s.Boundary, s.Unassigned = result.Census()
	for _, score := range result.Curve {
		point := curvePoint{Clusters: score.Clusters}
		if !math.IsNaN(score.Index) {
			point.Index = &score.Index
		}
		s.Curve = append(s.Curve, point)
	}
	for _, rung := range result.Levels {
		s.Levels = append(s.Levels, level(rung))
	}
	if use := result.Attributes; use != nil {
		if use.Share > 0 {
			s.joiner = "the attributes"
		}
		s.Attributes = &attributeSummary{Described: described.Described, Added: described.Added, Share: use.Share,
			VertexColumn: described.Vertex, Notes: append([]string{}, described.Notes...)}
		for i, attribute := range input.Attributes.List() {
			s.Attributes.List = append(s.Attributes.List, attributeGain{attribute.Name, attribute.Kind.String(), use.Gains[i]})
		}
	}
	return s
}
