package dbms

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/stats"
	"github.com/lakebook/lakebook/engine/types"
)

func statisticsViews() []View {
	return []View{{
		Name: "TAB_STATISTICS",
		columns: "TABLE_NAME, PARTITION_NAME, OBJECT_TYPE, NUM_ROWS NUMBER, BLOCKS NUMBER, AVG_ROW_LEN NUMBER, " +
			"SAMPLE_SIZE NUMBER, LAST_ANALYZED DATE, STALE_STATS",
		each: func(s subject) ([]Row, error) {
			var stale any
			if s.analyzed { // Of a table whose files cannot be listed now, it is not known.
				isStale, err := s.catalog.IsStale(s.ctx, s.Table, s.statistics)
				stale = when(err == nil, isStale)
			}
			rows, _ := only(s.View == nil, s.Name, nil, "TABLE", s.figure(s.statistics.Rows), s.blocks(), s.rowWidth(),
				s.figure(s.statistics.SampleRows), s.figure(s.statistics.Analyzed), stale)
			return rows, s.ctx.Err()
		},
	}, {
		Name: "TAB_COL_STATISTICS",
		columns: "TABLE_NAME, COLUMN_NAME, NUM_DISTINCT NUMBER, LOW_VALUE, HIGH_VALUE, DENSITY NUMBER, NUM_NULLS NUMBER, " +
			"NUM_BUCKETS NUMBER, LAST_ANALYZED DATE, SAMPLE_SIZE NUMBER, AVG_COL_LEN NUMBER, HISTOGRAM",
		each: eachColumn(func(s subject, name string, c *stats.Column) []Row {
			return []Row{row(s.Name, name, c.Distinct, shown(c.Min), shown(c.Max), fraction(1/float64(max(c.Distinct, 1))), c.Nulls,
				max(len(c.Histogram), 1), s.statistics.Analyzed, s.statistics.SampleRows, int(math.Round(c.Width)), c.HistogramKind())}
		}),
	}, {
		Name:    "TAB_HISTOGRAMS",
		columns: "TABLE_NAME, COLUMN_NAME, ENDPOINT_NUMBER NUMBER, ENDPOINT_ACTUAL_VALUE, ENDPOINT_REPEAT_COUNT NUMBER",
		each: eachColumn(func(s subject, name string, c *stats.Column) (rows []Row) {
			values, below := float64(s.statistics.Rows-c.Nulls), 0.0
			for _, bucket := range c.Histogram {
				below += bucket.Share
				rows = append(rows, row(s.Name, name, int64(math.Round(below*values)), shown(bucket.High), int64(math.Round(bucket.HighShare*values))))
			}
			return rows
		}),
	}}
}

func eachColumn(describe func(s subject, name string, c *stats.Column) []Row) func(subject) ([]Row, error) {
	return func(s subject) (rows []Row, err error) {
		for _, column := range s.columns {
			if gathered := s.statistics.Columns[column.Name]; gathered != nil {
				rows = append(rows, describe(s, column.Name, gathered)...)
			}
		}
		return rows, nil
	}
}

func shown(value types.Value) string { return string(value.Append(nil)) }

func fraction(f float64) types.Value {
	const digits = 9
	return types.NewExact(types.Number, types.NewDecimal(int64(math.Round(f*math.Pow10(digits))), digits))
}
