package store

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// tailParts is how many small segments gather at the end of a table before they are merged.
const tailParts = 8

// tidy reclaims a table's dead rows and columns, and merges its small segments, as it is committed.
// A segment is rewritten only when at least half of it, or of its file, is waste; so the work done
// is in proportion to the changes made.
func (tx *Tx) tidy(ctx context.Context, t *Table) (*Table, error) {
	liveInFile := map[*file]int64{}
	for _, p := range t.parts {
		liveInFile[p.home] += t.liveBytes(p)
	}
	isWasteful := func(p part) bool {
		return 2*t.liveBytes(p) < p.bytes() || p.home != nil && 2*liveInFile[p.home] < p.home.size
	}
	var parts []part
	tx.writer.start(tx, t.Schema.Columns)
	for from := 0; from < len(t.parts); {
		to := from
		for to < len(t.parts) && isWasteful(t.parts[to]) {
			to++
		}
		rewritten, err := tx.rewrite(ctx, t, t.parts[from:to])
		if err != nil {
			return nil, err
		}
		from = min(to+1, len(t.parts))
		parts = append(append(parts, rewritten...), t.parts[to:from]...)
	}
	return tx.mergeTail(ctx, t.withParts(parts), 0)
}

// liveBytes estimates how much of a segment the table still needs.
func (t *Table) liveBytes(p part) (bytes int64) {
	for _, b := range p.blocks {
		if b.id == numberColumn || t.Schema.Position(b.id) >= 0 {
			bytes += b.bytes
		}
	}
	return bytes * int64(p.liveRows()) / int64(p.rows)
}

// mergeTail merges the last parts, from lowest on, if there are enough of them in which none is
// larger than all that follow it. Each row is thus merged a logarithmic number of times.
func (tx *Tx) mergeTail(ctx context.Context, t *Table, lowest int) (*Table, error) {
	from, rows, bytes := len(t.parts), 0, int64(0)
	for i := len(t.parts) - 1; i >= lowest; i-- {
		p := t.parts[i]
		if bytes += t.liveBytes(p); rows+p.liveRows() > segmentRows || bytes > tx.writer.byteLimit() {
			break
		}
		if p.liveRows() <= rows {
			from = i
		}
		rows += p.liveRows()
	}
	if len(t.parts)-from < tailParts {
		return t, nil
	}
	tx.writer.start(tx, t.Schema.Columns)
	merged, err := tx.rewrite(ctx, t, t.parts[from:])
	return t.withParts(append(slices.Clone(t.parts[:from]), merged...)), err
}

// rewrite copies the live rows of some adjacent parts into as few as it can. They keep their numbers.
func (tx *Tx) rewrite(ctx context.Context, t *Table, parts []part) (rewritten []part, err error) {
	if len(parts) == 0 {
		return nil, nil
	}
	e, width := &tx.writer.encoder, len(t.Schema.Columns)
	var numbers vector.Vector
	flush := func(full bool) error {
		first := numbers.Ints[0]
		g, err := e.finish(ctx, gappedNumbers(&numbers), full)
		rewritten = append(rewritten, part{rowGroup: g, first: first})
		numbers.Reset(vector.Ints)
		return err
	}
	err = t.eachBatch(ctx, parts, positionsUpTo(width+1), func(_ *cursor, batch *vector.Batch) error {
		if e.rows+batch.Rows > segmentRows {
			if err := flush(true); err != nil {
				return err
			}
		}
		numbers.Append(batch.Columns[width])
		full, err := e.append(ctx, &vector.Batch{Columns: batch.Columns[:width], Rows: batch.Rows})
		if err == nil && full {
			err = flush(true)
		}
		return err
	})
	if err == nil && e.rows > 0 {
		err = flush(false)
	}
	return rewritten, err
}

func positionsUpTo(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// gappedNumbers encodes ascending row numbers as distances from the first, unless there are no gaps.
func gappedNumbers(numbers *vector.Vector) *segment.Column {
	first, n := numbers.Ints[0], numbers.Len()
	if numbers.Ints[n-1]-first == int64(n-1) {
		return nil
	}
	for i := range numbers.Ints {
		numbers.Ints[i] -= first
	}
	var b segment.Builder
	b.Start(types.Number, n)
	b.Append(numbers)
	return b.Finish()
}

// eachBatch visits the live rows of some parts, in order.
func (t *Table) eachBatch(ctx context.Context, parts []part, positions []int, visit func(*cursor, *vector.Batch) error) error {
	c := t.newCursor(positions)
	batch := &vector.Batch{Columns: make([]*vector.Vector, len(positions))}
	for _, p := range parts {
		for c.moveTo(p, 0, p.rows, nil); ; {
			if batch.Rows = c.next(config.MaxBatchRows); batch.Rows == 0 {
				break
			}
			err := ctx.Err()
			for i := 0; i < len(positions) && err == nil; i++ {
				batch.Columns[i], err = c.column(i, nil)
			}
			if err == nil {
				err = visit(c, batch)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
