// Package jsonpath evaluates SQL/JSON path expressions on JSON text, in Oracle's lax mode: an
// array stands for its elements where an object is wanted, and any other value for an array of one.
//
// It builds no tree. Matches are slices of the document, so finding them does not allocate.
package jsonpath

import (
	"bytes"
	"strconv"

	"github.com/lakebook/lakebook/engine/types"
)

// Path is a compiled path. It is safe for concurrent use.
type Path struct {
	steps   []step
	counted bool // Ends in count().
	plain   bool // Has only names and single indexes.
}

type stepKind uint8

const (
	member      stepKind = iota // .name
	anyMember                   // .*
	descendants                 // ..name
	elements                    // [1, 3 to last]
	filter                      // ?(@.a > 1)
	method                      // .size()
)

type step struct {
	kind      stepKind
	name      string
	ranges    [][2]index
	condition *condition
}

func (s *step) unwrapsArrays() bool { return s.kind != method || s.name != "size" && s.name != "type" }

func (s step) isPlain() bool {
	return s.kind == member || len(s.ranges) == 1 && s.ranges[0][0] == s.ranges[0][1] && !s.ranges[0][0].fromLast
}

// index is a place in an array, counted from its first element or its last.
type index struct {
	offset   int
	fromLast bool
}

func (x index) in(size int) int {
	if x.fromLast {
		return size - 1 + x.offset
	}
	return x.offset
}

// Find appends the values that the path matches to matches. It returns false if the document is
// not well formed.
func (p *Path) Find(matches []Value, document []byte) ([]Value, bool) {
	v, level := validator{text: document, unclear: !p.plain}, offPath
	if p.plain {
		v.steps, level = p.steps, 0
	}
	switch root, ok := v.document(level); {
	case !ok:
		return matches, false
	case v.unclear:
		return p.from(matches, root, root), true
	case v.found != nil:
		return append(matches, v.found), true
	}
	return matches, true
}

func (p *Path) from(matches []Value, root, start Value) []Value {
	before := len(matches)
	if matches = follow(matches, p.steps, root, start); p.counted {
		return append(matches[:before], strconv.AppendInt(nil, int64(len(matches)-before), 10))
	}
	return matches
}

func follow(matches []Value, steps []step, root, v Value) []Value {
	if len(steps) == 0 {
		return append(matches, v)
	}
	s := &steps[0]
	switch {
	case s.kind == elements:
		return s.followElements(matches, steps[1:], root, v)
	case s.kind == descendants:
		for c := v.children(); !v.IsScalar() && c.next(); {
			if c.key != nil && string(c.key.Text()) == s.name {
				matches = follow(matches, steps[1:], root, c.value)
			}
			matches = follow(matches, steps, root, c.value)
		}
	case v[0] == '[' && s.unwrapsArrays():
		for c := v.children(); c.next(); {
			matches = s.followItem(matches, steps[1:], root, c.value)
		}
	default:
		return s.followItem(matches, steps[1:], root, v)
	}
	return matches
}

// followItem takes a step from a value that is not to be unwrapped.
func (s *step) followItem(matches []Value, rest []step, root, v Value) []Value {
	switch {
	case s.kind == filter && s.condition.holds(matches[len(matches):], root, v):
		return follow(matches, rest, root, v)
	case s.kind == method:
		if result := applyMethod(s.name, v); result != nil {
			return follow(matches, rest, root, result)
		}
	case s.kind != filter && v[0] == '{':
		for c := v.children(); c.next(); {
			if s.kind == anyMember {
				matches = follow(matches, rest, root, c.value)
			} else if string(c.key.Text()) == s.name {
				return follow(matches, rest, root, c.value)
			}
		}
	}
	return matches
}

