package lake

import (
	"context"
	"math"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// Estimate scales up a sample of the files' footers: the first, which defining the table has
// cached, and the last as well where it costs no round trip.
func (t *Table) Estimate(ctx context.Context, columns []int, filter source.Filter) (source.Estimate, error) {
	listing, err := t.Files(ctx, filter)
	files := listing.Files
	e := source.Estimate{Columns: make([]source.ColumnEstimate, len(columns)), Files: len(files), Partitions: countPartitions(files)}
	e.FilesTotal, e.PartitionsTotal = e.Files+listing.OtherFiles, listing.allPartitions(e.Partitions)
	if err == nil && listing.IsHead && len(files) < headFiles { // There may be no more.
		filter.FirstRows = false
		return t.Estimate(ctx, columns, filter)
	}
	if err != nil || len(files) == 0 {
		return e, err
	}
	reader, err := t.newDescriber()
	if err != nil {
		return e, err
	}
	sampled := []*File{&files[0]}
	if last := &files[len(files)-1]; len(files) > 1 && !listing.IsHead && !last.Store.Remote() && !t.kind.Text {
		sampled = append(sampled, last)
	}
	if len(sampled) < len(files) || listing.IsHead {
		filter = source.Filter{} // What it leaves of some files says nothing of the others.
	}
	s := sample{columns: make([]columnSample, len(columns))}
	for _, file := range sampled {
		entry, err := t.describe(ctx, reader, file, directInput{ctx, file}, true)
		if err != nil {
			return e, err
		}
		s.add(&boundFile{t, file, entry.File, t.bind(entry.File.Schema())}, columns, filter)
	}
	scale := float64(totalSize(files)) / float64(max(s.fileBytes, 1))
	e.Rows, e.Bytes = s.rows*scale, int64(s.wantedBytes*scale)
	if listing.IsHead { // A table of unknown size is best streamed, so take it to be large.
		const assumedHeads = 256
		e.Rows, e.Bytes, e.FilesTotal = e.Rows*assumedHeads, e.Bytes*assumedHeads, e.FilesTotal*assumedHeads
	}
	for i, column := range columns {
		if e.Columns[i] = s.columns[i].estimate(s.rows, e.Rows); s.columns[i].isConstant {
			e.Columns[i] = t.estimateConstant(files, column)
		}
	}
	return e, nil
}

func totalSize(files []File) (bytes int64) {
	for i := range files {
		bytes += files[i].Size
	}
	return bytes
}

type sample struct {
	fileBytes         int64
	rows, wantedBytes float64
	columns           []columnSample
}

type columnSample struct {
	source.ColumnEstimate
	nulls, bytes float64
	isConstant   bool
	isDiverse    bool // Some split has too many values for its count to say much of the table's.
	isUneven     bool // The splits' counts differ, so none has all the values.
	splitRows    int64
}

func (s *sample) add(file *boundFile, columns []int, filter source.Filter) {
	const mostSplits = 16
	splits, stored := file.Splits(), file.storedAmong(columns)
	s.fileBytes += file.file.Size
	var kept, chosen []int
	var rows, looked float64
	for split := range splits {
		if !filter.Excludes(func(column int) source.Bounds { return file.bounds(split, column) }) {
			kept, rows = append(kept, split), rows+float64(splits[split].Rows)
		}
	}
	step := (len(kept) + mostSplits - 1) / mostSplits
	for i, split := range kept {
		if i%step == 0 || i == len(kept)-1 {
			chosen, looked = append(chosen, split), looked+float64(splits[split].Rows)
		}
	}
	s.rows += rows
	weight := rows / max(looked, 1)
	for _, split := range chosen {
		for _, r := range file.Ranges(split, stored) {
			s.wantedBytes += weight * float64(r.Length)
		}
		for i, column := range columns {
			_, s.columns[i].isConstant = file.table.constant(file.file, column)
			s.columns[i].add(file.statistics(split, column), splits[split].Rows, weight)
		}
	}
}

func (c *columnSample) add(stats format.Statistics, rows int64, weight float64) {
	const rowsPerValue = 4
	c.nulls, c.bytes = c.nulls+weight*float64(stats.Nulls), c.bytes+weight*float64(stats.Bytes)
	c.isUneven = c.isUneven || c.Distinct > 0 && c.Distinct != float64(stats.Distinct)
	c.Distinct, c.splitRows = max(c.Distinct, float64(stats.Distinct)), max(c.splitRows, rows)
	c.isDiverse = c.isDiverse || stats.Distinct == 0 || stats.Distinct*rowsPerValue > rows
	c.include(stats.Min)
	c.include(stats.Max)
}

func (c *columnSample) include(value types.Value) {
	if types.Compare(value, c.Min) < 0 {
		c.Min = value
	}
	if !value.IsNull() && (c.Max.IsNull() || types.Compare(value, c.Max) > 0) {
		c.Max = value
	}
}

func (c *columnSample) estimate(rows, tableRows float64) source.ColumnEstimate {
	if rows > 0 {
		c.NullShare, c.Width = min(c.nulls/rows, 1), c.bytes/rows
	}
	if c.isDiverse {
		c.Distinct = 0
	} else if c.isUneven {
		c.Distinct *= math.Sqrt(max(tableRows/float64(max(c.splitRows, 1)), 1))
	}
	// A dictionary makes the stored bytes less than the values'.
	if c.Min.Kind.IsBytes() {
		c.Width = max(c.Width, float64(len(c.Min.Text)+len(c.Max.Text))/2)
	} else if !c.Min.IsNull() {
		c.Width = 8
	}
	return c.ColumnEstimate
}

func (t *Table) estimateConstant(files []File, column int) source.ColumnEstimate {
	var c columnSample
	seen := map[types.Value]bool{}
	for i := range files {
		value, _ := t.constant(&files[i], column)
		if seen[value] = true; value.IsNull() {
			c.nulls++
		}
		c.include(value)
	}
	c.Distinct = float64(len(seen))
	return c.estimate(float64(len(files)), 0)
}
