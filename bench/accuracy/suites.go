package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/bench/suites"
	"github.com/penumbra-graph/penumbra/engine"
)

// floors hold for a suite's mean over its graphs and seeds.
var floors = map[string]float64{
	"labelled": 0.68, "labelled-more": 0.49, "knn": 0.77, "lfr": 0.984, "lfr-overlapping": 0.95, "overlapping": 0.34,
	"overlapping-more": 0.18, "sparse": 0.86, "small overlapping": 0.88, "shapes": 0.91,
}

const densityFloor = 0.38 // of overlapping, with --density 0.1

// everySeedFloors hold for single graphs.
var everySeedFloors = map[string]float64{"news_2cl1": 0.48}

// attributed graphs are clustered with the true c, and with c chosen. On each, the
// attributes may cost at most attributeCost.
var attributed = []struct {
	folder                  string
	floorGiven, floorChosen float64
}{
	{"labelled/cora", 0.55, 0.46}, {"labelled/citeseer", 0.43, 0.32}, {"attributed/blogcatalog_attr", 0.82, 0.6},
	{"labelled/school_day1", 0, 0}, {"labelled/highschool2012", 0, 0}, {"labelled/eurosis", 0, 0},
}

const attributeCost = 0.02

// runner prints Markdown tables.
type runner struct {
	out   io.Writer
	data  string
	seeds int
}

func (r runner) runSuites() (shortfalls error) {
	for _, suite := range suites.All {
		cases, err := suite.Cases(r.data)
		if err != nil {
			return err
		}
		shortfalls = errors.Join(shortfalls, r.runSuite(suite, cases, engine.Options{}, floors[suite.Name]))
		if suite.Name == "overlapping" {
			suite.Measure += ", --density 0.1"
			shortfalls = errors.Join(shortfalls, r.runSuite(suite, cases, engine.Options{Density: 0.1}, densityFloor))
		}
	}
	large, err := suites.Planted(func(p *lfr.Params) { p.Vertices = 200_000 })
	if err != nil {
		return err
	}
	suite := suites.Suite{Name: "large", Measure: "ONMI", Score: (*suites.Case).ONMI}
	return errors.Join(shortfalls, r.runSuite(suite, []*suites.Case{large}, engine.Options{}, 0.99))
}

func (r runner) runSuite(suite suites.Suite, cases []*suites.Case, opts engine.Options, floor float64) (shortfalls error) {
	fmt.Fprintf(r.out, "| %s | %s | worst seed | clusters | true clusters |\n|---|--:|--:|--:|--:|\n", suite.Name, suite.Measure)
	var means []float64
	for _, c := range cases {
		scores, clusters, err := r.runSeeds(c, opts, suite.Score)
		if err != nil {
			return err
		}
		means = append(means, stat.Mean(scores, nil))
		fmt.Fprintf(r.out, "| %s | %.3f | %.3f | %d | %d |\n", c.Name, stat.Mean(scores, nil), slices.Min(scores), clusters, len(c.Classes))
		if floor, has := everySeedFloors[c.Name]; has {
			shortfalls = errors.Join(shortfalls, atLeast(c.Name+", worst seed", slices.Min(scores), floor))
		}
	}
	fmt.Fprintf(r.out, "| **mean** | **%.3f** | | | |\n\n", stat.Mean(means, nil))
	return errors.Join(shortfalls, atLeast(suite.Name+", mean "+suite.Measure, stat.Mean(means, nil), floor))
}

func (r runner) runAttributed() (shortfalls error) {
	fmt.Fprint(r.out, "| attributed | c | NMI with attributes | worst seed | NMI without |\n|---|---|--:|--:|--:|\n")
	for _, graph := range attributed {
		c, err := suites.Load(filepath.Join(r.data, graph.folder), true)
		if err != nil {
			return err
		}
		for _, way := range []struct {
			name     string
			clusters int
			floor    float64
		}{{"given", len(c.Classes), graph.floorGiven}, {"chosen", 0, graph.floorChosen}} {
			without, _, err := r.runSeeds(c, engine.Options{Clusters: way.clusters}, (*suites.Case).NMI)
			if err != nil {
				return err
			}
			with, _, err := r.runSeeds(c, engine.Options{Clusters: way.clusters, Attributes: c.Attributes}, (*suites.Case).NMI)
			if err != nil {
				return err
			}
			mean, plain := stat.Mean(with, nil), stat.Mean(without, nil)
			fmt.Fprintf(r.out, "| %s | %s | %.3f | %.3f | %.3f |\n", c.Name, way.name, mean, slices.Min(with), plain)
			what := fmt.Sprintf("%s, NMI with attributes and c %s", graph.folder, way.name)
			shortfalls = errors.Join(shortfalls, atLeast(what, mean, max(way.floor, plain-attributeCost)))
		}
	}
	return shortfalls
}

// runSeeds returns the score of each seed, and the clusters found with the first.
func (r runner) runSeeds(c *suites.Case, opts engine.Options, score suites.Scorer) (scores []float64, clusters int, err error) {
	for opts.Seed = range uint64(r.seeds) {
		result, err := engine.Cluster(context.Background(), c.Graph, opts)
		if err != nil {
			return nil, 0, err
		}
		value, err := score(c, result.Memberships)
		if err != nil {
			return nil, 0, err
		}
		scores = append(scores, value)
		if opts.Seed == 0 {
			clusters = result.Clusters()
		}
	}
	return scores, clusters, nil
}

func atLeast(what string, value, floor float64) error {
	if value >= floor {
		return nil
	}
	return fmt.Errorf("%s: %.4f is under the floor of %.3f", what, value, floor)
}
