package lake

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// withdraw refuses to read, but not to list, the keys with a prefix.
func (f *fixture) withdraw(prefix string) {
	f.server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Query().Has("list-type") || !strings.HasPrefix(r.URL.Path, "/b/"+prefix) {
			next.ServeHTTP(w, r)
		} else {
			objstoretest.Refusing(http.StatusForbidden, "AccessDenied")(w, r, next)
		}
	})
}

func (f *fixture) expectRefusal(def *Definition, key string) {
	f.Helper()
	for range 2 {
		_, _, err := f.scan(f.table(def), source.Request{})
		f.expectError(err, "ORA-20403", key)
	}
}

func newFixtureOfTwoFiles(t *testing.T) *fixture {
	f := newFixture(t)
	f.put("t/a/1.parquet", col("id", 1))
	f.put("t/b/2.parquet", col("id", 2))
	return f
}

func TestNextStatementNoticesThatATableIsForbidden(t *testing.T) {
	for name, draft := range map[string]func(*fixture) Definition{
		"folder":   func(f *fixture) Definition { return f.draft("s3://b/t/*", "", "") },
		"two URIs": func(f *fixture) Definition { return f.draft("s3://b/t/a/,s3://b/t/b/", "", "") },
		"named":    func(f *fixture) Definition { return f.draft("s3://b/t/a/1.parquet,s3://b/t/b/2.parquet", "", "") },
		"partitioned": func(f *fixture) Definition {
			def := f.draft("", "", "id NUMBER")
			def.PartitionBy, def.Ranged = []string{"ID"}, true
			def.Partitions = []Partition{{Name: "A", URIs: "s3://b/t/a/", Below: "2"}, {Name: "B", URIs: "s3://b/t/b/"}}
			return def
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixtureOfTwoFiles(t)
			def := f.define(draft(f))
			f.expect(def, "1 2")
			f.server.TakeCounts()
			if f.expect(def, "1 2"); name != "named" && f.server.TakeCounts().Gets != 3 {
				t.Error("three repeats did not make one read each")
			}
			f.withdraw("t/")
			f.expectRefusal(def, ".parquet")
			renamed := *def
			renamed.Name = "OTHER"
			f.expectRefusal(&renamed, ".parquet")
		})
	}
}

func TestDeletedFileProvesNoPermission(t *testing.T) {
	f := newFixtureOfTwoFiles(t)
	def := f.define(f.draft("s3://b/t/*", "", ""))
	f.expect(def, "1 2")
	f.server.Delete("b", "t/a/1.parquet")
	f.withdraw("t/b/")
	f.expectRefusal(def, "2.parquet")
}

func TestForbiddenFileFailsOnlyTheStatementsThatNeedIt(t *testing.T) {
	f := newFixture(t)
	f.put("t/k=a/1.parquet", col("id", 1))
	f.put("t/k=b/2.parquet", col("id", 2))
	def := f.define(f.draft("s3://b/t/*", `{"type":"parquet","implicit_partition_type":"hive"}`, ""))
	f.expect(def, "1,a 2,b")
	f.withdraw("t/k=a/")
	f.expectRefusal(def, "1.parquet")
	f.expect(def, "2,b", equals(1, "b"))
}

func TestEachFileIsAskedForWhenItsPermitRunsOut(t *testing.T) {
	f, now := newFixtureOfTwoFiles(t), time.Now()
	f.now = func() time.Time { return now }
	def := f.define(f.draft("s3://b/t/*", "", ""))
	f.expect(def, "1 2")
	f.server.TakeCounts()
	now = now.Add(permitLife)
	if f.expect(def, "1 2"); f.server.TakeCounts().Gets != 3+2 {
		t.Error("three repeats did not ask once for each file, and once each for the table")
	}
	f.withdraw("t/b/")
	now = now.Add(permitLife)
	f.expectRefusal(def, "2.parquet")
}
