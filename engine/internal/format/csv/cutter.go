package csv

import (
	"fmt"
	"math"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const endOfFile = "\x1a" // As DOS programs write it.

// layout is how one file's records become rows.
type layout struct {
	dialect
	fields []int    // For each column of the file's schema, its field.
	names  []string // For each field, what errors call it.
	least  int      // Fields that a record needs.
	most   int      // Fields that it may have. More would mean that an unquoted delimiter has shifted them.
	asides
}

type cutter struct {
	*layout
	index  index
	wanted []int // Fields.
	ends   []int32
	all    []int32 // Like ends, for every field.
	values []string
	bare   bool // A field is its value, unless it starts with
	opener byte // this.
}

func (c *cutter) Start(l *layout, columns []int) {
	c.layout, c.wanted = l, c.wanted[:0]
	c.bare, c.opener = !l.trimLeft && !l.trimRight && l.escape == "", (l.quote + `"`)[0]
	needed := 0
	for _, column := range columns {
		c.wanted = append(c.wanted, l.fields[column])
		needed = max(needed, l.fields[column]+1)
	}
	c.ends = mem.Resize(c.ends, l.most)[:needed]
}

func (c *cutter) Frame(data []byte, stop int) int {
	c.index.build(data, &c.dialect)
	end := c.index.nextRecordEnd(max(stop-len(c.terminator), 0))
	if end < 0 {
		return -1
	}
	return end + len(c.terminator)
}

// nextRecord advances the block by a record, and returns its extent without its terminator.
func (c *cutter) nextRecord(block *text.Block) (start, end int) {
	start, end = block.Next, c.index.nextRecordEnd(block.Next)
	if end < 0 {
		end = len(block.Data)
	}
	block.Next = end + len(c.terminator)
	if end > start && block.Data[end-1] == '\r' && c.terminator == "\n" {
		end--
	}
	return start, end
}

func (c *cutter) Cut(block *text.Block, rows *text.Rows, limit int) {
	data, sifts := block.Data, c.sifts()
	last, footer := math.MaxInt, math.MaxInt // Where the file's last row ends, at the earliest, and its footer starts.
	if block.ToEnd != nil && c.totals != keepTotals {
		last = len(c.trimEnd(block.ToEnd))
	}
	if block.ToEnd != nil && len(c.footer) > 0 {
		footer = c.footerStart(block.ToEnd)
	}
	for block.Next < len(data) && !rows.Full(limit) {
		start, end := c.nextRecord(block)
		record := vector.NewSpan(start, end-start)
		if block.Next > len(data) && c.index.unclosed {
			rows.Faults = append(rows.Faults, text.Fault{Record: record, Fatal: true,
				Reason: `a quote is never closed; if the file does not quote its fields, set "quote":""`})
			return
		}
		if start >= footer && c.footer[c.bareText(mem.String(data[start:end]))] ||
			(sifts || end >= last) && c.isAside(data, record, end >= last, rows) {
			continue
		}
		count := c.index.fieldEnds(c.ends, start, end)
		if count < c.least || count > c.most || count == 1 && c.most > 1 || c.skipBlank || !c.index.orderly {
			if c.isNoRow(data[start:end], count) {
				continue
			}
			if fault, ok := c.check(data, record, count); !ok {
				rows.Faults = append(rows.Faults, fault)
				continue
			}
		}
		row := len(rows.Records)
		rows.Records = append(rows.Records, record)
		c.setCells(rows.Cells, row, data, start, count)
	}
}

func (c *cutter) setCells(cells [][]vector.Span, row int, data []byte, start, count int) {
	ends, bare, quote := c.ends, c.bare, c.opener
	cells = cells[:len(c.wanted)]
	for i, field := range c.wanted {
		if field >= count {
			cells[i][row] = 0
			continue
		}
		from, to := c.fieldStart(ends, start, field), int(ends[field])
		if bare && (from == to || data[from] != quote) {
			cells[i][row] = vector.NewSpan(from, to-from)
		} else {
			cells[i][row] = c.cell(data, from, to)
		}
	}
}

func (c *cutter) fieldStart(ends []int32, recordStart, field int) int {
	if field == 0 {
		return recordStart
	}
	return int(ends[field-1]) + len(c.delimiter)
}

// isNoRow reports whether a record is a blank line. In a file of one column, that is a NULL.
func (c *cutter) isNoRow(record []byte, count int) bool {
	if c.skipBlank {
		return c.isEmpty(record)
	}
	return count == 1 && c.most > 1 && strings.Trim(mem.String(record), " \t\r"+endOfFile) == ""
}

func (c *cutter) isEmpty(fields []byte) bool {
	for rest := mem.String(fields); ; {
		rest = strings.TrimLeft(rest, " \t"+c.delimiter)
		var quoted bool
		if rest, quoted = strings.CutPrefix(rest, c.quote+c.endQuote); !quoted || c.quote == "" || rest == "" {
			return rest == ""
		}
		if !strings.HasPrefix(rest, c.delimiter) { // The quote was a doubled one.
			return false
		}
	}
}

// check looks at all of a record's fields, so that its faults do not depend on which are wanted.
func (c *cutter) check(data []byte, record vector.Span, count int) (fault text.Fault, ok bool) {
	start, end := record.Offset(), record.Offset()+record.Len()
	ends := c.ends[:c.most]
	c.index.fieldEnds(ends, start, end)
	for field := range min(count, c.most) {
		if c.index.orderly {
			break
		}
		if raw := data[c.fieldStart(ends, start, field):ends[field]]; !c.wellQuoted(raw) {
			return text.Fault{Record: record, Column: c.names[field], Reason: "text follows the closing quote in " + text.Quote(raw) +
				`; a quote within quotes is written twice, or after a backslash with "escape":true`}, false
		}
	}
	switch {
	case count < c.least && !c.allowShort:
		return text.Fault{Record: record, Column: c.names[count], Reason: fmt.Sprintf("the row has %d of its %d fields; %s",
			count, c.least, c.shortRowHint(record.Of(data), count))}, false
	case count > c.most && !c.isEmpty(data[ends[c.most-1]:end]):
		return text.Fault{Record: record, Reason: fmt.Sprintf("the row has %d fields, not %d; a field that holds %q must be in quotes",
			count, c.most, c.delimiter)}, false
	}
	return fault, true
}

func (c *cutter) shortRowHint(record []byte, fields int) string {
	for _, other := range usualDelimiters() {
		if other != c.delimiter && strings.Count(mem.String(record), other) >= c.least-1 {
			return fmt.Sprintf(`it looks as if the file needs "delimiter":%q`, other)
		}
	}
	if fields == 1 {
		return `if it is no row, name it in "ignorelines", or skip titles with "skipheaders"`
	}
	return `"ignoremissingcolumns":true reads missing fields as NULL`
}

// wellQuoted reports whether a field that starts with a quote ends with its closing one.
func (c *cutter) wellQuoted(raw []byte) bool {
	rest := mem.String(raw)
	if c.trimLeft {
		rest = strings.TrimLeft(rest, " \t")
	}
	rest, quoted := strings.CutPrefix(rest, c.quote)
	for quoted && rest != "" {
		switch after, closes := strings.CutPrefix(rest, c.endQuote); {
		case c.escape != "" && rest[0] == c.escape[0]:
			rest = rest[min(2, len(rest)):]
		case !closes:
			rest = rest[1:]
		case strings.HasPrefix(after, c.endQuote):
			rest = after[len(c.endQuote):]
		default:
			return strings.Trim(after, " \t\r") == ""
		}
	}
	return !quoted
}

// cell returns a field without its blanks and quotes.
func (c *cutter) cell(data []byte, start, end int) vector.Span {
	for c.trimLeft && start < end && c.isBlank(data[start]) {
		start++
	}
	field := mem.String(data[start:end])
	if c.quote != "" && field != "" && field[0] == c.quote[0] && strings.HasPrefix(field, c.quote) {
		closing := max(strings.LastIndex(field, c.endQuote), len(c.quote))
		field = field[len(c.quote):closing]
		if strings.IndexByte(field, c.endQuote[0]) >= 0 || c.escape != "" && strings.Contains(field, c.escape) {
			return vector.NewSpan(start, closing+len(c.endQuote)) | text.Escaped // With its quotes, so that Unescape knows.
		}
		return vector.NewSpan(start+len(c.quote), len(field))
	}
	for c.trimRight && start < end && c.isBlank(data[end-1]) {
		end--
	}
	if c.escape != "" && strings.Contains(field, c.escape) {
		return vector.NewSpan(start, end-start) | text.Escaped
	}
	return vector.NewSpan(start, end-start)
}

func (c *cutter) Unescape(dst, cell []byte) []byte {
	rest, quoted := strings.CutPrefix(mem.String(cell), c.quote)
	if quoted = quoted && c.quote != ""; quoted {
		rest = strings.TrimSuffix(rest, c.endQuote)
	}
	if rest == c.escape+"N" && c.escape != "" && !quoted {
		return dst // NULL, as Hive, MySQL and PostgreSQL write it.
	}
	for rest != "" {
		switch {
		case c.escape != "" && rest[0] == c.escape[0] && len(rest) > 1:
			plain := rest[1]
			if i := strings.IndexByte("nrt", plain); i >= 0 {
				plain = "\n\r\t"[i]
			}
			dst, rest = append(dst, plain), rest[2:]
		case quoted && rest[0] == c.endQuote[0] && strings.HasPrefix(rest, c.endQuote):
			dst, rest = append(dst, c.endQuote...), strings.TrimPrefix(rest[len(c.endQuote):], c.endQuote)
		default:
			dst, rest = append(dst, rest[0]), rest[1:]
		}
	}
	return dst
}
