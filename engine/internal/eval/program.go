// Package eval evaluates a plan's expressions over batches.
//
// An expression is compiled once for each worker, into nodes that own their buffers. A
// Program computes values, and a Selector picks the rows for which a predicate is true.
// Whatever depends on one coded column is computed once for each dictionary entry, and
// whatever is costly and depends on values that repeat, once for each of those.
package eval

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Program computes some expressions. It belongs to one goroutine.
type Program struct {
	prelude *Program // If not nil, it makes the input of the rest.
	scope   *scope
	outputs []node
	result  vector.Batch
}

// Compile returns a program for batches that hold the input columns, in that order.
func Compile(exprs []plan.Expr, input []*plan.Column, settings config.Settings) *Program {
	s := &scope{input: input, settings: settings}
	if parts := repeatedSubjects(exprs); len(parts) > 0 && !settings.NoFastPaths {
		return withPrelude(exprs, parts, s)
	}
	return s.program(exprs)
}

func (s *scope) program(exprs []plan.Expr) *Program {
	p := &Program{scope: s}
	p.result.Columns = make([]*vector.Vector, len(exprs))
	for _, e := range exprs {
		p.outputs = append(p.outputs, p.scope.compile(e))
	}
	return p
}

// compilePlain compiles an expression for a few flat rows, with none of the means to spare work.
func compilePlain(e plan.Expr, input []*plan.Column) *Program {
	return Compile([]plan.Expr{e}, input, config.Settings{NoDictionaries: true, NoFastPaths: true})
}

// Run returns a column for each expression, valid until the next Run.
func (p *Program) Run(in *vector.Batch) (_ *vector.Batch, err error) {
	if p.prelude != nil {
		if in, err = p.prelude.Run(in); err != nil {
			return nil, err
		}
	}
	p.scope.batches++
	for i, output := range p.outputs {
		if p.result.Columns[i], err = output.value(in); err != nil {
			return nil, err
		}
	}
	p.result.Rows = in.Rows
	return &p.result, nil
}

// Constant evaluates an expression that uses no column.
func Constant(e plan.Expr) (types.Value, error) {
	if constant, ok := e.(*plan.Const); ok {
		return constant.Value, nil
	}
	out, err := Compile([]plan.Expr{e}, nil, config.Settings{}).Run(&vector.Batch{Rows: 1})
	if err != nil {
		return types.Value{}, err
	}
	return out.Columns[0].Value(0, e.Type().Kind), nil
}

// node computes one expression.
type node interface {
	value(in *vector.Batch) (*vector.Vector, error)
}

// scope compiles the expressions that are evaluated for the same rows, and so can share work.
type scope struct {
	input    []*plan.Column
	settings config.Settings
	computed []*shared
	futile   []determinant // Those whose values have not repeated.
	batches  int           // Counts the batches, so that shared nodes know a new one.
}

func (s *scope) compile(e plan.Expr) node {
	switch e := e.(type) {
	case *plan.Column:
		return s.column(e)
	case *plan.Const:
		return &constant{dict: vector.FromValues(e.Typ.Kind, e.Value)}
	}
	for _, earlier := range s.computed {
		if !s.settings.NoFastPaths && plan.Identical(earlier.expr, e) {
			return earlier
		}
	}
	n := &shared{node: s.compileNew(e), expr: e, scope: s}
	s.computed = append(s.computed, n)
	return n
}

// compileNew picks the way that computes an expression the fewest times.
func (s *scope) compileNew(e plan.Expr) node {
	if column := s.soleColumn(e); column != nil {
		return &byEntry{column: s.column(column), inner: Compile([]plan.Expr{e}, []*plan.Column{column}, s.flatSettings())}
	}
	if d, ok := s.determinantOf(e); ok {
		return &remembered{memo: s.newMemo(d), expr: e}
	}
	if operands, by := s.estimation(e); by != nil {
		return s.compileEstimated(e, operands, by)
	}
	switch e := e.(type) {
	case *plan.Call:
		return s.compileCall(e)
	case *plan.Case:
		return s.compileCase(e)
	}
	return &truthValue{isTrue: s.selector(e, true), isFalse: s.selector(e, false), dict: TruthDictionary()}
}

func (s *scope) column(c *plan.Column) columnRef {
	position := slices.Index(s.input, c)
	if position < 0 {
		panic("column " + c.Name + " is not among the input's")
	}
	return columnRef(position)
}

// soleColumn returns the one column that determines e, if e may be computed by entry.
func (s *scope) soleColumn(e plan.Expr) *plan.Column {
	if s.settings.NoDictionaries {
		return nil
	}
	if columns := plan.AddColumns(nil, e); len(columns) == 1 && !plan.IsVolatile(e) {
		return columns[0]
	}
	return nil
}

func (s *scope) flatSettings() config.Settings {
	settings := s.settings
	settings.NoDictionaries = true
	return settings
}

type columnRef int

func (c columnRef) value(in *vector.Batch) (*vector.Vector, error) { return in.Columns[c], nil }

type constant struct {
	dict *vector.Vector
	out  vector.Vector
}

func (c *constant) value(in *vector.Batch) (*vector.Vector, error) {
	if c.out.Len() != in.Rows || c.out.Dict == nil {
		c.out.MakeConstant(in.Rows, c.dict)
	}
	return &c.out, nil
}

// shared computes an expression once a batch, however often it occurs.
type shared struct {
	node
	expr  plan.Expr
	scope *scope
	batch int
	last  *vector.Vector
}

func (s *shared) value(in *vector.Batch) (_ *vector.Vector, err error) {
	if s.batch != s.scope.batches {
		s.batch = s.scope.batches
		s.last, err = s.node.value(in)
	}
	return s.last, err
}
