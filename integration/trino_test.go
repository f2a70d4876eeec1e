//go:build integration && trino

package integration

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine"
)

// TestAccelerator shares one cluster, since starting it takes longer than the tests do.
func TestAccelerator(t *testing.T) { testOn(t, newUser(t).startCluster()) }

func testOn(t *testing.T, c cluster) {
	t.Run("answers", func(t *testing.T) {
		for name, test := range map[string]func(*analyst){
			"awkward values": testAwkwardValues, "files and partitions": testFilesAndPartitions, "TPC-H": testTPCH, "series": testSeries,
			"timestamps": testTimestamps, "Iceberg deletes": testIcebergDeletes,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(newAnalyst(t, c))
			})
		}
	})
	t.Run("login", func(t *testing.T) { testLogin(newAnalyst(t, c)) }) // Alone, since a busy JVM is slow over its first handshake.
	t.Run("clean-up", func(t *testing.T) { testCleanUp(newAnalyst(t, c)) })
	t.Run("interrupt", func(t *testing.T) { testInterrupt(newAnalyst(t, c)) })
	t.Run("lost worker", func(t *testing.T) { testLostWorker(newAnalyst(t, c)) })
}

// analyst has a session with the accelerator on.
type analyst struct {
	*user
	cluster
	session *engine.Session
}

func newAnalyst(t testing.TB, c cluster) *analyst {
	a := &analyst{user: newUser(t), cluster: c}
	db, err := engine.Open(engine.Options{})
	a.must(err)
	a.session = db.NewSession()
	t.Cleanup(func() { a.must(a.session.Close()); a.must(db.Close()) })
	a.must(db.SetEndpoint(engine.Endpoint{URL: c.store.url}))
	a.must(a.session.SetCredential("lake", engine.Credential{AccessKey: c.store.accessKey, SecretKey: c.store.secretKey}))
	a.connect()
	return a
}

func (a *analyst) connect() {
	a.must(a.session.StartAccelerator(a.Context(), engine.Accelerator{URL: a.url}, engine.AcceleratorLogin{}))
}

func (a *analyst) external(name, path, format string) {
	a.Helper()
	a.rows(fmt.Sprintf("BEGIN DBMS_CLOUD.CREATE_EXTERNAL_TABLE('%s', 'LAKE', file_uri_list => 's3://lake/%s', format => '%s'); END;", name, path, format))
}

const (
	parquet       = `{"type":"parquet"}`
	partitioned   = `{"type":"parquet","implicit_partition_type":"hive"}`
	icebergFormat = `{"access_protocol":{"protocol_type":"iceberg"}}`
)

func (a *analyst) try(ctx context.Context, sql string) (rows []string, err error) {
	_, err = a.session.Execute(ctx, sql, func(b *engine.Batch) error {
		for row := range b.Len() {
			var line []byte
			for column := range b.Columns() {
				if value := b.Value(row, column); value.Kind.IsFloat() {
					line = fmt.Append(line, value.Float, "|")
				} else {
					line = fmt.Append(line, value.Exact, value.Text, value.IsNull(), "|")
				}
			}
			rows = append(rows, string(line))
		}
		return nil
	})
	return rows, err
}

func (a *analyst) rows(sql string) []string {
	a.Helper()
	rows, err := a.try(a.Context(), sql)
	if err != nil {
		a.Fatalf("%s: %v", sql, err)
	}
	return rows
}

func (a *analyst) value(statement string) string {
	a.Helper()
	value, err := a.ask(statement)
	a.must(err)
	return value
}

func (a *analyst) plan(query string) string {
	a.Helper()
	plan, err := a.session.Explain(a.Context(), query, false)
	a.must(err)
	return plan.Text
}

func accelerated(query string) string {
	return strings.Replace(query, "SELECT", "SELECT /*+ ACCELERATE */", 1)
}

// agree checks that a query gives the same rows both ways, and that its plan holds some words.
func (a *analyst) agree(query, planned string) {
	a.Helper()
	local := a.rows(query)
	remote, err := a.try(a.Context(), accelerated(query))
	if !strings.Contains(query, "ORDER BY") {
		slices.Sort(local)
		slices.Sort(remote)
	}
	plan, isWhole := a.plan(accelerated(query)), planned == sentWhole
	if err != nil || !slices.Equal(local, remote) || !strings.Contains(plan, planned) || isWhole && strings.Contains(plan, "not sent") {
		a.Errorf("%s\nlocal:  %q\nremote: %q, %v\nwant %q in\n%s", query, local[:min(len(local), 12)], remote[:min(len(remote), 12)], err, planned, plan)
	}
}

const sentWhole, sentInPart = " REMOTE ", "REMOTE"

