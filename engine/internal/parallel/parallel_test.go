package parallel

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
)

func TestStepsCoverTheRangeUntilAnInterrupt(t *testing.T) {
	const rows = 5*StepRows + 1
	for _, interruptAt := range []int{2 * StepRows, rows} {
		ctx, cancel := context.WithCancel(t.Context())
		reached := 0
		for from, to := range Steps(ctx, 0, rows) {
			if from != reached {
				t.Errorf("a step starts at %d, and the last ended at %d", from, reached)
			}
			if reached = to; reached == interruptAt {
				cancel()
			}
		}
		if cancel(); reached != interruptAt {
			t.Errorf("the steps went to %d, want %d", reached, interruptAt)
		}
	}
}

func TestNoTaskStartsAfterAnInterrupt(t *testing.T) {
	for _, workers := range []int{1, 4} {
		ctx, cancel := context.WithCancel(t.Context())
		var started atomic.Int64
		err := For(ctx, workers, 1000, func(int, int) error {
			started.Add(1)
			cancel()
			return nil
		})
		if !errors.Is(err, context.Canceled) || started.Load() > int64(workers) {
			t.Errorf("%d workers started %d tasks, and gave %v", workers, started.Load(), err)
		}
	}
}
