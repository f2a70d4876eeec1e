package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	// MaxRows is the most rows that a Table holds.
	MaxRows = 100_000

	maxTableBytes = 32 << 20
	cellOverhead  = 48 // Roughly a cell's markup, so that a very wide table is bounded too.
)

// rows is what a Table and an [engine.Batch] have in common. No value's text is empty but NULL's.
type rows interface {
	Len() int
	AppendText(dst []byte, row, column int) []byte
}

// Table is the first rows of a result, as text. An empty string is NULL.
type Table struct {
	Columns []engine.Column
	Rows    [][]string
	More    bool   // The result has rows after these.
	Of      string // What each row describes, if they are not counted as rows.
	Drawn   string // The name of a column whose text is a picture, and needs a fixed-width font.

	listing bool // It is not a query's result, so it shows no types and leaves NULL blank.
	bytes   int
}

// NewListing returns a table of text columns, for a magic to list things in.
func NewListing(names ...string) *Table {
	t := &Table{listing: true}
	for _, name := range names {
		t.Columns = append(t.Columns, engine.Column{Name: name, Type: types.Of(types.Varchar)})
	}
	return t
}

// Numeric marks the columns at the given indexes as numbers, and returns t.
func (t *Table) Numeric(columns ...int) *Table {
	for _, i := range columns {
		t.Columns[i].Type = types.Of(types.Number)
	}
	return t
}

// Add appends a row.
func (t *Table) Add(values ...string) { t.Rows = append(t.Rows, values) }

// Collect returns a function that fills t with up to limit rows, and then stops the query.
// A plan is always kept whole.
func (t *Table) Collect(limit int) engine.RowFunc {
	var text []byte
	return func(batch *engine.Batch) error {
		if t.Columns = batch.Columns(); isPlan(t.Columns) {
			limit = MaxRows
		}
		for row := range batch.Len() {
			if t.More = len(t.Rows) >= limit || t.bytes > maxTableBytes; t.More {
				return engine.ErrStop
			}
			values := make([]string, len(t.Columns))
			for column := range values {
				text = batch.AppendText(text[:0], row, column)
				values[column] = string(text)
				t.bytes += len(text) + cellOverhead
			}
			t.Add(values...)
		}
		return nil
	}
}

// Len returns the number of rows held.
func (t *Table) Len() int { return len(t.Rows) }

// AppendText appends a cell's text.
func (t *Table) AppendText(dst []byte, row, column int) []byte {
	return append(dst, t.Rows[row][column]...)
}

// Text lays the table out for a fixed-width font.
func (t *Table) Text() string {
	grid := newGrid(t)
	var all page
	if all.add(t.Columns, t.listing, t); t.Len() > 0 {
		grid.add(all, t.Len())
	}
	return strings.TrimSuffix(string(grid.appendFooter(grid.appendPage(nil), t.More)), "\n")
}

// isPlan recognises DBMS_XPLAN's output, whose lines are laid out already.
func isPlan(columns []engine.Column) bool {
	return len(columns) == 1 && columns[0].Name == "PLAN_TABLE_OUTPUT"
}

func rowCount(n int, of string, more bool) string {
	switch {
	case more:
		return fmt.Sprintf("First %s; there are more (%%rows N sets how many are shown)", Count(n, "row"))
	case n == 0:
		return "No rows"
	}
	return Count(n, cmp.Or(of, "row"))
}

// fraction returns the length of a number's point and decimals, by which numbers are aligned.
func fraction[T string | []byte](number T) int {
	for i := range len(number) {
		if number[i] == '.' {
			return len(number) - i
		}
	}
	return 0
}
