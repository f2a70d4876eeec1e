package avro

import (
	"encoding/binary"
	"errors"
)

var (
	errShortRecord = errors.New("a record runs past the end of its block")
	errBadIndex    = errors.New("an enum or a union has an index that its type lacks")
	errTooDeep     = errors.New("a value is nested too deeply")
)

const (
	maxNesting = 500
	// maxEmptyValues bounds the values that take no bytes, and so are not bounded by the data.
	maxEmptyValues = 1 << 22
)

// cursor reads Avro's binary encoding. After a fault it gives zeros.
type cursor struct {
	data   []byte
	at     int
	values int // Nested ones met so far.
	err    error
}

func (c *cursor) fail(err error) {
	if c.at = len(c.data); c.err == nil {
		c.err = err
	}
}

func (c *cursor) long() int64 {
	if c.at < len(c.data) && c.data[c.at] < 128 {
		b := int64(c.data[c.at])
		c.at++
		return b>>1 ^ -(b & 1)
	}
	return c.longer()
}

func (c *cursor) longer() int64 {
	value, n := binary.Varint(c.data[c.at:])
	if n <= 0 {
		c.fail(errShortRecord)
		return 0
	}
	c.at += n
	return value
}

func (c *cursor) take(n int64) []byte {
	if uint64(n) > uint64(len(c.data)-c.at) {
		c.fail(errShortRecord)
		return nil
	}
	c.at += int(n)
	return c.data[c.at-int(n) : c.at]
}

func (c *cursor) bytes() []byte { return c.take(c.long()) }

// index reads a number below n.
func (c *cursor) index(n int) int {
	i := c.long()
	if uint64(i) >= uint64(n) {
		c.fail(errBadIndex)
		return 0
	}
	return int(i)
}

// items yields once for each item of an array or a map.
func (c *cursor) items(yield func() bool) {
	for count := c.long(); count != 0; count = c.long() {
		if count < 0 {
			count = -count
			c.long() // Their size.
		}
		for ; count > 0; count-- {
			if c.err != nil || !yield() {
				return
			}
		}
	}
}

// enter counts a nested value, and reports whether it may be read.
func (c *cursor) enter(depth int) bool {
	if c.values++; depth > maxNesting || c.values > 16*len(c.data)+maxEmptyValues {
		c.fail(errTooDeep)
	}
	return c.err == nil
}

// branch reads which of a union's types follows.
func (c *cursor) branch(n *node) *node {
	if i := c.index(len(n.children)); c.err == nil {
		return n.children[i]
	}
	return &node{}
}

func (c *cursor) skip(n *node, depth int) {
	switch n.layout {
	case varint, enum, boolean:
		c.long()
	case float32s:
		c.take(4)
	case float64s:
		c.take(8)
	case counted:
		c.take(c.long())
	case fixed:
		c.take(int64(n.size))
	case union:
		c.skip(c.branch(n), depth)
	default:
		c.skipNested(n, depth)
	}
}

func (c *cursor) skipNested(n *node, depth int) {
	switch {
	case !c.enter(depth):
	case n.layout == record:
		for _, field := range n.children {
			c.skip(field, depth+1)
		}
	case n.layout != nothing:
		for range c.items {
			if n.layout == dictionary {
				c.bytes()
			}
			c.skip(n.children[0], depth+1)
		}
	}
}
