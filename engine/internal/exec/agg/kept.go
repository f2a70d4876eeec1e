package agg

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// keptRows is a share's copy of the ordered calls' inputs, followed by each row's group.
type keptRows struct {
	blocks []keptBlock
	ended  int // How many of those are of finished morsels.
	bytes  int64
	open   *vector.Batch
	packer pile.Packer

	contests       []sort.Contest // If there are any, a row is needed only if one chooses it.
	inputs, chosen *vector.Batch
	wins           []bool
	rows           vector.Selection
}

type keptBlock struct {
	*pile.Block
	morsel int
}

func (a *Aggregation) newKeptRows() keptRows {
	columns := len(a.kept) + 1
	k := keptRows{open: vector.NewBatch(columns), inputs: vector.NewBatch(columns), chosen: vector.NewBatch(columns)}
	for _, o := range a.ordered {
		if o.call.Keep == plan.KeepAll || len(o.call.OrderBy) == 0 || a.settings.NoFastPaths {
			k.contests = nil
			break
		}
		key, isLast := o.keys[0], o.call.Keep == plan.KeepLast
		key.Descending, key.NullsFirst = key.Descending != isLast, key.NullsFirst != isLast
		if !slices.ContainsFunc(k.contests, func(c sort.Contest) bool { return c.Key == key }) {
			k.contests = append(k.contests, sort.Contest{Key: key, Top: 1})
		}
	}
	return k
}

// keepRows copies the rows of a batch that the ordered calls may need.
func (s *share) keepRows(in *vector.Batch, ids []uint32) {
	k, rows := &s.kept, s.kept.inputs
	for c, place := range s.of.keptPlaces {
		rows.Columns[c] = in.Columns[place]
	}
	if rows.Columns[len(s.of.kept)], rows.Rows = &s.numbers, in.Rows; len(k.contests) > 0 {
		k.wins = mem.ZeroExtend(k.wins[:0], in.Rows)
		for i := range k.contests {
			for _, row := range k.contests[i].Choose(rows, ids, s.groupCount()) {
				k.wins[row] = true
			}
		}
		k.rows = compute.SelectFlags(k.rows, k.wins, true)
		vector.GatherBatch(k.chosen, rows, k.rows)
		rows = k.chosen
	}
	if rows.Rows == 0 {
		return
	}
	if k.open.Append(rows); k.open.Rows >= s.of.settings.BatchSize() {
		k.flush()
	}
}

func (k *keptRows) size() int64 {
	bytes := k.bytes
	for i := range k.contests {
		bytes += k.contests[i].Size()
	}
	return bytes
}

func (k *keptRows) flush() {
	if k.open != nil && k.open.Rows > 0 {
		block := k.packer.Pack(k.open)
		k.blocks, k.bytes = append(k.blocks, keptBlock{Block: block}), k.bytes+block.Size()
		k.open.Reset()
	}
}

func (k *keptRows) endMorsel(number int) {
	for k.flush(); k.ended < len(k.blocks); k.ended++ {
		k.blocks[k.ended].morsel = number
	}
}

// renumber replaces the share's group numbers by the merged ones.
func (k *keptRows) renumber(ctx context.Context, merged []uint32) {
	var numbers vector.Vector
	for i := 0; i < len(k.blocks) && ctx.Err() == nil; i++ {
		last := len(k.open.Columns) - 1
		k.blocks[i].UnpackColumn(&numbers, last)
		for row, number := range numbers.Ints {
			numbers.Ints[row] = int64(merged[number])
		}
		k.packer.Replace(k.blocks[i].Block, last, &numbers)
	}
}
