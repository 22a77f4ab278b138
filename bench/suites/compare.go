package suites

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/penumbra-graph/penumbra/sparse"
)

// Suite is a set of cases and the way to score them.
type Suite struct {
	Name, Measure string
	Score         Scorer
	generate      func() ([]*Case, error) // nil for a folder of the data
}

// All lists the suites.
var All = []Suite{
	{"labelled", "AMI", (*Case).AMI, nil},
	{"labelled-more", "AMI", (*Case).AMI, nil},
	{"knn", "AMI", (*Case).AMI, nil},
	{"lfr", "AMI", (*Case).AMI, nil},
	{"lfr-overlapping", "ONMI", (*Case).ONMI, nil},
	{"overlapping", "ONMI", (*Case).ONMI, nil},
	{"overlapping-more", "ONMI", (*Case).ONMI, nil},
	{"sparse", "AMI", (*Case).AMI, Sparse},
	{"small overlapping", "ONMI", (*Case).ONMI, SmallOverlapping},
	{"shapes", "AMI", (*Case).AMI, Shapes},
}

// Cases generates the suite, or loads it from its folder in data.
func (s Suite) Cases(data string) ([]*Case, error) {
	if s.generate != nil {
		return s.generate()
	}
	return LoadAll(filepath.Join(data, s.Name))
}

// Method clusters a graph.
type Method func(g *sparse.Graph, seed uint64) (*sparse.Memberships, error)

// Variant is a named method.
type Variant struct {
	Name   string
	Method Method
}

// Mean returns a method's mean score over the cases, and the seeds from 0 up.
func Mean(cases []*Case, score Scorer, seeds int, method Method) (mean float64, err error) {
	for _, c := range cases {
		for seed := range uint64(seeds) {
			memberships, err := method(c.Graph, seed)
			if err != nil {
				return 0, err
			}
			value, err := score(c, memberships)
			if err != nil {
				return 0, err
			}
			mean += value / float64(seeds*len(cases))
		}
	}
	return mean, nil
}

// Compare writes a Markdown table: the first variant's mean on each suite, and how
// far each other is from it. Without data it runs the generated suites only.
func Compare(out io.Writer, data string, seeds int, variants []Variant) error {
	header, rows := "| left out |", make([]string, len(variants))
	for _, suite := range All {
		if data == "" && suite.generate == nil {
			continue
		}
		cases, err := suite.Cases(data)
		if err != nil {
			return err
		}
		header += " " + suite.Name + " |"
		var first float64
		for i, variant := range variants {
			mean, err := Mean(cases, suite.Score, seeds, variant.Method)
			switch change := fmt.Sprintf("%+.3f", mean-first); {
			case err != nil:
				return err
			case i == 0:
				first, rows[i] = mean, rows[i]+fmt.Sprintf(" %.3f |", mean)
			case change[1:] == "0.000":
				rows[i] += " |"
			default:
				rows[i] += " " + change + " |"
			}
		}
	}
	table := header + "\n|---|" + strings.Repeat("--:|", strings.Count(header, "|")-2) + "\n"
	for i, variant := range variants {
		table += "| " + variant.Name + " |" + rows[i] + "\n"
	}
	_, err := io.WriteString(out, table)
	return err
}
