package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// longWork is a statement for each kind of work that an interrupt must be able to end. T has the
// numbers N, and S, W and F, which are a text, a wide number and a float in no order.
var longWork = map[string]string{
	"sort":           "SELECT * FROM t ORDER BY s",
	"sort wide":      "SELECT n FROM t ORDER BY w",
	"group":          "SELECT s, SUM(n), MAX(f) FROM t GROUP BY s",
	"count distinct": "SELECT MOD(n, 7), COUNT(DISTINCT s), SUM(DISTINCT w) FROM t GROUP BY MOD(n, 7)",
	"holistic":       "SELECT MEDIAN(f), STATS_MODE(s), MAX(n) KEEP (DENSE_RANK LAST ORDER BY s) FROM t",
	"join":           "SELECT COUNT(a.f + b.f) FROM t a JOIN t b ON a.s = b.s",
	"window ranks":   "SELECT CUME_DIST() OVER (ORDER BY s), LAG(f) OVER (ORDER BY s) FROM t",
	"window frames":  "SELECT AVG(w) OVER (ORDER BY f RANGE 99 PRECEDING), MAX(s) OVER (ORDER BY f ROWS 9 PRECEDING) FROM t",
	"window ratio":   "SELECT RATIO_TO_REPORT(n) OVER () FROM t",
	"create table":   "CREATE TABLE copied AS SELECT * FROM t",
	"update":         "UPDATE t SET n = n + 1",
}

var spillingWork = []string{"sort", "group", "join"}

func sessionWithNumbers(tb testing.TB, side int) *engine.Session {
	db, err := engine.Open(engine.Options{Dir: tb.TempDir(), MemoryLimit: 8 << 30})
	must(tb, err)
	tb.Cleanup(func() { must(tb, db.Close()) })
	session := db.NewSession()
	_, err = session.Execute(tb.Context(), fmt.Sprintf(`CREATE TABLE t AS
		WITH digits AS (SELECT LEVEL n FROM dual CONNECT BY LEVEL <= %d)
		SELECT n, 'text-' || k s, k / 7 w, TO_BINARY_DOUBLE(k) f
		FROM (SELECT n, MOD(n * 7919, 99999989) k FROM (SELECT a.n * %[1]d + b.n n FROM digits a, digits b))`, side), nil)
	must(tb, err)
	return session
}

// interruptAfter runs a statement, undoes it if it won the race, and returns how long it outlived its interrupt.
func interruptAfter(tb testing.TB, session *engine.Session, statement string, delay time.Duration) (late time.Duration, finished bool) {
	ctx, cancel := context.WithCancel(tb.Context())
	defer cancel()
	due := time.Now().Add(delay)
	defer time.AfterFunc(delay, cancel).Stop()
	_, err := session.Execute(ctx, statement, nil)
	if late = time.Since(due); err != nil {
		if !sqlerr.Is(err, sqlerr.Cancelled) {
			tb.Fatalf("interrupted after %v: %v", delay, err)
		}
		return late, false
	}
	undo := "ROLLBACK"
	if strings.HasPrefix(statement, "CREATE") {
		undo = "DROP TABLE copied"
	}
	_, err = session.Execute(tb.Context(), undo, nil)
	must(tb, err)
	return late, true
}

// expectNoWorkLeft waits for the goroutines that are running a statement's code to end.
func expectNoWorkLeft(t *testing.T) {
	t.Helper()
	buffer := make([]byte, 8<<20)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		stacks := string(buffer[:runtime.Stack(buffer, true)])
		if !strings.Contains(stacks, "/engine/internal/") {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("goroutines are left:\n%s", stacks)
		}
	}
}

// openFilesIn counts the process's descriptors, where the system lists them, and the names in a folder.
func openFilesIn(t *testing.T, folder string) int {
	names, err := os.ReadDir(folder)
	must(t, err)
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	count := len(names)
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, folder) {
			count++
		}
	}
	return count
}

func TestInterruptAtAnyMomentLeavesNothingBehind(t *testing.T) {
	session, folder := sessionWithNumbers(t, 270), t.TempDir()
	t.Setenv("TMPDIR", folder)
	for name, statement := range longWork {
		limits := []int64{1 << 30}
		if slices.Contains(spillingWork, name) {
			limits = append(limits, 2<<20)
		}
		for _, limit := range limits {
			session.DB().SetMemoryLimit(limit)
			for delay, finished := 200*time.Microsecond, false; !finished; delay *= scaled[time.Duration](2, 16) {
				_, finished = interruptAfter(t, session, statement, delay)
				if expectNoWorkLeft(t); openFilesIn(t, folder) > 0 || session.InTransaction() {
					t.Fatalf("%s, interrupted after %v, left a file or a change", name, delay)
				}
			}
		}
	}
	must(t, session.Close())
	session.DB().SetMemoryLimit(1) // Caches give way.
	if used, _ := session.DB().Memory(); used != 0 {
		t.Errorf("%d bytes are still reserved", used)
	}
}

