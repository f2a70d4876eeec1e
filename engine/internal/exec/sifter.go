package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// columnReader gives each column of a batch once, for the selected rows.
type columnReader interface {
	Column(column int, selection vector.Selection) (*vector.Vector, error)
}

// sifter filters batches for one worker. It reads a column only when a test or the output
// needs it, and only for the rows that are left by then.
type sifter struct {
	steps     []*step
	useBounds bool
	outputs   []int

	columns []readColumn
	rows    int
	left    vector.Selection // Of the batch's rows.
	buffer  vector.Selection
	out     vector.Batch
}

// step is one test. An optional one only saves later work, and is dropped if it does not pay.
type step struct {
	selector eval.Selector
	columns  []int
	in       vector.Batch

	domain       func() *source.Domain // If it gives one, only rows inside it pass.
	exact        bool                  // And all of those do.
	alsoNulls    bool                  // NULLs pass too, whatever the domain.
	decided      bool                  // Every row of this morsel passes.
	optional     bool
	seen, passed int
}

// An optional step is judged by its pass rate over so many rows.
const (
	trialRows    = 1 << 15
	uselessAbove = 0.85
	firstBelow   = 0.2
)

// readColumn is a column as it was read, for the rows that were left then.
type readColumn struct {
	values, current *vector.Vector
	rows            vector.Selection
	places          []uint16
	gathered        vector.Vector

	demand  demand
	standIn *vector.Vector // If set, a dictionary to use instead of reading this morsel's values.
}

// newSifter returns a sifter of batches with the given columns that passes on the wanted ones.
func (x *execution) newSifter(columns, want []*plan.Column, conjuncts []plan.Expr) *sifter {
	s := &sifter{columns: make([]readColumn, len(columns)), outputs: positions(columns, want), useBounds: !x.Settings.NoPruning}
	s.out.Columns = make([]*vector.Vector, len(want))
	for _, term := range eval.Terms(conjuncts, x.Settings) {
		s.steps = append(s.steps, &step{
			selector: term.Selector, columns: positions(columns, term.Columns),
			domain: func() *source.Domain { return term.Domain }, exact: true,
		})
	}
	return s
}

func positions(columns, of []*plan.Column) []int {
	places := make([]int, len(of))
	for i, column := range of {
		if places[i] = slices.Index(columns, column); places[i] < 0 {
			panic("column " + column.Name + " is not on offer")
		}
	}
	return places
}

// rulesOut reports whether a morsel's bounds show that none of its rows pass. It also
// notes the tests that all of them do.
func (s *sifter) rulesOut(morsel source.Reader) bool {
	for _, t := range s.steps {
		t.decided = false
		if domain := t.domain(); domain != nil && s.useBounds {
			bounds := morsel.Bounds(t.columns[0])
			if domain.Excludes(bounds) && (!t.alsoNulls || bounds.NoNulls) {
				return true
			}
			t.decided = t.exact && domain.Covers(bounds)
		}
	}
	passesWhole := s.useBounds && !slices.ContainsFunc(s.steps, func(t *step) bool { return !t.decided })
	for i := range s.columns {
		c := &s.columns[i]
		if c.standIn = nil; passesWhole && c.demand.column != nil {
			c.standIn = c.demand.standIn(morsel.Bounds(i))
		}
	}
	return false
}

// sift pushes on those of a batch's rows that pass, if any do.
func (s *sifter) sift(from columnReader, rows int, next push) error {
	s.rows, s.left = rows, vector.All(rows)
	for i := range s.columns {
		s.columns[i].values = nil
	}
	if err := s.test(from); err != nil || len(s.left) == 0 {
		return err
	}
	if err := s.fill(&s.out, from, s.outputs); err != nil {
		return err
	}
	return next(&s.out)
}

func (s *sifter) test(from columnReader) error {
	for _, t := range s.steps {
		if t.decided {
			continue
		}
		if err := s.fill(&t.in, from, t.columns); err != nil {
			return err
		}
		keep, err := t.selector.Select(&t.in)
		if err != nil {
			return err
		}
		if t.seen, t.passed = t.seen+len(s.left), t.passed+len(keep); t.optional && t.seen >= trialRows {
			defer s.judge(t)
		}
		switch len(s.left) {
		case len(keep):
		case s.rows:
			s.left = keep
		default:
			s.buffer = eval.Narrow(s.buffer, s.left, keep)
			s.left = s.buffer
		}
		if len(keep) == 0 {
			break
		}
	}
	return nil
}

func (s *sifter) judge(t *step) {
	rate := float64(t.passed) / float64(t.seen)
	t.seen, t.passed = 0, 0
	if rate > uselessAbove || rate < firstBelow {
		s.steps = slices.DeleteFunc(s.steps, func(other *step) bool { return other == t })
	}
	if rate < firstBelow {
		t.optional = false
		s.steps = slices.Insert(s.steps, 0, t)
	}
}

// fill makes b some columns of the rows that are left.
func (s *sifter) fill(b *vector.Batch, from columnReader, columns []int) (err error) {
	b.Columns, b.Rows = mem.Resize(b.Columns, len(columns)), len(s.left)
	for i, column := range columns {
		if b.Columns[i], err = s.column(from, column); err != nil {
			return err
		}
	}
	return nil
}

func (s *sifter) column(from columnReader, column int) (_ *vector.Vector, err error) {
	c := &s.columns[column]
	switch {
	case c.standIn != nil && s.rows > 1:
		c.gathered.MakeConstant(s.rows, c.standIn)
		c.gathered.Codes[0], c.current = 1, &c.gathered
	case c.values == nil && len(s.left) == s.rows:
		c.values, err = from.Column(column, nil)
		c.current = c.values
	case c.values == nil:
		c.rows = append(c.rows[:0], s.left...)
		c.values, err = from.Column(column, c.rows)
		c.current = c.values
	case c.current.Len() == len(s.left):
	case c.values.Len() == s.rows:
		vector.Gather(&c.gathered, c.values, s.left)
		c.current = &c.gathered
	default:
		c.places = mem.Resize(c.places, 2*s.rows)
		placeOf, places := c.places[:s.rows], c.places[s.rows:][:len(s.left)]
		for place, row := range c.rows {
			placeOf[row] = uint16(place)
		}
		vector.Pick(places, placeOf, s.left)
		vector.Gather(&c.gathered, c.values, places)
		c.current = &c.gathered
	}
	return c.current, err
}

// batchReader reads a batch that is already in memory.
type batchReader struct{ in, gathered *vector.Batch }

func (r *batchReader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	if selection == nil {
		return r.in.Columns[column], nil
	}
	vector.Gather(r.gathered.Columns[column], r.in.Columns[column], selection)
	return r.gathered.Columns[column], nil
}

// over returns a stage that sifts the batches pushed to it.
func (s *sifter) over(next push) push {
	reader := &batchReader{gathered: vector.NewBatch(len(s.columns))}
	return func(b *vector.Batch) error {
		reader.in = b
		return s.sift(reader, b.Rows, next)
	}
}
