package parallel

import (
	"context"
	"iter"
)

// StepRows is how many rows a long loop works on between looks for an interrupt.
const StepRows = 1 << 15

// Steps cuts the range [from, to) into steps, and leaves out the rest once ctx is cancelled. So
// the caller must ask ctx before it trusts the work. A range of one step never looks at ctx.
func Steps(ctx context.Context, from, to int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for at := from; at < to && (at == from || ctx.Err() == nil) && yield(at, min(to, at+StepRows)); at += StepRows {
		}
	}
}
