package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// cte is a query of a WITH clause.
type cte struct {
	name     string
	previous *cte // The next one out.
	// read returns the rows for one reference. If it returns none, the name means whatever it
	// did outside the WITH clause.
	read func(at sqlerr.Span) (*relation, error)
}

// withCTE returns a scope in which name is also a query.
func (s *scope) withCTE(name string, read func(sqlerr.Span) (*relation, error)) *scope {
	s = s.inner(nil)
	s.ctes = &cte{name, s.ctes, read}
	return s
}

// readCTE returns the rows of the WITH query with the given name, or nil if none is in sight.
func (s *scope) readCTE(name syntax.ObjectName) (*relation, error) {
	if s == nil || name.Schema != "" {
		return nil, nil
	}
	for c := s.ctes; c != nil; c = c.previous {
		if c.name != name.Name {
			continue
		}
		if r, err := c.read(name.At); r != nil || err != nil {
			return r, err
		}
	}
	return nil, nil
}

func (s *scope) cteNames() (names []string) {
	for c := s.inner(nil).ctes; c != nil; c = c.previous {
		names = append(names, c.name)
	}
	return names
}

// with binds a WITH clause, and returns the scope in which its queries are in sight.
func (b *binder) with(ctes []syntax.CTE, outer *scope) (*scope, error) {
	if len(ctes) > maxWithQueries {
		return nil, sqlerr.At(ctes[maxWithQueries].Name.At, tooComplex, "a WITH clause can have at most %d queries", maxWithQueries)
	}
	for i, def := range ctes {
		if slices.ContainsFunc(ctes[:i], func(other syntax.CTE) bool { return other.Name.Name == def.Name.Name }) {
			return nil, sqlerr.At(def.Name.At, duplicateCTE, "duplicate query name %s in WITH clause", def.Name.Name)
		}
		read, err := b.defineCTE(def, outer)
		if err != nil {
			return nil, err
		}
		outer = outer.withCTE(def.Name.Name, read)
	}
	return outer, nil
}

// defineCTE returns the means of reading a WITH query. All references share one plan, unless
// it depends on the rows around it: then each has its own.
func (b *binder) defineCTE(def syntax.CTE, outer *scope) (func(sqlerr.Span) (*relation, error), error) {
	usesBefore := outer.totalUses()
	r, err := b.cteQuery(def, outer)
	if err != nil {
		return nil, err
	}
	if outer.totalUses() > usesBefore {
		return func(sqlerr.Span) (*relation, error) { return b.cteQuery(def, outer) }, nil
	}
	shared := &plan.Shared{Name: def.Name.Name, Branch: r.branch()}
	return func(sqlerr.Span) (*relation, error) { return readShared(shared, r.fields), nil }, nil
}

func readShared(shared *plan.Shared, fields []field) *relation {
	r := &relation{fields: renewed(fields)}
	r.node = &plan.SharedScan{Shared: shared, Columns: r.columns()}
	return r
}

func readWorkTable(of *plan.Recursive, fields []field) *relation {
	r := &relation{fields: renewed(fields)}
	r.node = &plan.WorkTable{Of: of, Columns: r.columns()}
	return r
}

func (b *binder) cteQuery(def syntax.CTE, outer *scope) (*relation, error) {
	op, isSetOp := def.Query.Body.(*syntax.SetOp)
	outer, err := b.with(def.Query.With, outer)
	if err != nil {
		return nil, err
	}
	var r *relation
	if isSetOp {
		if r, err = b.maybeRecursive(def, op, outer); err == nil {
			r, err = b.finishQuery(r, def.Query, outer)
		}
	} else {
		r, err = b.queryAfterWith(def.Query, outer)
	}
	if err != nil {
		return nil, err
	}
	return r, rename(r, def.Columns, cteColumnsDiffer)
}

// rename gives r's columns the listed names, if there are any.
func rename(r *relation, names []syntax.Ident, mismatch sqlerr.Code) error {
	if len(names) == 0 {
		return nil
	}
	fields := slices.DeleteFunc(slices.Clone(r.fields), func(f field) bool { return !f.inStar() })
	if len(names) != len(fields) {
		return sqlerr.At(names[0].At, mismatch, "%d column names are given for %d columns", len(names), len(fields))
	}
	for i := range fields {
		fields[i].name = names[i].Name
	}
	r.fields = fields
	return nil
}

