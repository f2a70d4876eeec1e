package syntax

import "strings"

// Extent is the place of the first statement in a script.
type Extent struct {
	// Start and End bound the statement, without the comments around it or its terminator.
	// They are equal when there is none: before a magic, at a stray ; or /, or at the end.
	Start, End int
	Next       int  // Where the rest of the script begins.
	Complete   bool // Something ends the statement. If not, it runs to the end of the script.
	Open       bool // The script ends inside a literal, a comment, parentheses or a block.
}

// Split finds the first statement of script. A statement ends at a semicolon, at a line that
// holds only a slash, or before a line that starts with %, which is a magic. A block runs to
// the semicolon after its END. EXEC, DESCRIBE and other SQL*Plus commands also end with their
// line, unless a parenthesis is open. A line that starts with REM, between statements, is a comment.
func Split(script string) Extent { return new(Splitter).Split(script) }

// Splitter is Split for a script that arrives line by line: it reads each line once.
// The zero value is ready, and it is ready again after it returns a complete Extent.
type Splitter struct {
	start, end int // Of the statement's tokens so far.
	resume     int // Where scanning goes on.
	searched   int // How far a token that is still open was searched for its closing mark.
	tokens     int
	previous   string // The last token, if it was a word.
	ending     ending
	parens     int
	blocks     int // BEGIN and CASE that have had no END.
	begun      bool
}

// ending is what ends a statement, beside a slash or a magic.
type ending uint8

const (
	atSemicolon ending = iota
	atLineEnd
	atBlockEnd
	atSlashOnly
	undecided // CREATE, until it is known what is created.
)

// Split is like the function Split. Until the Extent is complete, each script passed must
// be the one before with whole lines added.
func (s *Splitter) Split(script string) Extent {
	if s.searched > 0 {
		_, closer, _ := delimiters(script[s.resume:])
		if _, found := findCloser(script, s.searched, closer); !found {
			s.searched = len(script)
			return s.unfinished(script, true)
		}
		s.searched = 0
	}
	for {
		t := scan(script, s.resume)
		startsLine := s.tokens == 0 || strings.Contains(script[s.resume:t.Start], "\n") ||
			s.resume > 0 && script[s.resume-1] == '\n'
		if s.tokens == 0 {
			s.start, s.end = t.Start, t.Start
		}
		switch {
		case startsLine && s.ending == atLineEnd && s.parens == 0 && s.tokens > 1:
			return s.finish(t.Start)
		case t.Kind == EndToken:
			s.resume = t.Start
			return s.unfinished(script, false)
		case t.Open:
			s.resume, s.searched = t.Start, len(script)
			return s.unfinished(script, true)
		case t.Kind == SymbolToken && t.Text == "%" && startsLine:
			return s.finish(t.Start)
		case t.Kind == SymbolToken && t.Text == "/" && startsLine && endsLine(script, t.End):
			return s.finish(t.End)
		case t.Kind == SymbolToken && t.Text == ";" && !s.inBlock():
			return s.finish(t.End)
		case s.tokens == 0 && t.Kind == WordToken && (t.Text == "REM" || t.Text == "REMARK"):
			t.End = lineEnd(script, t.End)
		case s.tokens == 0 && t.Kind == WordToken && (t.Text == "PROMPT" || t.Text == "EXIT" || t.Text == "QUIT"):
			s.end = lineEnd(script, t.End) // The rest is free text, where a quote opens nothing.
			return s.finish(s.end)
		case t.Kind != CommentToken:
			s.note(t)
		}
		s.resume = t.End
	}
}

func lineEnd(script string, from int) int {
	return skipWhile(script, from, func(r rune) bool { return r != '\n' && r != '\r' })
}

func endsLine(script string, from int) bool {
	end := skipWhile(script, from, func(r rune) bool { return r != '\n' && isSpace(r) })
	return end == len(script) || script[end] == '\n'
}

func (s *Splitter) inBlock() bool {
	return s.ending == atSlashOnly || s.ending == atBlockEnd && (s.blocks > 0 || !s.begun) && !s.isBareBegin()
}

// isBareBegin recognises another dialect's way to open a transaction, which the parser refuses.
func (s *Splitter) isBareBegin() bool {
	return s.begun && (s.tokens == 1 || s.tokens == 2 && s.previous == "TRANSACTION")
}

func (s *Splitter) finish(next int) Extent {
	extent := Extent{Start: s.start, End: s.end, Next: next, Complete: true}
	*s = Splitter{}
	return extent
}

func (s *Splitter) unfinished(script string, inToken bool) Extent {
	extent := Extent{Start: s.start, End: s.end, Next: len(script), Open: inToken || s.parens > 0 || s.inBlock() || s.isBareBegin()}
	if inToken {
		extent.End = len(script)
	}
	return extent
}

// note takes t into the statement.
func (s *Splitter) note(t Token) {
	word := ""
	switch {
	case t.Kind == WordToken:
		word = t.Text
	case t.Kind == SymbolToken && t.Text == "(":
		s.parens++
	case t.Kind == SymbolToken && t.Text == ")":
		s.parens = max(0, s.parens-1)
	}
	if s.tokens == 0 || s.ending == undecided {
		s.ending = endingAfter(word, s.tokens == 0)
	}
	if s.ending == atBlockEnd {
		s.noteInBlock(word)
	}
	s.tokens++
	s.end, s.previous = t.End, word
}

func endingAfter(word string, first bool) ending {
	switch {
	case first && (word == "BEGIN" || word == "DECLARE"):
		return atBlockEnd
	case first && isLineCommand(word):
		return atLineEnd
	case first && word == "CREATE", !first && (word == "OR" || word == "REPLACE" || word == "EDITIONABLE"):
		return undecided
	case !first && isProgramUnit(word):
		return atSlashOnly
	}
	return atSemicolon
}

func (s *Splitter) noteInBlock(word string) {
	switch {
	case word == "BEGIN":
		s.blocks++
		s.begun = true
	case word == "CASE" && s.previous != "END":
		s.blocks++
	case word == "END":
		s.blocks--
	case s.previous == "END" && (word == "IF" || word == "LOOP"):
		s.blocks++ // That END closed something that was not counted.
	case !s.begun && (word == "PROCEDURE" || word == "FUNCTION"):
		s.ending = atSlashOnly
	}
}
