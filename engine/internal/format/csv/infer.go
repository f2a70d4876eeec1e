package csv

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// shapeRecords is how many records show a file's delimiter and width.
const shapeRecords = 200

func usualDelimiters() []string { return []string{"\t", ";", "|", ","} }

// infer finds what the options leave unsaid, and opens the file as a table with those columns would.
func (f *csvFormat) infer(in format.Input) (format.File, error) {
	head, err := f.ReadHead(in, text.BlockBytes)
	if err != nil {
		return nil, err
	}
	if err := requireUTF8(in, head); err != nil {
		return nil, err
	}
	d, detected := f.dialectOf(head), format.Options{}
	if !f.Options.Has("quote") && d.quote == "" {
		d.quote, d.endQuote, detected["quote"] = `"`, `"`, `"`
	}
	if !f.Options.Has("delimiter") {
		d.delimiter = guessDelimiter(head, d, f.skip)
		detected["delimiter"] = d.delimiter
	}
	if first, _ := records(head, d, shapeRecords); !f.Options.Has("trimspaces") && padded(first[min(f.skip, len(first)):]) {
		d.trimLeft, d.trimRight, detected["trimspaces"] = true, true, "lrtrim"
	}
	all, after := records(head, d, math.MaxInt)
	width, _ := usualWidth(all[min(max(f.skip-1, 0), len(all)):])
	if width == 0 || width >= text.MaxColumns {
		return nil, sqlerr.New(sqlerr.ExternalReadFailed, "cannot infer columns from %s: it has no row of fewer than %d fields in its first %d MB",
			in.Name(), text.MaxColumns, text.BlockBytes>>20).WithHint("Declare the columns.")
	}

	guesser := f.NewGuesser()
	skip, header := f.skip, f.skip > 0
	if !f.Options.Has("skipheaders") {
		skip = titles(all, width)
		if header = f.byName || isHeader(guesser, all[skip:], width); header {
			skip++
		}
		detected["skipheaders"] = float64(skip)
	}
	names := make([]string, width)
	if header {
		names = all[skip-1]
		if !f.Options.Has("detectfieldorder") {
			detected["detectfieldorder"] = true
		}
	}
	guesses := guessTypes(guesser, all[skip:], len(names))
	if f.InfersFromAll() && !head.Whole && len(after) > 0 {
		err := f.Survey(in, head, after[len(after)-1], func(piece text.Head) int {
			rows, ends := records(piece, d, math.MaxInt)
			observe(guesser, guesses, rows)
			return slices.Max(append(ends, 0))
		})
		if err != nil {
			return nil, err
		}
	}
	for last := len(names) - 1; last > 0 && names[last] == "" && guesses[last] == (text.Guess{}); last-- {
		names = names[:last] // Left by a delimiter at the end of each line.
	}
	if !f.Options.Has("ignoreblanklines") && len(names) > 1 && endsInEmptyRows(all, head) {
		detected["ignoreblanklines"] = true
	}
	for i, name := range names {
		names[i] = strings.Clone(name)
	}
	schema := guesser.Schema(names, guesses)
	maps.Copy(schema.Detected, detected)
	if above := skip - mem.Bit(header); above > 0 && !f.Options.Has("skipheaders") {
		schema.Notes = append(schema.Notes, fmt.Sprintf(`The table is taken to start on line %d of each file. "skipheaders" says otherwise.`, above+1))
	}

	config := f.Config
	config.Columns, config.Options = schema.Columns, maps.Clone(schema.Detected)
	maps.Copy(config.Options, f.Options)
	table, err := newFormat(config)
	if err != nil {
		return nil, err
	}
	table.schema = schema
	return table.describe(in, head, table.dialectOf(head), all, after)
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
		first, _ := records(head, d, skip+shapeRecords)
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
	observe(guesser, guesses, rows)
	return guesses
}

func observe(guesser *text.Guesser, guesses []text.Guess, rows [][]string) {
	width := len(guesses)
	for _, fields := range rows {
		if len(fields) > width && len(trimEmpty(fields)) > width {
			continue // It will be rejected, and its fields are out of place.
		}
		for i, field := range fields[:min(len(fields), width)] {
			guesser.Observe(&guesses[i], mem.Bytes(field), text.Anything)
		}
	}
}

// endsInEmptyRows reports whether the file ends as a spreadsheet with once-used rows does.
func endsInEmptyRows(all [][]string, head text.Head) bool {
	return head.Whole && len(all) > 2 && !slices.ContainsFunc(all[len(all)-2:], func(fields []string) bool {
		return len(fields) == 1 || len(trimEmpty(fields)) > 0
	})
}
