package kernels

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A synctest bubble fails if a goroutine outlives it, and its Sleep lasts until
// every helper sleeps too.
func TestForVisitsEachIndexOnceAndLeavesNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, workers := range []int{1, 2, 7} {
			m, _ := NewMachine(Scalar, workers)
			for range 2 {
				err := m.Run(t.Context(), func() {
					for n := range 100 {
						visits := make([]int, n)
						m.For(n, 1+n%7, func(_ *Worker, from, to int) {
							for i := from; i < to; i++ {
								visits[i]++
							}
						})
						if slices.ContainsFunc(visits, func(count int) bool { return count != 1 }) {
							t.Errorf("%d workers: visits are %v", workers, visits)
						}
						if n == 50 {
							time.Sleep(time.Second)
						}
					}
				})
				if err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func TestCancellingAbandonsTheWork(t *testing.T) {
	for _, workers := range []int{1, 4} {
		m, _ := NewMachine(Scalar, workers)
		ctx, cancel := context.WithCancel(t.Context())
		var chunks atomic.Int64
		err := m.Run(ctx, func() {
			m.For(1000, 1, func(*Worker, int, int) {
				cancel()
				chunks.Add(1)
			})
			t.Error("For returned after cancelling")
		})
		if !errors.Is(err, context.Canceled) || chunks.Load() > int64(workers) {
			t.Errorf("%d workers: %v after %d chunks", workers, err, chunks.Load())
		}
	}
}
