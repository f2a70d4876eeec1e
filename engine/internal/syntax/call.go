package syntax

import (
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

func newCall(at Place, name string, args ...Expr) *Call {
	c := &Call{Place: at, Name: []Ident{{Place: at, Name: name}}}
	for _, arg := range args {
		c.Args = append(c.Args, Arg{Value: arg})
	}
	return c
}

// call reads the arguments of a call, and the clauses that follow them.
func (p *parser) call(start int, name []Ident) *Call {
	c := &Call{Name: name}
	p.expect("(")
	switch {
	case p.accept("*"):
		c.Star = true
	case !p.sees(")"):
		quantifier := p.acceptOne("DISTINCT", "UNIQUE", "ALL")
		c.Distinct = quantifier != "" && quantifier != "ALL"
		c.Args = list(p, func() Arg { return p.argument(c) })
	}
	p.expect(")")
	p.callClauses(c)
	c.Place = p.from(start)
	return c
}

func (p *parser) argument(c *Call) Arg {
	var arg Arg
	if p.peek(1).is("=>") {
		arg.Name = p.anyIdent()
		p.next()
	}
	arg.Value = p.expr()
	if fallback := p.conversionDefault(); fallback != nil {
		c.OnError = fallback
	}
	p.nullTreatment(c)
	p.refuse("character sets", "USING")
	if p.accept("ON", "OVERFLOW") {
		p.overflowClause()
	}
	if p.sees("ORDER") {
		c.WithinGroup = p.orderBy()
	}
	return arg
}

// overflowClause skips LISTAGG's ON OVERFLOW. Text has no maximum length here, so it never applies.
func (p *parser) overflowClause() {
	if p.expectOne("ERROR", "TRUNCATE") == "TRUNCATE" {
		if p.token().Kind == TextToken {
			p.next()
		}
		if p.acceptOne("WITH", "WITHOUT") != "" {
			p.expect("COUNT")
		}
	}
}

func (p *parser) conversionDefault() Expr {
	fallback := p.exprAfter("DEFAULT")
	if fallback != nil {
		p.expect("ON", "CONVERSION", "ERROR")
	}
	return fallback
}

func (p *parser) nullTreatment(c *Call) {
	if p.accept("IGNORE", "NULLS") {
		c.IgnoreNulls = true
	} else {
		p.accept("RESPECT", "NULLS")
	}
}

func (p *parser) callClauses(c *Call) {
	if after := p.peek(2); after.is("OVER") || after.is("IGNORE") || after.is("RESPECT") {
		c.FromLast = !p.accept("FROM", "FIRST") && p.accept("FROM", "LAST")
	}
	if after := p.peek(2); !after.is(")") && !after.is(",") { // Otherwise it is the enclosing call's.
		p.nullTreatment(c)
	}
	if p.accept("WITHIN", "GROUP") {
		c.WithinGroup = inParens(p, p.orderBy)
	}
	if p.accept("KEEP", "(") {
		p.expect("DENSE_RANK")
		c.Keep = &Keep{Last: p.expectOne("FIRST", "LAST") == "LAST", OrderBy: p.orderBy()}
		p.expect(")")
	}
	if p.accept("FILTER", "(", "WHERE") {
		c.Filter = p.expr()
		p.expect(")")
	}
	if p.sees("OVER") && (p.peek(1).is("(") || p.peek(1).isName()) {
		p.next()
		c.Over = p.window()
	}
}

func (p *parser) window() *Window {
	start, w := p.start(), &Window{}
	if !p.accept("(") {
		w.Base = p.ident()
		w.Place = w.Base.Place
		return w
	}
	if p.token().isName() && !p.sees("PARTITION") && !p.sees("ROWS") && !p.sees("RANGE") && !p.sees("GROUPS") {
		w.Base = p.ident()
	}
	if p.accept("PARTITION") {
		p.expect("BY")
		for _, key := range list(p, p.expr) {
			w.PartitionBy = append(w.PartitionBy, Items(key)...)
		}
	}
	if p.sees("ORDER") {
		w.OrderBy = p.orderBy()
	}
	w.Frame = p.frame()
	p.expect(")")
	w.Place = p.from(start)
	return w
}

func (p *parser) frame() *Frame {
	start, unit := p.start(), p.acceptOne("ROWS", "RANGE", "GROUPS")
	if unit == "" {
		return nil
	}
	between := p.accept("BETWEEN")
	f := &Frame{Unit: unit, Start: p.frameBound(), End: FrameBound{Kind: CurrentRow}}
	if between {
		p.expect("AND")
		f.End = p.frameBound()
	}
	if !p.accept("EXCLUDE", "NO", "OTHERS") {
		p.refuse("EXCLUDE in a window frame", "EXCLUDE")
	}
	f.Place = p.from(start)
	return f
}

func (p *parser) frameBound() FrameBound {
	switch {
	case p.accept("CURRENT", "ROW"):
		return FrameBound{Kind: CurrentRow}
	case p.accept("UNBOUNDED", "PRECEDING"):
		return FrameBound{Kind: UnboundedPreceding}
	case p.accept("UNBOUNDED", "FOLLOWING"):
		return FrameBound{Kind: UnboundedFollowing}
	}
	bound := FrameBound{Kind: Following, Offset: p.value()}
	if p.expectOne("PRECEDING", "FOLLOWING") == "PRECEDING" {
		bound.Kind = Preceding
	}
	return bound
}

// specialCall reads a function that has keywords between its arguments. It returns nil if
// name is not such a function.
func (p *parser) specialCall(name string) Expr {
	var arguments func(*Call)
	switch name {
	case "CAST", "VALIDATE_CONVERSION":
		return p.cast()
	case "EXTRACT":
		arguments = p.extractArguments
	case "TRIM":
		arguments = p.trimArguments
	case "SUBSTRING":
		arguments = p.substringArguments
	case "JSON_OBJECT", "JSON_OBJECTAGG", "JSON_ARRAY", "JSON_ARRAYAGG", "JSON_VALUE", "JSON_QUERY", "JSON_EXISTS":
		arguments = p.jsonArguments
	case "TRY_CAST":
		p.unsupported(name, "Write CAST(value AS type DEFAULT NULL ON CONVERSION ERROR).")
		return nil
	case "CURSOR", "MULTISET", "TREAT", "XMLAGG", "XMLELEMENT", "XMLQUERY", "XMLCAST", "JSON_TRANSFORM":
		p.unsupported(name, "")
		return nil
	default:
		return nil
	}
	start, c := p.start(), &Call{Name: []Ident{p.anyIdent()}}
	p.expect("(")
	arguments(c)
	p.expect(")")
	p.callClauses(c)
	c.Place = p.from(start)
	return c
}

func (p *parser) cast() Expr {
	start, c := p.start(), &Cast{Validate: p.next().Text != "CAST"}
	p.expect("(")
	c.Operand = p.expr()
	p.expect("AS")
	c.Type = p.dataType()
	c.OnError = p.conversionDefault()
	c.Format = p.exprAfter(",")
	p.expect(")")
	c.Place = p.from(start)
	return c
}

func (p *parser) extractArguments(c *Call) {
	field := p.anyIdent()
	p.expect("FROM")
	c.Args = []Arg{{Value: &Literal{field.Place, TextLiteral, field.Name}}, {Value: p.expr()}}
}

func (p *parser) trimArguments(c *Call) {
	side := ""
	if !p.peek(1).is(")") {
		side = p.acceptOne("LEADING", "TRAILING", "BOTH")
	}
	switch side {
	case "LEADING":
		c.Name[0].Name = "LTRIM"
	case "TRAILING":
		c.Name[0].Name = "RTRIM"
	}
	p.accept("FROM")
	first := p.expr()
	c.Args = []Arg{{Value: first}}
	if p.accept("FROM") {
		if set, ok := first.(*Literal); ok && set.Kind == TextLiteral && utf8.RuneCountInString(set.Text) > 1 {
			p.fail(sqlerr.At(set.At, trimSetTooLong, "trim set should have only one character").
				WithHint("LTRIM and RTRIM take a set of characters."))
		}
		c.Args = []Arg{{Value: p.expr()}, {Value: first}}
	}
}

func (p *parser) substringArguments(c *Call) {
	c.Name[0].Name = "SUBSTR"
	for more := true; more; more = p.acceptOne("FROM", "FOR", ",") != "" {
		c.Args = append(c.Args, Arg{Value: p.expr()})
	}
}

// Items returns the items of a Tuple, and otherwise e alone.
func Items(e Expr) []Expr {
	if tuple, ok := e.(*Tuple); ok {
		return tuple.Items
	}
	return []Expr{e}
}
