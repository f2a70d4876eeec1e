package orc

import (
	"errors"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// maxElements is how many elements the lists of one batch may have.
const maxElements = 1 << 26

var errBadTag = errors.New("a union's tag names none of its types")

// readChildren decodes what lies inside n values of a nested field. Afterwards more holds,
// for each, its first row in the children, and numbers its length or its union tag.
func (c *column) readChildren(n int) {
	c.more = mem.Resize(c.more, n)
	counts := make([]int64, len(c.field.children))
	switch c.field.kind {
	case structType:
		for i := range counts {
			counts[i] = int64(n)
		}
	case unionType:
		for i, tag := range c.integers(&c.data, n) {
			if uint64(tag) >= uint64(len(counts)) {
				c.fail(errBadTag)
				return
			}
			c.more[i] = counts[tag]
			counts[tag]++
		}
	default:
		lengths, _ := c.lengths(n, maxElements)
		for i, length := range lengths {
			c.more[i] = counts[0]
			counts[0] += length
		}
		counts[len(counts)-1] = counts[0]
	}
	for i, count := range counts {
		c.children[i].read(int(count))
	}
}

func (c *column) isNull(row int) bool { return len(c.nulls) > 0 && c.nulls[row] }

func (c *topColumn) asJSON(selection vector.Selection) (*vector.Vector, error) {
	c.json.Reset(vector.Texts)
	for _, row := range selection {
		start := len(c.json.Bytes)
		if !c.isNull(int(row)) {
			c.json.Bytes = c.appendJSON(c.json.Bytes, int(row))
		}
		if len(c.json.Bytes)-start > vector.MaxTextBytes {
			return nil, format.ErrValueTooLong
		}
		c.json.EndText(start)
	}
	return &c.json, c.err
}

func (c *column) appendJSON(dst []byte, row int) []byte {
	switch {
	case c.isNull(row) || c.err != nil:
		return append(dst, "null"...)
	case !c.field.isNested():
		dst = format.AppendJSON(dst, &c.values, row, c.field.typ.Kind)
		c.hold(int64(len(dst)))
		return dst
	case len(c.nulls) > 0:
		row = int(c.places[row])
	}
	switch c.field.kind {
	case unionType:
		return c.children[c.numbers[row]].appendJSON(dst, int(c.more[row]))
	case structType:
		dst = append(dst, '{')
		for i, child := range c.field.children {
			dst = append(format.AppendJSONText(format.AppendJSONComma(dst), mem.Bytes(child.name)), ':')
			dst = c.children[i].appendJSON(dst, row)
		}
		return append(dst, '}')
	}
	first, end := int(c.more[row]), int(c.more[row]+c.numbers[row])
	if c.field.kind == listType {
		dst = append(dst, '[')
		for element := first; element < end; element++ {
			dst = c.children[0].appendJSON(format.AppendJSONComma(dst), element)
		}
		return append(dst, ']')
	}
	dst = append(dst, '{')
	for element := first; element < end; element++ {
		dst = format.AppendJSONComma(dst)
		dst = format.EndJSONKey(c.children[0].appendJSON(dst, element), len(dst))
		dst = c.children[1].appendJSON(dst, element)
	}
	return append(dst, '}')
}
