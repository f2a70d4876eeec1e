// Package config holds the switches of one statement's execution. None changes an answer:
// the SQL tests run again with each fast path off, so that the plain code checks it.
package config

import "runtime"

// MaxBatchRows is the most rows in a batch: few enough that its columns stay in the
// processor's caches, and that a position fits 16 bits.
const MaxBatchRows = 2048

// Settings are the switches. The zero value is the default, with every fast path on.
type Settings struct {
	Workers   int // 0 for one per core.
	BatchRows int // 0 for MaxBatchRows.

	NoRewrites     bool // Run the plan as bound, but for what execution needs.
	NoPruning      bool // Read every file, row group and page, and trust no bounds.
	NoDictionaries bool // Flatten coded vectors at the scan.
	NoCache        bool // Neither fill nor use the Lake Cache.
	NoFastPaths    bool // Use the general form of every operator and kernel.

	CheckPlans bool // Validate the plan after each rewrite, as tests do.
}

// WorkerCount returns how many workers a pipeline may use.
func (s Settings) WorkerCount() int {
	if s.Workers > 0 {
		return s.Workers
	}
	return runtime.GOMAXPROCS(0)
}

// BatchSize returns the most rows that a batch may hold.
func (s Settings) BatchSize() int {
	if s.BatchRows > 0 {
		return min(s.BatchRows, MaxBatchRows)
	}
	return MaxBatchRows
}
