package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/parquet/file"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// result is a query whose rows are made by a function of their number, and which may then fail.
type result struct {
	columns []source.Column
	rows    int
	row     func(i int) []types.Value
	failure error
	memory  int64 // 0 for very little.
}

func column(name string, kind types.Kind) source.Column {
	return source.Column{Name: name, Type: types.Of(kind)}
}

// numbered has N from 0 and K = N mod 3.
func numbered(rows int) result {
	return result{columns: []source.Column{{Name: "N", Type: types.Type{Kind: types.Number, Precision: 9}}, column("K", types.Varchar)}, rows: rows,
		row: func(i int) []types.Value {
			return []types.Value{types.NewInt(int64(i)), types.NewText(fmt.Sprint(i % 3))}
		}}
}

// export runs with so little memory that a few thousand rows are spooled, and make several row groups.
func (r result) export(t *testing.T, client *objstore.Client, uri, options string) (Summary, error) {
	budget := mem.NewBudget(max(r.memory, 1<<20))
	summary, err := Write(t.Context(), Job{Target: must(client.Locate(uri, objstore.Credential{})), Options: must(format.ParseOptions(options)),
		Columns: r.columns, Workers: 2, Budget: budget, Run: func(emit func(*vector.Batch) error) error {
			batch := vector.NewBatch(len(r.columns))
			for from, to := range batches(r.rows) {
				for c, v := range batch.Columns { // The buffers are reused, as the executor's are.
					v.Reset(vector.FormOf(r.columns[c].Type.Kind))
					for i := from; i < to; i++ {
						v.AppendValue(r.row(i)[c])
					}
				}
				batch.Rows = to - from
				if err := emit(batch); err != nil {
					return err
				}
			}
			return r.failure
		}})
	if budget.Used() != 0 {
		t.Errorf("%d bytes are still reserved", budget.Used())
	}
	return summary, err
}

func (r result) bytes(t *testing.T, name, options string) []byte {
	return must(os.ReadFile(must(r.export(t, objstore.New(objstore.Options{}), filepath.Join(t.TempDir(), name), options)).Files[0]))
}

func TestText(t *testing.T) {
	texts := []string{"=1+1", "a,\"b\"\n\\\x01", ""}
	r := result{columns: []source.Column{column("@T", types.Varchar), column("F", types.BinaryDouble)}, rows: len(texts),
		row: func(i int) []types.Value {
			return []types.Value{types.NewText(texts[i]), types.NewDouble([]float64{-1.5, math.NaN(), 0}[i])}
		}}
	for options, want := range map[string]string{
		`{"type":"csv"}`:                 "\"'=1+1\",-1.5\n\"a,\"\"b\"\"\n\\\x01\",NaN\n,0\n",
		`{"type":"csv","verbatim":true}`: "=1+1,-1.5\n\"a,\"\"b\"\"\n\\\x01\",NaN\n,0\n",
		`{"type":"csv","delimiter":".","escape":true,"verbatim":true}`: "=1+1.\"-1.5\"\n\"a,\\\"b\\\"\n\\\\\x01\".\"NaN\"\n.\"0\"\n",
		`{"type":"csv","header":true,"spreadsheet":true}`:              "\uFEFF\"'@T\",\"F\"\r\n\"'=1+1\",-1.5\r\n\"a,\"\"b\"\"\n\\\x01\",NaN\r\n,0\r\n",
		`{"type":"json"}`: `{"@T":"=1+1","F":-1.5}` + "\n" + `{"@T":"a,\"b\"\n\\\u0001","F":"NaN"}` + "\n" + `{"@T":null,"F":0}` + "\n",
	} {
		if got := string(r.bytes(t, "x", options)); got != want {
			t.Errorf("%s:\n got %q\nwant %q", options, got, want)
		}
	}
}

