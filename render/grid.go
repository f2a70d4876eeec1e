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
	of      string
	layout  []columnLayout
	headed  []columnLayout // As of the last header written.
	rows    int
	page    page // The rows that wait to be laid out.
}

// page is the cells of some rows.
type page struct {
	text  []byte // End to end.
	cells []gridCell
}

// columnLayout is a column's width, split at the decimal point if it holds numbers.
type columnLayout struct {
	numeric      bool
	whole, tails int
}

type gridCell struct{ length, whole, tail int32 }

func newGrid(table *Table) *grid {
	g := &grid{columns: table.Columns, listing: table.listing, of: table.Of}
	for _, column := range g.columns {
		g.layout = append(g.layout, columnLayout{numeric: column.Type.Kind.IsNumeric()})
	}
	return g
}

func (p *page) clear() { p.text, p.cells = p.text[:0], p.cells[:0] }

func (p *page) add(columns []engine.Column, listing bool, source rows) {
	showNulls, text := !listing && !isPlan(columns), p.text
	for row := range source.Len() {
		for column := range columns {
			start, kind := len(text), columns[column].Type.Kind
			text = source.AppendText(text, row, column)
			whole, tail := len(text)-start, 0
			switch value := text[start:]; {
			case len(value) == 0 && showNulls:
				text, whole = append(text, nullText...), len(nullText)
			case kind.IsNumeric():
				tail = fraction(value)
				whole = width(value) - tail
			case string(value) == nullText && showNulls:
				text, whole = append(text[:start], "'"+nullText+"'"...), len(nullText)+2
			case !isPlainASCII(value):
				text = appendPrintable(text[:start], slices.Clone(value))
				whole = width(text[start:])
			}
			p.cells = append(p.cells, gridCell{int32(len(text) - start), int32(whole), int32(tail)})
		}
	}
	p.text = text
}

// add takes the first rows of some, and returns the others.
func (g *grid) add(from page, rows int) (rest page) {
	cells, length := from.cells[:rows*len(g.layout)], 0
	for row := range slices.Chunk(cells, len(g.layout)) {
		for column, cell := range row {
			layout := &g.layout[column]
			layout.whole, layout.tails = max(layout.whole, min(int(cell.whole), maxPadded)), max(layout.tails, int(cell.tail))
			length += int(cell.length)
		}
	}
	g.page.text, g.page.cells, g.rows = append(g.page.text, from.text[:length]...), append(g.page.cells, cells...), g.rows+rows
	return page{from.text[length:], from.cells[len(cells):]}
}

// appendRows adds rows, and appends each page that they complete. A page is a fixed number of rows,
// so that the layout does not depend on the batches.
func (g *grid) appendRows(out []byte, rows *page) []byte {
	const pageRows = 10_000
	for rest := *rows; len(rest.cells) > 0; {
		if rest = g.add(rest, min(len(rest.cells)/len(g.layout), pageRows-g.rows%pageRows)); g.rows%pageRows == 0 {
			out = g.appendPage(out)
		}
	}
	return out
}

// appendPage appends the rows added since the last page.
func (g *grid) appendPage(out []byte) []byte {
	if !slices.Equal(g.layout, g.headed) && !isPlan(g.columns) {
		out = g.appendHeader(out)
	}
	text, column := g.page.text, 0
	for _, cell := range g.page.cells {
		layout := &g.layout[column]
		after := layout.whole - int(cell.whole)
		if layout.numeric {
			out, after = pad(out, after), layout.tails-int(cell.tail)
		}
		out, text = append(out, text[:cell.length]...), text[cell.length:]
		if column++; column < len(g.layout) {
			out = pad(out, max(after, 0)+columnGap)
		} else {
			out, column = append(bytes.TrimRight(out, " "), '\n'), 0
		}
	}
	g.page.clear()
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
	return append(out, rowCount(g.rows, g.of, more)+"\n"...)
}

func pad(out []byte, n int) []byte {
	const spaces = "                "
	for ; n > 0; n -= len(spaces) { // A copy of a fixed length needs no call.
		out = append(out, spaces...)[:len(out)+min(n, len(spaces))]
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
