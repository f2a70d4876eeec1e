package catalog

import (
	"cmp"
	"context"

	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	noPartitionForKey sqlerr.Code = 14400
	readOnlyPartition sqlerr.Code = 14466
)

// Writer makes one statement's changes to a table. Rows are named by their ROWIDs.
type Writer interface {
	Insert(rows *vector.Batch) error
	Update(numbers *vector.Vector, rows *vector.Batch) error
	Delete(numbers *vector.Vector) error
	Observe(store.Observer)
	Finish() error
}

// Write returns a writer for a table that has internal rows.
func (c *Catalog) Write(ctx context.Context, t *Table) (Writer, error) {
	w, err := c.Tx.Write(ctx, t.RowsID)
	if err != nil || t.Files == nil {
		return w, err
	}
	partitions, err := t.partitioning()
	return hybridWriter{w, partitions}, err
}

// hybridWriter keeps changes out of the partitions that are files.
type hybridWriter struct {
	Writer
	partitions *partitioning
}

func (w hybridWriter) Insert(rows *vector.Batch) error {
	if err := w.checkKeys(rows); err != nil {
		return err
	}
	return w.Writer.Insert(rows)
}

func (w hybridWriter) Update(numbers *vector.Vector, rows *vector.Batch) error {
	if err := cmp.Or(w.checkNumbers(numbers), w.checkKeys(rows)); err != nil {
		return err
	}
	return w.Writer.Update(numbers, rows)
}

func (w hybridWriter) Delete(numbers *vector.Vector) error {
	if err := w.checkNumbers(numbers); err != nil {
		return err
	}
	return w.Writer.Delete(numbers)
}

func (w hybridWriter) checkKeys(rows *vector.Batch) error {
	p := w.partitions
	for row := range rows.Rows {
		key := rows.Columns[p.key].Value(row, p.kind)
		if at := p.find(key); at < 0 {
			return sqlerr.New(noPartitionForKey, "partition key %s does not map to any partition of %s", key, p.Name)
		} else if partition := p.Partitions[at]; partition.URIs != "" {
			return sqlerr.New(readOnlyPartition, "partition key %s belongs in %s, which is external and cannot be modified", key, partition.Name)
		}
	}
	return nil
}

func (w hybridWriter) checkNumbers(numbers *vector.Vector) error {
	for row := range numbers.Len() {
		if v, at := numbers.Locate(row); v.Decimal(at).Sign() < 0 {
			return sqlerr.New(readOnlyPartition, "rows in an external partition of %s cannot be modified", w.partitions.Name).
				WithHint("Restrict the statement to the internal partitions, by %s.", w.partitions.PartitionBy[0])
		}
	}
	return nil
}
