package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// asides says which records are no rows, though they stand among them: totals, units and remarks.
type asides struct {
	totals   string          // One of the values of "totalrows".
	units    bool            // The record below the header may give units.
	inferred bool            // The columns were, so a record that is in doubt is refused.
	ignored  map[string]bool // By their bare text,
	footer   map[string]bool // as are those that are ignored only below a file's last row.

	footerHeight int // The most lines that one of those can have.
}

// What is done with rows that are labelled as totals.
const (
	doubtTotals = "check" // The last row of a file may not be one.
	skipTotals  = "skip"
	keepTotals  = "keep"
)

const totalsHint = `"totalrows":"skip" leaves such rows out, and "totalrows":"keep" reads them`

func parseAsides(o format.Options, inferred bool) (a asides, err error) {
	a.inferred = inferred
	if a.totals, err = o.Choice("totalrows", doubtTotals, skipTotals, keepTotals); err != nil {
		return a, err
	}
	if a.units, err = o.Bool("unitsrow"); err != nil {
		return a, err
	}
	if a.ignored, err = setOfLines(o, "ignorelines"); err != nil {
		return a, err
	}
	a.footer, err = setOfLines(o, "footerlines")
	delete(a.footer, "")
	for record := range a.footer {
		a.footerHeight = max(a.footerHeight, 1+strings.Count(record, "\n")+strings.Count(record, "\r"))
	}
	return a, err
}

func setOfLines(o format.Options, option string) (map[string]bool, error) {
	lines, err := o.List(option)
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[fmt.Sprint(line)] = true
	}
	return set, err
}

// sifts reports whether any record may be an aside, and not only a file's last.
func (a *asides) sifts() bool { return a.totals == skipTotals || len(a.ignored) > 0 }

func (f *csvFormat) skipsUnits() bool { return f.asides.units || f.Exact && !f.Options.Has("unitsrow") }

// bareText returns a record without the empty fields that pad it.
func (d *dialect) bareText(record string) string {
	return strings.TrimRight(record, " \t"+endOfFile+d.delimiter)
}

// trimEnd returns the end of a file without the blank lines that close it.
func (d *dialect) trimEnd(data []byte) []byte {
	return bytes.TrimRight(data, " \t\r\n"+endOfFile+d.delimiter+d.terminator)
}

// footerStart returns where, in the end of a file, nothing but lines of the footer and totals is left.
func (c *cutter) footerStart(data []byte) int {
	for {
		start := c.lastAsideStart(c.trimEnd(data))
		if start < 0 {
			return len(data)
		}
		data = data[:start]
	}
}

// lastAsideStart returns where a text's last record starts, if it is of the footer or a total, and otherwise -1.
func (c *cutter) lastAsideStart(data []byte) int {
	start := c.lastLineStart(data)
	if c.startsWithLabel(mem.String(data[start:])) {
		return start
	}
	for lines := 1; !c.footer[mem.String(data[start:])]; lines++ {
		if start == 0 || lines == c.footerHeight {
			return -1
		}
		start = c.lastLineStart(data[:start-1])
	}
	return start
}

func (d *dialect) lastLineStart(data []byte) int {
	if at := bytes.LastIndex(data, []byte(d.terminator)); at >= 0 {
		return at + len(d.terminator)
	}
	return 0
}

// isAside reports whether a record is to be left out, and adds a fault if that is in doubt.
func (c *cutter) isAside(data []byte, record vector.Span, isLast bool, rows *text.Rows) bool {
	written := mem.String(record.Of(data))
	if len(c.ignored) > 0 && c.ignored[c.bareText(written)] {
		return true
	}
	if !isLast && (c.totals != skipTotals || !c.mayBeTotal(written)) {
		return false
	}
	label := labelOf(c.split(data, record.Offset(), record.Offset()+record.Len(), c.most))
	fault := text.Fault{Record: record, Notice: true, Reason: text.Quote(mem.Bytes(c.bareText(written)))}
	switch {
	case label == noLabel, label == plainLabel && c.totals == skipTotals:
		return label != noLabel
	case c.totals == skipTotals:
		fault.Reason += " is left out as a total"
	case c.inferred:
		fault.Reason, fault.Notice, fault.Fatal = fault.Reason+" looks like a total of the rows above it; "+totalsHint, false, true
	default: // A table with declared columns has the rows that it has in Oracle.
		fault.Reason += " is read as a row, but looks like a total; " + totalsHint
	}
	rows.Faults = append(rows.Faults, fault)
	return c.totals == skipTotals
}

