package engine

import (
	"context"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/lakebook/lakebook/engine/internal/arrowconv"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Query runs a query, and returns all of its rows as Arrow records. They must fit the memory limit;
// for more, use Execute and Batch.Record.
//
// A NUMBER with no declared precision becomes the first of int64, decimal128 and decimal256 that
// holds all its values exactly, and float64 if none does. CAST it to choose the type.
func (s *Session) Query(ctx context.Context, sql string) (array.RecordReader, error) {
	r := arrowResult{held: mem.Account{Budget: s.db.budget}}
	defer r.held.Close()
	result, err := s.Execute(ctx, sql, r.add)
	if err != nil {
		return nil, err
	}
	return r.records(result.Columns)
}

// arrowResult converts each column as it comes, unless its type must wait for the last value.
type arrowResult struct {
	converter arrowconv.Converter
	held      mem.Account
	arrays    [][]arrow.Array    // By batch.
	waiting   [][]*vector.Vector // By column.
}

func (r *arrowResult) add(b *Batch) (err error) {
	arrays, bytes := make([]arrow.Array, len(b.columns)), int64(0)
	r.arrays, r.waiting = append(r.arrays, arrays), mem.ZeroExtend(r.waiting, len(b.columns))
	for i, v := range b.rows.Columns {
		if t := b.columns[i].Type; arrowconv.DependsOnValues(t) {
			kept := new(vector.Vector)
			kept.Append(v)
			r.waiting[i], bytes = append(r.waiting[i], kept), bytes+kept.Size()
		} else if arrays[i], err = r.converter.Array(arrowconv.TypeOf(t), v); err != nil {
			return err
		} else {
			bytes += int64(arrays[i].Data().SizeInBytes())
		}
	}
	return r.held.Add(bytes)
}

func (r *arrowResult) records(columns []Column) (_ array.RecordReader, err error) {
	r.waiting = mem.ZeroExtend(r.waiting, len(columns))
	schema := arrowSchema(columns, func(i int) []*vector.Vector { return r.waiting[i] })
	for i, vectors := range r.waiting {
		for batch, v := range vectors {
			if r.arrays[batch][i], err = r.converter.Array(schema.Field(i).Type, v); err != nil {
				return nil, err
			}
			vectors[batch] = nil
		}
	}
	records := make([]arrow.Record, len(r.arrays))
	for i, arrays := range r.arrays {
		records[i] = array.NewRecord(schema, arrays, -1)
		defer records[i].Release() // The reader retains it.
	}
	return array.NewRecordReader(schema, records)
}

// Record copies the batch into an Arrow record. Types are as in Session.Query, but chosen from this
// batch alone: for one schema throughout, CAST each NUMBER to a precision.
func (b *Batch) Record() (_ arrow.Record, err error) {
	schema := arrowSchema(b.columns, func(i int) []*vector.Vector { return b.rows.Columns[i : i+1] })
	arrays := make([]arrow.Array, len(b.columns))
	for i, v := range b.rows.Columns {
		if arrays[i], err = b.converter.Array(schema.Field(i).Type, v); err != nil {
			return nil, err
		}
	}
	return array.NewRecord(schema, arrays, int64(b.Len())), nil
}

func arrowSchema(columns []Column, values func(column int) []*vector.Vector) *arrow.Schema {
	fields := make([]arrow.Field, len(columns))
	for i, column := range columns {
		fields[i] = arrow.Field{Name: column.Name, Type: arrowconv.TypeOf(column.Type, values(i)...), Nullable: true}
	}
	return arrow.NewSchema(fields, nil)
}
