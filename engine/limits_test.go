package engine_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
)

// repeated joins a pattern's copies for 1 to n. In it, # is the number and @ the one before.
func repeated(n int, pattern, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1)), "@", strconv.Itoa(i))
	}
	return strings.Join(parts, separator)
}

// largeStatements are as tools generate them. Each gives 3, from a table T of the numbers N up to 3.
func largeStatements() map[string]string {
	return map[string]string{
		"joins":        "SELECT COUNT(*) FROM t t0 " + repeated(250, "JOIN t t# ON t#.n = t@.n", " "),
		"outer joins":  "SELECT COUNT(t250.n) FROM t t0 " + repeated(250, "LEFT JOIN t t# ON t#.n = t0.n", " "),
		"inequalities": "SELECT COUNT(*) FROM t WHERE " + repeated(2000, "n <> -#", " AND "),
		"alternatives": "SELECT COUNT(*) FROM t WHERE " + repeated(2000, "(n = # AND n + 1 > @)", " OR "),
		"in list":      "SELECT COUNT(*) FROM t WHERE n IN (" + repeated(50_000, "#", ",") + ")",
		"with chain":   "WITH w0 AS (SELECT n FROM t), " + repeated(999, "w# AS (SELECT n + 1 n FROM w@ WHERE n > 0)", ",") + " SELECT COUNT(n) FROM w999",
		"unions":       "SELECT MAX(n) FROM (" + repeated(2000, "SELECT n FROM t WHERE n <= #", " UNION ALL ") + ")",
		"columns":      "SELECT COUNT(*) FROM (SELECT DISTINCT " + repeated(1000, "n + # c#", ",") + " FROM t)",
		"aggregates":   "SELECT LEAST(" + repeated(2000, "MAX(n + @)", ",") + ") FROM t",
		"case":         "SELECT MAX(CASE " + repeated(5000, "WHEN n = # THEN #", " ") + " END) FROM t",
		"recursion":    "WITH r (n) AS (SELECT 5000 FROM dual UNION ALL SELECT n - 1 FROM r WHERE n > 3) SELECT MIN(n) FROM r",
		"subqueries":   "SELECT COUNT(*) FROM t WHERE " + repeated(200, "EXISTS (SELECT 1 FROM t u WHERE u.n = t.n AND u.n > -#)", " AND "),
	}
}

func threeRows(tb testing.TB) *engine.Session {
	db, err := engine.Open(engine.Options{})
	must(tb, err)
	tb.Cleanup(func() { must(tb, db.Close()) })
	session := db.NewSession()
	_, err = session.Execute(tb.Context(), "CREATE TABLE t AS SELECT LEVEL n FROM dual CONNECT BY LEVEL <= 3", nil)
	must(tb, err)
	return session
}

func TestLargeStatementsAreAnswered(t *testing.T) {
	session := threeRows(t)
	for name, statement := range largeStatements() {
		if rows, err := rowsInOrder(t, session, statement); err != nil || rows[0] != "3|" {
			t.Errorf("%s: got %v, %v", name, rows, err)
		}
	}
}

func TestRecursionThatGoesRoundIsRefusedEarly(t *testing.T) {
	session := threeRows(t)
	_, err := rowsInOrder(t, session, "WITH r (n) AS (SELECT n FROM t UNION ALL SELECT MOD(n + 1, 7) FROM r) SELECT COUNT(*) FROM r")
	if err == nil || !strings.Contains(err.Error(), "ORA-32044: the recursion repeats itself every 7 rounds") {
		t.Errorf("got %v", err)
	}
}

// endless are recursions that never come back to the same rows.
var endless = map[string]string{
	"counter":   "WITH r (n) AS (SELECT 1 FROM dual UNION ALL SELECT n + 1 FROM r) SELECT COUNT(*) FROM r",
	"subquery":  "WITH r (n) AS (SELECT 1 FROM dual UNION ALL SELECT n + 1 FROM r WHERE n >= (SELECT MIN(n) FROM t)) SELECT COUNT(*) FROM r",
	"hierarchy": "SELECT COUNT(*) FROM dual CONNECT BY LEVEL > 0",
	"join":      "WITH r (n) AS (SELECT 1 FROM dual UNION ALL SELECT r.n + t.n FROM r JOIN t ON t.n = MOD(r.n, 3) + 1) SELECT COUNT(*) FROM r",
}

// To set up a round takes a hundred allocations, and nearly all of its time.
func TestEndlessCounterIsRefusedWithoutSettingUpEachRound(t *testing.T) {
	session := threeRows(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := rowsInOrder(t, session, endless["counter"])
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "ORA-32044: the recursion has not ended after 1048576 rounds") {
		t.Errorf("got %v", err)
	}
	if each := (after.Mallocs - before.Mallocs) >> 20; each > 4 {
		t.Errorf("made %d allocations in each round", each)
	}
}

func TestEndlessRecursionThatIsSetUpEachRoundIsRefusedSooner(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 65,536 rounds, all on one goroutine")
	}
	_, err := rowsInOrder(t, threeRows(t), strings.Replace(endless["counter"], "n + 1", "n + DBMS_RANDOM.VALUE", 1))
	if err == nil || !strings.Contains(err.Error(), "ORA-32044: the recursion has not ended after 65536 rounds") {
		t.Errorf("got %v", err)
	}
}

func TestRowLimitEndsALongRecursionBeforeItFails(t *testing.T) {
	rows, err := rowsInOrder(t, threeRows(t), `WITH r (n, q) AS (SELECT 1, 0 FROM dual UNION ALL SELECT n + 1, 60 / (100 - n) FROM r)
		SELECT n, q FROM r OFFSET 99 ROWS FETCH FIRST 1 ROWS ONLY`)
	if err != nil || len(rows) != 1 || rows[0] != "100|60|" {
		t.Errorf("got %v, %v", rows, err)
	}
}

func BenchmarkEndlessRecursion(b *testing.B) {
	session := threeRows(b)
	for name, statement := range endless {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := session.Execute(b.Context(), statement, nil); err == nil {
					b.Fatal("it ended")
				}
			}
		})
	}
}

func BenchmarkLargeStatements(b *testing.B) {
	session := threeRows(b)
	for name, statement := range largeStatements() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := session.Execute(b.Context(), statement, nil)
				must(b, err)
			}
		})
	}
}