func TestInterruptEndsWorkThatHasNoEnd(t *testing.T) {
	session := sessionWithNumbers(t, 100)
	for _, statement := range []string{
		"SELECT COUNT(*) FROM t a, t b, t c WHERE a.n + b.n + c.n = 0",
		"SELECT COUNT(*) FROM dual CONNECT BY LEVEL < 1e15",
		"WITH r (n) AS (SELECT n FROM t UNION ALL SELECT n + 1 FROM r) SELECT COUNT(*) FROM r",
	} {
		if _, finished := interruptAfter(t, session, statement, 20*time.Millisecond); finished {
			t.Errorf("%s finished", statement)
		}
		expectNoWorkLeft(t)
	}
}

func rigWithOneFile(tb testing.TB) *rig {
	r := newRig(tb, engine.Settings{NoCache: true}, false)
	r.putParquet("t/x.parquet", "SELECT 1 AS id FROM dual")
	r.external("t", "s3://lake/t/", "parquet")
	return r
}

// interruptWait interrupts a query whose listing or read meets silence, and returns how long it outlived that.
func (r *rig) interruptWait(listing bool) time.Duration {
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	interrupted := make(chan time.Time, 1)
	r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if request.URL.Query().Has("list-type") != listing {
			next.ServeHTTP(w, request)
			return
		}
		select {
		case interrupted <- time.Now():
		default:
		}
		cancel()
		objstoretest.Silence(nil, request, nil)
	})
	if _, err := r.session.Execute(ctx, "SELECT SUM(id) FROM t", nil); !sqlerr.Is(err, sqlerr.Cancelled) {
		r.t.Fatalf("got %v, want ORA-01013", err)
	}
	return time.Since(<-interrupted)
}

func TestInterruptEndsAWaitForTheStore(t *testing.T) {
	r := rigWithOneFile(t)
	for _, listing := range []bool{true, false} {
		r.interruptWait(listing)
		expectNoWorkLeft(t)
	}
}

// BenchmarkInterrupt interrupts each kind of work at several points, and reports the longest wait.
func BenchmarkInterrupt(b *testing.B) {
	run := func(b *testing.B, session *engine.Session, name, statement string) {
		const points = 5
		b.Run(name, func(b *testing.B) {
			early, _ := interruptAfter(b, session, statement, time.Hour)
			var worst time.Duration
			for b.Loop() {
				for point := range time.Duration(points) {
					late, _ := interruptAfter(b, session, statement, (time.Hour+early)*(2*point+1)/(2*points))
					worst = max(worst, late)
				}
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
	b.Run("memory", func(b *testing.B) {
		session := sessionWithNumbers(b, 2000)
		for name, statement := range longWork {
			run(b, session, name, statement)
		}
	})
	b.Run("spilling", func(b *testing.B) {
		session := sessionWithNumbers(b, 2000)
		session.DB().SetMemoryLimit(32 << 20)
		for _, name := range spillingWork {
			run(b, session, name, longWork[name])
		}
	})
	b.Run("planning", func(b *testing.B) {
		session := threeRows(b)
		for name, statement := range largeStatements() {
			run(b, session, name, statement)
		}
	})
	for name, listing := range map[string]bool{"listing": true, "reading": false} {
		b.Run(name, func(b *testing.B) {
			r := rigWithOneFile(b)
			var worst time.Duration
			for b.Loop() {
				worst = max(worst, r.interruptWait(listing))
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}

// A long partition is worked on in steps, between which an interrupt is seen.
func TestLongWindowPartitionHasNoSeams(t *testing.T) {
	rows, err := rowsInOrder(t, sessionWithNumbers(t, 270), `SELECT COUNT(*) FROM (
		SELECT n, s, AVG(n) OVER (ORDER BY n) mean, SUM(TO_BINARY_DOUBLE(n)) OVER (ORDER BY n ROWS 1 PRECEDING) pair,
			MAX(s) OVER (ORDER BY n ROWS CURRENT ROW) same, RATIO_TO_REPORT(n) OVER () part, SUM(n) OVER () total FROM t)
		WHERE mean = (271 + n) / 2 AND pair = 2 * n - 1 AND same = s AND part = n / total`)
	if err != nil || rows[0] != "72899|" { // The first row has no pair.
		t.Errorf("got %v, %v", rows, err)
	}
}
