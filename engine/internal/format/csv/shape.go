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
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// shapeRecords is how many records show a file's delimiter, width and header.
const shapeRecords = 200

func usualDelimiters() []string { return []string{"\t", ";", "|", ","} }

// shape is how a file is laid out.
type shape struct {
	detected format.Options // What the options left unsaid.
	names    []string       // Blank if there is no header.
	notes    []string
}

func (f *csvFormat) shapeOf(in format.Input, head text.Head) (s shape, err error) {
	if err := requireUTF8(in, head); err != nil {
		return s, err
	}
	d, detected := f.dialectOf(head), format.Options{}
	if !f.Options.Has("quote") && d.quote == "" {
		d.quote, d.endQuote, detected["quote"] = `"`, `"`, `"`
	}
	if !f.Options.Has("delimiter") {
		d.delimiter = guessDelimiter(head, d, f.skip)
		detected["delimiter"] = d.delimiter
	}
	all, _ := firstRecords(head, d, f.skip+2*shapeRecords)
	if !f.Options.Has("trimspaces") && padded(all[min(f.skip, len(all)):]) {
		d.trimLeft, d.trimRight, detected["trimspaces"] = true, true, "lrtrim"
		all, _ = firstRecords(head, d, len(all))
	}
	width, _ := usualWidth(all[min(max(f.skip-1, 0), len(all)):])
	if width == 0 || width >= text.MaxColumns {
		return s, sqlerr.New(sqlerr.ExternalReadFailed, "cannot infer columns from %s: it has no row of fewer than %d fields in its first %d MB",
			in.Name(), text.MaxColumns, text.BlockBytes>>20).WithHint("Declare the columns.")
	}
	s = shape{detected: detected, names: make([]string, width)}
	skip, header := f.skip, f.skip > 0
	if !f.Options.Has("skipheaders") {
		if skip = titles(all, width); skip > 0 {
			s.notes = []string{fmt.Sprintf(`The table is taken to start on line %d. "skipheaders" says otherwise.`, skip+1)}
		}
		header = f.byName || isHeader(f.NewGuesser(), all[skip:], width)
		skip += mem.Bit(header)
		detected["skipheaders"] = float64(skip)
	}
	if header {
		if s.names = all[skip-1]; !f.Options.Has("detectfieldorder") {
			detected["detectfieldorder"] = true
		}
	}
	return s, nil
}

func requireUTF8(in format.Input, head text.Head) error {
	if utf8.Valid(head.Data) {
		return nil
	}
	line := int64(0)
	for record := range bytes.SplitAfterSeq(head.Data, []byte{text.Newline(head.Data)}) {
		if line++; !utf8.Valid(record) && (head.Whole || record[len(record)-1] == text.Newline(head.Data)) {
			return text.Unreadable(format.Rejection{File: in.Name(), Line: line, Reason: text.Quote(record) + " is not UTF-8; " + text.CharacterSetHint})
		}
	}
	return nil
}

// guessDelimiter picks the one that gives the most records the same width. The comma loses
// ties, since it is the one that also occurs in text and numbers.
func guessDelimiter(head text.Head, d dialect, skip int) string {
	if line, ok := bytes.CutPrefix(head.Data, []byte("sep=")); ok && len(line) > 1 && (line[1] == '\r' || line[1] == '\n') {
		return string(line[:1]) // Excel's way of saying it.
	}
	const enough = 256 << 10
	if len(head.Data) > enough {
		head.Data, head.Whole = head.Data[:enough], false
	}
	best, bestAgreeing, bestWidth := ",", 0, 0
	for _, d.delimiter = range usualDelimiters() {
		first, _ := firstRecords(head, d, skip+shapeRecords)
		first = first[min(max(skip-1, 0), len(first)):]
		width, agreeing := usualWidth(first)
		if width > 1 && (agreeing > bestAgreeing || agreeing == bestAgreeing && width > bestWidth+1) {
			best, bestAgreeing, bestWidth = d.delimiter, agreeing, width
		}
	}
	return best
}

// usualWidth returns the commonest number of fields, and how many of the first records have it.
func usualWidth(all [][]string) (width, agreeing int) {
	counts := map[int]int{}
	for _, fields := range all[:min(len(all), shapeRecords)] {
		if len(trimEmpty(fields)) > 0 {
			n := len(fields)
			if counts[n]++; counts[n] > agreeing || counts[n] == agreeing && width == 1 {
				width, agreeing = n, counts[n]
			}
		}
	}
	return width, agreeing
}

// padded reports whether most delimiters have a space after them, as when people type a file.
func padded(rows [][]string) bool {
	spaced, filled := 0, 0
	for _, fields := range rows {
		for _, field := range fields[1:] {
			spaced += mem.Bit(strings.HasPrefix(field, " "))
			filled += mem.Bit(field != "")
		}
	}
	return 4*spaced > 3*filled
}

// titles counts the records above the table: blank lines, and lines that fill a single field
// where the table fills more. A spreadsheet pads those to the table's width.
func titles(all [][]string, width int) int {
	for i, fields := range all[:min(len(all), shapeRecords)] {
		filled := len(trimEmpty(fields))
		isTitle := filled == 0 || width > 1 && filled == 1 || len(fields) < width && 2*filled <= width ||
			i == 0 && fields[0] == "sep=" || len(fields) != width && strings.HasPrefix(fields[0], "#") ||
			i+1 < len(all) && groupsHeadings(fields, all[i+1])
		if !isTitle {
			return i
		}
	}
	return slices.IndexFunc(all, func(fields []string) bool { return len(trimEmpty(fields)) > 0 })
}

// groupsHeadings reports whether a record is a spreadsheet's merged cells, over the real header.
func groupsHeadings(fields, next []string) bool {
	blanks := len(fields) - len(slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return field == "" }))
	isName := func(field string) bool { return strings.IndexFunc(field, unicode.IsLetter) == 0 }
	return blanks >= 2 && 2*blanks >= len(fields) && isName(strings.Join(fields, "")) &&
		!slices.ContainsFunc(next, func(field string) bool { return !isName(field) })
}

// isHeader takes the first record for names, unless it has the types of the rows below it.
func isHeader(guesser *text.Guesser, all [][]string, width int) bool {
	all = all[:min(len(all), shapeRecords)]
	// Units and totals would make their columns seem to be text.
	all = append(all[:1:1], slices.DeleteFunc(slices.Clone(all[1:]), func(fields []string) bool { return labelOf(fields) != noLabel })...)
	if len(all) > 2 && isUnits(all[1], typedIn(guessTypes(guesser, all[2:], width))) {
		return true
	}
	first, below, together := guessTypes(guesser, all[:1], width), guessTypes(guesser, all[1:], width), guessTypes(guesser, all, width)
	typed := false
	for i := range width {
		if !below[i].IsText() && together[i].IsText() {
			return true
		}
		typed = typed || !first[i].IsText() && !together[i].IsText()
	}
	return !typed
}

func guessTypes(guesser *text.Guesser, rows [][]string, width int) []text.Guess {
	guesses := make([]text.Guess, width)
	for _, fields := range rows {
		observe(guesser, guesses, fields)
	}
	return guesses
}

func observe(guesser *text.Guesser, guesses []text.Guess, fields []string) {
	if len(fields) > len(guesses) && len(trimEmpty(fields)) > len(guesses) {
		return // It will be rejected, and its fields are out of place.
	}
	for i, field := range fields[:min(len(fields), len(guesses))] {
		guesser.Observe(&guesses[i], mem.Bytes(field), text.Anything)
	}
}
