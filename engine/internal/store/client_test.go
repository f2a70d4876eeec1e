package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/store/disk"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// smallBudget makes segments of some hundreds of rows, so that small tables have .seg files.
const smallBudget = 1 << 20

// client is a session with one table of text by key.
type client struct {
	*Tx
	ctx context.Context
}

type contents map[int64]string

func open(t testing.TB, folder disk.Folder) client {
	t.Helper()
	s, err := Open(folder, "db", mem.NewBudget(smallBudget))
	must(t, err)
	return client{s.Begin(), t.Context()}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t testing.TB, err error, code sqlerr.Code) {
	t.Helper()
	if !sqlerr.Is(err, code) {
		t.Fatalf("got %v, want %v", err, code)
	}
}

func (c client) close() {
	c.Rollback()
	c.store.Close()
}

func (c client) commit() error { return c.Commit(c.ctx) }

func (c client) id() string {
	id, _ := Decode[string](c.Entry("table"))
	if id == nil {
		return ""
	}
	return *id
}

func (c client) do(work func() error) error { return c.Statement(c.ctx, work) }

func (c client) create() error {
	return c.do(func() error {
		schema := &Schema{Name: "T", Indexes: []Index{{Name: "PK", Columns: []int{0}, Unique: true, Primary: true}}}
		schema.AddColumn(Column{Name: "K", Type: types.Of(types.Number)})
		schema.AddColumn(Column{Name: "V", Type: types.Of(types.Varchar)})
		return c.Put("table", c.CreateTable(schema))
	})
}

func (c client) drop() error {
	return c.do(func() error {
		c.DropTable(c.id())
		c.Remove("table")
		return nil
	})
}

func (c client) each(visit func(key int64, value string, number int64)) error {
	t := c.Table(c.id())
	return t.eachBatch(c.ctx, t.parts, []int{0, 1, 2}, func(_ *cursor, b *vector.Batch) error {
		for row := range b.Rows {
			key, _ := b.Columns[0].Value(row, types.Number).Exact.Int64(0)
			visit(key, b.Columns[1].Value(row, types.Varchar).Text, b.Columns[2].Ints[row])
		}
		return nil
	})
}

// change deletes the rows that doomed picks, and inserts others, as one statement.
func (c client) change(doomed func(key int64, value string) bool, inserted contents) error {
	return c.do(func() error {
		w, err := c.Write(c.ctx, c.id())
		if err != nil {
			return err
		}
		var numbers vector.Vector
		if doomed != nil {
			err = c.each(func(key int64, value string, number int64) {
				if doomed(key, value) {
					numbers.AppendInt(number, 0)
				}
			})
		}
		if err == nil {
			err = w.Delete(&numbers)
		}
		for _, key := range scattered(inserted) {
			if value := inserted[key]; err == nil {
				err = w.Insert(&vector.Batch{Rows: 1, Columns: []*vector.Vector{
					vector.FromValues(types.Number, types.NewInt(key)), vector.FromValues(types.Varchar, types.NewText(value))}})
			}
		}
		if err != nil {
			return err
		}
		return w.Finish()
	})
}

// scattered returns the keys in an order that is fixed, and not ascending.
func scattered(rows contents) []int64 {
	const golden = 0x61c8864680b583eb
	return slices.SortedFunc(maps.Keys(rows), func(a, b int64) int { return cmp.Compare(a*golden, b*golden) })
}

func (c client) insert(rows contents) error { return c.change(nil, rows) }

func (c client) update(key int64, value string) error {
	return c.change(func(k int64, _ string) bool { return k == key }, contents{key: value})
}

// read returns the table's rows, or nil if there is no table.
func (c client) read() (rows contents, err error) {
	err = c.do(func() error {
		if c.id() == "" {
			return nil
		}
		rows = contents{}
		return c.each(func(key int64, value string, _ int64) { rows[key] += value }) // A row that is there twice shows.
	})
	return rows, err
}

func (c client) want(t testing.TB, want contents) {
	t.Helper()
	got, err := c.read()
	if must(t, err); !got.equal(want) {
		t.Fatalf("the table has %d rows, want %d: %.200s", len(got), len(want), fmt.Sprint(got))
	}
}

func (a contents) equal(b contents) bool { return maps.Equal(a, b) && (a == nil) == (b == nil) }

// bulk returns rows with the keys from first on, each of some 200 bytes.
func bulk(first, count int64) contents {
	rows := contents{}
	for key := first; key < first+count; key++ {
		rows[key] = strings.Repeat(fmt.Sprintf("%09d ", key), 20)
	}
	return rows
}

func filesIn(t testing.TB, folder disk.Folder) (names []string, bytes int64) {
	names, err := folder.List()
	must(t, err)
	for _, name := range names {
		f, err := folder.Open(name, false)
		must(t, err)
		size, err := f.Size()
		must(t, err)
		must(t, f.Close())
		bytes += size
	}
	return names, bytes
}
