package engine_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/format/parquet/parquettest"
	"github.com/lakebook/lakebook/engine/internal/iceberg"
	"github.com/lakebook/lakebook/engine/internal/iceberg/icebergtest"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
)

// reply returns a statement's rows, as "a,b; c,d", or its error.
func (r *rig) reply(sql string) (string, *engine.Result) {
	var rows []string
	result, err := r.session.Execute(r.t.Context(), sql, func(batch *engine.Batch) error {
		for row := range batch.Len() {
			var cells []string
			for column := range batch.Columns() {
				cells = append(cells, string(batch.AppendText(nil, row, column)))
			}
			rows = append(rows, strings.Join(cells, ","))
		}
		return nil
	})
	if err != nil {
		return err.Error(), &engine.Result{}
	}
	return strings.Join(rows, "; "), result
}

// check compares a statement's rows or, if want is an error's number and some of its words, its error.
func (r *rig) check(sql, want string) *engine.Result {
	r.t.Helper()
	got, result := r.reply(sql)
	if code, words, _ := strings.Cut(want, " "); strings.HasPrefix(code, "ORA-") && strings.HasPrefix(got, code) && strings.Contains(got, words) {
		return result
	}
	if got != want {
		r.t.Errorf("%s\n got %s\nwant %s", sql, got, want)
	}
	return result
}

func (r *rig) checkFiles(sql, want string, files int64) {
	r.t.Helper()
	if read := r.check(sql, want).Stats.Files; read != files {
		r.t.Errorf("%s read %d files, want %d", sql, read, files)
	}
}

func createExternal(name, uri, columns, format string) string {
	return fmt.Sprintf("EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('%s', file_uri_list => '%s', column_list => '%s', format => '%s')", name, uri, columns, format)
}

func newIceberg(t *testing.T, settings engine.Settings) (*rig, *icebergtest.Table) {
	r := newRig(t, settings, false)
	return r, r.newIcebergTable()
}

func (r *rig) newIcebergTable() *icebergtest.Table {
	table := &icebergtest.Table{T: r.t, Location: "s3://lake/db/t", Save: func(uri string, data []byte) {
		r.server.Put(fixtureBucket, strings.TrimPrefix(uri, "s3://lake/"), data)
	}}
	table.SetSchema(icebergtest.Field(1, "id", "int"), icebergtest.Field(2, "tag", "string"))
	return table
}

func column(id int, name string, values ...any) parquettest.Column {
	return parquettest.Column{Name: name, Values: values, FieldID: id}
}

func dataFile(t *testing.T, name string, partition any, columns ...parquettest.Column) icebergtest.File {
	return icebergtest.File{Name: "data/" + name + ".parquet", Rows: len(columns[0].Values), Partition: partition,
		Data: parquettest.Write(t, parquettest.Layout{GroupRows: 2}, columns...)}
}

