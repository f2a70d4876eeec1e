package json

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// layout is how a file's records follow one another.
type layout uint8

const (
	lines    layout = iota // One on each line, so a bad one can be passed over.
	sequence               // Objects, each on any number of lines.
	array                  // Objects within one array.
)

const maxKeys = 4096 // That a cutter remembers.

// key is a member's name, as a file spells it.
type key struct {
	text   string // From the opening quote to the value.
	column int    // In the table, or -1.
	next   *key   // What followed it last time, and most likely will again.
	// The text's first bytes, and which bits of those words they fill.
	words, masks [3]uint64
}

func newKey(text []byte) *key {
	k := &key{text: string(text), column: -1}
	for i, c := range text[:min(len(text), 8*len(k.words))] {
		k.words[i/8] |= uint64(c) << (i % 8 * 8)
		k.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	return k
}

func (k *key) startsAt(data []byte, i int) bool {
	if rest := data[i:]; len(rest) >= 24 && len(k.text) <= 24 {
		return (binary.LittleEndian.Uint64(rest)^k.words[0])&k.masks[0]|
			(binary.LittleEndian.Uint64(rest[8:])^k.words[1])&k.masks[1]|
			(binary.LittleEndian.Uint64(rest[16:])^k.words[2])&k.masks[2] == 0
	}
	return strings.HasPrefix(mem.String(data[i:]), k.text)
}

type cutter struct {
	format   *jsonFormat
	layout   layout
	columns  []int
	slots    []int // For each of the table's columns, its place among those wanted, or -1.
	seenIn   []int // For each, the last record that had it.
	records  int
	keys     map[string]*key
	start    key // Its next is the usual first key.
	complete bool
}

func (c *cutter) Start(l layout, columns []int) {
	c.layout, c.columns = l, columns
	c.slots, c.seenIn = mem.Resize(c.slots, len(c.format.Columns)), mem.ZeroExtend(c.seenIn, len(c.format.Columns))
	for i := range c.slots {
		c.slots[i] = -1
	}
	for slot, column := range columns {
		c.slots[column] = slot
	}
	c.complete = c.format.Exact && len(columns) == len(c.slots)
}

func (c *cutter) Unescape(dst, cell []byte) []byte {
	if cell[0] == '"' {
		return unescape(dst, cell[1:len(cell)-1])
	}
	return compact(dst, cell)
}

func (c *cutter) Frame(data []byte, stop int) int {
	switch {
	case stop > len(data):
		return -1
	case c.layout != lines:
		return objectEnd(data, stop)
	}
	if i := bytes.IndexByte(data[stop-1:], '\n'); i >= 0 {
		return stop + i
	}
	return -1
}

// objectEnd returns the first position, no less than stop, at which an outermost object has
// just closed, or -1. It counts the braces outside strings, 64 bytes at a step.
func objectEnd(data []byte, stop int) int {
	var matches [256]simd.Matches
	var inString, escaped uint64 // Carried from the word before.
	depth := 0
	for base := 0; base < len(data); base += 64 * len(matches) {
		for i, m := range simd.Match(matches[:], data[base:min(base+64*len(matches), len(data))], [4]byte{'"', '\\', '{', '}'}) {
			var carry uint64
			for backslashes := m[1] &^ escaped; backslashes != 0; backslashes &^= escaped {
				first := backslashes & -backslashes
				backslashes, escaped, carry = backslashes^first, escaped|first<<1, first>>63
			}
			quoted := simd.PrefixXor(m[0]&^escaped) ^ inString
			inString, escaped = uint64(int64(quoted)>>63), carry
			opens, closes, at := m[2]&^quoted, m[3]&^quoted, base+64*i
			if at+64 < stop {
				depth += bits.OnesCount64(opens) - bits.OnesCount64(closes)
				continue
			}
			for braces := opens | closes; braces != 0; braces &= braces - 1 {
				if opens&braces&-braces != 0 {
					depth++
					continue
				}
				if depth--; depth <= 0 && at+bits.TrailingZeros64(braces)+1 >= stop {
					return at + bits.TrailingZeros64(braces) + 1
				}
			}
		}
	}
	return -1
}

func (c *cutter) Cut(block *text.Block, rows *text.Rows, limit int) {
	if c.layout == array && block.IsFinal() && !bytes.HasSuffix(bytes.TrimSpace(block.Data), []byte("]")) {
		rows.Faults = append(rows.Faults, text.Fault{Record: vector.NewSpan(len(block.Data), 0), Fatal: true,
			Reason: "the array is never closed; the file may be cut short"})
		return
	}
	for !rows.Full(limit) {
		data, start := c.layout.nextRecord(block)
		if start == len(block.Data) {
			return
		}
		end, fault := c.cutRecord(data, start, rows)
		if c.layout == lines {
			if end >= 0 && skipSpace(data, end) < len(data) {
				end = ^skipSpace(data, end)
			}
			fault.Record = vector.NewSpan(start, len(bytes.TrimSpace(data[start:])))
		} else if end >= 0 {
			block.Next, fault.Record = end, vector.NewSpan(start, end-start)
		} else {
			block.Next, fault.Record, fault.Fatal = len(data), vector.NewSpan(^end, 0), true
		}
		if end < 0 {
			fault.Column, fault.Reason = "", syntaxFault(data, start, ^end)
		}
		if fault.Reason != "" {
			rows.Faults = append(rows.Faults, fault)
		} else {
			rows.Records = append(rows.Records, fault.Record)
		}
	}
}

// nextRecord returns where the block's next record starts, or else the block's length, and
// the block cut off where the record must end. With lines, it advances the block.
func (l layout) nextRecord(block *text.Block) (data []byte, start int) {
	data = block.Data
	start = skipSpace(data, block.Next)
	for l != lines && start < len(data) && (data[start] == ',' || l == array && (data[start] == ']' || data[start] == '[')) {
		start = skipSpace(data, start+1)
	}
	if block.Next = start; l == lines {
		if length := bytes.IndexByte(data[start:], '\n'); length >= 0 {
			data = data[:start+length]
		}
		block.Next = len(data)
	}
	return data, start
}

func syntaxFault(data []byte, start, at int) string {
	switch rest := mem.String(data[min(at, len(data)):]); {
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, "#"):
		return "JSON has no comments, so remove " + text.Quote(firstLine(data[at:]))
	case strings.HasPrefix(rest, "```"):
		return "JSON has no Markdown fences, so remove " + text.Quote(firstLine(data[at:]))
	case strings.IndexAny(rest, "}]") == 0 && bytes.HasSuffix(bytes.TrimSpace(data[:at]), []byte(",")):
		return "JSON has no comma before " + text.Quote(data[at:at+1]) + ", so remove it"
	case at == start && data[at] != '{':
		return text.Quote(data[at:]) + ` is not a JSON object; "columnpath" reads other values`
	case at >= len(data):
		return "the JSON ends before the record does"
	}
	return "this is not JSON, or is nested too deeply: " + text.Quote(data[at:])
}

