// Package rule names the rules of the method, so that tests and the ablation can
// switch each off and measure what it is worth.
package rule

import "context"

// Rule is one of them; docs/method.md explains each. The zero Rule is none.
type Rule string

// The rules.
const (
	CommonNeighbours  Rule = "common neighbours"
	Damping           Rule = "damped weights"
	WeightCap         Rule = "cap on weights"
	FaintEdges        Rule = "faint edges"
	EdgeCounts        Rule = "edge counts"
	TrustedSimilarity Rule = "similarity where trusted"
	DenseSimilarity   Rule = "similarity where dense"
	UnnamedClusters   Rule = "unnamed clusters"
	Continuum         Rule = "charge for a continuum"
	ClearLead         Rule = "clear lead over modularity"
	Overlap           Rule = "credit for overlap"
	MixedCut          Rule = "mixed cut"
	Cycles            Rule = "further cycles"
	RoughLadder       Rule = "doubt of the first ladder"
	Founding          Rule = "founding moves"
	FittedResolution  Rule = "fitted resolution"
)

// All lists the rules.
var All = [...]Rule{
	CommonNeighbours, Damping, WeightCap, FaintEdges, EdgeCounts, TrustedSimilarity, DenseSimilarity,
	UnnamedClusters, Continuum, ClearLead, Overlap, MixedCut, Cycles, RoughLadder, Founding, FittedResolution,
}

type key struct{}

// Without returns a context under which the engine leaves out a rule.
func Without(ctx context.Context, off Rule) context.Context {
	return context.WithValue(ctx, key{}, off)
}

// Off returns the rule that a context leaves out.
func Off(ctx context.Context) Rule {
	off, _ := ctx.Value(key{}).(Rule)
	return off
}
