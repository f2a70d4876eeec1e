package vector

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/types"
)

// Concat joins flat batches into one, with room for a row more. It takes their columns from
// them as it goes, so that their memory can be collected.
func Concat(ctx context.Context, kinds []types.Kind, batches []*Batch, workers int) (*Batch, error) {
	whole := &Batch{Columns: make([]*Vector, len(kinds))}
	for _, b := range batches {
		whole.Rows += b.Rows
	}
	return whole, parallel.For(ctx, parallel.WorkersFor(whole.Rows, workers), len(kinds), func(_, c int) error {
		v, bytes := New(kinds[c]), 0
		for _, b := range batches {
			bytes += len(b.Columns[c].Bytes)
		}
		v.Reserve(whole.Rows+1, bytes)
		for _, b := range batches {
			if err := ctx.Err(); err != nil {
				return err
			}
			v.appendWhole(b.Columns[c])
			b.Columns[c] = nil
		}
		whole.Columns[c] = v
		return nil
	})
}

// appendWhole is Append for a vector whose bytes are its rows' and little else.
func (v *Vector) appendWhole(src *Vector) {
	if src.Form != Texts {
		v.Append(src)
		return
	}
	start, shift := len(v.Spans), NewSpan(len(v.Bytes), 0)
	v.Spans, v.Bytes = append(v.Spans, src.Spans...), append(v.Bytes, src.Bytes...)
	for i := range v.Spans[start:] {
		v.Spans[start+i] += shift
	}
	if v.HasNulls() || src.HasNulls() {
		copy(v.NullFlags()[start:], src.Nulls)
	}
}
