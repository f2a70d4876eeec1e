package engine_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
)

// These tests hold whole statements to the ways in which S3 and its likes have tripped other readers.

// answer returns a statement's rows, with spaces between the values, or its error.
func (r *rig) answer(sql string) string {
	var values []string
	_, err := r.session.Execute(r.t.Context(), sql, func(batch *engine.Batch) error {
		for row := range batch.Len() {
			for column := range batch.Columns() {
				values = append(values, string(batch.AppendText(nil, row, column)))
			}
		}
		return nil
	})
	if err != nil {
		return err.Error()
	}
	return strings.Join(values, " ")
}

func (r *rig) expect(sql, want string) {
	r.t.Helper()
	if got := r.answer(sql); got != want {
		r.t.Errorf("%s\n got %s\nwant %s", sql, got, want)
	}
}

// external creates a table with the one column ID.
func (r *rig) external(name, uri, format string) {
	r.t.Helper()
	r.expect(fmt.Sprintf(`EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('%s', NULL, '%s', 'id NUMBER', format => '{"type":"%s"}')`, name, uri, format), "")
}

func TestListingsOfManyPages(t *testing.T) {
	r := newRig(t, engine.Settings{}, false)
	for id := 1; id <= 2345; id++ {
		r.server.Put(fixtureBucket, fmt.Sprintf("t/b%d.csv", id), fmt.Append(nil, id))
		r.server.Put(fixtureBucket, fmt.Sprintf("t/a%d.log", id%1100), []byte("The first page has only these."))
	}
	r.external("t", "s3://lake/t/*.csv", "csv")
	r.expect("SELECT COUNT(*), SUM(id) FROM t", "2345 2750685")
}

func TestKeysThatURLsWouldMisread(t *testing.T) {
	r := newRig(t, engine.Settings{}, false)
	for i, folder := range []string{"a b", "a+b", "a%20b", "page=a?b=1", "page=a#b", "10:15:00+02:00"} {
		r.putParquet("t/"+folder+"/x.parquet", fmt.Sprintf("SELECT %d AS id FROM dual", 1<<i))
	}
	r.external("t", "s3://lake/t/*/x.parquet", "parquet")
	r.expect("SELECT COUNT(*), SUM(id) FROM t", "6 63")
	r.external("named", r.server.URL+"/lake/t/10:15:00+02:00/x.parquet, s3://lake/t/a%20b/x.parquet", "parquet")
	r.expect("SELECT SUM(id) FROM named", "36")
}

func TestContentEncodingIsIgnored(t *testing.T) {
	r := newRig(t, engine.Settings{NoCache: true}, false)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte("1\n2\n"))
	must(t, w.Close())
	r.server.Put(fixtureBucket, "t.csv.gz", packed.Bytes())
	r.external("t", "s3://lake/t.csv.gz", "csv")
	for _, encoding := range []string{"aws-chunked", "", "gzip"} {
		r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
			w.Header().Set("Content-Encoding", encoding)
			next.ServeHTTP(w, request)
		})
		r.expect("SELECT SUM(id) FROM t", "3")
	}
}

func TestEachQuerySeesTheFilesAsTheyAre(t *testing.T) {
	r := newRig(t, engine.Settings{}, false)
	for _, marker := range []string{"t", "t/", "t/day=1/"} {
		r.server.Put(fixtureBucket, marker, nil)
	}
	r.putParquet("t/day=1/a.parquet", "SELECT 1 AS id FROM dual")
	r.putParquet("t/day=1/b.parquet", "SELECT 2 AS id FROM dual")
	r.external("t", "s3://lake/t", "parquet")
	for range 3 {
		r.expect("SELECT id FROM t", "1 2")
	}
	r.putParquet("t/day=1/a.parquet", "SELECT 7 AS id FROM dual") // The same size, within the same second.
	r.expect("SELECT id FROM t WHERE id > 5", "7")
	r.server.Delete(fixtureBucket, "t/day=1/b.parquet")
	r.putParquet("t/day=2/c.parquet", "SELECT 9 AS id FROM dual")
	r.expect("SELECT id FROM t", "7 9")
}

func TestFileReplacedBetweenReads(t *testing.T) {
	r := newRig(t, engine.Settings{NoFastPaths: true}, false) // So that no read comes before the listing.
	r.server.Put(fixtureBucket, "t/x.csv", bytes.Repeat([]byte("1\n"), 600_000))
	r.external("t", "s3://lake/t/", "csv")
	r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.Header.Get("If-Match") != "" {
			r.server.Put(fixtureBucket, "t/x.csv", bytes.Repeat([]byte("2\n"), 600_000))
		}
		next.ServeHTTP(w, request)
	})
	if got := r.answer("SELECT SUM(id) FROM t"); !strings.Contains(got, "s3://lake/t/x.csv changed") {
		t.Errorf("got %s", got)
	}
	r.expect("SELECT SUM(id) FROM t", "1200000")
}

func TestQueriesAreRightWhenOneRequestInTenFails(t *testing.T) {
	r := newRig(t, engine.Settings{NoCache: true}, false)
	for file := range 5 {
		r.putParquet(fmt.Sprintf("t/%d.parquet", file), fmt.Sprintf("SELECT %d + LEVEL AS id FROM dual CONNECT BY LEVEL <= 200", 200*file))
	}
	r.external("t", "s3://lake/t/", "parquet")
	var requests atomic.Int64
	flaky := objstoretest.Flaky(1, 0.1, objstoretest.Refusing(500, "InternalError"), objstoretest.Refusing(503, "SlowDown"),
		objstoretest.Reset, objstoretest.CutBody)
	r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		requests.Add(1)
		flaky(w, request, next)
	})
	queries := scaled[int64](200, 30)
	for range queries {
		r.expect("SELECT COUNT(*), SUM(id) FROM t", "1000 500500")
	}
	if requests.Load() < 6*queries {
		t.Errorf("only %d requests were made, so the faults were not met", requests.Load())
	}
}