func TestIcebergDeletesAndTimeTravel(t *testing.T) {
	for _, settings := range []engine.Settings{{}, {BatchRows: 1, NoFastPaths: true, NoPruning: true}} {
		r, table := newIceberg(t, settings)
		table.SaveMetadata()
		r.check(createExternal("t", "s3://lake/db/t", "", iceberg.Format), "")
		r.check("SELECT COUNT(*) FROM t", "0")

		table.Commit(dataFile(t, "a", nil, column(1, "id", 1, 2, 3, 4, 5), column(2, "tag", "a", "b", nil, "d", "e")))
		positions := dataFile(t, "p", nil, column(0, "file_path", "s3://lake/db/t/data/a.parquet", "elsewhere"), column(0, "pos", 3, 0))
		positions.Content = 1
		table.Commit(positions)
		tags := dataFile(t, "e", nil, column(2, "tag", "b", nil))
		tags.Content, tags.EqualityIDs = 2, []int{2}
		table.Commit(tags, dataFile(t, "b", nil, column(1, "id", 6), column(2, "tag", "b")))

		r.check(createExternal("ids", "s3://lake/db/t/metadata/v4.metadata.json", "id VARCHAR2(9)", iceberg.Format), "")
		r.check(createExternal("padded", "s3://lake/db/t/", "tag CHAR(2)", iceberg.Format), "")
		for range 3 { // The last round reads the cache.
			r.check("SELECT * FROM t", "1,a; 5,e; 6,b")
			r.check("SELECT COUNT(*), MAX(id) FROM t WHERE id > 2 AND id < 5", "0,")
			r.check("SELECT * FROM ids", "1; 5; 6")
			r.check("SELECT * FROM padded", "ORA-03001 equality deletes by column tag")
		}
		r.check("SELECT id FROM t AS OF SNAPSHOT 1 MINUS SELECT id FROM t AS OF SNAPSHOT 2", "4")
		r.check("SELECT COUNT(*) FROM t AS OF TIMESTAMP TIMESTAMP '2026-01-02 23:59:59'", "4")
		r.check("SELECT COUNT(*) FROM t AS OF TIMESTAMP TIMESTAMP '2026-01-02 00:30:00 +01:00'", "5")
		r.check("SELECT * FROM t AS OF TIMESTAMP DATE '2025-12-31'", "ORA-08180 2025-12-31")
		r.check("SELECT * FROM t AS OF SNAPSHOT 9", "ORA-08180 no snapshot 9")
		r.check("SELECT snapshot_id, parent_id, is_current FROM user_iceberg_snapshots WHERE table_name = 'T'", "1,,NO; 2,1,NO; 3,2,YES")

		notes := r.check(createExternal("plain", "s3://lake/db/t/data/a*", "", `{"type":"parquet"}`), "").Notes
		if len(notes) != 1 || !strings.Contains(notes[0], "file_uri_list => 's3://lake/db/t/', format => '"+iceberg.Format) {
			t.Errorf("a glob of the table's files has the notes %q", notes)
		}
		r.server.Delete(fixtureBucket, "db/t/data/b.parquet")
		r.check("SELECT * FROM t", "ORA-20404 b.parquet")
	}
}

func TestIcebergColumnsFollowTheirIDs(t *testing.T) {
	r, table := newIceberg(t, engine.Settings{})
	table.Extra = icebergtest.Object{"properties": icebergtest.Object{"schema.name-mapping.default": `[{"field-id":1,"names":["old"]},{"field-id":2,"names":["tag"]}]`}}
	table.Commit(dataFile(t, "a", nil, column(1, "id", int32(1)), column(2, "tag", "a")), dataFile(t, "bare", nil, column(0, "old", int32(2)), column(0, "tag", "b")))
	r.check(createExternal("t", "s3://lake/db/t", "", iceberg.Format), "")
	r.check(createExternal("ids", "s3://lake/db/t", "id NUMBER", iceberg.Format), "")
	r.check(createExternal("tags", "s3://lake/db/t", "tag VARCHAR2(9)", iceberg.Format), "")
	r.check(createExternal("wrong", "s3://lake/db/t", "nope NUMBER", iceberg.Format), "ORA-00904 NOPE")
	r.check("EXEC DBMS_STATS.GATHER_TABLE_STATS(USER, 't')", "")

	added := icebergtest.Field(4, "since", "date")
	added["initial-default"] = "2020-02-29"
	table.SetSchema(icebergtest.Field(3, "tag", "string"), icebergtest.Field(1, "serial", "long"), added)
	table.Commit(dataFile(t, "b", nil, column(3, "tag", "new"), column(1, "serial", int64(1)<<40), column(4, "since", nil)))
	r.check("SELECT tag, serial, TO_CHAR(since, 'YYYY-MM-DD') FROM t", ",1,2020-02-29; ,2,2020-02-29; new,1099511627776,")
	r.check("SELECT id, tag FROM t AS OF SNAPSHOT 1", "1,a; 2,b")
	r.check("SELECT COUNT(id) FROM ids", "3")
	r.check("SELECT * FROM tags", "ORA-00904 dropped")
	r.check("EXEC DBMS_STATS.GATHER_TABLE_STATS(USER, 't')", "")
	r.check("EXEC DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('t')", "")
}

