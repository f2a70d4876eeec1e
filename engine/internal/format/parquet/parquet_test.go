package parquet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	arrow "github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/parquet/parquettest"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

type countingInput struct {
	format.Input
	bytes int
}

func (c *countingInput) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes += len(p)
	return c.Input.ReadAt(p, offset)
}

type opened struct {
	*file
	format.Decoder
	in      *countingInput
	columns []int
}

func tryOpen(data []byte) (opened, error) {
	r := &reader{budget: mem.NewBudget(64 << 20)}
	o := opened{Decoder: r.NewDecoder(), in: &countingInput{Input: format.InMemory("test", data)}}
	f, err := r.Open(o.in)
	if err == nil {
		o.file = f.(*file)
		for i := range f.Schema().Columns {
			o.columns = append(o.columns, i)
		}
	}
	return o, err
}

func open(t testing.TB, data []byte) opened {
	o, err := tryOpen(data)
	check(t, err)
	return o
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testdata(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	return data
}

// texts reads the selected rows of a column of the decoder's batch.
func (o opened) texts(column int, selection vector.Selection) (texts []string, err error) {
	v, err := o.Column(column, selection)
	for i := 0; err == nil && i < v.Len(); i++ {
		if value := v.Value(i, o.schema.Columns[column].Type.Kind); value.IsNull() {
			texts = append(texts, "")
		} else {
			texts = append(texts, value.String())
		}
	}
	return texts, err
}

func shown(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case bool:
		return types.NewBool(v).String()
	case float64:
		return types.NewDouble(v).String()
	}
	return fmt.Sprint(v)
}

func randomColumns(random *rand.Rand, rows int) []parquettest.Column {
	column := func(name string, value func(n int) any) parquettest.Column {
		nulls, distinct := []int{0, 3, 50, 97}[random.IntN(4)], 1<<random.IntN(14)
		return parquettest.Fill(name, rows, func(i int) any {
			if i > 0 && (random.IntN(100) < nulls || nulls == 3 && i/700%2 == 1) {
				return nil
			}
			return value(random.IntN(distinct))
		})
	}
	return []parquettest.Column{
		column("flag", func(n int) any { return n%2 == 0 }),
		column("int", func(n int) any { return int32(n*1001 - 5000) }),
		column("long", func(n int) any { return int64(n) * -123456789012345 }),
		column("double", func(n int) any { return float64(n) / 4 }),
		column("text", func(n int) any { return strings.Repeat("ab", n%5) + strings.Trim(fmt.Sprint(n), "0") }),
	}
}

func randomLayout(random *rand.Rand) parquettest.Layout {
	codecs := []compress.Compression{compress.Codecs.Uncompressed, compress.Codecs.Snappy, compress.Codecs.Snappy, compress.Codecs.Gzip}
	properties := []arrow.WriterProperty{
		arrow.WithCompression(codecs[random.IntN(len(codecs))]),
		arrow.WithDataPageVersion([]arrow.DataPageVersion{arrow.DataPageV1, arrow.DataPageV2}[random.IntN(2)]),
		arrow.WithDataPageSize(200 << random.IntN(8)), arrow.WithBatchSize(int64(50 + random.IntN(500))),
		arrow.WithDictionaryDefault(random.IntN(2) == 0), arrow.WithDictionaryPageSizeLimit(500 << random.IntN(10)),
	}
	return parquettest.Layout{GroupRows: 1000 + random.IntN(5000), Properties: properties}
}

// Whatever the batch sizes, and the rows and batches passed over, the right values come.
func expectSelectedRows(t *testing.T, random *rand.Rand, o opened, columns []parquettest.Column) {
	row := 0
	for split := range o.splits {
		check(t, o.Start(o.file, o.in, split, o.columns))
		for n := 1; n > 0; row += n {
			n, _ = o.Next(1 + random.IntN(config.MaxBatchRows>>random.IntN(6)))
			for i, column := range columns {
				share := []int{0, 1, 40, 100}[random.IntN(4)]
				selection := slices.DeleteFunc(slices.Clone(vector.All(n)), func(uint16) bool { return random.IntN(100) >= share })
				var want []string
				for _, position := range selection {
					want = append(want, shown(column.Values[row+int(position)]))
				}
				if len(selection) == 0 {
					continue
				} else if share == 100 {
					selection = nil
				}
				if got, err := o.texts(i, selection); err != nil || !slices.Equal(got, want) {
					t.Fatalf("%s from row %d: got %.20q, %v; want %.20q", column.Name, row, got, err, want)
				}
			}
		}
	}
	if row != len(columns[0].Values) {
		t.Fatalf("read %d rows", row)
	}
}

