// Command ablation prints the accuracy of the default method on each suite, and how
// it changes with each rule left out.
//
//	go run ./engine/internal/ablation -data DIR
//
// BENCHMARKS.md describes DIR. Without it, only the generated suites are run.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/penumbra-graph/penumbra/bench/suites"
	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/engine/internal/rule"
	"github.com/penumbra-graph/penumbra/sparse"
)

func main() {
	data := flag.String("data", os.Getenv("PENUMBRA_DATA"), "the `folder` of the suites (default $PENUMBRA_DATA)")
	seeds := flag.Int("seeds", 3, "runs of each graph, with the seeds from 0 up")
	flag.Parse()
	without := func(off rule.Rule, opts engine.Options) suites.Method {
		return func(g *sparse.Graph, seed uint64) (*sparse.Memberships, error) {
			opts.Seed = seed
			result, err := engine.Cluster(rule.Without(context.Background(), off), g, opts)
			if err != nil {
				return nil, err
			}
			return result.Memberships, nil
		}
	}
	variants := []suites.Variant{{Name: "**nothing**", Method: without("", engine.Options{})}}
	for _, off := range rule.All {
		variants = append(variants, suites.Variant{Name: fmt.Sprint(off), Method: without(off, engine.Options{})})
	}
	variants = append(variants,
		suites.Variant{Name: "rough centres", Method: without("", engine.Options{PlainCentres: true})},
		suites.Variant{Name: "faster-rising membership", Method: without("", engine.Options{PlainMemberships: true})})
	if err := suites.Compare(os.Stdout, *data, *seeds, variants); err != nil {
		log.Fatal(err)
	}
}