func TestIcebergOverAvroFiles(t *testing.T) {
	r, table := newIceberg(t, engine.Settings{})
	const layout = `{"type":"record","name":"r","fields":[{"name":"was","type":"int","field-id":1},{"name":"tag","type":"string","field-id":2}]}`
	table.Commit(icebergtest.File{Name: "data/a.avro", Format: "AVRO", Rows: 3, Data: table.Avro(layout,
		icebergtest.Object{"was": 1, "tag": "a"}, icebergtest.Object{"was": 2, "tag": "b"}, icebergtest.Object{"was": 3, "tag": "c"})})
	positions := dataFile(t, "p", nil, column(0, "file_path", "s3://lake/db/t/data/a.avro"), column(0, "pos", 2))
	positions.Content = 1
	table.Commit(positions, icebergtest.File{Name: "data/e.avro", Format: "AVRO", Content: 2, EqualityIDs: []int{1},
		Data: table.Avro(layout, icebergtest.Object{"was": 1, "tag": "other"})})
	r.check(createExternal("t", "s3://lake/db/t", "", iceberg.Format), "")
	r.check("SELECT * FROM t", "2,b")

	long := make([]icebergtest.Object, 3000) // It has several splits, whose rows the file does not count.
	for i := range long {
		long[i] = icebergtest.Object{"was": 10 + i, "tag": strings.Repeat("x", 2*i)}
	}
	last := dataFile(t, "q", nil, column(0, "file_path", "s3://lake/db/t/data/long.avro"), column(0, "pos", len(long)-1))
	last.Content = 1
	table.Commit(last, icebergtest.File{Name: "data/long.avro", Format: "AVRO", Rows: len(long), Data: table.Avro(layout, long...)})
	r.check("SELECT COUNT(*), MAX(id) FROM t", "3000,3008")
	table.Commit(dataFile(t, "b", nil, column(1, "id", 4)))
	r.check("SELECT * FROM t", "ORA-03001 mixed formats")
}

func TestIcebergStructsAndUUIDsFollowTheSchema(t *testing.T) {
	r, table := newIceberg(t, engine.Settings{})
	const required = parquet.Repetition(0)
	place := schema.MustGroup(schema.NewGroupNode("place", required, schema.FieldList{schema.NewInt64Node("x", required, 3), schema.NewInt64Node("y", required, 4)}, 2))
	var data bytes.Buffer
	w := file.NewParquetWriter(&data, schema.MustGroup(schema.NewGroupNode("s", required, schema.FieldList{schema.NewFixedLenByteArrayNode("id", required, 16, 1), place}, -1)))
	group := w.AppendRowGroup()
	for n := range int64(3) {
		chunk, err := group.NextColumn()
		must(t, err)
		if ids, ok := chunk.(*file.FixedLenByteArrayColumnChunkWriter); ok {
			_, err = ids.WriteBatch([]parquet.FixedLenByteArray{bytes.Repeat([]byte{0xab}, 16)}, nil, nil)
		} else {
			_, err = chunk.(*file.Int64ColumnChunkWriter).WriteBatch([]int64{n}, nil, nil)
		}
		must(t, err)
	}
	must(t, w.Close())
	setMembers := func(members ...icebergtest.Object) {
		table.SetSchema(icebergtest.Field(1, "id", "uuid"), icebergtest.Field(2, "place", icebergtest.Object{"type": "struct", "fields": members}))
	}
	setMembers(icebergtest.Field(3, "x", "long"), icebergtest.Field(4, "y", "long"))
	table.Commit(icebergtest.File{Name: "data/a.parquet", Rows: 1, Data: data.Bytes()})
	setMembers(icebergtest.Field(4, "x", "long"))
	table.SaveMetadata()
	r.check(createExternal("t", "s3://lake/db/t", "", iceberg.Format), "")
	r.check("SELECT * FROM t", `abababab-abab-abab-abab-abababababab,{"x":2}`)
	r.check("SELECT place FROM t AS OF SNAPSHOT 1", `{"x":1,"y":2}`)
}

