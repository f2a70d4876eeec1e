package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine"
)

const barColor = "rgba(0,130,200,0.75)" // Shows on light and on dark.

// Plan shows a plan in DBMS_XPLAN's layout. One that has run also gets a bar beside each
// step, for its share of the time.
func Plan(plan *engine.Plan) *Figure {
	text := strings.TrimRight(plan.Text, "\n")
	if !plan.Analyzed {
		return &Figure{Text: text, HTML: preformatted(text)}
	}
	var total time.Duration
	for _, step := range plan.Steps {
		total += step.Time
	}
	shares := make([]float64, len(plan.Steps))
	for i, step := range plan.Steps {
		shares[i] = float64(step.Time) / float64(max(total, 1))
	}
	return &Figure{
		Text: text + "\n\n" + timeBarsText(plan.Steps, shares),
		HTML: timeBarsHTML(plan, shares) + "<details><summary>Full plan, with predicates</summary>" + preformatted(text) + "</details>",
	}
}

func stepName(step engine.Step) string {
	return strings.TrimRight(strings.Repeat(" ", step.Depth)+step.Operation+" "+step.Name, " ")
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func timeBarsText(steps []engine.Step, shares []float64) string {
	const barWidth = 30
	longest := 0
	for _, step := range steps {
		longest = max(longest, len([]rune(stepName(step))))
	}
	lines := []string{"Where the time went (summed over workers):"}
	for i, step := range steps {
		line := fmt.Sprintf("%4d %-*s %11s %3.0f%% %s", step.ID, longest, stepName(step), milliseconds(step.Time),
			100*shares[i], strings.Repeat("█", int(shares[i]*barWidth+0.5)))
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return strings.Join(lines, "\n")
}

func timeBarsHTML(plan *engine.Plan, shares []float64) string {
	const barPixels, left, right = 120, "text-align:left;white-space:pre", "text-align:right;white-space:pre"
	var out strings.Builder
	out.WriteString(element("div", "margin:0 0 2px;"+quiet, Timing(plan.Stats)+". Steps' times are summed over workers."))
	out.WriteString(`<div style="overflow:auto"><table style="margin:0 0 6px;table-layout:auto"><thead><tr>` +
		element("th", right, "Id") + element("th", left, "Operation") + element("th", left, "Share of the time"))
	for _, heading := range []string{"Time", "Rows", "Estimate", "Files", "Read", "Requests"} {
		out.WriteString(element("th", right, heading))
	}
	out.WriteString("</tr></thead><tbody>")
	for i, step := range plan.Steps {
		fmt.Fprintf(&out, "\n"+`<tr title="%s">`, escape(strings.Join(step.Predicates, "\n")))
		out.WriteString(element("td", right, fmt.Sprint(step.ID)) + element("td", left+";font-family:monospace", stepName(step)))
		// The bar uses nothing that an untrusted notebook strips.
		fmt.Fprintf(&out, `<td style="%s"><span style="display:inline-block;width:%.0fpx;height:10px;background-color:%s"></span> %.0f%%</td>`,
			left, shares[i]*barPixels, barColor, 100*shares[i])
		var files, read, requests string
		if step.Files > 0 || step.Requests > 0 {
			files, read, requests = fmt.Sprint(step.Files), Bytes(step.Bytes), fmt.Sprint(step.Requests)
		}
		for _, figure := range []string{milliseconds(step.Time), fmt.Sprint(step.Rows), fmt.Sprintf("%.0f", step.EstimatedRows), files, read, requests} {
			out.WriteString(element("td", right, figure))
		}
		out.WriteString("</tr>")
	}
	out.WriteString(tableClosing)
	return out.String()
}
