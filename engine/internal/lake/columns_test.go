package lake

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func TestColumnsMatchByNameAndWiden(t *testing.T) {
	f := newFixture(t)
	f.put("t/1.parquet", col("id", int32(1)), col("qty", 10), col("ok", true), col("_odd name", "x"))
	f.put("t/2.parquet", col("QTY", 2.5), col("Id", 2), col("late", "y"))
	f.put("t/_tmp/3.parquet", col("id", 3))
	first := f.define(f.draft("s3://b/t/*", "", ""))
	f.expectColumns(first, "ID NUMBER(10), QTY NUMBER(19), OK NUMBER(1), _odd name VARCHAR2(4000)")
	f.expect(first, "1,10,1,x 2,2.5,,")
	f.expect(first, "2,2.5,,", source.Domain{Column: 2, OnlyNull: true})
	f.expect(first, "1,10,1,x", equals(1, 10))
	all := f.define(f.draft("s3://b/t", `{"type":"parquet","schema":"all"}`, ""))
	f.expectColumns(all, "ID NUMBER(19), QTY NUMBER, OK NUMBER(1), _odd name VARCHAR2(4000), LATE VARCHAR2(4000)")
	f.expect(f.define(f.draft("s3://b/t/", "", "ok VARCHAR2(1), late CHAR(3), id VARCHAR2(5)")), "true,,1 ,y  ,2")
	f.expect(f.define(f.draft(`s3://b/t/[2-9]\.parquet`, `{"regexuri":true}`, "id NUMBER")), "2")
	f.expect(f.define(f.draft("s3://b/t/2*, s3://b/t/*", "", "id NUMBER")), "2 1")
}

func TestDefinitionsThatCannotWorkAreRefused(t *testing.T) {
	f := newFixture(t)
	f.put("t/1.parquet", col("amount", 1))
	f.server.Put("b", "cut.parquet", []byte("PAR1 and then nothing more"))
	f.refuse(f.draft("s3://b/none/*", "", ""), "ORA-20404", "s3://b/none/*")
	f.refuse(f.draft("s3://b/t/*", "", "amonut NUMBER"), "AMONUT", "Did you mean amount?")
	f.refuse(f.draft("s3://b/t/*", `{"type":"parquet","shema":"all"}`, ""), "Did you mean schema?")
	f.refuse(f.draft("s3://b/t/*", `{"type":"xlsx"}`, ""), "xlsx")
	f.refuse(f.draft("s3://b/t/*", `{"implicit_partition_type":"hive"}`, ""), "key=value")
	f.refuse(f.draft("s3://b/cut.parquet", "", ""), "ORA-29913", "cut.parquet", "cut short")
}

func TestValuesThatDoNotConvert(t *testing.T) {
	f := newFixture(t)
	f.put("t.parquet", col("id", 1, 2, 3), col("n", "7", "high", "9"), col("x", 1.5, 2.5, math.NaN()))
	const columns = "id NUMBER, n NUMBER, x NUMBER"
	strict := f.define(f.draft("s3://b/t.parquet", "", columns))
	for range 3 {
		_, _, err := f.scan(f.table(strict), source.Request{})
		f.expectError(err, "t.parquet, row 2, column N", "high")
	}
	f.expect(f.define(f.draft("s3://b/t.parquet", `{"conversionerrors":"store_null"}`, columns)), "1,7,1.5 2,,2.5 3,9,")
	f.expect(f.define(f.draft("s3://b/t.parquet", `{"rejectlimit":2}`, columns)), "1,7,1.5")
	table, rejected := f.table(f.define(f.draft("s3://b/t.parquet", `{"rejectlimit":1}`, columns))), 0
	table.OnReject = func(format.Rejection) { rejected++ }
	_, _, err := f.scan(table, source.Request{})
	if f.expectError(err, "ORA-20003", "column X"); rejected != 2 {
		t.Errorf("%d rows were reported", rejected)
	}
}

// withDeletes deletes each file's first row, and those whose second column is "gone".
type withDeletes struct{ inventory }

func (w withDeletes) Files(ctx context.Context, filter source.Filter) (Listing, error) {
	listing, err := w.inventory.Files(ctx, filter)
	for i := range listing.Files {
		listing.Files[i].Deletes = w
	}
	return listing, err
}

func (withDeletes) Columns() []int { return []int{1} }

func (withDeletes) Load(context.Context) (MarkDeleted, error) {
	return func(firstRow int64, columns []*vector.Vector, deleted []bool) error {
		for i := range deleted {
			v, at := columns[0].Locate(i)
			deleted[i] = firstRow+int64(i) == 0 || string(v.Text(at)) == "gone"
		}
		return nil
	}, nil
}

func TestDeletedRowsAreLeftOut(t *testing.T) {
	f := newFixture(t)
	f.put("t.parquet", col("id", 1, 2, 3, 4, 5), col("state", "a", "gone", "b", "gone", "c"))
	def := f.define(f.draft("s3://b/t.parquet", "", ""))
	for batchRows := range 4 {
		table := f.table(def)
		table.inventory = withDeletes{table.inventory}
		request := source.Request{Columns: []int{0}}
		request.Settings.BatchRows = batchRows
		if rows, _, err := f.scan(table, request); err != nil || strings.Join(rows, " ") != "3 5" {
			t.Errorf("got %q, %v", rows, err)
		}
	}
}
