package render

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	// The table scrolls under its row count, so that the count stays in sight.
	tableOpening = `<div style="max-height:440px;overflow:auto"><table class="lakebook-result" style="margin:0;table-layout:auto">`
	tableClosing = "</tbody></table></div>"

	typeLabel = `<br><span class="lakebook-type" style="font-weight:normal;font-size:85%%;opacity:0.6">%s</span>`
	nullCell  = `<td class="lakebook-null" style="text-align:%s;font-style:italic;opacity:0.5">NULL</td>`
	// Every digit is still there to copy, and shows under the pointer. The spare width is for rounding.
	clippedNumber = `<span title="%s" style="display:inline-block;vertical-align:bottom;overflow:hidden;text-overflow:ellipsis;max-width:%d.2ch">%[1]s</span>`

	midnight      = " 00:00:00"
	longTextRunes = 80 // Longer text wraps.
)

func (t *Table) writeHTML(out *strings.Builder) {
	if isPlan(t.Columns) {
		out.WriteString(preformatted(t.Text()))
		return
	}
	out.WriteString(element("div", "margin:0 0 2px;"+quiet, rowCount(len(t.Rows), t.Of, t.More)))
	out.WriteString(tableOpening + "<thead><tr>")
	columns := make([]htmlColumn, len(t.Columns))
	for i, column := range t.Columns {
		fmt.Fprintf(out, `<th scope="col" style="text-align:%s;white-space:nowrap">%s`, alignment(column), escape(column.Name))
		if !t.listing {
			fmt.Fprintf(out, typeLabel, column.Type)
		}
		out.WriteString("</th>")
		columns[i] = t.htmlColumn(i)
	}
	out.WriteString("</tr></thead><tbody>")
	for _, row := range t.Rows {
		out.WriteString("\n<tr>")
		for i, value := range row {
			t.writeCell(out, columns[i], value)
		}
		out.WriteString("</tr>")
	}
	out.WriteString(tableClosing)
}

// htmlColumn is how a column is shown, which depends on all of its values.
type htmlColumn struct {
	engine.Column
	decimals int  // The longest fraction in sight.
	daysOnly bool // Every value is a DATE at midnight.
}

func (t *Table) htmlColumn(i int) htmlColumn {
	c := htmlColumn{Column: t.Columns[i], daysOnly: t.Columns[i].Type.Kind == types.Date}
	for _, row := range t.Rows {
		c.decimals = max(c.decimals, c.fractionInSight(row[i]))
		c.daysOnly = c.daysOnly && (row[i] == "" || strings.HasSuffix(row[i], midnight))
	}
	return c
}

// fractionInSight is fraction, less the end of a long one such as a quotient's, for which an ellipsis stands.
func (c htmlColumn) fractionInSight(number string) int {
	const longFraction, keptDigits = 12, 6
	length := fraction(number)
	if length <= longFraction || c.Type.Precision > 0 || strings.ContainsAny(number, "eE") {
		return length
	}
	leading := len(".")
	if strings.HasPrefix(strings.TrimPrefix(number, "-"), "0") {
		leading = length - len(strings.TrimLeft(number, "-0."))
	}
	return min(length, leading+keptDigits+1)
}

func (t *Table) writeCell(out *strings.Builder, column htmlColumn, value string) {
	switch {
	case value == "" && !t.listing:
		fmt.Fprintf(out, nullCell, alignment(column.Column))
	case column.Type.Kind.IsNumeric():
		column.writeNumber(out, value)
	case column.daysOnly:
		out.WriteString(element("td", "text-align:left;white-space:pre", strings.TrimSuffix(value, midnight)))
	case column.Name == t.Drawn:
		out.WriteString(element("td", "text-align:left;white-space:pre;font-family:monospace", value))
	case len([]rune(value)) > longTextRunes:
		out.WriteString(element("td", "text-align:left;white-space:pre-wrap;min-width:30em", value))
	default:
		out.WriteString(element("td", "text-align:left;white-space:pre", value))
	}
}

func (c htmlColumn) writeNumber(out *strings.Builder, number string) {
	inSight := c.fractionInSight(number)
	out.WriteString(`<td style="text-align:right;font-family:monospace`)
	if short := c.decimals - inSight; short > 0 { // A monospaced digit is 0.6 em wide.
		fmt.Fprintf(out, ";padding-right:%.1fem", 0.5+0.6*float64(short))
	}
	if hidden := fraction(number) - inSight; hidden > 0 {
		fmt.Fprintf(out, `">`+clippedNumber+"</td>", escape(number), len(number)-hidden)
	} else {
		out.WriteString(`">` + escape(number) + "</td>")
	}
}

func alignment(column engine.Column) string {
	if column.Type.Kind.IsNumeric() {
		return "right"
	}
	return "left"
}
