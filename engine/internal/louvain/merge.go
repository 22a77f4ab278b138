package louvain

import (
	"container/heap"
	"iter"
	"slices"

	"github.com/penumbra-graph/penumbra/engine/internal/partition"
	"github.com/penumbra-graph/penumbra/kernels"
)

// Merger merges the lightest cluster, again and again, into the one that it is
// most tied to per unit of volume. Only the lighter side's arcs are read, so all
// merges together cost O(arcs log nodes).
type Merger struct {
	root, next     []uint32 // next links each cluster's nodes in a ring
	weight, volume []float64
	inner          []float64
	link           []float64 // zero between steps
	touched, aside []uint32
	queue          weightQueue
}

// Merge merges the nodes of l while more says so, given how many clusters are left and
// the least weight among them. A cluster that is tied to none is set aside. It writes
// the outcome to p, without sizes, and returns how many clusters are not set aside:
// these come first, and the others by falling weight.
func (m *Merger) Merge(machine *kernels.Machine, l *Level, weight []float64, more func(left int, lightest float64) bool, p *partition.Partition) (kept int) {
	n := l.Count()
	m.root, m.next, m.link = kernels.Identity(m.root, n), kernels.Identity(m.next, n), kernels.Zeroed(m.link, n)
	m.volume, m.weight, m.inner = kernels.Clone(m.volume, l.Volume), kernels.Clone(m.weight, weight), kernels.Zeroed(m.inner, n)
	copy(m.inner, l.Inner)
	m.queue, m.aside = m.queue[:0], m.aside[:0]
	for v := range uint32(n) {
		if l.Volume[v] > 0 {
			m.queue = append(m.queue, queued{weight[v], v})
		}
	}
	heap.Init(&m.queue)
	for len(m.queue) > 0 {
		lightest := &m.queue[0]
		if from := lightest.cluster; lightest.weight < m.weight[from] { // it grew since it was queued
			lightest.weight = m.weight[from]
			heap.Fix(&m.queue, 0)
		} else if more(len(m.queue), lightest.weight) {
			machine.Poll()
			heap.Pop(&m.queue)
			m.join(&l.Graph, from)
		} else {
			break
		}
	}

	p.Reset(0)
	p.Labels = kernels.Resize(p.Labels, n)
	for v := range p.Labels {
		p.Labels[v] = partition.Nowhere
	}
	for _, left := range m.queue {
		m.label(left.cluster, p)
	}
	for _, cluster := range slices.Backward(m.aside) {
		m.label(cluster, p)
	}
	return len(m.queue)
}

// join merges a cluster into the one that it is most tied to, or sets it aside.
func (m *Merger) join(g *kernels.Graph, from uint32) {
	m.touched = m.touched[:0]
	for v := range m.nodes(from) {
		neighbors, weights := g.Row(v)
		for k, neighbor := range neighbors {
			cluster := kernels.FindRoot(m.root, neighbor)
			if m.link[cluster] == 0 {
				m.touched = append(m.touched, cluster)
			}
			m.link[cluster] += float64(weights[k])
		}
	}
	into, link := from, 0.0
	for _, cluster := range m.touched {
		if cluster != from && m.link[cluster]/m.volume[cluster] > link/m.volume[into] {
			into, link = cluster, m.link[cluster]
		}
		m.link[cluster] = 0
	}
	if into == from {
		m.aside = append(m.aside, from)
		return
	}
	m.root[from], m.next[from], m.next[into] = into, m.next[into], m.next[from]
	m.weight[into], m.volume[into], m.inner[into] = m.weight[into]+m.weight[from], m.volume[into]+m.volume[from], m.inner[into]+m.inner[from]+2*link
}

func (m *Merger) nodes(cluster uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for v := m.next[cluster]; yield(v) && v != cluster; {
			v = m.next[v]
		}
	}
}

func (m *Merger) label(cluster uint32, p *partition.Partition) {
	for v := range m.nodes(cluster) {
		p.Labels[v] = uint32(p.Count())
	}
	p.Add(m.volume[cluster], m.inner[cluster], 0)
}

type queued struct {
	weight  float64
	cluster uint32
}

// weightQueue is a heap of clusters, lightest first.
type weightQueue []queued

func (q weightQueue) Len() int      { return len(q) }
func (q weightQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q weightQueue) Less(i, j int) bool {
	return q[i].weight < q[j].weight || (q[i].weight == q[j].weight && q[i].cluster < q[j].cluster)
}
func (q *weightQueue) Push(item any) { *q = append(*q, item.(queued)) }

// Pop drops the last item; Merge has read it already.
func (q *weightQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

// Rehome keeps only the first so many clusters of p. Any other joins the lightest of
// those or, if it has under a tenth of that volume, is left out.
func Rehome(p *partition.Partition, kept int) {
	homes, queue := kernels.Identity(nil, p.Count()), make(weightQueue, kept)
	for cluster := range queue {
		queue[cluster] = queued{p.Volume[cluster], uint32(cluster)}
	}
	heap.Init(&queue)
	least := queue[0].weight / 10
	for cluster := kept; cluster < p.Count(); cluster++ {
		homes[cluster] = partition.Nowhere
		if p.Volume[cluster] >= least {
			homes[cluster], queue[0].weight = queue[0].cluster, queue[0].weight+p.Volume[cluster]
			heap.Fix(&queue, 0)
		}
	}
	p.Relabel(homes)
	p.CountSizes(kept)
}
