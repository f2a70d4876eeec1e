package store

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	segmentRows  = 1 << 17
	segmentBytes = 64 << 20
	// provisionalRows is where the numbers of rows start until they are committed.
	provisionalRows = 1 << 60
	// numberColumn is the ID of the column that holds a segment's row numbers, less the first.
	// A segment whose rows are numbered with no gaps has none.
	numberColumn = -1
)

// Table is one version of an internal table. It is immutable.
type Table struct {
	Schema *Schema
	// Changes counts the rows ever added and deleted, by which statistics tell their age.
	Changes int64

	id      string
	edition int64  // Counts the changes to the schema.
	parts   []part // In the order of their rows' numbers.
	nextRow int64  // The number of the next row to be committed.
}

// part is a segment as one version of a table has it.
type part struct {
	*rowGroup
	first   int64   // The number of its first row.
	deleted *rowSet // Nil for none.
}

// rowGroup is a segment: the same rows of each column. Only where it is stored ever changes.
type rowGroup struct {
	serial uint64 // Unique in this process.
	rows   int
	blocks []*block // By ascending column ID.
	home   *file    // Its .seg file; nil if it is in the log, or in memory only.
}

// block returns the block of the column with an ID, or nil if the segment is older than it.
func (g *rowGroup) block(id int) *block {
	at, found := slices.BinarySearchFunc(g.blocks, id, func(b *block, id int) int { return b.id - id })
	if !found {
		return nil
	}
	return g.blocks[at]
}

func (g *rowGroup) bytes() (total int64) {
	for _, b := range g.blocks {
		total += b.bytes
	}
	return total
}

func (p part) liveRows() int {
	if p.deleted == nil {
		return p.rows
	}
	return p.rows - p.deleted.count
}

func (p part) bounds(c *Column) source.Bounds {
	b := p.block(c.ID)
	if b == nil {
		return source.Bounds{Min: c.Fill, Max: c.Fill, NoNulls: !c.Fill.IsNull(), AllNull: c.Fill.IsNull()}
	}
	bounds := b.bounds
	bounds.Attained = bounds.Attained && p.deleted == nil
	return bounds
}

// Rows returns the number of rows.
func (t *Table) Rows() (rows int64) {
	for _, p := range t.parts {
		rows += int64(p.liveRows())
	}
	return rows
}

// Bytes returns the size of the table's segments.
func (t *Table) Bytes() (bytes int64) {
	for _, p := range t.parts {
		bytes += p.bytes()
	}
	return bytes
}

// withParts returns a version of t that has other parts.
func (t *Table) withParts(parts []part) *Table {
	next := *t
	next.parts = parts
	return &next
}

// partsFrom returns the position of the first part whose rows are numbered from number on.
func (t *Table) partsFrom(number int64) int {
	return sort.Search(len(t.parts), func(i int) bool { return t.parts[i].first >= number })
}

// uncommitted returns the parts that a transaction has added.
func (t *Table) uncommitted() []part { return t.parts[t.partsFrom(provisionalRows):] }

// without returns t less the rows with the given numbers. If one is not there, it returns nil.
func (t *Table) without(numbers []int64) (*Table, error) {
	next := t.withParts(slices.Clone(t.parts))
	next.Changes += int64(len(numbers))
	var buffer segment.Buffer
	for _, number := range numbers {
		at := t.partsFrom(number+1) - 1
		if at < 0 {
			return nil, nil
		}
		p := &next.parts[at]
		row, found, err := p.find(number, &buffer)
		if err != nil || !found || p.deleted.has(row) {
			return nil, err
		}
		if p.deleted == t.parts[at].deleted {
			p.deleted = p.deleted.clone(p.rows)
		}
		p.deleted.add(row)
	}
	next.parts = slices.DeleteFunc(next.parts, func(p part) bool { return p.liveRows() == 0 })
	return next, nil
}

// find returns the place in the segment of the row with a number.
func (p part) find(number int64, buffer *segment.Buffer) (row int, found bool, err error) {
	number -= p.first
	b := p.block(numberColumn)
	if b == nil {
		return int(number), number < int64(p.rows), nil
	}
	numbers, err := b.load()
	if err != nil {
		return 0, false, err
	}
	row, found = sort.Find(p.rows, func(i int) int {
		v, at := numbers.Read(buffer, i, i+1, nil).Locate(0)
		return int(number - v.Ints[at])
	})
	return row, found, nil
}

// rowSet is a set of a segment's rows. The nil set is empty.
type rowSet struct {
	words []uint64
	count int
}

func (s *rowSet) has(row int) bool { return s != nil && s.words[row/64]>>(row%64)&1 != 0 }

func (s *rowSet) add(row int) {
	s.words[row/64] |= 1 << (row % 64)
	s.count++
}

func (s *rowSet) clone(rows int) *rowSet {
	if s == nil {
		return &rowSet{words: make([]uint64, (rows+63)/64)}
	}
	return &rowSet{slices.Clone(s.words), s.count}
}

// absent appends the rows in [from, to) that are not in the set, counting from from.
func (s *rowSet) absent(dst vector.Selection, from, to int) vector.Selection {
	for row := from; row < to; row++ {
		if !s.has(row) {
			dst = append(dst, uint16(row-from))
		}
	}
	return dst
}

// runsBeyond returns the rows that s has and old lacks, as pairs of a first row and a count.
func (s *rowSet) runsBeyond(old *rowSet) (runs []int) {
	if s == old {
		return nil
	}
	for i, word := range s.words {
		if old != nil {
			word &^= old.words[i]
		}
		for ; word != 0; word &= word - 1 {
			row := 64*i + bits.TrailingZeros64(word)
			if n := len(runs); n > 0 && runs[n-2]+runs[n-1] == row {
				runs[n-1]++
			} else {
				runs = append(runs, row, 1)
			}
		}
	}
	return runs
}