func testAwkwardValues(a *analyst) {
	a.external("t", "awkward/*.parquet", parquet)
	a.external("o", "orc/*.orc", `{"type":"orc"}`)
	// Under MAX, an expression is computed on the cluster.
	for _, expressions := range []string{
		`s || 'x'; s || s; SUBSTR(s, 2, 1); SUBSTR(s, 2); LENGTH(s); NVL(s, 'none'); s IS NULL; s > 'a'; s < 'é😀'; s = 'it''s'`,
		`s LIKE '_'; s LIKE '%\'; s LIKE 'two_lines'; s LIKE '__'; s IN ('a', '?', ''') OR true --'); s NOT IN ('a', NULL)`,
		`x = x; x <> x; x > 1; x <= 0.2d; x >= BINARY_DOUBLE_INFINITY; x < BINARY_DOUBLE_NAN; x IN (0.1d, BINARY_DOUBLE_NAN); f < x`,
		`x * x; x / 0; x - f; ABS(x); x + big; x + price; DECODE(x, BINARY_DOUBLE_NAN, 1, 0)`,
		`big + big; big * big; big - 1; big * price; -price; price + 0.001; MOD(big, g); MOD(id, -5); wide > price; big > 0.5; price IN (0.01, 7)`,
		`TRUNC(ts); TRUNC(d, 'MM'); TRUNC(d, 'IW'); TRUNC(ts, 'HH'); EXTRACT(YEAR FROM d); EXTRACT(MINUTE FROM ts); ts > d; d < DATE '1582-10-15'`,
		`ts = TIMESTAMP '2024-02-29 23:59:59.999999999'; CASE WHEN b THEN price ELSE big END; NOT b; b OR x > 0; NVL(d, ts)`,
	} {
		a.agree("SELECT id, MAX("+strings.ReplaceAll(expressions, "; ", "), MAX(")+") FROM t GROUP BY id", sentWhole)
	}
	for _, query := range []string{
		"SELECT * FROM t",
		"SELECT id, g, s, x, f, big, wide, price, d, b FROM o",
		"SELECT id, FILE$NAME FROM t WHERE x > 0.2d",
		"SELECT id FROM t WHERE NOT x < 0.2d",
		"SELECT id FROM t WHERE ts > TIMESTAMP '2024-02-29 23:59:59.999999998'",
		"SELECT g, SUM(x), AVG(x), MIN(x), MAX(x), SUM(big), AVG(big), AVG(price), COUNT(s), MIN(s), MAX(s), MAX(ts), COUNT(DISTINCT price) FROM t GROUP BY g",
		"SELECT SUM(x), AVG(x) FROM t WHERE id IN (8, 9, 10)",
		"SELECT COUNT(*), SUM(x), AVG(price), MAX(s) FROM t WHERE id + g < 0",
		"SELECT s, COUNT(*) FROM t GROUP BY s",
		"SELECT DISTINCT x, b FROM t",
		"SELECT COUNT(*), COUNT(DISTINCT x * 0d) FROM t GROUP BY x * 0d", // The two zeros are one value, and so are the NaNs.
		"SELECT id FROM t ORDER BY x DESC NULLS LAST, id FETCH FIRST 3 ROWS ONLY",
		"SELECT id FROM t ORDER BY x NULLS FIRST, id FETCH FIRST 3 ROWS ONLY",
		"SELECT id FROM t ORDER BY s DESC, id FETCH FIRST 4 ROWS ONLY",
		"SELECT l.id, r.id FROM t l FULL JOIN o r ON l.s = r.s",
		"SELECT l.id, r.id FROM t l LEFT JOIN t r ON l.price = r.id AND l.x >= r.x",
		"SELECT id FROM t l WHERE NOT EXISTS (SELECT 1 FROM t r WHERE l.g = r.g AND l.x < r.x)",
	} {
		a.agree(query, sentWhole)
	}
	a.agree("SELECT ts FROM o", "stored in a special way")
	a.agree("SELECT SUM(wide), MAX(wide * wide) FROM t", "more than 38 digits")
	a.agree("SELECT id FROM t WHERE id > 2 AND price / 3 > 0.1", "Trino's / may give another answer")
	a.agree("SELECT TO_CHAR(d, 'YYYY'), AVG(price), COUNT(*) FROM t GROUP BY TO_CHAR(d, 'YYYY')", "GROUP BY 1")
	a.agree("SELECT g, STDDEV(price) FROM t GROUP BY g", "Trino's STDDEV may give another answer")
	a.agree("SELECT g, b, SUM(price) FROM t GROUP BY ROLLUP (g, b)", "GROUP BY 1, 2")
}

