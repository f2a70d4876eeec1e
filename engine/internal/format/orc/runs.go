package orc

import (
	"encoding/binary"
	"errors"

	"github.com/lakebook/lakebook/engine/internal/format"
)

const longestRun = 512

var errBadRun = errors.New("a run of integers is malformed")

// encoding is one of ORC's run-length encodings.
type encoding uint8

const (
	bitRuns encoding = iota
	byteRuns
	integerRuns1
	integerRuns2
)

// runs decodes a stream of run-length encoded integers.
type runs struct {
	stream
	encoding encoding
	signed   bool
	left     []int64 // Of the current run.
	run      []int64
}

func (r *runs) open(of *shared, in format.Range, e encoding, signed bool) {
	r.start(of, in)
	r.encoding, r.signed, r.left = e, signed, nil
}

// read fills dst. Runs that fit are decoded straight into it.
func (r *runs) read(dst []int64) {
	const room = 130 * 8 // The longest run of bits.
	dst = dst[r.drain(dst):]
	for len(dst) > 0 && r.err == nil {
		if len(dst) >= room || len(dst) >= longestRun && r.encoding != bitRuns {
			dst = dst[r.decode(dst):]
			continue
		}
		if r.run == nil {
			r.run = make([]int64, room)
		}
		r.left = r.run[:r.decode(r.run)]
		dst = dst[r.drain(dst):]
	}
	clear(dst)
}

func (r *runs) drain(dst []int64) int {
	n := copy(dst, r.left)
	r.left = r.left[n:]
	return n
}

// decode writes the next run, and returns its length.
func (r *runs) decode(dst []int64) int {
	header := r.byte()
	switch r.encoding {
	case bitRuns:
		n := r.decodeBytes(dst, header)
		for i := 8*n - 1; i >= 0; i-- {
			dst[i] = dst[i/8] >> (7 - i%8) & 1
		}
		return 8 * n
	case byteRuns:
		return r.decodeBytes(dst, header)
	case integerRuns1:
		return r.decodeVersion1(dst, header)
	}
	if header>>6 == 0 {
		var word [8]byte
		width := int(header>>3) + 1
		copy(word[8-width:], r.take(width))
		return sequence(dst[:header&7+3], r.value(binary.BigEndian.Uint64(word[:])), 0)
	}
	dst = dst[:int(header&1)<<8+int(r.byte())+1]
	return r.decodePacked(dst, header)
}

func (r *runs) value(stored uint64) int64 {
	if r.signed {
		return unzigzag(stored)
	}
	return int64(stored)
}

func sequence(dst []int64, first, step int64) int {
	for i := range dst {
		dst[i], first = first, first+step
	}
	return len(dst)
}

func (r *runs) decodeBytes(dst []int64, header byte) int {
	if header < 128 {
		return sequence(dst[:header+3], int64(int8(r.byte())), 0)
	}
	literals := r.take(256 - int(header))
	for i, b := range literals {
		dst[i] = int64(int8(b))
	}
	return len(literals)
}

func (r *runs) decodeVersion1(dst []int64, header byte) int {
	if header < 128 {
		step := int64(int8(r.byte()))
		return sequence(dst[:header+3], r.value(r.varint()), step)
	}
	for i := range 256 - int(header) {
		dst[i] = r.value(r.varint())
	}
	return 256 - int(header)
}

var widths = [32]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64}

func (r *runs) decodePacked(dst []int64, header byte) int {
	const direct, patched = 1, 2
	switch code := header >> 1 & 31; header >> 6 {
	case direct:
		if r.unpack(dst, widths[code]); r.signed {
			for i, n := range dst {
				dst[i] = unzigzag(uint64(n))
			}
		}
	case patched:
		r.decodePatched(dst, widths[code])
	default:
		first, step := r.value(r.varint()), unzigzag(r.varint())
		if code == 0 || len(dst) < 2 {
			return sequence(dst, first, step)
		}
		r.unpack(dst[2:], widths[code])
		dst[0], dst[1] = first, first+step
		for i, sign := 2, step>>63|1; i < len(dst); i++ {
			dst[i] = dst[i-1] + sign*dst[i]
		}
	}
	return len(dst)
}

// decodePatched reads offsets from a base, the few widest of which keep their high bits in a list.
func (r *runs) decodePatched(dst []int64, width int) {
	third, fourth := r.byte(), r.byte()
	baseBytes, patchWidth, entryWidth := int(third>>5)+1, widths[third&31], 0
	var word [8]byte
	copy(word[8-baseBytes:], r.take(baseBytes))
	negative := word[8-baseBytes] >= 128
	word[8-baseBytes] &= 127
	base := int64(binary.BigEndian.Uint64(word[:]))
	if negative {
		base = -base
	}
	for i := len(widths) - 1; i >= 0 && widths[i] >= patchWidth+int(fourth>>5)+1; i-- {
		entryWidth = widths[i]
	}
	var list [31]int64
	r.unpack(dst, width)
	r.unpack(list[:fourth&31], entryWidth)
	at := uint64(0)
	for _, entry := range list[:fourth&31] {
		if at += uint64(entry) >> patchWidth; at >= uint64(len(dst)) || entryWidth == 0 {
			r.fail(errBadRun)
			return
		}
		dst[at] |= entry & (1<<patchWidth - 1) << width
	}
	for i := range dst {
		dst[i] += base
	}
}

// unpack reads integers packed from the high bit down. No width makes one span nine bytes.
func (r *runs) unpack(dst []int64, width int) {
	packed := r.take((len(dst)*width + 7) / 8)
	if len(packed) == 0 {
		clear(dst)
		return
	}
	packed, shift := packed[:len(packed)+slack], uint(64-width)&63
	for i := range dst {
		bit := uint(i * width)
		dst[i] = int64(binary.BigEndian.Uint64(packed[bit/8:]) << (bit % 8) >> shift)
	}
}
