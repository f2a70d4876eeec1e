package engine_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// numbersView is a view of 10,000 numbers, from which tests make larger tables.
const numbersView = "CREATE VIEW numbers AS SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 10000"

func newSession(t testing.TB, options engine.Options) *engine.Session {
	db, err := engine.Open(options)
	must(t, err)
	s := db.NewSession()
	t.Cleanup(func() { must(t, errors.Join(s.Close(), db.Close())) })
	return s
}

// run runs statements, and returns the rows of the last.
func run(t testing.TB, s *engine.Session, statements ...string) (rows []string) {
	t.Helper()
	for _, sql := range statements {
		rows = nil
		_, err := s.Execute(t.Context(), sql, func(b *engine.Batch) error {
			rows = append(rows, formatRows(b)...)
			return nil
		})
		must(t, err)
	}
	return rows
}

func wantRows(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCallersErrorComesBackUntouched(t *testing.T) {
	theirs := errors.New("broken pipe")
	_, err := newSession(t, engine.Options{}).Execute(t.Context(), "SELECT 1 FROM dual", func(*engine.Batch) error { return theirs })
	if err != theirs {
		t.Errorf("got %v", err)
	}
}

func TestCancelledLoadLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	s := newSession(t, engine.Options{Dir: dir})
	run(t, s, numbersView)
	segments := func() []string {
		names, _ := filepath.Glob(filepath.Join(dir, "*.seg"))
		return names
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for len(segments()) == 0 && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	_, err := s.Execute(ctx, "CREATE TABLE t AS SELECT a.n FROM numbers a, numbers b", nil)
	if used, _ := s.DB().Memory(); !sqlerr.Is(err, sqlerr.Cancelled) || len(segments()) > 0 || used != 0 {
		t.Errorf("got %v, with files %v and %d bytes reserved", err, segments(), used)
	}
	wantRows(t, run(t, s, "SELECT COUNT(*) FROM user_tables"), "0")
}

func TestTableMayBeTenTimesTheMemoryLimit(t *testing.T) {
	for _, dir := range []string{"", t.TempDir()} {
		s := newSession(t, engine.Options{Dir: dir, MemoryLimit: 8 << 20, Settings: engine.Settings{Workers: 2}})
		run(t, s, numbersView, "CREATE TABLE t AS SELECT a.n, RPAD(a.n || '-' || b.n, 100, '.') AS s FROM numbers a, numbers b WHERE b.n <= 80")
		wantRows(t, run(t, s, "SELECT COUNT(*), SUM(n), SUM(LENGTH(s)) FROM t"), "800000 | 4000400000 | 80000000")
	}
}

func TestKeyIsEnforcedWhenItsIndexExceedsTheMemoryLimit(t *testing.T) {
	s := newSession(t, engine.Options{MemoryLimit: 2 << 20, Settings: engine.Settings{Workers: 2}})
	run(t, s, numbersView, "CREATE TABLE t (PRIMARY KEY (id)) AS SELECT MOD((a.n * 30 + b.n) * 7919, 300007) AS id FROM numbers a, numbers b WHERE b.n <= 30")
	if _, err := s.Execute(t.Context(), "INSERT INTO t VALUES (150000)", nil); !sqlerr.Is(err, sqlerr.UniqueViolated) {
		t.Errorf("a duplicate key gives %v", err)
	}
	wantRows(t, run(t, s, "SELECT * FROM t WHERE id = 150000"), "150000")
}

func TestOnlyTheOwnerCanReadADatabase(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	dir := filepath.Join(t.TempDir(), "db")
	must(t, newSession(t, engine.Options{Dir: dir}).SetCredential("c", engine.Credential{AccessKey: "key", SecretKey: "secret"}))
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

// TestFormatVersion1StaysReadable opens a database that was made by testdata/databases/v1.txt.
func TestFormatVersion1StaysReadable(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(scriptsDir, "databases", "v1"))))
	s := newSession(t, engine.Options{Dir: dir})
	wantRows(t, run(t, s, "SELECT * FROM kinds ORDER BY id"),
		"1 | 0.33333333333333333333333333333333333333 | 1.5 | Malmö | 00FF | TRUE | 2024-02-29 00:00:00 | 2024-01-05 10:20:30.75 +05:30 | added",
		"3 | -7 | NaN | changed | NULL | FALSE | NULL | NULL | added")
	wantRows(t, run(t, s, "SELECT * FROM totals"), "131081 | 131079 | 7 | 20")
	wantRows(t, run(t, s, "SELECT num_distinct, histogram FROM user_tab_col_statistics WHERE column_name = 'TAG'"), "7 | FREQUENCY")
	wantRows(t, run(t, s, "SELECT username FROM user_credentials UNION ALL SELECT column_name FROM user_tab_columns WHERE table_name = 'FILES'"), "key", "ID", "NAME")
	if _, err := s.Execute(t.Context(), "INSERT INTO kinds (id) VALUES (3)", nil); !sqlerr.Is(err, sqlerr.UniqueViolated) {
		t.Errorf("a duplicate key gives %v", err)
	}
	wantRows(t, run(t, s, "DELETE FROM kinds WHERE id = 1", "COMMIT", "SELECT id FROM kinds"), "3")
}

