// Command accuracy scores the default method on graphs with known clusters, and
// fails if a suite's mean is under its floor.
//
//	go run ./bench/accuracy -data DIR
//
// DIR holds a folder for each suite, and in it a folder for each graph with
// edges.tsv and truth.tsv. BENCHMARKS.md lists the graphs and their sources.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

type suite struct {
	name, metric string
	score        func(*engine.Result, *truth) (float64, error)
	floor        float64
}

var suites = []suite{
	{"labelled", "AMI", scoreAMI, 0.65},
	{"lfr", "AMI", scoreAMI, 0.975},
	{"lfr-overlapping", "ONMI", scoreONMI, 0.93},
	{"overlapping", "ONMI", scoreONMI, 0.30},
}

func main() {
	data := flag.String("data", os.Getenv("PENUMBRA_DATA"), "the `folder` of the suites (default $PENUMBRA_DATA)")
	seeds := flag.Int("seeds", 3, "runs of each graph, with the seeds from 0 up")
	flag.Parse()
	if *data == "" || *seeds < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	var failures error
	for _, s := range suites {
		failures = errors.Join(failures, s.run(os.Stdout, *data, *seeds))
	}
	if failures != nil {
		fmt.Fprintln(os.Stderr, failures)
		os.Exit(1)
	}
}

// run prints a Markdown table of the suite's graphs.
func (s suite) run(out io.Writer, data string, seeds int) error {
	folders, err := os.ReadDir(filepath.Join(data, s.name))
	if err != nil {
		return err
	}
	folders = slices.DeleteFunc(folders, func(entry os.DirEntry) bool { return !entry.IsDir() })
	fmt.Fprintf(out, "| %s | %s | worst seed | clusters | true clusters |\n|---|--:|--:|--:|--:|\n", s.name, s.metric)
	var total, totalAtDefault float64
	for _, folder := range folders {
		scores, clusters, trueClusters, err := s.runGraph(filepath.Join(data, s.name, folder.Name()), seeds)
		if err != nil {
			return err
		}
		var sum float64
		for _, score := range scores {
			sum += score
		}
		total, totalAtDefault = total+sum/float64(seeds), totalAtDefault+scores[0]
		fmt.Fprintf(out, "| %s | %.3f | %.3f | %d | %d |\n", folder.Name(), sum/float64(seeds), slices.Min(scores), clusters, trueClusters)
	}
	mean, atDefault := total/float64(len(folders)), totalAtDefault/float64(len(folders))
	fmt.Fprintf(out, "| **mean** (default seed: %.3f) | **%.3f** | | | |\n\n", atDefault, mean)
	if !(min(mean, atDefault) >= s.floor) {
		return fmt.Errorf("%s: mean %s is %.4f, and %.4f with the default seed; the floor is %v", s.name, s.metric, mean, atDefault, s.floor)
	}
	return nil
}

// runGraph returns the score of each seed, and the clusters found with the first.
func (s suite) runGraph(folder string, seeds int) (scores []float64, clusters, trueClusters int, err error) {
	ctx := context.Background()
	input, err := graphio.ReadFile(ctx, filepath.Join(folder, "edges.tsv"), graphio.ReadOptions{})
	if err != nil {
		return nil, 0, 0, err
	}
	known, err := readTruth(filepath.Join(folder, "truth.tsv"), input.Names)
	if err != nil {
		return nil, 0, 0, err
	}
	for seed := range uint64(seeds) {
		result, err := engine.Cluster(ctx, input.Graph, engine.Options{Seed: seed})
		if err != nil {
			return nil, 0, 0, err
		}
		score, err := s.score(result, known)
		if err != nil {
			return nil, 0, 0, err
		}
		if scores = append(scores, score); seed == 0 {
			clusters = result.Clusters()
		}
	}
	return scores, clusters, len(known.classes), nil
}
