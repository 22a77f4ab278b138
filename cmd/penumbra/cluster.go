package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

type clusterJob struct {
	graph, output, summary string
	quiet                  bool
	method                 methodFlags
}

func clusterCommand() *cobra.Command {
	var job clusterJob
	command := &cobra.Command{
		Use:   "cluster GRAPH",
		Short: "Write each vertex's memberships",
		Long: `Cluster reads an edge list and writes each vertex's memberships.

GRAPH is a file, or - for standard input, plain or gzipped. Each line holds two
vertex ids and an optional weight, separated by tabs, commas, semicolons or
spaces. Repeated and reciprocal edges are summed.

The result is a tab-separated table with a row for each membership:
  vertex      its id, as given
  cluster     numbered from 0 by falling size
  membership  a vertex's memberships sum to 1
  region      core, boundary, outside (too weak to count) or unassigned (no edges)
  support     from 0 to 1: how firmly the vertex is tied, beyond chance`,
		Example: `  penumbra cluster edges.tsv -o clusters.tsv
  penumbra cluster edges.tsv.gz -o clusters.tsv --summary run.json
  penumbra generate | penumbra cluster - --threshold 0.1 | head`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("cluster takes one graph, a file or - for standard input, but got %d", len(args))
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			job.graph = args[0]
			opts, err := job.method.options(command.Flags())
			if err != nil {
				return err
			}
			if err := checkTableName("--output", job.output); err != nil {
				return err
			}
			if err := checkDistinct(job.graph, namedPath{"--output", job.output}, namedPath{"--summary", job.summary}); err != nil {
				return err
			}
			return failed(job.run(command.Context(), opts))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&job.output, "output", "o", standardStream, "write the result to `FILE`, gzipped if it ends in .gz")
	flags.StringVar(&job.summary, "summary", "", "write a JSON summary to `FILE`")
	flags.BoolVarP(&job.quiet, "quiet", "q", false, "print no progress and no summary")
	job.method.define(flags)
	return command
}

func (job *clusterJob) run(ctx context.Context, opts engine.Options) error {
	// Outputs open first, so that a bad path fails before the work.
	outputs, err := openOutputs(ctx, job.output, job.summary)
	if err != nil {
		return err
	}
	defer outputs.discard()
	bar := newProgress(!job.quiet && (job.graph != standardStream || !isTerminal(os.Stdin)))
	defer bar.clear()

	var seconds stageSeconds
	start := time.Now()
	lap := func() float64 {
		previous := start
		start = time.Now()
		return start.Sub(previous).Seconds()
	}
	input, err := job.read(ctx, opts.Workers, bar)
	if err != nil {
		return err
	}
	seconds.Read = lap()

	opts.Progress = bar.clustering
	result, err := engine.Cluster(ctx, input.Graph, opts)
	if err != nil {
		return err
	}
	seconds.Cluster = lap()

	bar.clear()
	err = outputs[0].write(func(w io.Writer) error { return graphio.WriteResult(w, result.Memberships, input.Names) })
	if err != nil {
		return err
	}
	seconds.Write = lap()

	report := summarize(input, result, seconds)
	err = outputs[1].write(func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	})
	if err != nil {
		return err
	}
	if err := outputs.commit(); err != nil {
		return err
	}
	if !job.quiet {
		report.print(os.Stderr)
	}
	return nil
}

func (job *clusterJob) read(ctx context.Context, workers int, bar *progress) (*graphio.Input, error) {
	file, name := os.Stdin, "standard input"
	if job.graph != standardStream {
		var err error
		if file, err = os.Open(job.graph); err != nil {
			return nil, err
		}
		defer file.Close()
		name = job.graph
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errors.New(name + " is a folder: name the edge list in it")
	}
	return graphio.ReadEdgeList(ctx, bar.reading(file, info.Size()), graphio.ReadOptions{Name: name, Workers: workers})
}
