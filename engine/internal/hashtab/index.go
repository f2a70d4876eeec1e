package hashtab

import (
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
	if keys.Rows > 0 && !settings.NoFastPaths {
		x.indexWithoutTags(keys, ids)
	}
	for k, key := range keys.Columns {
		for row, null := range key.Nulls {
			if null && !nullsMatch[k] {
				ids[row] = Missing
			}
		}
	}
	if x.unique == nil && x.packed == nil {
		x.slots, x.distinct, err = newRowSlots(ctx, keys, ids, workers)
	}
	return x, ids, err
}

// indexWithoutTags numbers the keys by a unique column or in packed slots, if they suit either.
func (x *Index) indexWithoutTags(keys *vector.Batch, ids []uint32) {
	if len(keys.Columns) > 1 && !slices.Contains(x.nullsMatch, true) {
		x.unique = findUniqueColumn(keys)
	}
	if x.unique != nil {
		for row := range ids {
			ids[row] = uint32(row)
		}
		x.distinct = keys.Rows
	} else if keys.Rows <= maxPackedRows {
		if s := (&packedSlots{packing: newPacking(nil, keys)}); s.packing != nil && s.assignAll(ids, keys, new(packer)) {
			x.packed, x.distinct = s, s.used
		}
	}
}

// Len returns the number of distinct keys. It may count those that are Missing.
func (x *Index) Len() int { return x.distinct }