func TestSelectedRowsOfAnyLayout(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			columns := randomColumns(random, 6000)
			expectSelectedRows(t, random, open(t, parquettest.Write(t, randomLayout(random), columns...)), columns)
		})
	}
}

func TestLongPagesAreExpandedAsTheyAreRead(t *testing.T) {
	const rows = 60_000
	for seed, version := range []arrow.DataPageVersion{arrow.DataPageV1, arrow.DataPageV2} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		// Its first values are far longer than the page's average.
		uneven := parquettest.Fill("uneven", rows, func(i int) any { return strings.Repeat(fmt.Sprint(random.Uint32()), 1+20*mem.Bit(i < 5000)) })
		columns := append(randomColumns(random, rows), uneven)
		layout := parquettest.Layout{Properties: []arrow.WriterProperty{arrow.WithCompression(compress.Codecs.Snappy),
			arrow.WithDataPageVersion(version), arrow.WithDataPageSize(8 << 20), arrow.WithDictionaryDefault(false)}}
		expectSelectedRows(t, random, open(t, parquettest.Write(t, layout, columns...)), columns)
	}
}

func TestDeltaEncodings(t *testing.T) {
	column := func(hasNulls bool, value func(i int) any) parquettest.Column {
		return parquettest.Fill("deltas", 1200, func(i int) any {
			if hasNulls && i%7 == 3 {
				return nil
			}
			return value(i)
		})
	}
	texts := column(true, func(i int) any { return strings.Repeat("ab", i%5) + strings.Repeat(fmt.Sprint(i/3), i%2) })
	columns := []parquettest.Column{
		column(true, func(i int) any { return (i%3 - 1) * (math.MaxInt32 - i) }),
		column(false, func(i int) any {
			if i < 300 {
				return (i%3 - 1) * (math.MaxInt64 - i)
			}
			return i * i
		}),
		texts, texts,
	}
	for seed := range uint64(20) {
		expectSelectedRows(t, rand.New(rand.NewPCG(seed, 0)), open(t, testdata(t, "deltas.parquet")), columns)
	}
}

func TestLogicalAndNestedTypes(t *testing.T) {
	want := []string{
		"NUMBER(20): 18446744073709551615||1",
		"NUMBER(10): 4294967295|0|",
		"NUMBER(7,2): -1.25||300.5",
		"NUMBER(30,2): -12345678901234567890123.45|0.01|",
		"DATE: 1969-12-31 00:00:00|2024-02-29 00:00:00|",
		"VARCHAR2(20): 01:02:03.004||23:59:59.000",
		"BINARY_FLOAT: 1.5|-0.25|",
		"VARCHAR2(36): 00000000-0000-0000-0000-0000000000ff||",
		"TIMESTAMP(9): 9999-12-31 01:02:03.000005|2024-01-01 00:00:00|",
		"BINARY_DOUBLE: 0.5||-2",
		"VARCHAR2: [1,null]|[]|",
		`VARCHAR2: {"1":["a",""]}|{}|{"2":null,"3":["\""]}`,
		`VARCHAR2: {"a":true,"b":[[0.5],[]]}||{"a":null,"b":null}`,
	}
	o := open(t, testdata(t, "types.parquet"))
	for i, column := range o.schema.Columns {
		read := func(selection vector.Selection) []string {
			check(t, o.Start(o.file, o.in, 0, o.columns))
			_, _ = o.Next(3)
			texts, err := o.texts(i, selection)
			check(t, err)
			return texts
		}
		all := read(nil)
		if got := column.Type.String() + ": " + strings.Join(all, "|"); got != want[i] {
			t.Errorf("%s: got %s, want %s", column.Name, got, want[i])
		}
		if last := read(vector.Selection{2}); last[0] != all[2] {
			t.Errorf("%s: the last row alone is %q", column.Name, last)
		}
	}
}

