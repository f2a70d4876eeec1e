package hashtab

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Run is the keys, numbered From up to To, that a table first met in one morsel.
type Run struct {
	Table    *Table
	Morsel   int
	From, To int

	// Set by Merge:
	Numbers  []uint32 // The merged number of each of the run's keys.
	Firsts   []uint32 // The table's numbers for those that no earlier run has.
	First    int      // The merged number of the first of those.
	position int      // Of the run's first key, among all runs' keys in order.
	table    int      // Among the merger's.
}

// MergeBytesPerKey is the working memory of Merge.
const MergeBytesPerKey = 24

const (
	maxRunKeys       = 1 << 15
	keysPerPartition = 1 << 14
	maxPartitionBits = 10
	runsAtShift      = 8
)

// Merge numbers the keys of several workers' tables as one table would have, had it read
// every morsel in order. So the result does not depend on which worker took which. It copies
// no key, and returns the runs in order, and the number of distinct keys.
func Merge(ctx context.Context, runs []Run, workers int) ([]Run, int, error) {
	m := &merger{}
	m.arrange(runs)
	if workers = parallel.WorkersFor(len(m.earlier), workers); !m.linkWithoutHashing() {
		if err := m.linkByHash(ctx, workers); err != nil {
			return nil, 0, err
		}
	}
	total, err := m.number(ctx, workers)
	return m.runs, total, err
}

type merger struct {
	runs   []Run
	tables []*Table
	runsAt []uint32 // The run that has every 256th position.
	// earlier has, for a key that was met before, the position where it was first met plus one.
	earlier []uint32
}

func (m *merger) arrange(runs []Run) {
	slices.SortStableFunc(runs, func(a, b Run) int { return a.Morsel - b.Morsel })
	total, numbers := 0, map[*Table]int{}
	for _, run := range runs {
		if _, known := numbers[run.Table]; !known {
			numbers[run.Table], m.tables = len(m.tables), append(m.tables, run.Table)
		}
		for from := run.From; from < run.To; from += maxRunKeys {
			part := Run{Table: run.Table, From: from, To: min(run.To, from+maxRunKeys), position: total, table: numbers[run.Table]}
			for total += part.To - from; len(m.runsAt)<<runsAtShift < total; {
				m.runsAt = append(m.runsAt, uint32(len(m.runs)))
			}
			m.runs = append(m.runs, part)
		}
	}
	m.earlier = make([]uint32, total)
}

// linkWithoutHashing serves one table, and keys that ascend from run to run.
func (m *merger) linkWithoutHashing() bool {
	if !slices.ContainsFunc(m.runs, func(r Run) bool { return r.Table != m.runs[0].Table || r.Table.repeats }) {
		return true
	}
	if slices.ContainsFunc(m.runs, func(r Run) bool { return r.Table.mode != ascending }) {
		return false
	}
	for i := 1; i < len(m.runs); i++ {
		before, run := m.runs[i-1], m.runs[i]
		switch vector.Compare(before.Table.Keys.Columns[0], before.To-1, run.Table.Keys.Columns[0], run.From) {
		case 1:
			clear(m.earlier)
			return false
		case 0:
			m.earlier[run.position] = cmp.Or(m.earlier[run.position-1], uint32(run.position))
		}
	}
	return true
}

