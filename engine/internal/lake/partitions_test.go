package lake

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format/parquet/parquettest"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

func TestEverySpellingOfPartitioningByPath(t *testing.T) {
	f := newFixture(t)
	f.put("env=test/t/Area=a%2Fb+/month=07/1.parquet", col("area", "stored"), col("id", 1))
	f.put("env=test/t/Area=__HIVE_DEFAULT_PARTITION__/month=8/1.parquet", col("id", 2))
	const uri, columns = "s3://b/env=test/t", "id NUMBER, area VARCHAR2(9), month NUMBER"
	discovered := f.define(f.draft(uri, `{"implicit_partition_type":"hive"}`, ""))
	f.expectColumns(discovered, "ID NUMBER(19), AREA VARCHAR2(4000), MONTH VARCHAR2(4000)")
	f.expect(discovered, "2,,8 1,a/b+,07")
	for _, options := range []string{
		`{"implicit_partition_type":"hive"}`,
		`{"implicit_partition_columns":["area","month"]}`,
		`{"implicit_partition_config":{"partition_type":"hive","partition_columns":["area","month"],"strict_column_order":true}}`,
	} {
		def := f.define(f.draft(uri+"/*", options, columns))
		f.expect(def, "1,a/b+,7", equals(2, 7))
		f.expect(def, "2,,8", source.Domain{Column: 1, OnlyNull: true})
	}
	f.refuse(f.draft(uri, `{"implicit_partition_type":"hive","implicit_partition_columns":["env"]}`, ""), "ENV=value")

	f.put("tail/x/USA/2020/1.parquet", col("id", 3))
	tail := f.define(f.draft("s3://b/tail/*", `{"implicit_partition_columns":["country",{"name":"year","type":"NUMBER(4)"}]}`, ""))
	f.expectColumns(tail, "ID NUMBER(19), COUNTRY VARCHAR2(4000), YEAR NUMBER(4)")
	rows, _, err := f.scan(f.table(tail), source.Request{Columns: []int{1, 2, 3, 4}})
	if err != nil || rows[0] != "USA,2020,s3://b/,tail/x/USA/2020/1.parquet" {
		t.Errorf("got %q, %v", rows, err)
	}
	f.put("tail/x/USA/soon/1.parquet", col("id", 4))
	_, _, err = f.scan(f.table(tail), source.Request{})
	f.expectError(err, "YEAR", "USA/soon")
}

func TestStrictOrderListsOnlyWhatItNeeds(t *testing.T) {
	f := newFixture(t)
	data := parquettest.Write(t, parquettest.Layout{}, col("id", 1))
	for i := range 100_000 {
		f.server.Put("b", fmt.Sprintf("t/shop=%d/day=%02d/1.parquet", i/20, i%20), data)
	}
	def := f.define(f.draft("s3://b/t/*", `{"implicit_partition_type":"hive","strict_column_order":true}`, "id NUMBER, shop NUMBER, day NUMBER"))
	seventh := source.Test{Columns: []int{2}, Passes: func(v []types.Value) bool { return v[0] == types.NewInt(7) }}
	request := source.Request{Filter: source.Filter{Domains: []source.Domain{equals(1, 987)}, Tests: []source.Test{seventh}}}
	table := f.table(def)
	_, err := table.Estimate(t.Context(), nil, request.Filter)
	f.check(err)
	rows, counters, err := f.scan(table, request)
	if counts := f.server.TakeCounts(); err != nil || !slices.Equal(rows, []string{"1,987,7"}) || counts.Lists+counts.Gets > 7 || counters.Partitions.Load() != 1 {
		t.Errorf("got %q, %v, with %+v", rows, err, counts)
	}
	f.server.Put("b", "t/shop=987/hour=1/1.parquet", data)
	_, _, err = f.scan(f.table(def), request)
	f.expectError(err, "hour=1", "strict_column_order")
}

func TestLongListingsAreCompleteAndInOrder(t *testing.T) {
	f := newFixture(t)
	data := parquettest.Write(t, parquettest.Layout{}, col("id", 1))
	for i := range 5000 {
		f.server.Put("b", fmt.Sprintf("t/%d/%d/%d.parquet", i%3, i%70, i), data)
		f.server.Put("b", fmt.Sprintf("t/%d/%d.parquet", i%3, i%70), data)
	}
	listing, err := f.table(f.define(f.draft("s3://b/t/*", "", ""))).Files(t.Context(), source.Filter{})
	var keys []string
	for _, file := range listing.Files {
		keys = append(keys, file.Key)
	}
	if err != nil || !slices.IsSorted(keys) || len(keys) != 5210 || len(slices.Compact(keys)) != 5210 {
		t.Errorf("listed %d files, %v", len(keys), err)
	}
}

func TestSyncedTableSeesNewFoldersOnlyOnceSynced(t *testing.T) {
	f := newFixture(t)
	f.put("t/month=1/1.parquet", col("id", 1))
	draft := f.draft("s3://b/t/*.parquet", `{"partition_columns":[{"name":"month","type":"number"}]}`, "")
	draft.Synced = true
	def := f.define(draft)
	f.put("t/month=0/1.parquet", col("id", 2), col("note", "new"))
	f.expect(def, "1,1")
	def, err := f.Sync(t.Context(), def, objstore.Credential{}, false)
	f.check(err)
	f.expect(def, "2,0 1,1")
	if got := fmt.Sprint(def.Partitions[0].Name, def.Partitions[1].Name); got != "P2P1" {
		t.Errorf("the partitions are %s", got)
	}
	def, err = f.Sync(t.Context(), def, objstore.Credential{}, true)
	f.check(err)
	f.expect(def, "2,new,0 1,,1")
}

func TestDeclaredPartitionsArePrunedUnlisted(t *testing.T) {
	f := newFixture(t)
	f.put("low/1.parquet", col("id", 1))
	f.put("high/1.parquet", col("id", 10))
	ranged := f.draft("", "", "id NUMBER")
	ranged.PartitionBy = []string{"ID"}
	listed := ranged
	ranged.Ranged, ranged.Partitions = true, []Partition{{Name: "A", URIs: "s3://b/low/", Below: "10"}, {Name: "B", URIs: "s3://b/high/"}}
	listed.Partitions = []Partition{{Name: "A", URIs: "s3://b/low/", Values: []string{"1", ""}}, {Name: "B", URIs: "s3://b/high/"}}
	for _, draft := range []Definition{ranged, listed} {
		def := f.define(draft)
		f.expect(def, "10", equals(0, 10))
		if lists := f.server.TakeCounts().Lists; lists != 3 {
			t.Errorf("three scans made %d listings", lists)
		}
		f.expect(def, "1 10")
	}
}
