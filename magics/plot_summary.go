package magics

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/render/chart"
)

// Histograms and boxes are computed by the engine, over all the rows.

const maxBins = 1000

// position returns SQL for a column's value as a BINARY_DOUBLE, as a chart's axis has it. It
// is NULL for NaN and the infinities.
func position(column engine.Column) string {
	name := quoted(column.Name)
	switch kind := column.Type.Kind; {
	case kind.IsDatetime(): // In whole units, since a difference of DATEs is a slow 38-digit fraction.
		return fmt.Sprintf("TO_BINARY_DOUBLE(EXTRACT(DAY FROM %s) * 86400 + EXTRACT(HOUR FROM %[1]s) * 3600"+
			" + EXTRACT(MINUTE FROM %[1]s) * 60 + EXTRACT(SECOND FROM %[1]s))", "("+name+" - TIMESTAMP '1970-01-01 00:00:00')")
	case kind.IsFloat():
		return "CASE WHEN ABS(" + name + ") <= " + double(math.MaxFloat64) + " THEN TO_BINARY_DOUBLE(" + name + ") END"
	}
	return "TO_BINARY_DOUBLE(" + name + ")"
}

func double(value float64) string { return "(" + strconv.FormatFloat(value, 'e', -1, 64) + "d)" }

func (p *plot) column(name string) engine.Column {
	return p.columns[slices.IndexFunc(p.columns, func(c engine.Column) bool { return c.Name == name })]
}

// summarize runs a query over the plotted rows. They have the columns label, raw_value (the value
// if it is finite) and v (the value if it also has a place on the scale).
func (p *plot) summarize(value, label string, log bool, selection, clauses string) ([]chart.Column, error) {
	raw := position(p.column(value))
	placed, group := "raw_value", "NULL"
	if log {
		placed = "CASE WHEN raw_value > 0 THEN raw_value END"
	}
	if label != "" {
		group = quoted(label)
	}
	query := p.body.within(
		fmt.Sprintf("SELECT %s FROM (SELECT label, raw_value, %s AS v FROM (SELECT %s AS label, %s AS raw_value FROM (", selection, placed, group, raw),
		"\n))) "+clauses)
	result, _, err := p.readColumns(query, maxPlottedRows)
	return result, err
}

const lossesSQL = "COUNT(*) - COUNT(raw_value), COUNT(raw_value) - COUNT(v)"

func (p *plot) boxes() (*chart.Chart, error) {
	selection := "label, " + lossesSQL + ", MIN(v), MAX(v)"
	for _, share := range []float64{0.05, 0.25, 0.5, 0.75, 0.95} {
		selection += fmt.Sprintf(", PERCENTILE_CONT(%g) WITHIN GROUP (ORDER BY v)", share)
	}
	result, err := p.summarize(p.Y[0], p.X, p.LogY, selection, "GROUP BY label ORDER BY label")
	if err != nil {
		return nil, err
	}
	drawn := chart.New(p.Spec)
	var missing, notPositive int
	var boxes []chart.Summary
	for row := range result[0].Labels {
		at := func(column int) float64 { return result[column].Values[row] }
		missing, notPositive = missing+int(at(1)), notPositive+int(at(2))
		boxes = append(boxes, chart.Summary{Min: at(3), Max: at(4), P5: at(5), Q1: at(6), Median: at(7), Q3: at(8), P95: at(9)})
	}
	err = drawn.FillBoxes(p.ctx, result[0], boxes)
	drawn.NoteMissing(missing, notPositive)
	return drawn, err
}

func (p *plot) histogram() (*chart.Chart, error) {
	overall, err := p.summarize(p.X, "", p.LogX, lossesSQL+", COUNT(v), MIN(v), MAX(v), MAX(v - FLOOR(v))", "")
	if err != nil {
		return nil, err
	}
	at := func(column int) float64 { return overall[column].Values[0] }
	p.YLabel = cmp.Or(p.YLabel, "Rows")
	drawn := chart.New(p.Spec)
	drawn.XScale = scaleOf(p.column(p.X))
	drawn.NoteMissing(int(at(0)), int(at(1)))
	if at(2) == 0 {
		return drawn, nil
	}
	bins := drawn.ChooseBins(chart.Spread{Count: int(at(2)), Min: at(3), Max: at(4), Whole: at(5) == 0}, p.bins)
	value := "v"
	if p.LogX {
		value = "LN(v) / " + double(math.Ln10)
	}
	// The nudge keeps a value on an edge, such as 0.3 in bins of 0.1, from falling short of it.
	bin := fmt.Sprintf("FLOOR(%s / %s - %s)", value, double(bins.Width), double(bins.Start/bins.Width-1e-9))
	counts, err := p.summarize(p.X, p.By, p.LogX, "label, "+bin+", COUNT(*)", "WHERE v IS NOT NULL GROUP BY label, "+bin+" ORDER BY 1, 2")
	if err != nil {
		return nil, err
	}
	return drawn, drawn.FillBins(p.ctx, bins, counts[0], counts[1].Values, counts[2].Values)
}
