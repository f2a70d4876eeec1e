package bind_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// catalog holds tables by their column lists, and views by their queries.
type catalog map[string]string

func testCatalog() catalog {
	return catalog{
		"EMP":    "id NUMBER, name VARCHAR2(20), boss NUMBER, dept NUMBER, pay NUMBER(7,2), hired DATE, doc JSON",
		"DEPT":   "dept NUMBER, name VARCHAR2(20), code CHAR(3), budget BINARY_DOUBLE",
		"RICH":   "SELECT id, name FROM emp WHERE pay > 100",
		"BROKEN": "SELECT gone FROM emp",
		"LOOP":   "SELECT * FROM loop",
	}
}

func (c catalog) Relation(_ context.Context, ref bind.Reference) (bind.Relation, error) {
	definition, ok := c[ref.Name]
	if !ok {
		return bind.Relation{}, sqlerr.New(sqlerr.NoSuchTable, "table or view %s does not exist", ref.Name)
	}
	if strings.HasPrefix(definition, "SELECT") {
		return bind.Relation{ViewText: definition}, nil
	}
	defs, err := syntax.ParseColumns(definition)
	columns := []source.Column{{Name: source.RowID, Type: types.Of(types.Number), Hidden: true}}
	for _, def := range defs {
		columns = append(columns, source.Column{Name: def.Name.Name, Type: def.Type})
	}
	return bind.Relation{Table: source.Generate(ref.Name, columns, nil)}, err
}

func (c catalog) Names() []string                { return slices.Sorted(maps.Keys(c)) }
func (catalog) Value(string) (types.Value, bool) { return types.Value{}, false }

func (catalog) Sequence(name string) (bind.Sequence, error) {
	return nil, sqlerr.New(sqlerr.InvalidIdentifier, "there is no sequence %s", name)
}

func (catalog) TableFunction(_ context.Context, name string, _ []bind.Argument) (source.Table, error) {
	return nil, sqlerr.New(sqlerr.InvalidIdentifier, "%s: invalid identifier", name)
}

// bindText binds a query, or a change to EMP. Other statements give no plan.
func bindText(ctx context.Context, c catalog, sql string) (*plan.Query, error) {
	statement, err := syntax.Parse(sql)
	env := bind.Env{Catalog: c, Binds: map[string]types.Value{"N": types.NewInt(3)}}
	switch s := statement.(type) {
	case *syntax.Query:
		return bind.Query(ctx, env, s)
	case *syntax.Insert, *syntax.Update, *syntax.Delete, *syntax.Merge:
		emp, _ := c.Relation(ctx, bind.Reference{Name: "EMP"})
		return bind.Change(ctx, env, s, bind.Target{Table: emp.Table, Defaults: []bind.Default{2: {Text: "'nobody'"}}})
	}
	return nil, err
}

// checkPlan returns an error if a node uses a column that nothing gives it.
func checkPlan(q *plan.Query) (err error) {
	need := func(have []*plan.Column, n plan.Node, columns ...*plan.Column) {
		for _, column := range columns {
			if !slices.Contains(have, column) && err == nil {
				err = fmt.Errorf("%T uses %s, which it is not given", n, column.Name)
			}
		}
	}
	seen := map[*plan.Shared]bool{}
	var check func(n plan.Node, outer []*plan.Column)
	check = func(n plan.Node, outer []*plan.Column) {
		have := slices.Clip(outer)
		for _, input := range plan.Inputs(n) {
			if join, ok := n.(*plan.Join); ok && join.Dependent {
				outer = have
			}
			check(*input, outer)
			have = slices.Concat(have, (*input).Output())
		}
		var branches []plan.Branch
		switch n := n.(type) {
		case *plan.RowNumber:
			have = append(have, n.Column)
		case *plan.UnionAll:
			branches = n.Branches
		case *plan.Recursive:
			branches = []plan.Branch{n.Anchor, n.Step}
		case *plan.SharedScan:
			if branches = []plan.Branch{n.Shared.Branch}; !seen[n.Shared] {
				seen[n.Shared] = true
				check(n.Shared.Plan, nil)
			}
		}
		for _, branch := range branches {
			need(branch.Plan.Output(), n, branch.Columns...)
		}
		for _, e := range plan.Exprs(n) {
			need(have, n, plan.AddColumns(nil, *e)...)
		}
	}
	check(q.Root, nil)
	need(q.Root.Output(), nil, q.Columns...)
	return err
}

