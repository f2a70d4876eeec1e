package syntax

import (
	"github.com/lakebook/lakebook/engine/types"
)

// How tightly operators bind. As in Oracle, || is level with + and -.
const (
	levelOr = iota + 1
	levelAnd
	levelNot
	levelCompare
	levelAdd
	levelMultiply
	levelSign
	levelSuffix
)

func (p *parser) expr() Expr { return p.exprAbove(0) }

// value reads an expression that is not a condition.
func (p *parser) value() Expr { return p.exprAbove(levelCompare) }

// exprAfter reads an expression if the words come next, and otherwise returns nil.
func (p *parser) exprAfter(words ...string) Expr {
	if !p.accept(words...) {
		return nil
	}
	return p.expr()
}

// exprAbove reads an expression whose operators all bind more tightly than floor.
func (p *parser) exprAbove(floor int) Expr {
	defer p.restoreDepth(p.depth)
	p.descend()
	start := p.start()
	left := p.prefixed()
	for level := p.operatorLevel(); level > floor; level = p.operatorLevel() {
		p.descend()
		switch level {
		case levelOr, levelAnd:
			op, terms := p.token().Text, []Expr{left}
			for p.accept(op) {
				terms = append(terms, p.exprAbove(level))
			}
			left = &Logical{p.from(start), op, terms}
		case levelCompare:
			left = p.predicate(start, left)
		case levelSuffix:
			left = p.suffix(start, left)
		default:
			op, right := p.next().Text, p.exprAbove(level)
			left = &Binary{p.from(start), op, left, right}
		}
	}
	return left
}

func (p *parser) operatorLevel() int {
	switch p.token().keyword() {
	case "OR":
		return levelOr
	case "AND":
		return levelAnd
	case "=", "<>", "!=", "^=", "<", "<=", ">", ">=", "IS", "IN", "BETWEEN", "LIKE":
		return levelCompare
	case "NOT":
		if !p.peek(1).is("NULL") {
			return levelCompare
		}
	case "ILIKE":
		p.unsupported("ILIKE", "Write UPPER(a) LIKE UPPER(b).")
	case "+", "-", "||":
		return levelAdd
	case "*", "/":
		if p.peek(1).Kind != EndToken || p.sees("*") {
			return levelMultiply
		}
	case "::":
		return levelSuffix
	case "AT":
		if p.sees("AT", "TIME", "ZONE") || p.sees("AT", "LOCAL") {
			return levelSuffix
		}
	case "COLLATE":
		p.unsupported("COLLATE", "Text sorts by its bytes. To ignore case, use UPPER.")
	case "[":
		p.unsupported("a subscript", "Read nested values with JSON_VALUE(column, '$[0]').")
	}
	return 0
}

func (p *parser) prefixed() Expr {
	start, level := p.start(), levelSign
	switch op := p.token().keyword(); op {
	case "NOT":
		level = levelNot
		fallthrough
	case "-", "+", "PRIOR", "CONNECT_BY_ROOT":
		p.next()
		operand := p.exprAbove(level)
		return &Unary{p.from(start), op, operand}
	}
	return p.primary()
}

func (p *parser) suffix(start int, operand Expr) Expr {
	if p.accept("::") {
		t := p.dataType()
		return &Cast{Place: p.from(start), Operand: operand, Type: t}
	}
	var zone Expr = &Literal{Place{p.token().Span}, TextLiteral, "UTC"} // The session's zone.
	if !p.accept("AT", "LOCAL") {
		p.expect("AT", "TIME", "ZONE")
		zone = p.primary()
	}
	return newCall(p.from(start), "AT_TIME_ZONE", operand, zone)
}

func (p *parser) predicate(start int, left Expr) Expr {
	var test Expr
	negated := p.accept("NOT")
	switch {
	case p.accept("IN"):
		test = p.quantified(start, &Quantified{Op: "=", Left: left})
	case p.accept("BETWEEN"):
		low := p.value()
		p.expect("AND")
		high := p.value()
		test = &Between{p.from(start), left, low, high}
	case p.accept("LIKE"):
		like := &Like{Operand: left, Pattern: p.value()}
		if p.accept("ESCAPE") {
			like.Escape = p.value()
		}
		like.Place, test = p.from(start), like
	case negated:
		p.unexpected(invalidOperator, "invalid relational operator", "BETWEEN", "LIKE")
		return left
	case p.accept("IS"):
		negated = p.accept("NOT")
		test = p.isTest(start, left)
	default:
		return p.comparison(start, left)
	}
	if negated {
		return &Unary{p.from(start), "NOT", test}
	}
	return test
}

func (p *parser) isTest(start int, left Expr) Expr {
	if p.accept("DISTINCT", "FROM") {
		right := p.value()
		return &Distinct{p.from(start), left, right}
	}
	what := p.expectOne("NULL", "NAN", "INFINITE", "TRUE", "FALSE", "JSON")
	if what == "JSON" && (p.sees("(") || p.sees("STRICT") || p.sees("LAX") || p.sees("WITH", "UNIQUE")) {
		p.unsupported("options of IS JSON", "")
	}
	return &Is{p.from(start), left, what}
}

func (p *parser) comparison(start int, left Expr) Expr {
	op := p.next().Text
	switch {
	case op == "!=" || op == "^=" || op == "<" && p.accept(">"):
		op = "<>"
	case (op == "<" || op == ">") && p.accept("="): // Oracle allows a blank between the two.
		op += "="
	}
	if p.peek(1).is("(") {
		if quantifier := p.acceptOne("ANY", "SOME", "ALL"); quantifier != "" {
			return p.quantified(start, &Quantified{Op: op, All: quantifier == "ALL", Left: left})
		}
	}
	right := p.value()
	return &Binary{p.from(start), op, left, right}
}