// mayBeTotal rules out nearly every record without cutting it.
func (d *dialect) mayBeTotal(record string) bool {
	first := d.firstText(record)
	return first == "" || labelIn(first) != noLabel
}

func (d *dialect) startsWithLabel(record string) bool { return labelIn(d.firstText(record)) != noLabel }

// firstText returns what a record's first filled field starts with.
func (d *dialect) firstText(record string) string {
	for trimmed := ""; trimmed != record; {
		trimmed, record = record, strings.TrimPrefix(strings.TrimLeft(record, " "), d.delimiter)
	}
	end := d.delimiter
	if rest, quoted := strings.CutPrefix(record, d.quote); quoted && d.quote != "" {
		record, end = rest, d.endQuote
	}
	first, _, _ := strings.Cut(record, end)
	return first
}

// label is how a record says that it is a total.
type label uint8

const (
	noLabel    label = iota
	plainLabel       // "Total", "Subtotal".
	longLabel        // "East Total", "Total sales"; but also "Total Recall".
)

// labelOf returns the label in a record's first filled field, if nothing but numbers follows it.
func labelOf(fields []string) label {
	if at := firstFilled(fields); at >= 0 {
		if found := labelIn(fields[at]); found != noLabel && areNumbers(fields[at+1:]) {
			return found
		}
	}
	return noLabel
}

func labelIn(field string) label {
	field = strings.TrimSpace(field)
	if isTotalWord(field) {
		return plainLabel
	}
	if first, _, several := strings.Cut(field, " "); several && (isTotalWord(first) || isTotalWord(field[strings.LastIndexByte(field, ' ')+1:])) {
		return longLabel
	}
	return noLabel
}

func firstFilled(fields []string) int {
	return slices.IndexFunc(fields, func(field string) bool { return strings.TrimSpace(field) != "" })
}

func isTotalWord(word string) bool {
	const longest = len("Gesamtergebnis:")
	if word == "" || len(word) > longest || word[0] < 'A' {
		return false
	}
	word = strings.TrimRight(word, ":")
	for _, known := range [...]string{"total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum",
		"summe", "gesamt", "gesamtergebnis", "totaal", "totale", "totalt", "summa", "suma", "итого", "合計", "合计", "总计", "합계"} {
		if len(word) == len(known) && strings.EqualFold(word, known) {
			return true
		}
	}
	return false
}

// areNumbers reports whether some fields hold a number, and nothing else but blanks.
func areNumbers(fields []string) (some bool) {
	for _, field := range fields {
		if at := strings.IndexFunc(field, isAlphanumeric); at >= 0 {
			if some = true; field[at] < '0' || field[at] > '9' {
				return false
			}
		}
	}
	return some
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isUnits reports whether the record below a header gives units: short words where the columns
// have numbers or dates, and nothing that could be a value where they have text.
func isUnits(fields []string, typed []bool) (some bool) {
	const longest = 20
	for i, field := range fields[:min(len(fields), len(typed))] {
		field = strings.TrimSpace(field)
		bracketed := len(field) > 1 && (field[0] == '[' && field[len(field)-1] == ']' || field[0] == '(' && field[len(field)-1] == ')')
		switch {
		case field == "":
		case startsWithNumber(field), utf8.RuneCountInString(field) > longest, field != "-" && text.IsMissing(field), isLiteral(field):
			return false
		case typed[i]:
			some = some || len(typed) > 1 || bracketed
		case !bracketed && field != "-" && !strings.EqualFold(strings.TrimRight(field, "sS"), "unit"):
			return false
		}
	}
	return some
}

func startsWithNumber(field string) bool {
	at := strings.IndexFunc(field, isAlphanumeric)
	first, _ := utf8.DecodeRuneInString(field[max(at, 0):])
	return unicode.IsDigit(first)
}

func isLiteral(field string) bool {
	return slices.Contains([]string{"true", "false", "nan", "inf", "infinity"}, strings.ToLower(strings.TrimLeft(field, "+-")))
}

func typedIn(guesses []text.Guess) []bool {
	typed := make([]bool, len(guesses))
	for i, guess := range guesses {
		typed[i] = !guess.IsText()
	}
	return typed
}

func unitsNote(file string, t top) string {
	return fmt.Sprintf(`The line below the header of %s, %s, is taken for units and left out. "unitsrow":false reads it as a row.`,
		file, text.Quote([]byte(t.bareText(strings.Join(t.row, t.delimiter)))))
}
