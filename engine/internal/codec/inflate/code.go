package inflate

import "math/bits"

const (
	longestCode = 15
	shortBits   = 11 // A code no longer than this takes one look-up.
	shortMask   = 1<<shortBits - 1
	mostSymbols = 288
)

// entry is what a code means. From the low byte up: its bits with any extra ones, its own bits, its
// kind, and in the high half its least value. The zero entry is no code.
type entry uint32

const (
	literal entry = 1 << (13 + iota)
	number        // A length or a distance.
	endOfBlock
	kinds = literal | number | endOfBlock
)

func (e entry) bits() uint { return uint(uint8(e)) }

// valueIn adds the extra bits from a word that starts with the code.
func (e entry) valueIn(word uint64) int { return int(e>>16) + int(word&(1<<(e&63)-1)>>(e>>8&15)) }

func symbolMeaning(symbol int) entry {
	switch n := entry(symbol - 257); {
	case symbol < 256:
		return entry(symbol)<<16 | literal
	case symbol == 256:
		return endOfBlock
	case n < 4:
		return (3+n)<<16 | number
	case n < 28:
		extra := n/4 - 1
		return (3+(4+n%4)<<extra)<<16 | number | extra
	case n == 28:
		return 258<<16 | number
	}
	return 0
}

func distanceMeaning(symbol int) entry {
	switch n := entry(symbol); {
	case n < 2:
		return (1+n)<<16 | number
	case n < 30:
		extra := n/2 - 1
		return (1+(2+n%2)<<extra)<<16 | number | extra
	}
	return 0
}

// code is a canonical Huffman code.
type code struct {
	short  [1 << shortBits]entry // By the next bits; zero for a longer code.
	counts [longestCode + 1]int  // Of the codes of each length.
	sorted [mostSymbols]entry    // In the order of their codes.
}

// build reports whether there are codes enough for the lengths. Some may be left over.
func (c *code) build(lengths []uint8, meaning func(symbol int) entry) bool {
	c.counts = [longestCode + 1]int{}
	for _, length := range lengths {
		c.counts[length]++
	}
	var starts [longestCode + 2]int
	for length, unused := 1, 1; length <= longestCode; length++ {
		if unused = 2*unused - c.counts[length]; unused < 0 {
			return false
		}
		starts[length+1] = starts[length] + c.counts[length]
	}
	for symbol, length := range lengths {
		if length > 0 {
			c.sorted[starts[length]] = meaning(symbol) + entry(length)<<8 + entry(length)
			starts[length]++
		}
	}
	// The table for each length is that for the one before, twice, with the new codes added.
	c.short[0] = 0
	for length, next, entries := 1, 0, c.sorted[:]; length <= shortBits; length, next = length+1, 2*next {
		copy(c.short[1<<(length-1):], c.short[:1<<(length-1)])
		for _, e := range entries[:c.counts[length]] {
			c.short[bits.Reverse16(uint16(next))>>(16-length)] = e
			next++
		}
		entries = entries[c.counts[length]:]
	}
	return true
}

// find returns the entry for the code that a word starts with.
func (c *code) find(word uint64) entry {
	if e := c.short[word&shortMask]; e != 0 {
		return e
	}
	for length, rank, before := 1, 0, 0; length <= longestCode; length, word = length+1, word>>1 {
		if rank = 2*rank + int(word&1); rank < c.counts[length] {
			return c.sorted[before+rank]
		}
		rank, before = rank-c.counts[length], before+c.counts[length]
	}
	return 0
}

func (d *Decoder) useFixedCodes() bool {
	if d.isFixed {
		return true
	}
	var lengths []uint8
	for _, run := range [...]struct{ end, length int }{{144, 8}, {256, 9}, {280, 7}, {mostSymbols, 8}, {mostSymbols + 32, 5}} {
		for len(lengths) < run.end {
			lengths = append(lengths, uint8(run.length))
		}
	}
	d.isFixed = d.symbols.build(lengths[:mostSymbols], symbolMeaning) && d.distances.build(lengths[mostSymbols:], distanceMeaning)
	return d.isFixed
}

// readCodes reads the lengths of a block's codes, which come in a third code.
func (d *Decoder) readCodes() bool {
	const repeatLast, fewZeros = 16, 17
	d.isFixed = false
	symbols, distances, described := 257+d.take(5), 1+d.take(5), 4+d.take(4)
	var third [19]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:described] {
		third[symbol] = uint8(d.take(3))
	}
	if !d.distances.build(third[:], symbolMeaning) {
		return false
	}
	lengths := make([]uint8, 0, mostSymbols+32)
	for len(lengths) < symbols+distances {
		e, length := d.decode(&d.distances)
		count := 1
		switch {
		case e == 0 || length == repeatLast && len(lengths) == 0:
			return false
		case length == repeatLast:
			length, count = int(lengths[len(lengths)-1]), 3+d.take(2)
		case length == fewZeros:
			length, count = 0, 3+d.take(3)
		case length > fewZeros:
			length, count = 0, 11+d.take(7)
		}
		for range count {
			lengths = append(lengths, uint8(length))
		}
	}
	return len(lengths) == symbols+distances && d.symbols.build(lengths[:symbols], symbolMeaning) && d.distances.build(lengths[symbols:], distanceMeaning)
}