func TestIcebergPrunesManifestsAndFiles(t *testing.T) {
	r, table := newIceberg(t, engine.Settings{})
	table.Partition(2, "identity")
	for i, tag := range []any{"north", "south", "", nil} {
		f := dataFile(t, fmt.Sprint(i), tag, column(1, "id", i)) // The partition's value is in the manifest only.
		f.Lower, f.Upper = map[int][]byte{1: icebergtest.Bound(int32(i))}, map[int][]byte{1: icebergtest.Bound(int32(i))}
		table.Commit(f)
	}
	table.Partition(1, "bucket[16]")
	table.Commit(dataFile(t, "34", int32(3), column(1, "id", 34), column(2, "tag", "west")))
	r.check(createExternal("t", "", "", `{"access_protocol":{"protocol_type":"iceberg","protocol_config":
		{"iceberg_catalog_type":"hadoop","iceberg_lakehouse":"s3://lake/","iceberg_table_path":"db.t"}}}`), "")
	r.checkFiles("SELECT id FROM t WHERE tag IS NULL", "2; 3", 2)
	r.checkFiles("SELECT id FROM t WHERE UPPER(tag) = 'SOUTH'", "1", 2)
	r.checkFiles("SELECT tag FROM t WHERE id = 34", "west", 1)

	r.db.ClearCache() // What follows fails if it reads what it should have pruned.
	r.server.Delete(fixtureBucket, "db/t/data/34.parquet")
	r.server.Delete(fixtureBucket, "db/t/data/0.parquet")
	r.checkFiles("SELECT tag FROM t WHERE id = 1", "south", 1)
	r.db.ClearCache()
	r.server.Delete(fixtureBucket, "db/t/metadata/0-m0.avro")
	r.server.Delete(fixtureBucket, "db/t/metadata/4-m0.avro")
	r.checkFiles("SELECT id FROM t WHERE tag = 'south' AND id IN (0, 1)", "1", 1)
	r.check("SELECT COUNT(*) FROM t", "ORA-20404 -m0.avro")
}

func TestIcebergIsNotServedFromTheCacheOnceItsFilesAreForbidden(t *testing.T) {
	for _, files := range []int{2, 40} { // Few are asked for one by one, and many are listed.
		r, table := newIceberg(t, engine.Settings{})
		var added []icebergtest.File
		for i := range files {
			added = append(added, dataFile(t, fmt.Sprint(i), nil, column(1, "id", 1)))
		}
		table.Commit(added...)
		r.check(createExternal("t", "s3://lake/db/t", "", iceberg.Format), "")
		for range 3 {
			r.check("SELECT SUM(id) FROM t", fmt.Sprint(files))
		}
		r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
			if strings.HasSuffix(request.URL.Path, ".parquet") {
				objstoretest.Refusing(http.StatusForbidden, "AccessDenied")(w, request, next)
			} else {
				next.ServeHTTP(w, request)
			}
		})
		r.check("SELECT SUM(id) FROM t", "ORA-20403 .parquet")
	}
}

