package sqlgen

import (
	"fmt"
	"slices"
)

// scope is the columns that an expression may use.
type scope struct{ own, outer []column }

func (s scope) all() []column { return slices.Concat(s.outer, s.own) }

// column returns one of the columns of a kind, or else a literal.
func (g *generator) column(columns []column, k kind) string {
	for _, i := range g.Perm(len(columns)) {
		if columns[i].kind == k {
			return columns[i].name
		}
	}
	return g.literal(k)
}

// value returns an expression with no subquery at its top.
func (g *generator) value(s scope, k kind) string {
	switch g.IntN(16) {
	case 0:
		return g.literal(k)
	case 1:
		return g.column(s.all(), k)
	case 2:
		return fmt.Sprintf("COALESCE(%s, %s)", g.value(s, k), g.value(s, k))
	case 3:
		return fmt.Sprintf("CASE WHEN %s THEN %s%s END", g.test(s), g.value(s, k), g.pick("", " ELSE "+g.literal(k)))
	case 4, 5:
		switch k {
		case number:
			return fmt.Sprintf("(%s %s %s)", g.value(s, k), g.pick("+", "-"), g.value(s, k))
		case text:
			return fmt.Sprintf(g.pick("UPPER(%s)", "SUBSTR(%s, 1, 1)"), g.value(s, k))
		}
	case 6:
		if k == number {
			return g.pick("LENGTH("+g.column(s.own, text)+")", "EXTRACT(MONTH FROM "+g.column(s.own, date)+")", "ABS("+g.value(s, k)+")")
		}
	}
	return g.column(s.own, k)
}

func (g *generator) operator() string { return g.pick("=", "=", "=", "<>", "<", "<=", ">", ">=") }

// test returns a simple predicate.
func (g *generator) test(s scope) string {
	k, not := g.kind(), g.pick("", "", "NOT ")
	subject := g.column(s.own, k)
	switch g.IntN(10) {
	case 0:
		return fmt.Sprintf("%s IS %sNULL", subject, not)
	case 1:
		return fmt.Sprintf("%s %sIN (%s, %s)", subject, not, g.literal(k), g.orNull(g.literal(k)))
	case 2:
		return fmt.Sprintf("%s %sBETWEEN %s AND %s", subject, not, g.literal(k), g.value(s, k))
	case 3:
		return fmt.Sprintf("%s %sLIKE %s", g.column(s.own, text), not, g.pick("'a%'", "'ab'", "'%b'", "'a_%'", "'a%c'"))
	case 4:
		if g.dialect == Lakebook && k == date {
			return fmt.Sprintf("TRUNC(%s, %s) %s %s", subject, g.pick("'MM'", "'YYYY'"), g.operator(), g.literal(k))
		}
		return fmt.Sprintf("EXTRACT(YEAR FROM %s) %s 2024", g.column(s.own, date), g.operator())
	case 5, 6:
		return fmt.Sprintf("%s %s %s", g.value(s, k), g.operator(), g.value(s, k))
	}
	return fmt.Sprintf("%s %s %s", subject, g.operator(), g.literal(k))
}

// link returns a predicate that relates two sets of columns, most often by equality.
func (g *generator) link(a, b []column) string {
	k := g.kind()
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("%s %s %s", g.column(a, k), g.operator(), g.column(b, k))
	case 2:
		return fmt.Sprintf("%s %sBETWEEN %s AND %s", g.column(a, k), g.pick("", "", "NOT "), g.column(b, k), g.value(scope{own: b}, k))
	case 1:
		return fmt.Sprintf("%s = %s", g.value(scope{own: a}, k), g.value(scope{own: b}, k))
	}
	return g.column(a, k) + " = " + g.column(b, k)
}

func (g *generator) predicate(s scope) string {
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("(%s OR %s)", g.predicate(s), g.predicate(s))
	case 1:
		return fmt.Sprintf("NOT (%s AND %s)", g.predicate(s), g.test(s))
	case 2:
		common := g.pick(g.test(s)+" AND ", "")
		return fmt.Sprintf("(%s%s AND %s OR %[1]s%[4]s AND %s)", common, g.test(s), g.test(s), g.test(s), g.test(s))
	case 3, 4, 5, 6, 7:
		if g.spend() {
			return g.subqueryTest(s)
		}
	}
	return g.test(s)
}

