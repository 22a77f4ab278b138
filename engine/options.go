package engine

import (
	"cmp"
	"fmt"

	"github.com/penumbra-graph/penumbra/kernels"
)

// The values that zero Options stand for, and the limits of others.
const (
	DefaultAlpha     = 0.6
	DefaultFuzzifier = 2
	DefaultTolerance = 0.001
	DefaultThreshold = 0.25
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
	// Alpha, from 0 to 1, is the share of the structural similarity in the
	// combined one; set it as new(0.4). Nil means 0.6, or the weights alone on a
	// weighted graph whose common neighbours are no more than chance gives.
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
	// Seed picks the order in which vertices are visited.
	Seed uint64

	// Workers limits the goroutines; zero means GOMAXPROCS. Each costs about 4
	// bytes a vertex. Neither it nor Kernels changes the result.
	Workers int
	Kernels kernels.Level
	// Progress, if set, is told of each step, on the goroutine that called Cluster.
	Progress func(Progress)
}

// Phase is a stage of the method.
type Phase uint8

// The phases, in order.
const (
	PhaseSimilarity Phase = iota
	PhaseSeeds
	PhaseRounds
	PhaseFinish
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	return [...]string{"similarity", "seeds", "rounds", "finish"}[min(p, PhaseFinish)]
}

// Progress announces a step: a rung of the seeds or a fuzzy round, counted from
// 0 in each phase. How many there will be is not known ahead.
type Progress struct {
	Phase Phase
	Step  int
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
	case o.Workers < 0 || o.Workers > MaxWorkers:
		return &OptionError{"Workers", o.Workers, fmt.Sprint("from 0 to ", MaxWorkers)}
	}
	return nil
}
