package engine

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/penumbra-graph/penumbra/bench/sketch"
	"github.com/penumbra-graph/penumbra/engine/internal/attribute"
	"github.com/penumbra-graph/penumbra/sparse"
)

// topicWords gives each vertex words, the given share of them from ten that only its group uses.
func topicWords(vertices, words int, share float64, group func(v int) int) *sparse.Attributes {
	random := sketch.Seeded(7)
	var b sparse.AttributeBuilder
	for v := range vertices {
		for range words {
			word := fmt.Sprint("common", random.IntN(300))
			if random.Float64() < share {
				word = fmt.Sprint(group(v), "-", random.IntN(10))
			}
			_ = b.Word(uint32(v), "text", word, 1)
		}
	}
	return b.Build()
}

func TestEachKindOfAttributeFindsWhatFaintEdgesCannot(t *testing.T) {
	const n, size = 600, 150
	group, random := func(v int) int { return v / size }, sketch.Seeded(1)
	s := sketch.Sketch{}.Block(random, 0, n, 0.005)
	for first := 0; first < n; first += size {
		s = s.Block(random, first, size, 0.015)
	}
	g := s.Graph()
	if score := agreement(t, clustered(t, g, Options{Clusters: 4}), group); score > 0.3 {
		t.Fatalf("the edges alone give AMI %.2f", score)
	}

	var categories, numbers sparse.AttributeBuilder
	for v := range uint32(n) {
		for k := range 6 {
			if random.IntN(10) == 0 {
				continue // missing
			}
			value := group(int(v))
			_ = numbers.Number(v, fmt.Sprint(k), 1000*(float64(value>>(k%2)&1)+0.35*random.NormFloat64()))
			if random.IntN(4) == 0 {
				value = random.IntN(4)
			}
			_ = categories.Category(v, fmt.Sprint(k), fmt.Sprint(value))
		}
	}
	for name, attributes := range map[string]*sparse.Attributes{
		"categories": categories.Build(), "numbers": numbers.Build(), "words": topicWords(n, 15, 0.3, group),
	} {
		for _, c := range []int{4, 0} {
			r := clustered(t, g, Options{Clusters: c, Attributes: attributes})
			if score := agreement(t, r, group); score < 0.85 || r.Attributes.Share < 0.3 || !r.Significant {
				t.Errorf("%s, c = %d: AMI %.2f with %d clusters, %+v", name, c, score, r.Clusters(), r.Attributes)
			}
		}
	}
}

func TestManyTinyComponentsDoNotSilenceTheAttributes(t *testing.T) {
	const size, triangles = 300, 2 * attribute.MaxMeans
	const giant = 4 * size
	const n = giant + 3*triangles
	random, topic := sketch.Seeded(1), func(v int) int { return v % 3 }
	s := sketch.Sketch{}.Block(random, 0, giant, 0.002)
	for first := 0; first < giant; first += size {
		s = s.Block(random, first, size, 0.03)
	}
	for first := giant; first < n; first += 3 {
		s = s.Clique(first, 3)
	}
	r := clustered(t, s.Graph(), Options{Attributes: topicWords(n, 60, 0.8, topic)})
	if score := agreement(t, r, topic); score < 0.6 {
		t.Errorf("AMI %.2f with %d clusters, %+v", score, r.Clusters(), r.Attributes)
	}
}

func TestRandomAttributesChangeNothing(t *testing.T) {
	p, random := planted(t, 800), sketch.Seeded(1)
	var b sparse.AttributeBuilder
	for v := range uint32(800) {
		_ = b.Category(v, "coin", fmt.Sprint(random.IntN(2)))
		_ = b.Category(v, "name", fmt.Sprint(v))
		_ = b.Number(v, "height", random.NormFloat64())
		for range 10 {
			_ = b.Word(v, "text", fmt.Sprint(random.IntN(200)), 1)
		}
	}
	for _, c := range []int{0, len(p.Clusters)} {
		with, without := clustered(t, p.Graph, Options{Clusters: c, Attributes: b.Build()}), clustered(t, p.Graph, Options{Clusters: c})
		if !reflect.DeepEqual(rowsOf(with), rowsOf(without)) || !slices.Equal(with.Attributes.Gains, make([]float64, 4)) {
			t.Errorf("c = %d: the result changed, with %+v", c, with.Attributes)
		}
	}
}

func TestAVertexWithoutEdgesIsPlacedByItsAttributes(t *testing.T) {
	for _, cliques := range []int{2, 96} {
		n := 6 * cliques
		var b sparse.AttributeBuilder
		for v := range n {
			_ = b.Category(uint32(v), "team", fmt.Sprint(v/6))
		}
		_ = b.Category(uint32(n), "team", "1")
		g := sketch.RingOfCliques(cliques, 6).Graph().WithVertices(n + 2)
		for _, c := range []int{0, cliques} {
			r := clustered(t, g, Options{Clusters: c, Attributes: b.Build()})
			labels := r.Strongest()
			if labels[n] != labels[6] || labels[n+1] != -1 || r.Clusters() != cliques {
				t.Fatalf("%d cliques, c = %d: %v", cliques, c, labels)
			}
			if got := r.Profile(labels[6], 5); len(got) != 1 || got[0].Value != "1" || got[0].Share != 1 || got[0].Overall != 7/float64(n+2) {
				t.Errorf("the profile is %v", got)
			}
		}
	}
}

func TestAttributesAloneSuffice(t *testing.T) {
	group := func(v int) int { return v % 3 }
	g, attributes := new(sparse.Graph).WithVertices(300), topicWords(300, 15, 0.6, group)
	for _, c := range []int{0, 3} {
		if score := agreement(t, clustered(t, g, Options{Clusters: c, Attributes: attributes}), group); score < 0.95 {
			t.Errorf("c = %d: AMI %.2f", c, score)
		}
	}
	if _, err := Cluster(t.Context(), sketch.Star(3).Graph(), Options{Attributes: attributes}); err == nil {
		t.Error("attributes of more vertices than the graph has were accepted")
	}
}

func TestWorkersChangeNothingWithAttributes(t *testing.T) {
	p := planted(t, 2500)
	attributes := topicWords(2500, 8, 0.5, func(v int) int { return int(p.Labels[v][0]) })
	want := clustered(t, p.Graph, Options{Attributes: attributes, Clusters: 40, Workers: 1})
	if got := clustered(t, p.Graph, Options{Attributes: attributes, Clusters: 40, Workers: 7}); !sameResult(got, want) || want.Attributes.Share == 0 {
		t.Errorf("the results differ, or the attributes took no part: %+v", want.Attributes)
	}
}

func TestAHandfulOfVerticesIsEnoughForAttributesThatFit(t *testing.T) {
	g := sketch.Sketch{}.Clique(0, 3).Clique(3, 3).Edge(2, 3, 1).Graph().WithVertices(8)
	var b sparse.AttributeBuilder
	for v := range uint32(6) {
		_ = b.Category(v, "team", fmt.Sprint(v/3))
		_ = b.Number(v, "age", float64(20+30*(v/3)+v))
	}
	_ = b.Category(6, "team", "1")
	_ = b.Number(7, "age", 20.5)
	if got := clustered(t, g, Options{Attributes: b.Build()}).Strongest(); !slices.Equal(got, []int{0, 0, 0, 1, 1, 1, 1, 0}) {
		t.Errorf("got %v", got)
	}
}
