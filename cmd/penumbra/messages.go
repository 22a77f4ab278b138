package main

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/penumbra-graph/penumbra/plugins"
)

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
	switch {
	case s.Header:
		line("", "header: took the columns %.60q", s.Columns)
	case len(s.Columns) > 0:
		line("", "no header: took %s", strings.Join(s.Columns, ", "))
	case s.Weighted:
		line("", "%s: took the weights from %.60q", s.Format, s.Weight)
	}
	if s.Directed {
		line("", "the file is directed: made undirected")
	}
	for _, note := range s.Notes {
		line("", "%s", note)
	}
	var notes []string
	note := func(n int64, one, many string) {
		if n > 0 {
			notes = append(notes, counted(n, one, many))
		}
	}
	merged := map[string]string{"sum": "summed", "max": "merged by the largest weight", "mean": "merged by the mean weight"}[s.Duplicates]
	note(s.RepeatedEdges, "repeated or reciprocal edge "+merged, "repeated or reciprocal edges "+merged)
	note(s.SelfLoops, "self-loop ignored", "self-loops ignored")
	note(s.ZeroWeightEdges, "edge of weight 0 ignored", "edges of weight 0 ignored")
	if len(notes) > 0 {
		line("", "%s", strings.Join(notes, ", "))
	}

	if s.Attributes != nil {
		line("Attributes", "%s", s.Attributes.describe())
		if s.Attributes.VertexColumn != "" {
			line("", "took the vertices from %.60q", s.Attributes.VertexColumn)
		}
		for _, note := range s.Attributes.Notes {
			line("", "%s", note)
		}
	}
	line("Found", "%s; vertices: %d in cores, %d on boundaries, %d unassigned",
		counted(s.Clusters, "cluster", "clusters"), s.Core, s.Boundary, s.Unassigned)
	s.Changes.print(line)
	switch {
	case s.Edges == 0 && s.Clusters == 0:
		line("Structure", "not significant: there are no edges")
		return
	case s.Significant && s.Continuum:
		line("Structure", "significant, but the clusters are cuts through a continuum: other cuts would be about as good")
	case s.Significant:
		line("Structure", "significant")
	case s.Continuum:
		line("Structure", "not significant: the clusters are cuts through a continuum, and other cuts would be about as good")
	default:
		line("Structure", "not significant: the graph is too small or too random to prove any clusters")
	}
	if s.Disconnected > 0 {
		line("", "%s joined unconnected parts in %s", s.joiner, counted(s.Disconnected, "cluster", "clusters"))
	}
	if s.WeightsOnly {
		line("Similarity", "weights alone, alpha 0")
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

func (a *attributeSummary) describe() string {
	var used []string
	for _, attribute := range a.List {
		if attribute.Gain > 0 {
			used = append(used, fmt.Sprintf("%.30q", attribute.Name))
		}
	}
	read := numbers.Sprintf("%d on %s", len(a.List), counted(a.Described, "vertex", "vertices"))
	if a.Added > 0 {
		read += numbers.Sprintf(", %d of them not in the edge list", a.Added)
	}
	if a.Share == 0 {
		return read + "; none tells the clusters apart, so none took part"
	}
	const named = 5
	if len(used) > named {
		used = append(used[:named], numbers.Sprintf("%d more", len(used)-named))
	}
	return fmt.Sprintf("%s; %.1f%% of the similarity came from %s", read, 100*a.Share, strings.Join(used, ", "))
}

func (s *summary) printCurve(w io.Writer) {
	fmt.Fprintf(w, "\n%10s  %s\n", "clusters", s.Index+" ("+direction(plugins.Info{HigherIsBetter: s.HigherIsBetter})+" is better)")
	for _, point := range s.Curve {
		index := "undefined, or none found"
		if point.Index != nil {
			index = fmt.Sprintf("%.7g", *point.Index)
		}
		if point.Clusters == s.Clusters {
			index += "  chosen"
		}
		fmt.Fprintf(w, "%10d  %s\n", point.Clusters, index)
	}
}

func (s *summary) printLevels(w io.Writer) {
	fmt.Fprintf(w, "\n%10s  %12s  %s\n", "-c", "--resolution", "description length (lower is better)")
	for _, level := range s.Levels {
		fmt.Fprintf(w, "%10d  %12.4g  %.1f\n", level.Clusters, level.Resolution, level.DescriptionLength)
	}
}
