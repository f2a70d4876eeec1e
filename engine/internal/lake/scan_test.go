package lake

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"

	"github.com/lakebook/lakebook/engine/internal/format/parquet/parquettest"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
)

func ids(rows int) parquettest.Column {
	return parquettest.Fill("id", rows, func(i int) any { return int64(i) })
}

func TestOnlyWantedBytesAreFetched(t *testing.T) {
	f := newFixture(t)
	const rows = 20000
	data := parquettest.Write(t,
		parquettest.Layout{Properties: []parquet.WriterProperty{parquet.WithDictionaryDefault(false), parquet.WithDataPageSize(64 << 10), parquet.WithBatchSize(64)}},
		ids(rows), parquettest.Fill("payload", rows, func(i int) any { return fmt.Sprintf("%0600d", i) }))
	for i := range 3 {
		f.server.Put("b", fmt.Sprintf("t/%d.parquet", i), data)
	}
	def := f.define(f.draft("s3://b/t/*", "", ""))
	for _, c := range []struct {
		name              string
		request           source.Request
		rows, gets, bytes int
	}{
		{"count", source.Request{Columns: []int{}}, 3 * rows, 3, 100 << 10},
		{"pruned", source.Request{Filter: source.Filter{Domains: []source.Domain{equals(0, -1)}}}, 0, 1, 1},
		{"one column", source.Request{Columns: []int{0}}, 3 * rows, 4, 500 << 10},
		{"everything", source.Request{}, 3 * rows, 24, 3*len(data) + 1},
		{"first rows", source.Request{Limit: 5}, 2048, 8, 4 << 20}, // Last, as it abandons requests.
	} {
		got, _, err := f.scan(f.table(def), c.request)
		if counts := f.server.TakeCounts(); err != nil || len(got) != c.rows || counts.Lists != 1 || counts.Gets > c.gets || int(counts.Bytes) > c.bytes {
			t.Errorf("%s: %d rows, %v, with %+v", c.name, len(got), err, counts)
		}
	}
}

func TestSmallFilesTakeOneRequestAndThenComeFromTheCache(t *testing.T) {
	f := newFixture(t)
	const files = 300
	var want []string
	for i := range files {
		f.put(fmt.Sprintf("t/%03d.parquet", i), col("id", i), col("name", "x"))
		want = append(want, fmt.Sprint(i, ",x"))
	}
	def := f.define(f.draft("s3://b/t/*", "", ""))
	// Each statement asks once whether it may still read them.
	for run, gets := range []int{1 + files, 1 + files, 1} {
		rows, counters, err := f.scan(f.table(def), source.Request{})
		if counts := f.server.TakeCounts(); err != nil || !slices.Equal(rows, want) || counts.Gets != gets {
			t.Fatalf("run %d: %d rows, %v, with %+v", run, len(rows), err, counts)
		}
		if hits := counters.CacheHits.Load(); hits != int64(2*files*(run/2)) || counters.Done.Load() != counters.Total.Load() {
			t.Errorf("run %d: %d cache hits, and progress %d of %d", run, hits, counters.Done.Load(), counters.Total.Load())
		}
	}
}

func TestRowLimitListsMoreOnlyWhenItHasTo(t *testing.T) {
	f := newFixture(t)
	for i := range 50 {
		f.put(fmt.Sprintf("t/%02d.parquet", i), col("id", i))
	}
	def := f.define(f.draft("s3://b/t/*", "", ""))
	for wanted, lists := range map[int]int{2: 1, 40: 2} {
		request := source.Request{Limit: 1, Filter: source.Filter{Domains: []source.Domain{equals(0, wanted)}}}
		rows, _, err := f.scan(f.table(def), request)
		if counts := f.server.TakeCounts(); err != nil || !slices.Equal(rows, []string{strconv.Itoa(wanted)}) || counts.Lists != lists {
			t.Errorf("got %q, %v, with %+v", rows, err, counts)
		}
	}
}

func TestCacheIsNeverStaleAndYieldsItsMemory(t *testing.T) {
	f := newFixture(t)
	f.put("t/1.parquet", col("id", 1))
	f.put("t/2.parquet", col("id", 2))
	def := f.define(f.draft("s3://b/t/*", "", ""))
	f.expect(def, "1 2")
	f.put("t/1.parquet", col("id", 9))
	f.server.Delete("b", "t/2.parquet")
	f.put("t/3.parquet", col("id", 3))
	f.expect(def, "9", equals(0, 9))
	f.expect(def, "9 3")
	if _, _, err := f.scan(f.Open(def, objstore.Credential{AccessKey: "other", SecretKey: "wrong"}), source.Request{}); err == nil {
		t.Error("a refused credential was served")
	}
	f.check(f.budget.Reserve(f.budget.Limit()))
	if stats := f.Cache().Stats(); stats.Bytes != 0 || stats.Chunks != 0 || stats.Hits == 0 {
		t.Errorf("under pressure the cache has %+v", stats)
	}
	f.expect(def, "9 3")
}

func TestFileReplacedDuringAStatementIsAnError(t *testing.T) {
	f := newFixture(t)
	f.put("t/1.parquet", col("id", 1))
	table := f.table(f.define(f.draft("s3://b/t/*", "", "")))
	_, err := table.Estimate(t.Context(), []int{0}, source.Filter{})
	f.check(err)
	f.put("t/1.parquet", col("id", 2))
	_, _, err = f.scan(table, source.Request{})
	f.expectError(err, "t/1.parquet", "changed")
}

func TestWorkersShareALongRowGroup(t *testing.T) {
	f := newFixture(t)
	const rows = 3 * sliceRows
	data := parquettest.Write(t, parquettest.Layout{}, ids(rows))
	local := filepath.Join(t.TempDir(), "t.parquet")
	f.check(os.WriteFile(local, data, 0o600))
	f.server.Put("b", "t.parquet", data)
	for _, uri := range []string{local, "s3://b/t.parquet"} {
		def := f.define(f.draft(uri, "", ""))
		got, counters, err := f.scan(f.table(def), source.Request{})
		if err != nil || len(got) != rows || counters.CacheMisses.Load() != 3 || int(f.server.TakeCounts().Bytes) > len(data) {
			t.Fatalf("%s: %d rows in %d morsels, %v", uri, len(got), counters.CacheMisses.Load(), err)
		}
		for i, row := range got {
			if row != strconv.Itoa(i) {
				t.Fatalf("%s: row %d is %s", uri, i, row)
			}
		}
	}
}
