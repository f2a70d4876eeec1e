package csv

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// inference finds the shape of a table's first file, and then samples each file by that.
type inference struct {
	given *csvFormat
	shape
	shaped  *csvFormat // With the shape's options.
	samples []sample
}

// Infer implements format.Inferrer.
func (f *csvFormat) Infer(ctx context.Context, files []format.Input) (*format.Schema, error) {
	n := inference{given: f, samples: make([]sample, len(files))}
	err := f.SurveyFiles(ctx, files, func(i int, file text.Survey) (err error) {
		if i == 0 {
			err = n.takeShape(file)
		}
		if err == nil {
			n.samples[i], err = n.sample(ctx, file)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	n.samples = slices.DeleteFunc(n.samples, func(s sample) bool { return s.Names == nil })
	var all text.Sample
	for _, s := range n.samples {
		all.Add(s.Sample, strings.ToUpper, foldName)
	}
	n.noteAbsences(all.Names)
	if err := n.settleTotals(); err != nil {
		return nil, err
	}
	n.settleOtherAsides(len(all.Names))
	schema := f.Schema(all)
	maps.Copy(schema.Detected, n.detected)
	schema.Notes = append(schema.Notes, n.notes...)
	return schema, nil
}

func (n *inference) takeShape(first text.Survey) (err error) {
	if n.shape, err = n.given.shapeOf(first.In, first.Head); err != nil {
		return err
	}
	config := n.given.Config
	config.Options = format.Options{"exactvalues": true}
	maps.Copy(config.Options, n.detected)
	maps.Copy(config.Options, n.given.Options)
	n.shaped, err = newFormat(config)
	return err
}

// sample returns no names for a file that is not like the first, unless every file counts.
func (n *inference) sample(ctx context.Context, file text.Survey) (sample, error) {
	header, known := n.names, text.UniqueNames(n.names)
	t := n.shaped.topOf(file.Head, known)
	if n.shaped.byName {
		if header = t.header; header == nil || countKnown(header, known) == 0 && !file.All {
			return sample{}, nil
		}
	}
	s, err := n.shaped.sample(ctx, file, t, text.UniqueNames(header))
	for last := len(header) - 1; last > 0 && header[last] == "" && !s.Guesses[last].HasValues(); last-- {
		s.Names = s.Names[:last] // Left by a delimiter at the end of each line.
	}
	return s.detached(), err
}

// detached returns a sample that does not keep its file's text in memory.
func (s sample) detached() sample {
	s.header, s.row = nil, slices.Clone(s.row)
	for _, texts := range [][]string{s.Names, s.row} {
		for i := range texts {
			texts[i] = strings.Clone(texts[i])
		}
	}
	return s
}

func (n *inference) note(format string, args ...any) {
	n.notes = append(n.notes, fmt.Sprintf(format, args...))
}

func (n *inference) first(test func(sample) bool) *sample {
	if at := slices.IndexFunc(n.samples, test); at >= 0 {
		return &n.samples[at]
	}
	return nil
}

func (n *inference) noteAbsences(names []string) {
	if s := n.first(func(s sample) bool { return len(s.Names) < len(names) }); s != nil {
		n.note("Some files lack column %s, which is NULL in their rows.", names[slices.Index(matchHeader(names, s.Names), -1)])
	}
}

// settleTotals chooses "totalrows" if the samples agree on it, and otherwise has the user choose.
func (n *inference) settleTotals() error {
	if n.given.Options.Has("totalrows") {
		return nil
	}
	skips := n.first(func(s sample) bool { return s.skipped != "" })
	keeps := n.first(func(s sample) bool { return s.kept != "" })
	doubts := n.first(func(s sample) bool { return s.doubtful != "" })
	switch {
	case skips != nil && keeps != nil:
		return sqlerr.New(sqlerr.ExternalReadFailed, "%.60q in %s is a total of the rows above it, but %.60q in %s is not",
			skips.skipped, skips.file, keeps.kept, keeps.file).WithHint("In the format, %s.", totalsHint)
	case skips != nil:
		n.detected["totalrows"] = skipTotals
		n.note(`Rows that are labelled as totals are left out, such as %.60q in %s. "totalrows":"keep" reads them.`, skips.skipped, skips.file)
	case doubts != nil:
		return sqlerr.New(sqlerr.ExternalReadFailed, "the last line of %s, %.60q, may be a total of the rows above it", doubts.file, doubts.doubtful).
			WithHint("In the format, %s.", totalsHint)
	case keeps != nil:
		n.detected["totalrows"] = keepTotals
		n.note(`Rows such as %.60q in %s are read as data, since that one is no sum of the rows above it. "totalrows":"skip" leaves them out.`, keeps.kept, keeps.file)
	}
	return nil
}

// settleLines sets an option that lists lines to leave out, unless it was given.
func (n *inference) settleLines(option, what string, of func(sample) []string) {
	var lines []any
	listed := map[string]bool{}
	for _, s := range n.samples {
		for _, line := range of(s) {
			if !listed[line] {
				lines, listed[line] = append(lines, line), true
			}
		}
	}
	if lines != nil && !n.given.Options.Has(option) {
		n.detected[option] = lines
		n.note(`%s are left out: %d in all, such as %.60q. %q:[] reads them as rows.`, what, len(lines), lines[0], option)
	}
}

func (n *inference) settleOtherAsides(width int) {
	given := n.given.Options
	if s := n.first(func(s sample) bool { return s.hasUnits }); s != nil && !given.Has("unitsrow") {
		n.detected["unitsrow"] = true
		n.notes = append(n.notes, unitsNote(s.file, s.top))
	}
	n.settleLines("ignorelines", "Lines that are sums of others", func(s sample) []string { return s.ignored })
	n.settleLines("footerlines", "Remarks or sums at the end of a file", func(s sample) []string { return s.remarks })
	s := n.first(func(s sample) bool { return s.emptyRows > 0 })
	if s == nil || width == 1 || given.Has("ignoreblanklines") {
		return
	}
	// A program writes such a row for NULLs, and a spreadsheet for a gap.
	if n.first(func(s sample) bool {
		return s.endsEmpty || s.skipped != "" || s.hasUnits || s.ignored != nil || s.remarks != nil
	}) != nil || n.shaped.skip > 1 {
		n.detected["ignoreblanklines"] = true
		n.note(`Rows with nothing in any field are left out, as in %s. "ignoreblanklines":false reads them as NULLs.`, s.file)
	} else {
		n.note(`Rows with nothing in any field are read as NULLs, as in %s. "ignoreblanklines":true leaves them out.`, s.file)
	}
}
