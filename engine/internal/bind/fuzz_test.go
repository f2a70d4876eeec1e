package bind_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func seeds() []string {
	statements := []string{
		`UPDATE emp e SET (name, pay) = (SELECT name, budget FROM dept WHERE dept = e.dept), boss = DEFAULT, id = ROWNUM WHERE id > ALL (1, 2)`,
		`INSERT INTO emp (id, pay) VALUES (1, (SELECT MAX(pay) FROM emp)), (2, DEFAULT)`,
		`MERGE INTO emp e USING dept d ON (e.dept = d.dept) WHEN MATCHED THEN UPDATE SET pay = (SELECT 1 FROM dual) WHERE id > 1
		 DELETE WHERE pay > 5 WHEN NOT MATCHED THEN INSERT (id) VALUES (d.dept) WHERE budget IS NOT NAN`,
		`SELECT LISTAGG(DISTINCT name, ',') WITHIN GROUP (ORDER BY name), MAX(pay) KEEP (DENSE_RANK LAST ORDER BY id) FILTER (WHERE id > 1)
		 FROM emp GROUP BY GROUPING SETS ((dept, boss), CUBE (id), ())`,
		`SELECT CASE TRUNC(DBMS_RANDOM.VALUE(0, 2)) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END c, SUM(pay) OVER (w RANGE INTERVAL '1' DAY PRECEDING)
		 FROM emp NATURAL FULL JOIN dept WHERE name LIKE 'a%' AND id BETWEEN 1 AND :n WINDOW w AS (ORDER BY hired DESC) ORDER BY c`,
		`WITH r (id, n) AS (SELECT id, 1 FROM emp UNION ALL SELECT e.id, n + 1 FROM r JOIN emp e ON boss = r.id)
		 SEARCH DEPTH FIRST BY id DESC SET o CYCLE id SET c TO 'Y' DEFAULT 'N' SELECT * FROM r`,
		`SELECT REGR_R2(pay, id) OVER (), dept FROM emp PARTITION BY (dept) RIGHT JOIN TABLE(sys.odcinumberlist(1, 2)) ON id = column_value`,
		`SELECT JSON_OBJECTAGG(name VALUE (hired - SYSDATE) DAY TO SECOND) FROM emp GROUP BY dept`,
		`SELECT id, COUNT(*) FROM emp e, LATERAL (WITH d AS (SELECT * FROM dept WHERE dept = e.dept) SELECT d.code FROM d, d x) GROUP BY ALL`,
		`SELECT ROWNUM, d.code FROM emp e, dept d WHERE e.dept = d.dept AND LEVEL > 1 START WITH id IN (SELECT id FROM rich) CONNECT BY boss = PRIOR id`,
	}
	for _, test := range slices.Concat(headings, faults) {
		statements = append(statements, unmark.Replace(test[0]))
	}
	return statements
}

// checkAnyText requires of any text either a sound plan, or a user's error with a place in it.
func checkAnyText(t *testing.T, sql string) {
	defer func() {
		if r := recover(); r != nil {
			t.Errorf("%s: panic: %v", sql, r)
		}
	}()
	q, err := bindText(t.Context(), testCatalog(), sql)
	if err != nil {
		if e := sqlerr.From(err); e.Code == sqlerr.Internal || e.Span.Start > e.Span.End || e.Span.End > len(sql) {
			t.Errorf("%s: %v at %v", sql, err, e.Span)
		}
	} else if q != nil {
		if err := checkPlan(q); err != nil {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

// splice replaces a run of tokens in one statement by a run from another, again and again. Far
// more of the results parse than if bytes were changed.
func splice(random *rand.Rand, statements [][]string) string {
	run := func(tokens []string, longest int) (from, to int) {
		from = random.IntN(len(tokens) + 1)
		return from, min(from+random.IntN(longest), len(tokens))
	}
	tokens := statements[random.IntN(len(statements))]
	for range 1 + random.IntN(2) {
		donor := statements[random.IntN(len(statements))]
		from, to := run(tokens, 4)
		start, end := run(donor, 12)
		tokens = slices.Concat(tokens[:from], donor[start:end], tokens[to:])
	}
	return strings.Join(tokens, " ")
}

func tokenized(statements []string) (all [][]string) {
	for _, sql := range statements {
		var tokens []string
		for token := range syntax.Tokens(sql) {
			tokens = append(tokens, sql[token.Start:token.End])
		}
		all = append(all, tokens)
	}
	return all
}

func FuzzText(f *testing.F) {
	for _, sql := range seeds() {
		f.Add(sql)
	}
	f.Fuzz(checkAnyText)
}

func FuzzSplices(f *testing.F) {
	statements := tokenized(seeds())
	for seed := range uint64(10) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for range 1000 {
			checkAnyText(t, splice(random, statements))
		}
	})
}
