package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// findHashKeys takes out of each join's condition the equalities that it can hash, or with
// which it probes its index. With NoRewrites, the equalities of a WHERE clause are first moved
// to the inner joins that they connect, since a product of tables would never end.
func findHashKeys(o *optimizer) {
	if o.settings.NoRewrites {
		o.replaceNodes(sinkEqualities)
	}
	o.eachNode(func(n plan.Node) {
		j, ok := n.(*plan.Join)
		if !ok {
			return
		}
		j.Keys, j.On = splitCondition(j)
		if j.Index != nil {
			probed := indexKeys(j.Right.(*plan.Scan), j.Index, j.Keys)
			for _, key := range j.Keys {
				if !slices.Contains(probed, key) {
					j.On = append(j.On, keyCondition(key))
				}
			}
			j.Keys = probed
		}
		if test, ok := j.Test.(*plan.Compare); ok && test.Op == plan.Equal && !j.HashesTest() {
			j.Test = compare(test.Right, plan.Equal, test.Left) // It may be hashed this way round.
		}
	})
}

// splitCondition returns a join's keys, those still in its condition included, and the rest of that.
func splitCondition(j *plan.Join) (keys []plan.JoinKey, rest []plan.Expr) {
	keys = slices.Clip(j.Keys)
	left, right := j.Left.Output(), j.Right.Output()
	for _, conjunct := range conjoin(nil, j.On...) {
		if key, ok := asKey(conjunct, left, right); ok {
			keys = append(keys, key)
		} else {
			rest = append(rest, conjunct)
		}
	}
	return keys, rest
}

func asKey(conjunct plan.Expr, left, right []*plan.Column) (plan.JoinKey, bool) {
	for _, sides := range equatedSides(conjunct) {
		if usesColumns(sides[0]) && usesColumns(sides[1]) && plan.UsesOnly(sides[0], left) && plan.UsesOnly(sides[1], right) {
			return plan.JoinKey{Left: sides[0], Right: sides[1], NullsMatch: conjunct.(*plan.Compare).Op == plan.Same}, true
		}
	}
	return plan.JoinKey{}, false
}

func keyCondition(key plan.JoinKey) plan.Expr {
	if key.NullsMatch {
		return compare(key.Left, plan.Same, key.Right)
	}
	return compare(key.Left, plan.Equal, key.Right)
}

func sinkEqualities(n plan.Node) plan.Node {
	filter, ok := n.(*plan.Filter)
	if !ok {
		return n
	}
	_, rest := partition(conjoin(nil, filter.Conjuncts...), func(conjunct plan.Expr) bool {
		for j, _ := filter.Input.(*plan.Join); j != nil && j.Kind != plan.RightOuter && j.Kind != plan.FullOuter; j, _ = j.Left.(*plan.Join) {
			if _, isKey := asKey(conjunct, j.Left.Output(), j.Right.Output()); isKey && j.Kind == plan.Inner && !mayFail(conjunct) {
				j.On = conjoin(j.On, conjunct)
				return true
			}
		}
		return false
	})
	return withFilter(filter.Input, rest)
}
