package source

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Generate returns a table whose rows are computed when it is scanned, as those of a
// dictionary view or a table function are.
func Generate(name string, columns []Column, rows func(context.Context) ([][]types.Value, error)) Table {
	return &generated{Description{Name: name, Columns: columns}, rows}
}

type generated struct {
	description Description
	rows        func(context.Context) ([][]types.Value, error)
}

func (g *generated) Describe() *Description { return &g.description }

func (g *generated) Estimate(_ context.Context, columns []int, _ Filter) (Estimate, error) {
	const typicalRows = 100
	return Estimate{Rows: typicalRows, Columns: make([]ColumnEstimate, len(columns))}, nil
}

func (g *generated) Scan(ctx context.Context, request Request) (Scan, error) {
	rows, err := g.rows(ctx)
	if err != nil {
		return nil, err
	}
	all := &vector.Batch{Rows: len(rows)}
	for _, column := range request.Columns {
		values := vector.New(g.description.Columns[column].Type.Kind)
		for _, row := range rows {
			values.AppendValue(row[column])
		}
		all.Columns = append(all.Columns, values)
	}
	return ScanBatches([]*vector.Batch{all}, request.Settings.BatchSize()), nil
}
