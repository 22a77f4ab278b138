// Package suites holds graphs with known clusters, from files or generated, and
// scores memberships against them.
package suites

import (
	"context"
	"os"
	"path/filepath"

	"github.com/penumbra-graph/penumbra/plugins/metrics"
	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

// Case is a graph and its known classes.
type Case struct {
	Name       string
	Graph      *sparse.Graph
	Attributes *sparse.Attributes
	// Classes are of so many Vertices. Those that are not in the graph are numbered after those that are.
	Classes    [][]uint32
	ClassNames []string
	Vertices   int
}

// LoadAll loads each folder of a suite, without attributes.
func LoadAll(suite string) (cases []*Case, err error) {
	entries, err := os.ReadDir(suite)
	for _, entry := range entries {
		if entry.IsDir() {
			loaded, err := Load(filepath.Join(suite, entry.Name()), false)
			if err != nil {
				return nil, err
			}
			cases = append(cases, loaded)
		}
	}
	return cases, err
}

// Load reads a folder with edges.tsv, and maybe truth.tsv and attributes.tsv.
func Load(folder string, withAttributes bool) (*Case, error) {
	ctx := context.Background()
	input, err := graphio.ReadFile(ctx, plainOrGzipped(folder, "edges.tsv"), graphio.ReadOptions{})
	if err != nil {
		return nil, err
	}
	if withAttributes {
		file, err := os.Open(plainOrGzipped(folder, "attributes.tsv"))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if _, err := input.ReadAttributes(ctx, file, graphio.AttributeOptions{Name: file.Name()}); err != nil {
			return nil, err
		}
	}
	c := &Case{Name: filepath.Base(folder), Graph: input.Graph, Attributes: input.Attributes, Vertices: input.Names.Len()}
	if err := c.readTruth(plainOrGzipped(folder, "truth.tsv"), input.Names); err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	return c, nil
}

func plainOrGzipped(folder, name string) string {
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path + ".gz"); err == nil {
		return path + ".gz"
	}
	return path
}

func (c *Case) readTruth(path string, names *graphio.Names) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	known, err := graphio.ReadClustering(context.Background(), file, graphio.ClusteringOptions{Name: path, Known: names})
	if err != nil {
		return err
	}
	c.Classes, c.ClassNames = make([][]uint32, len(known.Labels)), known.Labels
	for row, v := range known.Names.Match(names) {
		if v < 0 {
			v = int32(c.Vertices)
			c.Vertices++
		}
		for _, entry := range known.Memberships.Of(uint32(row)) {
			c.Classes[entry.Cluster] = append(c.Classes[entry.Cluster], uint32(v))
		}
	}
	return nil
}

// Scorer scores memberships against the classes of a case.
type Scorer func(*Case, *sparse.Memberships) (float64, error)

// labelings returns the strongest cluster and the class of each labelled vertex of the graph.
func (c *Case) labelings(m *sparse.Memberships) (found, known []int) {
	strongest := m.Strongest()
	for class, members := range c.Classes {
		for _, v := range members {
			if int(v) < len(strongest) {
				found, known = append(found, strongest[v]), append(known, class)
			}
		}
	}
	return found, known
}

// AMI scores the strongest clusters.
func (c *Case) AMI(m *sparse.Memberships) (float64, error) {
	found, known := c.labelings(m)
	return metrics.AMI(found, known, metrics.Arithmetic)
}

// NMI scores the strongest clusters.
func (c *Case) NMI(m *sparse.Memberships) (float64, error) {
	found, known := c.labelings(m)
	return metrics.NMI(found, known, metrics.Arithmetic)
}

// ONMI scores the upper approximations over all vertices, labelled or not.
func (c *Case) ONMI(m *sparse.Memberships) (float64, error) {
	return metrics.ONMI(m.Cover(), c.Classes, c.Vertices)
}

// Pieces counts the connected pieces among vertices of equal labels, the negative ones aside.
func Pieces(g *sparse.Graph, labels []int) (pieces int) {
	seen := make([]bool, len(labels))
	for root, label := range labels {
		if label < 0 || seen[root] {
			continue
		}
		pieces, seen[root] = pieces+1, true
		for stack := []uint32{uint32(root)}; len(stack) > 0; {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, u := range g.Neighbors(v) {
				if labels[u] == label && !seen[u] {
					seen[u], stack = true, append(stack, u)
				}
			}
		}
	}
	return pieces
}