func (s *step) followElements(matches []Value, rest []step, root, v Value) []Value {
	for _, r := range s.ranges {
		size := 1 << 40 // Enough for any index that counts from the first, and for "to last".
		if v[0] != '[' || r[0].fromLast || r[1].fromLast && r[1].offset != 0 {
			size = v.size()
		}
		first, last := r[0].in(size), r[1].in(size)
		if v[0] != '[' {
			if first <= 0 && 0 <= last {
				matches = follow(matches, rest, root, v)
			}
			continue
		}
		c := v.children()
		for i := 0; i <= last && c.next(); i++ {
			if i >= first {
				matches = follow(matches, rest, root, c.value)
			}
		}
	}
	return matches
}

var methods = [...]string{"size", "type", "count", "string", "number", "double", "boolean", "length", "lower", "upper"}

// applyMethod returns nil where a method does not apply.
func applyMethod(name string, v Value) Value {
	switch {
	case name == "size":
		return strconv.AppendInt(nil, int64(v.size()), 10)
	case name == "type":
		return AppendString(nil, []byte(v.Type()))
	case !v.IsScalar() || v[0] == 'n':
		return nil
	}
	switch text := v.Text(); name {
	case "number", "double":
		if d, ok := types.ScanDecimal(text); ok && !d.Overflows() {
			return d.Append(nil)
		}
	case "boolean":
		if string(text) == "true" || string(text) == "false" {
			return text
		}
	case "length":
		return strconv.AppendInt(nil, int64(len(bytes.Runes(text))), 10)
	case "lower":
		return AppendString(nil, bytes.ToLower(text))
	case "upper":
		return AppendString(nil, bytes.ToUpper(text))
	default:
		return AppendString(nil, text)
	}
	return nil
}

// condition is the test of a filter.
type condition struct {
	operator string // && || ! exists, or a comparison.
	terms    []*condition
	operands [2]operand
}

// operand is a literal, or a path from the root or from the value being tested.
type operand struct {
	literal  Value
	path     *Path
	fromRoot bool
}

func (o *operand) values(scratch []Value, root, current Value) []Value {
	if o.fromRoot {
		current = root
	}
	if o.path == nil {
		return append(scratch, o.literal)
	}
	return o.path.from(scratch, root, current)
}

func (c *condition) holds(scratch []Value, root, current Value) bool {
	switch c.operator {
	case "&&", "||":
		for _, term := range c.terms {
			if term.holds(scratch, root, current) == (c.operator == "||") {
				return c.operator == "||"
			}
		}
		return c.operator == "&&"
	case "!":
		return !c.terms[0].holds(scratch, root, current)
	}
	left := c.operands[0].values(scratch, root, current)
	if c.operator == "exists" {
		return len(left) > 0
	}
	for _, b := range c.operands[1].values(left[len(left):], root, current) {
		for _, a := range left {
			if compares(a, c.operator, b) {
				return true
			}
		}
	}
	return false
}

// compares applies a comparison. Text is read as a number if the other side is one.
func compares(a Value, operator string, b Value) bool {
	if a[0] == '[' {
		for c := a.children(); c.next(); {
			if compares(c.value, operator, b) {
				return true
			}
		}
		return false
	}
	order := bytes.Compare(a.Text(), b.Text())
	switch {
	case !a.IsScalar() || !b.IsScalar():
		return false
	case a[0] == 'n' || b[0] == 'n':
		return operator == "==" && a[0] == b[0] || operator == "!=" && a[0] != b[0]
	case operator == "starts with":
		return bytes.HasPrefix(a.Text(), b.Text())
	case operator == "has substring":
		return bytes.Contains(a.Text(), b.Text())
	case a.Type() == "number" || b.Type() == "number":
		x, isX := types.ScanDecimal(a.Text())
		y, isY := types.ScanDecimal(b.Text())
		if order = x.Cmp(y); !isX || !isY {
			return false
		}
	}
	switch operator {
	case "==":
		return order == 0
	case "!=":
		return order != 0
	}
	return order == 0 && len(operator) == 2 || order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>'
}
