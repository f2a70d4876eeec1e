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
	for i, f := range fields {
		r.fields[i].column.JSON = f.column.JSON
	}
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
	if isSetOp {
		r, err := b.maybeRecursive(def, op, outer)
		if err != nil {
			return nil, err
		}
		return b.finishQuery(r, def.Query, outer)
	}
	if err := refuseSearch(def); err != nil {
		return nil, err
	}
	r, err := b.queryAfterWith(def.Query, outer)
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
