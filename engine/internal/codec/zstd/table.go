package zstd

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
)

// tableState is what is known of one of the decoder's three tables.
type tableState struct {
	log       uint8 // It has 2^log states.
	isSet     bool  // A block of this frame has given it.
	isDefault bool
}

// alphabet is the symbols that stand for one of a sequence's numbers. Each stands for a range, and
// the ranges follow each other from the least number on.
type alphabet struct {
	least      uint32
	extraBits  []uint8
	largestLog uint8
	defaultLog uint8
	defaults   []int16 // How many states each symbol has. With -1 it has one, and is rarer than that.
}

var alphabets = [3]alphabet{
	simd.LiteralsCode: {
		least: 0, largestLog: 9, defaultLog: 6,
		extraBits: []uint8{16: 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
		defaults:  []int16{4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1},
	},
	simd.DistanceCode: {
		least: 1, largestLog: 8, defaultLog: 5,
		extraBits: []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31},
		defaults:  []int16{1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1},
	},
	simd.MatchCode: {
		least: 3, largestLog: 9, defaultLog: 6,
		extraBits: []uint8{32: 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
		defaults: []int16{1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
			1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1},
	},
}

const mostSymbols = 53

// readTable sets one table as a block says, and returns what follows its description.
func (d *Decoder) readTable(code int, mode byte, src []byte) (rest []byte, err error) {
	const predefined, oneSymbol, described = 0, 1, 2
	a, table, state := &alphabets[code], &d.sequences.Tables[code], &d.tables[code]
	var counts [mostSymbols]int16
	switch {
	case mode == predefined && state.isDefault:
	case mode == predefined:
		state.log, state.isDefault = a.defaultLog, true
		a.build(table, a.defaults, state.log)
	case mode == oneSymbol && len(src) > 0 && int(src[0]) < len(a.extraBits):
		counts[src[0]], src, *state = 1, src[1:], tableState{}
		a.build(table, counts[:len(a.extraBits)], 0)
	case mode == described:
		log, size, ok := readCounts(counts[:len(a.extraBits)], src, a.largestLog)
		if !ok {
			return nil, errDamaged
		}
		src, *state = src[size:], tableState{log: log}
		a.build(table, counts[:len(a.extraBits)], log)
	case mode == oneSymbol || !state.isSet:
		return nil, errDamaged
	}
	state.isSet = true
	return src, nil
}

// readCounts reads how many of 2^log states each symbol has, and returns the bytes that took.
func readCounts(counts []int16, src []byte, largestLog uint8) (log uint8, size int, ok bool) {
	at := uint(4)
	peek := func(width int) int { return int(simd.Word(src, at>>3) >> (at & 7) & (1<<width - 1)) }
	if log = uint8(simd.Word(src, 0)&15) + 5; log > largestLog {
		return 0, 0, false
	}
	for symbol, left := 0, 1<<log; left > 0; {
		if symbol >= len(counts) {
			return 0, 0, false
		}
		// A value is at most left+1, so the smallest need one bit fewer than the others.
		width := bits.Len(uint(left + 1))
		short, value := 1<<width-2-left, peek(width-1)
		if value < short {
			width--
		} else if value = peek(width); value >= 1<<(width-1) {
			value -= short
		}
		at += uint(width)
		counts[symbol] = int16(value - 1)
		symbol, left = symbol+1, left-max(value-1, 1-value)
		for isAbsent := value == 1; isAbsent; at += 2 { // How many more are absent too.
			symbol, isAbsent = symbol+peek(2), peek(2) == 3
		}
	}
	size = int(at+7) / 8
	return log, size, size <= len(src)
}

// build deals the states out to the symbols, whose counts add up to 2^log.
func (a *alphabet) build(table *[512]simd.SequenceState, counts []int16, log uint8) {
	var symbols [512]uint8
	var bases [mostSymbols]uint32
	var next [mostSymbols]uint16
	size := 1 << log
	common, base := size, a.least
	for symbol, count := range counts {
		bases[symbol], next[symbol] = base, uint16(max(count, -count))
		if base += 1 << a.extraBits[symbol]; count < 0 {
			common--
			symbols[common] = uint8(symbol)
		}
	}
	at, step := 0, size>>1+size>>3+3
	for symbol, count := range counts {
		for count > 0 {
			if at < common {
				symbols[at] = uint8(symbol)
			}
			count, at = count-int16(mem.Bit(at < common)), (at+step)&(size-1)
		}
	}
	for i, symbol := range symbols[:size] {
		n := next[symbol]
		next[symbol]++
		width := log + 1 - uint8(bits.Len16(n))
		table[i] = simd.SequenceState{ExtraBits: a.extraBits[symbol], StateBits: width, Next: n<<width - uint16(size), Base: bases[symbol]}
	}
}
