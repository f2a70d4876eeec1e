package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/stats"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// staleShare is the share of an internal table's rows that must change for its statistics to be stale.
const staleShare = 0.1

// Part asks for less than all of a table as it is now. The zero Part is all of it.
type Part struct {
	Partition      string
	Snapshot, AsOf types.Value
}

// RefuseFor fails, unless the part is all, for a table that has no partitions and no history.
func (p Part) RefuseFor(name string) error {
	const notPartitioned sqlerr.Code = 14501
	switch {
	case p.Partition != "":
		return sqlerr.New(notPartitioned, "%s is not partitioned", name)
	case p != Part{}:
		return sqlerr.New(sqlerr.Unimplemented, "%s is not an Iceberg table, so it cannot be read AS OF a snapshot or a time", name)
	}
	return nil
}

// opening is a way in which a statement reads a table's files.
type opening struct {
	table string
	part  Part
}

// Open returns a table as queries read it, with its statistics laid over its estimates.
func (c *Catalog) Open(ctx context.Context, t *Table, part Part) (_ source.Table, err error) {
	opened := &openTable{definition: t, rows: c.Rows(t)}
	if t.Files == nil {
		opened.Table, err = c.Tx.Source(ctx, t.RowsID), part.RefuseFor(t.Name)
	} else {
		opened.files, err = c.OpenFiles(ctx, t, part)
		opened.Table = opened.files
	}
	if err == nil && part == (Part{}) {
		opened.statistics, err = c.Statistics(t)
	}
	if err != nil {
		return nil, err
	}
	if t.Files != nil && t.RowsID != "" && part.Partition == "" {
		opened.Table = newHybrid(c.Tx.Source(ctx, t.RowsID), opened.Table)
	}
	opened.description = *opened.Table.Describe()
	opened.description.Degree = t.Degree
	return opened, nil
}

// OpenFiles returns a table's files. However often a statement asks, they are listed once.
func (c *Catalog) OpenFiles(ctx context.Context, t *Table, part Part) (*lake.Table, error) {
	key := opening{t.Name, part}
	if c.opened[key] != nil {
		return c.opened[key], nil
	}
	keys, err := c.Keys(t.Files.Credential)
	if err != nil {
		return nil, err
	}
	definition := t.Files
	if part.Partition != "" && len(definition.Partitions) > 0 {
		if definition, err = onlyPartition(definition, part.Partition); err != nil {
			return nil, err
		}
		part.Partition = ""
	}
	files, err := c.OpenDefinition(ctx, definition, keys, part)
	if err != nil {
		return nil, err
	}
	if c.opened == nil {
		c.opened = map[opening]*lake.Table{}
	}
	c.opened[key], files.Presumption = files, c.Presumption
	return files, nil
}

// Forget drops the listings of files, so that the next call in a block sees them as they are then.
func (c *Catalog) Forget() { clear(c.opened) }

// LakeDigest returns a digest of the files that the statement has listed, or "" if it opened none.
func (c *Catalog) LakeDigest() string {
	if len(c.opened) == 0 {
		return ""
	}
	var sum uint64
	for _, files := range c.opened {
		sum += vector.MixDigests(files.Digest(), 0)
	}
	return fmt.Sprintf("%016x", sum)
}

// Version returns what tells later whether a table has changed. For files, that takes a listing.
func (c *Catalog) Version(ctx context.Context, t *Table) (version uint64, err error) {
	if rows := c.Rows(t); rows != nil {
		version = uint64(rows.Changes)
	}
	if t.Files == nil {
		return version, nil
	}
	files, err := c.OpenFiles(ctx, t, Part{})
	if err != nil {
		return 0, err
	}
	_, err = files.Files(ctx, source.Filter{})
	return version + files.Digest(), err
}

// IsStale reports whether a table has changed since its statistics were gathered: a tenth of its
// rows, or any of its files.
func (c *Catalog) IsStale(ctx context.Context, t *Table, gathered *stats.Table) (bool, error) {
	version, err := c.Version(ctx, t)
	return isStale(t, gathered, version), err
}

func isStale(t *Table, gathered *stats.Table, version uint64) bool {
	if t.Files != nil {
		return version != gathered.Version
	}
	return float64(version-gathered.Version) > staleShare*float64(gathered.Rows)
}

type openTable struct {
	source.Table
	description source.Description
	definition  *Table
	rows        *store.Table // Nil for an external table,
	files       *lake.Table  // and for an internal one.
	statistics  *stats.Table
}

func (t *openTable) Describe() *source.Description { return &t.description }

// Expose implements source.Exposer.
func (t *openTable) Expose(ctx context.Context, columns []int, filter source.Filter) (*source.FileSet, error) {
	if exposer, ok := t.Table.(source.Exposer); ok {
		return exposer.Expose(ctx, columns, filter)
	}
	return nil, source.Obstaclef("%s has rows in the database", t.definition.Name)
}

// Divide implements source.Exposer.
func (t *openTable) Divide(ctx context.Context, filter source.Filter) (intact, rest source.Table, err error) {
	if exposer, ok := t.Table.(source.Exposer); ok {
		return exposer.Divide(ctx, filter)
	}
	return nil, nil, nil
}

func (t *openTable) Estimate(ctx context.Context, columns []int, filter source.Filter) (source.Estimate, error) {
	estimate, err := t.Table.Estimate(ctx, columns, filter)
	if err != nil || t.statistics == nil {
		return estimate, err
	}
	rows, version := float64(t.statistics.Rows), uint64(0)
	if t.rows != nil {
		version = uint64(t.rows.Changes)
	}
	if t.files == nil {
		rows = float64(t.rows.Rows())
	} else {
		version += t.files.Digest()
	}
	switch {
	case estimate.Files < estimate.FilesTotal: // Some files may not have been listed, so there is no telling.
	case isStale(t.definition, t.statistics, version):
		estimate.Notes = append(estimate.Notes, fmt.Sprintf("statistics of %s are stale: it has changed since they were gathered", t.definition.Name))
	case t.files != nil && len(filter.Domains) == 0:
		estimate.Rows = rows
	}
	names := make([]string, len(columns))
	for i, position := range columns {
		names[i] = t.description.Columns[position].Name
	}
	pruned := slices.Clone(estimate.Columns)
	t.statistics.Overlay(&estimate, names, rows)
	for _, domain := range filter.Domains {
		// The whole table's spread of a column that it was pruned by would count that filter twice.
		if i := slices.Index(columns, domain.Column); i >= 0 && estimate.Rows < rows/2 {
			c := &estimate.Columns[i]
			c.Min, c.Max, c.Histogram = pruned[i].Min, pruned[i].Max, nil
		}
	}
	return estimate, nil
}
