// Package sqlgen makes random tables and queries, for comparing one engine with another.
//
// A seed always gives the same text. Every query has just one right set of rows, and raises no
// error: limits and row numbers order by all their columns, scalar subqueries cannot give two
// rows, and arithmetic stays exact. Values are few and often NULL, so that joins, groups and
// three-valued logic all have something to do.
package sqlgen

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Dialect says which engines must accept the queries.
type Dialect bool

// The dialects.
const (
	Portable Dialect = false // Means the same to Lakebook and DuckDB.
	Lakebook Dialect = true  // Also has ROWNUM, CONNECT BY, WITH TIES and the like.
)

type kind uint8

const (
	number kind = iota
	text
	date
)

// column is a value that an expression can name.
type column struct {
	name string
	kind kind
}

// table is a stored table or a WITH query.
type table struct {
	name    string
	columns []column
}

// generator writes one query, or the tables.
type generator struct {
	*rand.Rand
	dialect Dialect
	tables  []table
	names   int
	first   string // If set, the table that the next FROM clause starts with.
	budget  int    // How many more blocks and joins the query may have.
}

func newGenerator(seed uint64, dialect Dialect) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), dialect: dialect}
	columns := []column{{"id", number}, {"a", number}, {"b", number}, {"m", number}, {"s", text}, {"d", date}}
	for _, name := range []string{"keyed", "keyed", "heap", "heap", "heap", "big", "big", "one", "empty"} {
		g.tables = append(g.tables, table{name, columns})
	}
	return g
}

// Large names the one table that fills several batches. It has no index, so files can stand in for it.
const Large = "many"

// Tables returns the statements that create and fill the tables that queries read.
func Tables(seed uint64) (statements []string) {
	g := newGenerator(seed, Portable)
	create := func(name, key string, rows int) {
		statements = append(statements,
			fmt.Sprintf("CREATE TABLE %s (id INTEGER%s, a INTEGER, b INTEGER, m DECIMAL(6,2), s VARCHAR(8), d DATE)", name, key))
		for id := range rows {
			statements = append(statements, fmt.Sprintf("INSERT INTO %s VALUES (%d, %s, %s, %s, %s, %s)", name, id,
				g.orNull(g.literal(number)), g.orNull(strconv.Itoa(g.IntN(3))), g.orNull(fmt.Sprint(float64(g.IntN(12))/4)),
				g.orNull(g.literal(text)), g.orNull(g.literal(date))))
		}
	}
	create("keyed", " PRIMARY KEY", 6)
	create("heap", "", 9)
	create("big", " NOT NULL", 40)
	create("one", "", 1)
	create("empty", "", 0)
	return append(statements, "CREATE INDEX big_a ON big (a)", "CREATE INDEX heap_b_a ON heap (b, a)",
		"CREATE TABLE "+Large+" AS SELECT x.id * 40 + y.id - 9 AS id, x.a * z.id AS a, y.b, x.m + y.m AS m, y.s, x.d"+
			" FROM big x CROSS JOIN big y CROSS JOIN keyed z WHERE z.id > 2 ORDER BY 1, 2")
}

// Query returns the query for a seed.
func Query(seed uint64, dialect Dialect) string {
	g := newGenerator(seed, dialect)
	g.budget = 1 + g.IntN(5)
	with := ""
	if g.oneIn(8) {
		g.first, g.budget = Large, 1
	} else if g.oneIn(6) {
		name, kinds := g.name("w"), g.kinds()
		if g.oneIn(3) {
			names := list(results("", kinds), func(c column) string { return c.name })
			with = fmt.Sprintf("WITH RECURSIVE %s (%s) AS (%s) ", name, names, g.recursion(name, kinds))
		} else {
			with = fmt.Sprintf("WITH %s AS (%s) ", name, g.query(nil, kinds))
		}
		for range 6 {
			g.tables = append(g.tables, table{name, results("", kinds)})
		}
		g.budget++
	}
	return with + g.query(nil, g.kinds())
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// spend reports whether the query may grow by a block or a join, and takes that from its budget.
func (g *generator) spend() bool {
	g.budget--
	return g.budget >= 0
}

func (g *generator) name(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

func (g *generator) kind() kind { return []kind{number, number, number, number, text, date}[g.IntN(6)] }

// kinds returns those of a query's columns. The first is a number, so there is always one to join on.
func (g *generator) kinds() []kind {
	kinds := []kind{number}
	for range g.IntN(3) {
		kinds = append(kinds, g.kind())
	}
	return kinds
}

func (g *generator) literal(k kind) string {
	switch k {
	case text:
		return g.pick("'a'", "'ab'", "'abc'", "'b'", "'Ba'")
	case date:
		return "DATE '" + g.pick("2023-12-31", "2024-01-01", "2024-01-15", "2024-02-29", "2025-03-01") + "'"
	}
	return strconv.Itoa(g.IntN(6))
}

func (g *generator) orNull(value string) string {
	if g.oneIn(5) {
		return "NULL"
	}
	return value
}

// results returns the columns of a query, as its alias qualifies them.
func results(qualifier string, kinds []kind) (columns []column) {
	for i, k := range kinds {
		columns = append(columns, column{qualifier + "c" + strconv.Itoa(i), k})
	}
	return columns
}

func list[T any](items []T, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return strings.Join(texts, ", ")
}
