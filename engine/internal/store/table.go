package store

import (
	"math"
	"slices"
	"sort"

	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/source"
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
	var at int
	var from, to int64 // The numbers that belong to the part at hand, which the next is likely among.
	for _, number := range numbers {
		if number < from || number >= to {
			if at = t.partsFrom(number+1) - 1; at < 0 {
				return nil, nil
			}
			if from, to = t.parts[at].first, math.MaxInt64; at+1 < len(t.parts) {
				to = t.parts[at+1].first
			}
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
	if len(p.blocks) == 0 || p.blocks[0].id != numberColumn {
		return int(number), number < int64(p.rows), nil
	}
	numbers, err := p.blocks[0].load()
	if err != nil {
		return 0, false, err
	}
	row, found = sort.Find(p.rows, func(i int) int {
		v, at := numbers.Read(buffer, i, i+1, nil).Locate(0)
		return int(number - v.Ints[at])
	})
	return row, found, nil
}
