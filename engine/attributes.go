package engine

// AttributeUse says what the attributes contributed to a result.
type AttributeUse struct {
	// Gains are, for each of Attributes.List, the nats that the clusters save in
	// describing it. An attribute with 0 tells no clusters apart and took no part.
	Gains []float64
	// Share is the part of all similarity that came from the attributes, the rest
	// coming from the edges.
	Share float64
}
