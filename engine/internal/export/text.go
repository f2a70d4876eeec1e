package export

import (
	"bytes"
	"io"
	"math"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// textEncoder writes CSV, or JSON with a record on each line.
type textEncoder struct {
	*folderWriter
	out        io.Writer
	compressor io.WriteCloser // Nil if there is none.
	before     [][]byte       // What precedes each column's value,
	after      string         // and what ends a row.
	special    [256]bool      // The bytes that a CSV field is quoted for.
	plainTexts bool           // No number or date can hold one.
	parts      [][]byte       // A chunk's text, by worker.
}

func newTextEncoder(w *folderWriter) (_ encoder, err error) {
	e := &textEncoder{folderWriter: w, out: w.file, before: make([][]byte, len(w.fields)), after: "\n", parts: make([][]byte, w.workers)}
	switch w.compression {
	case "gzip":
		e.compressor = gzip.NewWriter(w.file)
	case "zlib":
		e.compressor = zlib.NewWriter(w.file)
	case "zstd":
		if e.compressor, err = zstd.NewWriter(w.file, zstd.WithEncoderConcurrency(1)); err != nil {
			return nil, err
		}
	}
	if e.compressor != nil {
		e.out = e.compressor
	}
	if w.kind == "csv" {
		_, err := e.out.Write(e.startCSV())
		return e, err
	}
	for i, f := range w.fields {
		e.before[i] = append(appendJSONString([]byte{"{,"[min(i, 1)]}, []byte(f.Name)), ':')
	}
	e.after = "}\n"
	return e, nil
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

func (e *textEncoder) write(chunk *vector.Batch) error {
	appendCell := e.appendJSON
	if e.kind == "csv" {
		appendCell = e.appendCSV
	}
	err := parallel.For(e.ctx, len(e.parts), len(e.parts), func(_, part int) error {
		text := e.parts[part][:0]
		for row := chunk.Rows * part / len(e.parts); row < chunk.Rows*(part+1)/len(e.parts); row++ {
			for i, v := range chunk.Columns {
				text = appendCell(append(text, e.before[i]...), e.fields[i].Type.Kind, v, row)
			}
			text = append(text, e.after...)
		}
		e.parts[part] = text
		return nil
	})
	for i := 0; i < len(e.parts) && err == nil; i++ {
		_, err = e.out.Write(e.parts[i])
	}
	return err
}

func (e *textEncoder) close() error {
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
	formula := isFormula(text)
	if e.spreadsheet {
		return e.appendQuoted(dst, text, formula)
	}
	if formula && !e.formulas.Load() {
		e.formulas.Store(true)
	}
	for _, c := range text {
		if e.special[c] {
			return e.appendQuoted(dst, text, false)
		}
	}
	return append(dst, text...)
}

// isFormula reports whether a spreadsheet might evaluate the text.
func isFormula(text []byte) bool {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return len(text) > 0 && (text[0] == '=' || text[0] == '+' || text[0] == '-' || text[0] == '@')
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
