package sqlgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// query returns a query whose columns, c0, c1 and so on, are of the given kinds.
func (g *generator) query(outer []column, kinds []kind) string {
	switch g.IntN(14) {
	case 0, 1, 2, 3:
		return g.grouped(outer, kinds)
	case 4, 5:
		return g.windowed(outer, kinds)
	case 6:
		return g.limited(outer, kinds)
	case 7:
		if g.spend() {
			operator := g.pick("UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT")
			return g.plain(outer, kinds) + " " + operator + " " + g.grouped(outer, kinds)
		}
	}
	return g.plain(outer, kinds)
}

func selectList(kinds []kind, value func(kind) string) string {
	return list(results("", kinds), func(c column) string { return value(c.kind) + " AS " + c.name })
}

func (g *generator) plain(outer []column, kinds []kind) string {
	from, s := g.source(outer)
	values := selectList(kinds, func(k kind) string {
		if g.oneIn(4) && g.spend() {
			return g.scalar(s, k)
		}
		return g.value(s, k)
	})
	return fmt.Sprintf("SELECT %s%s%s %s", g.hint(s), g.pick("", "", "", "DISTINCT "), values, from)
}

func (g *generator) hint(s scope) string {
	alias := func() string {
		qualifier, _, _ := strings.Cut(s.own[g.IntN(len(s.own))].name, ".")
		return qualifier
	}
	return g.pick("", "", "", "", "/*+ USE_NL("+alias()+") */ ", "/*+ INDEX("+alias()+") */ ", "/*+ LEADING("+alias()+" "+alias()+") */ ")
}

func (g *generator) grouped(outer []column, kinds []kind) string {
	from, s := g.source(outer)
	count, forms := g.IntN(3), []string{"%s", "%s", "%s", "%s", "ROLLUP (%s)", "CUBE (%s)"}
	if g.dialect == Portable && len(outer) > 0 {
		count, forms = max(count, 1), forms[:1] // Inside a correlated union, DuckDB loses the row of a total over nothing.
	}
	var keys []column
	for _, i := range g.Perm(len(s.own))[:min(count, len(s.own))] {
		keys = append(keys, s.own[i])
	}
	if len(keys) == 0 {
		return fmt.Sprintf("SELECT %s %s", selectList(kinds, func(k kind) string { return g.aggregate(s, k) }), from)
	}
	values := selectList(kinds, func(k kind) string {
		if g.oneIn(2) {
			return g.column(keys, k)
		}
		return g.aggregate(s, k)
	})
	grouping := fmt.Sprintf(g.pick(forms...), list(keys, func(c column) string { return c.name }))
	having := g.pick("", "", " HAVING "+g.test(scope{own: keys}), " HAVING "+g.aggregate(s, number)+" > 1")
	return fmt.Sprintf("SELECT %s%s %s GROUP BY %s%s", g.hint(s), values, from, grouping, having)
}

// windowed has one analytic call: the values of two could pair up either way among equal rows.
func (g *generator) windowed(outer []column, kinds []kind) string {
	from, s := g.source(outer)
	call := g.analytic(s)
	if kinds[0] != number || g.oneIn(3) {
		values := selectList(kinds, func(k kind) string { return g.value(s, k) })
		return fmt.Sprintf("SELECT %s %s QUALIFY %s %s 2", values, from, call, g.pick("<", "<=", "=", ">"))
	}
	values := selectList(kinds, func(k kind) (value string) {
		value, call = cmp.Or(call, g.value(s, k)), ""
		return value
	})
	return fmt.Sprintf("SELECT %s %s", values, from)
}

func (g *generator) limited(outer []column, kinds []kind) string {
	rows, columns := g.plain(outer, kinds), results("", kinds)
	offset := g.pick("", "", " OFFSET 1 ROWS")
	if g.dialect == Lakebook {
		switch g.IntN(3) {
		case 0:
			return fmt.Sprintf("SELECT * FROM (%s %s) WHERE ROWNUM %s", rows, g.orderByAll(columns), g.pick("<= 3", "< 3", "= 1", "> 1", "<> 3"))
		case 1:
			return fmt.Sprintf("%s %s FETCH FIRST 2 ROWS WITH TIES", rows, g.orderByAll(columns[:1]))
		}
	}
	return fmt.Sprintf("%s %s%s FETCH FIRST %d ROWS ONLY", rows, g.orderByAll(columns), offset, g.IntN(5))
}

