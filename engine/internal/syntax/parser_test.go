package syntax

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// show writes a tree without its places, empty fields and the wrappers of names and literals.
func show(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case Ident:
		return node.Name
	case *Literal:
		return node.Text
	case fmt.Stringer:
		return node.String()
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return show(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, show(v.Index(i)))
		}
		return strings.Join(parts, ",")
	case reflect.Struct:
		for field, value := range v.Fields() {
			if value.Kind() == reflect.Bool && value.Bool() {
				parts = append(parts, field.Name)
			} else if field.Name != "Place" && field.Name != "Label" && !value.IsZero() {
				parts = append(parts, show(value))
			}
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(v)
}

var trees = [][2]string{
	{`SELECT 1 || 2 + 3 * -4`, `(+ (|| 1 2) (* 3 (- 4)))`},
	{`SELECT NOT a = 1 AND b OR c != 2 OR d > = 3`, `(OR (AND (NOT (= A 1)),B),(<> C 2),(>= D 3))`},
	{`SELECT a NOT BETWEEN 1 AND 2 AND PRIOR b = c(+)`, `(AND (NOT (A 1 2)),(= (PRIOR B) (C OuterJoin)))`},
	{`SELECT 'it''s', q'{a'b}', nq'éxé', "a b", 1.e3, .5d, 1e`, `it's,a'b,x,a b,1.e3,.5,(1 E)`},
	{`SELECT ((SELECT 1) + 1), ((SELECT 1) UNION (SELECT 2))`, `(+ 1 1),(UNION 1,2)`},
	{`SELECT 1 UNION SELECT 2 UNION SELECT 3 EXCEPT ALL SELECT 4`, `(MINUS All (UNION 1,2,3),4)`},
	{`SELECT date, size limit FROM t LIMIT 5`, `((DATE,(SIZE LIMIT) T) 5)`},
	{`SELECT /*+ LEADING(a "b") FULL(t) oops( */ 1`, `((LEADING A,b),(FULL T),OOPS 1)`},
	{`SELECT TRIM(LEADING 'x' FROM s), EXTRACT(year FROM d)`, `(LTRIM S,x),(EXTRACT YEAR,D)`},
	{`SELECT JSON_OBJECT(KEY 'a' VALUE 1, 'b':c, t.Dd)`, `(JSON_OBJECT a,1,b,C,Dd,T,DD ())`},
	{`SELECT * FROM t AS OF TIMESTAMP '2024-01-05 00:00:00' x, f.g(a => :v)`, `(() ((T 2024-01-05 00:00:00) X),(F,G (A V)))`},
	{`CREATE TABLE t (a INT DEFAULT 1 + 1 NOT NULL PRIMARY KEY, CONSTRAINT u UNIQUE (a)) NOLOGGING COMPRESS FOR QUERY PARALLEL 2;`,
		`(T (A NUMBER(38) NotNull (+ 1 1) 1 + 1) (Primary A),(U A) QUERY HIGH 2)`},
	{`CREATE OR REPLACE TABLE t (PRIMARY KEY (a)) ROW STORE COMPRESS ADVANCED AS SELECT 1 a`, `(T OrReplace (Primary A) ADVANCED (1 A))`},
	{`CREATE VIEW s.v (a) AS SELECT 1 /* end */`, `((S V) A 1 SELECT 1)`},
	{`CREATE UNIQUE INDEX IF NOT EXISTS i ON t (a DESC, b)`, `(I T Unique IfNotExists A,B)`},
	{`DROP TABLE IF EXISTS t CASCADE CONSTRAINTS PURGE`, `(TABLE T IfExists Cascade)`},
	{`ALTER TABLE t ADD (a TIMESTAMP(3) WITH TIME ZONE, b VARCHAR2(5 CHAR))`, `(T (A TIMESTAMP(3) WITH TIME ZONE),(B VARCHAR2(5)))`},
	{`ALTER TABLE t DROP (a, b)`, `(T A,B)`},
	{`ALTER TABLE t NOPARALLEL`, `(T 1)`},
	{`ALTER SESSION SET a = 'x' b = all`, `(A x),(B ALL)`},
	{`ALTER SESSION FORCE PARALLEL QUERY PARALLEL 4`, `(PARALLEL_QUERY 4)`},
	{`EXPLAIN PLAN SET STATEMENT_ID = 'q' FOR DELETE t x WHERE a`, `(q ((T X) A))`},
	{`INSERT INTO t (SELECT 1)`, `(T 1)`},
	{`INSERT ALL INTO t (a) VALUES (1) INTO t (a) VALUES (2) SELECT 1 FROM dual`, `(T A 1,2)`},
	{`SELECT 1 FROM a JOIN b JOIN c ON x ON y`, `(1 (A (B C X) Y))`},
	{`EXEC :uri := 'x'`, `(URI ToBind x)`},
	{"DECLARE n NUMBER := 1; BEGIN NULL; p.q(n, b => TRUE); r; END;\n/", `((N NUMBER 1) (P,Q N,(B TRUE)),R)`},
}