// headings gives statements that bind, and the name and type of each of their columns.
var headings = [][2]string{
	{`SELECT 1 + 2, 'ab', NULL x, count( * ) "n", :n FROM dual`, "1+2 NUMBER, 'AB' CHAR(2), X NULL, n NUMBER, :N NUMBER"},
	{`SELECT * FROM rich r JOIN dept USING (name)`, "NAME VARCHAR2(20), ID NUMBER, DEPT NUMBER, CODE CHAR(3), BUDGET BINARY_DOUBLE"},
	{`SELECT e.pay, pay * budget v, hired + 1 d, NVL(code, 7) c FROM emp e, dept d WHERE e.dept = d.dept(+)`,
		"PAY NUMBER(7,2), V BINARY_DOUBLE, D DATE, C VARCHAR2"},
	{`SELECT pay, 'a' t FROM emp UNION SELECT budget, code FROM dept ORDER BY 2 FETCH FIRST 5 PERCENT ROWS WITH TIES`, "PAY BINARY_DOUBLE, T VARCHAR2(3)"},
	{`SELECT DECODE(id, 0, NULL, pay) a, COALESCE(NULL, pay, 1d) b, NULLIF(name, 'x') c FROM emp`, "A VARCHAR2, B BINARY_DOUBLE, C VARCHAR2(20)"},
	{`SELECT dept d, (SELECT MAX(name) FROM dept WHERE dept = e.dept) m, GROUPING(dept) g, RANK() OVER (ORDER BY SUM(pay)) r
	  FROM emp e GROUP BY ROLLUP (d) HAVING COUNT(*) > (SELECT COUNT(*) FROM dept WHERE budget > SUM(e.pay)) QUALIFY r < 3`,
		"D NUMBER, M VARCHAR2(20), G NUMBER, R NUMBER"},
	{`SELECT LOCALTIMESTAMP(2) t`, "T TIMESTAMP(2)"},
	{`SELECT MAX(COUNT(*)) n FROM emp GROUP BY dept`, "N NUMBER"},
	{`SELECT DISTINCT dept FROM emp WHERE ROWNUM < 5 AND (id, name) NOT IN (SELECT * FROM rich) ORDER BY dept + 1 LIMIT 2`, "DEPT NUMBER"},
	{`WITH r (n, s) AS (SELECT 1, NULL FROM dual UNION ALL SELECT n + 1, s || 'x' FROM r WHERE n < 5) SELECT * FROM r`, "N NUMBER, S VARCHAR2"},
	{`SELECT LEVEL, PRIOR name p, CONNECT_BY_ROOT id r, SYS_CONNECT_BY_PATH(name, '/') s, CONNECT_BY_ISLEAF l, CONNECT_BY_ISCYCLE c
	  FROM emp START WITH boss IS NULL CONNECT BY NOCYCLE PRIOR id = boss ORDER SIBLINGS BY name`,
		"LEVEL NUMBER, P VARCHAR2(20), R NUMBER, S VARCHAR2, L NUMBER, C NUMBER"},
	{`SELECT n FROM emp e CROSS APPLY (SELECT LEVEL n FROM dual CONNECT BY LEVEL <= e.id)`, "N NUMBER"},
	{`SELECT * FROM (SELECT boss, dept, pay FROM emp) PIVOT (SUM(pay), COUNT(*) n FOR dept IN (1, 2 two))`,
		"BOSS NUMBER, 1 NUMBER, 1_N NUMBER, TWO NUMBER, TWO_N NUMBER"},
	{`SELECT * FROM dept UNPIVOT (v FOR k IN (name, code AS 'c'))`, "DEPT NUMBER, BUDGET BINARY_DOUBLE, K VARCHAR2, V VARCHAR2(20)"},
	{`SELECT j.*, e.doc.a.b FROM emp e, JSON_TABLE(doc, '$' COLUMNS (i FOR ORDINALITY,
	  NESTED '$.a[*]' COLUMNS (a NUMBER PATH '$'), NESTED '$.b[*]' COLUMNS (b EXISTS))) j`, "I NUMBER, A NUMBER, B VARCHAR2, B VARCHAR2"},
	{`SELECT e.id FROM emp e RIGHT JOIN dept d ON e.pay = (SELECT MAX(pay) FROM emp WHERE dept = d.dept AND boss = e.boss)`, "ID NUMBER"},
	{`SELECT * FROM (VALUES (1, 'a'), ((SELECT MAX(id) FROM emp), 'bc')) v (n, s) MINUS ALL SELECT id, name FROM emp`, "N NUMBER, S VARCHAR2(2)"},
	{`DELETE emp WHERE ROWNUM <= 2 AND EXISTS (SELECT 1 FROM dept WHERE dept = emp.dept)`, "ROWID NUMBER"},
}

