package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine"
)

// With batches of two rows, each of these partitions is computed in many pieces.
func TestPiecesOfAPartitionAgreeWithTheWhole(t *testing.T) {
	const table = `CREATE TABLE t AS SELECT LEVEL n, CASE WHEN MOD(LEVEL, 4) > 0 THEN 0 ELSE MOD(LEVEL * 7, 29) END part,
		NULLIF(MOD(LEVEL * 37, 41), 3) k, CASE WHEN MOD(LEVEL, 5) > 0 THEN MOD(LEVEL * 13, 50) END x, LEVEL / 7 wide,
		TO_BINARY_DOUBLE(NULLIF(MOD(LEVEL * 11, 64), 9)) / 4 f, CASE WHEN MOD(LEVEL, 3) > 0 THEN 's' || MOD(LEVEL * 17, 23) END s
		FROM dual CONNECT BY LEVEL <= 240`
	whole, inPieces := newRig(t, engine.Settings{}, false).session, newRig(t, engine.Settings{BatchRows: 2, Workers: 3}, false).session
	for _, session := range []*engine.Session{whole, inPieces} {
		_, err := session.Execute(t.Context(), table, nil)
		must(t, err)
	}
	unframed := []string{
		"ROW_NUMBER()", "RANK()", "DENSE_RANK()", "PERCENT_RANK()", "CUME_DIST()", "NTILE(7)", "NTILE(500)",
		"LAG(s)", "LEAD(x, 20, -1)", "LAG(x, MOD(n, 30), n)", "LAG(s IGNORE NULLS, 2)",
	}
	framed := []string{
		"COUNT(x)", "SUM(x)", "AVG(wide)", "SUM(f)", "VAR_POP(f)", "MIN(s)", "MAX(x)",
		"FIRST_VALUE(s IGNORE NULLS)", "LAST_VALUE(x)", "NTH_VALUE(s, 3)",
	}
	starts := []string{"UNBOUNDED PRECEDING", "30 PRECEDING", "2 PRECEDING", "MOD(n, 9) PRECEDING", "CURRENT ROW"}
	ends := []string{"CURRENT ROW", "1 FOLLOWING", "25 FOLLOWING", "MOD(n, 40) FOLLOWING", "UNBOUNDED FOLLOWING"}
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 3))
		oneOf := func(choices ...string) string { return choices[r.IntN(len(choices))] }
		partition := oneOf("", "PARTITION BY part")
		order := partition + " ORDER BY k" + oneOf("", " DESC", " NULLS FIRST")
		query := fmt.Sprintf("SELECT n, %s OVER (%s), %s OVER (%[2]s %[4]s BETWEEN %s AND %s), %s OVER (%s) FROM t",
			oneOf(unframed...), order, oneOf(framed...), oneOf("ROWS", "RANGE", "GROUPS"), oneOf(starts...), oneOf(ends...),
			oneOf("MEDIAN(x)", "RATIO_TO_REPORT(x)", "COUNT(DISTINCT s)"), partition)
		if seed%10 == 0 {
			query = fmt.Sprintf("SELECT * FROM (SELECT n, RANK() OVER (%s) place FROM t) WHERE place <= %d", order, 1+r.IntN(60))
		}
		want, err := rowsInOrder(t, whole, query)
		must(t, err)
		if got, err := rowsInOrder(t, inPieces, query); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\ngives other rows in pieces (%v)", query, err)
		}
	}
}

// Each call has a closed form over the numbers from 0, which is the same for every row.
func TestLongPartitionsAndGroupsGiveTheirClosedForms(t *testing.T) {
	session := digitsSession(t)
	for call, want := range map[string]string{
		"SUM(n) OVER (ORDER BY n) - n * (n + 1) / 2":                                                                 "0",
		"SUM(TO_BINARY_DOUBLE(n)) OVER (ORDER BY n DESC ROWS UNBOUNDED PRECEDING) + n * (n - 1) / 2":                 "1953093750",
		"COUNT(s) OVER (ORDER BY n) - n + FLOOR(n / 11)":                                                             "0",
		"MIN(n) OVER (ORDER BY n RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) - n":                             "0",
		"LAG('n' || (n + 1), 1, 'n0') OVER (ORDER BY n) = 'n' || n":                                                  "TRUE",
		"LEAD(q, 1, 62500 / 7) OVER (ORDER BY q) = (n + 1) / 7":                                                      "TRUE",
		"RANK() OVER (ORDER BY 'a long prefix ' || MOD(n, 2) || ' in common', n) - FLOOR(n / 2) - MOD(n, 2) * 31250": "1",
		"PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY n DESC) OVER (PARTITION BY FLOOR(n / 62500))":                  "46875",
		"MAX(n) KEEP (DENSE_RANK FIRST ORDER BY FLOOR(n / 100)) OVER ()":                                             "99",
	} {
		rows, err := rowsInOrder(t, session, "SELECT DISTINCT "+call+" FROM BIG")
		if got := strings.Join(rows[:min(3, len(rows))], ""); err != nil || got != want+"|" {
			t.Errorf("%s gave %s, %v; want only %s", call, got, err, want)
		}
	}
}
