// Package csv reads delimited text, with Oracle's options.
//
// A row that does not have the file's shape is rejected, never read as best it can be: one
// with fields missing, with more than the first row has, or with a quote out of place.
// Totals, units and remarks are no rows. None is left out or counted without a word to the user.
package csv

import (
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
)

// Kind returns the format's entry in the list of formats.
func Kind() format.Kind {
	return format.Kind{Text: true, New: func(config format.Config) (format.Format, error) { return newFormat(config) },
		Options: text.Options("delimiter", "recorddelimiter", "skipheaders", "detectfieldorder", "quote", "endquote",
			"escape", "removequotes", "trimspaces", "totalrows", "unitsrow", "ignorelines", "footerlines")}
}

type csvFormat struct {
	*text.Settings
	dialect dialect
	asides  asides
	skip    int  // Records before the first row.
	byName  bool // The last of them names the fields.
	schema  *format.Schema
	names   []string // Of its columns.
}

func newFormat(config format.Config) (*csvFormat, error) {
	o := config.Options
	f := &csvFormat{schema: &format.Schema{Columns: config.Columns}, names: format.Names(config.Columns)}
	var err error
	if f.Settings, err = text.NewSettings(config); err != nil {
		return nil, err
	}
	if f.dialect, err = parseDialect(o); err != nil {
		return nil, err
	}
	if f.asides, err = parseAsides(o, f.Exact); err != nil {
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

// trimEmpty drops the empty fields at a record's end.
func trimEmpty(fields []string) []string {
	for len(fields) > 0 && strings.TrimSpace(fields[len(fields)-1]) == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}
