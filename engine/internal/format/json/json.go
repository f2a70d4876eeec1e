// Package json reads JSON: a record on each line, one array of records, or objects one after
// another. A record's keys match columns whatever their case, or "columnpath" gives a path
// for each column. Numbers keep every digit, and nested values are compact JSON text.
package json

import (
	"bytes"
	"fmt"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
)

// Kind returns the format's entry in the list of formats.
func Kind() format.Kind {
	return format.Kind{Text: true, Keyed: true, New: func(config format.Config) (format.Format, error) { return newFormat(config) },
		Options: text.Options("columnpath", "unpackarrays", "recorddelimiter")}
}

type jsonFormat struct {
	*text.Settings
	schema *format.Schema
	byName map[string]int
	paths  []path // Nil when keys are matched by name.
	unpack bool   // An outermost array holds the records.
}

func newFormat(config format.Config) (*jsonFormat, error) {
	o := config.Options
	f := &jsonFormat{schema: &format.Schema{Columns: config.Columns}, byName: map[string]int{}}
	var err error
	if f.Settings, err = text.NewSettings(config); err != nil {
		return nil, err
	}
	f.Booleans = true
	if f.unpack, err = o.Bool("unpackarrays"); err != nil {
		return nil, err
	}
	f.unpack = f.unpack || !o.Has("unpackarrays")
	if _, err := o.Choice("recorddelimiter", "newline", "detected newline", "\n", `\n`, "'\n'", `'\n'`, `'\r\n'`); err != nil {
		return nil, o.Invalid("recorddelimiter", "newline")
	}
	for i, column := range config.Columns {
		f.byName[foldKey(column.Name)] = i
	}
	paths, err := o.List("columnpath")
	if err != nil {
		return nil, err
	}
	for _, item := range paths {
		p, ok := parsePath(fmt.Sprint(item))
		if !ok {
			return nil, o.Invalid("columnpath", fmt.Sprintf("paths such as $.items[0].name, unlike %v", item))
		}
		f.paths = append(f.paths, p)
	}
	if paths != nil && len(paths) != len(config.Columns) {
		return nil, o.Invalid("columnpath", fmt.Sprintf("a path for each of the %d declared columns", len(config.Columns)))
	}
	return f, nil
}

func (f *jsonFormat) NewDecoder() format.Decoder {
	return text.NewDecoder(f.Settings, &cutter{format: f})
}

func (f *jsonFormat) Open(in format.Input) (format.File, error) {
	head, err := f.ReadHead(in, text.HeadBytes)
	if err != nil {
		return nil, err
	}
	l, start := f.layoutOf(head.Data)
	return text.NewFile(f.Settings, in, head, start, f.schema, l), nil
}

// layoutOf tells the layout from a file's start, and returns where the records begin.
func (f *jsonFormat) layoutOf(data []byte) (l layout, start int) {
	start = skipSpace(data, 0)
	if start == len(data) {
		return lines, 0
	}
	if first := skipSpace(data, start+1); data[start] == '[' && f.unpack && (first == len(data) || data[first] == '{' || data[first] == ']') {
		return array, start + 1
	}
	// A broken first line is only a bad record if another record starts on the next.
	line, rest, _ := bytes.Cut(data[start:], []byte("\n"))
	_, end := readValue(line, 0, 0)
	switch {
	case data[start] != '{':
	case end >= 0 && skipSpace(line, end) < len(line), end < 0 && len(rest) > 0 && rest[0] != '{':
		return sequence, 0
	}
	return lines, 0
}