func TestPagesWithNoSelectedRowAreNotRead(t *testing.T) {
	data := parquettest.Write(t,
		parquettest.Layout{Properties: []arrow.WriterProperty{arrow.WithDictionaryDefault(false), arrow.WithDataPageSize(64 << 10), arrow.WithStats(false)}},
		parquettest.Fill("text", 50000, func(i int) any { return fmt.Sprintf("%060d", i) }))
	o := open(t, data)
	check(t, o.Start(o.file, o.in, 0, o.columns))
	o.Decoder.(format.Seeker).SkipTo(49000)
	_, _ = o.Next(10)
	if got, err := o.texts(0, vector.Selection{7}); err != nil || !strings.HasSuffix(got[0], "49007") || o.in.bytes > len(data)/6 {
		t.Errorf("got %q, %v, from %d of %d bytes", got, err, o.in.bytes, len(data))
	}
}

func TestIndexesNarrowASplit(t *testing.T) {
	equal := func(column int, value types.Value) source.Domain {
		return source.Domain{Column: column, Values: []types.Value{value}}
	}
	for _, c := range []struct {
		file   string
		domain source.Domain
		want   []format.Rows
	}{
		{"page_index", source.Domain{Low: types.NewInt(1250), High: types.NewInt(1300)}, []format.Rows{{From: 1200, To: 1400}}},
		{"page_index", source.Domain{Values: []types.Value{types.NewInt(5), types.NewInt(1999)}}, []format.Rows{{To: 100}, {From: 1900, To: 2000}}},
		{"page_index", equal(1, types.NewText("n7")), []format.Rows{{To: 2000}}},
		{"bloom", equal(0, types.NewInt(8)), []format.Rows{{To: 1000}}},
		{"bloom", equal(0, types.NewInt(7)), nil},
		{"bloom", equal(1, types.NewText("n8")), []format.Rows{{To: 1000}}},
		{"bloom", equal(1, types.NewText("n7")), nil},
	} {
		o := open(t, testdata(t, c.file+".parquet"))
		view, rows, err := o.Narrow(o.in, 0, o.columns, []source.Domain{c.domain})
		if err != nil || !slices.Equal(rows, c.want) {
			t.Fatalf("%s, %v: got %v, %v", c.file, c.domain, rows, err)
		}
		if view == o.file {
			continue
		}
		wanted := 0
		for _, r := range view.Ranges(0, o.columns) {
			wanted += int(r.Length)
		}
		o.in.bytes = 0
		check(t, o.Start(view, o.in, 0, o.columns))
		for _, run := range rows {
			o.Decoder.(format.Seeker).SkipTo(run.From)
			_, _ = o.Next(int(run.To - run.From))
			ids, _ := o.texts(0, nil)
			if names, err := o.texts(1, nil); err != nil || ids[3] != fmt.Sprint(run.From+3) || names[3] != "n3" {
				t.Errorf("from row %d: got %q, %q, %v", run.From, ids, names, err)
			}
		}
		if o.in.bytes != wanted {
			t.Errorf("read %d bytes, having asked for %d", o.in.bytes, wanted)
		}
	}
}

