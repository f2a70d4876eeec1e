package agg

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Groups is the rows of some groups, kept for the calls that need them all at once. It remembers
// how it last arranged them, since calls often want the same.
type Groups struct {
	ctx      context.Context
	settings config.Settings
	count    int
	rows     *pile.Pile // The calls' inputs, and last the group's number. Nil if there are none.

	sortedBy []sort.Key
	order    sort.Order
	listed   int // The column in words, plus one.
	words    []uint64
}

// NewGroups takes over blocks of the inputs of some ordered calls, followed by each row's group.
func NewGroups(ctx context.Context, blocks []*pile.Block, count int, settings config.Settings) (g *Groups, err error) {
	if g = (&Groups{ctx: ctx, settings: settings, count: count}); len(blocks) > 0 {
		g.rows, err = pile.New(ctx, blocks, settings.WorkerCount())
	}
	return g, err
}

// eachBlock visits the group numbers of every row, beside its value in a column.
func (g *Groups) eachBlock(column int, visit func(numbers []int64, values *vector.Vector)) error {
	var numbers, values vector.Vector
	for _, b := range g.rows.Blocks {
		if err := g.ctx.Err(); err != nil {
			return err
		}
		if b.UnpackColumn(&numbers, len(g.rows.Columns)-1); column >= 0 {
			b.UnpackColumn(&values, column)
		}
		visit(numbers.Ints, &values)
	}
	return nil
}

// everyRow, as a column, has no NULLs.
const everyRow = -1

// starts returns how many values of a column come before each group, and the total. NULL is no value.
func (g *Groups) starts(column int) ([]int, error) {
	if column != everyRow && !g.rows.Columns[column].HasNulls {
		column = everyRow
	}
	starts := make([]int, g.count+1)
	err := g.eachBlock(column, func(numbers []int64, values *vector.Vector) {
		for row, number := range numbers {
			starts[number+1] += mem.Bit(!values.HasNulls() || !values.Nulls[row])
		}
	})
	for number := range g.count {
		starts[number+1] += starts[number]
	}
	return starts, err
}

// sorted is rows in order of group, and then of some keys.
type sorted struct {
	sort.Order
	starts []int // Of each group, and the end.
}

func (s sorted) group(number int) sort.Order { return s.Part(s.starts[number], s.starts[number+1]) }

func (g *Groups) sort(within []sort.Key) (s sorted, err error) {
	if keys := append([]sort.Key{{Column: len(g.rows.Columns) - 1}}, within...); !slices.Equal(keys, g.sortedBy) {
		g.sortedBy, g.order, g.listed, g.words = keys, sort.Order{}, 0, nil
		if g.order, err = sort.Pile(g.ctx, g.rows, keys, g.settings.WorkerCount()); err != nil {
			return s, err
		}
	}
	s.Order = g.order
	s.starts, err = g.starts(everyRow)
	return s, err
}

// list returns a column's integers or floats as words that order as they do, with each group's
// together and in no order. The caller may rearrange a group's words.
func (g *Groups) list(column int, starts []int) ([]uint64, error) {
	if g.listed == column+1 {
		return g.words, nil
	}
	g.sortedBy, g.order, g.listed = nil, sort.Order{}, column+1
	g.words = mem.Resize(g.words, starts[g.count]+1)
	words, next, spare := g.words, slices.Clone(starts), starts[g.count]
	var floats []int64
	return words, g.eachBlock(column, func(numbers []int64, values *vector.Vector) {
		keys := values.Ints
		if values.Form == vector.Floats {
			floats = compute.FloatKeys(floats, values.Floats)
			keys = floats
		}
		for row, number := range numbers {
			present := mem.Bit(!values.HasNulls() || !values.Nulls[row])
			words[spare+present*(next[number]-spare)] = compute.Unsigned(keys[row])
			next[number] += present
		}
	})
}

// noPlace stands for a row that does not exist.
const noPlace = ^pile.Place(0)

// gather returns a column's values at some places, which it overwrites, with NULL for noPlace.
func (g *Groups) gather(column int, places []pile.Place) (*vector.Vector, error) {
	values, missing := new(vector.Vector), &vector.Vector{Nulls: make([]bool, len(places))}
	for i, place := range places {
		if place == noPlace {
			places[i], missing.Nulls[i] = 0, true
		}
	}
	if err := g.rows.Columns[column].GatherMany(g.ctx, values, places, g.settings.WorkerCount()); err != nil {
		return nil, err
	}
	values.InheritNulls(missing)
	return values, nil
}
