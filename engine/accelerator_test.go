package engine_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/iceberg"
)

// page is one answer in Trino's protocol.
type page map[string]any

func rowsPage(typeNames string, rows ...[]any) page {
	var columns []page
	for name := range strings.FieldsSeq(typeNames) {
		columns = append(columns, page{"name": "c", "type": name, "typeSignature": page{"rawType": name}})
	}
	return page{"columns": columns, "data": rows}
}

// coordinator plays a cluster that holds table T. It answers a query on T with the given pages.
type coordinator struct {
	*rig
	cluster engine.Accelerator

	mu        sync.Mutex
	files     page
	minutes   int    // The sum of a timestamp column.
	pages     []page // A nil page stands for a query that goes on for ever.
	statement string
	heard     string // Every request, in full.
}

func newCoordinator(t *testing.T) *coordinator {
	c := &coordinator{rig: newRig(t, engine.Settings{}, false)}
	c.putParquet("t/a.parquet", "SELECT CAST(LEVEL AS NUMBER(9)) id FROM dual CONNECT BY LEVEL <= 3")
	c.external("t", "s3://lake/t/", "parquet")
	c.files = c.sighting("t/a.parquet", 3)
	server := httptest.NewTLSServer(c)
	t.Cleanup(func() { c.session.StopAccelerator(); server.Close() })
	c.cluster = engine.Accelerator{URL: server.URL, CA: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})}
	must(t, c.session.SetCredential("login", engine.Credential{AccessKey: "analyst", SecretKey: "right"}))
	must(t, c.session.StartAccelerator(t.Context(), c.cluster, engine.AcceleratorLogin{Credential: "login"}))
	return c
}

// sighting is the answer of a cluster that sees a file.
func (c *coordinator) sighting(key string, rows int) page {
	size := c.answer("SELECT bytes FROM DBMS_CLOUD.LIST_OBJECTS(NULL, 's3://lake/" + path.Dir(key) + "/')")
	return rowsPage("varchar bigint bigint", []any{"s3://lake/" + key, json.Number(size), rows})
}

func (c *coordinator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	dump, _ := httputil.DumpRequest(r, true)
	c.heard += string(dump)
	if _, password, _ := r.BasicAuth(); password != "right" && r.Header.Get("Authorization") != "Bearer right" {
		http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
		return
	}
	answer, more := page{}, false
	switch {
	case r.Method == http.MethodDelete:
		w.WriteHeader(http.StatusNoContent)
		return
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		c.statement, more = string(body), true
	case strings.Contains(c.statement, "system.metadata.catalogs"):
		answer = rowsPage("varchar", []any{"hive"})
	case strings.Contains(c.statement, "$file_size"):
		answer = c.files
	case strings.Contains(c.statement, "date_diff"):
		answer = rowsPage("bigint", []any{c.minutes})
	case strings.HasPrefix(c.statement, "WITH") && c.pages[0] == nil:
		answer, more = page{"stats": page{"state": "RUNNING", "progressPercentage": 40}}, true
	case strings.HasPrefix(c.statement, "WITH"):
		answer, c.pages, more = c.pages[0], c.pages[1:], len(c.pages) > 1
	}
	if answer["id"] = "query"; more {
		answer["nextUri"] = "https://" + r.Host + "/v1/statement/executing/query/1"
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (c *coordinator) willSend(pages ...page) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages = pages
}

func (c *coordinator) hasHeard(text string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Contains(c.heard, text)
}

func wantWords(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("want %q in\n%v", want, got)
	}
}

const acceleratedIDs = "SELECT /*+ ACCELERATE */ COUNT(*) FROM t GROUP BY id"

func TestAcceleratorStreamsRowsAndCleansUp(t *testing.T) {
	c := newCoordinator(t)
	c.willSend(rowsPage("bigint", []any{7}), rowsPage("bigint", []any{nil}, []any{9}))
	c.expect(acceleratedIDs, "7  9")
	c.session.StopAccelerator()
	if !c.hasHeard(`DROP SCHEMA IF EXISTS "hive".lakebook_`) || c.hasHeard(c.endpoint.Credential.SecretKey) {
		t.Errorf("want the schema dropped, and no S3 secret:\n%s", c.heard)
	}
	c.expect(acceleratedIDs, "1 1 1")
}

