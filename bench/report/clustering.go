package report

import (
	"context"
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/penumbra-graph/penumbra/bench/compare"
	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/plugins"
	"github.com/penumbra-graph/penumbra/sparse"
)

// Clustering is what a page shows of one graph.
type Clustering struct {
	Title  string
	Notes  []string
	Graph  *sparse.Graph
	Names  []string
	Result *engine.Result
	// Options are those that gave the Result, and Index is the metric of its Curve, unless that is the engine's own.
	Options engine.Options
	Index   plugins.Info
	// Scores, if any, are those of the Result.
	Scores []compare.Scored
	// Runs, if any, are set side by side.
	Runs []compare.Run
}

// New makes the page of a clustering. It takes time about linear in the edges,
// and its size is bounded: see docs/report.md for what a large graph leaves out.
func New(ctx context.Context, c Clustering) (*Page, error) {
	if n := c.Graph.Vertices(); len(c.Names) != n || c.Result.Vertices() != n {
		return nil, fmt.Errorf("the graph has %d vertices, but there are %d names and %d rows of memberships", n, len(c.Names), c.Result.Vertices())
	}
	drawn, err := newNetwork(ctx, c, defaultLimits)
	if err != nil {
		return nil, err
	}
	page := &Page{Title: c.Title, Facts: c.facts(), Notes: append(c.warnings(), c.Notes...), network: drawn}
	if len(c.Runs) > 0 {
		page.Sections = sideBySide(c.Runs)
	}
	if len(c.Scores) > 0 {
		page.Sections = append(page.Sections, metricsSection(c.Scores))
	}
	if c.Result.Clusters() > 0 {
		page.Sections = append(page.Sections, Section{Title: "How the clusters were found", Text: []string{"The rounds end once J is steady. It need not fall in every round."}, Charts: []Chart{
			Convergence("Convergence of J", c.Result.Objective), c.validity(),
		}})
	}
	return page, nil
}

func (c Clustering) facts() []Fact {
	count := func(n int, one, many string) Fact {
		if n == 1 {
			return Fact{"1", one}
		}
		return Fact{message.NewPrinter(language.English).Sprint(n), many}
	}
	core, boundary, unassigned := c.Result.Census()
	return []Fact{
		count(c.Graph.Vertices(), "vertex", "vertices"), count(int(c.Graph.Edges()), "edge", "edges"),
		count(c.Result.Clusters(), "cluster", "clusters"), count(core, "in a core", "in cores"),
		count(boundary, "on a boundary", "on boundaries"), count(unassigned, "unassigned", "unassigned"),
	}
}

func (c Clustering) warnings() (notes []string) {
	if c.Result.Clusters() == 0 {
		return []string{"There are no clusters: every vertex is unassigned."}
	}
	if !c.Result.Significant {
		notes = append(notes, "The graph is too small or too random to prove these clusters: a random graph could give as good.")
	}
	if c.Result.Continuum {
		notes = append(notes, "These clusters are cuts through a continuum: other cuts would be about as good.")
	}
	if c.Result.Disconnected > 0 {
		notes = append(notes, "A given number of clusters, or the attributes, joined parts that no edge connects.")
	}
	if !c.Result.Converged {
		notes = append(notes, "The rounds ended at their limit, before J had settled.")
	}
	return notes
}