// TestKeysOfFormatVersion1StayInForce opens a database that was made by testdata/databases/v1-keys.txt.
func TestKeysOfFormatVersion1StayInForce(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(scriptsDir, "databases", "v1-keys"))))
	s := newSession(t, engine.Options{Dir: dir})
	wantRows(t, run(t, s, "SELECT COUNT(*), SUM(n) FROM sieve"), "2000 | 3000000")
	wantRows(t, run(t, s, "SELECT comments FROM user_col_comments WHERE comments IS NOT NULL"), "From FIVES")
	wantRows(t, run(t, s, "INSERT INTO parent (kind) VALUES (NULL)", "INSERT INTO child (parent_id) VALUES (11)",
		"SELECT n, id, kind FROM child JOIN parent ON id = parent_id ORDER BY n"), "1 | 10 | first", "6 | 11 | plain")
	for sql, code := range map[string]sqlerr.Code{"DELETE FROM parent": 2292, "UPDATE child SET n = 0": 2290, "UPDATE parent SET id = 1": 32795} {
		if _, err := s.Execute(t.Context(), sql, nil); !sqlerr.Is(err, code) {
			t.Errorf("%s gives %v", sql, err)
		}
	}
}

func TestRecordsHoldEveryTypeExactly(t *testing.T) {
	s := newSession(t, engine.Options{Settings: engine.Settings{BatchRows: 1}})
	for expr, want := range map[string]string{
		"n":                           "int64 1 2",
		"n / 2":                       "decimal(38, 1) 0.5 1",
		"CAST(n AS NUMBER(5,2))":      "decimal(5, 2) 1 2",
		"POWER(10, 80 * n - 80) / 4":  "float64 0.25 2.5e+79",
		"-POWER(10, 40 * n - 40) / 4": "decimal256(76, 2) -0.25 -25" + strings.Repeat("0", 38),
		"NULLIF(n, 1) > 0":            "bool (null) true",
		"n * 0.5f":                    "float32 0.5 1",
		"'x' || n":                    "utf8 x1 x2",
		"DATE '1969-12-30' + n":       "timestamp[s] 1969-12-31 00:00:00Z 1970-01-01 00:00:00Z",
		"TIMESTAMP '1900-01-01 02:00:00.5 +01:00'": "timestamp[ns, tz=UTC] 1900-01-01 01:00:00.5Z 1900-01-01 01:00:00.5Z",
		"NUMTOYMINTERVAL(n, 'YEAR')":               "month_interval 12 24",
	} {
		records, err := s.Query(t.Context(), "SELECT "+expr+" FROM (SELECT 1 AS n FROM dual UNION ALL SELECT 2 FROM dual)")
		must(t, err)
		got := []string{records.Schema().Field(0).Type.String()}
		for records.Next() {
			for row := range int(records.Record().NumRows()) {
				got = append(got, records.Record().Column(0).ValueStr(row))
			}
		}
		if records.Release(); strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %q", expr, got, want)
		}
	}
}

