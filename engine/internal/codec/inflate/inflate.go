// Package inflate expands DEFLATE (RFC 1951) from one buffer into another that holds all of the result.
//
// A streaming reader takes its input a byte at a time, and copies its output through a window.
// With both ends in memory neither is needed, and the work takes half as long.
package inflate

import (
	"encoding/binary"
	"errors"

	"github.com/lakebook/lakebook/engine/internal/simd"
)

var (
	// ErrTooLong reports data that holds more than the buffer does.
	ErrTooLong = errors.New("the block is longer than expected")

	errDamaged = errors.New("the data is damaged")
)

// Decoder keeps its tables from one input to the next. The zero value is ready for use.
type Decoder struct {
	src       []byte
	at        uint // The next bit.
	symbols   code // Literals, lengths and the end of a block.
	distances code
	isFixed   bool // The codes are those that the format defines.
}

// Expand returns how many bytes of dst it filled, and how many of src that took. It may overwrite
// the rest of dst.
func (d *Decoder) Expand(dst, src []byte) (written, read int, err error) {
	const stored, fixed, described = 0, 1, 2
	d.src, d.at = src, 0
	for isLast := false; !isLast && err == nil; {
		isLast = d.take(1) == 1
		switch kind := d.take(2); {
		case kind == stored:
			written, err = d.copyStored(dst, written)
		case kind == fixed && d.useFixedCodes() || kind == described && d.readCodes():
			written, err = d.block(dst, written)
		default:
			err = errDamaged
		}
	}
	if read = int(d.at+7) / 8; read > len(src) {
		return 0, 0, errDamaged
	}
	return written, read, err
}

// peek returns the next 57 bits or more. Those past the end are zero.
func (d *Decoder) peek() uint64 { return simd.Word(d.src, d.at>>3) >> (d.at & 7) }

func (d *Decoder) take(bits uint) int {
	value := int(d.peek() & (1<<bits - 1))
	d.at += bits
	return value
}

func (d *Decoder) copyStored(dst []byte, written int) (int, error) {
	d.at = (d.at + 7) &^ 7
	length, complement, start := d.take(16), d.take(16), int(d.at/8)
	switch {
	case length^complement != 0xffff || start+length > len(d.src):
		return 0, errDamaged
	case length > len(dst)-written:
		return 0, ErrTooLong
	}
	d.at += 8 * uint(length)
	return written + copy(dst[written:], d.src[start:start+length]), nil
}

// block expands one. Each turn of its loop does a symbol of any kind, after as many of the common
// ones as can be done quickly.
func (d *Decoder) block(dst []byte, written int) (int, error) {
	for d.at <= 8*uint(len(d.src)) {
		written = d.run(dst, written)
		symbol, value := d.decode(&d.symbols)
		switch symbol & kinds {
		case endOfBlock:
			return written, nil
		case literal:
			if written == len(dst) {
				return 0, ErrTooLong
			}
			dst[written] = byte(value)
			written++
			continue
		}
		far, distance := d.decode(&d.distances)
		switch {
		case symbol&far&number == 0 || distance > written:
			return 0, errDamaged
		case value > len(dst)-written:
			return 0, ErrTooLong
		}
		simd.Repeat(dst[:written+value], written, distance)
		written += value
	}
	return 0, errDamaged
}

func (d *Decoder) decode(c *code) (entry, int) {
	word := d.peek()
	e := c.find(word)
	d.at += e.bits()
	return e, e.valueIn(word)
}

// run stops before a long code, the block's end or any damage, and near the end of either buffer.
func (d *Decoder) run(dst []byte, written int) int {
	const longestMatch, stride = 258, 16
	src, symbols, distances := d.src, &d.symbols.short, &d.distances.short
	next, last := int(d.at>>3), len(src)-8
	if next+8 > last {
		return written
	}
	word, held := binary.LittleEndian.Uint64(src[next:])>>(d.at&7), 56-d.at&7
	next += 7
	for limit := len(dst) - longestMatch - stride; written < limit && next <= last; {
		e := symbols[word&shortMask] // There are always enough bits left for this, so it need not wait.
		word |= binary.LittleEndian.Uint64(src[next:next+8]) << (held & 63)
		next, held = next+int(63-held)>>3, held|56
		if e&literal != 0 {
			dst[written] = byte(e >> 16)
			word, held, written = word>>(e&63), held-e.bits(), written+1
			if e = symbols[word&shortMask]; e&literal != 0 {
				dst[written] = byte(e >> 16)
				word, held, written = word>>(e&63), held-e.bits(), written+1
			}
			continue
		}
		rest := word >> (e & 63)
		far := distances[rest&shortMask]
		end, from := written+e.valueIn(word), written-far.valueIn(rest)
		if e&far&number == 0 || from < 0 {
			break
		}
		word, held = rest>>(far&63), held-e.bits()-far.bits()
		if written-from < min(stride, end-written) {
			simd.Repeat(dst[:end], written, written-from)
			written = end
			continue
		}
		for ; written < end; written, from = written+stride, from+stride {
			*(*[stride]byte)(dst[written : written+stride]) = [stride]byte(dst[from : from+stride])
		}
		written = end
	}
	d.at = 8*uint(next) - held
	return written
}
