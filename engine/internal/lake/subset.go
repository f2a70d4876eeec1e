package lake

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// Divide implements source.Exposer.
func (t *Table) Divide(ctx context.Context, filter source.Filter) (intact, rest source.Table, err error) {
	if t.snapshot == nil {
		return nil, nil, nil
	}
	listing, err := t.Files(ctx, filter)
	without, with := listing, Listing{}
	without.Files = nil
	for _, file := range listing.Files {
		if file.Deletes == nil {
			without.Files = append(without.Files, file)
		} else {
			with.Files = append(with.Files, file)
		}
	}
	if err != nil || without.Files == nil || with.Files == nil {
		return nil, nil, err
	}
	return t.subset(without), t.subset(with), nil
}

// subset returns the table as if it had only some of its files.
func (t *Table) subset(files Listing) *Table {
	part := t.lake.open(t.def, t.credential, t.snapshot)
	part.description, part.inventory = t.description, fixedFiles{files}
	return part
}

type fixedFiles struct{ listing Listing }

func (f fixedFiles) Files(context.Context, source.Filter) (Listing, error) { return f.listing, nil }

// readColumn visits those values of a column in one file that are not NULL.
func (t *Table) readColumn(ctx context.Context, file File, column int, visit func(types.Value)) error {
	scan, err := t.subset(Listing{Files: []File{file}}).Scan(ctx, source.Request{
		Columns: []int{column}, Settings: config.Settings{NoCache: true}, Counters: &source.Counters{},
	})
	if err != nil {
		return err
	}
	defer scan.Close()
	reader := scan.NewReader()
	for {
		if _, ok, err := reader.NextMorsel(); err != nil || !ok {
			return err
		}
		if err := visitMorsel(reader, t.description.Columns[column].Type.Kind, visit); err != nil {
			return err
		}
	}
}

func visitMorsel(reader source.Reader, kind types.Kind, visit func(types.Value)) error {
	for {
		rows, err := reader.NextBatch()
		if err != nil || rows == 0 {
			return err
		}
		values, err := reader.Column(0, nil)
		if err != nil {
			return err
		}
		for row := range rows {
			if !values.IsNull(row) {
				visit(values.Value(row, kind))
			}
		}
	}
}
