package engine_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
)

func isListing(request *http.Request) bool { return request.URL.Query().Has("list-type") }

func TestFilesAreReadWhileTheyAreListed(t *testing.T) {
	r := newRig(t, engine.Settings{}, false)
	r.putParquet("t/a.parquet", "SELECT 1 AS id FROM dual")
	r.putParquet("t/b.parquet", "SELECT 2 AS id FROM dual")
	r.external("t", "s3://lake/t/", "parquet")
	read := make(chan struct{})
	note := sync.OnceFunc(func() { close(read) })
	r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if isListing(request) {
			select {
			case <-read:
			case <-request.Context().Done():
			}
		} else if strings.HasSuffix(request.URL.Path, "b.parquet") {
			note()
		}
		next.ServeHTTP(w, request)
	})
	r.expect("SELECT id FROM t", "1 2")
}

func TestNothingComesOfAWrongPresumption(t *testing.T) {
	r := newRig(t, engine.Settings{}, false)
	r.putParquet("t/b.parquet", "SELECT 1 AS id FROM dual")
	r.external("t", "s3://lake/t/", "parquet")
	r.expect("CREATE TABLE made (id NUMBER)", "")
	warm := func() {
		for range 3 {
			r.answer("SELECT id FROM t")
			r.answer("SELECT id FROM t FETCH FIRST 1 ROW ONLY")
		}
		r.server.TakeCounts()
	}
	warm()
	r.putParquet("t/c.parquet", "SELECT 2 AS id FROM dual")
	r.expect("INSERT INTO made SELECT id FROM t", "")
	if lists := r.server.TakeCounts().Lists; lists != 1 {
		t.Errorf("the statement listed %d times", lists)
	}
	r.expect("SELECT id FROM made", "1 2")

	warm()
	r.putParquet("t/a.parquet", "SELECT 3 AS id FROM dual")
	r.expect("SELECT id FROM t FETCH FIRST 1 ROW ONLY", "3")

	warm()
	r.server.Delete(fixtureBucket, "t/b.parquet")
	r.expect("SELECT 2 / (id - 1) FROM t", "1 2") // Only the deleted file would fail it.

	warm()
	r.putParquet("t/c.parquet", "SELECT 4 AS id FROM dual")
	r.expect("CREATE TABLE copy AS SELECT id FROM t WHERE id = 4", "")
	r.expect("SELECT id FROM copy", "4")

	for _, refusesListing := range []bool{true, false} {
		r.server.Intercept(nil)
		warm()
		r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
			if isListing(request) == refusesListing {
				objstoretest.Refusing(http.StatusForbidden, "AccessDenied")(w, request, next)
			} else {
				next.ServeHTTP(w, request)
			}
		})
		if got := r.answer("SELECT id FROM t"); !strings.Contains(got, "ORA-20403") {
			t.Errorf("after a refusal, got %s", got)
		}
	}
}
