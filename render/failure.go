package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const excerptRunes = 60 // Shown on each side of the start of a fault.

// Failure is an error with its place in the cell or script.
type Failure struct {
	Err       *sqlerr.Error // Its span is in the cell or script.
	Statement int           // Counts from 1; 0 if there is no other.
	Line      int           // Counts from 1; 0 if there is no need to say.
	Column    int           // Counts from 1; 0 if the fault is the whole statement's.
	Source    string        // The line that holds the fault; "" if it must not be shown.
}

// Error gives the lines of the failure as plain text.
func (f *Failure) Error() string { return strings.Join(f.Lines(false), "\n") }

func (f *Failure) Unwrap() error { return f.Err }

// Lines gives the number and message, the place, and the way out.
// The emphasis is bold, since red cannot be read on a dark theme's red background.
func (f *Failure) Lines(emphasis bool) []string {
	bold := func(text string) string {
		if emphasis {
			return "\x1b[1m" + text + "\x1b[0m"
		}
		return text
	}
	lines := []string{bold(f.Err.Code.String()+":") + " " + printableLines(f.Err.Message)}
	var place []string
	for i, n := range []int{f.Statement, f.Line, f.Column} {
		if n > 0 {
			place = append(place, fmt.Sprint([]string{"statement", "line", "column"}[i], " ", n))
		}
	}
	if len(place) > 0 {
		lines = append(lines, "At "+strings.Join(place, ", "))
	}
	if f.Source != "" && f.Column > 0 {
		before, fault, after := f.excerpt()
		lines = append(lines, "    "+before+fault+after,
			string(pad(nil, 4+width([]byte(before))))+bold(strings.Repeat("^", max(1, width([]byte(fault))))))
	}
	if f.Err.Hint != "" {
		lines = append(lines, printableLines(f.Err.Hint))
	}
	return lines
}

// excerpt cuts the source line around the fault.
func (f *Failure) excerpt() (before, fault, after string) {
	runes := []rune(strings.NewReplacer("\t", " ", "\r", " ").Replace(f.Source))
	at := min(f.Column-1, len(runes))
	before, rest := string(runes[max(0, at-excerptRunes):at]), string(runes[at:min(len(runes), at+excerptRunes)])
	end := min(max(0, f.Err.Span.End-f.Err.Span.Start), len(rest))
	for end < len(rest) && !utf8.RuneStart(rest[end]) {
		end++
	}
	fault, after = rest[:end], strings.TrimRight(rest[end:], " ")
	if at > excerptRunes {
		before = "…" + before
	}
	if len(runes) > at+excerptRunes {
		after += "…"
	}
	return printableLines(before), printableLines(fault), printableLines(after)
}
