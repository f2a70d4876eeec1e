package syntax

import (
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// seesSubquery reports whether a query in parentheses comes next. "((SELECT" may also start
// an expression or a join; what follows the inner parentheses tells which.
func (p *parser) seesSubquery() bool {
	if !p.sees("(") || p.at < p.notQuery {
		return false
	}
	inner := p.at + 1
	for ; p.tokens[inner].is("("); inner++ {
		switch p.tokens[min(p.closer(inner)+1, len(p.tokens)-1)].keyword() {
		case ")", "UNION", "INTERSECT", "MINUS", "EXCEPT", "ORDER", "OFFSET", "FETCH", "LIMIT":
		default:
			p.notQuery = inner
			return false
		}
	}
	if word := p.tokens[inner].keyword(); word != "SELECT" && word != "WITH" && word != "VALUES" {
		p.notQuery = inner
	}
	return p.at >= p.notQuery
}

func (p *parser) query() *Query {
	defer p.restoreDepth(p.depth)
	if p.queries++; p.queries > MaxQueryDepth {
		p.fail(sqlerr.At(p.token().Span, nestedTooDeeply, "cannot support more than %d levels of subqueries", MaxQueryDepth))
	}
	start, q := p.start(), &Query{}
	if p.accept("WITH") {
		if p.peek(1).isName() {
			p.refuse("PL/SQL in a WITH clause", "FUNCTION")
			p.accept("RECURSIVE")
		}
		q.With = list(p, p.cte)
	}
	q.Body = p.setOperations()
	if q.OrderSiblings = p.sees("ORDER", "SIBLINGS"); p.sees("ORDER") {
		q.OrderBy = p.orderBy()
	}
	p.rowLimit(q)
	p.refuse("SELECT FOR UPDATE", "FOR", "UPDATE")
	p.queries--
	q.Place = p.from(start)
	return q
}

func (p *parser) cte() CTE {
	cte := CTE{Name: p.ident(), Columns: p.optionalColumns()}
	p.expect("AS")
	cte.Query = inParens(p, p.query)
	if p.accept("SEARCH") {
		cte.Search = &Search{DepthFirst: p.expectOne("DEPTH", "BREADTH") == "DEPTH"}
		p.expect("FIRST")
		cte.Search.By = p.orderItems()
		p.expect("SET")
		cte.Search.Column = p.ident()
	}
	if p.accept("CYCLE") {
		cte.Cycle = &Cycle{Keys: list(p, p.ident)}
		p.expect("SET")
		cte.Cycle.Column = p.ident()
		p.expect("TO")
		cte.Cycle.Yes = p.value()
		p.expect("DEFAULT")
		cte.Cycle.No = p.value()
	}
	return cte
}

func (p *parser) optionalColumns() []Ident {
	if !p.sees("(") || p.seesSubquery() {
		return nil
	}
	return listInParens(p, p.ident)
}

// setOperations reads operands joined by set operators, which in Oracle all bind equally.
func (p *parser) setOperations() QueryBody {
	start, body := p.start(), p.queryOperand()
	var chain *SetOp
	for {
		op := p.acceptOne("UNION", "INTERSECT", "MINUS", "EXCEPT")
		switch op {
		case "":
			return body
		case "EXCEPT":
			op = "MINUS"
		}
		all := p.acceptOne("ALL", "DISTINCT") == "ALL"
		if chain == nil || chain.Op != op || chain.All != all {
			chain = &SetOp{Op: op, All: all, Operands: []QueryBody{body}}
			body = chain
			p.descend()
		} else if op != "UNION" {
			p.descend() // Only unions stay flat in a plan.
		}
		chain.Operands = append(chain.Operands, p.queryOperand())
		chain.Place = p.from(start)
	}
}

func (p *parser) queryOperand() QueryBody {
	switch start := p.start(); {
	case p.sees("("):
		return inParens(p, p.query)
	case p.accept("VALUES"):
		rows := list(p, p.row)
		return &Values{p.from(start), rows}
	}
	return p.selectBlock()
}

func (p *parser) row() *Tuple {
	start, items := p.start(), listInParens(p, p.exprOrDefault)
	return &Tuple{p.from(start), items}
}

func (p *parser) exprOrDefault() Expr {
	if p.sees("DEFAULT") {
		return &Default{Place{p.next().Span}}
	}
	return p.expr()
}

func (p *parser) selectBlock() *Select {
	start, s := p.start(), &Select{}
	p.expect("SELECT")
	s.Hints = p.hintsHere()
	quantifier := p.acceptOne("DISTINCT", "UNIQUE", "ALL")
	s.Distinct = quantifier != "" && quantifier != "ALL"
	if p.sees("TOP") && p.peek(1).Kind == NumberToken {
		p.unsupported("TOP", "End the query with FETCH FIRST n ROWS ONLY.")
	}
	s.Items = list(p, p.selectItem)
	p.refuse("SELECT INTO", "INTO")
	if p.accept("FROM") {
		s.From = p.fromList()
	} else if !endsBlock(p.token()) {
		p.misplaced(missingFrom, "FROM keyword not found where expected")
	}
	s.Where = p.exprAfter("WHERE")
	s.ConnectBy = p.connectBy()
	s.Having = p.exprAfter("HAVING")
	p.groupBy(s)
	if s.Having == nil {
		s.Having = p.exprAfter("HAVING")
	}
	p.refuse("the MODEL clause", "MODEL")
	if p.accept("WINDOW") {
		s.Windows = list(p, p.namedWindow)
	}
	s.Qualify = p.exprAfter("QUALIFY")
	s.Place = p.from(start)
	return s
}

// endsBlock reports whether t may follow the select list or the FROM clause.
func endsBlock(t Token) bool {
	switch t.keyword() {
	case ")", ";", "/", "WHERE", "CONNECT", "START", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "UNION",
		"INTERSECT", "MINUS", "EXCEPT", "OFFSET", "FETCH", "LIMIT":
		return true
	}
	return t.Kind == EndToken
}

func (p *parser) selectItem() SelectItem {
	start, first, item := p.start(), p.at, SelectItem{}
	if p.peek(1).is(".") && p.peek(3).is(".") && p.peek(4).is("*") {
		p.at += 2 // The schema.
	}
	switch {
	case p.accept("*"):
	case p.peek(1).is(".") && p.peek(2).is("*"):
		item.Table = p.ident()
		p.expect(".", "*")
	default:
		item.Expr = p.expr()
		item.Label = p.label(first)
		item.Alias = p.columnAlias()
	}
	if item.Expr == nil && p.acceptOne("EXCLUDE", "EXCEPT") != "" {
		item.Exclude = oneOrList(p, p.ident)
	}
	item.Place = p.from(start)
	return item
}

func (p *parser) columnAlias() Ident {
	if p.accept("AS") {
		if !p.token().isName() {
			p.notAName(missingFrom, "FROM keyword not found where expected")
		}
		return p.anyIdent()
	}
	if t, after := p.token(), p.peek(1); t.isName() && (!endsBlock(t) || after.is(",") || after.is("FROM")) {
		return p.bareAlias()
	}
	return Ident{}
}

func (p *parser) connectBy() *ConnectBy {
	startWith := p.exprAfter("START", "WITH")
	if !p.accept("CONNECT") {
		if startWith != nil {
			p.unexpected(missingConnectBy, "CONNECT BY clause required in this query block")
		}
		return nil
	}
	p.expect("BY")
	c := &ConnectBy{NoCycle: p.accept("NOCYCLE"), Condition: p.expr(), StartWith: startWith}
	if startWith == nil {
		c.StartWith = p.exprAfter("START", "WITH")
	}
	return c
}

func (p *parser) groupBy(s *Select) {
	if !p.accept("GROUP") {
		return
	}
	p.expect("BY")
	if s.GroupByAll = p.accept("ALL"); !s.GroupByAll {
		s.GroupBy = list(p, p.grouping)
	}
}

func (p *parser) grouping() Grouping {
	defer p.restoreDepth(p.depth)
	p.descend()
	start, g := p.start(), Grouping{}
	switch {
	case p.accept("(", ")"):
	case p.accept("GROUPING", "SETS"):
		g.Kind, g.Elements = GroupingSets, listInParens(p, p.grouping)
	case p.peek(1).is("(") && p.accept("ROLLUP"):
		g.Kind, g.Elements = Rollup, listInParens(p, p.groupKeys)
	case p.peek(1).is("(") && p.accept("CUBE"):
		g.Kind, g.Elements = Cube, listInParens(p, p.groupKeys)
	default:
		return p.groupKeys()
	}
	g.Place = p.from(start)
	return g
}

func (p *parser) groupKeys() Grouping {
	start, keys := p.start(), Items(p.expr())
	return Grouping{Place: p.from(start), Keys: keys}
}

func (p *parser) namedWindow() NamedWindow {
	name := p.ident()
	p.expect("AS")
	return NamedWindow{name, p.window()}
}

func (p *parser) orderBy() []OrderItem {
	p.expect("ORDER")
	p.accept("SIBLINGS")
	return p.orderItems()
}

func (p *parser) orderItems() []OrderItem {
	p.expect("BY")
	return list(p, func() OrderItem {
		item := OrderItem{Expr: p.expr(), Desc: p.acceptOne("ASC", "DESC") == "DESC"}
		item.NullsFirst = item.Desc
		if p.accept("NULLS") {
			item.NullsFirst = p.expectOne("FIRST", "LAST") == "FIRST"
		}
		return item
	})
}

func (p *parser) rowLimit(q *Query) {
	q.Fetch = p.exprAfter("LIMIT")
	if q.Offset = p.exprAfter("OFFSET"); q.Offset != nil {
		p.acceptOne("ROW", "ROWS")
	}
	if q.Fetch == nil {
		q.Fetch = p.exprAfter("LIMIT")
	}
	if q.Fetch != nil || !p.accept("FETCH") {
		return
	}
	p.acceptOne("EXACT", "APPROX", "APPROXIMATE")
	p.expectOne("FIRST", "NEXT")
	if p.sees("ROW") || p.sees("ROWS") {
		q.Fetch = &Literal{Place{p.token().Span}, NumberLiteral, "1"}
	} else {
		q.Fetch, q.Percent = p.expr(), p.accept("PERCENT")
	}
	p.expectOne("ROW", "ROWS")
	if q.WithTies = p.expectOne("ONLY", "WITH") == "WITH"; q.WithTies {
		p.expect("TIES")
	}
}

// noteHint keeps a comment that is a hint, under the index of the token that follows it.
func (p *parser) noteHint(comment Token) {
	if !strings.HasPrefix(comment.Text[2:], "+") {
		return
	}
	if p.hints == nil {
		p.hints = map[int]Token{}
	}
	p.hints[len(p.tokens)] = comment
}

// hintsHere reads the hints before the next token. As in Oracle, a faulty hint is no error.
func (p *parser) hintsHere() []Hint {
	comment, ok := p.hints[p.at]
	if !ok {
		return nil
	}
	var hints []Hint
	offset, open := comment.Start+len("/*+"), 0
	for t := range Tokens(strings.TrimSuffix(comment.Text[len("/*+"):], "*/")) {
		switch last := len(hints) - 1; {
		case len(hints) == maxHints:
			return hints
		case t.is("("):
			open++
		case t.is(")"):
			open = max(open-1, 0)
		case t.Kind == WordToken && open == 0:
			hints = append(hints, Hint{Place: Place{sqlerr.Span{Start: offset + t.Start, End: offset + t.End}}, Name: t.Text})
		case t.Kind != SymbolToken && open > 0 && last >= 0 && len(hints[last].Args) < maxHints:
			hints[last].Args = append(hints[last].Args, t.Text)
		}
	}
	return hints
}

// maxHints bounds the hints read from one comment, and the arguments of each.
const maxHints = 1000
