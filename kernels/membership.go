package kernels

const (
	// MaxMemberships is the most clusters that a vertex belongs to.
	MaxMemberships = 8
	// PullScale is the value of a centre weight of 1 in a Pull. It keeps the
	// precision of products that are cut to whole numbers.
	PullScale = 64
	// Cutoff is the share of a vertex's top membership under which others are dropped.
	Cutoff = 0.02

	minChance = 1e-12
	// sumLanes partial sums fix the order of additions at every level.
	sumLanes = 8
)

// Pull is a vertex's weight t in the centre of each of its clusters, times
// PullScale. Positive weights come first and zeros fill the rest. It is one
// cache line, and vertices with equal weights can share it.
type Pull struct {
	Clusters [MaxMemberships]uint32
	Weights  [MaxMemberships]float32
}

// Model is the frozen state that memberships are computed from.
type Model struct {
	Graph *Graph
	// Strength is each vertex's d, the sum of its row, and Total their sum T.
	Strength []float64
	Total    float64
	// Pulls[PullOf[v]] is the pull of vertex v.
	PullOf []uint32
	Pulls  []Pull
	// Reach is sum_l t_il d_l / T for each cluster i.
	Reach []float32
	// Power is p = 1/(m-1).
	Power float32
	// MaxChance, under 1, bounds the share that chance may explain.
	MaxChance float32
	// Mixing is mu, the share of similarity that lies between clusters.
	Mixing float32
	// A runner-up is asked for at most the evidence Bar + BarSlope * (largest s).
	Bar      float32
	BarSlope float32
	// Counted, if set, has the edges that count towards a degree; otherwise all do.
	Counted *Topology
}

// Degree returns the number of edges of v.
func (m *Model) Degree(v uint32) float32 {
	if m.Counted != nil {
		return float32(m.Counted.Degree(v))
	}
	return float32(m.Graph.Ends[v] - m.Graph.Starts[v])
}

// Grades are the clusters that one vertex belongs to, in no useful order.
type Grades struct {
	Clusters []uint32
	// Degrees are in proportion to u, from Cutoff to 1.
	Degrees []float32
	// Similarities are s.
	Similarities []float32
	// Top is the largest s, and Mass is the sum of (s/Top)^p over all clusters.
	// Top is 0, with no clusters, if no s is positive.
	Top, Mass float32
}

// subject is what grade needs to know of a vertex, and what it finds out.
type subject struct {
	perLink   float32 // 1 / (PullScale d)
	ownReach  float32 // d / (PullScale T)
	degree    float32
	pull      uint32
	top, mass float32
}

// graded holds the memberships that passed the cutoff, with u as values.
type graded struct {
	Rows
	similarities []float32
	// Per candidate of the vertex in hand.
	similarity, evidence []float32
}

// Grade is the membership kernel. For each of the vertices j, which must have
// neighbours, and each cluster i among them, it computes
//
//	share    = sum_l C_jl t_il / d_j
//	chance   = min(Reach_i - d_j t_ij / T, MaxChance)
//	s        = max(0, share - chance) / (1 - chance)
//	evidence = deg_j (share ln(share/lambda) - share + lambda),  lambda = mu chance
//	u        ~ s^p exp(min(0, evidence - bar))
//
// where bar is the smaller of what the model asks and the evidence of the
// cluster with the largest s. Grades reads the answers.
func (w *Worker) Grade(model *Model, vertices []uint32) {
	arcs := w.Arcs(model.Graph, model.PullOf, vertices)
	w.expanded.resize(len(vertices), arcs.entries()*MaxMemberships)
	w.expandedEnds = Resize(w.expandedEnds, arcs.entries()+1)
	w.expand(arcs, model.Pulls, &w.expanded, w.expandedEnds)
	w.subjects = Resize(w.subjects, len(vertices))
	perReach := 1 / (PullScale * model.Total)
	for i, v := range vertices {
		w.expanded.Bounds[i+1] = w.expandedEnds[arcs.Bounds[i+1]]
		strength := model.Strength[v]
		w.subjects[i] = subject{
			perLink:  1 / float32(PullScale*strength),
			ownReach: float32(strength * perReach),
			degree:   model.Degree(v),
			pull:     model.PullOf[v],
		}
	}

	links := w.sumByKey(&w.expanded, len(model.Reach))
	out, room := &w.graded, links.entries()+overrun
	out.resize(len(vertices), links.entries())
	out.similarities = Resize(out.similarities, room)
	out.similarity, out.evidence = Resize(out.similarity, room), Resize(out.evidence, room)
	w.grade(links, w.subjects, model, out)
}

