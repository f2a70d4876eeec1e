package avro

import (
	"errors"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

var errLeftOver = errors.New("a block holds more than its records")

type decoder struct {
	blocks
	cursor            cursor
	left              int64 // Records at the cursor.
	steps             []step
	columns, selected []vector.Vector
	leaf              vector.Vector
}

// step reads one field of a record.
type step struct {
	value *node
	null  int64          // The union's branch for NULL, or -1 if the field is no such union.
	into  *vector.Vector // Nil to pass over the field.
}

func (d *decoder) Start(opened format.File, in format.Input, split int, columns []int) error {
	f := opened.(*file)
	if d.left, d.cursor, d.steps = 0, (cursor{}), d.steps[:0]; len(d.columns) != len(columns) {
		d.columns, d.selected = make([]vector.Vector, len(columns)), make([]vector.Vector, len(columns))
	}
	for _, field := range f.fields {
		value, null := field.optional()
		d.steps = append(d.steps, step{value: value, null: null})
	}
	for i, position := range columns {
		d.steps[position].into = &d.columns[i]
	}
	return d.start(f, in, split)
}

func (d *decoder) Next(limit int) (int, error) {
	if d.left == 0 {
		if d.cursor.at != len(d.cursor.data) {
			return 0, errLeftOver
		}
		records, rows, err := d.next(len(d.columns) == 0)
		if err != nil {
			return 0, err
		}
		d.cursor, d.left = cursor{data: records}, rows
	}
	rows := int(min(d.left, int64(limit)))
	if d.left -= int64(rows); len(d.columns) == 0 {
		return rows, nil
	}
	for _, s := range d.steps {
		if s.into != nil {
			d.prepare(s.value, s.into)
		}
	}
	for row := 0; row < rows && d.cursor.err == nil; row++ {
		d.readRecord()
	}
	return rows, d.cursor.err
}

func (d *decoder) readRecord() {
	c := &d.cursor
	for i := range d.steps {
		switch s := &d.steps[i]; {
		case s.null >= 0 && int64(c.index(2)) == s.null:
			if s.into != nil {
				appendNull(s.value, s.into)
			}
		case s.into != nil:
			d.appendValue(s.value, s.into)
		case s.value.layout == counted:
			c.take(c.long())
		default:
			c.skip(s.value, 0)
		}
	}
}

func (d *decoder) Column(i int, selection vector.Selection) (*vector.Vector, error) {
	if selection == nil {
		return &d.columns[i], nil
	}
	vector.Gather(&d.selected[i], &d.columns[i], selection)
	return &d.selected[i], nil
}

func (d *decoder) Close() { d.memory.Close() }
