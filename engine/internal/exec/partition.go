package exec

import (
	"math/bits"
	"slices"
	stdsort "sort"

	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/spill"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Every operator spills in one way: when its rows do not fit, it divides them on disk into
// parts that can be worked on alone, and runs itself on each. A part that still does not fit
// is divided again.
const (
	maxDepth = 4 // Here a part is taken to be indivisible, and may use all that is free.
	minParts = 4
	maxParts = 128
)

// allowance returns an operator's share of the budget: half of what the query has left, so
// that those downstream of it can work too.
func (x *execution) allowance(depth int) *mem.Budget {
	if depth >= maxDepth {
		return x.Budget
	}
	return x.Budget.Part((x.Budget.Limit() - x.Budget.Used()) / 2)
}

func shouldDivide(err error, depth int) bool {
	return depth < maxDepth && sqlerr.Is(err, sqlerr.OutOfMemory)
}

// partsFor returns how many parts to make of a store, as a power of two.
func (x *execution) partsFor(s *store, extraPerRow int64) int {
	needed := 4 * (s.flatBytes + extraPerRow*int64(s.rows)) / max(x.Budget.Limit()-x.Budget.Used()+s.account.Held(), 1)
	return min(maxParts, max(minParts, 1<<bits.Len64(uint64(needed))))
}

// router writes the part of each row of a flat batch.
type router func(b *vector.Batch, parts []uint16)

// partition writes rows to disk in n parts, each in the rows' order. The caller closes the file.
func (x *execution) partition(from feed, exprs []plan.Expr, n int, newRouter func() router) ([]*store, *spill.File, error) {
	file, parts := new(spill.File), make([]*store, n)
	for i := range parts {
		parts[i] = x.newStore(exprs, file)
		parts[i].spilled.Store(true)
	}
	blockBytes := min(128<<10, x.Budget.Limit()/int64(16*n*x.workers))
	return parts, file, x.fill(parts, from, func(w *filling) push {
		route, flat, scratch := newRouter(), vector.NewBatch(len(exprs)), make([]vector.Vector, len(exprs))
		rowsOf := make([]vector.Selection, n)
		var routes []uint16
		return func(b *vector.Batch) error {
			for c, column := range b.Columns {
				flat.Columns[c] = column.Flat(&scratch[c])
			}
			flat.Rows, routes = b.Rows, mem.Resize(routes, b.Rows)
			route(flat, routes)
			for row, part := range routes {
				rowsOf[part] = append(rowsOf[part], uint16(row))
			}
			for part, rows := range rowsOf {
				if len(rows) == 0 {
					continue
				}
				open, bytes := w.fillers[part].batch(), 0
				rowsOf[part], open.Rows = rows[:0], open.Rows+len(rows)
				for c, column := range open.Columns {
					vector.AppendRows(column, flat.Columns[c], rows)
					bytes += 8*open.Rows + len(column.Bytes)
				}
				if int64(bytes) >= blockBytes {
					if err := w.fillers[part].flush(w); err != nil {
						return err
					}
				}
			}
			return nil
		}
	})
}

// byHash routes rows by the keys at some places. Each depth mixes the hash anew, so that a
// part divides again, and so that a hash table of one part is not crowded into a corner.
func byHash(places []int, parts, depth int) func() router {
	return func() router {
		var hasher hashtab.Hasher
		keys := make([]*vector.Vector, len(places))
		return func(b *vector.Batch, routes []uint16) {
			for k, place := range places {
				keys[k] = b.Columns[place]
			}
			for row, hash := range hasher.Hash(keys, b.Rows) {
				routes[row] = uint16(scramble(hash+uint64(depth)) & uint64(parts-1))
			}
		}
	}
}

// byRange routes rows by ranges of an order, drawn from a sample of the store. Each odd part
// holds the rows that tie with one splitter, so that a frequent value cannot swell a range.
func (x *execution) byRange(s *store, by []sort.Key, ranges int) (newRouter func() router, parts int, err error) {
	const sampledBlocks, samplesPerRange = 64, 64
	columns := make([]int, len(by))
	for k, key := range by {
		columns[k] = key.Column
	}
	columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	sample, load := vector.NewBatch(len(s.exprs)), s.newLoader()
	for i := 0; i < len(s.blocks); i += 1 + len(s.blocks)/sampledBlocks {
		b, err := load(i)
		if err != nil {
			return nil, 0, err
		}
		var rows []uint32
		for row := 0; row < b.Rows; row += 1 + b.Rows*min(len(s.blocks), sampledBlocks)/(samplesPerRange*ranges) {
			rows = append(rows, uint32(row))
		}
		for _, place := range columns {
			vector.AppendRows(sample.Columns[place], b.Columns[place], rows)
		}
		sample.Rows += len(rows)
	}
	order, err := sort.Batch(x.ctx, sample, by, 1)
	if err != nil {
		return nil, 0, err
	}
	var splitters []int
	for i := 1; i < ranges; i++ {
		splitters = append(splitters, int(order[i*len(order)/ranges]))
	}
	splitters = slices.CompactFunc(splitters, func(a, b int) bool { return sort.Compare(by, sample, a, sample, b) == 0 })
	route := func(b *vector.Batch, routes []uint16) {
		for row := range routes {
			at, ties := stdsort.Find(len(splitters), func(i int) int { return sort.Compare(by, b, row, sample, splitters[i]) })
			routes[row] = uint16(2*at + mem.Bit(ties))
		}
	}
	return func() router { return route }, 2*len(splitters) + 1, nil
}
