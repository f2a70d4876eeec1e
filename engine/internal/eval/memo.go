package eval

import (
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// What a memo may hold, and how many rows each result must have served for it to start afresh.
const (
	mostMemoKeys     = 1 << 16
	mostMemoBytes    = 4 << 20
	mostCombinations = 1 << 14
	leastRowsPerKey  = 4
)

// memo computes an expression once for each value of its keys, and remembers the results.
type memo struct {
	determinant
	scope     *scope
	inputs    []node
	program   *Program // Over the keys. Like the table, it is made when first needed.
	table     *hashtab.Table
	results   vector.Vector
	published *vector.Vector // The results as a dictionary, until they grow.
	rows      int            // Served by the table.
	calmRows  int            // Served since the results last grew.
	abandoned bool

	keys                 []*vector.Vector
	fresh                *vector.Batch
	periods, starts, out vector.Vector
}

func (s *scope) newMemo(d determinant) *memo {
	m := &memo{determinant: d, scope: s, keys: make([]*vector.Vector, len(d.parts)), fresh: vector.NewBatch(len(d.parts))}
	for _, part := range d.parts {
		m.inputs = append(m.inputs, s.compile(part))
	}
	return m
}

// lookUp returns the expression's values, or nil if the keys do not repeat enough.
func (m *memo) lookUp(in *vector.Batch) (*vector.Vector, error) {
	if m.abandoned || in.Rows == 0 {
		return nil, nil
	}
	if suit, err := m.readKeys(in); !suit {
		return nil, err
	}
	if m.table != nil && m.isFutile() {
		m.abandoned, m.table, m.results, m.published = true, nil, vector.Vector{}, nil
		return nil, nil
	}
	if m.table == nil || m.isFull() {
		m.table, m.results, m.rows = hashtab.New(len(m.keys), config.Settings{}), vector.Vector{}, 0
	}
	known := m.table.Len()
	codes := m.table.Assign(m.keys, in.Rows)
	if m.rows, m.calmRows = m.rows+in.Rows, m.calmRows+in.Rows; m.table.Len() > known {
		if err := m.addResults(known); err != nil {
			m.table = nil
			return nil, err
		}
	}
	return m.resultsAt(codes), nil
}

func (m *memo) isFull() bool { return m.table.Len() > mostMemoKeys || m.results.Size() > mostMemoBytes }

// isFutile tells early: keys drawn from no more values than fit would have repeated by then.
func (m *memo) isFutile() bool {
	const sample = mostMemoKeys / 16
	keys := m.table.Len()
	return keys >= sample && m.rows < keys+keys/64 || m.isFull() && m.rows < leastRowsPerKey*keys
}

func (m *memo) readKeys(in *vector.Batch) (suit bool, err error) {
	combinations := 1
	for i, input := range m.inputs {
		if m.keys[i], err = input.value(in); err != nil {
			return false, err
		}
		if len(m.keys) > 1 {
			if m.keys[i].Form != vector.Coded {
				return false, nil
			}
			combinations = min(combinations*m.keys[i].Dict.Len(), mostCombinations)
		}
	}
	if m.period != (function.Period{}) {
		m.period.Number(m.keys[0].Flat(&m.starts), &m.periods)
		m.keys[0] = &m.periods
	}
	return combinations < mostCombinations, nil
}

// addResults computes the results for the keys from a number on.
func (m *memo) addResults(from int) error {
	if m.program == nil {
		m.program = compilePlain(m.rest, m.columns)
	}
	keys := m.fresh
	if keys.View(m.table.Keys, from, m.table.Len()); m.period != (function.Period{}) {
		m.period.Start(keys.Columns[0], &m.starts)
		keys = &vector.Batch{Columns: []*vector.Vector{&m.starts}, Rows: keys.Rows}
	}
	out, err := m.program.Run(keys)
	if err == nil {
		m.results.Append(out.Columns[0])
		m.published, m.calmRows = nil, 0
	}
	return err
}

// resultsAt gives codes only once the results have settled, since whatever reads them starts its
// own work again for each new dictionary.
func (m *memo) resultsAt(codes []uint32) *vector.Vector {
	if m.calmRows < m.results.Len() {
		vector.Gather(&m.out, &m.results, codes)
		return &m.out
	}
	if m.published == nil {
		m.published = new(vector.Vector)
		m.published.View(&m.results, 0, m.results.Len())
	}
	copy(m.out.MakeCodes(len(codes), m.published), codes)
	return &m.out
}

// remembered is an expression with a memo, and another way to compute it.
type remembered struct {
	*memo
	expr      plan.Expr
	otherwise node
}

func (r *remembered) value(in *vector.Batch) (*vector.Vector, error) {
	if v, err := r.lookUp(in); v != nil || err != nil {
		return v, err
	}
	if r.otherwise == nil {
		r.scope.futile = append(r.scope.futile, r.determinant)
		r.otherwise = r.scope.compileNew(r.expr)
	}
	return r.otherwise.value(in)
}

// rememberedTest is remembered for a predicate.
type rememberedTest struct {
	*memo
	expr               plan.Expr
	want               bool
	outcome, otherwise Selector
	truths             vector.Batch
}

func (s *scope) rememberTest(d determinant, e plan.Expr, want bool) Selector {
	outcome := entriesInDomain(&plan.Column{Typ: e.Type()}, source.Domain{Values: []types.Value{types.NewBool(want)}})
	return &rememberedTest{memo: s.newMemo(d), expr: e, want: want, outcome: outcome}
}

func (r *rememberedTest) Select(in *vector.Batch) (vector.Selection, error) {
	switch v, err := r.lookUp(in); {
	case err != nil:
		return nil, err
	case v != nil:
		r.truths.Columns, r.truths.Rows = append(r.truths.Columns[:0], v), in.Rows
		return r.outcome.Select(&r.truths)
	case r.otherwise == nil:
		r.scope.futile = append(r.scope.futile, r.determinant)
		r.otherwise = r.scope.selector(r.expr, r.want)
	}
	return r.otherwise.Select(in)
}
