package engine

import (
	"container/heap"
	"slices"

	"github.com/penumbra-graph/penumbra/kernels"
)

// mergeStep joins the cluster from to the cluster into, or sets it aside if it
// is a whole component and into is nowhere. Clusters go by one of their nodes.
type mergeStep struct {
	from, into uint32
	link       float64
}

// merger merges the lightest cluster, again and again, into the one that it is
// most tied to per unit of volume. Only the lighter side's arcs are read, so all
// merges together cost O(arcs log nodes).
type merger struct {
	root, next     []uint32 // next links each cluster's nodes in a ring
	weight, volume []float64
	link           []float64 // zero between steps
	touched        []uint32
	queue          weightQueue
}

// plan merges the nodes of l while more says so, given how many clusters are
// left and the least weight among them.
func (m *merger) plan(machine *kernels.Machine, l *level, weight func(v uint32) float64, more func(left int, lightest float64) bool) (steps []mergeStep) {
	n := l.count()
	m.root, m.next, m.link = identity(m.root, n), identity(m.next, n), kernels.Zeroed(m.link, n)
	m.volume, m.weight, m.queue = append(m.volume[:0], l.volume...), kernels.Resize(m.weight, n), m.queue[:0]
	for v := range uint32(n) {
		if m.weight[v] = weight(v); l.volume[v] > 0 {
			m.queue = append(m.queue, queued{m.weight[v], v})
		}
	}
	heap.Init(&m.queue)
	for len(m.queue) > 0 {
		lightest := &m.queue[0]
		from := lightest.cluster
		if lightest.weight < m.weight[from] { // it grew since it was queued
			lightest.weight = m.weight[from]
			heap.Fix(&m.queue, 0)
			continue
		}
		if !more(len(m.queue), lightest.weight) {
			break
		}
		machine.Poll()
		heap.Pop(&m.queue)
		step := m.closest(&l.graph, from)
		if steps = append(steps, step); step.into != nowhere {
			m.root[from] = step.into
			m.next[from], m.next[step.into] = m.next[step.into], m.next[from]
			m.weight[step.into] += m.weight[from]
			m.volume[step.into] += m.volume[from]
		}
	}
	return steps
}

func (m *merger) closest(g *kernels.Graph, from uint32) mergeStep {
	m.touched = m.touched[:0]
	for v := m.next[from]; ; v = m.next[v] {
		neighbors, weights := g.Row(v)
		for k, neighbor := range neighbors {
			if cluster := findRoot(m.root, neighbor); cluster != from {
				if m.link[cluster] == 0 {
					m.touched = append(m.touched, cluster)
				}
				m.link[cluster] += float64(weights[k])
			}
		}
		if v == from {
			break
		}
	}
	best := mergeStep{from: from, into: nowhere}
	for _, cluster := range m.touched {
		if best.into == nowhere || m.link[cluster]/m.volume[cluster] > best.link/m.volume[best.into] {
			best.into, best.link = cluster, m.link[cluster]
		}
		m.link[cluster] = 0
	}
	return best
}

func findRoot(root []uint32, v uint32) uint32 {
	for root[v] != v {
		root[v] = root[root[v]]
		v = root[v]
	}
	return v
}

// replay makes p the candidate of l's nodes after the steps. The clusters that
// were set aside come last, by falling weight.
func (m *merger) replay(l *level, steps []mergeStep, p *candidate) {
	n := l.count()
	m.root, m.next = identity(m.root, n), kernels.Zeroed(m.next, n)
	const aside = 1
	for _, step := range steps {
		if step.into == nowhere {
			m.next[step.from] = aside
		} else {
			m.root[step.from] = step.into
		}
	}
	number, count := m.next, uint32(0)
	for v := range uint32(n) {
		if m.root[v] == v && l.volume[v] > 0 && number[v] != aside {
			number[v], count = count, count+1
		}
	}
	p.aside = 0
	for _, step := range slices.Backward(steps) {
		if step.into == nowhere {
			number[step.from], count, p.aside = count, count+1, p.aside+1
		}
	}

	p.labels = kernels.Resize(p.labels, n)
	p.reset(int(count))
	for v := range uint32(n) {
		if p.labels[v] = nowhere; l.volume[v] > 0 {
			label := number[findRoot(m.root, v)]
			p.labels[v] = label
			p.volume[label] += l.volume[v]
			p.inner[label] += l.innerOf(int(v))
			p.size[label] += l.sizeOf(v)
		}
	}
	for _, step := range steps {
		p.inner[p.labels[step.from]] += 2 * step.link
	}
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

// Pop drops the last item; plan has read it already.
func (q *weightQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
