package main

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

// summary is what --summary writes; docs/formats.md explains each field.
type summary struct {
	Vertices        int      `json:"vertices"`
	Edges           int64    `json:"edges"`
	Weighted        bool     `json:"weighted"`
	Columns         []string `json:"columns"`
	RepeatedEdges   int64    `json:"repeated_edges"`
	SelfLoops       int64    `json:"self_loops"`
	ZeroWeightEdges int64    `json:"zero_weight_edges"`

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
	DescriptionLength float64   `json:"description_length"`
	Converged         bool      `json:"converged"`
	Objective         []float64 `json:"objective"`

	Kernels kernels.Level `json:"kernels"`
	Workers int           `json:"workers"`
	Seconds stageSeconds  `json:"seconds"`
}

type stageSeconds struct {
	Read    float64 `json:"read"`
	Cluster float64 `json:"cluster"`
	Write   float64 `json:"write"`
}

func summarize(input *graphio.Input, result *engine.Result, seconds stageSeconds) *summary {
	s := &summary{
		Vertices: input.Graph.Vertices(), Edges: input.Graph.Edges(), Weighted: input.Weighted,
		Columns:       append([]string{}, input.Columns...),
		RepeatedEdges: input.Counts.Repeated, SelfLoops: input.Counts.SelfLoops, ZeroWeightEdges: input.Counts.ZeroWeight,
		Alpha: result.Similarity.Alpha(), WeightsOnly: result.Similarity.WeightsOnly, TriangleRatio: result.Similarity.TriangleRatio,
		Clusters: result.Clusters(), RoughAccuracy: result.PartitionAccuracy(), RoughQuality: result.PartitionQuality(),
		Significant: result.Significant, DescriptionLength: result.DescriptionLength,
		Converged: result.Converged, Objective: append([]float64{}, result.Objective...),
		Kernels: result.Kernels, Workers: result.Workers, Seconds: seconds,
	}
	s.Core, s.Boundary, s.Unassigned = result.Census()
	return s
}

var numbers = message.NewPrinter(language.English)

func counted[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return numbers.Sprintf("%d %s", n, many)
}

func (s *summary) print(w io.Writer) {
	line := func(heading, format string, args ...any) {
		fmt.Fprintf(w, "%-11s%s\n", heading, numbers.Sprintf(format, args...))
	}
	kind := "unweighted"
	if s.Weighted {
		kind = "weighted"
	}
	line("Read", "%s, %s, %s", counted(s.Vertices, "vertex", "vertices"), counted(s.Edges, "edge", "edges"), kind)
	if len(s.Columns) > 0 {
		line("", "header: took the columns %q", s.Columns)
	}
	var notes []string
	note := func(n int64, one, many string) {
		if n > 0 {
			notes = append(notes, counted(n, one, many))
		}
	}
	note(s.RepeatedEdges, "repeated or reciprocal edge summed", "repeated or reciprocal edges summed")
	note(s.SelfLoops, "self-loop ignored", "self-loops ignored")
	note(s.ZeroWeightEdges, "edge of weight 0 ignored", "edges of weight 0 ignored")
	if len(notes) > 0 {
		line("", "%s", strings.Join(notes, ", "))
	}

	line("Found", "%s; vertices: %d in cores, %d on boundaries, %d unassigned",
		counted(s.Clusters, "cluster", "clusters"), s.Core, s.Boundary, s.Unassigned)
	switch {
	case s.Edges == 0:
		line("Structure", "not significant: there are no edges")
		return
	case s.Significant:
		line("Structure", "significant")
	default:
		line("Structure", "not significant: the graph is too small or too random to prove any clusters")
	}
	if s.WeightsOnly {
		line("Similarity", "weights alone, as common neighbours are no more than chance; --alpha overrides this")
	} else {
		line("Similarity", "common neighbours and weights, alpha %v", s.Alpha)
	}
	ending := "converged"
	if !s.Converged {
		ending = "not converged: raise --max-rounds"
	}
	line("Rounds", "%d, %s", len(s.Objective), ending)
	line("Seconds", "read %.3f, cluster %.3f, write %.3f (%v kernels, %s)",
		s.Seconds.Read, s.Seconds.Cluster, s.Seconds.Write, s.Kernels, counted(s.Workers, "worker", "workers"))
}
