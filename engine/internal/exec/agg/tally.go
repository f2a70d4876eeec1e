package agg

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// layout is the measures that some calls need, with none twice.
type layout struct {
	measures []placedMeasure
	// groupsHaveRows says that a group is numbered only as its first row is added.
	groupsHaveRows bool
}

type placedMeasure struct {
	kind       MeasureKind
	arg, other int // Among the inputs.
	form       vector.Form
}

// add returns the place of each of a formula's measures.
func (l *layout) add(formula Formula, inputs *Inputs) (places []int) {
	for _, m := range formula.Measures {
		if m.Kind == Presence && !l.groupsHaveRows {
			m.Kind = Count
		}
		if m.Kind == Count && m.Arg != nil {
			l.add(Formula{Measures: []Measure{{Kind: Count}}}, inputs) // Values are counted as rows less NULLs.
		}
		placed := placedMeasure{kind: m.Kind, arg: -1}
		if m.Arg != nil {
			placed.arg, placed.form = inputs.Place(m.Arg), vector.FormOf(m.Arg.Type().Kind)
		}
		if m.Other != nil {
			placed.other = inputs.Place(m.Other)
		}
		if !slices.Contains(l.measures, placed) {
			l.measures = append(l.measures, placed)
		}
		places = append(places, slices.Index(l.measures, placed))
	}
	return places
}

// state accumulates one measure for every group, in columns indexed by group number.
type state interface {
	grow(groups int)
	// update adds a batch. With nil ids, all its rows are of group 0.
	update(ids []uint32, rows int)
	// merge adds other's groups, from first on, into the groups given.
	merge(ids []uint32, other state, first int)
	read(ids []uint32, into *Measured)
	size() int64
}

// tally is the states of a layout.
type tally struct {
	states []state
	args   map[int]*argument
	inUse  []*argument
}

func (l *layout) newTally(settings config.Settings) *tally {
	t := &tally{args: map[int]*argument{}}
	rows := &rowCount{}
	for _, m := range l.measures {
		var s state
		switch {
		case m.arg < 0:
			s = rows
		case m.kind == Count:
			s = &valueCount{arg: t.argument(m.arg), rows: rows}
		case m.kind == Presence:
			s = &presence{arg: t.argument(m.arg)}
		case m.kind == SumOfProducts:
			s = &floatSum{arg: t.argument(m.arg), factor: t.argument(m.other)}
		case m.kind == Sum && m.form == vector.Floats:
			s = &floatSum{arg: t.argument(m.arg)}
		case m.kind == Sum:
			s = &exactSum{arg: t.argument(m.arg)}
		case m.form == vector.Texts:
			s = &textExtreme{arg: t.argument(m.arg), greatest: m.kind == Max, byRank: !settings.NoFastPaths}
		default:
			s = &numberExtreme{arg: t.argument(m.arg), greatest: m.kind == Max, floats: m.form == vector.Floats}
		}
		t.states = append(t.states, s)
	}
	return t
}

func (t *tally) argument(place int) *argument {
	if t.args[place] == nil {
		t.args[place] = &argument{place: place}
		t.inUse = append(t.inUse, t.args[place])
	}
	return t.args[place]
}

func (t *tally) grow(groups int) {
	for _, s := range t.states {
		s.grow(groups)
	}
}

func (t *tally) update(ids []uint32, in *vector.Batch) {
	for _, arg := range t.inUse {
		arg.Vector, arg.values, arg.zeroed, arg.nullsFound = in.Columns[arg.place], nil, nil, false
	}
	for _, s := range t.states {
		s.update(ids, in.Rows)
	}
}

func (t *tally) size() (bytes int64) {
	for _, s := range t.states {
		bytes += s.size()
	}
	return bytes
}

// argument is one input column of the current batch, in the shapes that its states have asked for.
type argument struct {
	*vector.Vector
	place int

	values, zeroed *vector.Vector
	nulls          vector.Selection
	nullsFound     bool

	scratch, copied vector.Vector
	dict            *vector.Vector
	dictHasNull     bool
}

func (a *argument) flat() *vector.Vector {
	if a.values == nil {
		a.values = a.Flat(&a.scratch)
	}
	return a.values
}

func (a *argument) nullRows() vector.Selection {
	if a.nullsFound {
		return a.nulls
	}
	if a.Form == vector.Coded && a.Dict != a.dict {
		a.dict, a.dictHasNull = a.Dict, compute.AnyNull(a.Dict)
	}
	switch a.nullsFound = true; {
	case a.Form != vector.Coded:
		a.nulls = compute.SelectNulls(a.nulls, a.Vector, true)
	case !a.dictHasNull:
		a.nulls = a.nulls[:0]
	case a.values != nil:
		a.nulls = compute.SelectNulls(a.nulls, a.values, true)
	default:
		a.nulls = compute.SelectCodes(a.nulls, a.Codes, a.Dict.Nulls)
	}
	return a.nulls
}

// summands returns the values, flat, with zero for NULL.
func (a *argument) summands() *vector.Vector {
	if a.zeroed != nil {
		return a.zeroed
	}
	if a.zeroed = a.flat(); len(a.nullRows()) == 0 {
		return a.zeroed
	}
	a.copied.Reset(a.zeroed.Form)
	a.copied.Append(a.zeroed)
	switch a.zeroed = &a.copied; a.copied.Form {
	case vector.Ints:
		zero(a.copied.Ints, a.nulls)
	case vector.Floats:
		zero(a.copied.Floats, a.nulls)
	default:
		zero(a.copied.Decimals, a.nulls)
	}
	return a.zeroed
}

func zero[T any](values []T, rows vector.Selection) {
	var nothing T
	for _, row := range rows {
		values[row] = nothing
	}
}

var firstGroup [config.MaxBatchRows]uint32

// orFirstGroup spells out nil ids, for states that have no loop of their own for one group.
func orFirstGroup(ids []uint32, rows int) []uint32 {
	if ids == nil {
		return firstGroup[:rows]
	}
	return ids
}
