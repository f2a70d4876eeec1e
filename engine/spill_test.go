package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// bigRows is some 60,000 rows that take several megabytes, made without being stored.
const bigRows = `(SELECT n, MOD(n * 7919, 20011) k, CASE WHEN MOD(n, 3) > 0 THEN 1 ELSE MOD(n, 97) END skewed,
	CASE WHEN MOD(n, 11) > 0 THEN 'text-' || MOD(n * 31, 30011) END s, n / 7 q, TO_BINARY_DOUBLE(n) / 3 f
	FROM (SELECT a.n * 250 + b.n n FROM digits a, digits b))`

func digitsSession(t *testing.T) *engine.Session {
	db, err := engine.Open(engine.Options{Settings: engine.Settings{Workers: 2, BatchRows: 256}})
	must(t, err)
	session := db.NewSession()
	t.Cleanup(func() { must(t, db.Close()) })
	_, err = session.Execute(t.Context(), "CREATE TABLE digits AS SELECT LEVEL - 1 n FROM dual CONNECT BY LEVEL <= 250", nil)
	must(t, err)
	return session
}

func rowsInOrder(t *testing.T, session *engine.Session, query string) (rows []string, err error) {
	_, err = session.Execute(t.Context(), strings.ReplaceAll(query, "BIG", bigRows), func(b *engine.Batch) error {
		for row := range b.Len() {
			var line []byte
			for column := range b.Columns() {
				line = append(b.AppendText(line, row, column), '|')
			}
			rows = append(rows, string(line))
		}
		return nil
	})
	return rows, err
}

const smallBudget = 1 << 20

// overAll returns a query of functions whose one partition is all of BIG. In them, @ is a window ordered by k.
func overAll(functions ...string) string {
	return "SELECT n, s, " + strings.ReplaceAll(strings.Join(functions, ", "), "@", "OVER (ORDER BY k)") + " FROM BIG"
}

func TestSpillingChangesNoAnswer(t *testing.T) {
	folder := t.TempDir()
	session := digitsSession(t)
	for name, c := range map[string]struct {
		query     string
		sameOrder bool
	}{
		"group":          {"SELECT s, COUNT(*), SUM(q), SUM(f), MAX(s), MEDIAN(n) FROM BIG GROUP BY s", false},
		"distinct":       {"SELECT DISTINCT s, k FROM BIG", false},
		"count distinct": {"SELECT COUNT(DISTINCT s), SUM(DISTINCT q), COUNT(*) FROM BIG", true},
		"skewed groups":  {"SELECT skewed, COUNT(DISTINCT s || k), MIN(f) FROM BIG GROUP BY skewed", false},
		"sort":           {"SELECT * FROM BIG ORDER BY s DESC, k", true},
		"skewed sort":    {"SELECT n, s FROM BIG ORDER BY skewed", true},
		"window":         {"SELECT n, SUM(f) OVER (PARTITION BY k ORDER BY n), LAG(s) OVER (PARTITION BY k ORDER BY n) FROM BIG", true},
		"skewed window":  {"SELECT n, ROW_NUMBER() OVER (PARTITION BY skewed ORDER BY s), SUM(k) OVER (PARTITION BY skewed ORDER BY s, n) FROM BIG", true},
		"rankings":       {overAll("ROW_NUMBER() @", "RANK() @", "DENSE_RANK() @", "PERCENT_RANK() @", "CUME_DIST() @", "NTILE(7) @"), true},
		"neighbours": {overAll("LAG(s) @", "LEAD(s, 700, 'none') @", "LAG(CASE WHEN MOD(k, 200) = 1 THEN n END IGNORE NULLS) @",
			"LEAD(CASE WHEN MOD(k, 200) = 1 THEN n END IGNORE NULLS) @", "LEAD(n, MOD(n, 5)) @"), true},
		"running": {overAll("SUM(n) @", "SUM(q) @", "SUM(f) @", "COUNT(s) @", "MAX(s) @", "VARIANCE(f) @",
			"MIN(f) OVER (ORDER BY k ROWS BETWEEN 3 FOLLOWING AND UNBOUNDED FOLLOWING)"), true},
		"moving": {overAll("AVG(n) OVER (ORDER BY k ROWS BETWEEN 900 PRECEDING AND 2 FOLLOWING)", "MAX(s) OVER (ORDER BY k RANGE 100 PRECEDING)",
			"COUNT(*) OVER (ORDER BY k GROUPS BETWEEN 200 FOLLOWING AND 300 FOLLOWING)", "NTH_VALUE(n, 3) OVER (ORDER BY k ROWS 5 PRECEDING)"), true},
		"ends": {overAll("FIRST_VALUE(s) @", "LAST_VALUE(CASE WHEN MOD(k, 7000) = 1 THEN n END IGNORE NULLS) @",
			"LAST_VALUE(n) OVER (ORDER BY k ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)"), true},
		"totals":         {overAll("COUNT(*) OVER ()", "RATIO_TO_REPORT(n) OVER ()", "MIN(s) OVER ()", "SUM(f / (n - 5)) OVER ()", "CORR(f, k) OVER ()"), true},
		"full join":      {"SELECT a.n, b.n, b.s FROM BIG a FULL JOIN BIG b ON a.s = b.s AND a.k < b.k", false},
		"not in":         {"SELECT n FROM BIG WHERE s NOT IN (SELECT s || '0' FROM BIG)", false},
		"in, with nulls": {"SELECT n, CASE WHEN s || '0' NOT IN (SELECT s FROM BIG) THEN 1 END FROM BIG", false},
		"rollup":         {"SELECT skewed, MOD(k, 3), COUNT(DISTINCT s) FROM BIG GROUP BY ROLLUP (skewed, MOD(k, 3))", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", filepath.Join(folder, "missing"))
			session.DB().SetMemoryLimit(1 << 30)
			want, err := rowsInOrder(t, session, c.query)
			must(t, err)
			before, _ := session.DB().Memory()

			session.DB().SetMemoryLimit(smallBudget)
			if _, err := rowsInOrder(t, session, c.query); err == nil || !strings.Contains(err.Error(), "ORA-01652") {
				t.Fatalf("with nowhere to spill, got %v", err)
			}
			t.Setenv("TMPDIR", folder)
			got, err := rowsInOrder(t, session, c.query)
			must(t, err)
			if !c.sameOrder {
				slices.Sort(got)
				slices.Sort(want)
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %d rows, which differ from the %d made in memory", len(got), len(want))
			}
			left, err := os.ReadDir(folder)
			if after, _ := session.DB().Memory(); err != nil || len(left) > 0 || after > before {
				t.Errorf("left %v and %d bytes reserved (%v)", left, after-before, err)
			}
		})
	}
}

