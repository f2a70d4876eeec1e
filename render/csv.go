package render

import (
	"bytes"
	"fmt"

	"github.com/lakebook/lakebook/engine"
)

// csvEncoder writes results as RFC 4180 has them, with a header and with NULL as an empty
// field. All else goes to standard error, so that standard output is only data.
type csvEncoder struct {
	verbatim bool
	formulas int // The texts of this result that were defused.
	columns  []engine.Column
	value    []byte
	results  int
}

func (e *csvEncoder) begin(out []byte, table *Table, _ string) []byte {
	if e.results > 0 {
		out = append(out, '\n')
	}
	e.columns = table.Columns
	for _, column := range e.columns {
		out = append(e.appendText(out, []byte(column.Name)), ',')
	}
	out[len(out)-1] = '\n'
	return out
}

func (e *csvEncoder) rows(out []byte, source rows) []byte {
	for row := range source.Len() {
		start := len(out)
		for column := range e.columns {
			if e.columns[column].Type.Kind.IsText() {
				e.value = source.AppendText(e.value[:0], row, column)
				out = e.appendText(out, e.value)
			} else {
				out = source.AppendText(out, row, column)
			}
			out = append(out, ',')
		}
		if len(out) == start+1 { // A lone NULL would be a blank line, which readers skip.
			out = append(out[:start], `"",`...)
		}
		out[len(out)-1] = '\n'
	}
	return out
}

func (e *csvEncoder) appendText(out, text []byte) []byte {
	formula := !e.verbatim && engine.IsFormula(text)
	if !formula && !needsQuotes(text) {
		return append(out, text...)
	}
	if out = append(out, '"'); formula {
		out, e.formulas = append(out, '\''), e.formulas+1
	}
	return append(append(out, bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

func needsQuotes(text []byte) bool {
	for _, c := range text {
		// Some locales' spreadsheets also split fields at semicolons and tabs.
		if c <= ';' && (c == ',' || c == '"' || c == ';' || c < ' ') {
			return true
		}
	}
	return false
}

func (e *csvEncoder) end(out []byte, _ bool) []byte {
	e.results++
	return out
}

func (e *csvEncoder) finish(out []byte, a Answer) ([]byte, string) {
	if e.formulas > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf("Text that a spreadsheet would run as a formula was given a leading ' (%d in all). --format verbatim writes it as it is.", e.formulas))
		e.formulas = 0
	}
	if a.Table != nil && a.Table.More {
		return out, rowCount(a.Table.Len(), "", true) + "\n" + remarks(a)
	}
	return out, remarks(a)
}

func (e *csvEncoder) fail(out []byte, f *Failure, _ bool) ([]byte, string) {
	e.formulas = 0
	return out, f.Error() + "\n"
}
