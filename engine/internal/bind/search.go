package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// trail is the hidden columns by which a recursive query's rows know their ancestors, for its
// SEARCH and CYCLE clauses.
type trail struct {
	place  plan.Expr // Text that sorts in the order of the search.
	visits plan.Expr // The CYCLE keys of the row and of each ancestor.
	looped plan.Expr // Whether an ancestor has the row's keys.
}

func (t trail) exprs() []plan.Expr { return []plan.Expr{t.place, t.visits, t.looped} }

func newTrail() (trail, []*plan.Column) {
	place, visits := newColumn("PLACE", types.Of(types.Varchar)), newColumn("VISITS", types.Of(types.Varchar))
	looped := newColumn("LOOPED", types.Of(types.Boolean))
	return trail{place, visits, looped}, []*plan.Column{place, visits, looped}
}

func refuseSearch(def syntax.CTE) error {
	if def.Search == nil && def.Cycle == nil {
		return nil
	}
	return sqlerr.At(def.Name.At, searchNeedsRecursion, "SEARCH and CYCLE clauses can only be specified for recursive WITH clause elements")
}

func (r *recursion) assembleSearch(anchors, steps []*relation) (*relation, error) {
	none := null(types.Of(types.Varchar))
	anchors, err := mapAll(anchors, func(anchor *relation) (*relation, error) {
		return r.extendTrail(anchor, trail{none, none, boolean(false)})
	})
	if err != nil {
		return nil, err
	}
	for i, step := range steps {
		parent, columns := newTrail()
		// The step's select list must also pass on the trail of the row that it read.
		list, ok := step.node.(*plan.Project)
		if r.reads[i].Columns = append(r.reads[i].Columns, columns...); !ok || !slices.Contains(list.Input.Output(), columns[0]) {
			return nil, unimplemented(r.op.At, "SEARCH or CYCLE over a branch that groups rows, or recurses in a subquery")
		}
		list.Input, list.Assignments = filter(list.Input, &plan.Not{Arg: parent.looped}), append(list.Assignments, passOn(columns)...)
		if steps[i], err = r.extendTrail(step, parent); err != nil {
			return nil, err
		}
	}
	own, columns := newTrail()
	fields := slices.Clip(r.fields)
	for _, column := range columns {
		fields = append(fields, field{name: column.Name, column: column})
	}
	rows, err := r.link(anchors, steps, fields)
	if err != nil {
		return nil, err
	}
	return r.showTrail(&relation{rows.node, slices.Clip(r.fields)}, own)
}

// extendTrail adds to an operand's columns the trail of each row, given that of its parent.
func (r *recursion) extendTrail(operand *relation, parent trail) (*relation, error) {
	l, node, own := r.lowering(r.op.At), operand.node, parent
	named := &relation{fields: slices.Clone(r.fields)}
	names := make([]string, len(r.fields))
	for i := range named.fields {
		named.fields[i].column, names[i] = operand.fields[i].column, r.fields[i].name
	}
	if search := r.def.Search; search != nil {
		own.place = l.call("||", parent.place, text(".")) // Breadth first, only its length counts.
		if search.DepthFirst {
			keys, err := r.searchKeys(named)
			if err != nil {
				return nil, err
			}
			rank := windowCall("ROW_NUMBER")
			node = &plan.Window{Input: node, Order: keys, Calls: []plan.WindowCall{rank}}
			own.place = l.call("||", parent.place, l.sortable(rank.Column))
		}
	}
	if cycle := r.def.Cycle; cycle != nil {
		keys, err := columnsNamed(named, cycle.Keys)
		if err != nil {
			return nil, err
		}
		list := l.resolve(function.Call{Name: "JSON_ARRAY", JSON: function.JSONOptions{OnNull: "NULL"}}, plan.AsExprs(keys)...)
		visit := l.call("||", text("<"), l.call("RAWTOHEX", list), text(">"))
		own.visits, own.looped = l.call("||", parent.visits, visit), l.contains(parent.visits, visit)
	}
	return project(node, append(names, "PLACE", "VISITS", "LOOPED"), append(plan.AsExprs(named.columns()), own.exprs()...)), l.err
}

func (r *recursion) searchKeys(rows *relation) ([]plan.SortKey, error) {
	return sortKeys(r.def.Search.By, (&clause{binder: r.binder, name: "SEARCH", scope: &scope{fields: rows.fields}}).expr)
}

// showTrail adds the columns that the clauses SET.
func (r *recursion) showTrail(rows *relation, own trail) (*relation, error) {
	if search := r.def.Search; search != nil {
		keys, err := r.searchKeys(rows)
		if err != nil {
			return nil, err
		}
		number := numberColumn(search.Column.Name)
		sorted := &plan.Sort{Input: rows.node, Keys: append([]plan.SortKey{{Expr: own.place}}, keys...)}
		rows = &relation{&plan.RowNumber{Input: sorted, Column: number}, append(rows.fields, field{name: number.Name, column: number})}
	}
	cycle := r.def.Cycle
	if cycle == nil {
		return rows, nil
	}
	marks, err := r.constantClause().exprs(cycle.Yes, cycle.No)
	if err != nil {
		return nil, err
	}
	mark, err := r.caseOf([]plan.When{{Condition: own.looped, Result: marks[0]}}, marks[1], cycle.Column.At)
	if err != nil {
		return nil, err
	}
	var marking steps
	column := marking.compute(cycle.Column.Name, mark)
	return &relation{marking.over(rows.node), append(rows.fields, field{name: column.Name, column: column})}, nil
}
