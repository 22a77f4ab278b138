package metrics

import "fmt"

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
	if n <= 0 {
		return 0, errNoItems
	}
	coverA, err := newCover(a, n)
	if err != nil {
		return 0, err
	}
	coverB, err := newCover(b, n)
	if err != nil {
		return 0, err
	}
	entropyA, explainedA := coverA.explainedBy(coverB)
	entropyB, explainedB := coverB.explainedBy(coverA)
	bound := max(entropyA, entropyB)
	if bound == 0 { // every set is empty or holds all items
		if (len(coverA.setsOf[0]) == 0) == (len(coverB.setsOf[0]) == 0) {
			return 1, nil
		}
		return 0, nil
	}
	return min(max((explainedA+explainedB)/(2*bound), 0), 1), nil
}

type cover struct {
	sets   [][]uint32
	setsOf [][]uint32 // by item
}

func newCover(sets [][]uint32, n int) (*cover, error) {
	c := &cover{sets: sets, setsOf: make([][]uint32, n)}
	for set, items := range sets {
		for _, item := range items {
			if int64(item) >= int64(n) {
				return nil, fmt.Errorf("set %d holds item %d, but there are only %d items", set, item, n)
			}
			if known := c.setsOf[item]; len(known) > 0 && known[len(known)-1] == uint32(set) {
				return nil, fmt.Errorf("set %d holds item %d twice", set, item)
			}
			c.setsOf[item] = append(c.setsOf[item], uint32(set))
		}
	}
	return c, nil
}

// explainedBy returns H(c), and H(c) - H(c|other). Each set is explained by the
// one set of other that tells most about it, among those that it meets.
func (c *cover) explainedBy(other *cover) (total, explained float64) {
	n, shared := len(c.setsOf), make([]int, len(other.sets))
	var met []uint32
	for _, set := range c.sets {
		met = met[:0]
		for _, item := range set {
			for _, j := range other.setsOf[item] {
				if shared[j]++; shared[j] == 1 {
					met = append(met, j)
				}
			}
		}
		own := setEntropy(len(set), n)
		unexplained := own
		for _, j := range met {
			unexplained = min(unexplained, conditionalEntropy(len(set), len(other.sets[j]), shared[j], n))
			shared[j] = 0
		}
		total, explained = total+own, explained+own-unexplained
	}
	return total, explained
}

func setEntropy(size, n int) float64 { return surprise(size, n) + surprise(n-size, n) }

// conditionalEntropy returns H(X|Y) for two sets, or H(X) if Y is nearer to the
// complement of X than to X.
func conditionalEntropy(sizeX, sizeY, shared, n int) float64 {
	agree := surprise(shared, n) + surprise(n-sizeX-sizeY+shared, n)
	differ := surprise(sizeX-shared, n) + surprise(sizeY-shared, n)
	if agree < differ {
		return setEntropy(sizeX, n)
	}
	return agree + differ - setEntropy(sizeY, n)
}
