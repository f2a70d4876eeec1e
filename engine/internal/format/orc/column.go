package orc

import (
	"errors"
	"math"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

var (
	errBadLength = errors.New("a length is negative or over the limit")
	errBadCode   = errors.New("a code lies outside its dictionary")
)

// column decodes one field of a stripe.
type column struct {
	*shared
	field    *field
	stored   *storedColumn
	children []*column

	present, data, secondary runs // Raw values are read from data's stream; secondary also holds lengths.
	dictionary               *vector.Vector
	dictionaryBytes          stream

	// The rows last read. A nested field has a child's row, or a range of them, for each.
	nulls         []bool
	values, dense vector.Vector
	numbers, more []int64
	places        []uint32
	held          int64
}

func (c *column) start(s *shared, f *field) {
	stored := &s.stripe.columns[f.id]
	c.shared, c.field, c.stored = s, f, stored
	integers := integerRuns1 + encoding(mem.Bit(stored.version2))
	c.present.open(s, stored.streams[presentStream], bitRuns, false)
	c.data.open(s, stored.streams[dataStream], integers, !f.typ.Kind.IsBytes())
	c.secondary.open(s, stored.streams[lengthStream], integers, false)
	switch f.kind {
	case booleanType:
		c.data.encoding = bitRuns
	case byteType, unionType:
		c.data.encoding = byteRuns
	case decimalType, timestampType, instantType:
		c.secondary.open(s, stored.streams[secondaryStream], integers, f.kind == decimalType)
	}
	for i, child := range f.children {
		if i == len(c.children) {
			c.children = append(c.children, &column{})
		}
		c.children[i].start(s, child)
	}
	c.dictionary = nil
}

// hold reserves memory for buffers whose size the file decides, and reports whether all is well.
func (c *column) hold(bytes int64) bool {
	if bytes > c.held && c.err == nil {
		if c.err = c.memory.Add(bytes - c.held); c.err == nil {
			c.held = bytes
		}
	}
	return c.err == nil
}

// read decodes the next rows.
func (c *column) read(rows int) {
	const bytesPerRow = 48
	if !c.hold(int64(rows) * bytesPerRow) {
		return
	}
	n := c.readNulls(rows)
	if c.field.isNested() {
		c.readChildren(n)
		return
	}
	if n == rows {
		c.readValues(&c.values, n)
		return
	}
	if c.readValues(&c.dense, n); c.dense.Form == vector.Coded {
		c.dense.Codes = append(c.dense.Codes, uint32(c.stored.entries))
	} else {
		c.dense.AppendNull()
	}
	if c.err == nil {
		vector.Gather(&c.values, &c.dense, c.places)
	}
}

// readNulls returns how many of the rows have a value. If some have none, it sets each row's
// place among the values, and gives those the place after the last.
func (c *column) readNulls(rows int) (n int) {
	if c.nulls = c.nulls[:0]; c.stored.streams[presentStream].Length == 0 {
		return rows
	}
	c.numbers, c.nulls, c.places = mem.Resize(c.numbers, rows), mem.Resize(c.nulls, rows), mem.Resize(c.places, rows)
	c.present.read(c.numbers)
	for i, present := range c.numbers {
		c.nulls[i], c.places[i] = present == 0, uint32(n)
		n += int(present)
	}
	for i, present := range c.numbers {
		c.places[i] += (uint32(n) - c.places[i]) & uint32(present-1)
	}
	return n
}

func (c *column) readValues(v *vector.Vector, n int) {
	switch c.field.kind {
	case booleanType, byteType, shortType, intType, longType:
		c.data.read(v.MakeInts(n, 0))
	case floatType:
		floats := v.MakeFloats(n)
		for i, bits := range mem.Cast[uint32](c.data.take(4 * n)) {
			floats[i] = float64(math.Float32frombits(bits))
		}
	case doubleType:
		copy(v.MakeFloats(n), mem.Cast[float64](c.data.take(8*n)))
	case dateType:
		c.readDates(v, n)
	case timestampType, instantType:
		c.readTimestamps(v, n)
	case decimalType:
		c.readDecimals(v, n)
	default:
		if c.stored.dictionary {
			c.readCodes(v, n)
		} else {
			c.readTexts(v, n, &c.data.stream)
		}
	}
}

func (c *column) integers(from *runs, n int) []int64 {
	c.numbers = mem.Resize(c.numbers, n)
	from.read(c.numbers)
	return c.numbers
}

// lengths reads n lengths, and their total, which is at most limit.
func (c *column) lengths(n int, limit int64) (lengths []int64, total int64) {
	lengths = c.integers(&c.secondary, n)
	for _, length := range lengths {
		if total += length; uint64(length) > vector.MaxTextBytes || total > limit {
			c.fail(errBadLength)
			clear(lengths)
			return lengths, 0
		}
	}
	return lengths, total
}

func (c *column) readTexts(v *vector.Vector, n int, from *stream) {
	lengths, total := c.lengths(n, math.MaxInt32)
	bytes := from.take(int(total))
	spans, at := v.MakeSpans(n, bytes), 0
	if bytes == nil {
		clear(lengths)
	}
	for i, length := range lengths {
		spans[i] = vector.NewSpan(at, int(length))
		at += int(length)
	}
	v.MarkEmptyNull()
}

func (c *column) readCodes(v *vector.Vector, n int) {
	if c.dictionary == nil {
		c.readDictionary()
	}
	codes, numbers := v.MakeCodes(n, c.dictionary), c.integers(&c.data, n)
	if n == 0 {
		return
	}
	if least, greatest := simd.Extremes(numbers); least < 0 || greatest >= c.stored.entries {
		c.fail(errBadCode)
	}
	simd.NarrowInts(codes, numbers, 0)
}

func (c *column) readDictionary() {
	c.dictionary = &vector.Vector{Form: vector.Texts}
	const bytesPerEntry = 17
	if !c.hold(min(c.stored.entries, math.MaxInt64/bytesPerEntry/2) * bytesPerEntry) {
		return
	}
	c.dictionaryBytes.start(c.shared, c.stored.streams[dictionaryStream])
	if c.readTexts(c.dictionary, int(c.stored.entries), &c.dictionaryBytes); c.stored.streams[presentStream].Length > 0 {
		c.dictionary.AppendNull()
	}
}
