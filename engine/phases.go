package engine

import (
	"runtime/pprof"
	"time"
)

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

// Times are the durations of the phases.
type Times struct{ Similarity, Seeds, Rounds, Finish time.Duration }

var phaseLabels = func() (labels [PhaseFinish + 1]pprof.LabelSet) {
	for phase := range labels {
		labels[phase] = pprof.Labels("phase", Phase(phase).String())
	}
	return labels
}()

// timed announces a phase, labels its work for profiles, and adds up its time.
func (j *job) timed(phase Phase, work func()) {
	if j.opts.Progress != nil {
		j.opts.Progress(Progress{phase, 0})
	}
	start := time.Now()
	j.machine.Labelled(phaseLabels[phase], work)
	*[...]*time.Duration{&j.times.Similarity, &j.times.Seeds, &j.times.Rounds, &j.times.Finish}[phase] += time.Since(start)
}

// announcer returns what a stage tells its steps to, or nil if nobody listens.
func (j *job) announcer(phase Phase) func(step int) {
	progress := j.opts.Progress
	if progress == nil {
		return nil
	}
	return func(step int) { progress(Progress{phase, step}) }
}
