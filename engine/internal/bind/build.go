package bind

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// steps are operators that add columns to rows, and still lack their input: the joins of
// subqueries, Unnests, and Projects that list only what they add.
type steps []plan.Node

// over puts the steps on top of input, in order.
func (s steps) over(input plan.Node) plan.Node {
	for _, step := range s {
		if project, ok := step.(*plan.Project); ok {
			project.Assignments = append(passOn(input.Output()), project.Assignments...)
		}
		*plan.Inputs(step)[0] = input
		input = step
	}
	return input
}

// compute adds a step that gives e's value a column.
func (s *steps) compute(name string, e plan.Expr) *plan.Column {
	a := assign(name, e)
	*s = append(*s, &plan.Project{Assignments: []plan.Assignment{a}})
	return a.Column
}

// eachExpr visits the place of every expression in the steps, and in their subqueries.
func (s steps) eachExpr(visit func(*plan.Expr)) {
	for _, step := range s {
		eachExpr(step, visit)
	}
}

// uses reports whether the steps use any of the columns.
func (s steps) uses(columns []*plan.Column) bool {
	used := false
	s.eachExpr(func(e *plan.Expr) { used = used || plan.Uses(*e, columns...) })
	return used
}

func eachExpr(n plan.Node, visit func(*plan.Expr)) {
	if n == nil {
		return
	}
	for _, e := range plan.Exprs(n) {
		visit(e)
	}
	for _, input := range plan.Inputs(n) {
		eachExpr(*input, visit)
	}
}

func newColumn(name string, t types.Type) *plan.Column { return &plan.Column{Name: name, Typ: t} }

func numberColumn(name string) *plan.Column { return newColumn(name, types.Of(types.Number)) }

func assign(name string, e plan.Expr) plan.Assignment {
	return plan.Assignment{Column: &plan.Column{Name: name, Typ: e.Type(), JSON: isJSON(e)}, Expr: e}
}

func passOn(columns []*plan.Column) []plan.Assignment {
	assignments := make([]plan.Assignment, len(columns))
	for i, column := range columns {
		assignments[i] = plan.Assignment{Column: column, Expr: column}
	}
	return assignments
}

// project computes exprs over input, into new columns with the given names.
func project(input plan.Node, names []string, exprs []plan.Expr) *relation {
	node := &plan.Project{Input: input, Assignments: make([]plan.Assignment, len(exprs))}
	r := &relation{node: node, fields: make([]field, len(exprs))}
	for i, e := range exprs {
		node.Assignments[i] = assign(names[i], e)
		r.fields[i] = field{name: names[i], column: node.Assignments[i].Column}
	}
	return r
}

func filter(input plan.Node, conjuncts ...plan.Expr) plan.Node {
	if len(conjuncts) == 0 {
		return input
	}
	return &plan.Filter{Input: input, Conjuncts: conjuncts}
}

// distinct removes r's duplicate rows.
func distinct(r *relation) *relation {
	node, fields := &plan.Aggregate{Input: r.node}, renewed(r.fields)
	for i, f := range r.fields {
		node.Keys = append(node.Keys, plan.Assignment{Column: fields[i].column, Expr: f.column})
	}
	groupByInstants(node)
	return &relation{node, fields}
}

// oneRow is a row with no columns.
func oneRow() plan.Node { return &plan.Values{Tuples: [][]plan.Expr{{}}} }

func integer(n int64) *plan.Const { return plan.NewConst(types.NewInt(n)) }
func text(s string) *plan.Const {
	return &plan.Const{Value: types.NewText(s), Typ: types.Of(types.Varchar)}
}
func boolean(b bool) *plan.Const { return plan.NewConst(types.NewBool(b)) }

func null(t types.Type) *plan.Const { return &plan.Const{Typ: t} }

func isNotNull(e plan.Expr) plan.Expr { return &plan.Not{Arg: &plan.IsNull{Arg: e}} }

func equal(left, right plan.Expr) plan.Expr {
	return &plan.Compare{Op: plan.Equal, Left: left, Right: right}
}

// choose is CASE WHEN condition THEN yes ELSE no END, for results of one type.
func choose(condition, yes, no plan.Expr) plan.Expr {
	return &plan.Case{Whens: []plan.When{{Condition: condition, Result: yes}}, Else: no, Typ: yes.Type()}
}

func allOf(terms []plan.Expr) plan.Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	return &plan.And{Terms: terms}
}

func anyOf(terms []plan.Expr) plan.Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	return &plan.Or{Terms: terms}
}

// mapAll applies convert to each item, and stops at the first error.
func mapAll[From, To any](items []From, convert func(From) (To, error)) ([]To, error) {
	converted := make([]To, len(items))
	for i, item := range items {
		var err error
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}
