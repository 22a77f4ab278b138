package sparse

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func tied(cluster uint32, degree float64) Membership {
	return Membership{Cluster: cluster, Degree: degree}
}

func TestApproximationsOfAWorkedExample(t *testing.T) {
	m, err := NewMemberships(3, []int64{0, 1, 3, 5, 5, 7}, []Membership{
		tied(0, 1),
		tied(1, 0.45), tied(0, 0.55),
		tied(1, 0.9), tied(2, 0.1),
		tied(2, 0.2), tied(1, 0.8), // exactly at the threshold
	}, 0.25)
	if err != nil {
		t.Fatal(err)
	}
	core, boundary, unassigned := m.Census()
	got := fmt.Sprintln(m.Cover(), m.Lower(1), m.Boundary(1), m.Members(2), m.Strongest(), m.Degree(1, 1), m.Degree(0, 2),
		m.Accuracy(0), m.Accuracy(2), m.PartitionAccuracy(), m.PartitionQuality(), core, boundary, unassigned, m.Of(2)[1].Region)
	if want := "[[0 1] [2 1 4] [4]] [2] [1 4] [4 2] [0 0 1 -1 1] 0.45 0 0.5 0 0.3333333333333333 0.4 2 2 1 outside\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestNewMembershipsNamesWhatIsWrong(t *testing.T) {
	for want, row := range map[string][]Membership{
		"not among":    {tied(2, 1)},
		"twice":        {tied(0, 0.5), tied(0, 0.5)},
		"not positive": {tied(0, math.NaN())},
		"sum to 0.9":   {tied(0, 0.9)},
		"support 2":    {{Degree: 1, Support: 2}},
	} {
		if _, err := NewMemberships(2, []int64{0, int64(len(row))}, row, 0.25); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := NewMemberships(1, []int64{0, 2}, []Membership{tied(0, 1)}, 0.25); err == nil {
		t.Error("offsets past the end were accepted")
	}
}
