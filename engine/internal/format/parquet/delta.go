package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/lakebook/lakebook/engine/internal/simd"
)

var errDamagedDeltas = errors.New("a page of deltas is damaged")

// deltas decodes DELTA_BINARY_PACKED: a first value, then blocks of differences, each with its
// least difference and several miniblocks of bit-packed excesses.
type deltas struct {
	data              []byte // From the next miniblock, or block, on.
	miniblocks, size  int    // In a block, and values in a miniblock.
	unpacked          int    // Differences not yet unpacked.
	last, least       int64
	widths            []byte // Of the block's remaining miniblocks.
	packed            []byte // What is left of the current miniblock, and all that follows.
	width             uint
	inMiniblock       int
	narrow            [256]uint32
	buffer            [256]int64
	ready, readyUntil int // The part of buffer that is decoded and unread.
}

func (d *deltas) reset(data []byte) error {
	const largestBlock = 1 << 24
	t := thrift{data: data}
	block, miniblocks, count, first := t.uvarint(), t.uvarint(), t.uvarint(), unzigzag(t.uvarint())
	if t.bad || block > largestBlock || miniblocks == 0 || block < miniblocks || block/miniblocks%8 != 0 || count >= 1<<31 {
		return errDamagedDeltas
	}
	*d = deltas{data: data[t.at:], miniblocks: int(miniblocks), size: int(block / miniblocks), last: first}
	if count > 0 {
		d.buffer[0], d.readyUntil, d.unpacked = first, 1, int(count)-1
	}
	return nil
}

func (d *deltas) nextMiniblock() error {
	if len(d.widths) == 0 {
		least, n := binary.Varint(d.data)
		if n <= 0 || len(d.data)-n < d.miniblocks {
			return errDamagedDeltas
		}
		d.least, d.widths, d.data = least, d.data[n:n+d.miniblocks], d.data[n+d.miniblocks:]
	}
	d.width, d.widths = uint(d.widths[0]), d.widths[1:]
	d.inMiniblock = min(d.size, d.unpacked)
	if d.width > 64 || d.inMiniblock*int(d.width) > 8*len(d.data) {
		return errDamagedDeltas
	}
	d.packed, d.data = d.data, d.data[min(d.size/8*int(d.width), len(d.data)):]
	return nil
}

func (d *deltas) refill() error {
	if d.unpacked == 0 {
		return errShortPage
	}
	if d.inMiniblock == 0 {
		if err := d.nextMiniblock(); err != nil {
			return err
		}
	}
	n := min(d.inMiniblock, len(d.buffer))
	values, last, least := d.buffer[:n], d.last, d.least
	if d.width <= 32 {
		simd.Unpack(d.narrow[:n], d.packed, d.width)
		last = accumulate(values, d.narrow[:n], last, least)
	} else {
		simd.Unpack64(values, d.packed, d.width)
		last = accumulate(values, values, last, least)
	}
	d.last, d.packed = last, d.packed[n*int(d.width)/8:]
	d.inMiniblock, d.unpacked, d.ready, d.readyUntil = d.inMiniblock-n, d.unpacked-n, 0, n
	return nil
}

func accumulate[T uint32 | int64](values []int64, excesses []T, last, least int64) int64 {
	values = values[:len(excesses)]
	for i, excess := range excesses {
		last += least + int64(excess)
		values[i] = last
	}
	return last
}

func (d *deltas) read(dst []int64) error {
	for len(dst) > 0 {
		if d.ready == d.readyUntil {
			if err := d.refill(); err != nil {
				return err
			}
		}
		n := copy(dst, d.buffer[d.ready:d.readyUntil])
		d.ready, dst = d.ready+n, dst[n:]
	}
	return nil
}

// start resets d, and returns what follows its values in data.
func (d *deltas) start(data []byte) (rest []byte, err error) {
	if err := d.reset(data); err != nil {
		return nil, err
	}
	ahead := *d
	for ahead.unpacked > 0 {
		if err := ahead.nextMiniblock(); err != nil {
			return nil, err
		}
		ahead.unpacked -= ahead.inMiniblock
	}
	return ahead.data, nil
}
