package main

import (
	"encoding/csv"
	"fmt"
	"os"

	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/plugins/metrics"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

// truth is the known classes. Vertices that are not in the edge list are
// numbered after those that are.
type truth struct {
	vertices int
	classes  [][]uint32
}

// readTruth reads a tab-separated table of vertex and label, with a header.
func readTruth(path string, names *graphio.Names) (*truth, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table := csv.NewReader(file)
	table.Comma, table.FieldsPerRecord = '\t', 2
	rows, err := table.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	vertices, classes := map[string]int{}, map[string]int{}
	for v := range names.Len() {
		vertices[names.Name(uint32(v))] = v
	}
	t := new(truth)
	for _, row := range rows[min(1, len(rows)):] {
		class := numberOf(classes, row[1])
		if class == len(t.classes) {
			t.classes = append(t.classes, nil)
		}
		t.classes[class] = append(t.classes[class], uint32(numberOf(vertices, row[0])))
	}
	t.vertices = len(vertices)
	return t, nil
}

func numberOf(numbers map[string]int, name string) int {
	if _, known := numbers[name]; !known {
		numbers[name] = len(numbers)
	}
	return numbers[name]
}

// scoreAMI scores the strongest cluster of each labelled vertex in the edge list.
func scoreAMI(result *engine.Result, t *truth) (float64, error) {
	strongest := result.Strongest()
	var found, known []int
	for class, members := range t.classes {
		for _, v := range members {
			if int(v) < len(strongest) {
				found, known = append(found, strongest[v]), append(known, class)
			}
		}
	}
	return metrics.AMI(found, known, metrics.Arithmetic)
}

// scoreONMI scores the upper approximations over all vertices, labelled or not.
func scoreONMI(result *engine.Result, t *truth) (float64, error) {
	return metrics.ONMI(result.Cover(), t.classes, t.vertices)
}