func TestAppendTextDoesNotAllocate(t *testing.T) {
	const query = "SELECT 1.5, 1/3, 2.5d, 'x', HEXTORAW('FF'), SYSTIMESTAMP, INTERVAL '1' DAY, NULL FROM dual"
	_, err := newSession(t, engine.Options{}).Execute(t.Context(), query, func(b *engine.Batch) error {
		text := make([]byte, 0, 100)
		for column := range b.Columns() {
			if n := testing.AllocsPerRun(10, func() { b.AppendText(text, 0, column) }); n > 0 {
				t.Errorf("column %d allocates %v times", column+1, n)
			}
		}
		return nil
	})
	must(t, err)
}

func TestExplainAnalyzeCountsRows(t *testing.T) {
	s := newSession(t, engine.Options{})
	run(t, s, numbersView, "CREATE TABLE t AS SELECT * FROM numbers")
	plan, err := s.Explain(t.Context(), "SELECT n FROM t WHERE MOD(n, 1000) = 0", true)
	must(t, err)
	if scan := plan.Steps[len(plan.Steps)-1]; scan.Name != "T" || scan.Rows != 10 || len(scan.Predicates) != 1 || !strings.Contains(plan.Text, "A-Rows") {
		t.Errorf("the scan is %+v, in\n%s", scan, plan.Text)
	}
	if _, err := s.Explain(t.Context(), "DELETE FROM t", true); err == nil || s.InTransaction() {
		t.Errorf("analyzing a DELETE gives %v", err)
	}
}

func TestEveryPrefixOfAPartitioningClauseIsRefusedCleanly(t *testing.T) {
	const clause = `PARTITION BY RANGE ("A", b) (PARTITION p VALUES LESS THAN (ABS(-1), MAXVALUE) EXTERNAL LOCATION ('x', 'y'), PARTITION q VALUES LESS THAN (2))`
	s := newSession(t, engine.Options{})
	for end := 1; end < len(clause); end++ {
		s.Bind("clause", types.NewText(clause[:end]))
		if _, err := s.Execute(t.Context(), "EXEC DBMS_CLOUD.CREATE_HYBRID_PART_TABLE('t', NULL, :clause)", nil); !sqlerr.Is(err, 20012) {
			t.Errorf("%s gives %v", clause[:end], err)
		}
	}
}

func TestRedact(t *testing.T) {
	for sql, want := range map[string]string{
		`EXEC dbms_cloud.create_credential('C', 'key', 'it''s')`:                        `EXEC dbms_cloud.create_credential('C', '***', '***')`,
		`EXEC DBMS_CLOUD.CREATE_CREDENTAIL(password => q'[x]', credential_name => 'C')`: `EXEC DBMS_CLOUD.CREATE_CREDENTAIL(password => '***', credential_name => 'C')`,
		`DECLARE s VARCHAR2(9) := 'x'; BEGIN DBMS_CLOUD.UPDATE_CREDENTIAL('C', "y", s`:  `DECLARE s VARCHAR2(9) := '***'; BEGIN DBMS_CLOUD.UPDATE_CREDENTIAL('C', '***', s`,
		`EXEC :secret := 'x`:                                 `EXEC :secret := '***'`,
		"-- create_credential('C', 'k', 'x')\nSELECT 'a'":    "/* *** */\nSELECT 'a'",
		`SELECT 'https://h/b/k?X-Amz-Signature=x', password`: `SELECT 'https://h/b/k', password`,
	} {
		if got := engine.Redact(sql); got != want {
			t.Errorf("%s\nbecomes %s\nwant    %s", sql, got, want)
		}
	}
}
