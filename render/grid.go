package render

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/lakebook/lakebook/engine"
)

const (
	nullText  = "NULL"
	columnGap = 2
	maxPadded = 120 // A wider value overflows its column, so that it does not pad every row.
)

// grid lays rows out as text, a page at a time, so that a result of any size can stream.
// Columns only ever widen, and the header is repeated when they do.
type grid struct {
	columns []engine.Column
	listing bool
	layout  []columnLayout
	headed  []columnLayout // As of the last header written.
	rows    int

	text  []byte // The page's cells, end to end.
	cells []gridCell
	value []byte
}

// columnLayout is a column's width, split at the decimal point if it holds numbers.
type columnLayout struct {
	numeric      bool
	whole, tails int
}

type gridCell struct{ end, whole, tail int }

func newGrid(table *Table) *grid {
	g := &grid{columns: table.Columns, listing: table.listing}
	for _, column := range g.columns {
		g.layout = append(g.layout, columnLayout{numeric: column.Type.Kind.IsNumeric()})
	}
	return g
}

func (g *grid) add(source rows, from, to int) {
	showNulls := !g.listing && !isPlan(g.columns)
	for row := from; row < to; row++ {
		for column := range g.layout {
			layout, start, tail := &g.layout[column], len(g.text), 0
			g.value = source.AppendText(g.value[:0], row, column)
			switch {
			case len(g.value) == 0 && showNulls:
				g.text = append(g.text, nullText...)
			case layout.numeric:
				g.text, tail = append(g.text, g.value...), fraction(g.value)
			case string(g.value) == nullText && showNulls:
				g.text = append(g.text, "'"+nullText+"'"...)
			default:
				g.text = appendPrintable(g.text, g.value)
			}
			whole := width(g.text[start:]) - tail
			g.cells = append(g.cells, gridCell{len(g.text), whole, tail})
			layout.whole, layout.tails = max(layout.whole, min(whole, maxPadded)), max(layout.tails, tail)
		}
	}
	g.rows += to - from
}

// appendPage appends the rows added since the last page.
func (g *grid) appendPage(out []byte) []byte {
	if !slices.Equal(g.layout, g.headed) && !isPlan(g.columns) {
		out = g.appendHeader(out)
	}
	start, column := 0, 0
	for _, cell := range g.cells {
		layout := g.layout[column]
		before, after := 0, layout.whole-cell.whole
		if layout.numeric {
			before, after = after, layout.tails-cell.tail
		}
		out = append(pad(out, before), g.text[start:cell.end]...)
		if start, column = cell.end, column+1; column < len(g.layout) {
			out = pad(out, max(after, 0)+columnGap)
		} else {
			out, column = append(bytes.TrimRight(out, " "), '\n'), 0
		}
	}
	g.text, g.cells = g.text[:0], g.cells[:0]
	return out
}

func (g *grid) appendHeader(out []byte) []byte {
	var lines [3][]byte
	for i, column := range g.columns {
		layout := &g.layout[i]
		name, kind := appendPrintable(nil, []byte(column.Name)), []byte(column.Type.Kind.String())
		if g.listing {
			kind = nil
		}
		layout.whole = max(layout.whole, max(width(name), len(kind))-layout.tails)
		room := layout.whole + layout.tails
		for j, text := range [][]byte{name, kind, bytes.Repeat([]byte("-"), room)} {
			before, after := 0, room-width(text)
			if layout.numeric {
				before, after = after, 0
			}
			lines[j] = pad(append(pad(lines[j], before), text...), after+columnGap)
		}
	}
	if g.headed != nil {
		out = append(out, '\n')
	}
	g.headed = slices.Clone(g.layout)
	for _, line := range lines {
		if line = bytes.TrimRight(line, " "); len(line) > 0 {
			out = append(append(out, line...), '\n')
		}
	}
	return out
}

func (g *grid) appendFooter(out []byte, more bool) []byte {
	if isPlan(g.columns) && g.rows > 0 {
		return out
	}
	return append(out, rowCount(g.rows, more)+"\n"...)
}

func pad(out []byte, n int) []byte {
	const spaces = "                                "
	for ; n > 0; n -= len(spaces) {
		out = append(out, spaces[:min(n, len(spaces))]...)
	}
	return out
}

// width returns the columns of a terminal that printable text takes.
func width(text []byte) int {
	if isPlainASCII(text) {
		return len(text)
	}
	// The zero Condition ignores the locale, so that output is the same everywhere.
	return new(runewidth.Condition).StringWidth(string(text))
}

func isPlainASCII[T string | []byte](text T) bool {
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

// appendPrintable spells out what would move the cursor, reorder the line or not be UTF-8.
func appendPrintable(out, text []byte) []byte {
	if isPlainASCII(text) {
		return append(out, text...)
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.Quote(string(text[:size]))
			out = append(out, quoted[1:len(quoted)-1]...)
		} else {
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return out
}

// printableLines is appendPrintable for text whose line breaks are meant.
func printableLines(text string) string {
	if isPlainASCII(text) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = string(appendPrintable(nil, []byte(line)))
	}
	return strings.Join(lines, "\n")
}