func testTimestamps(a *analyst) {
	for name, format := range map[string]string{"plain.parquet": parquet, "int96.parquet": parquet, "pyarrow.orc": `{"type":"orc"}`} {
		table := name[:strings.IndexByte(name, '.')]
		a.external(table, "times/"+name, format)
		a.agree("SELECT * FROM "+table, sentWhole)
		a.agree("SELECT TRUNC(nanos, 'HH'), MIN(nanos), MAX(micros), COUNT(DISTINCT millis) FROM "+table+
			" WHERE nanos <> TIMESTAMP '2024-02-29 23:59:59.999999998' GROUP BY TRUNC(nanos, 'HH')", sentWhole)
	}
	a.must(a.session.StartAccelerator(a.Context(), engine.Accelerator{URL: a.url, Catalog: "berlin"}, engine.AcceleratorLogin{}))
	if rows, err := a.try(a.Context(), accelerated("SELECT MAX(nanos) FROM int96")); !strings.Contains(fmt.Sprint(err), "reads other times") {
		a.Errorf("a catalog in another zone gave %q, %v", rows, err)
	}
}

// testIcebergDeletes has Trino write a table, since it deletes by position and PyIceberg does not.
func testIcebergDeletes(a *analyst) {
	for _, statement := range []string{
		"CREATE SCHEMA iceberg.shop",
		`CREATE TABLE iceberg.shop.orders WITH (format = 'PARQUET', location = 's3://lake/orders', partitioning = ARRAY['o_orderstatus'])
			AS SELECT o_orderkey, o_orderstatus, o_orderpriority, o_totalprice FROM tpch.tiny.orders`,
		"DELETE FROM iceberg.shop.orders WHERE o_orderstatus = 'F' AND o_totalprice > 100000",
	} {
		a.value(statement)
	}
	a.external("orders", "orders/", icebergFormat)
	const sentBesideDeletes = "the files of ORDERS that have deleted rows"
	for _, query := range []string{
		"SELECT COUNT(*), SUM(o_totalprice) FROM orders",
		"SELECT SUBSTR(o_orderpriority, 1, 1), AVG(o_totalprice), MAX(o_orderstatus) FROM orders GROUP BY SUBSTR(o_orderpriority, 1, 1)",
		"SELECT o_orderkey, o_orderstatus FROM orders ORDER BY o_totalprice, 1 FETCH FIRST 20 ROWS ONLY",
		"SELECT * FROM orders WHERE o_totalprice BETWEEN 99000 AND 101000",
	} {
		a.agree(query, sentInPart)
		if plan := a.plan(accelerated(query)); !strings.Contains(plan, sentBesideDeletes) {
			a.Errorf("want %q in\n%s", sentBesideDeletes, plan)
		}
	}
	a.agree("SELECT COUNT(*) FROM orders WHERE o_orderstatus = 'O'", sentWhole)
	if theirs := a.value("SELECT count(*) FROM iceberg.shop.orders"); fmt.Sprint(len(a.rows(accelerated("SELECT o_orderkey FROM orders")))) != theirs {
		a.Errorf("want the %s rows that Trino's Iceberg connector counts", theirs)
	}
}

func testFilesAndPartitions(a *analyst) {
	a.external("odd", "odd/", partitioned)
	a.external("many", "many/", partitioned)
	a.external("unsigned", "unsigned/", parquet)
	a.external("drift", "drift/", parquet)
	a.agree("SELECT * FROM odd", sentWhole)
	a.agree("SELECT region, SUM(n) FROM odd WHERE m > 0 AND (region IS NULL OR n > 3) GROUP BY region", sentWhole)
	a.agree("SELECT k, COUNT(*), SUM(n) FROM many GROUP BY k", "files of MANY: 1100")
	a.agree("SELECT SUM(n) FROM many WHERE k = 3", "files of MANY: 100")
	a.agree("SELECT MAX(u) FROM unsigned", "stored in a special way")
	a.agree("SELECT SUM(n) FROM drift", "differently in some files")
}

// testTPCH takes the data from Trino's generator, and the queries from the library that it uses.
func testTPCH(a *analyst) {
	a.value("CREATE SCHEMA IF NOT EXISTS hive.tpch")
	for name := range strings.FieldsSeq("customer lineitem nation orders part partsupp region supplier") {
		a.value(fmt.Sprintf("CREATE TABLE IF NOT EXISTS hive.tpch.%[1]s WITH (format = 'PARQUET', external_location = 's3://lake/tpch/%[1]s') AS TABLE tpch.tiny.%[1]s", name))
		a.external(name, "tpch/"+name+"/", parquet)
	}
	library, err := zip.OpenReader(filepath.Join(tools, "..", "opt", "trino-server", "plugin", "tpch", "tpch-1.2.jar"))
	a.must(err)
	defer func() { a.must(library.Close()) }()
	for number := 1; number <= 22; number++ {
		text, err := fs.ReadFile(library, fmt.Sprintf("io/trino/tpch/queries/q%d.sql", number))
		a.must(err)
		query := string(text)
		for _, respelling := range [][2]string{
			{`LIMIT (\d+)`, "FETCH FIRST $1 ROWS ONLY"}, {`decimal '(.*?)'`, "$1"}, {`date\(('.*?')\)`, "DATE $1"},
			{`(?s)(count\(o_orderkey\))(.*)AS c_orders \(.*?\)`, "$1 c_count $2"}, {`(?s)CREATE OR REPLACE VIEW revenue AS(.*?);(.*);`, "WITH revenue AS ($1) $2"},
		} {
			query = regexp.MustCompile(respelling[0]).ReplaceAllString(query, respelling[1])
		}
		a.agree(query, sentInPart)
	}
}

