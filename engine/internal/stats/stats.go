// Package stats gathers a table's statistics, and lays them over a source's own estimates.
//
// Gathering takes one pass and bounded memory. Distinct values are counted exactly up to some
// thousands, and to about one percent beyond; histograms come from a sample of rows. The figures
// depend on the data alone, never on the number of workers. No answer depends on them.
package stats

import (
	"time"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// Table is a table's statistics.
type Table struct {
	Rows, SampleRows int64
	Analyzed         time.Time
	// Version is what they were gathered from: a count of the table's changes, or a digest of its files.
	Version uint64
	Columns map[string]*Column
}

// Column is a column's statistics.
type Column struct {
	Distinct, Nulls int64
	Width           float64         // Mean bytes.
	Min, Max        types.Value     `json:",omitzero"`
	Histogram       []source.Bucket `json:",omitempty"`
}

// HistogramKind names the histogram as Oracle's views do.
func (c *Column) HistogramKind() string {
	if len(c.Histogram) == 0 {
		return "NONE"
	}
	for _, bucket := range c.Histogram {
		if bucket.HighShare < bucket.Share {
			return "HYBRID"
		}
	}
	return "FREQUENCY"
}

// RowWidth returns the mean bytes of a row.
func (t *Table) RowWidth() (bytes float64) {
	for _, c := range t.Columns {
		bytes += c.Width
	}
	return bytes
}

// Overlay improves an estimate of the named columns, for a table that now has about rows rows.
func (t *Table) Overlay(estimate *source.Estimate, names []string, rows float64) {
	// A column with more distinct values than this share of the rows gains them as the table grows.
	const growing = 0.1
	for i, name := range names {
		c, guess := t.Columns[name], &estimate.Columns[i]
		if c == nil || t.Rows == 0 {
			continue
		}
		guess.Distinct = float64(c.Distinct)
		if share := guess.Distinct / float64(t.Rows); share > growing {
			guess.Distinct = share * rows
		}
		guess.Distinct = min(guess.Distinct, max(estimate.Rows, 1))
		guess.NullShare, guess.Width, guess.Histogram = float64(c.Nulls)/float64(t.Rows), c.Width, c.Histogram
		if types.Compare(c.Min, guess.Min) < 0 {
			guess.Min = c.Min
		}
		if guess.Max.IsNull() || !c.Max.IsNull() && types.Compare(c.Max, guess.Max) > 0 {
			guess.Max = c.Max
		}
	}
}
