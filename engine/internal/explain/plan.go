// Package explain shows a plan in the layout and the names of DBMS_XPLAN.
//
// Every step is an operator that runs; none is printed for the look of it. As in Oracle, a
// hash join lists the input that it builds its table from first, and nested loops list the
// driving input first. Projections have no step: their time counts toward the step below.
//
// Describe copies all that it needs, so a Plan outlives its query and holds no table open.
package explain

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
)

// Plan is a statement's steps, parents before their inputs.
type Plan struct {
	Hash   uint32 // Of the operations and names: equal for plans of the same shape.
	Degree int
	Steps  []Step
	Notes  []string

	degreeIsNoted bool // The query set the degree, and a note says why.
}

// Step is one line of a plan. A text field that does not apply is empty.
type Step struct {
	ID, Depth       int
	Operation, Name string
	Alias           string

	Rows, Bytes float64       // Estimated output; 0 if there is no estimate.
	Cost        time.Duration // Estimated work on one core, with that of the inputs.

	Access     string // What a hash table or an index is searched by.
	Storage    string // What a lake table skips files and row groups by.
	Filter     string // What each row is tested with.
	Remote     string // The statement that the accelerator runs.
	Projection string
	Reads      string // Partitions, files, bytes and cache hits, in words.

	Actual
}

// Actual is what a step did. It is zero for a plan that has not run.
type Actual struct {
	Ran                bool
	Starts, ActualRows int64
	Time               time.Duration // In this step alone, summed over workers; only when timed.
	Memory, Spilled    int64

	Files, FilesTotal           int64
	Partitions, PartitionsTotal int64
	Groups, GroupsTotal         int64
	BytesRead, Requests         int64
	CacheHits, CacheMisses      int64
	PinnedFiles                 int64
}

// Describe returns the steps of an optimized query, with whatever it has done so far. The
// verb, such as SELECT or INSERT, heads the first line.
func Describe(query *plan.Query, verb string, settings config.Settings) *Plan {
	d := newDescriber(query)
	d.statement(verb, query)
	p := &Plan{Steps: d.steps, Degree: query.Degree, Notes: slices.Clone(query.Notes), degreeIsNoted: query.Degree > 0}
	if p.Degree == 0 {
		p.Degree = settings.WorkerCount()
	}
	hash := fnv.New32a()
	for _, step := range p.Steps {
		_, _ = fmt.Fprintln(hash, step.Depth, step.Operation, step.Name) // A hash takes any write.
	}
	p.Hash = hash.Sum32()
	return p
}

// totalTime returns the time of step id and of every step beneath it.
func (p *Plan) totalTime(id int) time.Duration {
	total := p.Steps[id].Time
	for _, step := range p.Steps[id+1:] {
		if step.Depth <= p.Steps[id].Depth {
			break
		}
		total += step.Time
	}
	return total
}
