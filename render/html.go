package render

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine"
)

const (
	// The table scrolls under its row count, so that the count stays in sight.
	tableOpening = `<div style="max-height:440px;overflow:auto"><table class="lakebook-result" style="margin:0;table-layout:auto">`
	tableClosing = "</tbody></table></div>"

	typeLabel     = `<br><span class="lakebook-type" style="font-weight:normal;font-size:85%%;opacity:0.6">%s</span>`
	nullCell      = `<td class="lakebook-null" style="text-align:%s;font-style:italic;opacity:0.5">NULL</td>`
	longTextRunes = 80 // Longer text wraps.
)

func (t *Table) writeHTML(out *strings.Builder) {
	if isPlan(t.Columns) {
		out.WriteString(preformatted(t.Text()))
		return
	}
	out.WriteString(element("div", "margin:0 0 2px;"+quiet, rowCount(len(t.Rows), t.More)))
	out.WriteString(tableOpening + "<thead><tr>")
	decimals := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		fmt.Fprintf(out, `<th scope="col" style="text-align:%s;white-space:nowrap">%s`, alignment(column), escape(column.Name))
		if !t.listing {
			fmt.Fprintf(out, typeLabel, column.Type)
		}
		out.WriteString("</th>")
		for _, row := range t.Rows {
			decimals[i] = max(decimals[i], fraction(row[i]))
		}
	}
	out.WriteString("</tr></thead><tbody>")
	for _, row := range t.Rows {
		out.WriteString("\n<tr>")
		for i, value := range row {
			t.writeCell(out, t.Columns[i], value, decimals[i])
		}
		out.WriteString("</tr>")
	}
	out.WriteString(tableClosing)
}

func (t *Table) writeCell(out *strings.Builder, column engine.Column, value string, decimals int) {
	switch {
	case value == "" && !t.listing:
		fmt.Fprintf(out, nullCell, alignment(column))
		return
	case column.Type.Kind.IsNumeric():
		out.WriteString(`<td style="text-align:right;font-family:monospace`)
		if short := decimals - fraction(value); short > 0 { // A monospaced digit is 0.6 em wide.
			fmt.Fprintf(out, ";padding-right:%.1fem", 0.5+0.6*float64(short))
		}
	case len([]rune(value)) > longTextRunes:
		out.WriteString(`<td style="text-align:left;white-space:pre-wrap;min-width:30em`)
	default:
		out.WriteString(`<td style="text-align:left;white-space:pre`)
	}
	out.WriteString(`">` + escape(value) + "</td>")
}

func alignment(column engine.Column) string {
	if column.Type.Kind.IsNumeric() {
		return "right"
	}
	return "left"
}