func TestRandomWindowsInStretchesAgreeWithThoseInMemory(t *testing.T) {
	session, random := digitsSession(t), rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 25 {
		value := pick("n", "q", "f", "NULLIF(skewed, 1)")
		call := pick("COUNT(#)", "SUM(#)", "AVG(#)", "MIN(#)", "FIRST_VALUE(#)", "FIRST_VALUE(# IGNORE NULLS)", "LAST_VALUE(# IGNORE NULLS)")
		offset := strconv.Itoa(random.IntN(300))
		query := overAll(fmt.Sprintf("%s OVER (%s ORDER BY %s %s BETWEEN %s AND %s)", strings.ReplaceAll(call, "#", value),
			pick("", "PARTITION BY skewed"), pick("k", "k DESC", "n"), pick("ROWS", "RANGE", "GROUPS"),
			pick("UNBOUNDED PRECEDING", offset+" PRECEDING", "CURRENT ROW"), pick("UNBOUNDED FOLLOWING", offset+" FOLLOWING", "CURRENT ROW")))
		query += " WHERE n < 20000"
		session.DB().SetMemoryLimit(1 << 30)
		want, err := rowsInOrder(t, session, query)
		must(t, err)
		session.DB().SetMemoryLimit(smallBudget)
		if got, err := rowsInOrder(t, session, query); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave other rows in stretches (%v)", query, err)
		}
	}
}

func TestWhatCannotSpillFailsAlone(t *testing.T) {
	session := digitsSession(t)
	session.DB().SetMemoryLimit(smallBudget)
	for _, function := range []string{"MEDIAN(n) OVER ()", "NTH_VALUE(n, 2) @", "RANK() OVER (ORDER BY skewed)", "LAG(n, 60000) @"} {
		if _, err := rowsInOrder(t, session, overAll(function)); !sqlerr.Is(err, sqlerr.OutOfMemory) {
			t.Errorf("%s: got %v, want ORA-04036", function, err)
		}
	}
	if rows, err := rowsInOrder(t, session, "SELECT COUNT(*) FROM BIG"); err != nil || rows[0] != "62500|" {
		t.Errorf("the next statement gave %v, %v", rows, err)
	}
}

// Keys that look unique at first are collected without being looked up, in several tables.
func TestKeysThatRepeatLateAreStillMerged(t *testing.T) {
	const cycle = `(SELECT 'k' || MOD(n + copy * 62500, 150000) k FROM (SELECT n copy FROM digits WHERE n < 6), BIG)`
	session := digitsSession(t)
	for query, want := range map[string]string{
		"SELECT COUNT(DISTINCT k), COUNT(*) FROM " + cycle:                                            "150000|375000|",
		"SELECT COUNT(*), SUM(c), MAX(c) FROM (SELECT COUNT(*) c FROM " + cycle + " GROUP BY k)":      "150000|375000|3|",
		"SELECT SUM(c) FROM (SELECT COUNT(DISTINCT k) c FROM " + cycle + " GROUP BY SUBSTR(k, -1))":   "150000|",
		"SELECT SUM(c) FROM (SELECT COUNT(DISTINCT SUBSTR(k, 2, 1)) c FROM " + cycle + " GROUP BY k)": "150000|",
	} {
		if rows, err := rowsInOrder(t, session, query); err != nil || rows[0] != want {
			t.Errorf("%s: got %v, %v; want %s", query, rows, err, want)
		}
	}
}
