package score

import (
	"math"
	"testing"
)

// The worked example of docs/method.md: k cliques of 4 in a ring, in runs of so many.
func ringLength(k, run float64, unnamed bool) float64 {
	model := blockModel{4 * k, 7 * k, unnamed}
	var sums clusterSums
	for range int(k / run) {
		sums = sums.Plus(model.cluster(4*run, 14*run, 14*run-2))
	}
	return model.length(sums, k/run)
}

func TestLengthOfARingOfCliquesByHand(t *testing.T) {
	sat := func(x, pairs float64) float64 { return pairs * ((1-x/pairs)*math.Log(1-x/pairs) + x/pairs) }
	// 24 vertices and 42 edges, 36 of them inside 6 cliques.
	cost := math.Log(620448401733239439360000/math.Pow(24, 6)) + math.Log(33649) + math.Log(749398)
	fit := 36*math.Log(36.0/7) + 6*math.Log(6.0/35) + 36 + sat(6, 240) - sat(42, 276)
	if got := ringLength(6, 1, false); math.Abs(got-(cost-fit)) > 1e-9 {
		t.Errorf("L = %v, want %v", got, cost-fit)
	}
	if got, want := ringLength(6, 1, true), cost-fit-math.Log(720); math.Abs(got-want) > 1e-9 {
		t.Errorf("without names L = %v, want %v", got, want)
	}
	for run, want := range map[float64]float64{1: 28.0, 2: 7.4, 3: 3.5, 6: 0} {
		if gain := -ringLength(6, run, true); math.Abs(gain-want) > 0.05 {
			t.Errorf("runs of %v gain %.1f, want %v", run, gain, want)
		}
	}
}

func TestClustersThatAvoidTheirMembersGainNothing(t *testing.T) {
	star := blockModel{vertices: 101, edges: 100}
	if length := star.length(star.cluster(1, 100, 0).Plus(star.cluster(100, 100, 0)), 2); length <= 0 {
		t.Errorf("a star's hub and leaves have L = %v", length)
	}
}
