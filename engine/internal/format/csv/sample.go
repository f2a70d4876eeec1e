package csv

import (
	"context"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format/text"
)

// maxHeld is how many of a file's records may wait to be judged.
const maxHeld = 1000

// sample is what one file shows of its columns, and of the records that are no rows.
type sample struct {
	text.Sample
	top
	file string

	hasUnits  bool
	skipped   string   // A total that the option "totalrows" can skip.
	kept      string   // A record that is labelled as one, but is not.
	doubtful  string   // A last record that is labelled as one, and may be.
	ignored   []string // Labelled totals that it cannot, since some rows have such labels too.
	remarks   []string // Remarks and unlabelled totals below the last row.
	emptyRows int      // Records of nothing but delimiters.
	endsEmpty bool     // As a spreadsheet with once-used rows does.
}

// sampler observes a file's rows, and holds back the records that may be none.
type sampler struct {
	sample
	format  *csvFormat
	guesser *text.Guesser
	hasGaps []bool // For each field, whether some row lacks it.

	held      []heldRecord
	footer    int  // How many at the end of those have no row after them.
	afterGap  bool // A blank or held record has come since the last row.
	emptyRun  int
	multiline bool // A record has a line break, so a piece that is adrift cannot be trusted.
}

type heldRecord struct {
	record
	label  label
	inHead bool
}

func (f *csvFormat) sample(ctx context.Context, file text.Survey, t top, names []string) (sample, error) {
	s := sampler{format: f, guesser: f.NewGuesser(), hasGaps: make([]bool, len(names))}
	s.sample = sample{Sample: text.Sample{Names: names, Guesses: make([]text.Guess, len(names))}, top: t, file: file.In.Name()}
	start := t.start
	if t.header != nil && t.row != nil && f.skipsUnits() {
		below, _ := firstRecords(text.Head{Data: file.Data[t.after:], Whole: file.Whole}, t.dialect, shapeRecords)
		below = slices.DeleteFunc(below, func(fields []string) bool {
			return labelOf(fields) != noLabel || len(trimEmpty(fields)) < min(2, len(names))
		})
		if s.hasUnits = isUnits(t.row, typedIn(guessTypes(s.guesser, below, len(names)))); s.hasUnits {
			start = t.after
		}
	}
	inHead, ended := true, false
	err := file.Visit(ctx, start, func(piece text.Piece) (used int) {
		if piece.Adrift && s.multiline {
			return 0
		}
		for r := range records(piece, t.dialect) {
			if used = r.after; !piece.Adrift || len(r.fields) == len(names) || len(trimEmpty(r.fields)) <= 1 {
				s.take(r, inHead)
			}
		}
		inHead, ended = false, piece.Final
		return used
	})
	if !ended {
		s.footer, s.emptyRun = 0, 0
	}
	s.endsEmpty = s.emptyRun > 1
	s.judge(text.Piece{Data: file.Data[start:], Final: file.Whole})
	return s.sample, err
}

func (s *sampler) take(r record, inHead bool) {
	asides, filled := &s.format.asides, len(trimEmpty(r.fields))
	s.multiline = s.multiline || strings.Contains(r.text, s.terminator)
	if filled == 0 {
		if s.afterGap = true; len(r.fields) > 1 {
			s.emptyRows, s.emptyRun = s.emptyRows+1, s.emptyRun+1
		}
		return
	}
	if s.emptyRun = 0; len(asides.ignored)+len(asides.footer) > 0 && (asides.ignored[s.bareText(r.text)] || asides.footer[s.bareText(r.text)]) {
		return
	}
	label := noLabel
	if asides.totals != keepTotals {
		label = labelOf(r.fields)
	}
	isFull := len(s.held) == maxHeld
	if label == noLabel && (isFull || !s.mayEndTable(r, filled)) {
		s.releaseFooter()
		s.observe(r.fields)
	} else if !isFull {
		r.fields = slices.Clone(r.fields)
		s.held, s.footer, s.afterGap = append(s.held, heldRecord{r, label, inHead}), s.footer+1, s.afterGap || label != noLabel
	}
}

// mayEndTable reports whether a record would be no row if none came after it: a total with no
// label, or a remark that is set apart from the rows.
func (s *sampler) mayEndTable(r record, filled int) bool {
	switch {
	case len(s.Names) == 1 || s.format.Options.Has("footerlines"):
		return false
	case filled == 1:
		return !startsWithNumber(r.text) && s.afterGap || strings.IndexAny(r.text, "#(`") == 0 && len(r.fields) == 1
	}
	return !s.hasGaps[0] && s.format.asides.totals != keepTotals && mayBeBareTotal(r.fields)
}

// releaseFooter takes the held records that have no label for rows, since another has followed.
func (s *sampler) releaseFooter() {
	if s.afterGap = false; s.footer == 0 {
		return
	}
	before := len(s.held) - s.footer
	labelled := slices.DeleteFunc(s.held[before:], func(r heldRecord) bool {
		if r.label == noLabel {
			s.observe(r.fields)
		}
		return r.label == noLabel
	})
	s.held, s.footer = s.held[:before+len(labelled)], 0
}

func (s *sampler) observe(fields []string) {
	observe(s.guesser, s.Guesses, fields)
	for i := range s.hasGaps {
		s.hasGaps[i] = s.hasGaps[i] || i >= len(fields) || fields[i] == ""
	}
}

// judge decides what the held records are. A total is known by its sums, or by a plain label on a
// record that could not be a row.
func (s *sampler) judge(head text.Piece) {
	if len(s.held) == 0 {
		return
	}
	summed := summedRecords(head, s.dialect, len(s.Names))
	var rows, unjudged [][]string
	var totals []string
	isAmbiguous := false // The label does not tell totals from rows.
	for i, r := range s.held {
		bare, inFooter := strings.Clone(s.bareText(r.text)), i >= len(s.held)-s.footer
		isLast := inFooter && i == len(s.held)-1
		switch {
		case r.label == noLabel && inFooter && (summed[r.text] || len(trimEmpty(r.fields)) == 1):
			s.remarks = append(s.remarks, bare)
		case r.label == noLabel:
			rows = append(rows, r.fields)
		case summed[r.text] || r.label == plainLabel && s.isUnlikeRows(r.fields) || s.format.asides.totals == skipTotals:
			s.skipped, totals = bare, append(totals, bare)
		case !r.inHead: // The rows above it were not all seen.
			if unjudged = append(unjudged, r.fields); isLast {
				s.doubtful = bare
			}
		default:
			if rows, isAmbiguous = append(rows, r.fields), true; r.label == plainLabel || isLast {
				s.kept = bare
			}
		}
	}
	if isAmbiguous {
		s.skipped, s.ignored = "", append(s.ignored, totals...)
	}
	if s.skipped == "" {
		rows = append(rows, unjudged...)
	}
	for _, fields := range rows {
		s.observe(fields)
	}
}

// isUnlikeRows reports whether a record has its label among numbers or dates, or lacks some text
// or date that every row has.
func (s *sampler) isUnlikeRows(fields []string) bool {
	at := firstFilled(fields)
	for i, guess := range s.Guesses {
		isBlank := i >= len(fields) || strings.TrimSpace(fields[i]) == ""
		if i == at && !guess.IsText() || isBlank && !s.hasGaps[i] && guess.HasValues() && !guess.IsNumber() {
			return true
		}
	}
	return false
}
