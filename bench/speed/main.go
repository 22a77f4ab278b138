// Command speed times penumbra beside igraph's Leiden and NetworKit's PLM, on
// the same graphs in memory, taking turns.
//
//	go run ./bench/speed [flags] GRAPH...
//
// A GRAPH is an edge list, or lfr:N for a generated graph of N vertices and
// about 10 N edges.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/penumbra-graph/penumbra/bench/lfr"
	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

type race struct {
	python          string
	trials, threads int
}

type trial struct {
	seconds  float64
	clusters int
}

type contender struct {
	name   string
	run    func() (trial, error)
	trials []trial
}

func main() {
	var r race
	flag.StringVar(&r.python, "python", "", "a Python with igraph and networkit (default: install one from conda-forge with micromamba)")
	flag.IntVar(&r.trials, "trials", 5, "timed runs of each program")
	flag.IntVar(&r.threads, "threads", runtime.GOMAXPROCS(0), "threads of each program that can use several")
	flag.Parse()
	if flag.NArg() == 0 || r.trials < 1 || r.threads < 1 {
		fmt.Fprintln(os.Stderr, "usage: speed [flags] GRAPH...\nA GRAPH is an edge list, or lfr:N for a generated graph of N vertices.")
		flag.PrintDefaults()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := r.runAll(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "speed:", err)
		os.Exit(1)
	}
}

func (r *race) runAll(ctx context.Context, graphs []string) (err error) {
	if r.python == "" {
		if r.python, err = installPeers(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("%s, %d threads, %s; median (least to most) of %d runs\n\n", cpuid.CPU.BrandName, r.threads, runtime.Version(), r.trials)
	fmt.Println("| graph | edges | program | ms | times ours | clusters |\n|---|--:|---|--:|--:|--:|")
	for _, graph := range graphs {
		if err := r.runGraph(ctx, graph); err != nil {
			return fmt.Errorf("%s: %w", graph, err)
		}
	}
	return nil
}

func (r *race) runGraph(ctx context.Context, graph string) (err error) {
	name, g, err := load(ctx, graph)
	if err != nil {
		return err
	}
	peers, err := startPeers(ctx, r.python, g, r.threads)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, peers.stop()) }()

	var contenders []*contender
	for _, level := range slices.Backward(kernels.Supported()) {
		opts := engine.Options{Workers: r.threads, Kernels: level}
		contenders = append(contenders, &contender{name: "penumbra " + level.String(), run: func() (trial, error) { return runOurs(ctx, g, opts) }})
	}
	for _, peer := range peers.names {
		contenders = append(contenders, &contender{name: peer, run: func() (trial, error) { return peers.run(peer) }})
	}
	for range r.trials {
		for _, c := range contenders {
			time.Sleep(50 * time.Millisecond) // until the last program's threads stop spinning
			t, err := c.run()
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			c.trials = append(c.trials, t)
		}
	}

	edges, ours := strconv.FormatInt(g.Edges(), 10), contenders[0].median()
	for _, c := range contenders {
		median := c.median()
		fmt.Printf("| %s | %s | %s | %.1f (%.1f to %.1f) | %.2f | %d |\n", name, edges, c.name,
			1000*median.seconds, 1000*c.trials[0].seconds, 1000*c.trials[len(c.trials)-1].seconds, median.seconds/ours.seconds, median.clusters)
		name, edges = "", ""
	}
	return nil
}

// median sorts the trials and returns the middle one.
func (c *contender) median() trial {
	slices.SortFunc(c.trials, func(a, b trial) int { return cmp.Compare(a.seconds, b.seconds) })
	return c.trials[len(c.trials)/2]
}

// runOurs starts cold, as the command does: a new engine, and memory that the
// system has yet to map.
func runOurs(ctx context.Context, g *sparse.Graph, opts engine.Options) (trial, error) {
	debug.FreeOSMemory()
	start := time.Now()
	result, err := engine.Cluster(ctx, g, opts)
	if err != nil {
		return trial{}, err
	}
	return trial{time.Since(start).Seconds(), result.Clusters()}, nil
}

func load(ctx context.Context, graph string) (name string, g *sparse.Graph, err error) {
	if size, generated := strings.CutPrefix(graph, "lfr:"); generated {
		params := lfr.Defaults()
		if params.Vertices, err = strconv.Atoi(size); err != nil {
			return "", nil, err
		}
		planted, err := lfr.Generate(ctx, params)
		if err != nil {
			return "", nil, err
		}
		return graph, planted.Graph, nil
	}
	input, err := graphio.ReadFile(ctx, graph, graphio.ReadOptions{})
	if err != nil {
		return "", nil, err
	}
	if name, _, _ = strings.Cut(filepath.Base(graph), "."); name == "edges" {
		name = filepath.Base(filepath.Dir(graph))
	}
	return name, input.Graph, nil
}
