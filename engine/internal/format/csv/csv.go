// Package csv reads delimited text, with Oracle's options.
//
// A row that does not have the file's shape is rejected, never read as best it can be: one
// with fields missing, with more than the first row has, or with a quote out of place.
package csv

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Kind returns the format's entry in the list of formats.
func Kind() format.Kind {
	return format.Kind{Text: true, New: func(config format.Config) (format.Format, error) { return newFormat(config) },
		Options: text.Options("delimiter", "recorddelimiter", "skipheaders", "detectfieldorder", "quote", "endquote",
			"escape", "removequotes", "trimspaces")}
}

type csvFormat struct {
	*text.Settings
	dialect dialect
	skip    int  // Records before the first row.
	byName  bool // The last of them names the fields.
	schema  *format.Schema
}

func newFormat(config format.Config) (*csvFormat, error) {
	o := config.Options
	f := &csvFormat{schema: &format.Schema{Columns: config.Columns}}
	var err error
	if f.Settings, err = text.NewSettings(config); err != nil {
		return nil, err
	}
	if f.dialect, err = parseDialect(o); err != nil {
		return nil, err
	}
	if f.byName, err = o.Bool("detectfieldorder"); err != nil {
		return nil, err
	}
	switch strings.ToLower(o.Text("skipheaders", "")) {
	case "false":
	case "true", "": // Named with no value, it means one.
		if o.Has("skipheaders") {
			f.skip = 1
		}
	default:
		skip, err := o.Count("skipheaders", 0)
		if err != nil {
			return nil, err
		}
		f.skip = int(min(skip, text.MaxRecordBytes))
	}
	if f.byName {
		f.skip = max(f.skip, 1)
	}
	return f, nil
}

func (f *csvFormat) NewDecoder() format.Decoder { return text.NewDecoder(f.Settings, &cutter{}) }

func (f *csvFormat) Open(in format.Input) (format.File, error) {
	if f.Columns == nil {
		return f.infer(in)
	}
	for size := 16 << 10; size <= text.MaxRecordBytes; size *= 16 {
		head, err := f.ReadHead(in, size)
		if err != nil {
			return nil, err
		}
		d := f.dialectOf(head)
		if first, after := records(head, d, f.skip+1); len(first) > f.skip || head.Whole {
			return f.describe(in, head, d, first, after)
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

// describe lays the table's columns over a file, given its records up to the first row.
func (f *csvFormat) describe(in format.Input, head text.Head, d dialect, first [][]string, after []int) (format.File, error) {
	l, schema, skipped := &layout{dialect: d}, f.schema, min(f.skip, len(first))
	if f.byName && skipped == f.skip {
		header := trimEmpty(first[skipped-1])
		if f.Exact {
			header = first[skipped-1] // Inference has named the blank ones too.
		}
		l.names, schema = text.UniqueNames(header), f.match(l, text.UniqueNames(header))
		if len(schema.Columns) == 0 {
			return nil, sqlerr.New(sqlerr.ExternalReadFailed, "%s has none of the table's columns: its header is %s",
				in.Name(), text.Quote([]byte(strings.Join(header, d.delimiter)))).
				WithHint(`Check "delimiter" and "skipheaders", or set "detectfieldorder" to false to read fields by position.`)
		}
		l.least = max(len(trimEmpty(header)), slices.Max(l.fields)+1)
	} else {
		for i, column := range f.Columns {
			l.fields, l.names = append(l.fields, i), append(l.names, column.Name)
		}
		l.least = len(f.Columns)
		// A table may declare only the first fields. The header, or else the first row, shows how many there are.
		if at := max(skipped-1, 0); at < len(first) {
			for len(l.names) < len(first[at]) {
				l.names = append(l.names, "C"+strconv.Itoa(len(l.names)+1))
			}
		}
	}
	l.most = len(l.names)
	start := 0
	if skipped > 0 {
		start = after[skipped-1]
	}
	return text.NewFile(f.Settings, in, head, start, schema, l), nil
}

// match returns the table's columns that a header names, and notes their fields.
func (f *csvFormat) match(l *layout, header []string) *format.Schema {
	fields := make(map[string]int, len(header))
	for i, name := range header {
		fields[strings.ToUpper(name)] = i
	}
	var present []format.Column
	for _, column := range f.Columns {
		if field, ok := fields[strings.ToUpper(column.Name)]; ok {
			present, l.fields = append(present, column), append(l.fields, field)
		}
	}
	if len(present) == len(f.Columns) {
		return f.schema
	}
	return &format.Schema{Columns: present}
}

// trimEmpty drops the empty fields at a record's end.
func trimEmpty(fields []string) []string {
	for len(fields) > 0 && strings.TrimSpace(fields[len(fields)-1]) == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}
