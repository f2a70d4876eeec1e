package magics

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/render"
	"github.com/lakebook/lakebook/render/chart"
)

const (
	profileBins    = 10
	profiledAtOnce = 80 // Columns, so that a query's own stay within SQL's limit.
)

func profileMagic() magic {
	return magic{
		name: "profile", usage: "TABLE|QUERY", max: 1, takes: tableOrQuery,
		summary: "Summarise each column: its NULLs, distinct values, range, mean and distribution",
		example: "%profile bronze",
		define:  withoutOptions((*call).profile),
	}
}

func (c *call) profile() (render.Answer, error) {
	subject := c.body
	if len(c.args) > 0 {
		table, err := c.table(c.args[0])
		if err != nil {
			return render.Answer{}, err
		}
		subject = generated("SELECT * FROM " + quoted(table.Name))
	}
	columns, err := c.describe(subject)
	if err != nil {
		return render.Answer{}, err
	}
	table := render.NewListing("COLUMN_NAME", "DATA_TYPE", "NULLS", "DISTINCT", "HISTOGRAM", "MEAN", "MIN", "MAX").Numeric(2, 3, 5)
	table.Of, table.Drawn = "column", "HISTOGRAM"
	var rows int64
	for some := range slices.Chunk(columns, profiledAtOnce) {
		if rows, err = c.profileColumns(subject, some, table); err != nil {
			return render.Answer{}, err
		}
	}
	return render.Answer{Message: fmt.Sprintf("Profile of %s.", render.Count(rows, "row")), Table: table}, nil
}

// profileColumns adds a row to table for each column. The bins depend on the ranges, so they
// take a second pass, which reads no text.
func (c *call) profileColumns(subject source, columns []engine.Column, table *render.Table) (rows int64, err error) {
	type figures struct{ nulls, min, max, low, high, mean, distinct int }
	var first, second aggregates
	at := make([]figures, len(columns))
	count := first.add("COUNT(*)")
	for i, column := range columns {
		name, f := quoted(column.Name), &at[i]
		f.nulls, f.min, f.max = first.add("COUNT(*) - COUNT(%s)", name), first.add("MIN(%s)", name), first.add("MAX(%s)", name)
		f.low, f.high, f.distinct = f.min, f.max, first.add("COUNT(DISTINCT %s)", compact(column))
		if column.Type.Kind.IsFloat() { // NaN and the infinities have no bin, and would be the mean.
			name = position(column)
			f.low, f.high = first.add("MIN(%s)", name), first.add("MAX(%s)", name)
		}
		if column.Type.Kind.IsNumeric() {
			f.mean = first.add("AVG(%s)", name)
		}
	}
	if err := first.run(c, subject); err != nil {
		return 0, err
	}
	rows = int64(first.number(count))
	bins := make([][]int, len(columns))
	for i, column := range columns {
		low, high := first.number(at[i].low), first.number(at[i].high)
		for bin := 0; bin < profileBins && low < high && scaleOf(column) != chart.Nominal; bin++ {
			share := float64(bin) / profileBins
			bins[i] = append(bins[i], second.add("COUNT(CASE WHEN %s THEN 1 END)", atOrAbove(column, bin, low*(1-share)+high*share)))
		}
	}
	if err := second.run(c, subject); err != nil {
		return 0, err
	}
	for i, column := range columns {
		mean := ""
		if value := first.number(at[i].mean); column.Type.Kind.IsNumeric() && !math.IsNaN(value) {
			mean = significant(value)
		}
		table.Add(column.Name, column.Type.String(), first.text(at[i].nulls), first.text(at[i].distinct),
			second.sparkline(bins[i]), mean, abridged(first.text(at[i].min)), abridged(first.text(at[i].max)))
	}
	return rows, nil
}

// compact returns what stands for a column's values when they are counted. For text that is 63 bits
// of hash, so that long values are neither kept nor compared.
func compact(column engine.Column) string {
	if name := quoted(column.Name); column.Type.Kind.IsBytes() {
		return fmt.Sprintf("ORA_HASH(%s) * 2147483648 + ORA_HASH(%[1]s, 2147483647, 1)", name)
	}
	return quoted(column.Name)
}

// atOrAbove returns the condition that a value is in a bin or a later one. The edge is written
// in the column's own type, so that no value is converted.
func atOrAbove(column engine.Column, bin int, edge float64) string {
	name := quoted(column.Name)
	switch kind := column.Type.Kind; {
	case kind.IsFloat():
		return fmt.Sprintf("%s BETWEEN %s AND %s", name, double(edge), double(math.MaxFloat64))
	case bin == 0: // Its edge may have been rounded up, past the least value.
		return name + " IS NOT NULL"
	case kind.IsDatetime():
		return name + " >= TIMESTAMP " + literal(time.UnixMilli(int64(edge*1000)).UTC().Format(time.DateTime+".000"))
	}
	return name + " >= " + strconv.FormatFloat(edge, 'g', 14, 64)
}

// aggregates is a query of one row, built a column at a time.
type aggregates struct {
	selected []string
	result   []chart.Column
}

// add selects an expression, and returns its index in the result.
func (a *aggregates) add(format string, args ...any) int {
	a.selected = append(a.selected, fmt.Sprintf(format, args...))
	return len(a.selected) - 1
}

func (a *aggregates) run(c *call, subject source) (err error) {
	if len(a.selected) == 0 {
		return nil
	}
	a.result, _, err = c.readColumns(subject.within("SELECT "+strings.Join(a.selected, ", ")+" FROM (", "\n)"), 1)
	return err
}

func (a *aggregates) text(i int) string    { return a.result[i].Labels[0] }
func (a *aggregates) number(i int) float64 { return a.result[i].Values[0] }

// sparkline draws bins from the counts of values at or above each one's lower edge. An empty
// bin is a dot, so that it differs from a nearly empty one.
func (a *aggregates) sparkline(cumulative []int) string {
	counts, most := make([]float64, len(cumulative)), 1.0
	for bin, i := range cumulative {
		if counts[bin] = a.number(i); bin+1 < len(counts) {
			counts[bin] -= a.number(cumulative[bin+1])
		}
		most = max(most, counts[bin])
	}
	levels, line := []rune("·▁▂▃▄▅▆▇█"), ""
	for _, count := range counts {
		line += string(levels[int(math.Ceil(max(count, 0)/most*8))])
	}
	return line
}

// significant writes a mean to six digits, but keeps its whole part entire.
func significant(value float64) string {
	if size := math.Abs(value); size >= 1e6 && size < 1e21 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 6, 64)
}

func abridged(text string) string {
	const longest = 42 // Any NUMBER's digits fit.
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