func (g *generator) subqueryTest(s scope) string {
	k, not := g.kind(), g.pick("", "NOT ")
	switch g.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("%sEXISTS (%s)", not, g.query(s.all(), g.kinds()))
	case 2, 3:
		return fmt.Sprintf("%s %sIN (%s)", g.value(s, k), not, g.query(s.all(), []kind{k}))
	case 4:
		return fmt.Sprintf("%s %s %s (%s)", g.value(s, k), g.operator(), g.pick("ANY", "ALL"), g.query(s.all(), []kind{k}))
	case 5:
		if g.dialect == Lakebook {
			return fmt.Sprintf("(%s, %s) %sIN (%s)", g.value(s, number), g.value(s, k), not, g.query(s.all(), []kind{number, k}))
		}
	}
	return fmt.Sprintf("%s %s %s", g.value(s, k), g.operator(), g.scalar(s, k))
}

// scalar returns a subquery with at most one row.
func (g *generator) scalar(s scope, k kind) string {
	switch g.IntN(5) {
	case 0:
		alias := g.name("t")
		row := scope{qualified(alias, g.tables[0].columns), s.all()}
		return fmt.Sprintf("(SELECT %s FROM keyed %s WHERE %[2]s.id = %s)", g.value(row, k), alias, g.value(s, number))
	case 1:
		return fmt.Sprintf("(%s ORDER BY 1%s FETCH FIRST 1 ROWS ONLY)", g.plain(s.all(), []kind{k}), g.direction())
	}
	from, inner := g.source(s.all())
	return fmt.Sprintf("(SELECT %s %s%s)", g.aggregate(inner, k), from, g.pick("", "", "", " HAVING COUNT(*) <> 1"))
}

// aggregate returns a call whose argument uses no outer column, which would make it the outer query's.
func (g *generator) aggregate(s scope, k kind) string {
	own := scope{own: s.own}
	if k != number {
		return fmt.Sprintf("%s(%s)", g.pick("MIN", "MAX"), g.value(own, k))
	}
	switch g.IntN(8) {
	case 3:
		if g.dialect == Lakebook {
			value := g.value(own, k)
			return g.pick("MEDIAN("+value+")", "ROUND(VARIANCE("+value+"), 4)", "TO_NUMBER(MAX(TO_BINARY_DOUBLE("+value+")))",
				"MAX("+value+") KEEP (DENSE_RANK LAST "+g.orderByAll(s.own[:1])+")")
		}
	case 0:
		return "COUNT(*)"
	case 1:
		return fmt.Sprintf("COUNT(%s%s)", g.pick("", "DISTINCT "), g.value(own, g.kind()))
	case 2:
		return fmt.Sprintf("FLOOR(AVG(%s))", g.value(own, k))
	}
	return fmt.Sprintf("%s%s)", g.pick("SUM(", "SUM(", "SUM(DISTINCT ", "MIN(", "MAX("), g.value(own, k))
}

func (g *generator) direction() string {
	return g.pick("", " DESC") + g.pick(" NULLS FIRST", " NULLS LAST")
}

func (g *generator) orderByAll(columns []column) string {
	shuffled := slices.Clone(columns)
	g.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return "ORDER BY " + list(shuffled, func(c column) string { return c.name + g.direction() })
}

// analytic returns a numeric call. Where ties would make it arbitrary, it orders by every column.
func (g *generator) analytic(s scope) string {
	partition := g.pick("", "PARTITION BY "+g.column(s.own, g.kind())+" ")
	value, key := g.column(s.own, number), "ORDER BY "+g.column(s.own, number)+g.direction()
	total := fmt.Sprintf("%s(%s)", g.pick("SUM", "COUNT", "MIN", "MAX"), value)
	call, order := total, ""
	switch g.IntN(7) {
	case 0:
		call, order = "ROW_NUMBER()", g.orderByAll(s.own)
	case 1:
		call, order = g.pick("RANK()", "DENSE_RANK()"), key
	case 2:
		call, order = g.pick("LAG("+value+")", "LEAD("+value+", 2, 0)", "FIRST_VALUE("+value+")", "NTILE(3)"), g.orderByAll(s.own)
	case 3:
		order = key
	case 4:
		order = g.orderByAll(s.own) + " ROWS " + g.frame()
	case 5:
		order = key + " RANGE " + g.frame()
	}
	return fmt.Sprintf("%s OVER (%s%s)", call, partition, order)
}

func (g *generator) frame() string {
	return fmt.Sprintf("BETWEEN %s AND %s", g.pick("UNBOUNDED PRECEDING", "2 PRECEDING", "CURRENT ROW"),
		g.pick("CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"))
}
