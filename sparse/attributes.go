package sparse

import "slices"

// AttributeKind says what an attribute's values are.
type AttributeKind uint8

const (
	// Categorical values are names. A vertex may have several.
	Categorical AttributeKind = iota
	// Numeric values are cut into ranges with about equally many vertices.
	Numeric
	// Words are a bag: a large vocabulary, of which each vertex has a few, with counts.
	Words
)

// String returns "categorical", "numeric" or "words".
func (k AttributeKind) String() string {
	return [...]string{"categorical", "numeric", "words"}[min(k, Words)]
}

// Attribute is one way to describe vertices.
type Attribute struct {
	Name string
	Kind AttributeKind
}

// Class is an equivalence class: the vertices that have one value of an attribute.
type Class struct {
	// Attribute is an index into Attributes.List.
	Attribute int
	// Value is the category, the word, or a range such as "1.5..4".
	Value string
	// Mean is that of the numbers in a range.
	Mean float64
}

// ClassCount puts a vertex in a class.
type ClassCount struct {
	Class uint32
	Count float32
}

// Attributes describe vertices by the classes that they are in. A missing value
// is simply no class. They are read-only and safe for concurrent use, and the
// slices that their methods return must not be modified.
type Attributes struct {
	list    []Attribute
	classes []Class // those of one attribute lie together
	offsets []int
	counts  []ClassCount
}

// Vertices returns one more than the highest vertex that is described.
func (a *Attributes) Vertices() int { return max(len(a.offsets)-1, 0) }

// List returns the attributes in order of first appearance.
func (a *Attributes) List() []Attribute { return a.list }

// Classes returns the classes of all attributes, attribute by attribute.
func (a *Attributes) Classes() []Class { return a.classes }

// Of returns the classes of v in rising order; none for a vertex past Vertices.
func (a *Attributes) Of(v uint32) []ClassCount {
	if int64(v) >= int64(a.Vertices()) {
		return nil
	}
	return slices.Clip(a.counts[a.offsets[v]:a.offsets[v+1]])
}
