package magics

import (
	"strings"

	"github.com/lakebook/lakebook/engine"
)

// Step is one statement, or one magic together with the statement that it takes.
type Step struct {
	Text   string // Without the comments around it or its terminator.
	Offset int    // Of Text in its script, in bytes.
	Number int    // Among the script's steps, from 1.
	Alone  bool   // The script has no other step.

	line   int    // Of the start of Text, from 1.
	indent string // What precedes Text on that line.
}

// Split cuts a cell or a whole script into steps. Comments are not steps.
func Split(script string) []Step {
	if isParameterCell(script) {
		return []Step{{Text: script, Number: 1, Alone: true, line: 1}}
	}
	var scanner Scanner
	scanner.Feed(script)
	scanner.End()
	var steps []Step
	for step, ok := scanner.Next(); ok; step, ok = scanner.Next() {
		steps = append(steps, step)
	}
	if len(steps) == 1 {
		steps[0].Alone = true
	}
	return steps
}

// Scanner is Split for a script that is still arriving. The zero value is ready.
type Scanner struct {
	// Waiting says that the writer has paused for an answer. A query on its magic's line is
	// then taken to end with that line, which otherwise the next line decides.
	Waiting bool

	text     strings.Builder // From the start of a line at or before next.
	dropped  int             // Bytes of the script before text.
	next     int             // Where in text the next step is looked for.
	lines    int             // Line breaks before next.
	steps    int
	ended    bool
	splitter engine.Splitter // Has read the unfinished statement at next, if there is one.
}

// Feed adds whole lines to the script.
func (s *Scanner) Feed(lines string) {
	if text := s.text.String(); s.next > len(text)/2 {
		cut := strings.LastIndexByte(text[:s.next], '\n') + 1
		s.text.Reset()
		s.text.WriteString(text[cut:])
		s.dropped, s.next = s.dropped+cut, s.next-cut
	}
	s.text.WriteString(lines)
}

// End says that the script is over, which ends its last statement.
func (s *Scanner) End() { s.ended = true }

// Pending returns what has been fed and is not yet part of a step.
func (s *Scanner) Pending() string { return s.text.String()[s.next:] }

// Next returns the next step, if all of it has arrived.
func (s *Scanner) Next() (Step, bool) {
	for {
		rest := s.Pending()
		extent := findStep(rest, &s.splitter)
		if rest == "" || !s.ended && (!extent.Complete || extent.Open && !s.Waiting) {
			return Step{}, false
		}
		s.splitter = engine.Splitter{}
		before := s.text.String()[:s.next+extent.Start]
		step := Step{
			Text: rest[extent.Start:extent.End], Offset: s.dropped + len(before), Number: s.steps + 1,
			line: s.lines + strings.Count(rest[:extent.Start], "\n") + 1, indent: indentOf(before),
		}
		s.next, s.lines = s.next+extent.Next, s.lines+strings.Count(rest[:extent.Next], "\n")
		if step.Text != "" {
			s.steps++
			return step, true
		}
	}
}

// indentOf returns the last line of text. Of a very long one it returns only the end.
func indentOf(text string) string {
	const longest = 4096
	text = text[max(0, len(text)-longest):]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// Unfinished reports whether a script ends inside a literal, a comment, parentheses or a
// block, or with a magic that still lacks its statement.
func Unfinished(script string) bool {
	for script != "" {
		extent := findStep(script, new(engine.Splitter))
		if !extent.Complete {
			return extent.Open
		}
		script = script[extent.Next:]
	}
	return false
}

// findStep is [engine.Split] extended to magics. An extent that is both complete and open
// is a one-line magic that the next line could yet continue.
func findStep(script string, splitter *engine.Splitter) engine.Extent {
	extent := splitter.Split(script)
	if extent.Start != extent.Next || !strings.HasPrefix(script[extent.Next:], "%") {
		return extent
	}
	return shift(findMagic(script[extent.Start:]), extent.Start)
}

func shift(e engine.Extent, by int) engine.Extent {
	e.Start, e.End, e.Next = e.Start+by, e.End+by, e.Next+by
	return e
}

// findMagic finds the extent of the magic that script starts with.
func findMagic(script string) engine.Extent {
	// Magics that wrap a step are passed over in a loop: recursion would have no bound.
	at := 0
	head := parseHead(script)
	for head.wraps() && strings.HasPrefix(strings.TrimLeft(script[at+head.rest:], " \t\r\n"), "%") {
		at += head.rest + strings.IndexByte(script[at+head.rest:], '%')
		head = parseHead(script[at:])
	}
	extent := engine.Extent{End: head.end, Next: head.rest, Complete: !head.continued, Open: head.continued}
	if head.takesBody {
		if extent = shift(findBody(script[at+head.rest:], head), head.rest); extent.End == head.rest {
			extent.End = head.end
		}
	}
	extent = shift(extent, at)
	extent.Start = 0
	return extent
}

func findBody(script string, head head) engine.Extent {
	if head.inline {
		// A one-line magic is complete without a semicolon, so that a pipe gets its answer.
		line, rest, _ := strings.Cut(script, "\n")
		if first := engine.Split(line); !first.Complete && !first.Open && !continues(line[:first.End], rest) {
			return engine.Extent{End: first.End, Next: len(script) - len(rest), Complete: true, Open: rest == ""}
		}
	}
	extent := engine.Split(script)
	if extent.Start == extent.End {
		extent.End, extent.Open = 0, true
	}
	return extent
}

// continues reports whether a statement that could end with line goes on in rest.
func continues(line, rest string) bool {
	fields := strings.Fields(strings.ToUpper(line))
	if len(fields) == 0 {
		return false
	}
	last := fields[len(fields)-1]
	switch last {
	case "SELECT", "DISTINCT", "FROM", "WHERE", "AND", "OR", "BY", "ON", "JOIN", "HAVING", "AS", "FOR",
		"UNION", "ALL", "MINUS", "EXCEPT", "INTERSECT":
		return true
	}
	if strings.HasSuffix(last, ",") {
		return true
	}
	next := engine.Split(rest)
	if next.Start == next.End {
		return false
	}
	word := firstWord(rest[next.Start:])
	if word == "SELECT" && (fields[0] == "WITH" || fields[0] == "INSERT") {
		return strings.HasSuffix(last, ")") || fields[0] == "INSERT"
	}
	return !startsStatement(word)
}

func firstWord(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return !isNameRune(r) })
	if end < 0 {
		end = len(text)
	}
	return strings.ToUpper(text[:end])
}

func startsStatement(word string) bool {
	switch word {
	case "SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE", "CREATE", "ALTER", "DROP", "TRUNCATE",
		"BEGIN", "DECLARE", "EXEC", "EXECUTE", "EXPLAIN", "COMMIT", "ROLLBACK", "SAVEPOINT":
		return true
	}
	return false
}
