package export

import (
	"bytes"
	"io"
	"math"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// textEncoder writes CSV, or JSON with a record on each line.
type textEncoder struct {
	*exporter
	start      []byte    // What precedes the first row,
	before     [][]byte  // what precedes each column's value,
	after      string    // and what ends a row.
	special    [256]bool // The bytes that text cannot hold as they are.
	plainTexts bool      // No number or date can hold one.

	out        io.Writer
	compressor io.WriteCloser // Nil if there is none.
}

func newTextEncoder(x *exporter) *textEncoder {
	e := &textEncoder{exporter: x, before: make([][]byte, len(x.fields)), after: "\n"}
	if e.kind == "csv" {
		e.start = e.startCSV()
		return e
	}
	for c := range e.special {
		e.special[c] = c < ' ' || c == '"' || c == '\\'
	}
	for i, f := range e.fields {
		e.before[i] = append(appendJSONString([]byte{"{,"[min(i, 1)]}, []byte(f.Name)), ':')
	}
	e.after = "}\n"
	return e
}

func (e *textEncoder) begin(file *outputFile) (err error) {
	switch e.out = file; e.compression {
	case "gzip":
		e.compressor = gzip.NewWriter(file)
	case "zlib":
		e.compressor = zlib.NewWriter(file)
	case "zstd":
		if e.compressor, err = zstd.NewWriter(file, zstd.WithEncoderConcurrency(1)); err != nil {
			return err
		}
	}
	if e.compressor != nil {
		e.out = e.compressor
	}
	_, err = e.out.Write(e.start)
	return err
}

// startCSV returns what comes before the first row.
func (e *textEncoder) startCSV() (start []byte) {
	marks := []byte(e.delimiter + e.quote + e.endQuote + "\r\n")
	for _, c := range marks {
		e.special[c] = true
	}
	e.special['\\'] = e.special['\\'] || e.escape
	e.plainTexts = len(bytes.Trim(marks, ",;|\t\"'\r\n")) == 0
	if e.spreadsheet {
		start, e.after = []byte("\uFEFF"), "\r\n" // The mark is how Excel knows UTF-8.
	}
	for i, f := range e.fields {
		if i > 0 {
			e.before[i] = []byte(e.delimiter)
		}
		if e.header {
			start = e.appendCSVText(append(start, e.before[i]...), []byte(f.Name))
		}
	}
	if e.header {
		start = append(start, e.after...)
	}
	return start
}

func (e *textEncoder) newEncoding() encoding {
	return &lines{textEncoder: e, cells: make([]cellAppender, len(e.fields))}
}

// lines is some rows as text.
type lines struct {
	*textEncoder
	cells []cellAppender
	bytes []byte
}

// cellAppender appends a row's value in one column.
type cellAppender func(dst []byte, row int) []byte

func (l *lines) encode(rows *vector.Batch) error {
	for i, v := range rows.Columns {
		l.cells[i] = l.appenderFor(l.fields[i].Type.Kind, v)
	}
	text := l.bytes[:0]
	for row := range rows.Rows {
		for i, cell := range l.cells {
			text = cell(append(text, l.before[i]...), row)
		}
		text = append(text, l.after...)
	}
	l.bytes = text
	return l.ctx.Err()
}

func (l *lines) write() error {
	_, err := l.out.Write(l.bytes)
	return err
}

// appenderFor decides once for a column of a chunk what would otherwise be asked of each value.
func (e *textEncoder) appenderFor(kind types.Kind, v *vector.Vector) cellAppender {
	general, isJSON := e.appendCSV, e.kind == "json"
	if isJSON {
		general = e.appendJSON
	}
	var quick cellAppender
	switch {
	case kind == types.Number && v.Form == vector.Ints && (isJSON || e.plainTexts):
		quick = func(dst []byte, row int) []byte { return types.AppendScaled(dst, kind, v.Ints[row], v.Scale) }
	case !kind.IsText() || e.trim || e.spreadsheet || e.hasSpecial(v.Bytes):
		return func(dst []byte, row int) []byte { return general(dst, kind, v, row) }
	case isJSON:
		quick = func(dst []byte, row int) []byte { return append(append(append(dst, '"'), v.Text(row)...), '"') }
	default:
		quick = func(dst []byte, row int) []byte {
			if text := v.Text(row); text[0] > '@' {
				return append(dst, text...)
			}
			return general(dst, kind, v, row)
		}
	}
	if !v.HasNulls() {
		return quick
	}
	return func(dst []byte, row int) []byte {
		if v.Nulls[row] {
			return general(dst, kind, v, row)
		}
		return quick(dst, row)
	}
}

func (e *textEncoder) hasSpecial(text []byte) bool {
	for _, c := range text {
		if e.special[c] {
			return true
		}
	}
	return false
}

func (e *textEncoder) end() error {
	if e.compressor == nil {
		return nil
	}
	return e.compressor.Close()
}

func (e *textEncoder) text(v *vector.Vector, row int) []byte {
	if e.trim {
		return bytes.Trim(v.Text(row), " ")
	}
	return v.Text(row)
}

func (e *textEncoder) appendCSV(dst []byte, kind types.Kind, v *vector.Vector, row int) []byte {
	switch {
	case v.IsNull(row) && len(e.fields) == 1:
		return e.appendQuoted(dst, nil, false) // Readers pass over a blank line.
	case v.IsNull(row):
		return dst
	case kind.IsText():
		return e.appendCSVText(dst, e.text(v, row))
	case e.plainTexts:
		return appendValue(dst, kind, v, row)
	}
	return e.appendQuoted(dst, appendValue(nil, kind, v, row), false)
}

func (e *textEncoder) appendCSVText(dst, text []byte) []byte {
	switch {
	case !e.verbatim && IsFormula(text):
		e.formulas.Add(1)
		return e.appendQuoted(dst, text, true)
	case e.spreadsheet || e.hasSpecial(text):
		return e.appendQuoted(dst, text, false)
	}
	return append(dst, text...)
}

// IsFormula reports whether a spreadsheet might evaluate the text. A number with a sign is none.
func IsFormula(text []byte) bool {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	if len(text) == 0 || text[0] != '+' && text[0] != '-' {
		return len(text) > 0 && (text[0] == '=' || text[0] == '@')
	}
	return len(bytes.TrimLeft(text[1:], "0123456789.")) > 0
}

func (e *textEncoder) appendQuoted(dst, text []byte, defuse bool) []byte {
	if dst = append(dst, e.quote...); defuse {
		text = append([]byte{'\''}, text...)
	}
	for _, c := range text {
		switch {
		case e.escape && (c == e.endQuote[0] || c == '\\'):
			dst = append(dst, '\\')
		case c == e.endQuote[0]:
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, e.endQuote...)
}

// appendJSON writes NaN and the infinities as strings, since JSON has no such numbers.
func (e *textEncoder) appendJSON(dst []byte, kind types.Kind, v *vector.Vector, row int) []byte {
	switch {
	case v.IsNull(row):
		return append(dst, "null"...)
	case kind.IsText():
		return appendJSONString(dst, e.text(v, row))
	case kind == types.Number || kind == types.Boolean || kind.IsFloat() && math.Abs(v.Floats[row]) <= math.MaxFloat64:
		return appendValue(dst, kind, v, row)
	}
	return append(appendValue(append(dst, '"'), kind, v, row), '"')
}

func appendJSONString(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	plain := 0
	for i, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, plain = append(append(dst, text[plain:i]...), '\\'), i+1
		if short := bytes.IndexByte(mem.Bytes("\"\\\n\r\t"), c); short >= 0 {
			dst = append(dst, `"\nrt`[short])
		} else {
			dst = append(dst, 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, text[plain:]...), '"')
}
