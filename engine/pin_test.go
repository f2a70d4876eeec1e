package engine_test

import (
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/internal/format/parquet/parquettest"
)

const (
	pinnedRows = 40000
	sumOfN     = "SELECT SUM(n) FROM t"
)

func (r *rig) putWide(day string, n int) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(int) any { return random.Int64() }
	r.server.Put(fixtureBucket, "t/day="+day+"/0.parquet", parquettest.Write(r.t, parquettest.Layout{},
		parquettest.Fill("n", pinnedRows, func(int) any { return int64(n) }), parquettest.Fill("a", pinnedRows, noise), parquettest.Fill("b", pinnedRows, noise)))
}

// restart is a new kernel, in which the table is created again.
func (r *rig) restart() {
	r.close()
	r.open()
	r.check(createExternal("t", "s3://lake/t/", "", `{"type":"parquet","implicit_partition_type":"hive"}`), "")
}

func newPinRig(t *testing.T) *rig {
	r := newRig(t, engine.Settings{}, false)
	r.putWide("1", 1)
	r.putWide("2", 10)
	r.restart()
	return r
}

func (r *rig) checkPinned(sql, want, hits string) {
	r.t.Helper()
	r.check(sql, want)
	plan, _ := r.reply("SELECT * FROM DBMS_XPLAN.DISPLAY_CURSOR(format => 'ALLSTATS LAST')")
	if _, got, _ := strings.Cut(plan, "pinned files: "); !strings.HasPrefix(got, hits) || hits == "" && got != "" {
		r.t.Errorf("%s: want %q pinned files in %s", sql, hits, plan)
	}
}

func TestPinnedFilesOutliveTheDatabaseAndAreNeverStale(t *testing.T) {
	r := newPinRig(t)
	r.check("EXEC DBMS_EXT_TABLE_CACHE.CREATE_CACHE(USER, 't', 'PATH')", "")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.ADD_TABLE(USER, 't')", "")
	r.restart()
	r.server.TakeCounts()
	r.checkPinned("SELECT COUNT(DISTINCT a + b), SUM(n) FROM t", "40000,440000", "2 of 2")
	if sent := r.server.TakeCounts().Bytes; sent > 64<<10 {
		t.Errorf("the server sent %d bytes of a pinned table", sent)
	}
	r.check("EXEC DBMS_EXT_TABLE_CACHE.DISABLE(USER, 't')", "")
	r.checkPinned(sumOfN, "440000", "")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.ENABLE(USER, 't')", "")

	r.putWide("1", 2)
	r.checkPinned(sumOfN, "480000", "1 of 2")
	r.server.Delete(fixtureBucket, "t/day=1/0.parquet")
	r.checkPinned(sumOfN, "400000", "1 of 1")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.VALIDATE(USER, 't')", "")
	r.check("SELECT location FROM user_external_tab_cache_locations", "s3://lake/t/day=2/0.parquet")

	r.server.Intercept(func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if strings.HasSuffix(request.URL.Path, ".parquet") { // Listing is still allowed.
			w.WriteHeader(http.StatusForbidden)
		} else {
			next.ServeHTTP(w, request)
		}
	})
	r.check(sumOfN, "ORA-20403 0.parquet")
}

func TestPinningPartsWithinTheLimit(t *testing.T) {
	r := newPinRig(t)
	const locations = "SELECT SUBSTR(location, 13, 5), cached_columns, cached_size < file_size / 2 FROM user_external_tab_cache_locations"
	r.check("EXEC DBMS_EXT_TABLE_CACHE.SET_USER_PROPERTY('MAX_CACHE_SIZE', 1000000)", "")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.ADD_TABLE(USER, 't')", "ORA-01536 1000000")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.ADD_TABLE(USER, 't', columns => 'nope')", "ORA-00904 NOPE")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.ADD_TABLE(USER, 't', columns => 'n', where_clause => 'day = 2')", "")
	r.check(locations, "day=2,N,TRUE")
	r.checkPinned(sumOfN, "440000", "1 of 2")
	r.checkPinned("SELECT COUNT(DISTINCT a) FROM t", "40000", "")

	r.check("EXEC DBMS_EXT_TABLE_CACHE.SET_USER_PROPERTY('MAX_CACHE_SIZE', 10)", "ORA-01536 holds")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.SET_USER_PROPERTY('MAX_CACHE_SIZE', 1e9)", "")
	r.check(`EXEC DBMS_EXT_TABLE_CACHE.ADD_BY_LIKE(USER, 't', '["%day=1%"]')`, "")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.ADD_LATEST_FILES(USER, 't', INTERVAL '99' YEAR, columns => 'a')", "")
	r.check(locations, "day=1,,FALSE; day=2,A, N,FALSE")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.DROP_FILE(USER, 't', 's3://lake/t/day=1/0.parquet')", "")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.RETIRE_FILES(USER, 't', INTERVAL '99' YEAR)", "")
	r.check("SELECT external_table_name, cached FROM user_external_tab_caches", "T,YES")
	r.check("DROP TABLE t", "")
	r.check("EXEC DBMS_EXT_TABLE_CACHE.DROP_CACHE(USER, 't')", "")
	r.check("SELECT COUNT(*) FROM user_external_tab_caches", "0")
}

func TestPinnedFilesArePrivateAndMayBeDamaged(t *testing.T) {
	r := newPinRig(t)
	const query = "SELECT SUM(a), SUM(b), SUM(n) FROM t"
	want, _ := r.reply(query)
	r.check("EXEC DBMS_EXT_TABLE_CACHE.ADD_TABLE(USER, 't')", "")
	must(t, filepath.Walk(filepath.Join(r.options.CacheDir, "pinned"), func(path string, info fs.FileInfo, err error) error {
		if must(t, err); info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if !strings.HasSuffix(path, ".copy") {
			return nil
		}
		data, err := os.ReadFile(path)
		must(t, err)
		data[len(data)/2]++
		return os.WriteFile(path, data[:len(data)-9], 0o600)
	}))
	r.restart()
	r.check(query, want)
	r.check("EXEC DBMS_EXT_TABLE_CACHE.VALIDATE(USER, 't')", "")
	r.check("SELECT cache_cur_size FROM user_external_tab_caches", "0")
}
