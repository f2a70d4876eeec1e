package lake

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/parquet/parquettest"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/types"
	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

// fixture is a lake on a bucket named b.
type fixture struct {
	*testing.T
	*Lake
	server *s3server.Server
}

func newFixture(t *testing.T) *fixture {
	server, endpoint := objstoretest.Start(t, s3server.Options{})
	patient := objstore.Options{Patience: 5 * time.Minute} // Or a busy machine would add retries to the counts.
	return &fixture{t, New(objstoretest.Client(t, patient, endpoint), mem.NewBudget(1<<30), pin.Open(t.TempDir())), server}
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) put(key string, columns ...parquettest.Column) {
	f.server.Put("b", key, parquettest.Write(f, parquettest.Layout{}, columns...))
}

func col(name string, values ...any) parquettest.Column {
	for i, v := range values {
		if n, ok := v.(int); ok {
			values[i] = int64(n)
		}
	}
	return parquettest.Column{Name: name, Values: values}
}

func (f *fixture) draft(uris, options, columns string) Definition {
	f.Helper()
	def := Definition{Name: "T", URIs: uris}
	var err error
	def.Format, err = format.ParseOptions(options)
	if f.check(err); columns != "" {
		parsed, err := syntax.ParseColumns(columns)
		f.check(err)
		for _, c := range parsed {
			def.Columns = append(def.Columns, format.Column{Name: c.Name.Name, Type: c.Type})
		}
	}
	return def
}

// define returns the definition as the catalog would, by way of JSON.
func (f *fixture) define(draft Definition) (stored *Definition) {
	f.Helper()
	def, err := f.Define(f.Context(), draft, objstore.Credential{})
	f.check(err)
	text, err := json.Marshal(def)
	f.check(err)
	f.check(json.Unmarshal(text, &stored))
	f.server.TakeCounts()
	return stored
}

func (f *fixture) table(def *Definition) *Table { return f.Open(def, objstore.Credential{}) }

// scan reads with three workers, and returns the rows in order with commas between values.
func (f *fixture) scan(t *Table, request source.Request) ([]string, *source.Counters, error) {
	if request.Counters = new(source.Counters); request.Columns == nil {
		for i := range t.def.Columns {
			request.Columns = append(request.Columns, i)
		}
	}
	scan, err := t.Scan(f.Context(), request)
	if err != nil {
		return nil, nil, err
	}
	var mu sync.Mutex
	var morsels [][]string
	var workers sync.WaitGroup
	for range 3 - 2*min(request.Limit, 1) {
		workers.Go(func() {
			for reader, more := scan.NewReader(), true; more; more = more && request.Limit == 0 {
				number, ok, fault := reader.NextMorsel()
				var rows []string
				if ok {
					rows, fault = readMorsel(reader, t, request)
				}
				mu.Lock()
				if more = ok && fault == nil; more {
					morsels = mem.ZeroExtend(morsels, number+1)
					morsels[number] = rows
				} else if fault != nil {
					err = fault
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	scan.Close()
	return slices.Concat(morsels...), request.Counters, err
}

func readMorsel(reader source.Reader, t *Table, request source.Request) (rows []string, err error) {
	for request.Limit == 0 || len(rows) == 0 {
		n, err := reader.NextBatch()
		if n == 0 || err != nil {
			return rows, err
		}
		batch := make([]string, n)
		for i, column := range request.Columns {
			v, err := reader.Column(i, nil)
			if err != nil {
				return nil, err
			}
			for row := range batch {
				batch[row] += ","[:min(i, 1)]
				if value := v.Value(row, t.description.Columns[column].Type.Kind); !value.IsNull() {
					batch[row] += value.String()
				}
			}
		}
		rows = append(rows, batch...)
	}
	return rows, nil
}

// expect scans often enough to read the files, fill the cache and read the cache.
func (f *fixture) expect(def *Definition, want string, domains ...source.Domain) {
	f.Helper()
	for run := range 3 {
		rows, _, err := f.scan(f.table(def), source.Request{Filter: source.Filter{Domains: domains}})
		if got := strings.Join(rows, " "); err != nil || got != want {
			f.Fatalf("run %d: got %q, %v; want %q", run, got, err, want)
		}
	}
}

func (f *fixture) expectError(err error, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			f.Fatalf("got %v, want an error that mentions %q", err, part)
		}
	}
}

func (f *fixture) refuse(draft Definition, parts ...string) {
	f.Helper()
	_, err := f.Define(f.Context(), draft, objstore.Credential{})
	f.expectError(err, parts...)
}

func (f *fixture) expectColumns(def *Definition, want string) {
	f.Helper()
	var columns []string
	for _, c := range def.Columns {
		columns = append(columns, fmt.Sprint(c.Name, " ", c.Type))
	}
	if got := strings.Join(columns, ", "); got != want {
		f.Errorf("the columns are %s, want %s", got, want)
	}
}

func equals[T int | string](column int, value T) source.Domain {
	if n, ok := any(value).(int); ok {
		return source.Domain{Column: column, Values: []types.Value{types.NewInt(int64(n))}}
	}
	return source.Domain{Column: column, Values: []types.Value{types.NewText(fmt.Sprint(value))}}
}
