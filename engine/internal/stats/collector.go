package stats

import (
	"math"
	"time"

	"github.com/lakebook/lakebook/engine/internal/mem"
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
	columns    []columnCollector
	rows, seen int64
	thorough   bool // It finds extremes, and takes a sample for histograms.
	sample     rowSample
}

type columnCollector struct {
	source.Column
	digester     vector.Digester
	distinct     distinctSet
	nulls, bytes int64
	low, high    vector.Vector // Each has one row, once there has been a value.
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

// Add takes in a batch.
func (c *Collector) Add(batch *vector.Batch) {
	c.rows += int64(batch.Rows)
	c.seen += int64(batch.Rows)
	for i, v := range batch.Columns {
		c.columns[i].add(v, c.thorough)
	}
}

func (c *columnCollector) add(v *vector.Vector, findExtremes bool) {
	nulls := 0
	for row, digest := range c.digester.Digests(v) {
		if digest == vector.NullDigest {
			nulls++
		} else if c.distinct.add(digest) && findExtremes {
			c.widen(v, row)
		}
	}
	c.nulls += int64(nulls)
	if !c.Type.Kind.IsBytes() {
		c.bytes += int64(numberWidth * (v.Len() - nulls))
		return
	}
	for row := range v.Len() {
		texts, at := v.Locate(row)
		c.bytes += int64(texts.Spans[at].Len() * mem.Bit(nulls == 0 || !texts.IsNull(at)))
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
	c.rows, c.seen = c.rows+other.rows, c.seen+other.seen
	c.sample.merge(&other.sample)
	for i := range c.columns {
		into, from := &c.columns[i], &other.columns[i]
		into.nulls, into.bytes = into.nulls+from.nulls, into.bytes+from.bytes
		into.distinct.merge(&from.distinct)
		if from.low.Len() > 0 {
			into.widen(&from.low, 0)
			into.widen(&from.high, 0)
		}
	}
}

// Finish returns the statistics.
func (c *Collector) Finish(now time.Time) *Table {
	t := &Table{Rows: c.rows, SampleRows: c.seen, Analyzed: now.UTC().Truncate(time.Second), Columns: map[string]*Column{}}
	share := float64(max(c.seen, 1)) / float64(max(c.rows, 1))
	for i := range c.columns {
		from := &c.columns[i]
		values := float64(c.seen - from.nulls)
		column := &Column{
			Distinct: int64(math.Round(extrapolate(min(from.distinct.estimate(), values), values/share, share))),
			Nulls:    int64(math.Round(float64(from.nulls) / share)),
			Width:    float64(from.bytes) / float64(max(c.seen, 1)),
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
