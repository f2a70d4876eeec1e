package text

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// batchBytes keeps a batch's text in the processor's cache while it is visited for each column.
const batchBytes = 128 << 10

// decoder converts only the cells that a query asks for, unless the table may reject rows.
// Then it converts every column, so that all queries see the same rows.
type decoder[L any] struct {
	settings *Settings
	blocks   blockReader[L]
	schema   *format.Schema
	byField  []*column // By position in the schema, made when first wanted.
	cut      []*column // Those whose cells are cut. The ones asked for come first.
	rows     Rows
	rowBytes int // In the last batch.
	eager    bool
	kept     vector.Selection // When eager, the rows that were not rejected.
	picked   vector.Selection
	utf8     validity

	counted int // How much of the block has had its lines counted,
	lines   int // and how many that was.
}

// validity is whether a block is all UTF-8, which is found out only if text is wanted from it.
type validity struct{ known, valid bool }

type column struct {
	converter
	texts, values, selected vector.Vector
	result                  *vector.Vector
}

// NewDecoder returns a decoder of the files that NewFile describes.
func NewDecoder[L any](settings *Settings, cutter Cutter[L]) format.Decoder {
	return &decoder[L]{settings: settings, eager: settings.tolerant,
		blocks: blockReader[L]{cutter: cutter, account: mem.Account{Budget: settings.Budget}}}
}

func (d *decoder[L]) Start(file format.File, in format.Input, split int, columns []int) error {
	f := file.(*File[L])
	if d.schema != f.schema {
		d.schema, d.byField = f.schema, make([]*column, len(f.schema.Columns))
	}
	if d.eager {
		asked := make([]bool, len(d.byField))
		for _, i := range columns {
			asked[i] = true
		}
		columns = slices.Clone(columns)
		for i := range asked {
			if !asked[i] {
				columns = append(columns, i)
			}
		}
	}
	d.cut = d.cut[:0]
	for _, i := range columns {
		if d.byField[i] == nil {
			d.byField[i] = &column{converter: d.settings.newConverter(f.schema.Columns[i])}
		}
		d.cut = append(d.cut, d.byField[i])
	}
	for _, note := range f.schema.Notes {
		d.settings.Notes.Add(note)
	}
	d.blocks.cutter.Start(f.layout, columns)
	d.utf8, d.counted, d.lines = validity{}, 0, 0
	return d.blocks.start(f, in, split)
}

func (d *decoder[L]) Next(limit int) (int, error) {
	for block := &d.blocks.block; ; {
		if block.Next >= len(block.Data) {
			d.utf8, d.counted, d.lines = validity{}, 0, 0
			if more, err := d.blocks.next(); !more {
				return 0, err
			}
		}
		from, most := block.Next, min(limit, batchBytes/(d.rowBytes+1)+1)
		d.rows.Reset(len(d.cut), most)
		d.blocks.cutter.Cut(block, &d.rows, most)
		n := len(d.rows.Records)
		d.rowBytes = (block.Next - from) / (n + len(d.rows.Faults) + 1)
		if d.eager && n > 0 {
			n = d.convertAll()
		}
		if err := d.reject(); err != nil || n > 0 {
			return n, err
		}
	}
}

// convertAll converts every column, and returns how many rows are left.
func (d *decoder[L]) convertAll() int {
	d.kept = append(d.kept[:0], vector.All(len(d.rows.Records))...)
	var rejected []bool
	for i := range d.cut {
		for _, bad := range d.convert(i, nil) {
			if rejected = mem.ZeroExtend(rejected, len(d.kept)); !rejected[bad.row] {
				rejected[bad.row] = true
				d.addFault(i, bad.row, bad.reason)
			}
		}
	}
	if rejected != nil {
		d.kept = slices.DeleteFunc(d.kept, func(row uint16) bool { return rejected[row] })
	}
	return len(d.kept)
}