func (p *parser) quantified(start int, q *Quantified) Expr {
	switch {
	case p.seesSubquery():
		q.Query = inParens(p, p.query)
	case p.sees("("):
		q.List = listInParens(p, p.expr)
	default:
		q.List = []Expr{p.value()}
	}
	q.Place = p.from(start)
	return q
}

func (p *parser) primary() Expr {
	t := p.token()
	switch t.Kind {
	case NumberToken:
		return numberLiteral(p.next())
	case TextToken:
		return p.literal(t.Start, TextLiteral)
	case BindToken:
		return &Bind{Place{t.Span}, p.next().Text}
	}
	if e := p.keywordExpr(); e != nil {
		return e
	}
	if !t.isName() && (t.Kind != WordToken || !p.peek(1).is(".")) {
		p.unexpectedWithHint(missingExpression, "missing expression", p.habitBeforeValue())
		return &Literal{}
	}
	return p.nameOrCall()
}

// keywordExpr reads an expression that starts with a keyword or a parenthesis, if one is next.
func (p *parser) keywordExpr() Expr {
	start, beforeText, beforeParen := p.start(), p.peek(1).Kind == TextToken, p.peek(1).is("(")
	switch word := p.token().keyword(); {
	case word == "(":
		return p.parenthesized()
	case word == "NULL":
		return p.literal(start, NullLiteral)
	case word == "TRUE" || word == "FALSE":
		return p.literal(start, BooleanLiteral)
	case word == "CASE":
		return p.caseExpr()
	case word == "DATE" && beforeText:
		return p.literal(p.next().Start, DateLiteral)
	case word == "TIMESTAMP" && beforeText:
		return p.literal(p.next().Start, TimestampLiteral)
	case word == "INTERVAL" && (beforeText || p.peek(1).Kind == NumberToken):
		return p.interval()
	case word == "EXISTS":
		p.next()
		query := inParens(p, p.query)
		return &Exists{p.from(start), query}
	case beforeParen:
		return p.specialCall(word)
	}
	return nil
}

func (p *parser) literal(start int, kind LiteralKind) *Literal {
	text := p.next().Text
	return &Literal{p.from(start), kind, text}
}

func numberLiteral(t Token) *Literal {
	last := len(t.Text) - 1
	switch t.Text[last] {
	case 'f', 'F':
		return &Literal{Place{t.Span}, FloatLiteral, t.Text[:last]}
	case 'd', 'D':
		return &Literal{Place{t.Span}, DoubleLiteral, t.Text[:last]}
	}
	return &Literal{Place{t.Span}, NumberLiteral, t.Text}
}

func (p *parser) interval() Expr {
	start := p.next().Start
	interval := &Interval{Text: p.next().Text, From: p.intervalUnit()}
	interval.To = interval.From
	if p.accept("TO") {
		interval.To = p.intervalUnit()
	}
	interval.Place = p.from(start)
	return interval
}

// intervalUnit reads a unit and skips its precision, which in Oracle only limits the value.
func (p *parser) intervalUnit() string {
	unit := p.acceptOne("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")
	if unit == "" {
		p.unexpectedWithHint(missingKeyword, "missing the interval's unit", "It is YEAR, MONTH, DAY, HOUR, MINUTE or SECOND, as in INTERVAL '3' DAY.")
	}
	if p.sees("(") {
		listInParens(p, p.fieldPrecision)
	}
	return unit
}

func (p *parser) parenthesized() Expr {
	start := p.start()
	if p.seesSubquery() {
		query := inParens(p, p.query)
		return &Subquery{p.from(start), query}
	}
	items := listInParens(p, p.expr)
	switch {
	case len(items) > 1:
		return &Tuple{p.from(start), items}
	case p.sees("DAY", "TO") || p.sees("DAY", "(") || p.sees("YEAR", "TO") || p.sees("YEAR", "("):
		return p.difference(start, items[0])
	}
	return items[0]
}

// difference reads the rest of (a - b) DAY TO SECOND or (a - b) YEAR TO MONTH.
func (p *parser) difference(start int, e Expr) Expr {
	minus, ok := e.(*Binary)
	if !ok || minus.Op != "-" {
		p.strayText()
		return e
	}
	kind, at := p.intervalType().Kind, p.from(start)
	if kind == types.IntervalYM {
		return newCall(at, "NUMTOYMINTERVAL", newCall(at, "MONTHS_BETWEEN", minus.Left, minus.Right), &Literal{at, TextLiteral, "MONTH"})
	}
	minus.Left = &Cast{Place: at, Operand: minus.Left, Type: types.Type{Kind: types.TimestampTZ, Scale: types.NanoScale}}
	return minus
}

func (p *parser) caseExpr() Expr {
	start, c := p.next().Start, &Case{}
	if !p.sees("WHEN") {
		c.Operand = p.expr()
	}
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		test := p.expr()
		p.expect("THEN")
		c.Whens = append(c.Whens, When{test, p.expr()})
	}
	c.Else = p.exprAfter("ELSE")
	p.expect("END")
	c.Place = p.from(start)
	return c
}

func (p *parser) nameOrCall() Expr {
	start, parts := p.start(), p.dottedName()
	outer := p.accept("(", "+", ")")
	if !outer && p.sees("(") {
		return p.call(start, parts)
	}
	return &Name{p.from(start), parts, outer}
}

func (p *parser) dottedName() []Ident {
	parts := []Ident{p.anyIdent()}
	for p.accept(".") {
		parts = append(parts, p.anyIdent())
	}
	return parts
}
