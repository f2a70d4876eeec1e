// Package orc reads ORC files of format versions 0.11 and 0.12.
//
// A split is a stripe. Each column's streams are read and expanded a compression chunk at a
// time, so memory does not grow with the stripe. Dictionary strings stay coded, and lists,
// maps, structs and unions are read as JSON text.
package orc

import (
	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Kind returns ORC's entry in the list of formats.
func Kind() format.Kind {
	return format.Kind{New: func(c format.Config) (format.Format, error) { return orc{c.Budget}, nil }}
}

type orc struct{ budget *mem.Budget }

func (o orc) Open(in format.Input) (format.File, error) {
	s := o.newShared()
	defer s.memory.Close()
	s.in = in
	return readTail(s)
}

func (o orc) NewDecoder() format.Decoder { return &decoder{shared: o.newShared()} }

func (o orc) newShared() *shared { return &shared{memory: mem.Account{Budget: o.budget}} }

// shared is what all the streams of one decoder use.
type shared struct {
	file         *file
	stripe       *stripe
	in           format.Input
	decompressor codec.Decompressor
	compressed   []byte
	memory       mem.Account
	err          error // The first fault; after one, streams give zeros.
}

func (s *shared) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

type decoder struct {
	*shared
	columns    []*topColumn
	from, to   int64 // The batch's rows in the stripe.
	stripeRows int64
}

// topColumn is a column of the table. It is decoded only as far as it has been asked for.
type topColumn struct {
	column
	row            int64
	json, selected vector.Vector
}

func (d *decoder) Start(opened format.File, in format.Input, split int, columns []int) error {
	d.file, d.in, d.err = opened.(*file), in, nil
	d.stripe, d.to, d.stripeRows = &d.file.stripes[split], 0, d.file.splits[split].Rows
	for i, position := range columns {
		if i == len(d.columns) {
			d.columns = append(d.columns, &topColumn{})
		}
		d.columns[i].row = 0
		d.columns[i].start(d.shared, d.file.root.children[position])
	}
	return d.err
}

func (d *decoder) Next(limit int) (int, error) {
	d.from, d.to = d.to, min(d.stripeRows, d.to+int64(limit))
	return int(d.to - d.from), nil
}

func (d *decoder) Column(i int, selection vector.Selection) (*vector.Vector, error) {
	c := d.columns[i]
	for ; c.row < d.from && d.err == nil; c.row += config.MaxBatchRows {
		c.read(int(min(d.from-c.row, config.MaxBatchRows)))
	}
	rows := int(d.to - d.from)
	if c.read(rows); d.err != nil {
		return nil, d.err
	}
	switch c.row = d.to; {
	case c.field.isNested() && selection == nil:
		return c.asJSON(vector.All(rows))
	case c.field.isNested():
		return c.asJSON(selection)
	case selection == nil:
		return &c.values, nil
	}
	vector.Gather(&c.selected, &c.values, selection)
	return &c.selected, nil
}

func (d *decoder) Close() { d.memory.Close() }
