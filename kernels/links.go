package kernels

// Graph is a graph of similarities. The arcs of node v are at the indices
// Starts[v] to Ends[v]-1 of Neighbors and Weights; rows may lie in any order.
// Weights are positive whole numbers.
type Graph struct {
	Starts, Ends []int64
	Neighbors    []uint32
	Weights      []float32
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.Starts) }

// Row returns the arcs of node v.
func (g *Graph) Row(v uint32) ([]uint32, []float32) {
	start, end := g.Starts[v], g.Ends[v]
	return g.Neighbors[start:end], g.Weights[start:end]
}

// Batch returns how many rows of average length make a batch whose buffers
// stay in the first-level cache.
func (g *Graph) Batch() int {
	const batchArcs = 2048
	return 1 + int(batchArcs*int64(g.Nodes())/int64(len(g.Neighbors)+8*g.Nodes()+1))
}

// Rows is a batch of sparse rows: row i is at the indices Bounds[i] to
// Bounds[i+1]-1 of Keys and Values.
type Rows struct {
	Bounds []int
	Keys   []uint32
	Values []float32
}

// overrun is the room after a batch that vector routines may read and write.
const overrun = 16

// Row returns row i.
func (r *Rows) Row(i int) ([]uint32, []float32) {
	start, end := r.Bounds[i], r.Bounds[i+1]
	return r.Keys[start:end], r.Values[start:end]
}

func (r *Rows) rows() int    { return len(r.Bounds) - 1 }
func (r *Rows) entries() int { return r.Bounds[r.rows()] }

func (r *Rows) resize(rows, entries int) {
	r.Bounds = Resize(r.Bounds, rows+1)
	r.Bounds[0] = 0
	r.Keys = Resize(r.Keys, entries+overrun)
	r.Values = Resize(r.Values, entries+overrun)
}

// Arcs returns a row for each of the nodes: the label of each neighbour, and
// the weight of the arc to it. A whole batch is fetched before any of it is
// used, so that its cache misses overlap.
func (w *Worker) Arcs(g *Graph, labels, nodes []uint32) *Rows {
	w.locate(g, nodes)
	return w.fetch(g, labels)
}

// locate sets w.starts and the bounds of w.arcs, and returns the number of arcs.
func (w *Worker) locate(g *Graph, nodes []uint32) int {
	w.starts = Resize(w.starts, len(nodes)+lookAhead)
	w.arcs.Bounds = Resize(w.arcs.Bounds, len(nodes)+1)
	starts, ends, total := w.starts[:len(nodes)], w.arcs.Bounds[1:][:len(nodes)], 0
	for i, v := range nodes {
		starts[i] = g.Starts[v]
		total += int(g.Ends[v] - starts[i])
		ends[i] = total
	}
	w.arcs.Bounds[0] = 0
	return total
}

func (w *Worker) fetch(g *Graph, labels []uint32) *Rows {
	w.arcs.resize(w.arcs.rows(), w.arcs.entries())
	w.gatherArcs(g, labels, w.starts[:w.arcs.rows()], &w.arcs)
	return &w.arcs
}

// lookAhead is how many rows ahead the vector routines prefetch. The lists
// that they read have that much spare room.
const lookAhead = 16

// gatherArcs fills row i of out from the arcs that begin at starts[i].
func gatherArcs(g *Graph, labels []uint32, starts []int64, out *Rows) {
	for i, start := range starts {
		keys, values := out.Row(i)
		neighbors, weights := g.Neighbors[start:][:len(keys)], g.Weights[start:][:len(keys)]
		for k, neighbor := range neighbors {
			keys[k], values[k] = labels[neighbor], weights[k]
		}
	}
}

// Links returns a row for each of the nodes: the clusters among its
// neighbours, in order of first appearance, and its total weight to each.
// Labels are below clusters.
func (w *Worker) Links(g *Graph, labels, nodes []uint32, clusters int) *Rows {
	return w.sumByKey(w.Arcs(g, labels, nodes), clusters)
}

// GroupLinks is Links with a row for each group of nodes. Group i is
// nodes[bounds[i]:bounds[i+1]].
func (w *Worker) GroupLinks(g *Graph, labels, nodes []uint32, bounds []int, clusters int) *Rows {
	first := bounds[0]
	arcs := w.Arcs(g, labels, nodes[first:bounds[len(bounds)-1]])
	w.expandedEnds = Resize(w.expandedEnds, len(bounds))
	for i, bound := range bounds {
		w.expandedEnds[i] = arcs.Bounds[bound-first]
	}
	arcs.Bounds = append(arcs.Bounds[:0], w.expandedEnds...)
	return w.sumByKey(arcs, clusters)
}

// sumByKey merges the equal keys of each row. Values are cut to whole numbers
// of at least 1, summed exactly, and rounded once.
func (w *Worker) sumByKey(in *Rows, keys int) *Rows {
	w.links.resize(in.rows(), in.entries())
	for row := w.tallyShort(in, &w.links, 0); row < in.rows(); row = w.tallyShort(in, &w.links, row+1) {
		if len(w.tally.narrow) < keys+overrun {
			w.tally.narrow = Resize[int32](nil, keys+overrun)
		}
		if !w.tallyLong(in, &w.links, row, w.tally.narrow) {
			w.tally.row(in, &w.links, row, keys)
		}
	}
	return &w.links
}

// tally sums a row in a table with a place for each key, zero between rows.
type tally struct {
	sums   []int64
	narrow []int32 // for tallyLong
}

func (t *tally) row(in, out *Rows, row, keyLimit int) {
	if len(t.sums) < keyLimit {
		t.sums = make([]int64, keyLimit)
	}
	keys, values := in.Row(row)
	at, count := out.Bounds[row], 0
	sums, distinct, values := t.sums, out.Keys[at:], values[:len(keys)]
	for k, key := range keys {
		sum := sums[key]
		sums[key] = sum + max(int64(values[k]), 1)
		distinct[count] = key
		count += int(uint64(sum-1) >> 63)
	}
	totals := out.Values[at:][:count]
	for k, key := range distinct[:count] {
		totals[k], sums[key] = float32(sums[key]), 0
	}
	out.Bounds[row+1] = at + count
}