func (d *decoder[L]) Column(i int, selection vector.Selection) (*vector.Vector, error) {
	c := d.cut[i]
	if d.eager {
		rows := d.kept
		if selection != nil {
			d.picked = mem.Resize(d.picked, len(selection))
			vector.Pick(d.picked, d.kept, selection)
			rows = d.picked
		}
		if len(rows) == c.result.Len() {
			return c.result, nil
		}
		vector.Gather(&c.selected, c.result, rows)
		return &c.selected, nil
	}
	refused := d.convert(i, selection)
	if len(refused) == 0 {
		return c.result, nil
	}
	row := refused[0].row
	if selection != nil {
		row = int(selection[row])
	}
	d.addFault(i, row, refused[0].reason)
	d.rows.Faults[0].Fatal = true // The row has been counted, and it is too late to leave it out.
	return nil, d.reject()
}

// convert sets a column's result, with NULL for the values that it refuses and returns.
func (d *decoder[L]) convert(i int, selection vector.Selection) []refusal {
	c, data := d.cut[i], d.blocks.block.Data
	cells := d.rows.Cells[i][:len(d.rows.Records)]
	if selection == nil {
		selection = vector.All(len(cells))
	}
	cellTexts(&c.texts, data, cells, selection, d.blocks.cutter.Unescape)
	if c.Type.Kind.IsText() && !d.utf8.known {
		d.utf8 = validity{true, utf8.Valid(data)}
	}
	var refused []refusal
	c.result, refused = c.convert(&c.texts, &c.values, d.utf8.valid)
	if d.settings.StoreNull {
		return nil
	}
	return refused
}

// cellTexts sets out to the values of the selected cells. It copies them only if some are escaped.
func cellTexts(out *vector.Vector, data []byte, cells []vector.Span, selection vector.Selection, unescape func(dst, cell []byte) []byte) {
	spans := out.MakeSpans(len(selection), data)
	var flags vector.Span
	for i, row := range selection {
		spans[i] = cells[row]
		flags |= spans[i]
	}
	if flags&Escaped == 0 {
		return
	}
	spans = out.MakeSpans(len(selection), nil)
	for i, row := range selection {
		start := len(out.Bytes)
		if cell := cells[row]; cell&Escaped != 0 {
			out.Bytes = unescape(out.Bytes, (cell &^ Escaped).Of(data))
		} else {
			out.Bytes = append(out.Bytes, cell.Of(data)...)
		}
		spans[i] = vector.NewSpan(start, len(out.Bytes)-start)
	}
}

func (d *decoder[L]) addFault(column, row int, reason string) {
	d.rows.Faults = append(d.rows.Faults, Fault{Record: d.rows.Records[row], Column: d.cut[column].Name, Reason: reason, OfValue: true})
}

// reject reports the faults in the order of their lines, and forgets them.
func (d *decoder[L]) reject() error {
	faults, data := d.rows.Faults, d.blocks.block.Data
	d.rows.Faults = faults[:0]
	slices.SortFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Record, b.Record) })
	for _, fault := range faults {
		const longestKept = 32 << 10
		if fault.Record.Offset() < d.counted {
			d.counted, d.lines = 0, 0
		}
		d.lines += bytes.Count(data[d.counted:fault.Record.Offset()], d.blocks.file.newline)
		d.counted = fault.Record.Offset()
		record := fault.Record.Of(data)
		rejection := format.Rejection{File: d.blocks.in.Name(), Line: d.blocks.line + int64(d.lines), Column: fault.Column,
			Reason: fault.Reason, Malformed: !fault.OfValue, Record: strings.ToValidUTF8(string(record[:min(len(record), longestKept)]), "\uFFFD")}
		if fault.Notice {
			d.settings.Notes.Add(rejection.String() + ".")
			continue
		}
		if d.settings.Reject != nil && (!fault.Fatal || !d.eager) {
			if err := d.settings.Reject(rejection); err != nil {
				return err
			}
		}
		if fault.Fatal || d.settings.Reject == nil {
			return Unreadable(rejection)
		}
	}
	return nil
}

// Unreadable is the error for a row that cannot be left out.
func Unreadable(r format.Rejection) error {
	return sqlerr.New(sqlerr.ExternalReadFailed, "cannot read %s", r)
}

func (d *decoder[L]) Close() { d.blocks.close() }
