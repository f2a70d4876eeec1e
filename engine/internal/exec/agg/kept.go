package agg

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// keptRows is a share's copy of the ordered calls' inputs, followed by each row's group.
type keptRows struct {
	blocks []keptBlock
	ended  int // How many of those are of finished morsels.
	bytes  int64
	open   *vector.Batch
	packer pile.Packer
}

type keptBlock struct {
	*pile.Block
	morsel int
}

func (k *keptRows) add(in *vector.Batch, places []int, numbers *vector.Vector, blockRows int) {
	if k.open == nil {
		k.open = vector.NewBatch(len(places) + 1)
	}
	for c, place := range places {
		k.open.Columns[c].Append(in.Columns[place])
	}
	k.open.Columns[len(places)].Append(numbers)
	if k.open.Rows += in.Rows; k.open.Rows >= blockRows {
		k.flush()
	}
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
