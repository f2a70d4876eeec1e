package eval

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Selector picks rows. It belongs to one goroutine.
type Selector interface {
	// Select returns the rows that pass, read-only and valid until the next call.
	Select(in *vector.Batch) (vector.Selection, error)
}

// CompileSelector returns a selector of the rows for which a predicate is true.
func CompileSelector(predicate plan.Expr, input []*plan.Column, settings config.Settings) Selector {
	return compileSelector(predicate, true, input, settings)
}

func compileSelector(e plan.Expr, want bool, input []*plan.Column, settings config.Settings) Selector {
	s := &scope{input: input, settings: settings}
	return &scoped{s, s.selector(e, want)}
}

type scoped struct {
	scope *scope
	inner Selector
}

func (s *scoped) Select(in *vector.Batch) (vector.Selection, error) {
	s.scope.batches++
	return s.inner.Select(in)
}

// selector picks the rows for which e is want. Asking for false, instead of complementing
// true, is what keeps NULL out of both.
func (s *scope) selector(e plan.Expr, want bool) Selector {
	if column := s.soleColumn(e); column != nil {
		return &selectByEntry{column: s.column(column), inner: compileSelector(e, want, []*plan.Column{column}, s.flatSettings())}
	}
	if d, ok := s.determinantOf(e); ok {
		return s.rememberTest(d, e, want)
	}
	switch e := e.(type) {
	case *plan.Not:
		return s.selector(e.Arg, !want)
	case *plan.And:
		return s.connective(e.Terms, want, want)
	case *plan.Or:
		return s.connective(e.Terms, want, !want)
	case *plan.IsNull:
		return s.inDomain(e.Arg, source.Domain{OnlyNull: want}, true)
	case *plan.In:
		_, domain := plan.SubjectOf(e)
		return s.inDomain(e.Arg, domain, want)
	case *plan.Compare:
		if _, by := s.estimation(e); by == nil {
			return s.comparison(e, want)
		}
	}
	return s.inDomain(e, source.Domain{Values: []types.Value{types.NewBool(want)}}, true)
}

func (s *scope) comparison(e *plan.Compare, want bool) Selector {
	if e.Op == plan.Same {
		return &sameness{left: s.compile(e.Left), right: s.compile(e.Right), want: want}
	}
	op := e.Op
	if !want {
		op = op.Negate()
	}
	positive := &plan.Compare{Op: op, Left: e.Left, Right: e.Right}
	if op == plan.NotEqual {
		positive.Op = plan.Equal
	}
	if subject, domain := plan.SubjectOf(positive); subject != nil && !s.settings.NoFastPaths {
		return s.inDomain(subject, domain, op != plan.NotEqual)
	}
	const below, equal, above = compute.Below, compute.Equal, compute.Above
	outcomes := [...]compute.Outcomes{
		plan.Equal: equal, plan.NotEqual: below | above, plan.Less: below, plan.LessOrEqual: below | equal,
		plan.Greater: above, plan.GreaterOrEqual: above | equal,
	}
	return &comparison{left: s.flat(e.Left), right: s.flat(e.Right), want: outcomes[op]}
}

type comparison struct {
	left, right *flat
	want        compute.Outcomes
	comparer    compute.Comparer
	sel         vector.Selection
}

func (c *comparison) Select(in *vector.Batch) (vector.Selection, error) {
	a, b, err := both(in, c.left, c.right)
	if err != nil {
		return nil, err
	}
	c.sel = c.comparer.Select(c.sel, a, b, c.want)
	return c.sel, nil
}

type sameness struct {
	left, right node
	want        bool
	sel         vector.Selection
}

func (c *sameness) Select(in *vector.Batch) (vector.Selection, error) {
	a, b, err := both(in, c.left, c.right)
	if err != nil {
		return nil, err
	}
	c.sel = c.sel[:0]
	for i := range in.Rows {
		if (vector.Compare(a, i, b, i) == 0) == c.want {
			c.sel = append(c.sel, uint16(i))
		}
	}
	return c.sel, nil
}

func both(in *vector.Batch, left, right node) (a, b *vector.Vector, err error) {
	if a, err = left.value(in); err == nil {
		b, err = right.value(in)
	}
	return a, b, err
}

// membership picks the rows inside a domain or, NULLs aside, those outside it.
type membership struct {
	subject *flat
	test    *DomainTest
	inside  bool
	sel     vector.Selection
	flags   []bool
}

func (s *scope) inDomain(subject plan.Expr, domain source.Domain, inside bool) Selector {
	return &membership{subject: s.flat(subject), test: NewDomainTest(domain), inside: inside}
}

// entriesInDomain returns a selector over batches of just the column, flat or coded.
func entriesInDomain(column *plan.Column, domain source.Domain) Selector {
	flatInput := &scope{input: []*plan.Column{column}}
	return ByEntry(flatInput.inDomain(column, domain, true))
}

func (m *membership) Select(in *vector.Batch) (vector.Selection, error) {
	v, err := m.subject.value(in)
	if err != nil {
		return nil, err
	}
	if m.sel = m.test.Select(m.sel, v); !m.inside {
		m.flags = compute.Flag(m.flags, in.Rows, m.sel)
		m.sel = compute.DropNulls(compute.SelectFlags(m.sel, m.flags, false), v)
	}
	return m.sel, nil
}

// Codes into TruthDictionary.
const (
	False uint32 = iota
	True
	Unknown
)

// TruthDictionary returns a dictionary of the three truth values.
func TruthDictionary() *vector.Vector {
	return vector.FromValues(types.Boolean, types.NewBool(false), types.NewBool(true), types.Value{})
}

// truthValue is a predicate used as a value.
type truthValue struct {
	isTrue, isFalse Selector
	dict            *vector.Vector
	out             vector.Vector
}

func (t *truthValue) value(in *vector.Batch) (*vector.Vector, error) {
	codes := t.out.MakeCodes(in.Rows, t.dict)
	fill(codes, Unknown)
	for code, selector := range [...]Selector{False: t.isFalse, True: t.isTrue} {
		sel, err := selector.Select(in)
		if err != nil {
			return nil, err
		}
		for _, row := range sel {
			codes[row] = uint32(code)
		}
	}
	return &t.out, nil
}

func fill(codes []uint32, code uint32) {
	if code == 0 {
		clear(codes)
		return
	}
	for i := range codes {
		codes[i] = code
	}
}
