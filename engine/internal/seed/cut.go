package seed

import (
	"github.com/penumbra-graph/penumbra/engine/internal/louvain"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/engine/internal/score"
	"github.com/penumbra-graph/penumbra/kernels"
)

// cutter finds the best cut of a ladder's tree, which takes each cluster from the
// rung that suits it. One resolution rarely fits large and small clusters alike.
type cutter struct {
	levels []cutLevel
	above  []uint32
}

type cutLevel struct {
	most  []float64 // that each node, or its parts, can be worth
	whole []bool    // it is the node
}

// cut writes to p the nodes, of any rungs, that together are worth most, and to
// outcome their evidence and bonus. It returns the depth whose nodes p labels.
func (c *cutter) cut(m *kernels.Machine, levels []*louvain.Level, rungs []rung, worth score.Worth, p *partition.Partition, outcome *rung) (depth int) {
	c.levels = kernels.Extend(c.levels, len(levels))
	for depth := 1; depth < len(levels); depth++ {
		m.Poll()
		c.weigh(levels, &rungs[depth], depth, &worth)
	}

	p.Reset(0)
	outcome.evidence.Reset(0)
	outcome.bonus = 0
	for depth = len(levels) - 1; ; depth-- {
		level, r, open := levels[depth], &rungs[depth], false
		c.above, p.Labels = p.Labels, kernels.Resize(c.above, level.Count())
		for node := range p.Labels {
			label := uint32(partition.Nowhere)
			if depth < len(levels)-1 {
				label = c.above[level.Parent[node]]
			}
			if label == partition.Nowhere && c.levels[depth].whole[node] {
				label = uint32(p.Count())
				p.Add(level.Volume[node], level.Inner[node], level.Size[node])
				outcome.evidence.Take(&r.evidence, node)
				outcome.bonus += r.bonusOf(node)
			}
			p.Labels[node], open = label, open || label == partition.Nowhere
		}
		if !open {
			return depth
		}
	}
}

// weigh sets each node of a level against its parts, which have been weighed.
func (c *cutter) weigh(levels []*louvain.Level, r *rung, depth int, worth *score.Worth) {
	level, own := levels[depth], &c.levels[depth]
	own.most, own.whole = kernels.Zeroed(own.most, level.Count()), kernels.Resize(own.whole, level.Count())
	if depth > 1 { // single vertices have no worth
		for node, parent := range levels[depth-1].Parent {
			own.most[parent] += c.levels[depth-1].most[node]
		}
	}
	for node, parts := range own.most {
		whole := worth.Of(&level.Groups, &r.evidence, node) + r.bonusOf(node)
		own.whole[node] = depth == 1 || whole >= parts-1e-6
		if own.whole[node] {
			own.most[node] = whole
		}
	}
}
