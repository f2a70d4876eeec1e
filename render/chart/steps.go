package chart

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"
)

// A chart can have millions of points. Work on them goes through these helpers, which leave it
// unfinished once a context ends; whoever began the work then reports the context's error.

const stepsBetweenChecks = 1 << 10

// until is slices.All, for as long as ctx lasts.
func until[T any](ctx context.Context, items []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i, item := range items {
			if i%stepsBetweenChecks == 0 && ctx.Err() != nil || !yield(i, item) {
				return
			}
		}
	}
}

// rising returns the indexes of keys in the keys' order, and equal keys' in their own.
func rising(ctx context.Context, keys []float64) []int {
	if ctx.Err() != nil {
		return nil
	}
	rows := make([]int, len(keys))
	for i := range rows {
		rows[i] = i
	}
	steps, ended := 0, false
	slices.SortFunc(rows, func(a, b int) int {
		if steps++; ended || steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			ended = true
			return 0 // What is all equal is sorted at a glance.
		}
		return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b)
	})
	return rows
}

// writerUntil stops an encoder.
type writerUntil struct {
	ctx context.Context
	io.Writer
}

func (w writerUntil) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}
