package score

import (
	"sync/atomic"

	"github.com/penumbra-graph/penumbra/engine/internal/affinity"
	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Tally counts the firm edges of clusters. Its Groups have degrees as volumes and
// arcs as inner sums. It can keep the edges between clusters, so that counting again
// after a merge reads only those.
type Tally struct {
	cut     [][2]uint32   // the clusters at the ends
	spans   [][][2]uint32 // the parts of cut that are in use, by batch of vertices
	used    atomic.Int64
	inner   []uint32 // edges, by their later vertex
	workers []tallyWorker

	// What the parallel loop in hand works on.
	firm   *kernels.Topology
	labels []uint32
	batch  int
}

type tallyWorker struct {
	cut    [][2]uint32
	joined []uint32 // edges, by cluster
	_      [64]byte
}

// Count writes the groups of the vertices' labels to out. Each vertex with an edge must have one.
// Merge may follow only if keepCut is set.
func (t *Tally) Count(m *kernels.Machine, g *affinity.Graph, labels []uint32, clusters int, keepCut bool, out *partition.Groups) {
	t.firm, t.labels, t.batch = g.Firm, labels, 4*g.Batch()
	t.inner, t.cut = kernels.Resize(t.inner, len(labels)), kernels.Resize(t.cut, int(g.Edges())*kernels.Indicator(keepCut))
	t.spans, t.workers = kernels.Resize(t.spans, (len(labels)+t.batch-1)/t.batch), kernels.Extend(t.workers, m.Workers())
	t.used.Store(0)
	kernels.ForWith(m, len(labels), t.batch, t, (*Tally).countRows)
	out.Reset(clusters)
	for v, label := range labels {
		if degree := g.Firm.Degree(uint32(v)); degree > 0 {
			out.Volume[label] += float64(degree)
			out.Inner[label] += 2 * float64(t.inner[v])
			out.Size[label]++
		}
	}
}

func (t *Tally) countRows(w *kernels.Worker, from, to int) {
	scratch := &t.workers[w.Index].cut
	*scratch = kernels.Resize(*scratch, int(t.firm.Offsets[to]-t.firm.Offsets[from]))
	labels, cut, count := t.labels, *scratch, 0
	for v := uint32(from); v < uint32(to); v++ {
		own, inner := labels[v], 0
		for _, neighbor := range t.firm.Row(v) {
			if neighbor > v {
				break
			}
			other := labels[neighbor]
			cut[count] = [2]uint32{own, other}
			count, inner = count+kernels.Indicator(other != own), inner+kernels.Indicator(other == own)
		}
		t.inner[v] = uint32(inner)
	}
	if len(t.cut) == 0 {
		return
	}
	end := t.used.Add(int64(count))
	span := t.cut[end-int64(count) : end]
	copy(span, cut)
	t.spans[from/t.batch] = span
}

// Merge writes to out the groups that result when each group i of the latest count,
// which are given, joins parent[i].
func (t *Tally) Merge(m *kernels.Machine, latest *partition.Groups, parent []uint32, clusters int, out *partition.Groups) {
	t.labels = parent
	for i := range t.workers {
		t.workers[i].joined = kernels.Zeroed(t.workers[i].joined, clusters)
	}
	kernels.ForWith(m, len(t.spans), 4, t, (*Tally).mergeSpans)
	out.Reset(clusters)
	for i, cluster := range parent {
		out.Volume[cluster] += latest.Volume[i]
		out.Inner[cluster] += latest.Inner[i]
		out.Size[cluster] += latest.Size[i]
	}
	for i := range t.workers {
		for cluster, edges := range t.workers[i].joined {
			out.Inner[cluster] += 2 * float64(edges)
		}
	}
}

func (t *Tally) mergeSpans(w *kernels.Worker, from, to int) {
	parent, joined := t.labels, t.workers[w.Index].joined
	for i, span := range t.spans[from:to] {
		kept := 0
		for _, edge := range span {
			own, other := parent[edge[0]], parent[edge[1]]
			if own == other {
				joined[own]++
				continue
			}
			span[kept] = [2]uint32{own, other}
			kept++
		}
		t.spans[from+i] = span[:kept]
	}
}
