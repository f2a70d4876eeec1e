package iceberg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// deleteFile is a delete file as one statement sees it.
type deleteFile struct {
	*record
	snapshot *Snapshot

	mu   sync.Mutex
	rows *deletedRows
}

// deletedRows is what a delete file holds.
type deletedRows struct {
	positions map[string][]int64 // By data file.
	keys      map[string]struct{}
	bytes     int64
}

func (f *deleteFile) keyIDs() []int {
	if f.Content != equalityDeletes {
		return nil
	}
	return f.EqualityIDs
}

func (f *deleteFile) check() error {
	const hint = "Rewrite the table's data files with the engine that writes it, which applies the deletes."
	switch {
	case f.Format == "puffin":
		return unsupported("deletion vectors (format version 3), in %s", f.Path).WithHint(hint)
	case f.Content == equalityDeletes && len(f.EqualityIDs) == 0:
		return damaged(f.Path, errors.New("its manifest names no columns for it"))
	}
	for _, id := range f.keyIDs() {
		if field := f.snapshot.fields[id]; field == nil || field.kind == "nested" || field.sqlType.Kind == types.Null {
			return unsupported("equality deletes by a nested or unknown field, in %s", f.Path).WithHint(hint)
		}
	}
	return nil
}

func (f *deleteFile) load(ctx context.Context) (_ *deletedRows, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if t := f.snapshot.Table; f.rows == nil {
		f.rows, err = remember(t.reader, memoKey{t.version, f.Path}, func() (*deletedRows, int64, error) {
			rows := &deletedRows{positions: map[string][]int64{}, keys: map[string]struct{}{}}
			if err := f.decode(ctx, rows); err != nil {
				return nil, 0, damaged(f.Path, err)
			}
			return rows, rows.bytes, nil
		})
	}
	return f.rows, err
}

func (f *deleteFile) decode(ctx context.Context, into *deletedRows) error {
	t := f.snapshot.Table
	reader, err := t.reader.formats(f.Format, f.snapshot.Labels())
	if err != nil {
		return err
	}
	data, err := t.read(ctx, f.Path, f.Size)
	if err != nil {
		return err
	}
	in := format.InMemory(f.Path, data)
	file, err := reader.Open(in)
	if err != nil {
		return err
	}
	columns, err := f.findColumns(file.Schema().Columns)
	if err != nil {
		return err
	}
	decoder, batch := reader.NewDecoder(), make([]*vector.Vector, len(columns))
	defer decoder.Close()
	for split := range file.Splits() {
		if err := decoder.Start(file, in, split, columns); err != nil {
			return err
		}
		for {
			rows, err := decoder.Next(config.MaxBatchRows)
			for i := 0; i < len(batch) && rows > 0 && err == nil; i++ {
				batch[i], err = decoder.Column(i, nil)
			}
			if err != nil || ctx.Err() != nil {
				return errors.Join(err, ctx.Err())
			}
			if rows == 0 {
				break
			}
			if into.add(f.Content, batch, rows); into.bytes > t.reader.budget.Limit()/2 {
				return tooLarge("a delete file", f.Path)
			}
		}
	}
	return nil
}

func (f *deleteFile) findColumns(stored []format.Column) (positions []int, err error) {
	if f.Content == positionDeletes {
		path := slices.IndexFunc(stored, func(c format.Column) bool { return c.Name == "file_path" && c.Type.Kind.IsBytes() })
		position := slices.IndexFunc(stored, func(c format.Column) bool { return c.Name == "pos" && c.Type.Kind == types.Number })
		if path < 0 || position < 0 {
			return nil, errors.New("it lacks the columns file_path and pos")
		}
		return []int{path, position}, nil
	}
	ids := f.snapshot.Identify(stored)
	for _, id := range f.EqualityIDs {
		at := slices.Index(ids, id)
		if at < 0 || slices.Contains(positions, at) {
			return nil, fmt.Errorf("it lacks the column %s, by which it deletes", f.snapshot.fields[id].Name)
		}
		positions = append(positions, at)
	}
	return positions, nil
}

func (d *deletedRows) add(content int, batch []*vector.Vector, rows int) {
	const bytesPerPosition, bytesPerKey = 12, 48
	var key []byte
	var path string
	for row := range rows {
		if content == equalityDeletes {
			key = key[:0]
			for _, column := range batch {
				key = appendKey(key, column, row)
			}
			d.keys[string(key)] = struct{}{}
			d.bytes += int64(bytesPerKey + len(key))
			continue
		}
		if batch[0].IsNull(row) || batch[1].IsNull(row) {
			continue
		}
		if paths, at := batch[0].Locate(row); string(paths.Text(at)) != path {
			path = string(paths.Text(at))
			d.bytes += int64(len(path))
		}
		positions, at := batch[1].Locate(row)
		if position, ok := positions.Decimal(at).Int64(0); ok {
			d.positions[path] = append(d.positions[path], position)
			d.bytes += bytesPerPosition
		}
	}
}

func tooLarge(what, path string) error {
	return sqlerr.New(sqlerr.OutOfMemory, "%s of the Iceberg table does not fit in memory: %s", what, objstore.Redact(path)).
		WithHint("Raise the limit with %%memory, or compact the table.")
}
