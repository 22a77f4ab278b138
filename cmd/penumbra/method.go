package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/penumbra-graph/penumbra/engine"
	"github.com/penumbra-graph/penumbra/kernels"
)

// methodFlags are the flags that become engine.Options.
type methodFlags struct {
	opts      engine.Options
	alpha     float64
	normalize string
	clusters  string
}

var flagOfOption = map[string]string{
	"Alpha": "alpha", "Fuzzifier": "fuzzifier", "Threshold": "threshold", "Tolerance": "tolerance",
	"MaxRounds": "max-rounds", "Workers": "workers", "Resolution": "resolution", "Density": "density", "MinSize": "min-size",
}

func (m *methodFlags) define(flags *pflag.FlagSet) {
	flags.StringVarP(&m.clusters, "clusters", "c", "", "make exactly `N` clusters, or the best number in MIN..MAX (default automatic)")
	flags.Float64Var(&m.opts.Resolution, "resolution", 0, "cluster at the resolution `R`, as Leiden does; larger gives smaller clusters")
	flags.Float64Var(&m.opts.Density, "density", 0, "find small groups of mean similarity `D` or more, and leave out the rest;\n"+
		"0.1 suits protein complexes")
	flags.IntVar(&m.opts.MinSize, "min-size", 0, "merge clusters of fewer than `N` vertices into their neighbours")
	flags.BoolVar(&m.opts.AllLevels, "levels", false, "list finer and coarser groupings, to choose one with -c or --resolution")
	flags.Float64Var(&m.alpha, "alpha", 0, "share `A` of common neighbours, against the weight, in the paper's similarity:\n"+
		"a sum of the two (default 0.6, in a product of the two)")
	flags.StringVar(&m.normalize, "normalize", "typical", "`HOW` to scale weights in the paper's similarity: by the typical one, or by the max")
	flags.Float64Var(&m.opts.Fuzzifier, "fuzzifier", engine.DefaultFuzzifier, "`M` above 1; larger gives softer memberships")
	flags.Float64Var(&m.opts.Threshold, "threshold", engine.DefaultThreshold,
		"share `T` of its top membership that puts a vertex on another boundary")
	flags.Float64Var(&m.opts.Tolerance, "tolerance", engine.DefaultTolerance, "stop once the objective moves by at most `E` of itself")
	flags.IntVar(&m.opts.MaxRounds, "max-rounds", engine.DefaultMaxRounds, "stop after `N` rounds at the latest")
	flags.Uint64Var(&m.opts.Seed, "seed", 0, "`N` picks the order of visits; the same seed gives the same bytes")
	flags.IntVar(&m.opts.Workers, "workers", 0, "use `N` threads (default all cores)")
	flags.TextVar(&m.opts.Kernels, "kernels", kernels.Auto, "force a `LEVEL`: scalar, avx2 or avx512")
}

// defineOnly defines some of the flags, and leaves the others at their defaults.
func (m *methodFlags) defineOnly(flags *pflag.FlagSet, names ...string) {
	var all pflag.FlagSet
	m.define(&all)
	for _, name := range names {
		flags.AddFlag(all.Lookup(name))
	}
}

func (m *methodFlags) options(flags *pflag.FlagSet) (engine.Options, error) {
	opts := m.opts
	if flags.Changed("alpha") {
		opts.Alpha = &m.alpha
	} else if flags.Changed("normalize") {
		opts.Alpha = new(engine.DefaultAlpha)
	}
	if flags.Changed("clusters") {
		var err error
		if opts.Clusters, opts.MaxClusters, err = parseCount(m.clusters); err != nil {
			return opts, err
		}
	}
	for name, value := range map[string]float64{"resolution": opts.Resolution, "density": opts.Density} {
		if flags.Changed(name) && value == 0 {
			return opts, fmt.Errorf("--%s is 0, but must be above 0", name)
		}
	}
	var known bool
	if opts.Normalization, known = map[string]engine.Normalization{"typical": engine.Typical, "max": engine.Maximum}[m.normalize]; !known {
		return opts, fmt.Errorf("--normalize is %q, but must be typical or max", m.normalize)
	}
	if err := opts.Validate(); err != nil {
		return opts, inFlagTerms(err)
	}
	_, err := opts.Kernels.Resolve()
	return opts, err
}

func parseCount(text string) (fewest, most int, err error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		to = from
	}
	fewest, fromErr := strconv.Atoi(from)
	most, toErr := strconv.Atoi(to)
	if fromErr != nil || toErr != nil || fewest < 1 || most < fewest {
		return 0, 0, fmt.Errorf("-c is %q, but must be a number from 1 up, or a range such as 2..10", text)
	}
	return fewest, most, nil
}

func inFlagTerms(err error) error {
	if invalid, ok := errors.AsType[*engine.OptionError](err); ok {
		return fmt.Errorf("--%s is %v, but must be %s", flagOfOption[invalid.Option], invalid.Value, invalid.Want)
	}
	return err
}