func TestIcebergRefusesByName(t *testing.T) {
	r, table := newIceberg(t, engine.Settings{})
	r.check(createExternal("t", "s3://lake/db/t", "", iceberg.Format), "ORA-20404 not an Iceberg table")
	table.Commit(dataFile(t, "a", nil, column(1, "id", 1)))
	r.check(createExternal("t", "s3://lake/db/t/*", "", iceberg.Format), "ORA-20011 wildcard")
	r.check(createExternal("t", "", "", `{"access_protocol":{"protocol_type":"iceberg","protocol_config":{"iceberg_catalog_type":"aws_glue"}}}`), "ORA-03001 aws_glue")
	r.check(createExternal("t", "s3://lake/db/t", "", iceberg.Format), "")
	table.Commit(icebergtest.File{Name: "data/v.puffin", Content: 1, Format: "PUFFIN"})
	r.check("SELECT * FROM t", "ORA-03001 deletion vectors")
	table.SetSchema(icebergtest.Field(1, "id", "int"), icebergtest.Field(3, "v", "variant"))
	table.SaveMetadata()
	r.check("SELECT * FROM t", "ORA-03001 variant")
	r.check("SELECT id FROM t AS OF SNAPSHOT 1", "1")
	table.Extra = icebergtest.Object{"format-version": 4}
	table.SaveMetadata()
	r.check("SELECT * FROM t", "ORA-03001 format version 4")
	table.Save("s3://lake/db/t/metadata/v9.metadata.json", []byte(`{"format-version":`))
	r.check("SELECT * FROM t", "ORA-20000 v9.metadata.json")
}

func TestIcebergRESTCatalog(t *testing.T) {
	r, table := newIceberg(t, engine.Settings{})
	table.Commit(dataFile(t, "a", nil, column(1, "id", 1)))
	var signIns atomic.Int32
	var token, metadata atomic.Value
	token.Store("first")
	metadata.Store(table.Metadata())
	catalog := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch path := request.URL.EscapedPath(); {
		case path == "/tokens" && request.PostFormValue("client_id") == "me" && request.PostFormValue("client_secret") == "s3cret":
			signIns.Add(1)
			_, _ = fmt.Fprintf(w, `{"access_token":%q}`, token.Load())
		case request.Header.Get("Authorization") != fmt.Sprint("Bearer ", token.Load()):
			http.Error(w, request.PostFormValue("client_secret"), http.StatusUnauthorized)
		case path == "/v1/config":
			_, _ = fmt.Fprint(w, `{"overrides":{"prefix":"main"}}`)
		case path == "/v1/main/namespaces/a%1Fb/tables/t":
			_, _ = fmt.Fprintf(w, `{"metadata":%s}`, metadata.Load())
		default:
			http.NotFound(w, request)
		}
	}))
	defer catalog.Close()
	define := func(name, auth string) string {
		return createExternal(name, "", "", fmt.Sprintf(`{"access_protocol":{"protocol_type":"iceberg","protocol_config":{"iceberg_catalog_type":"polaris",
			"rest_catalog_endpoint":"%s/v1","table_path":["a","b","%s"],"rest_authentication":{%s}}}}`, catalog.URL, name, auth))
	}
	oauth := `"rest_auth_cred":"oauth","rest_auth_endpoint":"` + catalog.URL + `/tokens"`
	must(t, r.session.SetCredential("oauth", engine.Credential{AccessKey: "me", SecretKey: "s3cret"}))
	r.check(define("t", ""), "ORA-20401 HTTP 401")
	r.check(define("nope", oauth), "ORA-20404 a.b.nope")
	r.check(define("t", oauth), "")
	r.check("SELECT id FROM t", "1")

	table.Commit(dataFile(t, "b", nil, column(1, "id", 2)))
	metadata.Store(table.Metadata())
	token.Store("second")
	if r.check("SELECT id FROM t", "1; 2"); signIns.Load() != 2 {
		t.Errorf("signed in %d times for two tokens", signIns.Load())
	}
	must(t, r.session.SetCredential("oauth", engine.Credential{AccessKey: "me", SecretKey: "mistyped"}))
	if got, _ := r.reply("SELECT id FROM t"); !strings.HasPrefix(got, "ORA-20401") || strings.Contains(got, "mistyped") {
		t.Errorf("with the wrong secret: %s", got)
	}
	must(t, r.session.SetCredential("bearer", engine.Credential{AccessKey: "token", SecretKey: "second"}))
	r.check("DROP TABLE t", "")
	r.check(define("t", `"rest_auth_cred":"bearer"`), "")
}