func TestColumns(t *testing.T) {
	for _, test := range headings {
		q, err := bindText(t.Context(), testCatalog(), test[0])
		if err == nil {
			err = checkPlan(q)
		}
		if err != nil {
			t.Errorf("%s: %v", test[0], err)
			continue
		}
		var got []string
		for i, column := range q.Columns {
			got = append(got, q.Names[i]+" "+column.Typ.String())
		}
		if got := strings.Join(got, ", "); got != test[1] {
			t.Errorf("%s:\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

// faults gives statements with the place of their error between « and », and part of its text.
var faults = [][2]string{
	{`SELECT «nmae» FROM emp`, "ORA-00904: \"NMAE\": invalid identifier\nDid you mean NAME?"},
	{`SELECT «"name"» FROM emp`, "Did you mean NAME?"},
	{`SELECT 1 FROM emp WHERE name = «"Smith"»`, "Text goes in single quotes"},
	{`SELECT «emp.id» FROM emp e`, "No table here is called EMP. There is E."},
	{`SELECT pay * 2 twice FROM emp WHERE «twice» > 1`, "alias of the select list cannot be used in WHERE"},
	{`SELECT «name» FROM emp e, dept d`, "ORA-00918: NAME: column ambiguously specified\nWrite E.NAME or D.NAME."},
	{`SELECT «lenght»(name) FROM emp`, "Did you mean LENGTH?"},
	{`SELECT * FROM «epm»`, "ORA-00942: table or view EPM does not exist\nDid you mean EMP?"},
	{`WITH totals AS (SELECT 1 FROM dual) SELECT * FROM «total»`, "Did you mean TOTALS?"},
	{`SELECT * FROM «broken»`, "ORA-04063: view BROKEN has errors: ORA-00904"},
	{`SELECT * FROM «loop»`, "ORA-01731"},
	{`SELECT «:m» FROM dual`, "ORA-01008"},
	{`SELECT 1 FROM emp WHERE «hired = 5»`, "ORA-00932"},
	{`SELECT «CASE WHEN id > 1 THEN 1 ELSE 'a' END» FROM emp`, "ORA-00932"},
	{`SELECT 1 FROM emp WHERE «name»`, "ORA-00920"},
	{`SELECT «NVL(1)» FROM dual`, "ORA-00909"},
	{`SELECT «INTERVAL '1-12' YEAR TO MONTH» FROM dual`, "ORA-01867"},
	{`SELECT 1 FROM emp WHERE «SUM(pay)» > 1`, "ORA-00934"},
	{`SELECT «name», COUNT(*) FROM emp`, "ORA-00937"},
	{`SELECT SUM(pay) + «pay» FROM emp GROUP BY dept`, "ORA-00979"},
	{`SELECT dept FROM emp GROUP BY dept ORDER BY «pay»`, "ORA-00979"},
	{`SELECT (SELECT 1 FROM dept WHERE budget > «e.pay») FROM emp e GROUP BY dept`, "ORA-00979"},
	{`SELECT «dept», MAX(COUNT(*)) FROM emp GROUP BY dept`, "ORA-00937"},
	{`SELECT MAX(«COUNT(*)») FROM emp`, "ORA-00978"},
	{`SELECT DISTINCT dept FROM emp ORDER BY «pay»`, "ORA-01791"},
	{`SELECT id FROM emp ORDER BY «2»`, "ORA-01785"},
	{`SELECT id a, pay a FROM emp ORDER BY «a»`, "ORA-00960"},
	{`SELECT 1 FROM emp WHERE «RANK() OVER (ORDER BY pay)» = 1`, "QUALIFY"},
	{`SELECT «RANK()» FROM emp`, "ORA-30484"},
	{`SELECT LAG(id) OVER «()» FROM emp`, "ORA-30485"},
	{`SELECT SUM(pay) OVER (ORDER BY name RANGE «1» PRECEDING) FROM emp`, "ORA-30486"},
	{`SELECT «UPPER(DISTINCT name)» FROM emp`, "ORA-30482"},
	{`SELECT PERCENTILE_CONT(«2») WITHIN GROUP (ORDER BY pay) FROM emp`, "ORA-01428"},
	{`SELECT «(SELECT 1, 2 FROM dual)» FROM dual`, "ORA-00913"},
	{`SELECT 1 FROM dual UNION «SELECT 1, 2 FROM dual»`, "ORA-01789"},
	{`SELECT 1, 2 FROM dual UNION SELECT 1, «'2'» FROM dual`, "ORA-01790"},
	{`SELECT 1 FROM emp e, dept d WHERE «e.dept(+) = d.dept(+)»`, "ORA-01468"},
	{`SELECT 1 FROM emp e, dept d WHERE «e.dept(+) = d.dept» AND e.name = d.name(+)`, "ORA-01416"},
	{`SELECT 1 FROM emp e, dept d WHERE «e.dept(+) = d.dept OR e.id = 1»`, "ORA-01719"},
	{`SELECT (SELECT 1 FROM dept CONNECT BY «dept = PRIOR e.id») FROM emp e`, "ORA-03001"},
	{`SELECT «LEVEL» FROM emp`, "ORA-01788"},
	{`WITH r (n) AS (SELECT 1 FROM dual UNION SELECT n FROM «r») SELECT * FROM r`, "ORA-32040"},
	{`WITH r («a», b) AS (SELECT 1 FROM dual) SELECT * FROM r`, "ORA-32038"},
	{`SELECT * FROM emp SAMPLE («100»)`, "ORA-30562"},
	{`INSERT INTO emp (id, name) VALUES «(1)»`, "ORA-00947"},
	{`UPDATE emp SET pay = 1, «pay» = 2`, "ORA-00957"},
	{`MERGE INTO emp e USING dept d ON (e.dept = d.dept) WHEN NOT MATCHED THEN INSERT (id) VALUES («e.id»)`, "ORA-00904"},
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestErrors(t *testing.T) {
	for _, test := range faults {
		sql := unmark.Replace(test[0])
		_, err := bindText(t.Context(), testCatalog(), sql)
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

func TestShortStatementsThatNeedHugePlansAreRefused(t *testing.T) {
	const doublings = 60
	c := testCatalog()
	c["V0"] = "SELECT 1 x FROM dual"
	for i := range doublings {
		c[fmt.Sprint("V", i+1)] = fmt.Sprintf("SELECT x FROM v%d UNION ALL SELECT x FROM v%[1]d --%s", i, strings.Repeat(" ", 1<<14))
	}
	for name, sql := range map[string]string{
		"views":      fmt.Sprint("SELECT * FROM v", doublings),
		"operands":   "SELECT " + strings.Repeat("NULLIF(", doublings) + "id" + strings.Repeat(", 1)", doublings) + " FROM emp",
		"columns":    strings.Repeat("SELECT t.*, t.* FROM (", doublings) + "SELECT 1 FROM dual" + strings.Repeat(") t", doublings),
		"joins":      "SELECT 1 FROM dual" + strings.Repeat(", dual CROSS JOIN dual", 128),
		"join chain": "SELECT 1 FROM dual" + strings.Repeat(" CROSS JOIN dual", 256),
		"subqueries": "SELECT 1" + strings.Repeat(", (SELECT 1)", 256),
		"cube":       "SELECT 1 FROM emp GROUP BY CUBE (id" + strings.Repeat(", id", doublings) + ")",
	} {
		_, err := bindText(t.Context(), c, sql)
		if err == nil || !strings.Contains(err.Error(), "at most") && !strings.Contains(err.Error(), "too complex") {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}

func TestCancellationStopsBinding(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := bindText(ctx, testCatalog(), "SELECT 1 FROM emp WHERE id IN (0"+strings.Repeat(", 1", 1000)+")")
	if err == nil || sqlerr.From(err).Code != sqlerr.Cancelled {
		t.Errorf("got %v, want ORA-01013", err)
	}
}

func BenchmarkInsert(b *testing.B) {
	c := testCatalog()
	emp, _ := c.Relation(b.Context(), bind.Reference{Name: "EMP"})
	for b.Loop() {
		s, err := syntax.Parse("INSERT INTO emp (id, name, pay, hired) VALUES (7, 'Ada', 1200.5, DATE '2024-01-05')")
		if err == nil {
			_, err = bind.Change(b.Context(), bind.Env{Catalog: c}, s, bind.Target{Table: emp.Table})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
