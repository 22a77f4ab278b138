package metrics

// ONMI returns the overlapping normalised mutual information of two covers of
// n items, each a list of sets, normalised by the larger entropy (McDaid,
// Greene and Hurley 2011, arXiv:1110.2515):
//
//	(H(A) - H(A|B) + H(B) - H(B|A)) / (2 max(H(A), H(B)))
//
// As in the authors' program and NetworKit, only sets that meet are compared.
// It lies between 0 and 1, and is 1 for a cover against itself. It is an error
// for a set to repeat an item or hold one that is not below n.
func ONMI(a, b [][]uint32, n int) (float64, error) {
	p, err := checkedCoverPair(a, b, n)
	if err != nil {
		return 0, err
	}
	return p.onmi(), nil
}

func (p *coverPair) onmi() float64 {
	n := float64(p.items)
	h := func(count float64) float64 { return surprise(count / n) }
	entropy := func(sizes []int32) (total float64) {
		for _, size := range sizes {
			total += h(float64(size)) + h(n-float64(size))
		}
		return total
	}
	bound := max(entropy(p.sizesA), entropy(p.sizesB))
	if bound == 0 { // every set is empty or holds all items
		if (len(p.a.sets.Items) == 0) == (len(p.b.sets.Items) == 0) {
			return 1
		}
		return 0
	}
	// H(X) - H(X|Y), unless Y is nearer to the complement of X than to X.
	explainedA, explainedB := p.bestMatches(func(x, y, shared float64) float64 {
		agree, differ := h(shared)+h(n-x-y+shared), h(x-shared)+h(y-shared)
		if agree < differ {
			return 0
		}
		return (h(x) + h(n-x)) - (agree + differ - (h(y) + h(n-y)))
	})
	return min((sum(explainedA)+sum(explainedB))/(2*bound), 1)
}

// sum adds in order, as the entropies are added, so that equal covers score exactly 1.
func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
