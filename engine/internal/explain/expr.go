package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// How tightly each kind of expression binds.
const (
	orLevel = iota
	andLevel
	testLevel
	sumLevel
	productLevel
	atomLevel
)

// printer spells expressions, with computed columns written out as what they compute.
type printer struct{ definitions map[*plan.Column]definition }

type definition struct {
	text  string
	level int
}

// define records the columns that n computes. Its inputs must have been defined.
func (p *printer) define(n plan.Node) {
	// Without a limit, views that each use a column twice would double the text at every level.
	const longest = 200
	record := func(column *plan.Column, text string, level int) {
		if len(text) <= longest {
			p.definitions[column] = definition{text, level}
		}
	}
	assign := func(assignments []plan.Assignment) {
		for _, a := range assignments {
			text, level := p.spell(a.Expr)
			record(a.Column, text, level)
		}
	}
	switch n := n.(type) {
	case *plan.Project:
		assign(n.Assignments)
	case *plan.Aggregate:
		assign(n.Keys)
		for _, call := range n.Calls {
			record(call.Column, p.aggregate(call), atomLevel)
		}
	case *plan.Window:
		for _, call := range n.Calls {
			record(call.Column, p.aggregate(call.AggregateCall)+" "+p.over(n), atomLevel)
		}
	case *plan.RowNumber:
		record(n.Column, "ROWNUM", atomLevel)
	case *plan.Join:
		if n.Kind == plan.Mark {
			record(n.Mark, "MARK", atomLevel)
		}
	}
}

func (p *printer) aggregate(call plan.AggregateCall) string {
	args := p.list(call.Args)
	if call.Distinct {
		args = "DISTINCT " + args
	} else if call.Name == "COUNT" && args == "" {
		args = "*"
	}
	return call.Name + "(" + args + ")"
}

func (p *printer) over(n *plan.Window) string {
	var clauses, keys []string
	if len(n.Partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+p.list(n.Partition))
	}
	for _, key := range n.Order {
		text := p.expr(key.Expr)
		if key.Descending {
			text += " DESC"
		}
		keys = append(keys, text)
	}
	if len(keys) > 0 {
		clauses = append(clauses, "ORDER BY "+strings.Join(keys, ","))
	}
	return "OVER (" + strings.Join(clauses, " ") + ")"
}

func (p *printer) expr(e plan.Expr) string { return p.operand(e, orLevel) }

func (p *printer) conjuncts(terms []plan.Expr) string { return p.expr(&plan.And{Terms: terms}) }

func (p *printer) list(exprs []plan.Expr) string { return p.join(exprs, ",", orLevel) }

func (p *printer) join(exprs []plan.Expr, separator string, level int) string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = p.operand(e, level)
	}
	return strings.Join(texts, separator)
}

// operand spells e, in brackets if it binds less tightly than level.
func (p *printer) operand(e plan.Expr, level int) string {
	text, own := p.spell(e)
	if own < level {
		return "(" + text + ")"
	}
	return text
}

func (p *printer) spell(e plan.Expr) (text string, level int) {
	switch e := e.(type) {
	case *plan.Column:
		return p.column(e)
	case *plan.Const:
		return literal(e.Value), atomLevel
	case *plan.Call:
		return p.call(e)
	case *plan.Compare:
		op := e.Op.String()
		if e.Op == plan.Same {
			op = " " + op + " "
		}
		return p.operand(e.Left, sumLevel) + op + p.operand(e.Right, sumLevel), testLevel
	case *plan.In:
		return p.operand(e.Arg, sumLevel) + " IN " + literals(e.Values), testLevel
	case *plan.IsNull:
		return p.operand(e.Arg, sumLevel) + " IS NULL", testLevel
	case *plan.Not:
		return p.negation(e.Arg), testLevel
	case *plan.And:
		if len(e.Terms) == 1 {
			return p.spell(e.Terms[0])
		}
		return p.join(e.Terms, " AND ", andLevel), andLevel
	case *plan.Or:
		return p.join(e.Terms, " OR ", orLevel), orLevel
	case *plan.Case:
		text = "CASE"
		for _, when := range e.Whens {
			text += " WHEN " + p.expr(when.Condition) + " THEN " + p.expr(when.Result)
		}
		return text + " ELSE " + p.expr(e.Else) + " END", atomLevel
	}
	return "", atomLevel
}

func (p *printer) column(c *plan.Column) (text string, level int) {
	if known, ok := p.definitions[c]; ok {
		return known.text, known.level
	}
	if c.Qualifier == "" {
		return `"` + c.Name + `"`, atomLevel
	}
	return `"` + c.Qualifier + `"."` + c.Name + `"`, atomLevel
}

func (p *printer) negation(e plan.Expr) string {
	switch e := e.(type) {
	case *plan.IsNull:
		return p.operand(e.Arg, sumLevel) + " IS NOT NULL"
	case *plan.In:
		return p.operand(e.Arg, sumLevel) + " NOT IN " + literals(e.Values)
	case *plan.Call:
		if e.Fn.Name == "LIKE" {
			return p.like(e, " NOT LIKE ")
		}
	}
	return "NOT " + p.operand(e, atomLevel)
}

func (p *printer) like(e *plan.Call, operator string) string {
	return p.operand(e.Args[0], sumLevel) + operator + p.join(e.Args[1:], " ESCAPE ", sumLevel)
}

func (p *printer) call(e *plan.Call) (text string, level int) {
	name := e.Fn.Name
	switch {
	case name == "LIKE":
		return p.like(e, " LIKE "), testLevel
	case name == "CAST" && len(e.Args) == 1:
		return fmt.Sprintf("CAST(%s AS %s)", p.expr(e.Args[0]), e.Fn.Result), atomLevel
	case name == "-" && len(e.Args) == 1:
		return "(-" + p.operand(e.Args[0], atomLevel) + ")", atomLevel
	case slices.Contains([]string{"+", "-", "||"}, name):
		level = sumLevel
	case name == "*" || name == "/":
		level = productLevel
	default:
		return name + "(" + p.list(e.Args) + ")", atomLevel
	}
	return p.operand(e.Args[0], level) + name + p.join(e.Args[1:], name, level+1), level
}

func literals(values []types.Value) string {
	const most = 20
	var texts []string
	for _, value := range values[:min(len(values), most)] {
		texts = append(texts, literal(value))
	}
	if len(values) > most {
		texts = append(texts, fmt.Sprintf("... %d more", len(values)-most))
	}
	return "(" + strings.Join(texts, ",") + ")"
}

func literal(v types.Value) string {
	switch {
	case v.IsNull():
		return "NULL"
	case v.Kind.IsText():
		return "'" + strings.ReplaceAll(v.Text, "'", "''") + "'"
	case v.Kind == types.Raw:
		return "HEXTORAW('" + v.String() + "')"
	case v.Kind.IsInterval():
		return "INTERVAL '" + v.String() + "'"
	case v.Kind.IsDatetime():
		if day, atMidnight := strings.CutSuffix(v.String(), " 00:00:00"); atMidnight {
			return "DATE '" + day + "'"
		}
		return "TIMESTAMP '" + v.String() + "'"
	}
	return strings.ToUpper(v.String())
}
