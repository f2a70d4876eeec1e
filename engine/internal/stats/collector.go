package stats

import (
	"math"
	"time"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	exactOnLoad   = 1<<12 - 1 // Distinct values that are counted exactly while a table is loaded,
	exactOnGather = 1<<15 - 1 // and when statistics are asked for.
	longestText   = 64        // Bytes kept of a value in a bound or a histogram.
	numberWidth   = 8
)

// Collector takes in a table's rows. It belongs to one goroutine.
type Collector struct {
	columns  []columnCollector
	skipped  int64 // Rows that were counted, but not looked at.
	tally    vector.Tally
	thorough bool // It finds extremes, and takes a sample for histograms.
	sample   rowSample
}

type columnCollector struct {
	source.Column
	digester           vector.Digester
	distinct           distinctSet
	seen, nulls, bytes int64
	low, high          vector.Vector // Each has one row, once there has been a value.
}

// NewCollector returns a collector that is cheap enough to feed while a table is loaded. It finds no
// histograms, and leaves the extremes to the table, which has them anyway.
func NewCollector(columns []source.Column) *Collector { return newCollector(columns, exactOnLoad) }

func newCollector(columns []source.Column, exact int) *Collector {
	c := &Collector{columns: make([]columnCollector, len(columns))}
	for i, column := range columns {
		c.columns[i].Column, c.columns[i].distinct.limit = column, exact
	}
	return c
}

// AddTally takes in some of a column's values, with the number of rows that have each, or nil if
// that is one. Calls for different columns may overlap.
func (c *Collector) AddTally(column int, values *vector.Vector, counts []int) {
	var piece vector.Vector
	for from := 0; from < values.Len(); from += config.MaxBatchRows {
		piece.View(values, from, min(values.Len(), from+config.MaxBatchRows))
		c.columns[column].add(&piece, counts[min(from, len(counts)):], c.thorough)
	}
}

// add takes in a batch.
func (c *Collector) add(batch *vector.Batch) {
	for i, v := range batch.Columns {
		var counts []int
		if v.Form == vector.Coded && v.Dict.Len() < batch.Rows/2 {
			v, counts = vector.CountCodes(&c.tally, v.Dict, v.Codes)
		}
		c.AddTally(i, v, counts)
	}
}

func (c *columnCollector) add(v *vector.Vector, counts []int, findExtremes bool) {
	isText := c.Type.Kind.IsBytes()
	for row, digest := range c.digester.Digests(v) {
		count, width := int64(1), numberWidth
		if len(counts) > 0 {
			count = int64(counts[row])
		}
		if c.seen += count; digest == vector.NullDigest {
			c.nulls += count
			continue
		}
		if isText {
			texts, at := v.Locate(row)
			width = texts.Spans[at].Len()
		}
		c.bytes += count * int64(width)
		if (!c.distinct.admits(digest) || c.distinct.add(digest)) && findExtremes {
			c.widen(v, row)
		}
	}
}

func (c *columnCollector) widen(v *vector.Vector, row int) {
	set := func(bound *vector.Vector) {
		bound.Reset(vector.FormOf(c.Type.Kind))
		bound.AppendRow(v, row)
	}
	if c.low.Len() == 0 || vector.Compare(v, row, &c.low, 0) < 0 {
		set(&c.low)
	}
	if c.high.Len() == 0 || vector.Compare(v, row, &c.high, 0) > 0 {
		set(&c.high)
	}
}

func (c *Collector) merge(other *Collector) {
	c.skipped += other.skipped
	c.sample.merge(&other.sample)
	for i := range c.columns {
		into, from := &c.columns[i], &other.columns[i]
		into.seen, into.nulls, into.bytes = into.seen+from.seen, into.nulls+from.nulls, into.bytes+from.bytes
		into.distinct.merge(&from.distinct)
		if from.low.Len() > 0 {
			into.widen(&from.low, 0)
			into.widen(&from.high, 0)
		}
	}
}

// Finish returns the statistics.
func (c *Collector) Finish(now time.Time) *Table {
	seen := c.columns[0].seen
	t := &Table{Rows: seen + c.skipped, SampleRows: seen, Analyzed: now.UTC().Truncate(time.Second), Columns: map[string]*Column{}}
	share := float64(max(seen, 1)) / float64(max(t.Rows, 1))
	for i := range c.columns {
		from := &c.columns[i]
		values := float64(seen - from.nulls)
		column := &Column{
			Distinct: int64(math.Round(extrapolate(from.distinct.estimate(values), values/share, share))),
			Nulls:    int64(math.Round(float64(from.nulls) / share)),
			Width:    float64(from.bytes) / float64(max(seen, 1)),
		}
		if from.low.Len() > 0 {
			column.Min, column.Max = shortValue(&from.low, 0, from.Type.Kind), shortValue(&from.high, 0, from.Type.Kind)
		}
		t.Columns[from.Name] = column
	}
	return t
}

func shortValue(v *vector.Vector, row int, kind types.Kind) types.Value {
	if v, row = v.Locate(row); kind.IsBytes() && !v.IsNull(row) {
		text := v.Text(row)
		return types.Value{Kind: kind, Text: string(text[:min(len(text), longestText)])}
	}
	return v.Value(row, kind)
}
