package json

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/vector"
)

// path leads to one value in a record, as $.items[0]."unit price" does.
type path []step

type step struct {
	name  string
	index int // -1 when the step is by name.
}

func parsePath(text string) (p path, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "$")
	for ok && rest != "" {
		next := step{index: -1}
		switch {
		case strings.HasPrefix(rest, `."`):
			end, _ := skipString([]byte(rest), 1)
			if end < 0 {
				return nil, false
			}
			next.name, rest = string(unescape(nil, []byte(rest[2:end-1]))), rest[end:]
		case rest[0] == '.':
			end := 1 + strings.IndexAny(rest[1:]+".", ".[")
			next.name, rest = rest[1:end], rest[end:]
			ok = next.name != "" && !strings.ContainsAny(next.name, "*?()")
		case rest[0] == '[':
			var digits string
			digits, rest, ok = strings.Cut(rest[1:], "]")
			index, err := strconv.ParseUint(digits, 10, 31)
			next.index, ok = int(index), ok && err == nil
		default:
			ok = false
		}
		p = append(p, next)
	}
	return p, ok
}

// find returns the cell that the path leads to in the valid JSON at i: NULL if there is none.
func (p path) find(data []byte, i int) vector.Span {
	for _, s := range p {
		if i = s.enter(data, i); i < 0 {
			return 0
		}
	}
	cell, _ := readValue(data, i, 0)
	return cell
}

// enter returns where the step's member of the value at i is, or -1.
func (s step) enter(data []byte, i int) int {
	opener := byte('[')
	if s.index < 0 {
		opener = '{'
	}
	if data[i] != opener {
		return -1
	}
	i, more := firstMember(data, i, opener+2)
	for n := 0; more; n++ {
		found := n == s.index
		if s.index < 0 {
			var name []byte
			if name, i = readKey(data, i); bytes.IndexByte(name, '\\') >= 0 {
				name = unescape(nil, name)
			}
			found = string(name) == s.name
		}
		if found {
			return i
		}
		_, i = readValue(data, i, 0)
		i, more = nextMember(data, i, opener+2)
	}
	return -1
}
