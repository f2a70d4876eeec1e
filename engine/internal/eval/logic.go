package eval

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Term is one conjunct, with a selector over just the columns that it uses.
type Term struct {
	Columns  []*plan.Column
	Selector Selector
	Domain   *source.Domain // If not nil, the term is true exactly when its one column is in it.
}

// Terms compiles conjuncts. Bounds on the same column become one term, at the first's place.
func Terms(conjuncts []plan.Expr, settings config.Settings) []Term {
	var terms []Term
	for _, conjunct := range conjuncts {
		column, domain, ok := plan.DomainOf(conjunct)
		if !ok || settings.NoFastPaths {
			columns := plan.AddColumns(nil, conjunct)
			terms = append(terms, Term{Columns: columns, Selector: CompileSelector(conjunct, columns, settings)})
			continue
		}
		if !slices.ContainsFunc(terms, func(t Term) bool { return t.Domain != nil && t.Columns[0] == column && join(t.Domain, domain) }) {
			terms = append(terms, Term{Columns: []*plan.Column{column}, Domain: &domain})
		}
	}
	for i, term := range terms {
		if term.Domain != nil {
			terms[i].Selector = entriesInDomain(term.Columns[0], *term.Domain)
		}
	}
	return terms
}

// join narrows a range by another, if each bounds an end that the other leaves free.
func join(into *source.Domain, other source.Domain) bool {
	clash := func(a, b types.Value) bool { return !a.IsNull() && !b.IsNull() }
	if into.OnlyNull || other.OnlyNull || into.Values != nil || other.Values != nil ||
		clash(into.Low, other.Low) || clash(into.High, other.High) {
		return false
	}
	if into.Low.IsNull() {
		into.Low, into.LowOpen = other.Low, other.LowOpen
	}
	if into.High.IsNull() {
		into.High, into.HighOpen = other.High, other.HighOpen
	}
	return true
}

// Narrow returns the members of rows at the positions in keep. The buffer may be rows itself.
func Narrow(buffer, rows, keep vector.Selection) vector.Selection {
	narrowed := mem.Resize(buffer, len(keep))
	vector.Pick(narrowed, rows, keep)
	return narrowed
}

// subset gathers, for a part of an expression, just its columns of just the rows that reach it.
type subset struct {
	columns  []columnRef
	gathered *vector.Batch
	whole    vector.Batch
}

func (s *scope) subset(columns []*plan.Column) subset {
	part := subset{gathered: vector.NewBatch(len(columns))}
	part.whole.Columns = make([]*vector.Vector, len(columns))
	for _, column := range columns {
		part.columns = append(part.columns, s.column(column))
	}
	return part
}

func (p *subset) of(in *vector.Batch, rows vector.Selection) *vector.Batch {
	for i, column := range p.columns {
		p.whole.Columns[i] = in.Columns[column]
	}
	if p.whole.Rows = in.Rows; len(rows) == in.Rows {
		return &p.whole
	}
	vector.GatherBatch(p.gathered, &p.whole, rows)
	return p.gathered
}

// condition tests some of a batch's rows.
type condition struct {
	input        subset
	selector     Selector
	passed, rest vector.Selection
	relative     vector.Selection
	flags        []bool
}

func (s *scope) condition(e plan.Expr, want bool) *condition {
	columns := plan.AddColumns(nil, e)
	return &condition{input: s.subset(columns), selector: compileSelector(e, want, columns, s.settings)}
}

// pass returns those of the rows that pass.
func (c *condition) pass(in *vector.Batch, rows vector.Selection) (_ vector.Selection, err error) {
	if c.relative, err = c.selector.Select(c.input.of(in, rows)); err != nil || len(rows) == in.Rows {
		return c.relative, err
	}
	c.passed = Narrow(c.passed, rows, c.relative)
	return c.passed, nil
}

// remainder returns those of the rows, as just given to pass, that did not.
func (c *condition) remainder(rows vector.Selection) vector.Selection {
	c.flags = compute.Flag(c.flags, len(rows), c.relative)
	c.rest = compute.SelectFlags(c.rest, c.flags, false)
	return Narrow(c.rest, rows, c.rest)
}

// connective picks the rows for which every term is want or, if not all, some term is.
func (s *scope) connective(terms []plan.Expr, want, all bool) Selector {
	var conditions []*condition
	if all && want {
		for _, term := range Terms(terms, s.settings) {
			conditions = append(conditions, &condition{input: s.subset(term.Columns), selector: term.Selector})
		}
		return everyOf(conditions)
	}
	for _, term := range terms {
		conditions = append(conditions, s.condition(term, want))
	}
	if all {
		return everyOf(conditions)
	}
	return &someOf{conditions: conditions}
}

type everyOf []*condition

func (conditions everyOf) Select(in *vector.Batch) (rows vector.Selection, err error) {
	rows = vector.All(in.Rows)
	for _, c := range conditions {
		if rows, err = c.pass(in, rows); err != nil || len(rows) == 0 {
			break
		}
	}
	return rows, err
}

type someOf struct {
	conditions []*condition
	flags      []bool
	sel        vector.Selection
}

func (s *someOf) Select(in *vector.Batch) (vector.Selection, error) {
	s.flags = compute.Flag(s.flags, in.Rows, nil)
	undecided := vector.All(in.Rows)
	for i, c := range s.conditions {
		passed, err := c.pass(in, undecided)
		if err != nil {
			return nil, err
		}
		for _, row := range passed {
			s.flags[row] = true
		}
		if len(passed) == len(undecided) || i == len(s.conditions)-1 {
			break
		}
		if len(passed) > 0 {
			undecided = c.remainder(undecided)
		}
	}
	s.sel = compute.SelectFlags(s.sel, s.flags, true)
	return s.sel, nil
}
