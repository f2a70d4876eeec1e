package parquet

import (
	"encoding/binary"
	"iter"
)

// The wire types of Thrift's compact protocol.
const (
	wireTrue = 1 + iota
	wireFalse
	wireByte
	wireI16
	wireI32
	wireI64
	wireDouble
	wireBinary
	wireList
	wireSet
	wireMap
	wireStruct
	wireUUID
)

const maxThriftDepth = 32

// thrift is a cursor over values in Thrift's compact protocol. It allocates nothing. After
// damage or the end of data it sets bad and reads zeros, so callers check once, at the end.
type thrift struct {
	data []byte
	at   int
	wire byte // The type of the value under the cursor.
	bad  bool
}

// structAt returns a cursor on the struct that data starts with.
func structAt(data []byte) thrift { return thrift{data: data, wire: wireStruct} }

func (t *thrift) fail() { t.bad, t.at = true, len(t.data) }

func (t *thrift) byte() byte {
	if t.at >= len(t.data) {
		t.bad = true
		return 0
	}
	t.at++
	return t.data[t.at-1]
}

func (t *thrift) uvarint() uint64 {
	v, n := binary.Uvarint(t.data[t.at:])
	if n <= 0 {
		t.fail()
		return 0
	}
	t.at += n
	return v
}

func (t *thrift) take(n uint64) []byte {
	if n > uint64(len(t.data)-t.at) {
		t.fail()
		return nil
	}
	t.at += int(n)
	return t.data[t.at-int(n) : t.at : t.at]
}

func (t *thrift) int64() int64 {
	switch t.wire {
	case wireByte:
		return int64(int8(t.byte()))
	case wireI16, wireI32, wireI64:
		return unzigzag(t.uvarint())
	}
	t.fail()
	return 0
}

func (t *thrift) int() int { return int(int32(t.int64())) }

// bool reads a field. In a list a boolean is a byte instead.
func (t *thrift) bool() bool { return t.wire == wireTrue }

// bytes returns nil only after damage.
func (t *thrift) bytes() []byte {
	if t.wire != wireBinary {
		t.fail()
		return nil
	}
	return t.take(t.uvarint())
}

func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

// fields yields the id of each field of a struct. A field that is left unread is skipped.
func (t *thrift) fields() iter.Seq[int] {
	return func(yield func(int) bool) {
		if t.wire != wireStruct {
			t.fail()
		}
		for id := t.nextField(0); id != 0; id = t.nextField(id) {
			start := t.at
			if !yield(id) {
				return
			}
			if t.at == start {
				t.skip(t.wire, 0)
			}
		}
	}
}

// nextField reads the header of the field after last. It returns 0 at the struct's end.
func (t *thrift) nextField(last int) int {
	header := t.byte()
	if t.wire = header & 15; header == 0 {
		return 0
	}
	if header>>4 == 0 {
		return int(unzigzag(t.uvarint()))
	}
	return last + int(header>>4)
}

// elements yields the index of each element of a list. One that is left unread is skipped.
func (t *thrift) elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		if t.wire != wireList {
			t.fail()
		}
		count, wire := t.listHeader()
		for i := 0; i < count && !t.bad; i++ {
			start := t.at
			if t.wire = wire; !yield(i) {
				return
			}
			if t.at == start {
				t.skip(wire, 0)
			}
		}
	}
}

func (t *thrift) listHeader() (count int, wire byte) {
	header := t.byte()
	size := uint64(header >> 4)
	if size == 15 {
		size = t.uvarint()
	}
	if size > uint64(len(t.data)-t.at) {
		t.fail()
		return 0, 0
	}
	return int(size), asElement(header & 15)
}

func asElement(wire byte) byte {
	if wire == wireTrue || wire == wireFalse {
		return wireByte
	}
	return wire
}

func (t *thrift) skip(wire byte, depth int) {
	if depth > maxThriftDepth {
		wire = 0
	}
	switch wire {
	case wireTrue, wireFalse:
	case wireByte:
		t.byte()
	case wireI16, wireI32, wireI64:
		t.skipVarint()
	case wireDouble:
		t.take(8)
	case wireUUID:
		t.take(16)
	case wireBinary:
		t.take(t.uvarint())
	case wireList, wireSet:
		for count, element := t.listHeader(); count > 0 && !t.bad; count-- {
			t.skip(element, depth+1)
		}
	case wireMap:
		if count := t.uvarint(); count > 0 {
			for wires := t.byte(); count > 0 && !t.bad; count-- {
				t.skip(asElement(wires>>4), depth+1)
				t.skip(asElement(wires&15), depth+1)
			}
		}
	case wireStruct:
		t.skipStruct(depth)
	default:
		t.fail()
	}
}

// skipStruct is most of the cost of opening a file, so integers take no call.
func (t *thrift) skipStruct(depth int) {
	for header := t.byte(); header != 0; header = t.byte() {
		if header>>4 == 0 {
			t.skipVarint()
		}
		if wire := header & 15; wire-wireI16 <= wireI64-wireI16 {
			t.skipVarint()
		} else {
			t.skip(wire, depth+1)
		}
	}
}

func (t *thrift) skipVarint() {
	for t.byte() >= 0x80 {
	}
}