// recursion binds the operands of a set operation that may read the WITH query that it defines.
type recursion struct {
	*binder
	def    syntax.CTE
	op     *syntax.SetOp
	outer  *scope
	node   *plan.Recursive
	fields []field // Of node.
}

// maybeRecursive binds op, the body of def. It is recursive if an operand after the first
// names def. In the first, that name can only be a table's, and then it is so throughout.
func (b *binder) maybeRecursive(def syntax.CTE, op *syntax.SetOp, outer *scope) (*relation, error) {
	shadows := false
	first, err := b.body(op.Operands[0], outer.withCTE(def.Name.Name, func(sqlerr.Span) (*relation, error) {
		shadows = true
		return nil, nil
	}))
	if shadows && sqlerr.Is(err, sqlerr.NoSuchTable) {
		return nil, sqlerr.From(err).WithHint("A recursive query starts with a branch that does not read it.")
	}
	if err != nil {
		return nil, err
	}
	if err := rename(first, def.Columns, cteColumnsDiffer); err != nil {
		return nil, err
	}
	r := &recursion{binder: b, def: def, op: op, outer: outer, fields: renewed(first.fields)}
	for _, f := range r.fields {
		f.column.Typ = unsized(f.column.Typ)
	}
	// A step may widen a column's kind, as from NULL to NUMBER. Then it must be bound again.
	for {
		r.node = &plan.Recursive{Name: def.Name.Name}
		anchors, steps, all, err := r.operands(first, shadows)
		if err != nil {
			return nil, err
		}
		if len(steps) == 0 {
			return b.combine(op, all)
		}
		if widened, err := r.widen(all); err != nil {
			return nil, err
		} else if !widened {
			return r.assemble(anchors, steps)
		}
	}
}

// operands binds the operands after the first, and tells those that recurse from the rest.
func (r *recursion) operands(first *relation, shadows bool) (anchors, steps, all []*relation, err error) {
	anchors, all = []*relation{first}, []*relation{first}
	for _, body := range r.op.Operands[1:] {
		inner, reads := r.outer, 0
		if !shadows {
			inner = r.outer.withCTE(r.def.Name.Name, func(at sqlerr.Span) (*relation, error) {
				inner.uses++ // Like an outer column, the work table keeps a plan from being shared.
				if reads++; reads > 1 {
					return nil, sqlerr.At(at, recursesTwice, "a branch of a recursive query can read it only once")
				}
				return r.read(at)
			})
		}
		operand, err := r.body(body, inner)
		if err != nil {
			return nil, nil, nil, err
		}
		if all = append(all, operand); reads > 0 {
			steps = append(steps, operand)
		} else {
			anchors = append(anchors, operand)
		}
	}
	return anchors, steps, all, nil
}

func (r *recursion) read(at sqlerr.Span) (*relation, error) {
	if r.op.Op != "UNION" || !r.op.All {
		return nil, sqlerr.At(at, recursionNeedsUnionAll, "recursive WITH clause must use a UNION ALL operation")
	}
	return readWorkTable(r.node, r.fields), nil
}

// widen fits the columns' types to the operands, and reports whether any kind changed.
func (r *recursion) widen(operands []*relation) (changed bool, err error) {
	fields := renewed(r.fields)
	if err := widen(fields, operands, r.op.Operands); err != nil {
		return false, err
	}
	for i, f := range fields {
		f.column.Typ = unsized(f.column.Typ)
		changed = changed || f.column.Typ.Kind != r.fields[i].column.Typ.Kind
	}
	r.fields = fields
	return changed, nil
}

func (r *recursion) assemble(anchors, steps []*relation) (*relation, error) {
	branches, err := mapAll([][]*relation{anchors, steps}, func(operands []*relation) (plan.Branch, error) {
		operands, err := r.conform(operands, r.fields, r.op.At)
		if err != nil {
			return plan.Branch{}, err
		}
		if len(operands) == 1 {
			return operands[0].branch(), nil
		}
		return unionAll(operands, r.fields).branch(), nil
	})
	if err != nil {
		return nil, err
	}
	result := &relation{r.node, r.fields}
	r.node.Columns, r.node.Anchor, r.node.Step = result.columns(), branches[0], branches[1]
	return result, nil
}
