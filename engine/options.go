package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/penumbra-graph/penumbra/kernels"
	"github.com/penumbra-graph/penumbra/sparse"
)

// The values that zero Options stand for, and the limits of others.
const (
	DefaultAlpha     = 0.6
	DefaultFuzzifier = 2
	DefaultTolerance = 0.001
	DefaultThreshold = sparse.DefaultThreshold
	DefaultMaxRounds = 50

	// MaxFuzzifier keeps u^m within the range of a float32.
	MaxFuzzifier = 20
	MaxWorkers   = 1024
)

// Normalization is a way to bring edge weights between 0 and 1.
type Normalization uint8

const (
	// Typical is w / (w + the typical weight). It survives outliers.
	Typical Normalization = iota
	// Maximum is w / (the largest weight).
	Maximum
)

// Options tune the method. The zero value of each field is its default.
type Options struct {
	// Alpha, from 0 to 1, is the share of the structural similarity in the paper's
	// combined one, C = alpha S + (1-alpha) w'; set it as new(0.4). Setting it, or
	// the Normalization Maximum, selects that formula. Otherwise S and the weight are
	// multiplied, which gives the paper's C at alpha = 0.6 if all weights are equal.
	Alpha         *float64
	Normalization Normalization
	// Fuzzifier is m, above 1 and at most 20. Larger values give softer memberships.
	Fuzzifier float64
	// Threshold, above 0 and at most 1, is the share of a vertex's largest
	// membership that puts it in a cluster's upper approximation.
	Threshold float64
	// Tolerance, between 0 and 1, ends the rounds once J moves by no more than
	// this share of itself.
	Tolerance float64
	// MaxRounds ends the rounds even if J still moves.
	MaxRounds int

	// PlainCentres leaves out the lower and upper centres, and PlainMemberships
	// the faster-rising membership. They serve to measure what those are worth.
	PlainCentres, PlainMemberships bool

	// Clusters asks for exactly that many clusters. With MaxClusters above it, each
	// number in that range is tried, and the one of least Index is kept.
	Clusters, MaxClusters int
	// Index scores the result for one number of a range; lower is better, and NaN
	// is undefined. Nil means the description length.
	Index func(context.Context, *Result) (float64, error)
	// Resolution, if above 0, takes the seeds from modularity at that resolution,
	// as Leiden does: larger values give smaller clusters.
	Resolution float64
	// Density, if above 0, asks for small dense groups such as protein complexes:
	// each member's mean similarity to the others is about this much or more. A
	// vertex that fits no group is unassigned. Try 0.1.
	Density float64
	// MinSize is the fewest vertices that a cluster may be the strongest of. A
	// smaller one joins its closest neighbour or, without any, is unassigned.
	MinSize int
	// AllLevels completes Result.Levels. It costs time and changes nothing else.
	AllLevels bool

	// Attributes, if set, describe the vertices. Those that tell clusters apart
	// take part in the memberships, and place vertices that have no edges.
	Attributes *sparse.Attributes

	// Seed picks the order in which vertices are visited.
	Seed uint64

	// Workers limits the goroutines; zero means GOMAXPROCS. Each costs about 8
	// bytes a vertex. Neither it nor Kernels changes the result.
	Workers int
	Kernels kernels.Level
	// Progress, if set, is told of each step, on the goroutine that called Cluster.
	Progress func(Progress)
}

// OptionError reports an option that is out of range.
type OptionError struct {
	// Option is the name of the field of Options.
	Option string
	Value  any
	Want   string
}

func (e *OptionError) Error() string {
	return fmt.Sprintf("option %s is %v, but must be %s", e.Option, e.Value, e.Want)
}

// WithDefaults returns o with its zero numbers replaced by their defaults.
func (o Options) WithDefaults() Options {
	o.Fuzzifier = cmp.Or(o.Fuzzifier, DefaultFuzzifier)
	o.Threshold = cmp.Or(o.Threshold, DefaultThreshold)
	o.Tolerance = cmp.Or(o.Tolerance, DefaultTolerance)
	o.MaxRounds = cmp.Or(o.MaxRounds, DefaultMaxRounds)
	return o
}

// Validate returns an *OptionError for the first option out of range. It takes
// zeros literally, so call it on the result of WithDefaults.
func (o Options) Validate() error {
	switch {
	case o.Alpha != nil && !(*o.Alpha >= 0 && *o.Alpha <= 1):
		return &OptionError{"Alpha", *o.Alpha, "from 0 to 1"}
	case o.Normalization > Maximum:
		return &OptionError{"Normalization", o.Normalization, "Typical or Maximum"}
	case !(o.Fuzzifier > 1 && o.Fuzzifier <= MaxFuzzifier):
		return &OptionError{"Fuzzifier", o.Fuzzifier, fmt.Sprint("above 1 and at most ", MaxFuzzifier)}
	case !(o.Threshold > 0 && o.Threshold <= 1):
		return &OptionError{"Threshold", o.Threshold, "above 0 and at most 1"}
	case !(o.Tolerance > 0 && o.Tolerance < 1):
		return &OptionError{"Tolerance", o.Tolerance, "above 0 and below 1"}
	case o.MaxRounds < 1:
		return &OptionError{"MaxRounds", o.MaxRounds, "at least 1"}
	case o.Clusters < 0:
		return &OptionError{"Clusters", o.Clusters, "at least 1, or 0 to choose it"}
	case o.MaxClusters != 0 && (o.Clusters == 0 || o.MaxClusters < o.Clusters):
		return &OptionError{"MaxClusters", o.MaxClusters, "the end of a range that starts at Clusters"}
	case o.Index != nil && o.Clusters == 0:
		return &OptionError{"Index", "set", "used with a range of Clusters"}
	case !(o.Resolution >= 0 && o.Resolution <= math.MaxInt32):
		return &OptionError{"Resolution", o.Resolution, fmt.Sprint("above 0 and at most ", math.MaxInt32)}
	case o.Resolution > 0 && o.Clusters > 0:
		return &OptionError{"Resolution", o.Resolution, "left out when the number of clusters is given"}
	case !(o.Density >= 0 && o.Density < 1):
		return &OptionError{"Density", o.Density, "above 0 and below 1"}
	case o.Density > 0 && (o.Clusters > 0 || o.Resolution > 0):
		return &OptionError{"Density", o.Density, "left out when the number of clusters or a resolution is given"}
	case o.MinSize < 0:
		return &OptionError{"MinSize", o.MinSize, "at least 0"}
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return &OptionError{"Workers", o.Workers, fmt.Sprint("from 0 to ", MaxWorkers)}
	}
	return nil
}
