package hashtab

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Missing is the number of a key that an Index does not hold.
const Missing = math.MaxUint32 - 2

// maxPackedRows is the most rows for which packed keys repay being indexed by one worker.
const maxPackedRows = 1 << 20

// Index is the distinct keys of a join's build side. It is immutable, and each worker
// searches it through its own Finder.
type Index struct {
	set        *rankSet // One of these four holds the keys.
	unique     *uniqueColumn
	packed     *packedSlots
	slots      *rowSlots
	packing    packing // If the set or the packed slots need one.
	distinct   int
	nullsMatch []bool
	useMemo    bool
}

// NewIndex indexes the rows of a flat batch of any length, which it keeps. It returns the
// number of each row's key, which is below the number of rows. A key with a NULL in a column
// whose NULLs do not match is Missing.
func NewIndex(ctx context.Context, keys *vector.Batch, nullsMatch []bool, settings config.Settings) (_ *Index, _ []uint32, err error) {
	x := &Index{nullsMatch: nullsMatch, useMemo: !settings.NoFastPaths}
	if len(nullsMatch) == 1 && !nullsMatch[0] && !settings.NoFastPaths {
		x.set = newRankSet(keys.Columns[0])
	}
	ids, workers := mem.Make[uint32](keys.Rows, keys.Rows), parallel.WorkersFor(keys.Rows/2, settings.WorkerCount())
	if x.set != nil {
		x.distinct = x.set.members
		finders := slices.Repeat([]Finder{{index: x}}, workers)
		return x, ids, eachPart(ctx, keys, workers, func(worker, from int, part *vector.Batch) {
			copy(ids[from:], finders[worker].numberAll(part.Columns, part.Rows))
		})
	}
	isIndexed := keys.Rows > 0 && !settings.NoFastPaths && (x.indexByUniqueColumn(keys, ids) || x.indexPacked(ctx, keys, ids))
	for k, key := range keys.Columns {
		for row, null := range key.Nulls {
			if null && !nullsMatch[k] {
				ids[row] = Missing
			}
		}
	}
	if !isIndexed {
		x.slots, x.distinct, err = newRowSlots(ctx, keys, ids, workers)
	}
	return x, ids, cmp.Or(err, ctx.Err())
}

func (x *Index) indexByUniqueColumn(keys *vector.Batch, ids []uint32) bool {
	if x.unique = findUniqueColumn(keys); x.unique == nil {
		return false
	}
	for row := range ids {
		ids[row] = uint32(row)
	}
	x.distinct = keys.Rows
	return true
}

// indexPacked serves keys that can be packed: as integers if they then lie close enough together.
func (x *Index) indexPacked(ctx context.Context, keys *vector.Batch, ids []uint32) bool {
	var k packer
	if x.packing = newPacking(nil, 0, keys); x.packing == nil {
		return false
	}
	if bits := x.packing.bits(); bits < 62 && suitsRankSet(1<<bits, keys.Rows) {
		values := mem.Make[int64](0, keys.Rows)
		for _, part := range parts(keys, 0, keys.Rows) {
			if ctx.Err() != nil || !k.pack(x.packing, part.Columns, part.Rows) {
				return false
			}
			values = append(values, mem.Cast[int64](k.low)...)
		}
		x.set = newRankSet(&vector.Vector{Ints: values})
		for row, value := range values {
			ids[row] = x.set.rank(value)
		}
		x.distinct = x.set.members
		return true
	}
	if s := (&packedSlots{packing: x.packing}); keys.Rows <= maxPackedRows && s.assignAll(ids, keys, &k) {
		x.packed, x.distinct = s, s.used
	}
	return x.packed != nil
}

// Len returns the number of distinct keys. It may count those that are Missing.
func (x *Index) Len() int { return x.distinct }
