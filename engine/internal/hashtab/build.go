package hashtab

import (
	"context"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const maxRegionBits = 4

// rowSlots is a hash table over rows that are already stored. A key's number is its first row.
type rowSlots struct {
	taggedSlots
	keys *vector.Batch
}

// newRowSlots indexes the rows whose id is not Missing, sets their ids, and counts the keys.
func newRowSlots(ctx context.Context, keys *vector.Batch, ids []uint32, workers int) (*rowSlots, int, error) {
	hashes, hashers := mem.Make[uint64](keys.Rows, keys.Rows), make([]Hasher, workers)
	if err := eachPart(ctx, keys, workers, func(worker, from int, part *vector.Batch) {
		copy(hashes[from:], hashers[worker].Hash(part.Columns, part.Rows))
	}); err != nil {
		return nil, 0, err
	}
	size, regionBits := bits.Len(uint(keys.Rows*3/2)|1), min(maxRegionBits, bits.Len(uint(workers-1)))
	if !spreadsEvenly(hashes, regionBits, 1<<(size-regionBits)) {
		regionBits = 0
	}
	s := &rowSlots{newTaggedSlots(size, regionBits), keys}
	wanted := ids
	if regionBits > 0 {
		wanted = append([]uint32(nil), ids...) // Every region's worker reads all of them.
	}
	distinct := make([]int, 1<<regionBits)
	err := parallel.For(ctx, workers, len(distinct), func(_, region int) error {
		f := regionFiller{rowSlots: s, hashes: hashes, ids: ids}
		for from := 0; from < keys.Rows; from += config.MaxBatchRows {
			if err := ctx.Err(); err != nil {
				return err
			}
			rows, n := mem.Resize(f.rows, config.MaxBatchRows), 0
			for row := from; row < min(keys.Rows, from+config.MaxBatchRows); row++ {
				rows[n] = uint32(row)
				n += mem.Bit(hashes[row]>>(64-regionBits) == uint64(region)) & mem.Bit(wanted[row] != Missing)
			}
			f.rows = rows[:n]
			distinct[region] += f.insert()
		}
		return nil
	})
	total := 0
	for _, n := range distinct {
		total += n
	}
	return s, total, err
}

// spreadsEvenly reports whether no region would get rows for more than most of its slots.
func spreadsEvenly(hashes []uint64, regionBits, slots int) bool {
	var counts [1 << maxRegionBits]int
	for _, hash := range hashes {
		counts[hash>>(64-regionBits)%(1<<maxRegionBits)]++
	}
	for _, n := range counts {
		if n > slots*7/8 {
			return false
		}
	}
	return true
}

type regionFiller struct {
	*rowSlots
	hashes []uint64
	ids    []uint32

	rows, repeats, firsts []uint32
	filled                []uint64
	gathered              *vector.Batch
	check                 verifier
	ahead                 []uint64
}

// insert adds some rows by their tags, checks those that seemed to repeat a key, and if one
// did not does them all again with care. It returns how many keys were new.
func (f *regionFiller) insert() int {
	f.ahead = mem.Resize(f.ahead, len(f.rows))
	vector.Pick(f.ahead, f.hashes, f.rows)
	f.warm(f.ahead)
	if f.place(false); len(f.repeats) == 0 {
		return len(f.filled)
	}
	if f.gathered == nil {
		f.gathered = vector.NewBatch(len(f.keys.Columns))
	}
	vector.GatherBatch(f.gathered, f.keys, f.repeats)
	if !f.check.allMatch(f.gathered.Columns, vector.All(len(f.repeats)), f.keys.Columns, f.firsts) {
		for _, at := range f.filled {
			f.words[at] = 0
		}
		f.place(true)
	}
	return len(f.filled)
}

func (f *regionFiller) place(careful bool) {
	f.repeats, f.firsts, f.filled = f.repeats[:0], f.firsts[:0], f.filled[:0]
	for _, row := range f.rows {
		hash := f.hashes[row]
		at := f.seek(f.home(hash), hash)
		if careful {
			at = f.seekKey(f.keys.Columns, int(row), hash, f.keys)
		}
		if f.words[at] == 0 {
			f.words[at], f.filled = hash<<32|uint64(row+1), append(f.filled, at)
		} else {
			f.repeats, f.firsts = append(f.repeats, row), append(f.firsts, uint32(f.words[at])-1)
		}
		f.ids[row] = uint32(f.words[at]) - 1
	}
}
