package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/lakebook/lakebook/engine/internal/simd"
)

var errShortPage = errors.New("a page holds fewer values than it declares")

// hybrid decodes the mixture of repeated and bit-packed runs that holds levels, dictionary
// codes and booleans.
type hybrid struct {
	data   []byte // From the next run's header on.
	width  uint
	left   int    // Values left in the current run.
	value  uint32 // What a repeated run repeats.
	packed []byte // A bit-packed run and all that follows it; nil in a repeated run.
	at     int    // How many values of the packed run have been read.
}

func (h *hybrid) nextRun() error {
	const longest = 1<<31 - 1
	header, n := binary.Uvarint(h.data)
	if n <= 0 {
		return errShortPage
	}
	rest, count := h.data[n:], min(header>>1, longest)
	if header&1 == 0 {
		size := int(h.width+7) / 8
		if len(rest) < size {
			return errShortPage
		}
		h.data, h.left, h.packed, h.value = rest[size:], int(count), nil, uint32(simd.Word(rest, 0)&(1<<h.width-1))
		return nil
	}
	// Some writers leave out the padding of the last group.
	size, values := min(count*uint64(h.width), uint64(len(rest))), count*8
	if size < count*uint64(h.width) {
		values = size * 8 / uint64(h.width)
	}
	h.data, h.left, h.packed, h.at = rest[size:], int(min(values, longest)), rest, 0
	return nil
}

// step returns how many of the next n values lie in one run, and counts them as read.
func (h *hybrid) step(n int) (at, count int, err error) {
	for h.left == 0 {
		if err := h.nextRun(); err != nil {
			return 0, 0, err
		}
	}
	at, count = h.at, min(n, h.left)
	h.at, h.left = at+count, h.left-count
	return at, count, nil
}

// read fills dst and returns its largest value.
func (h *hybrid) read(dst []uint32) (largest uint32, err error) {
	for len(dst) > 0 {
		if h.left == 0 {
			values, bytes, most := simd.UnpackRuns(dst, h.data, h.width)
			dst, h.data, largest = dst[values:], h.data[bytes:], max(largest, most)
		}
		at, n, err := h.step(len(dst))
		if err != nil {
			return 0, err
		}
		if h.packed == nil {
			fill(dst[:n], h.value)
			largest = max(largest, h.value)
		} else {
			largest = max(largest, h.unpack(dst[:n], at))
		}
		dst = dst[n:]
	}
	return largest, nil
}

// unpack decodes the packed run from its value at, which may lie inside a group of eight.
func (h *hybrid) unpack(dst []uint32, at int) (largest uint32) {
	src := h.packed[at/8*int(h.width):]
	if at%8 != 0 {
		var group [8]uint32
		simd.Unpack(group[:], src, h.width)
		n := copy(dst, group[at%8:])
		for _, v := range dst[:n] {
			largest = max(largest, v)
		}
		dst, src = dst[n:], src[min(int(h.width), len(src)):]
	}
	return max(largest, simd.Unpack(dst, src, h.width))
}

func (h *hybrid) skip(n int) error {
	for n > 0 {
		_, count, err := h.step(n)
		if err != nil {
			return err
		}
		n -= count
	}
	return nil
}

// skipOnes passes the next n values if they lie in one run of ones, as the definition levels
// of a column without NULLs do.
func (h *hybrid) skipOnes(n int) bool {
	if h.left == 0 && h.nextRun() != nil || h.packed != nil || h.value != 1 || h.left < n {
		return false
	}
	h.left -= n
	return true
}

// readBits puts the next n one-bit values in bitmap, which is clear, from its bit start on.
func (h *hybrid) readBits(bitmap []uint64, start, n int) error {
	for end := start + n; start < end; {
		at, count, err := h.step(end - start)
		if err != nil {
			return err
		}
		for stop := start + count; start < stop; {
			bits := min(stop-start, 64-start&63, 56)
			word := -uint64(h.value & 1)
			if h.packed != nil {
				word = simd.Word(h.packed, uint(at>>3)) >> (at & 7)
			}
			bitmap[start>>6] |= word & (1<<bits - 1) << (start & 63)
			start, at = start+bits, at+bits
		}
	}
	return nil
}

func fill[T any](dst []T, v T) {
	const byHand = 16
	for i := range dst[:min(len(dst), byHand)] {
		dst[i] = v
	}
	for n := byHand; n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}