// source returns a FROM clause with its WHERE.
func (g *generator) source(outer []column) (string, scope) {
	from, own := g.relation(outer)
	var where []string
	commas := g.oneIn(3)
	for joins := 0; joins < 3 && g.oneIn(2) && g.spend(); joins++ {
		if g.oneIn(8) {
			lateral, columns := g.view(slices.Concat(outer, own))
			from, own = from+" CROSS JOIN LATERAL "+lateral, slices.Concat(own, columns)
			continue
		}
		relation, columns := g.relation(outer)
		condition := g.link(own, columns)
		if g.oneIn(4) {
			condition += " AND " + g.link(own, columns)
		}
		if own = slices.Concat(own, columns); g.oneIn(4) {
			condition += " AND " + g.test(scope{own, outer})
		}
		if commas {
			from, where = from+" CROSS JOIN "+relation, append(where, condition)
		} else {
			from += fmt.Sprintf(" %sJOIN %s ON %s", g.pick("", "", "LEFT ", "LEFT ", "RIGHT ", "FULL "), relation, condition)
		}
	}
	s := scope{own, outer}
	for len(outer) > 0 && !g.oneIn(3) && len(where) < 2 {
		where = append(where, g.link(own, outer))
	}
	for g.oneIn(2) || g.budget > 2 && len(where) == 0 {
		where = append(where, g.predicate(s))
	}
	if len(where) > 0 {
		from += " WHERE " + strings.Join(where, " AND ")
	}
	return "FROM " + from, s
}

func (g *generator) relation(outer []column) (string, []column) {
	if g.oneIn(4) && g.spend() {
		return g.view(outer)
	}
	t, alias := g.tables[g.IntN(len(g.tables))], g.name("t")
	t.name, g.first = cmp.Or(g.first, t.name), ""
	return t.name + " " + alias, qualified(alias, t.columns)
}

func (g *generator) view(outer []column) (string, []column) {
	alias, kinds := g.name("v"), g.kinds()
	query := g.query
	if g.dialect == Lakebook && g.oneIn(5) {
		query = g.hierarchy
	}
	return fmt.Sprintf("(%s) %s", query(outer, kinds), alias), results(alias+".", kinds)
}

func (g *generator) hierarchy(outer []column, kinds []kind) string {
	alias := g.name("t")
	s := scope{qualified(alias, g.tables[0].columns), outer}
	rows := fmt.Sprintf("keyed %s START WITH %s CONNECT BY NOCYCLE PRIOR %[1]s.a = %[1]s.id%[3]s",
		alias, g.link(s.own, outer), g.pick("", " AND "+g.link(s.own, outer)))
	if g.oneIn(3) {
		s.own, rows = nil, fmt.Sprintf("dual CONNECT BY LEVEL <= LEAST(%s, 4)", g.column(outer, number))
	}
	s.own = append(s.own, column{"LEVEL", number})
	return fmt.Sprintf("SELECT %s FROM %s", selectList(kinds, func(k kind) string { return g.column(s.own, k) }), rows)
}

// recursion returns the body of a recursive WITH query, whose first column counts the rounds.
func (g *generator) recursion(name string, kinds []kind) string {
	anchor := scope{own: qualified("k", g.tables[0].columns)}
	step := slices.Concat(results(name+".", kinds), anchor.own)
	first, next := "0", name+".c0 + 1"
	for _, k := range kinds[1:] {
		first, next = first+", "+g.column(anchor.own, k), next+", "+g.column(step, k)
	}
	if g.dialect == Portable { // DuckDB would cast every round to the anchor's types.
		first = strings.NewReplacer("k.id", "k.m", "k.a", "k.m", "k.b", "k.m").Replace(first)
	}
	return fmt.Sprintf("SELECT %s FROM keyed k WHERE %s UNION ALL SELECT %s FROM %s JOIN keyed k ON k.id = %s WHERE %[4]s.c0 < 3",
		first, g.test(anchor), next, name, g.column(results(name+".", kinds), number))
}

func qualified(alias string, columns []column) []column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].name = alias + "." + columns[i].name
	}
	return columns
}