func TestAcceleratorNeverGivesPartOfAnAnswer(t *testing.T) {
	c := newCoordinator(t)
	files, first := c.files, func() page { return rowsPage("bigint", []any{7}) }
	c.files = rowsPage("varchar bigint bigint")
	wantWords(t, c.answer(acceleratedIDs), "does not see the 3 rows of s3://lake/t/a.parquet")
	c.files = files
	c.willSend(first(), page{"error": page{"errorName": "REMOTE_HOST_GONE", "message": "a worker is gone"}})
	wantWords(t, c.answer(acceleratedIDs), "REMOTE_HOST_GONE: a worker is gone")
	c.willSend(rowsPage("varchar", []any{"seven"}))
	wantWords(t, c.answer(acceleratedIDs), "cannot be read")
}

func TestAcceleratorShowsProgressAndIsCancelled(t *testing.T) {
	c := newCoordinator(t)
	c.willSend(nil)
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && c.session.Progress().Fraction != 0.4 {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()
	_, err := c.session.Execute(ctx, acceleratedIDs, nil)
	if wantWords(t, err, "ORA-01013"); !c.hasHeard("DELETE /v1/") {
		t.Error("the query was left running")
	}
}

func TestAcceleratorSaysWhyItCannotConnect(t *testing.T) {
	c := newCoordinator(t)
	must(t, c.session.SetCredential("stale", engine.Credential{AccessKey: "analyst", SecretKey: "hunter2"}))
	must(t, c.session.StartAccelerator(t.Context(), c.cluster, engine.AcceleratorLogin{Credential: "login", IsToken: true}))
	must(t, c.session.SetCredential("aws", engine.Credential{AccessKey: "AKIA" + strings.Repeat("X", 16), SecretKey: "hunter2"}))
	must(t, c.session.SetCredential("lake", c.endpoint.Credential))
	c.expect(`EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('signed', 'LAKE', 's3://lake/t/')`, "")
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, test := range []struct {
		cluster          engine.Accelerator
		credential, want string
	}{
		{c.cluster, "stale", "ORA-01017"},
		{c.cluster, "aws", "holds keys to the lake"},
		{c.cluster, "lake", "holds keys to the lake"},
		{engine.Accelerator{URL: c.cluster.URL}, "login", "unknown authority"},
		{engine.Accelerator{URL: c.cluster.URL, CA: c.cluster.CA, Catalog: "ice"}, "login", "no Hive catalog named ice"},
		{engine.Accelerator{URL: gone.URL}, "", "ORA-12541"},
		{engine.Accelerator{URL: gone.URL}, "stale", "not sent without TLS"},
		{engine.Accelerator{URL: strings.Replace(c.cluster.URL, "//", "//analyst:hunter2@", 1)}, "", "may not hold a password"},
	} {
		err := c.session.StartAccelerator(t.Context(), test.cluster, engine.AcceleratorLogin{Credential: test.credential})
		if wantWords(t, err, test.want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("a secret is in %v", err)
		}
	}
}

func TestPlanShowsWhatIsSentOrWhyNot(t *testing.T) {
	c := newCoordinator(t)
	c.putParquet("u/day=it's/a.parquet", `SELECT 'a' "s""", 1d x FROM dual`)
	c.expect(`EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('u', NULL, 's3://lake/u/', format => '{"type":"parquet","implicit_partition_type":"hive"}')`, "")
	c.expect("CREATE TABLE here AS SELECT 1 id FROM dual", "")
	for query, want := range map[string]string{
		"SELECT SUM(id) FROM t":                                                  "and the threshold is 10737418240",
		"SELECT /*+ NO_ACCELERATE */ SUM(id) FROM t":                             "has the hint NO_ACCELERATE",
		"SELECT id FROM t FETCH FIRST 2 ROWS ONLY":                               "stops after its first rows",
		"SELECT /*+ ACCELERATE */ SUM(id / 3) FROM t":                            "Trino's / may give another answer",
		"SELECT /*+ ACCELERATE */ SUM(id * 1e30) FROM t":                         "more than 38 digits",
		"SELECT /*+ ACCELERATE */ id FROM t ORDER BY 1 DESC FETCH NEXT ROW ONLY": "ORDER BY c1 DESC NULLS FIRST LIMIT 1",
		"SELECT /*+ ACCELERATE */ 1 FROM t JOIN t b USING (id)":                  "INNER JOIN",
		"SELECT /*+ ACCELERATE */ 1 FROM t JOIN here USING (id)":                 "HASH JOIN",
		"SELECT /*+ ACCELERATE */ * FROM u":                                      `nullif("s""", '')`,
		"SELECT /*+ ACCELERATE */ x FROM u WHERE x IS NULL OR day = 'it''s'":     "= 'it''s')",
		"SELECT /*+ ACCELERATE */ MIN(x) FROM u WHERE INITCAP(day) <> 'x'":       "FROM t1 GROUP BY ()",
		"SELECT /*+ ACCELERATE */ x FROM u WHERE x > 0":                          "IF(is_nan(c1) OR is_nan(DOUBLE '0E+00'), is_nan(c1) > is_nan(",
	} {
		plan, err := c.session.Explain(t.Context(), query, false)
		must(t, err)
		wantWords(t, plan.Text, want)
	}
	if c.hasHeard("CREATE") {
		t.Error("a plan alone made something on the cluster")
	}
}

func TestFilesWithDeletedRowsAreReadHereAndTheRestSent(t *testing.T) {
	c := newCoordinator(t)
	table := c.newIcebergTable()
	intact, deletes := dataFile(t, "b", nil, column(1, "id", 7, 8)), dataFile(t, "e", nil, column(1, "id", 2))
	deletes.Content, deletes.EqualityIDs = 2, []int{1}
	table.Commit(dataFile(t, "a", nil, column(1, "id", 1, 2, 3)))
	table.Commit(deletes, intact)
	c.check(createExternal("ice", table.Location, "", iceberg.Format), "")
	c.files = rowsPage("varchar bigint bigint", []any{table.Location + "/" + intact.Name, len(intact.Data), 2})

	c.willSend(rowsPage("bigint bigint", []any{2, 800}))
	c.check("SELECT /*+ ACCELERATE */ COUNT(*), MAX(id) FROM ice", "4,800")
	c.willSend(rowsPage("bigint", []any{800}, []any{700}))
	c.check("SELECT /*+ ACCELERATE */ id FROM ice ORDER BY id DESC FETCH FIRST 3 ROWS ONLY", "800; 700; 3")
	c.willSend(rowsPage("bigint", []any{700}))
	c.check("SELECT /*+ ACCELERATE */ id FROM ice WHERE id <> 3", "700; 1")
	if c.hasHeard("a.parquet") {
		t.Error("the file with a deleted row was sent")
	}
}

func TestAcceleratorMustReadTheSameTimes(t *testing.T) {
	c := newCoordinator(t)
	c.putParquet("times/a.parquet", "SELECT TIMESTAMP '1970-01-01 00:10:59.5' at FROM dual UNION ALL SELECT TIMESTAMP '1969-12-31 23:59:30' FROM dual")
	c.check(createExternal("times", "s3://lake/times/", "", ""), "")
	c.files = c.sighting("times/a.parquet", 2)
	c.minutes = 9 + 2*60
	c.check("SELECT /*+ ACCELERATE */ COUNT(DISTINCT at) FROM times", "ORA-28500 reads other times")
	c.minutes = 9
	c.willSend(rowsPage("bigint", []any{2}))
	c.check("SELECT /*+ ACCELERATE */ COUNT(DISTINCT at) FROM times", "2")
}
