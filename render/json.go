package render

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/types"
)

// jsonEncoder writes each answer as one object on one line. Numbers keep every digit.
type jsonEncoder struct {
	columns []engine.Column
	value   []byte
	anyRows bool
}

func (e *jsonEncoder) begin(out []byte, table *Table, _ string) []byte {
	e.columns, e.anyRows = table.Columns, false
	names := make([]string, len(e.columns))
	for i, column := range e.columns {
		names[i] = column.Name
	}
	return append(appendJSONList(append(out, `{"columns":`...), names), `,"rows":[`...)
}

func (e *jsonEncoder) rows(out []byte, source rows) []byte {
	for row := range source.Len() {
		if e.anyRows {
			out = append(out, ',')
		}
		out, e.anyRows = append(out, '['), true
		for column := range e.columns {
			out = append(e.appendValue(out, source, row, column), ',')
		}
		out[len(out)-1] = ']'
	}
	return out
}

func (e *jsonEncoder) end(out []byte, more bool) []byte {
	if more {
		return append(out, `],"more":true`...)
	}
	return append(out, ']')
}

func (e *jsonEncoder) finish(out []byte, a Answer) ([]byte, string) {
	message := a.Message
	if a.Figure != nil {
		message = strings.TrimPrefix(message+"\n"+a.Figure.Text, "\n")
	}
	if a.Table == nil {
		out = appendJSONText(append(out, `{"message":`...), message)
	} else if message != "" {
		out = appendJSONText(append(out, `,"message":`...), message)
	}
	if len(a.Output) > 0 {
		out = appendJSONList(append(out, `,"output":`...), a.Output)
	}
	if len(a.Notes) > 0 {
		out = appendJSONList(append(out, `,"notes":`...), a.Notes)
	}
	if a.Timing != "" {
		out = appendJSONText(append(out, `,"timing":`...), a.Timing)
	}
	return append(out, "}\n"...), ""
}

func (e *jsonEncoder) fail(out []byte, f *Failure, hadResult bool) ([]byte, string) {
	opening := `{"error":`
	if hadResult {
		opening = `],"error":`
	}
	return append(appendJSONText(append(out, opening...), f.Err.Error()), "}\n"...), ""
}

// appendValue writes the text in place, and mends it afterwards in the few cases that need that.
func (e *jsonEncoder) appendValue(out []byte, source rows, row, column int) []byte {
	start, kind := len(out), e.columns[column].Type.Kind
	isBare := kind.IsNumeric() || kind == types.Boolean
	if !isBare {
		out = append(out, '"')
	}
	opened := len(out)
	out = source.AppendText(out, row, column)
	switch text := out[opened:]; {
	case len(text) == 0:
		return append(out[:start], "null"...)
	case kind == types.Boolean:
		return append(out[:start], bytes.ToLower(text)...)
	case isBare && text[len(text)-1] <= '9': // NaN and the infinities end in a letter.
		return out
	case !isBare && (!kind.IsText() || !needsEscapes(text)):
		return append(out, '"')
	}
	e.value = append(e.value[:0], out[opened:]...)
	return appendJSONText(out[:start], e.value)
}

func isPlainInJSON(c byte) bool { return c-' ' < utf8.RuneSelf-' ' && c != '"' && c != '\\' }

func needsEscapes(text []byte) bool {
	for _, c := range text {
		if !isPlainInJSON(c) {
			return true
		}
	}
	return false
}

func appendJSONList(out []byte, list []string) []byte {
	out = append(out, '[')
	for _, text := range list {
		out = append(appendJSONText(out, text), ',')
	}
	out[len(out)-1] = ']'
	return out
}

// appendJSONText is here because encoding/json allocates for each value.
func appendJSONText[T string | []byte](out []byte, text T) []byte {
	out = append(out, '"')
	plain := 0 // Where the bytes that need no escaping began.
	for i := 0; i < len(text); {
		c := text[i]
		if isPlainInJSON(c) {
			i++
			continue
		}
		out = append(out, text[plain:i]...)
		r, size := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))]))
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, `\n`...)
		case c < ' ' || r == '\u0085' || r == '\u2028' || r == '\u2029': // Some readers end a line at these.
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
		i += size
		plain = i
	}
	return append(append(out, text[plain:]...), '"')
}
