package bind

import (
	"maps"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// grouping is a block's GROUP BY and its aggregates.
type grouping struct {
	keys    []plan.Expr
	columns []*plan.Column // The value of each key in a group.
	sets    []keySet       // Nil without GROUP BY.
	set     *plan.Column   // With several sets, the position in sets of a group's own.

	named      int // How many aggregates have been met, repeats included.
	calls      []plan.AggregateCall
	outerCalls []plan.AggregateCall // Those over the groups: the MAX of MAX(COUNT(*)).
}

// keySet is one grouping set, as ascending positions in the keys.
type keySet []int

func (s keySet) union(other keySet) keySet {
	all := slices.Concat(s, other)
	slices.Sort(all)
	return slices.Compact(all)
}

func (k *block) isGrouped() bool {
	return k.grouping.sets != nil || len(k.grouping.calls) > 0 || k.written.Having != nil
}

func (g *grouping) addKey(e plan.Expr) int {
	if i := indexOf(g.keys, e); i >= 0 {
		return i
	}
	column := newColumn("GROUP_KEY", e.Type())
	if source, ok := e.(*plan.Column); ok {
		*column = *source
	}
	g.keys, g.columns = append(g.keys, e), append(g.columns, column)
	return len(g.keys) - 1
}

func (k *block) bindGroupBy() error {
	if k.written.GroupBy == nil {
		return nil
	}
	sets := []keySet{nil}
	for _, element := range k.written.GroupBy {
		choices, err := k.groupingSets(element)
		if err != nil {
			return err
		}
		if sets, err = product(sets, choices, element.At); err != nil {
			return err
		}
	}
	if k.grouping.sets = sets; len(sets) > 1 {
		k.grouping.set = numberColumn("GROUPING_SET")
	}
	return nil
}

// product unites each set of a with each of b.
func product(a, b []keySet, at sqlerr.Span) (sets []keySet, err error) {
	if len(a)*len(b) > maxGroupingSets {
		return nil, tooManySets(at)
	}
	for _, x := range a {
		for _, y := range b {
			sets = append(sets, x.union(y))
		}
	}
	return sets, nil
}

func tooManySets(at sqlerr.Span) error {
	return sqlerr.At(at, tooManyGroupingSets, "GROUP BY can have at most %d grouping sets", maxGroupingSets)
}

func (k *block) groupingSets(g syntax.Grouping) ([]keySet, error) {
	if g.Kind == syntax.GroupKeys {
		keys, err := mapAll(g.Keys, k.groupKey)
		return []keySet{keys}, err
	}
	elements, err := mapAll(g.Elements, k.groupingSets)
	if err != nil {
		return nil, err
	}
	sets := []keySet{nil}
	switch g.Kind {
	case syntax.GroupingSets:
		sets = slices.Concat(elements...)
	case syntax.Cube:
		for _, element := range elements {
			if sets, err = product(sets, []keySet{element[0], nil}, g.At); err != nil {
				return nil, err
			}
		}
	case syntax.Rollup:
		for _, element := range elements {
			sets = append(sets, sets[len(sets)-1].union(element[0]))
		}
		slices.Reverse(sets)
	}
	if len(sets) > maxGroupingSets {
		return nil, tooManySets(g.At)
	}
	return sets, nil
}

// groupKey binds one key, which may be the position or the alias of an item of the select list.
func (k *block) groupKey(e syntax.Expr) (int, error) {
	if len(k.grouping.keys) == maxGroupKeys {
		return 0, sqlerr.At(e.Span(), tooComplex, "GROUP BY can have at most %d keys", maxGroupKeys)
	}
	c := k.clause("GROUP BY", 0, &k.beforeGrouping)
	it, err := k.itemMeantBy(e)
	if err != nil {
		return 0, err
	}
	if it != nil && it.bound == nil {
		it.bound, err = c.expr(it.written)
		// To Oracle a number is a constant, so SELECT COUNT(*) ... GROUP BY 1 is valid.
		if _, numbered := position(e); numbered && sqlerr.Is(err, aggregateNotAllowed) {
			it.bound, it = nil, nil
		} else if err != nil {
			return 0, err
		}
	}
	if it != nil {
		return k.grouping.addKey(it.bound), nil
	}
	c.allowed = allowAliases
	key, err := c.expr(e)
	if err != nil {
		return 0, err
	}
	return k.grouping.addKey(key), nil
}

func (k *block) itemMeantBy(e syntax.Expr) (*item, error) {
	if i, ok := position(e); ok && i >= 0 && i < len(k.items) {
		return &k.items[i], nil
	}
	name, ok := bareName(e)
	if !ok || slices.ContainsFunc(k.scope.fields, func(f field) bool { return f.name == name.Name }) {
		return nil, nil
	}
	return k.aliased(name)
}

// groupByAll makes a key of each item that uses columns of FROM and nothing else.
func (k *block) groupByAll() {
	from, set := k.inputColumns(), keySet{}
	for _, it := range k.items {
		used := plan.AddColumns(nil, it.bound)
		if len(used) > 0 && !slices.ContainsFunc(used, func(c *plan.Column) bool { return !from[c] }) {
			set = append(set, k.grouping.addKey(it.bound))
		}
	}
	k.grouping.sets = []keySet{set}
}

// inputColumns returns the columns that have a value for each row, and none for a group.
func (k *block) inputColumns() map[*plan.Column]bool {
	columns := map[*plan.Column]bool{k.rownum: true}
	for _, f := range k.scope.fields {
		columns[f.column] = true
	}
	if k.hierarchy != nil {
		for _, column := range k.hierarchy.pseudoColumns() {
			columns[column] = true
		}
	}
	return columns
}

// requireGrouped rewrites all that is computed after grouping to use the keys' columns, and
// fails if some other column of FROM is left.
func (k *block) requireGrouped() (err error) {
	g, forbidden := &k.grouping, k.inputColumns()
	at := k.written.At
	visit := func(place *plan.Expr) {
		*place = replaceWhole(*place, g.keys, g.columns)
		for _, column := range plan.AddColumns(nil, *place) {
			if err == nil && forbidden[column] {
				err = k.notGrouped(column, at)
			}
		}
	}
	eachConditionExpr(k.having, visit)
	k.beforeWindows.eachExpr(visit)
	if len(g.outerCalls) > 0 {
		eachExpr(&plan.Aggregate{Calls: g.outerCalls}, visit)
		for _, column := range (&plan.Aggregate{Keys: passOn(g.columns), Calls: g.calls}).Output() {
			forbidden[column] = true
		}
	}
	for i := range k.items {
		at = k.items[i].at
		visit(&k.items[i].bound)
	}
	at = k.written.At
	for _, window := range k.windows {
		eachExpr(window, visit)
	}
	eachConditionExpr(k.qualify, visit)
	k.beforeOutput.eachExpr(visit)
	if g.sets == nil { // There is one row, so Oracle lets it be ordered by anything.
		k.order = nil
	}
	for i := range k.order {
		visit(&k.order[i].Expr)
	}
	return err
}

func (k *block) notGrouped(column *plan.Column, within sqlerr.Span) error {
	at := k.scope.placeOf(column, within)
	if k.grouping.sets == nil || len(k.grouping.outerCalls) > 0 {
		return sqlerr.At(at, notSingleGroup, "not a single-group group function: %s is outside the aggregates", column.Name).
			WithHint("Add a GROUP BY with it, or put it inside an aggregate such as MAX.")
	}
	return sqlerr.At(at, notGroupByExpression, "%s: not a GROUP BY expression", column.Name).
		WithHint("Add it to GROUP BY, or put it inside an aggregate such as MAX.")
}

// aggregate groups input. With sorted set, subtotals follow their details, as they do in Oracle.
func (g *grouping) aggregate(input plan.Node, sorted bool) plan.Node {
	node := &plan.Aggregate{Input: input, Calls: g.calls}
	for i, key := range g.keys {
		node.Keys = append(node.Keys, plan.Assignment{Column: g.columns[i], Expr: key})
	}
	defer groupByInstants(node)
	if g.set == nil {
		return node
	}
	grouped := g.bySets(node)
	if !sorted {
		return grouped
	}
	sort := &plan.Sort{Input: grouped}
	for _, column := range append(slices.Clip(g.columns), g.set) {
		sort.Keys = append(sort.Keys, plan.SortKey{Expr: column})
	}
	return sort
}

// bySets has node see each row once for each set, with NULL for the keys that the set lacks.
func (g *grouping) bySets(node *plan.Aggregate) plan.Node {
	expand := &plan.Expand{Input: node.Input}
	node.Input, node.Keys = expand, append(node.Keys, plan.Assignment{Column: g.set})
	for i, key := range node.Keys {
		expand.Columns = append(expand.Columns, new(*key.Column))
		node.Keys[i].Expr = expand.Columns[i]
	}
	totals := &plan.Values{Columns: []*plan.Column{numberColumn(g.set.Name)}}
	for number, set := range g.sets {
		tuple := make([]plan.Expr, len(g.keys), len(g.keys)+1)
		for i, key := range g.keys {
			tuple[i] = null(key.Type())
		}
		for _, i := range set {
			tuple[i] = g.keys[i]
		}
		expand.Tuples = append(expand.Tuples, append(tuple, integer(int64(number))))
		if len(set) == 0 {
			totals.Tuples = append(totals.Tuples, []plan.Expr{integer(int64(number))})
		}
	}
	if len(totals.Tuples) == 0 {
		return node
	}
	return g.withTotals(node, totals)
}

// withTotals makes sure of a row for each empty set, which has one even when there is no input.
func (g *grouping) withTotals(node *plan.Aggregate, totals *plan.Values) plan.Node {
	found, wanted := numberColumn(g.set.Name), totals.Columns[0]
	node.Keys[len(g.keys)].Column = found
	absent := &plan.IsNull{Arg: found}
	outputs := append(passOn(g.columns), plan.Assignment{Column: g.set, Expr: choose(absent, wanted, found)})
	for i, call := range node.Calls {
		var result plan.Expr = call.Column
		if isCount(call.Name) {
			node.Calls[i].Column = new(*call.Column)
			result = choose(absent, integer(0), node.Calls[i].Column)
		}
		outputs = append(outputs, plan.Assignment{Column: call.Column, Expr: result})
	}
	join := &plan.Join{Kind: plan.FullOuter, Left: node, Right: totals, On: []plan.Expr{equal(found, wanted)}}
	return &plan.Project{Input: join, Assignments: outputs}
}

func isCount(name string) bool {
	return name == "COUNT" || name == "APPROX_COUNT_DISTINCT"
}

// groupingFunction binds GROUPING, GROUPING_ID and GROUP_ID, which depend only on a group's set.
func (c *clause) groupingFunction(name string, call *syntax.Call) (plan.Expr, error) {
	if c.allowed&allowAggregates == 0 || c.block.grouping.sets == nil {
		return nil, sqlerr.At(call.At, groupingNotAllowed, "%s is for the select list, HAVING or ORDER BY of a query with GROUP BY", name)
	}
	g := &c.block.grouping
	keys, err := mapAll(call.Args, func(arg syntax.Arg) (int, error) {
		e, err := c.block.clause(name, allowAliases, nil).expr(arg.Value)
		if err == nil && indexOf(g.keys, e) < 0 {
			err = sqlerr.At(arg.Value.Span(), notGroupByExpression, "the argument of %s is not a GROUP BY expression", name)
		}
		return indexOf(g.keys, e), err
	})
	if err != nil || g.set == nil {
		return integer(0), err
	}
	setsByValue := map[int64][]types.Value{}
	for number, set := range g.sets {
		var value int64
		for _, key := range keys {
			if value *= 2; !slices.Contains(set, key) {
				value++
			}
		}
		for _, earlier := range g.sets[:number] {
			if name == "GROUP_ID" && slices.Equal(earlier, set) {
				value++
			}
		}
		setsByValue[value] = append(setsByValue[value], types.NewInt(int64(number)))
	}
	result := &plan.Case{Else: integer(0), Typ: types.Of(types.Number)}
	for _, value := range slices.Sorted(maps.Keys(setsByValue)) {
		result.Whens = append(result.Whens, plan.When{Condition: &plan.In{Arg: g.set, Values: setsByValue[value]}, Result: integer(value)})
	}
	return result, nil
}
