// Command baselines times our FCM and affinity propagation beside scikit-fuzzy's
// and scikit-learn's, on the same matrix, taking turns. It fails if the answers differ.
//
//	go run ./bench/baselines -data DIR
//
// DIR holds the data sets; see BENCHMARKS.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/penumbra-graph/penumbra/bench/peers"
	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/plugins"
	"github.com/penumbra-graph/penumbra/plugins/baselines"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

var (
	data     = flag.String("data", os.Getenv("PENUMBRA_DATA"), "the folder of the data sets")
	dataSet  = flag.String("graph", "cora", "a data set in its folder labelled")
	clusters = flag.Int("c", 7, "the clusters of FCM")
	trials   = flag.Int("trials", 5, "timed runs of each program")
	threads  = flag.Int("threads", runtime.GOMAXPROCS(0), "threads of each program")
)

func main() { peers.Main(compare) }

func compare(ctx context.Context) error {
	if *data == "" || flag.NArg() > 0 || min(*clusters, *trials, *threads) < 1 {
		return errors.New("give -data, no arguments, and numbers from 1 up; see -help")
	}
	rows, err := loadRows(ctx, filepath.Join(*data, "labelled", *dataSet, "edges.tsv"))
	if err != nil {
		return err
	}
	fmt.Printf("%s, %d x %d; %s, %d threads; medians of %d runs\n\n",
		*dataSet, len(rows), len(rows[0]), peers.Machine(), *threads, *trials)
	fmt.Println("| task | peer | iterations, peer / ours | ms per iteration, peer / ours | ratio | ms in all, peer / ours | ratio | answers |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|---|")
	for _, t := range []task{fcmTask("FCM", rows), fcmTask("FCM, no zeros", shifted(rows)), affinityTask(rows)} {
		if err := t.race(ctx); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}

// loadRows returns the rows that the baselines cluster, with their zeros.
func loadRows(ctx context.Context, path string) ([][]float64, error) {
	input, err := graphio.ReadFile(ctx, path, graphio.ReadOptions{})
	if err != nil {
		return nil, err
	}
	g := input.Graph
	similarity, err := engine.NewSimilarity(ctx, g, engine.Options{})
	if err != nil {
		return nil, err
	}
	arcs, err := similarity.CombinedArcs(ctx, 0)
	if err != nil {
		return nil, err
	}
	edges := &plugins.EdgeSimilarity{Alpha: similarity.Alpha(), Arcs: arcs}
	points, err := baselines.RowsOf(ctx, &plugins.Input{Graph: g, Similarity: edges})
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, points.Len())
	for i := range rows {
		rows[i] = points.Row(i)
	}
	return rows, nil
}

// race prints the task's row of the table.
func (t task) race(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "penumbra-baselines-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := t.writeFiles(folder); err != nil {
		return err
	}
	var theirs, ours []answer
	var agreement string
	for range *trials {
		peer, err := t.runPeer(ctx, folder)
		if err != nil {
			return err
		}
		debug.FreeOSMemory()
		our, err := t.runOurs(ctx)
		if err != nil {
			return err
		}
		var agree bool
		if agreement, agree = t.compare(peer, our); !agree {
			return fmt.Errorf("the answers differ: %s", agreement)
		}
		theirs, ours = append(theirs, peer), append(ours, our)
	}
	times := func(seconds func(answer) float64) string {
		peer, our := 1000*median(theirs, seconds), 1000*median(ours, seconds)
		return fmt.Sprintf("%.1f / %.2f | %.1f", peer, our, peer/our)
	}
	fmt.Printf("| %s | %s | %d / %d | %s | %s | %s |\n", t.name, theirs[0].Name, theirs[0].Iterations, ours[0].Iterations,
		times(func(a answer) float64 { return a.Seconds / float64(a.Iterations) }),
		times(func(a answer) float64 { return a.Seconds + a.loading }), agreement)
	return nil
}

func median(answers []answer, of func(answer) float64) float64 {
	slices.SortFunc(answers, func(a, b answer) int { return cmp.Compare(of(a), of(b)) })
	return of(answers[len(answers)/2])
}
