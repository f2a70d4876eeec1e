package csv

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// top is the start of one file, up to its first row.
type top struct {
	dialect
	header []string // The last record that is skipped, if any.
	start  int      // Where the rows do.
	row    []string // The first, if there is one.
	after  int      // Where that ends.
}

func (f *csvFormat) Open(in format.Input) (format.File, error) {
	for size := text.HeadBytes; size <= text.MaxRecordBytes; size *= 16 {
		head, err := f.ReadHead(in, size)
		if err != nil {
			return nil, err
		}
		if t := f.topOf(head, f.names); t.row != nil || head.Whole {
			return f.describe(in, head, t)
		}
	}
	return nil, sqlerr.New(sqlerr.ExternalReadFailed, "%s has no whole row in its first %d MB", in.Name(), text.MaxRecordBytes>>20).
		WithHint(`Look for a quote that is not closed, and check "recorddelimiter" and "skipheaders".`)
}

func (f *csvFormat) dialectOf(head text.Head) dialect {
	d := f.dialect
	d.noFastPaths = f.NoFastPaths
	d.terminator = cmp.Or(d.terminator, string(text.Newline(head.Data)))
	return d
}

// topOf finds a file's header where the options say. If those were inferred from another file and
// it is not there, it is the first record that has most of the names, with any usual delimiter.
func (f *csvFormat) topOf(head text.Head, names []string) top {
	d := f.dialectOf(head)
	expected := topAfter(head, d, f.skip)
	if !f.byName || !f.Exact || countKnown(expected.header, names) > 0 {
		return expected
	}
	for _, d.delimiter = range append([]string{d.delimiter}, usualDelimiters()...) {
		first, _ := firstRecords(head, d, shapeRecords)
		if at := slices.IndexFunc(first, func(fields []string) bool { return 2*countKnown(fields, names) > len(names) }); at >= 0 {
			return topAfter(head, d, at+1)
		}
	}
	return expected
}

func topAfter(head text.Head, d dialect, skip int) top {
	t := top{dialect: d}
	first, after := firstRecords(head, d, skip+1)
	if skipped := min(skip, len(first)); skipped > 0 {
		t.start = after[skipped-1]
	}
	if skip > 0 && len(first) >= skip {
		t.header = first[skip-1]
	}
	if len(first) > skip {
		t.row, t.after = first[skip], after[skip]
	}
	return t
}

func countKnown(header, names []string) int {
	return len(slices.DeleteFunc(matchHeader(names, header), func(field int) bool { return field < 0 }))
}

// matchHeader returns the field of each name, or -1.
func matchHeader(names, header []string) []int {
	return format.MatchNames(names, text.UniqueNames(header), strings.ToUpper, foldName)
}

// foldName spells "Order Id", "order-id" and "orderId" as it does ORDER_ID.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToUpper(name))
}

// describe lays the table's columns over a file.
func (f *csvFormat) describe(in format.Input, head text.Head, t top) (format.File, error) {
	l, schema := &layout{dialect: t.dialect, asides: f.asides}, f.schema
	if f.byName && t.header != nil {
		if schema = f.layByName(l, t.header); len(schema.Columns) == 0 {
			return nil, sqlerr.New(sqlerr.ExternalReadFailed, "%s has none of the table's columns: its header is %s",
				in.Name(), text.Quote([]byte(strings.Join(trimEmpty(t.header), t.delimiter)))).
				WithHint(`Check "delimiter" and "skipheaders", or set "detectfieldorder" to false to read fields by position.`)
		}
	} else {
		f.layByPosition(l, t)
	}
	l.most = len(l.names)

	var notes []string
	if unread := l.unread(t); f.Exact && len(unread) > 0 {
		notes = append(notes, fmt.Sprintf(`%s has columns that the table lacks: %.200s. To read them, create it again with "schema":"all".`,
			in.Name(), strings.Join(unread, ", ")))
	}
	if f.skipsUnits() && t.header != nil && isUnits(t.row, l.typed(schema)) {
		if t.start = t.after; !f.Options.Has("unitsrow") {
			notes = append(notes, unitsNote(in.Name(), t))
		}
	}
	if notes != nil {
		schema = &format.Schema{Columns: schema.Columns, Notes: notes}
	}
	return text.NewFile(f.Settings, in, head, t.start, schema, l), nil
}

// layByName returns the table's columns that a header names.
func (f *csvFormat) layByName(l *layout, header []string) *format.Schema {
	if l.least = len(trimEmpty(header)); !f.Exact { // Inference names the blank ones too.
		header = trimEmpty(header)
	}
	l.names = text.UniqueNames(header)
	var present []format.Column
	for i, field := range matchHeader(f.names, header) {
		if field >= 0 {
			present, l.fields, l.least = append(present, f.Columns[i]), append(l.fields, field), max(l.least, field+1)
		}
	}
	if len(present) == len(f.Columns) {
		return f.schema
	}
	return &format.Schema{Columns: present}
}

// layByPosition allows for a table that has only the first fields. The header, or else the first
// row, shows how many there are.
func (f *csvFormat) layByPosition(l *layout, t top) {
	l.names, l.least = slices.Clone(f.names), len(f.names)
	for i := range f.names {
		l.fields = append(l.fields, i)
	}
	for len(l.names) < len(t.widest()) {
		l.names = append(l.names, "C"+strconv.Itoa(len(l.names)+1))
	}
}

// widest returns the record that shows how many fields the file has.
func (t top) widest() []string {
	if t.header != nil {
		return t.header
	}
	return t.row
}

// unread returns the names of the fields that no column reads.
func (l *layout) unread(t top) (names []string) {
	isRead := make([]bool, len(l.names))
	for _, field := range l.fields {
		isRead[field] = true
	}
	for field, written := range t.widest()[:min(len(t.widest()), len(isRead))] {
		if !isRead[field] && strings.TrimSpace(written) != "" {
			names = append(names, l.names[field])
		}
	}
	return names
}

// typed reports which fields are read as something other than text.
func (l *layout) typed(schema *format.Schema) []bool {
	typed := make([]bool, l.most)
	for i, field := range l.fields {
		typed[field] = !schema.Columns[i].Type.Kind.IsText()
	}
	return typed
}