func testCleanUp(a *analyst) {
	exists := func(schema string) bool { return a.value("SHOW SCHEMAS FROM hive LIKE '"+schema+"'") != "" }
	a.value("CREATE SCHEMA hive.lakebook_1000000000_0123abcd") // As a crash long ago left it.
	a.value("CREATE TABLE hive.lakebook_1000000000_0123abcd.t (id bigint) WITH (format = 'PARQUET', external_location = 's3://lake/iceberg/data')")
	a.value("CREATE SCHEMA IF NOT EXISTS hive.lakebook_reports")
	const files = "SELECT object_name, checksum FROM DBMS_CLOUD.LIST_OBJECTS('LAKE', 's3://lake/iceberg/')"
	before := a.rows(files)
	a.connect()
	a.external("events", "iceberg/", icebergFormat)
	a.agree("SELECT kind, COUNT(*), SUM(id) FROM events GROUP BY kind", sentWhole)
	mine := a.value("SELECT max(schema_name) FROM hive.information_schema.schemata WHERE regexp_like(schema_name, '^lakebook_[0-9]')")
	a.session.StopAccelerator()
	if exists(mine) || exists("lakebook_1000000000_0123abcd") || !exists("lakebook_reports") {
		a.Error("want the accelerator's schemas gone, and no other")
	}
	if after := a.rows(files); len(before) == 0 || !slices.Equal(before, after) {
		a.Errorf("the Iceberg table had the files %q, and now has %q", before, after)
	}
	if leaks := a.value("SELECT count(*) FROM system.runtime.queries WHERE source = 'lakebook' AND strpos(query, '" + a.store.secretKey + "') > 0"); leaks != "0" {
		a.Error("the S3 secret was sent")
	}
}

const running = "SELECT query_id FROM system.runtime.queries WHERE source = 'lakebook' AND query LIKE 'WITH%' AND state = 'RUNNING'"

// startEndless starts a join of trillions of rows, and returns its outcome once it runs on the worker.
func (a *analyst) startEndless(ctx context.Context) <-chan error {
	a.external("bronze", "bronze/", partitioned)
	outcome := make(chan error, 1)
	go func() {
		rows, err := a.try(ctx, "SELECT /*+ ACCELERATE */ MAX(l.customer_id * r.customer_id) FROM bronze l JOIN bronze r ON l.channel = r.channel")
		if len(rows) > 0 {
			err = nil
		}
		outcome <- err
	}()
	a.await("the query to run", func() bool {
		return len(outcome) > 0 || a.value("SELECT count(*) > 0 FROM system.runtime.tasks WHERE node_id = 'worker' AND state = 'RUNNING' AND query_id IN ("+running+")") == "true"
	})
	return outcome
}

func testInterrupt(a *analyst) {
	ctx, interrupt := context.WithCancel(a.Context())
	outcome := a.startEndless(ctx)
	interrupt()
	if err := <-outcome; err == nil || !strings.Contains(err.Error(), "ORA-01013") {
		a.Errorf("got %v, want ORA-01013", err)
	}
	a.await("the query to stop", func() bool { return a.value(running) == "" })
	if cause := a.value("SELECT coalesce(max_by(error_code, created), 'no error') FROM system.runtime.queries WHERE source = 'lakebook' AND query LIKE 'WITH%/bronze/%JOIN%'"); cause != "USER_CANCELED" {
		a.Errorf("the query ended with %s, want USER_CANCELED", cause)
	}
}

func testLostWorker(a *analyst) {
	ctx, stop := context.WithTimeout(a.Context(), 10*time.Minute)
	defer stop()
	outcome := a.startEndless(ctx)
	a.must(a.worker.Signal(syscall.SIGKILL))
	if err := <-outcome; err == nil || !strings.Contains(err.Error(), "ORA-28500") {
		a.Errorf("got %v, want ORA-28500 and no rows", err)
	} else {
		a.Log(err)
	}
}
