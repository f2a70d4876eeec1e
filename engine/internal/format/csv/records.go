package csv

import (
	"iter"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

// record is one that is looked at as a whole, as inference does.
type record struct {
	text   string
	fields []string
	after  int // Where the next starts.
}

// records gives the whole records of a piece. Their texts are the piece's own bytes, and their
// list of fields is reused.
func records(piece text.Piece, d dialect) iter.Seq[record] {
	return func(yield func(record) bool) {
		c, data := cutter{layout: &layout{dialect: d}}, piece.Data
		c.index.build(data, &d)
		for block := (text.Block{Data: data}); block.Next < len(data); {
			start, end := c.nextRecord(&block)
			if block.Next > len(data) && !piece.Final {
				return
			}
			if !yield(record{mem.String(data[start:end]), c.split(data, start, end, text.MaxColumns), min(block.Next, len(data))}) {
				return
			}
		}
	}
}

// firstRecords returns the fields of up to limit records at the start of a file, with the position after each.
func firstRecords(head text.Head, d dialect, limit int) (all [][]string, after []int) {
	for r := range records(text.Piece{Data: head.Data, Final: head.Whole}, d) {
		if len(all) == limit {
			break
		}
		all, after = append(all, slices.Clone(r.fields)), append(after, r.after)
	}
	return all, after
}

// split returns the values of a record's first fields, which last until it is called again.
func (c *cutter) split(data []byte, start, end, most int) []string {
	c.all = mem.Resize(c.all, min(most, end-start+1))
	c.values = mem.Resize(c.values, min(c.index.fieldEnds(c.all, start, end), len(c.all)))
	for i := range c.values {
		cell := c.cell(data, c.fieldStart(c.all, start, i), int(c.all[i]))
		value := (cell &^ text.Escaped).Of(data)
		if cell&text.Escaped != 0 {
			value = c.Unescape(nil, value)
		}
		c.values[i] = mem.String(value)
	}
	return c.values
}
