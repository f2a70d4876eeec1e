package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
)

// partitionedSides recognises a partitioned outer join. Its sparse side is the optional one.
func partitionedSides(j *syntax.Join) (sparse *syntax.Partitioned, dense syntax.TableExpr, ok bool) {
	optional, dense := j.Right, j.Left
	if j.Kind == syntax.RightJoin {
		optional, dense = dense, optional
	}
	sparse, ok = optional.(*syntax.Partitioned)
	return sparse, dense, ok && j.On != nil && (j.Kind == syntax.LeftJoin || j.Kind == syntax.RightJoin)
}

// partitionedJoin joins the dense side to each partition of the sparse one, so as to fill its
// gaps. It pairs every dense row with every partition's keys, and makes a plain outer join of that.
func (b *binder) partitionedJoin(j *syntax.Join, written *syntax.Partitioned, other syntax.TableExpr, outer *scope) (*fromItem, error) {
	usesBefore := outer.totalUses()
	sides, err := mapAll([]syntax.TableExpr{written.Input, other}, func(t syntax.TableExpr) (*fromItem, error) {
		return b.fromItem(t, outer, nil)
	})
	if err != nil {
		return nil, err
	}
	if outer.totalUses() > usesBefore {
		return nil, unimplemented(written.At, "a partitioned outer join of rows that depend on an outer query")
	}
	shared, dense := &plan.Shared{Name: "PARTITION BY", Branch: sides[0].rows().branch()}, sides[1].rows()
	sparse, again := readShared(shared, sides[0].fields), readShared(shared, sides[0].fields)
	by, err := (&clause{binder: b, name: "PARTITION BY", scope: &scope{fields: sparse.fields}}).exprs(written.By...)
	if err != nil {
		return nil, err
	}
	on, err := (&clause{binder: b, name: "ON", scope: outer.inner(slices.Concat(sparse.fields, dense.fields))}).conditions(j.On)
	if err != nil {
		return nil, err
	}
	keys, fields := &plan.Aggregate{Input: again.node}, slices.Clone(sparse.fields)
	for _, e := range by {
		key := assign("PARTITION", plan.Substituting(sparse.columns(), again.columns()).In(e))
		keys.Keys, on = append(keys.Keys, key), append(on, condition{expr: &plan.Compare{Op: plan.Same, Left: key.Column, Right: e}})
		if i := indexOf(plan.AsExprs(sparse.columns()), e); i >= 0 { // A key has its value even in a gap.
			fields[i].column, key.Column.Name = key.Column, fields[i].name
		}
	}
	node, err := joinOn(plan.LeftOuter, &plan.Join{Left: keys, Right: dense.node}, &fromItem{relation: *sparse}, on)
	if j.Kind == syntax.RightJoin {
		fields = append(fields, dense.fields...)
	} else {
		fields = slices.Concat(dense.fields, fields)
	}
	joins := sides[0].joins + sides[1].joins + 2
	if joins > maxJoins {
		err = tooManyJoins(written.At)
	}
	return &fromItem{relation: relation{node, fields}, joins: joins}, err
}
