package jsonpath

import (
	"bytes"

	"github.com/tidwall/gjson"

	"github.com/lakebook/lakebook/engine/internal/mem"
)

// Value is the text of one well-formed JSON value, with no space around it.
type Value []byte

// Parse returns the value that a document holds, or false if it is not well formed.
func Parse(document []byte) (Value, bool) { return (&validator{text: document}).document(offPath) }

// Type returns object, array, string, number, boolean or null.
func (v Value) Type() string {
	switch v[0] {
	case '{':
		return "object"
	case '[':
		return "array"
	case '"':
		return "string"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
}

// IsScalar reports whether v is neither an object nor an array.
func (v Value) IsScalar() bool { return v[0] != '{' && v[0] != '[' }

// Text returns a string's characters, nothing for null, and any other value as it is written.
func (v Value) Text() []byte {
	switch {
	case v[0] == 'n':
		return nil
	case v[0] != '"':
		return v
	case bytes.IndexByte(v, '\\') < 0:
		return v[1 : len(v)-1]
	}
	return mem.Bytes(gjson.Parse(mem.String(v)).Str)
}

// AppendCompact appends v without the space between its parts.
func (v Value) AppendCompact(dst []byte) []byte {
	for i := 0; i < len(v); i++ {
		if v[i] == '"' {
			end := stringEnd(v, i)
			dst, i = append(dst, v[i:end]...), end-1
		} else if v[i] > ' ' {
			dst = append(dst, v[i])
		}
	}
	return dst
}

// AppendString appends text as a JSON string.
func AppendString(dst, text []byte) []byte {
	const named, names, hex = "\"\\\b\f\n\r\t", `"\bfnrt`, "0123456789ABCDEF"
	dst = append(dst, '"')
	for _, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if i := bytes.IndexByte([]byte(named), c); i >= 0 {
			dst = append(dst, '\\', names[i])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(dst, '"')
}

// cursor walks the members of an object or the elements of an array, without building either.
type cursor struct {
	container  Value
	at         int
	key, value Value
}

func (v Value) children() cursor { return cursor{container: v, at: 1} }

func (c *cursor) next() bool {
	if c.value = c.take(); c.value != nil && c.container[0] == '{' {
		c.key, c.value = c.value, c.take()
	}
	return c.value != nil
}

func (c *cursor) take() Value {
	text, start := c.container, c.at
	for text[start] <= ' ' || text[start] == ',' || text[start] == ':' {
		start++
	}
	if start == len(text)-1 {
		return nil
	}
	c.at = valueEnd(text, start)
	return text[start:c.at]
}

// valueEnd returns where the value ends that starts at a position inside a container.
func valueEnd(text []byte, at int) int {
	switch text[at] {
	case '"':
		return stringEnd(text, at)
	case '{', '[':
		for depth := 0; ; at++ {
			switch text[at] {
			case '"':
				at = stringEnd(text, at) - 1
			case '{', '[':
				depth++
			case '}', ']':
				if depth--; depth == 0 {
					return at + 1
				}
			}
		}
	}
	for text[at] > ' ' && text[at] != ',' && text[at] != '}' && text[at] != ']' {
		at++
	}
	return at
}

func stringEnd(text []byte, at int) int {
	for at++; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at + 1
}

// size returns the length of an array, and 1 for any other value.
func (v Value) size() int {
	if v[0] != '[' {
		return 1
	}
	n := 0
	for c := v.children(); c.next(); {
		n++
	}
	return n
}
