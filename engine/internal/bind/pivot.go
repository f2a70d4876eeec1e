package bind

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// pivot groups by every column that the clause does not name, and computes each aggregate
// once for each listed value, over the rows that have it.
func (b *binder) pivot(p *syntax.Pivot, outer *scope, left []field) (*fromItem, error) {
	input, err := b.fromItem(p.Input, outer, left)
	if err != nil {
		return nil, err
	}
	if len(p.In)*len(p.Aggregates) > maxColumns {
		return nil, sqlerr.At(p.At, tooManyColumns, "a PIVOT can make at most %d columns", maxColumns)
	}
	by, err := columnsNamed(input.rows(), p.For)
	if err != nil {
		return nil, err
	}
	k := &block{binder: b, written: &syntax.Select{Place: p.Place}, scope: outer.inner(input.fields)}
	for _, value := range p.In {
		if err := k.addPivoted(p, by, value); err != nil {
			return nil, err
		}
	}
	g := &k.grouping
	aggregated := append(steps{&plan.Aggregate{Calls: g.calls}}, k.beforeGrouping...)
	var keys []item
	for _, f := range input.fields {
		if f.inStar() && !slices.Contains(by, f.column) && !aggregated.uses([]*plan.Column{f.column}) {
			g.addKey(f.column)
			keys = append(keys, item{name: f.name, bound: f.column})
		}
	}
	k.items = append(keys, k.items...)
	if err := k.requireGrouped(); err != nil {
		return nil, err
	}
	r, err := k.output(g.aggregate(k.beforeGrouping.over(input.node), false), &syntax.Query{})
	if err != nil {
		return nil, err
	}
	return &fromItem{relation: *r, lateral: input.lateral}, nil
}

func columnsNamed(r *relation, names []syntax.Ident) ([]*plan.Column, error) {
	return mapAll(names, func(name syntax.Ident) (*plan.Column, error) {
		f, err := r.field(name)
		if err != nil {
			return nil, err
		}
		return f.column, nil
	})
}

// addPivoted adds an item for each aggregate, over the rows in which by has the value.
func (k *block) addPivoted(p *syntax.Pivot, by []*plan.Column, value syntax.SelectItem) (err error) {
	c := k.clause("PIVOT", allowAggregates, nil)
	if c.only, err = c.matches(by, value); err != nil {
		return err
	}
	for _, aggregate := range p.Aggregates {
		it := item{name: pivotHeading(value), at: aggregate.At}
		if aggregate.Alias.Name != "" {
			it.name += "_" + aggregate.Alias.Name
		}
		if slices.ContainsFunc(k.items, func(other item) bool { return other.name == it.name }) {
			return sqlerr.At(aggregate.At, ambiguousColumn, "%s: column ambiguously defined", it.name).
				WithHint("Give each aggregate and each value an alias of its own.")
		}
		named := k.grouping.named
		if it.bound, err = c.expr(aggregate.Expr); err != nil {
			return err
		}
		if k.grouping.named == named {
			return sqlerr.At(aggregate.At, pivotNeedsAggregate, "expect aggregate function inside pivot operation")
		}
		k.items = append(k.items, it)
	}
	return nil
}

func (c *clause) matches(by []*plan.Column, value syntax.SelectItem) (plan.Expr, error) {
	constants, err := c.without(allowAggregates).row(value.Expr)
	if err != nil {
		return nil, err
	}
	if err := checkCount(len(constants), len(by), value.At); err != nil {
		return nil, err
	}
	terms := make([]plan.Expr, len(by))
	for i, e := range constants {
		constant, ok := fold(e).(*plan.Const)
		if !ok {
			return nil, sqlerr.At(value.At, pivotNeedsConstant, "non-constant expression is not allowed for pivot values")
		}
		if constant.Value.IsNull() {
			terms[i] = &plan.IsNull{Arg: by[i]}
		} else if terms[i], err = c.compare(plan.Equal, by[i], constant, value.At); err != nil {
			return nil, err
		}
	}
	return allOf(terms), nil
}

// pivotHeading is a value's alias, or else its literals as they were written, joined by _.
func pivotHeading(value syntax.SelectItem) string {
	if value.Alias.Name != "" {
		return value.Alias.Name
	}
	var parts []string
	for _, e := range syntax.Items(value.Expr) {
		switch literal, _ := e.(*syntax.Literal); {
		case literal == nil || literal.Kind > syntax.TextLiteral:
			return value.Label
		case literal.Kind == syntax.TextLiteral:
			parts = append(parts, "'"+literal.Text+"'")
		default:
			parts = append(parts, literal.Text)
		}
	}
	return strings.Join(parts, "_")
}

// unpivot gives a row for each listed group of columns, with its labels and its values.
func (b *binder) unpivot(u *syntax.Unpivot, outer *scope, left []field) (*fromItem, error) {
	input, err := b.fromItem(u.Input, outer, left)
	if err != nil {
		return nil, err
	}
	expand := &plan.Expand{Input: input.rows().node}
	if expand.Tuples, err = mapAll(u.In, func(in syntax.UnpivotItem) ([]plan.Expr, error) {
		return b.unpivotTuple(u, in, input.rows())
	}); err != nil {
		return nil, err
	}
	listed := plan.AddColumns(nil, slices.Concat(expand.Tuples...)...)
	fields := slices.DeleteFunc(slices.Clone(input.fields), func(f field) bool { return !f.inStar() || slices.Contains(listed, f.column) })
	for i, name := range slices.Concat(u.For, u.Values) {
		column, err := b.unify(name.Name, expand.Tuples, i, func(row int) sqlerr.Span { return u.In[row].At })
		if err != nil {
			return nil, err
		}
		expand.Columns, fields = append(expand.Columns, column), append(fields, field{name: name.Name, column: column})
	}
	result := &fromItem{relation: relation{expand, fields}, lateral: input.lateral}
	if !u.IncludeNulls {
		var present []plan.Expr
		for _, value := range expand.Columns[len(u.For):] {
			present = append(present, isNotNull(value))
		}
		result.node = filter(expand, anyOf(present))
	}
	return result, nil
}

func (b *binder) unpivotTuple(u *syntax.Unpivot, in syntax.UnpivotItem, input *relation) ([]plan.Expr, error) {
	if err := checkCount(len(in.Columns), len(u.Values), in.At); err != nil {
		return nil, err
	}
	values, err := columnsNamed(input, in.Columns)
	if err != nil {
		return nil, err
	}
	labels := slices.Repeat([]plan.Expr{text(strings.Join(namesOf(in.Columns), "_"))}, len(u.For))
	if in.Labels != nil {
		if labels, err = b.constantClause().exprs(in.Labels...); err != nil {
			return nil, err
		}
	}
	return append(labels, plan.AsExprs(values)...), checkCount(len(labels), len(u.For), in.At)
}