func TestStatisticsAreBelievedOnlyWhereSafe(t *testing.T) {
	double := func(f float64) []byte { return mem.Cast[byte]([]float64{f}) }
	leaf := func(physical int, m meaning) *field {
		f := &field{repetition: optional, valueType: valueType{physical: physical, annotation: annotation{meaning: m}}}
		f.settle()
		return f
	}
	a, z, one := types.NewText("a"), types.NewText("z"), types.NewDouble(1)
	for name, c := range map[string]struct {
		leaf *field
		recorded
		want source.Bounds
	}{
		"shortened text":  {leaf(byteArrayType, text), recorded{min: []byte("a"), max: []byte("z"), nans: -1}, source.Bounds{Min: a, Max: z, NoNulls: true}},
		"empty text":      {leaf(byteArrayType, text), recorded{min: []byte{}, max: []byte("z"), nans: -1}, source.Bounds{Max: z}},
		"signed text":     {leaf(byteArrayType, text), recorded{min: []byte("a"), max: []byte("z"), signedOrder: true, nans: -1}, source.Bounds{}},
		"reversed":        {leaf(byteArrayType, text), recorded{min: []byte("z"), max: []byte("a"), nans: -1}, source.Bounds{}},
		"NaN as greatest": {leaf(doubleType, 0), recorded{min: double(1), max: double(math.NaN()), nans: -1, nulls: -1}, source.Bounds{}},
		"NaN left out":    {leaf(doubleType, 0), recorded{min: double(1), max: double(1), nans: -1, nulls: -1}, source.Bounds{Min: one, Max: one}},
		"all NULL":        {leaf(int64Type, 0), recorded{nulls: 10, nans: -1}, source.Bounds{AllNull: true}},
	} {
		if got := (&file{footer: footer{ordered: true}}).bounds(c.leaf, c.recorded, 10); got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// readAll returns the first error in the first rows of every column.
func readAll(data []byte) error {
	o, err := tryOpen(data)
	for split := 0; err == nil && split < len(o.splits); split++ {
		for _, column := range o.columns {
			if stats := o.Statistics(split, column); !stats.Max.IsNull() {
				_, _, _ = o.Narrow(o.in, split, o.columns, []source.Domain{{Column: column, Values: []types.Value{stats.Max}}})
			}
		}
		o.Ranges(split, o.columns)
		err = o.Start(o.file, o.in, split, o.columns)
		for batch := 0; err == nil && batch < 8; batch++ {
			n, _ := o.Next(300)
			for i := 0; i < len(o.columns) && n > 0 && err == nil && batch != 1; i++ {
				var v *vector.Vector
				if v, err = o.Column(i, nil); err == nil {
					new(vector.Vector).Append(v)
				}
			}
		}
	}
	return err
}

func seedFiles(t testing.TB) [][]byte {
	files := [][]byte{testdata(t, "types.parquet"), testdata(t, "page_index.parquet"), testdata(t, "bloom.parquet"), testdata(t, "deltas.parquet")}
	for seed := range uint64(8) {
		random := rand.New(rand.NewPCG(seed, 1))
		layout := randomLayout(random)
		layout.Properties = append(layout.Properties, arrow.WithCompression(compress.Codecs.Uncompressed))
		files = append(files, parquettest.Write(t, layout, randomColumns(random, 100)...))
	}
	return files
}

func TestDamageIsAnErrorAndNeverAPanic(t *testing.T) {
	random, failures := rand.New(rand.NewPCG(1, 2)), 0
	for _, data := range seedFiles(t) {
		check(t, readAll(data))
		for range 500 {
			damaged := slices.Clone(data)
			for range 1 + random.IntN(3) {
				damaged[random.IntN(len(data))] = byte(random.Uint32())
			}
			failures += mem.Bit(readAll(damaged) != nil)
		}
	}
	if failures == 0 {
		t.Error("no damage was noticed")
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range seedFiles(f) {
		f.Add(data)
	}
	f.Fuzz(func(_ *testing.T, data []byte) { _ = readAll(data) })
}

// The kernel for whole runs agrees with reading one value at a time, which never uses it.
func FuzzHybrid(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for width := range uint8(33) {
		data := make([]byte, 3000)
		for i := range data {
			data[i] = byte(random.IntN(130))
		}
		f.Add(data, width)
	}
	f.Fuzz(func(t *testing.T, data []byte, width uint8) {
		together, singly := hybrid{data: data, width: uint(width % 33)}, hybrid{data: data, width: uint(width % 33)}
		got, want := make([]uint32, 600), make([]uint32, 600)
		for batch := 0; batch < 10; batch++ {
			largest, err := together.read(got[:500])
			for i := range 500 {
				if _, singleErr := singly.read(want[i : i+1]); singleErr != nil && err != nil {
					return
				}
			}
			if err != nil || !slices.Equal(got, want) || largest != slices.Max(want) {
				t.Fatalf("batch %d differs: %v", batch, err)
			}
		}
	})
}

func TestSmallDecimalsAgreeWithWideOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		width := 1 + random.IntN(16)
		raw := slices.Repeat([]byte{byte(-random.IntN(2))}, width)
		for i := random.IntN(width); i < width; i++ {
			raw[i] = byte(random.Uint32())
		}
		hi, lo, _ := format.Int128(raw)
		got := make([]int64, 2)
		if fits := smallDecimals(got, slices.Concat(raw, raw), width); fits != (hi == int64(lo)>>63) || got[0] != int64(lo) || got[1] != int64(lo) {
			t.Fatalf("% x: got %v, %v", raw, got, fits)
		}
	}
}

func TestAHugePageIsRefusedByItsHeader(t *testing.T) {
	_, _, err := new(pages).body(&pageHeader{uncompressed: maxPageBytes + 1}, nil, 0)
	if err == nil || err.Error() != "a page is over the limit of 1024 MB" {
		t.Errorf("got %v", err)
	}
}