// Grades returns the answer for the i-th vertex of the last call of Grade.
func (w *Worker) Grades(i int) *Grades {
	from, answer := &w.graded, &w.grades
	start, end := from.Bounds[i], from.Bounds[i+1]
	answer.Clusters, answer.Degrees, answer.Similarities = from.Keys[start:end], from.Values[start:end], from.similarities[start:end]
	answer.Top, answer.Mass = w.subjects[i].top, w.subjects[i].mass
	return answer
}

// expand turns each arc, keyed by its neighbour's pull, into an entry for each
// cluster of that pull. The entries of the first k arcs end at ends[k].
func expand(arcs *Rows, pulls []Pull, out *Rows, ends []int) {
	keys, values, at := out.Keys, out.Values[:len(out.Keys)], 0
	ends[0] = 0
	for k, key := range arcs.Keys[:arcs.entries()] {
		pull, similarity := &pulls[key], arcs.Values[k]
		for i := 0; i < MaxMemberships && pull.Weights[i] > 0; i++ {
			keys[at], values[at] = pull.Clusters[i], similarity*pull.Weights[i]
			at++
		}
		ends[k+1] = at
	}
}

// grade applies the formulas of Grade to each subject's row of links.
func grade(links *Rows, subjects []subject, model *Model, out *graded) {
	kept := 0
	for row := range subjects {
		vertex := &subjects[row]
		clusters, sums := links.Row(row)
		similarity, evidence := out.similarity[:len(clusters)], out.evidence[:len(clusters)]
		var top, topEvidence float32
		for k, cluster := range clusters {
			share := float32(sums[k] * vertex.perLink)
			chance := model.Reach[cluster] - float32(model.Pulls[vertex.pull].weight(cluster)*vertex.ownReach)
			chance = min(max(chance, minChance), model.MaxChance)
			if similarity[k] = (share - chance) / (1 - chance); similarity[k] <= 0 {
				continue
			}
			lambda := float32(model.Mixing * chance)
			evidence[k] = vertex.degree * (float32(share*Log(share/lambda)) - share + lambda)
			if similarity[k] > top || (similarity[k] == top && evidence[k] > topEvidence) {
				top, topEvidence = similarity[k], evidence[k]
			}
		}

		bar := min(model.Bar+float32(model.BarSlope*top), max(topEvidence, 0))
		var lanes [sumLanes]float32
		for k, s := range similarity {
			if s <= 0 {
				continue
			}
			degree := s / top
			if model.Power != 1 {
				degree = exp32(float32(model.Power * Log(degree)))
			}
			lanes[k%sumLanes] += degree
			if degree < Cutoff {
				continue
			}
			if degree *= exp32(min(evidence[k]-bar, 0)); degree >= Cutoff {
				out.Keys[kept], out.Values[kept], out.similarities[kept] = clusters[k], degree, s
				kept++
			}
		}
		vertex.top = top
		vertex.mass = ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
		out.Bounds[row+1] = kept
	}
}

func (p *Pull) weight(cluster uint32) float32 {
	for i := 0; i < MaxMemberships && p.Weights[i] > 0; i++ {
		if p.Clusters[i] == cluster {
			return p.Weights[i]
		}
	}
	return 0
}
