package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/penumbra-graph/penumbra/bench/suites"
	"github.com/penumbra-graph/penumbra/engine"
)

// checkConnected fails if, on any graph of the data, the vertices whose strongest
// cluster is the same are not connected.
func (r runner) checkConnected() (faults error) {
	files, err := filepath.Glob(filepath.Join(r.data, "*", "*", "edges.tsv*"))
	for _, file := range files {
		c, err := suites.Load(filepath.Dir(file), false)
		if err != nil {
			return err
		}
		result, err := engine.Cluster(context.Background(), c.Graph, engine.Options{})
		if err != nil {
			return err
		}
		if pieces := suites.Pieces(c.Graph, result.Strongest()); pieces != result.Clusters() {
			faults = errors.Join(faults, fmt.Errorf("%s: %d clusters lie in %d pieces", c.Name, result.Clusters(), pieces))
		}
	}
	fmt.Fprintf(r.out, "\nChecked that the clusters of %d graphs are connected.\n", len(files))
	return errors.Join(err, faults)
}

// checkBloodCells fails if most NK cells share a cluster with most regulatory T cells.
func (r runner) checkBloodCells() error {
	c, err := suites.Load(filepath.Join(r.data, "knn", "pbmc_k15"), false)
	if err != nil {
		return err
	}
	for seed := range uint64(r.seeds) {
		result, err := engine.Cluster(context.Background(), c.Graph, engine.Options{Seed: seed})
		if err != nil {
			return err
		}
		usualCluster := func(class string) int {
			cells := make([]int, result.Clusters())
			for _, v := range c.Classes[slices.Index(c.ClassNames, class)] {
				cells[result.Of(v)[0].Cluster]++
			}
			return slices.Index(cells, slices.Max(cells))
		}
		if usualCluster("CD56+ NK") == usualCluster("CD4+/CD25 T Reg") {
			return fmt.Errorf("pbmc_k15, seed %d: the NK cells are among the regulatory T cells", seed)
		}
	}
	return nil
}
