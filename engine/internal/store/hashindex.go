package store

import (
	"slices"
	"sort"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// hashIndex maps the digests of keys to the rows that have them. It serves every version of a
// table: it takes in a segment when a lookup first needs that one, and a lookup ignores the
// segments and rows that its version lacks. It is kept in memory only.
type hashIndex struct {
	table   string
	columns []int

	mu      sync.Mutex
	account mem.Account
	heads   []uint32 // For each bucket, its newest entry plus 1.
	covered map[uint64]bool
	chains
}

// chains is the entries of a hashIndex, one for each row. Those in a copy never change, so it can
// be walked with no lock.
type chains struct {
	entries []entry
	runs    []run
}

type entry struct {
	tag  uint32 // Part of the key's digest.
	next uint32 // The bucket's next entry plus 1, or 0.
}

// run says that the entries from start on are the rows of a segment.
type run struct {
	start  uint32
	serial uint64
}

func (c chains) locate(entry uint32) (serial uint64, row uint32) {
	r := c.runs[sort.Search(len(c.runs), func(i int) bool { return c.runs[i].start > entry })-1]
	return r.serial, entry - r.start
}

// seek writes to heads the start of each digest's chain, after taking in any of
// the parts that the index lacks.
func (h *hashIndex) seek(x *index, parts []part, digests []uint64, heads []uint32) (chains, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.cover(x, parts); err != nil {
		h.clear()
		return chains{}, err
	}
	for i, digest := range digests {
		heads[i] = h.heads[uint32(digest)&uint32(len(h.heads)-1)]
	}
	return h.chains, nil
}

func (h *hashIndex) cover(x *index, parts []part) error {
	const slack = 1 << 14 // Dead entries that are not worth starting again for.
	if len(h.entries) > slack && len(h.entries) > 4*x.storedRows() {
		h.clear()
	}
	var missing []part
	total := len(h.entries)
	for _, p := range parts {
		if !h.covered[p.serial] {
			missing, total = append(missing, part{rowGroup: p.rowGroup}), total+p.rows
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if err := h.grow(total); err != nil && len(h.entries) > 0 {
		h.clear() // There may be room for just the parts that are wanted now.
		return h.cover(x, parts)
	} else if err != nil {
		return err
	}
	var digester keyDigester
	return x.table.eachBatch(x.ctx, missing, x.positions, func(c *cursor, keys *vector.Batch) error {
		if c.from == 0 {
			h.covered[c.part.serial] = true
			h.runs = append(h.runs, run{uint32(len(h.entries)), c.part.serial})
		}
		start := len(h.entries)
		for _, digest := range digester.digests(keys.Columns) {
			h.entries = append(h.entries, entry{tag: uint32(digest)})
		}
		h.link(start)
		return nil
	})
}

// grow makes room for entries in all.
func (h *hashIndex) grow(entries int) error {
	if entries <= len(h.heads) {
		return nil
	}
	size := 64
	for size < entries {
		size *= 2
	}
	const bytesEach = 12
	if err := h.account.Resize(int64(size) * bytesEach); err != nil {
		return err
	}
	if h.covered == nil {
		h.covered = map[uint64]bool{}
	}
	h.heads, h.entries = make([]uint32, size), append(make([]entry, 0, size), h.entries...)
	h.link(0)
	return nil
}

// link puts the entries from start on into their buckets.
func (h *hashIndex) link(start int) {
	for i := start; i < len(h.entries); i++ {
		head := &h.heads[h.entries[i].tag&uint32(len(h.heads)-1)]
		h.entries[i].next, *head = *head, uint32(i)+1
	}
}

func (h *hashIndex) clear() {
	h.heads, h.covered, h.chains = nil, nil, chains{}
	h.account.Close()
}

// keyDigester hashes keys of one or more columns.
type keyDigester struct{ columns []vector.Digester }

func (d *keyDigester) digests(keys []*vector.Vector) []uint64 {
	d.columns = mem.ZeroExtend(d.columns, len(keys))
	digests := d.columns[0].Digests(keys[0])
	for column := 1; column < len(keys); column++ {
		for i, digest := range d.columns[column].Digests(keys[column]) {
			digests[i] = vector.MixDigests(digests[i], digest)
		}
	}
	return digests
}

// keyIndexes is a database's hash indexes.
type keyIndexes struct {
	mu  sync.Mutex
	all []*hashIndex
}

// get returns the index on some columns of a table, which indexes on the same columns share.
func (k *keyIndexes) get(table string, columns []int, budget *mem.Budget) *hashIndex {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, h := range k.all {
		if h.table == table && slices.Equal(h.columns, columns) {
			return h
		}
	}
	h := &hashIndex{table: table, columns: columns, account: mem.Account{Budget: budget}}
	k.all = append(k.all, h)
	return h
}

// evict gives back about the given bytes, from the indexes that are not in use at this moment.
func (k *keyIndexes) evict(bytes int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, h := range k.all {
		if bytes > 0 && h.mu.TryLock() {
			bytes -= h.account.Held()
			h.clear()
			h.mu.Unlock()
		}
	}
}

// keepOnly frees the indexes that a state has no use for. None may be in use.
func (k *keyIndexes) keepOnly(current *state) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.all = slices.DeleteFunc(k.all, func(h *hashIndex) bool {
		t := current.tables[h.table]
		unused := t == nil || len(t.parts) == 0 ||
			!slices.ContainsFunc(t.Schema.Indexes, func(index Index) bool { return slices.Equal(index.Columns, h.columns) })
		if unused {
			h.clear()
		}
		return unused
	})
}