// linkByHash divides the keys into partitions that fit the cache, and searches each on its own.
func (m *merger) linkByHash(ctx context.Context, workers int) error {
	partitionBits := min(maxPartitionBits, bits.Len(uint(len(m.earlier)/keysPerPartition)))
	partitions, shift := 1<<partitionBits, uint(64-partitionBits)
	hashes, next := make([][]uint64, len(m.runs)), make([]uint32, len(m.runs)*partitions)
	hashers := make([]Hasher, workers)
	if err := parallel.For(ctx, workers, len(m.runs), func(worker, r int) error {
		hashes[r] = m.runs[r].hashes(&hashers[worker])
		counts := next[r*partitions:][:partitions]
		for _, hash := range hashes[r] {
			counts[hash>>shift]++
		}
		return nil
	}); err != nil {
		return err
	}
	starts := make([]uint32, partitions+1)
	for p := range partitions {
		at := starts[p]
		for r := range m.runs {
			next[r*partitions+p], at = at, at+next[r*partitions+p]
		}
		starts[p+1] = at
	}
	entries := mem.Make[uint64](len(m.earlier), len(m.earlier)) // As slots are: a tag, and the position plus one.
	if err := parallel.For(ctx, workers, len(m.runs), func(_, r int) error {
		cursors, first := next[r*partitions:][:partitions], m.runs[r].position+1
		for i, hash := range hashes[r] {
			entries[cursors[hash>>shift]] = hash<<32 | uint64(first+i)
			cursors[hash>>shift]++
		}
		return nil
	}); err != nil {
		return err
	}
	linkers, suspects := slices.Repeat([]linker{{merger: m}}, workers), make([]atomic.Bool, partitions)
	link := func(careful bool) error {
		return parallel.For(ctx, workers, partitions, func(worker, p int) error {
			if !careful || suspects[p].Load() {
				linkers[worker].link(entries[starts[p]:starts[p+1]], careful)
			}
			return nil
		})
	}
	if err := link(false); err != nil {
		return err
	}
	if err := parallel.For(ctx, workers, len(m.runs), func(worker, r int) error {
		linkers[worker].verify(&m.runs[r], func(place int) { suspects[hashes[r][place]>>shift].Store(true) })
		return nil
	}); err != nil {
		return err
	}
	return link(true)
}

func (r *Run) hashes(hasher *Hasher) []uint64 {
	if known := r.Table.slots.hashes; len(known) >= r.To {
		return known[r.From:r.To]
	}
	return hasher.appendHashes(make([]uint64, 0, r.To-r.From), r.Table.Keys, r.From, r.To)
}

// appendHashes adds the hashes of rows [from, to) of a batch of any length.
func (h *Hasher) appendHashes(hashes []uint64, keys *vector.Batch, from, to int) []uint64 {
	for _, part := range parts(keys, from, to) {
		hashes = append(hashes, h.Hash(part.Columns, part.Rows)...)
	}
	return hashes
}

// number turns the links into merged numbers, in place.
func (m *merger) number(ctx context.Context, workers int) (total int, err error) {
	eachRun := func(work func(r int, run *Run)) {
		err = cmp.Or(err, parallel.For(ctx, workers, len(m.runs), func(_, r int) error { work(r, &m.runs[r]); return nil }))
	}
	eachRun(func(_ int, run *Run) {
		run.Numbers = m.earlier[run.position:][:run.To-run.From]
		n := 0
		for _, link := range run.Numbers {
			n += mem.Bit(link == 0)
		}
		firsts := make([]uint32, n+1)
		n = 0
		for i, link := range run.Numbers {
			firsts[n] = uint32(run.From + i)
			n += mem.Bit(link == 0)
		}
		run.Firsts = firsts[:n]
	})
	for r := range m.runs {
		m.runs[r].First, total = total, total+len(m.runs[r].Firsts)
	}
	repeats := make([][]uint16, len(m.runs))
	eachRun(func(r int, run *Run) {
		places, n, next := make([]uint16, len(run.Numbers)-len(run.Firsts)+1), 0, uint32(run.First)
		for i, link := range run.Numbers {
			isFirst := mem.Bit(link == 0)
			places[n], run.Numbers[i] = uint16(i), link|next&-uint32(isFirst)
			n, next = n+1-isFirst, next+uint32(isFirst)
		}
		repeats[r] = places[:n]
	})
	eachRun(func(r int, run *Run) {
		for _, i := range repeats[r] {
			run.Numbers[i] = m.earlier[run.Numbers[i]-1]
		}
	})
	return total, err
}

// Renumber replaces the first column of some tables' keys, which holds numbers from another table,
// by their merged numbers. The tables are then fit only for Merge.
func Renumber(tables []*Table, merged []uint32) {
	seen, repeats := make([]bool, slices.Max(append(merged, 0))+1), false
	for _, number := range merged {
		repeats, seen[number] = repeats || seen[number], true
	}
	for _, t := range tables {
		numbers := t.Keys.Columns[0].Ints
		for i, number := range numbers {
			numbers[i] = int64(merged[number])
		}
		t.repeats, t.slots, t.packed = t.repeats || repeats, slotArray{}, packedSlots{}
	}
}