func TestFormulas(t *testing.T) {
	for text, want := range map[string]bool{"=A1": true, "@A1": true, "\t+A1": true, "-2+3": true, "-2.5": false, "+15550100": false, "-": false, "a=b": false} {
		if IsFormula([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestParquetStatisticsAreExact(t *testing.T) {
	r := result{columns: []source.Column{column("S", types.Varchar), column("INF", types.BinaryDouble), column("NAN", types.BinaryDouble)}, rows: 5000,
		row: func(i int) []types.Value {
			row := []types.Value{types.NewText(fmt.Sprintf("%04d", i)), types.NewDouble(math.Inf(1)), types.NewDouble(float64(i))}
			if i%1000 == 1 {
				row[0], row[2] = types.Value{}, types.NewDouble(math.NaN())
			}
			return row
		}}
	footer := must(file.NewParquetReader(bytes.NewReader(r.bytes(t, "x.parquet", "")))).MetaData()
	var got []string
	for _, group := range footer.RowGroups {
		text, infinite, nan := group.Columns[0].MetaData.Statistics, group.Columns[1].MetaData.Statistics, group.Columns[2].MetaData.Statistics
		got = append(got, fmt.Sprintf("%s-%s/%d", text.MinValue, text.MaxValue, *text.NullCount))
		if text.DistinctCount != nil || !math.IsInf(mem.Cast[float64](infinite.MinValue)[0], 1) || (nan.MaxValue == nil) != (*text.NullCount > 0) {
			t.Errorf("wrong statistics: %v, %v, %v", text, infinite, nan)
		}
	}
	if want := []string{"0000-4095/5", "4096-4999/0"}; !slices.Equal(got, want) {
		t.Errorf("the row groups have %v, want %v", got, want)
	}
}

func TestTheLastValueDecidesTheType(t *testing.T) {
	const rows = 20_000
	r := result{columns: []source.Column{column("WHOLE", types.Number), column("N", types.Number), column("DAY", types.Date), column("AT", types.Date)}, rows: rows,
		row: func(i int) []types.Value {
			last := int64(mem.Bit(i == rows-1))
			return []types.Value{types.NewInt(int64(i)), types.NewExact(types.Number, types.NewDecimal(int64(i)*1000+last, 3)),
				types.NewExact(types.Date, types.NewDecimal(-86400, 0)), types.NewExact(types.Date, types.NewDecimal(last, 0))}
		}}
	reader := must(ipc.NewFileReader(bytes.NewReader(r.bytes(t, "x.arrow", `{"compression":"zstd"}`))))
	record := must(reader.Record(reader.NumRecords() - 1))
	var got []string
	for _, values := range record.Columns() {
		got = append(got, values.DataType().String(), values.ValueStr(values.Len()-1))
	}
	want := []string{"int64", "19999", "decimal(38, 3)", "19999.001", "date32", "1969-12-31", "timestamp[ms]", "1970-01-01 00:00:01Z"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPartitionsKeepTheirRowsInOrder(t *testing.T) {
	const rows = 30_000
	summary := must(numbered(rows).export(t, objstore.New(objstore.Options{}), t.TempDir(), `{"type":"csv","partition_columns":["k"],"maxfilesize":20000}`))
	got, want := map[string]string{}, map[string][]byte{}
	for _, name := range summary.Files {
		got[filepath.Base(filepath.Dir(name))] += string(must(os.ReadFile(name)))
	}
	for i := range rows {
		folder := fmt.Sprint("k=", i%3)
		want[folder] = fmt.Appendln(want[folder], i)
	}
	for folder := range want {
		if got[folder] != string(want[folder]) || len(summary.Files) < 6 {
			t.Errorf("%s is wrong, among %v", folder, summary.Files)
		}
	}
}

func TestOnlyAnEarlierExportIsOverwritten(t *testing.T) {
	server, endpoint := objstoretest.Start(t, s3server.Options{PlainHTTP: true})
	client := objstoretest.Client(t, objstore.Options{}, endpoint)
	for _, key := range []string{"t/notes.csv", "t/other/part-00000.csv"} {
		server.Put("lake", key, []byte("not ours"))
	}
	holds := func(want string) {
		t.Helper()
		if got := strings.Join(server.Keys("lake"), " "); got != want+"t/notes.csv t/other/part-00000.csv" || server.Uploads() > 0 {
			t.Errorf("the bucket holds %s, and %d uploads", got, server.Uploads())
		}
	}
	write := func(rows int, option string) error {
		_, err := numbered(rows).export(t, client, "s3://lake/t/", `{"type":"csv","partition_columns":["K"]`+option+"}")
		return err
	}
	if err := errors.Join(write(2, ""), write(1, `,"append":true`)); err != nil {
		t.Fatal(err)
	}
	const before = "t/K=0/part-00000.csv t/K=0/part-00001.csv t/K=1/part-00000.csv "
	if err := write(3, ""); !errors.Is(err, objstore.ErrExists) {
		t.Errorf("got %v", err)
	}
	holds(before)

	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost && r.URL.Query().Has("uploadId") && strings.Contains(r.URL.Path, "K=2") {
			s3server.Refuse(w, http.StatusForbidden, "AccessDenied")
		} else {
			next.ServeHTTP(w, r)
		}
	})
	if write(3, `,"overwrite":true`) == nil {
		t.Error("one file was refused, and the export succeeded")
	}
	holds(before)
	if err := write(1, `,"overwrite":true`); err != nil {
		t.Error(err)
	}
	holds("t/K=0/part-00002.csv ")
}

func TestFailedExportLeavesNothing(t *testing.T) {
	r := numbered(20_000)
	r.failure = context.Canceled
	for name, options := range map[string]string{"new/x.parquet": "", "new/x.csv.gz": "", "new/": `{"type":"json","maxfilesize":1000}`, "new": `{"partition_columns":["k"]}`} {
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		if _, err := r.export(t, objstore.New(objstore.Options{}), dir+"/"+name, options); err != r.failure || len(must(os.ReadDir(dir))) > 0 {
			t.Errorf("%s: got %v, and %v is left", name, err, must(os.ReadDir(dir)))
		}
	}
}
