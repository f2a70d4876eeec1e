package source

import (
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/types"
)

// Estimate is a guess at a scan, for costing. No answer may depend on it.
type Estimate struct {
	Rows    float64          // After pruning, before filtering.
	Bytes   int64            // To be read, for the columns asked.
	Columns []ColumnEstimate // One for each column asked, over those same rows.

	Files, FilesTotal           int // Left after pruning, and in all; 0 if there are no files.
	Partitions, PartitionsTotal int
	Notes                       []string // For the plan: where the figures came from, or that they are stale.
}

// ColumnEstimate is a guess at one column. Zero fields are unknown.
type ColumnEstimate struct {
	Distinct  float64
	NullShare float64
	Width     float64 // Mean bytes.
	Min, Max  types.Value
	Histogram []Bucket
}

// Bucket is one step of a histogram: the values above the previous bucket's High, up to its own.
type Bucket struct {
	High      types.Value
	Share     float64 // Of the rows that are not NULL.
	HighShare float64 // The part of those rows that equal High.
}

// Counters is what one scan has done so far. It is read while the scan runs.
type Counters struct {
	Files, FilesTotal           atomic.Int64 // Read, and listed.
	Partitions, PartitionsTotal atomic.Int64
	Groups, GroupsTotal         atomic.Int64 // Row groups, stripes or segments.
	Bytes, Requests             atomic.Int64
	Received                    atomic.Int64 // Bytes from another engine.
	CacheHits, CacheMisses      atomic.Int64 // Column chunks.
	PinnedFiles                 atomic.Int64 // Of those read, how many are in the cache on disk.
	Done, Total                 atomic.Int64 // Progress, in any one unit.
}
