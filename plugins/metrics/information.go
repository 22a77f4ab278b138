package metrics

import (
	"math"
	"slices"
)

// Average says how two entropies are combined to normalise mutual information.
type Average uint8

const (
	// Arithmetic is their mean, which is scikit-learn's default.
	Arithmetic Average = iota
	// Max is the larger.
	Max
)

// AMI returns the adjusted mutual information of two labelings,
//
//	(MI - E[MI]) / (average entropy - E[MI])
//
// with the exact expectation over all labelings with the same class sizes
// (Vinh, Epps and Bailey 2010). An item with a negative label is a class of its
// own. Identical labelings score 1. One class or only singletons, on one side
// alone, score 0.
func AMI(a, b []int, average Average) (float64, error) {
	t, err := newContingency(a, b)
	switch {
	case err != nil:
		return 0, err
	case t.identical():
		return 1, nil
	case min(len(t.sizesA), len(t.sizesB)) == 1 || max(len(t.sizesA), len(t.sizesB)) == t.items:
		return 0, nil
	}
	expected := t.expectedInformation()
	return (t.mutualInformation() - expected) / (t.entropyBound(average) - expected), nil
}

// NMI returns the normalised mutual information of two labelings, MI / average
// entropy. An item with a negative label is a class of its own. Identical
// labelings score 1.
func NMI(a, b []int, average Average) (float64, error) {
	t, err := newContingency(a, b)
	switch {
	case err != nil:
		return 0, err
	case t.identical():
		return 1, nil
	}
	return max(t.mutualInformation(), 0) / t.entropyBound(average), nil
}

func (t *contingency) entropyBound(average Average) float64 {
	a, b := entropy(t.sizesA, t.items), entropy(t.sizesB, t.items)
	if average == Max {
		return max(a, b)
	}
	return (a + b) / 2
}

// surprise returns -p ln p for p = count / n.
func surprise(count, n int) float64 {
	if count == 0 {
		return 0
	}
	p := float64(count) / float64(n)
	return -p * math.Log(p)
}

func entropy(sizes []int, n int) (sum float64) {
	for _, size := range sizes {
		sum += surprise(size, n)
	}
	return sum
}

// information is one cell's term of the mutual information.
func information(count, sizeA, sizeB, n float64) float64 {
	if count == 0 {
		return 0
	}
	return count / n * math.Log(count*n/(sizeA*sizeB))
}

func (t *contingency) mutualInformation() (sum float64) {
	for _, c := range t.cells {
		sum += information(float64(c.count), float64(t.sizesA[c.a]), float64(t.sizesB[c.b]), float64(t.items))
	}
	return sum
}

// expectedInformation visits each pair of distinct sizes once; there are at most 2n.
func (t *contingency) expectedInformation() (sum float64) {
	runsB := sizeRuns(t.sizesB)
	for _, a := range sizeRuns(t.sizesA) {
		for _, b := range runsB {
			sum += a.classes * b.classes * expectedCell(a.size, b.size, float64(t.items))
		}
	}
	return sum
}

type sizeRun struct{ size, classes float64 }

func sizeRuns(sizes []int) (runs []sizeRun) {
	for _, size := range slices.Sorted(slices.Values(sizes)) {
		if len(runs) == 0 || runs[len(runs)-1].size != float64(size) {
			runs = append(runs, sizeRun{size: float64(size)})
		}
		runs[len(runs)-1].classes++
	}
	return runs
}

// expectedCell averages a cell's information over the hypergeometric law. It
// walks out from the mode by the ratio of neighbouring probabilities, until
// they no longer count in a float64.
func expectedCell(a, b, n float64) float64 {
	const negligible = 1e-22
	mode := math.Floor((a + 1) * (b + 1) / (n + 2))
	rise := func(k float64) float64 { return (a - k) * (b - k) / ((k + 1) * (n - a - b + k + 1)) }
	mass, sum := 1.0, information(mode, a, b, n)
	for k, p := mode, 1.0; k < min(a, b) && p > negligible; k++ {
		p *= rise(k)
		mass, sum = mass+p, sum+p*information(k+1, a, b, n)
	}
	for k, p := mode, 1.0; k > max(0, a+b-n) && p > negligible; k-- {
		p /= rise(k - 1)
		mass, sum = mass+p, sum+p*information(k-1, a, b, n)
	}
	return sum / mass
}
