// Command accuracy scores the method on graphs with known clusters, and fails if
// a figure is under its floor.
//
//	go run ./bench/accuracy -data DIR
//
// DIR holds a folder for each suite, and in it a folder for each graph with
// edges.tsv, truth.tsv and maybe attributes.tsv. BENCHMARKS.md lists the graphs
// and their sources.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

func main() {
	data := flag.String("data", os.Getenv("PENUMBRA_DATA"), "the `folder` of the suites (default $PENUMBRA_DATA)")
	seeds := flag.Int("seeds", 3, "runs of each graph, with the seeds from 0 up")
	flag.Parse()
	if *data == "" || *seeds < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	r := runner{out: os.Stdout, data: *data, seeds: *seeds}
	if failures := errors.Join(r.runSuites(), r.runAttributed(), r.checkConnected(), r.checkBloodCells()); failures != nil {
		fmt.Fprintln(os.Stderr, failures)
		os.Exit(1)
	}
}
