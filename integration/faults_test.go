//go:build integration

package integration

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// faultyLake is a shell that reaches MinIO through a proxy. Its tables FILES, in Parquet, and LINES,
// in CSV, both hold the numbers up to lakeRows, and nothing is cached.
type faultyLake struct {
	*shell
	*proxy
	store minio
}

const lakeRows = 3000

func newFaultyLake(t *testing.T) *faultyLake {
	t.Parallel() // These tests mostly wait.
	u := newUser(t)
	l := &faultyLake{store: u.startMinIO()}
	l.proxy = u.startProxy(l.store)
	u.change(l.store, http.MethodPut, "/lake", "")
	u.env = append(u.env, "AWS_ENDPOINT_URL="+l.URL)
	l.shell = u.startShell()
	l.saveKeys(l.store.accessKey)
	l.rows("%cache off")
	for table, format := range map[string]string{"files": "parquet", "lines": "csv"} {
		for part := range 3 {
			l.rows(fmt.Sprintf(`EXEC DBMS_CLOUD.EXPORT_DATA(file_uri_list => 's3://lake/%s/%d.%s', format => '{"type":"%[3]s"}',
				query => 'SELECT 3 * LEVEL - %[2]d n FROM dual CONNECT BY LEVEL <= %[4]d')`, table, part, format, lakeRows/3))
		}
		l.rows(fmt.Sprintf(`EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('%s', NULL, 's3://lake/%[1]s/', 'n NUMBER', format => '{"type":"%s"}')`, table, format))
	}
	return l
}

func (l *faultyLake) saveKeys(accessKey string) {
	l.must(os.MkdirAll(filepath.Join(l.home, ".aws"), 0o700))
	l.writeFile(".aws/credentials", fmt.Appendf(nil, "[default]\naws_access_key_id=%s\naws_secret_access_key=%s\n", accessKey, l.store.secretKey))
}

// expectSum checks the count and the sum of a table's numbers up to n.
func (l *faultyLake) expectSum(table string, n int) {
	l.Helper()
	got := fmt.Sprint(l.rows(fmt.Sprintf("SELECT COUNT(*), SUM(n) FROM %s WHERE n <= %d", table, n)))
	if want := fmt.Sprintf("[[%d %d]]", n, n*(n+1)/2); got != want {
		l.Errorf("%s up to %d: got %s, want %s", table, n, got, want)
	}
}

func TestThousandQueriesAreRightWhenOneRequestInTenFails(t *testing.T) {
	const queries, faultsPerStall = 1000, 100 // A stall costs seconds.
	l := newFaultyLake(t)
	faults := []fault{refuse(500, "InternalError"), refuse(503, "SlowDown"), reset, halfThen(reset), redirect}
	var mu sync.Mutex
	random, requests, spoiled := rand.New(rand.NewPCG(1, 0)), 0, 0
	choose := func() fault {
		mu.Lock()
		defer mu.Unlock()
		if requests++; random.IntN(10) > 0 {
			return passOn
		}
		if spoiled++; spoiled%faultsPerStall == 0 {
			return halfThen(staySilent)
		}
		return faults[spoiled%len(faults)]
	}
	l.inject(func(w http.ResponseWriter, r *http.Request, store http.Handler) { choose()(w, r, store) })
	for i := range queries {
		l.expectSum([]string{"files", "lines"}[i%2], lakeRows-i)
	}
	mu.Lock()
	defer mu.Unlock()
	if t.Logf("%d of %d requests were spoiled", spoiled, requests); spoiled < 2*faultsPerStall {
		t.Error("that is too few to show anything")
	}
}

func TestSlowDownStormIsWaitedOut(t *testing.T) {
	l := newFaultyLake(t)
	const refusalsInARow = 8
	var requests atomic.Int64
	l.inject(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if requests.Add(1) <= refusalsInARow {
			refuse(503, "SlowDown")(w, r, store)
		} else {
			passOn(w, r, store)
		}
	})
	l.expectSum("files", lakeRows)
}

func TestExpiredKeysAreNamedAndRenewedOnesAreFound(t *testing.T) {
	l := newFaultyLake(t)
	expire := func(accessKey string, renew func()) {
		l.inject(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			if !strings.Contains(r.Header.Get("Authorization"), "Credential="+accessKey+"/") {
				passOn(w, r, store)
				return
			}
			renew()
			refuse(400, "ExpiredToken")(w, r, store)
		})
	}
	expire(l.store.accessKey, func() {})
	l.fails("SELECT SUM(n) FROM files", "ORA-20401", "s3://lake/files/", "ExpiredToken")

	l.saveKeys("stale")
	var wereTried atomic.Bool
	expire("stale", sync.OnceFunc(func() { wereTried.Store(true); l.saveKeys(l.store.accessKey) }))
	if l.expectSum("files", lakeRows); !wereTried.Load() {
		t.Error("the configuration was not read again")
	}
}

func TestObjectChangedInMidQueryFailsIt(t *testing.T) {
	l := newFaultyLake(t)
	const path = "/lake/lines/0.csv"
	for _, c := range []struct{ method, body, sumAfter string }{
		{http.MethodPut, "7\n", "[[3000007]]"},
		{http.MethodDelete, "", "[[3000000]]"},
	} {
		change := sync.OnceFunc(func() { l.change(l.store, c.method, path, c.body) })
		l.inject(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			if !r.URL.Query().Has("list-type") {
				passOn(w, r, store)
				return
			}
			// The change comes after the listing is made and before it arrives, so before any read of rows.
			listing := httptest.NewRecorder()
			store.ServeHTTP(listing, r)
			change()
			maps.Copy(w.Header(), listing.Header())
			w.WriteHeader(listing.Code)
			_, _ = w.Write(listing.Body.Bytes())
		})
		l.fails("SELECT SUM(n) FROM lines", "ORA-29913", "s3:/"+path+" changed")
		if got := fmt.Sprint(l.rows("SELECT SUM(n) FROM lines")); got != c.sumAfter {
			t.Errorf("after %s, got %s, want %s", c.method, got, c.sumAfter)
		}
	}
}

func TestOutageFailsTheQueryAndNamesObjectAndCause(t *testing.T) {
	for cause, outage := range map[string]fault{
		"HTTP 500 InternalError": refuse(500, "InternalError"),
		"HTTP 503 SlowDown":      refuse(503, "SlowDown"),
		"EOF":                    reset,
		"fell silent":            staySilent,
	} {
		t.Run(cause, func(t *testing.T) {
			l := newFaultyLake(t)
			l.inject(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
				if r.URL.Query().Has("list-type") {
					passOn(w, r, store)
				} else {
					outage(w, r, store)
				}
			})
			began := time.Now()
			l.fails("SELECT SUM(n) FROM files", "ORA-29273", "s3://lake/files/", ".parquet", cause)
			t.Logf("failed after %v", time.Since(began))
			l.inject(passOn)
			l.expectSum("files", lakeRows)
		})
	}
	t.Run("no server", func(t *testing.T) {
		l := newFaultyLake(t)
		l.Close()
		l.fails("SELECT SUM(n) FROM files", "ORA-12541", "s3://lake/files/", "refused")
	})
}
