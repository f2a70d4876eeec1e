package engine_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/types"
)

func BenchmarkKeyLookupInTenMillionRows(b *testing.B) {
	const rows, scatter = 10_000_000, 7_654_321 // The keys are in no order, so bounds are no help.
	s := newSession(b, engine.Options{Dir: b.TempDir()})
	run(b, s, fmt.Sprintf(`CREATE TABLE t (PRIMARY KEY (id)) AS
		WITH d AS (SELECT LEVEL - 1 AS n FROM dual CONNECT BY LEVEL <= 10000)
		SELECT MOD((a.n * 10000 + b.n) * %d, %d) AS id, 'name ' || b.n AS name FROM d a, d b WHERE a.n < 1000`, scatter, rows))
	run(b, s, "SELECT name FROM t WHERE id = 5000000") // Any part of the index that is not built yet is built here.
	random := rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		s.Bind("id", types.NewInt(random.Int64N(rows)))
		if found := run(b, s, "SELECT name FROM t WHERE id = :id"); len(found) != 1 {
			b.Fatalf("found %v", found)
		}
	}
}

func BenchmarkTenThousandInsertsAndACommit(b *testing.B) {
	s := newSession(b, engine.Options{Dir: b.TempDir()})
	for b.Loop() {
		run(b, s, "CREATE OR REPLACE TABLE t (id NUMBER PRIMARY KEY, name VARCHAR2(30) NOT NULL, amount NUMBER(9,2), day DATE)")
		for i := range 10_000 {
			run(b, s, fmt.Sprintf("INSERT INTO t VALUES (%d, 'name %d', %d.25, DATE '2024-01-05')", i*7919%10_007, i, i))
		}
		run(b, s, "COMMIT")
	}
}
