package engine

import (
	"context"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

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
	var batches []*vector.Batch
	held := mem.Account{Budget: s.db.budget}
	defer held.Close()
	result, err := s.Execute(ctx, sql, func(b *Batch) error {
		kept := b.rows.Clone()
		batches = append(batches, kept)
		return held.Resize(held.Held() + kept.Size())
	})
	if err != nil {
		return nil, err
	}
	schema := arrowSchema(result.Columns, batches...)
	records := make([]arrow.Record, len(batches))
	for i, batch := range batches {
		if records[i], err = arrowRecord(schema, batch); err != nil {
			return nil, err
		}
		defer records[i].Release() // The reader retains it.
		batches[i] = nil
	}
	return array.NewRecordReader(schema, records)
}

// Record copies the batch into an Arrow record. Types are as in Session.Query, but chosen from this
// batch alone: for one schema throughout, CAST each NUMBER to a precision.
func (b *Batch) Record() (arrow.Record, error) {
	return arrowRecord(arrowSchema(b.columns, b.rows), b.rows)
}

func arrowSchema(columns []Column, batches ...*vector.Batch) *arrow.Schema {
	fields, values := make([]arrow.Field, len(columns)), make([]*vector.Vector, len(batches))
	for i, column := range columns {
		for j, batch := range batches {
			values[j] = batch.Columns[i]
		}
		fields[i] = arrow.Field{Name: column.Name, Type: arrowconv.TypeOf(column.Type, values...), Nullable: true}
	}
	return arrow.NewSchema(fields, nil)
}

func arrowRecord(schema *arrow.Schema, batch *vector.Batch) (arrow.Record, error) {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	defer builder.Release()
	for i, v := range batch.Columns {
		if err := arrowconv.Append(builder.Field(i), v); err != nil {
			return nil, err
		}
	}
	return builder.NewRecord(), nil
}