func TestTrees(t *testing.T) {
	for _, test := range trees {
		statement, err := Parse(test[0])
		if err != nil {
			t.Errorf("%s: %v", test[0], err)
		} else if got := show(reflect.ValueOf(statement)); got != test[1] {
			t.Errorf("%s:\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

// faults gives statements with the place of their error between « and », and part of its text.
var faults = [][2]string{
	{`«SELEC» 1`, "ORA-00900: invalid SQL statement: found SELEC\nDid you mean SELECT?"},
	{`SELECT a «FORM» t`, "ORA-00923: FROM keyword not found where expected: found FORM\nDid you mean FROM?"},
	{`SELECT * «FORM» t`, "Did you mean FROM?"},
	{`SELECT a FROM t «WERE» a = 1`, "Did you mean WHERE?"},
	{`SELECT a FROM orders b «c»`, "ORA-00933"},
	{`SELECT a FROM t ORDER BY a «WHERE» b`, "in the order FROM, WHERE"},
	{`SELECT a, «FROM» t`, "ORA-00936"},
	{`SELECT (1 «FROM» t`, "ORA-00907"},
	{`SELECT 1 «+»`, "ORA-00936: missing expression: found the end of the statement"},
	{`SELECT 1 FROM t «SELECT» 2`, "End each statement with a semicolon."},
	{`SELECT 1 AS «order» FROM t`, `it needs quotes: "ORDER"`},
	{`SELECT * FROM «'a.parquet'»`, "%create_external"},
	{`SELECT 1 FROM t GROUP «a»`, "ORA-00924"},
	{`SELECT «'»secret`, "ORA-01756"},
	{`SELECT 5 «%» 2`, "MOD(a, b)"},
	{`SELECT «‘»a’`, "curly quotes"},
	{`SELECT «""»`, "ORA-01741"},
	{`CREATE TABLE t (a «NUMBR»)`, "ORA-00902: invalid datatype: found NUMBR\nDid you mean NUMBER?"},
	{`CREATE TABLE t (a NUMBER(«39»))`, "ORA-01727"},
	{`BEGIN p «END»;`, "PLS-00103"},
	{`ALTER «SEQUENCE» s CYCLE`, "ORA-03001: unimplemented feature: ALTER SEQUENCE"},
	{`CREATE TABLE t (a INT REFERENCES u «ON» DELETE CASCADE)`, "ORA-03001: unimplemented feature: ON DELETE"},
	{`SELECT * FROM t «MATCH_RECOGNIZE» (x)`, "ORA-03001"},
	{`SELECT * FROM t «MODEL» DIMENSION BY (a)`, "ORA-03001"},
	{`SELECT * FROM t «FOR» UPDATE`, "ORA-03001"},
	{`SELECT * FROM t«@»remote`, "ORA-03001"},
	{`INSERT «ALL» INTO t VALUES (1) INTO u VALUES (2) SELECT * FROM dual`, "ORA-03001"},
	{`BEGIN «FOR» i IN 1..3 LOOP NULL; END LOOP; END;`, "ORA-03001"},
	{`«SET» AUTOCOMMIT ON`, "ORA-03001"},
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestErrors(t *testing.T) {
	for _, test := range faults {
		sql := unmark.Replace(test[0])
		_, err := Parse(sql)
		if err == nil {
			t.Errorf("%s: no error", sql)
			continue
		}
		at := sqlerr.From(err).Span
		if got := sql[:at.Start] + "«" + sql[at.Start:at.End] + "»" + sql[at.End:]; got != test[0] || !strings.Contains(err.Error(), test[1]) {
			t.Errorf(" got %s: %v\nwant %s: %s", got, err, test[0], test[1])
		}
	}
}

func TestErrorsNeverQuoteText(t *testing.T) {
	for _, sql := range []string{`EXEC p(a => 'x' 'hunter2')`, `EXEC p('hunter2`, `EXEC p(1 "hunter2")`, `'hunter2'`, `SELECT * FROM 'hunter2'`} {
		if _, err := Parse(sql); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", sql, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, test := range []struct {
		head, open, core, close string
		accepted, refused       int
	}{
		{"SELECT ", "(", "1", ")", 1000, MaxDepth},
		{"SELECT ", "- ", "1", "", 1000, MaxDepth},
		{"SELECT ", "", "1", "+1", 3000, MaxDepth},
		{"SELECT ", "CASE WHEN a THEN ", "1", " END", 1000, MaxDepth},
		{"SELECT ", "", "a", " OR a", 10_000, MaxTokens / 2},
		{"SELECT 1", "", "", " MINUS SELECT 1", 1000, MaxDepth},
		{"SELECT * FROM t", "", "", " CROSS JOIN t", 1000, MaxDepth},
		{"", "SELECT * FROM (", "SELECT 1", ")", MaxQueryDepth - 1, MaxQueryDepth},
		{"SELECT 1 --", "", "", "x", 1 << 10, MaxStatementBytes},
		{"SELECT ", "", "", "x", MaxNameBytes, MaxNameBytes + 1},
	} {
		parse := func(n int) error {
			_, err := Parse(test.head + strings.Repeat(test.open, n) + test.core + strings.Repeat(test.close, n))
			return err
		}
		if err := parse(test.accepted); err != nil {
			t.Errorf("%+v: %v", test, err)
		}
		if err := parse(test.refused); !sqlerr.Is(err, nestedTooDeeply) && !sqlerr.Is(err, tooLarge) && !sqlerr.Is(err, nameTooLong) {
			t.Errorf("%+v: got %v, want a refusal", test, err)
		}
	}
}

func TestQuotedNamesReadBack(t *testing.T) {
	for name, want := range map[string]string{"A$1": "A$1", "ÅR": "ÅR", "a": `"a"`, "1A": `"1A"`, "FROM": `"FROM"`, `A"B`: `"A""B"`} {
		got := QuoteName(name)
		if read, err := ParseName(got); got != want || err != nil || read.Name != name {
			t.Errorf("%s is quoted as %s, and read as %s, %v; want %s", name, got, read.Name, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range slices.Concat(trees, faults) {
		f.Add(unmark.Replace(test[0]))
	}
	f.Fuzz(func(t *testing.T, sql string) {
		statement, err := Parse(sql)
		var at sqlerr.Span
		if err == nil {
			at = statement.Span()
		} else {
			at = sqlerr.From(err).Span
		}
		if at.Start > at.End || at.End > len(sql) {
			t.Errorf("%q: the span %v is not in the text", sql, at)
		}
	})
}
