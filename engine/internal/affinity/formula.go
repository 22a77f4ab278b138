// Package affinity turns a graph's weights and common neighbours into the
// similarity C of each edge, which all later stages read and none changes.
//
//	S = common neighbours / sqrt(degree * degree)
//	f = max(0, 1 - 1/rho)        the trust: the share of all common neighbours beyond chance
//	x = min(w / typical, 30)
//	C = (0.6 S + 0.2) x (1 + f) / (1 + f x)
//
// Where common neighbours are noise, C is in proportion to the weight; where they are
// telling, weights count for less. As a weight falls to 0, so does C, and the edge
// stops counting as a neighbour.
package affinity

import "math"

// Form is the way in which S and a weight make C.
type Form uint8

const (
	// Product is the formula of the package comment. At the typical weight it equals Saturating.
	Product Form = iota
	// Saturating is the paper's C = alpha S + (1-alpha) w', with w' = w / (w + Scale).
	Saturating
	// Proportional is the same with w' = min(w / Scale, 1).
	Proportional
)

// Formula gives C for one graph.
type Formula struct {
	Form Form
	// Alpha is the share of S, and Scale the weight that others are measured against.
	Alpha, Scale float64
	// Damping is the f of the product, and Cap bounds its x.
	Damping, Cap float64
}

// Combine returns C for a structural similarity and a raw weight. Conversions forbid
// fused multiply-adds, which round differently.
func (f *Formula) Combine(structural, weight float64) float64 {
	if f.Form == Product {
		return f.product(structural, weight)
	}
	return float64(f.Alpha*structural) + float64((1-f.Alpha)*f.Normalize(weight))
}

func (f *Formula) product(structural, weight float64) float64 {
	const base = 0.2
	x := weight / f.Scale
	if x > f.Cap {
		x = f.Cap
	}
	return (float64(f.Alpha*structural) + base) * x * (1 + f.Damping) / (1 + float64(f.Damping*x))
}

// Normalize returns the w' of the paper's forms.
func (f *Formula) Normalize(weight float64) float64 {
	switch sum := weight + f.Scale; {
	case f.Form == Proportional:
		return min(weight/f.Scale, 1)
	case sum > math.MaxFloat64:
		return 1 / (1 + f.Scale/weight)
	default:
		return weight / sum
	}
}
