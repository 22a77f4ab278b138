package attribute

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/lists"
)

// features is the attributes as a sparse matrix, by vertex or by feature.
type features = lists.Lists[feature]

type feature struct {
	index uint32
	value float32
}

// featuresOf gives a numeric attribute one standardised column, and each other
// class a column of tf-idf. Each of the two parts of a row has a length of about 1.
func featuresOf(attributes *sparse.Attributes, vertices int) (f *features, columns int) {
	classes, list := attributes.Classes(), attributes.List()
	members := make([]float64, len(classes))
	for v := range uint32(vertices) {
		for _, entry := range attributes.Of(v) {
			members[entry.Class]++
		}
	}
	asFeature, numeric := make([]feature, len(classes)), 0
	for first, end := 0, 0; first < len(classes); first = end {
		for end < len(classes) && classes[end].Attribute == classes[first].Attribute {
			end++
		}
		if list[classes[first].Attribute].Kind == sparse.Numeric {
			for k, z := range standardised(classes[first:end], members[first:end]) {
				asFeature[first+k] = feature{uint32(columns), z}
			}
			columns, numeric = columns+1, numeric+1
			continue
		}
		for class := first; class < end; class++ {
			if members[class] > 1 { // or it likens no two vertices
				asFeature[class] = feature{uint32(columns), float32(math.Log(1 + float64(vertices)/members[class]))}
				columns++
			}
		}
	}

	f = &features{Offsets: make([]int, 1, vertices+1)}
	for v := range uint32(vertices) {
		isNumeric := func(entry sparse.ClassCount) bool { return list[classes[entry.Class].Attribute].Kind == sparse.Numeric }
		var squares float32
		for _, entry := range attributes.Of(v) {
			if value := damped(entry.Count) * asFeature[entry.Class].value; !isNumeric(entry) {
				squares += value * value
			}
		}
		for _, entry := range attributes.Of(v) {
			cell, length := asFeature[entry.Class], squares
			if isNumeric(entry) {
				length = float32(numeric)
			}
			if cell.value != 0 && length > 0 {
				f.Items = append(f.Items, feature{cell.index, damped(entry.Count) * cell.value / float32(math.Sqrt(float64(length)))})
			}
		}
		f.Offsets = append(f.Offsets, len(f.Items))
	}
	return f, columns
}

// standardised returns the z-scores of the ranges of a numeric attribute.
func standardised(ranges []sparse.Class, members []float64) []float32 {
	scale := max(math.Abs(ranges[0].Mean), math.Abs(ranges[len(ranges)-1].Mean), math.SmallestNonzeroFloat64)
	values := make([]float64, len(ranges))
	for k, class := range ranges {
		values[k] = class.Mean / scale
	}
	mean, deviation := stat.PopMeanStdDev(values, members)
	scores := make([]float32, len(ranges))
	if deviation > 0 {
		for k := range scores {
			scores[k] = float32((values[k] - mean) / deviation)
		}
	}
	return scores
}

func transposed(f *features, columns int) *features {
	return lists.Grouped(columns, func(add func(uint32, feature)) {
		for i := range uint32(f.Groups()) {
			for _, cell := range f.Of(i) {
				add(cell.index, feature{i, cell.value})
			}
		}
	})
}

// multiply sets out to f times d.
func multiply(m *kernels.Machine, f *features, d, out *kernels.Dense) {
	out.Reset(f.Groups(), d.Columns)
	m.For(f.Groups(), 64, func(_ *kernels.Worker, from, to int) {
		for i := from; i < to; i++ {
			for _, cell := range f.Of(uint32(i)) {
				kernels.AddScaled(cell.value, d.Row(int(cell.index)), out.Row(i))
			}
		}
	})
}
