package syntax

import (
	"cmp"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (p *parser) statement() Statement {
	start := p.start()
	switch word := p.token().keyword(); word {
	case "SELECT", "WITH", "VALUES", "(", "INSERT", "UPDATE", "DELETE", "MERGE":
		return p.explainable()
	case "CREATE":
		return p.create()
	case "DROP":
		return p.drop()
	case "ALTER":
		return p.alter()
	case "RENAME":
		return p.rename()
	case "TRUNCATE":
		return p.truncate()
	case "COMMIT", "ROLLBACK":
		return p.endTransaction()
	case "SAVEPOINT":
		p.next()
		name := p.ident()
		return &Savepoint{p.from(start), name}
	case "COMMENT":
		return p.comment()
	case "EXPLAIN":
		return p.explain()
	case "DESC", "DESCRIBE":
		p.next()
		name := p.objectName()
		return &Describe{p.from(start), name}
	case "DECLARE", "BEGIN":
		return p.block()
	case "EXEC", "EXECUTE", "CALL":
		p.next()
		step := p.step()
		return &Block{Place: p.from(start), Body: step}
	case "ANALYZE":
		p.unsupported(word, "Use DBMS_STATS.GATHER_TABLE_STATS.")
	case "GRANT", "REVOKE", "LOCK", "FLASHBACK", "PURGE", "AUDIT", "NOAUDIT":
		p.unsupported(word, "")
	default:
		p.refuse("SET TRANSACTION", "SET", "TRANSACTION")
		if isLayoutCommand(word, p.peek(1).keyword(), p.peek(2).keyword()) {
			p.at = len(p.tokens) - 1
			return &Layout{p.from(start)}
		}
		if isSQLPlusSetting(word) {
			p.unsupported("the SQL*Plus command "+word, "Magics do that here: see %help.")
		}
		p.unexpected(sqlerr.InvalidStatement, "invalid SQL statement", "SELECT", "WITH", "INSERT", "UPDATE", "DELETE",
			"MERGE", "CREATE", "DROP", "ALTER", "TRUNCATE", "COMMIT", "ROLLBACK", "EXPLAIN", "DESCRIBE", "BEGIN", "EXEC")
	}
	return nil
}

// explainable reads a statement that has a plan.
func (p *parser) explainable() Statement {
	var s Statement
	switch p.token().keyword() {
	case "INSERT":
		s = p.insert()
	case "UPDATE":
		s = p.update()
	case "DELETE":
		s = p.delete()
	case "MERGE":
		s = p.merge()
	default:
		return p.query()
	}
	p.refuse("the RETURNING clause", "RETURNING")
	p.refuse("LOG ERRORS", "LOG", "ERRORS")
	return s
}

func (p *parser) explain() Statement {
	start, e := p.next().Start, &Explain{}
	if p.sees("ANALYZE") {
		p.unsupported("EXPLAIN ANALYZE", "Use %explain --analyze.")
	}
	p.expect("PLAN")
	if p.accept("SET") {
		p.expect("STATEMENT_ID", "=")
		e.ID = p.textLiteral()
	}
	if !p.accept("INTO", "PLAN_TABLE") {
		p.refuse("a plan table of one's own", "INTO")
	}
	p.expect("FOR")
	if p.sees("CREATE") {
		e.Statement = p.create()
	} else {
		e.Statement = p.explainable()
	}
	e.Place = p.from(start)
	return e
}

func (p *parser) endTransaction() Statement {
	t := p.next()
	p.accept("WORK")
	if t.Text == "COMMIT" {
		return &Commit{p.from(t.Start)}
	}
	var to Ident
	if p.accept("TO") {
		p.accept("SAVEPOINT")
		to = p.ident()
	}
	return &Rollback{p.from(t.Start), to}
}

func (p *parser) target(hints []Hint) Target {
	if p.sees("(") {
		p.unsupported("changing rows through a subquery", "Name the table, or use MERGE.")
	}
	name := p.objectName()
	p.refuse("changing one partition", "PARTITION", "(")
	return Target{Name: name, Alias: p.tableAlias(), Hints: hints}
}

// targetColumn reads a column of the table being changed, whose name or alias may precede it.
func (p *parser) targetColumn() Ident {
	column := p.ident()
	for p.accept(".") {
		column = p.anyIdent()
	}
	return column
}

func (p *parser) insertColumns() []Ident {
	if !p.sees("(") || p.seesSubquery() {
		return nil
	}
	return listInParens(p, p.targetColumn)
}

func (p *parser) insert() Statement {
	start, hints := p.next().Start, p.hintsHere()
	if p.sees("ALL") || p.sees("FIRST") || p.sees("WHEN") {
		return p.insertAll(start, hints)
	}
	p.expect("INTO")
	insert := &Insert{Target: p.target(hints), Columns: p.insertColumns()}
	if !p.sees("SELECT") && !p.sees("WITH") && !p.sees("(") && !p.sees("VALUES") {
		p.missing("VALUES")
	}
	insert.Source = p.query()
	insert.Place = p.from(start)
	return insert
}

// insertAll reads the one form of multitable INSERT that has only one table: Oracle's old way
// to write several rows of VALUES.
func (p *parser) insertAll(start int, hints []Hint) Statement {
	keyword, values := p.at, &Values{}
	insert, first := &Insert{Source: &Query{Body: values}}, ""
	simple := p.accept("ALL") && p.sees("INTO")
	for simple && p.accept("INTO") {
		into := p.at
		insert.Target, insert.Columns = p.target(hints), p.insertColumns()
		var head strings.Builder
		for _, t := range p.tokens[into:p.at] {
			head.WriteString(t.Text + " ")
		}
		first = cmp.Or(first, head.String())
		if simple = head.String() == first && p.accept("VALUES"); simple {
			values.Rows = append(values.Rows, p.row())
		}
	}
	if simple && p.accept("SELECT") {
		p.next()
	}
	if (!simple || !p.accept("FROM", "DUAL")) && p.err == nil {
		p.at = keyword
		p.unsupported("multitable INSERT", "Write an INSERT for each table.")
	}
	insert.Place = p.from(start)
	return insert
}

func (p *parser) update() Statement {
	start := p.next().Start
	update := &Update{Target: p.target(p.hintsHere()), Set: p.setClauses()}
	if p.sees("FROM") {
		p.unsupported("UPDATE with FROM", "Use MERGE.")
	}
	update.Where = p.exprAfter("WHERE")
	update.Place = p.from(start)
	return update
}

func (p *parser) setClauses() []SetClause {
	p.expect("SET")
	return list(p, func() SetClause {
		columns := oneOrList(p, p.targetColumn)
		p.expect("=")
		return SetClause{columns, p.exprOrDefault()}
	})
}

func (p *parser) delete() Statement {
	start, hints := p.next().Start, p.hintsHere()
	p.accept("FROM")
	d := &Delete{Target: p.target(hints), Where: p.exprAfter("WHERE")}
	d.Place = p.from(start)
	return d
}

func (p *parser) merge() Statement {
	start, hints := p.next().Start, p.hintsHere()
	p.expect("INTO")
	m := &Merge{Target: p.target(hints)}
	p.expect("USING")
	m.Source = p.tableWithSuffixes()
	p.expect("ON")
	m.On = p.expr()
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		if m.Matched == nil && !p.sees("NOT") {
			m.Matched = p.mergeUpdate()
		} else if m.NotMatched == nil {
			m.NotMatched = p.mergeInsert()
		} else {
			p.strayText()
		}
	}
	m.Place = p.from(start)
	return m
}

func (p *parser) mergeUpdate() *MergeUpdate {
	p.expect("MATCHED", "THEN", "UPDATE")
	return &MergeUpdate{Set: p.setClauses(), Where: p.exprAfter("WHERE"), DeleteWhere: p.exprAfter("DELETE", "WHERE")}
}

func (p *parser) mergeInsert() *MergeInsert {
	p.expect("NOT", "MATCHED", "THEN", "INSERT")
	columns := p.insertColumns()
	p.expect("VALUES")
	return &MergeInsert{Columns: columns, Values: p.row(), Where: p.exprAfter("WHERE")}
}
