package store

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// cursor reads some columns of one part at a time, a batch at a time: a range of its rows, less
// those that are deleted, or a list of them.
type cursor struct {
	table   *Table
	columns []cursorColumn
	part    part
	// A cursor with the rows' numbers serves a change, which reads every column to rewrite a few rows.
	inPassing bool

	from, to, end int              // The batch's range, and the end of all.
	live          vector.Selection // The batch's rows that are not deleted; nil if none is.
	listed        []uint32         // If not nil, the range is of this list.

	liveBuffer, selected vector.Selection
	rows                 []uint32
}

type cursorColumn struct {
	position int // The one after the last column's is the row's number.
	loaded   *segment.Column
	buffer   segment.Buffer
	made     vector.Vector
	fill     *vector.Vector
}

func (t *Table) newCursor(positions []int) *cursor {
	c := &cursor{table: t, columns: make([]cursorColumn, len(positions)), inPassing: slices.Contains(positions, len(t.Schema.Columns))}
	for i, position := range positions {
		c.columns[i].position = position
	}
	return c
}

// moveTo turns to rows [from, end) of a part or, if listed is not nil, of that list of its rows.
func (c *cursor) moveTo(p part, from, end int, listed []uint32) {
	if p.rowGroup != c.part.rowGroup {
		for i := range c.columns {
			c.columns[i].loaded = nil
		}
	}
	c.part, c.to, c.end, c.listed = p, from, end, listed
}

// next moves to the next batch, and returns its number of rows: 0 at the end.
func (c *cursor) next(limit int) int {
	for c.to < c.end {
		c.from, c.to, c.live = c.to, min(c.end, c.to+limit), nil
		if c.part.deleted == nil || c.listed != nil {
			return c.to - c.from
		}
		c.liveBuffer = c.part.deleted.absent(c.liveBuffer, c.from, c.to)
		if len(c.liveBuffer) < c.to-c.from {
			c.live = c.liveBuffer
		}
		if len(c.liveBuffer) > 0 {
			return len(c.liveBuffer)
		}
	}
	return 0
}

// row returns the place in the segment of the batch's row i.
func (c *cursor) row(i int) int {
	switch {
	case c.listed != nil:
		return int(c.listed[c.from+i])
	case c.live != nil:
		return c.from + int(c.live[i])
	}
	return c.from + i
}

// column returns the selected rows of the batch; a nil selection is every row.
func (c *cursor) column(i int, selection vector.Selection) (*vector.Vector, error) {
	column, schema := &c.columns[i], c.table.Schema
	if column.position == len(schema.Columns) {
		return c.numbers(column, selection)
	}
	definition := &schema.Columns[column.position]
	b := c.part.block(definition.ID)
	if b == nil {
		if column.fill == nil {
			column.fill = vector.FromValues(definition.Type.Kind, definition.Fill)
		}
		column.made.MakeConstant(len(c.orAll(selection)), column.fill)
		return &column.made, nil
	}
	v, err := c.read(column, b, selection)
	if sqlerr.Is(err, damagedFile) {
		err = sqlerr.New(damagedFile, "cannot read %s.%s: %s", schema.Name, definition.Name, sqlerr.From(err).Message).
			WithHint("Restore the database's folder from a copy, or drop the table. Other tables are unharmed.")
	}
	return v, err
}

func (c *cursor) orAll(selection vector.Selection) vector.Selection {
	switch {
	case selection != nil:
		return selection
	case c.live != nil:
		return vector.All(len(c.live))
	}
	return vector.All(c.to - c.from)
}

func (c *cursor) read(column *cursorColumn, b *block, selection vector.Selection) (v *vector.Vector, err error) {
	if column.loaded == nil {
		if column.loaded, err = b.fetch(c.inPassing); err != nil {
			return nil, err
		}
	}
	switch {
	case c.listed != nil:
		selection = c.orAll(selection)
		c.rows = mem.Resize(c.rows, len(selection))
		vector.Pick(c.rows, c.listed[c.from:], selection)
		return column.loaded.Rowset(&column.buffer, c.rows), nil
	case c.live != nil && selection != nil:
		c.selected = mem.Resize(c.selected, len(selection))
		vector.Pick(c.selected, c.live, selection)
		selection = c.selected
	case c.live != nil:
		selection = c.live
	}
	return column.loaded.Read(&column.buffer, c.from, c.to, selection), nil
}

func (c *cursor) numbers(column *cursorColumn, selection vector.Selection) (*vector.Vector, error) {
	rows := c.orAll(selection)
	numbers := column.made.MakeInts(len(rows), 0)
	b := c.part.block(numberColumn)
	if b == nil {
		for i, row := range rows {
			numbers[i] = c.part.first + int64(c.row(int(row)))
		}
		return &column.made, nil
	}
	distances, err := c.read(column, b, selection)
	if err != nil {
		return nil, err
	}
	for i := range numbers {
		v, at := distances.Locate(i)
		numbers[i] = c.part.first + v.Ints[at]
	}
	return &column.made, nil
}