func firstLine(data []byte) []byte {
	line, _, _ := bytes.Cut(data, []byte("\n"))
	return bytes.TrimSpace(line)
}

// cutRecord sets the cells of the next row. A fault with a reason says that it is JSON, but no row.
func (c *cutter) cutRecord(data []byte, i int, rows *text.Rows) (end int, fault text.Fault) {
	row := len(rows.Records)
	if c.format.paths != nil {
		if _, end = readValue(data, i, 0); end >= 0 {
			for slot, column := range c.columns {
				rows.Cells[slot][row] = c.format.paths[column].find(data, i)
			}
		}
		return end, fault
	}
	if data[i] != '{' {
		return ^i, fault
	}
	for _, cells := range rows.Cells {
		cells[row] = 0
	}
	c.records++
	i, more := firstMember(data, i, '}')
	for previous := &c.start; more; {
		k := previous.next
		if k != nil && k.startsAt(data, i) {
			i += len(k.text)
		} else if k, i = c.learnKey(data, i); i < 0 {
			return i, fault
		} else {
			previous.next = k
		}
		cell, next := readSimple(data, i)
		if next == 0 || c.format.NoFastPaths {
			if cell, next = readValue(data, skipSpace(data, i), 0); next < 0 {
				return next, fault
			}
		}
		if i = next + 1; i >= len(data) || data[next] != ',' || data[i] != '"' {
			i, more = nextMember(data, next, '}')
		}
		switch previous = k; {
		case k.column < 0:
			if c.complete && cell != 0 {
				fault.Reason = fmt.Sprintf(`the key %s is not among the columns, which were inferred from a sample of the rows; `+
					`%s, or set "exactvalues":false to pass over it`, strings.TrimRight(k.text, ": \t\r\n"), text.InferenceHint)
			}
		case c.slots[k.column] < 0:
		case c.seenIn[k.column] == c.records:
			fault.Column = c.format.Columns[k.column].Name
			fault.Reason = `the record has this key twice, ignoring case; "columnpath" tells cases apart`
		default:
			rows.Cells[c.slots[k.column]][row], c.seenIn[k.column] = cell, c.records
		}
	}
	return i, fault
}

func (c *cutter) learnKey(data []byte, i int) (*key, int) {
	content, next := readKey(data, i)
	if next < 0 {
		return nil, next
	}
	if k := c.keys[string(data[i:next])]; k != nil {
		return k, next
	}
	if len(c.keys) >= maxKeys || c.keys == nil {
		c.keys, c.start.next = map[string]*key{}, nil
	}
	k := newKey(data[i:next])
	if column, ok := c.format.byName[foldKey(string(unescape(nil, content)))]; ok {
		k.column = column
	}
	c.keys[k.text] = k
	return k, next
}

func foldKey(name string) string { return strings.ToUpper(strings.TrimSpace(name)) }
