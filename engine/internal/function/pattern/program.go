package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type opcode uint8

const (
	opMatch     opcode = iota
	opLiteral          // The bytes of literal.
	opRun              // From min to max characters of set.
	opSplit            // Try next, and failing that, other.
	opSave             // Record the position in slot.
	opAssert           // An anchor.
	opReference        // The text of the group that starts at slot.
)

const (
	unbounded = 1 << 30
	maxSteps  = 1 << 14 // Counted repeats of groups are written out.
)

// step is an instruction of the backtracking matcher. A repeated character class is one step,
// run as a bare loop; that is where the time goes in most patterns.
type step struct {
	op          opcode
	next, other *step
	literal     []byte
	set         *characterSet
	min, max    int
	lazy        bool
	final       bool // No shorter run can lead to a match, so there is nothing to go back for.
	slot        int
	anchor      syntax.EmptyOp
	starts      *byteSet // The bytes at which this step can succeed, before the end of the text.
}

type byteSet [256]bool

// characterSet is a character class.
type characterSet struct {
	ascii  byteSet
	ranges []rune // Pairs of bounds; nil if the class is within ASCII.
}

func newCharacterSet(ranges []rune) *characterSet {
	s := &characterSet{}
	for i := 0; i < len(ranges); i += 2 {
		for c := ranges[i]; c <= min(ranges[i+1], unicode.MaxASCII); c++ {
			s.ascii[c] = true
		}
		if ranges[i+1] > unicode.MaxASCII {
			s.ranges = ranges
		}
	}
	return s
}

// span returns the end of the run of at most limit members at text[at:], and their number.
func (s *characterSet) span(text []byte, at, limit int) (end, count int) {
	for {
		from, window := at, text[:min(len(text), at+limit-count)]
		for at < len(window) && s.ascii[window[at]] {
			at++
		}
		if count += at - from; at == len(window) || window[at] < utf8.RuneSelf {
			return at, count
		}
		r, size := utf8.DecodeRune(text[at:])
		if i, onBound := slices.BinarySearch(s.ranges, r); !onBound && i%2 == 0 {
			return at, count
		}
		at, count = at+size, count+1
	}
}

// singleCharacter returns the class of a pattern that matches exactly one character, or nil.
func singleCharacter(re *syntax.Regexp) *characterSet {
	switch {
	case re.Op == syntax.OpCharClass || re.Op == syntax.OpNoMatch:
		return newCharacterSet(re.Rune)
	case re.Op == syntax.OpAnyChar:
		return newCharacterSet([]rune{0, unicode.MaxRune})
	case re.Op == syntax.OpAnyCharNotNL:
		return newCharacterSet([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune})
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1:
		ranges := []rune{re.Rune[0], re.Rune[0]}
		for r := unicode.SimpleFold(ranges[0]); re.Flags&syntax.FoldCase != 0 && r != ranges[0]; r = unicode.SimpleFold(r) {
			ranges = append(ranges, r, r)
		}
		slices.Sort(ranges)
		return newCharacterSet(ranges)
	}
	return nil
}

// isPlainLiteral reports whether re can be matched byte for byte.
func isPlainLiteral(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, utf8.RuneError)
}

// compiler builds steps from the last to the first, so that each knows what follows it.
type compiler struct {
	steps      []*step
	groups     []int // Oracle's number for each of the parser's groups.
	references int   // The highest group that a back reference names.
	emptyLoop  bool  // Some loop can go round without moving on.
}

func (c *compiler) add(s step) *step {
	c.steps = append(c.steps, &s)
	return &s
}

var anchors = [...]syntax.EmptyOp{
	syntax.OpBeginLine: syntax.EmptyBeginLine, syntax.OpEndLine: syntax.EmptyEndLine,
	syntax.OpBeginText: syntax.EmptyBeginText, syntax.OpEndText: syntax.EmptyEndText,
}

func (c *compiler) compile(re *syntax.Regexp, next *step) *step {
	if len(c.steps) > maxSteps {
		return next
	}
	if isPlainLiteral(re) {
		return c.add(step{op: opLiteral, literal: []byte(string(re.Rune)), next: next})
	}
	if set := singleCharacter(re); set != nil {
		return c.add(step{op: opRun, set: set, min: 1, max: 1, next: next})
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range slices.Backward(re.Rune) {
			next = c.compile(&syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune{r}}, next)
		}
	case syntax.OpConcat:
		for _, part := range slices.Backward(re.Sub) {
			next = c.compile(part, next)
		}
	case syntax.OpAlternate:
		choice := c.compile(re.Sub[len(re.Sub)-1], next)
		for _, branch := range slices.Backward(re.Sub[:len(re.Sub)-1]) {
			choice = c.add(step{op: opSplit, next: c.compile(branch, next), other: choice})
		}
		return choice
	case syntax.OpCapture:
		if digit, found := strings.CutPrefix(re.Name, referencePrefix); found && len(digit) == 1 {
			c.references = max(c.references, int(digit[0]-'0'))
			return c.add(step{op: opReference, slot: 2 * int(digit[0]-'0'), next: next})
		}
		slot := 2 * c.groups[re.Cap]
		return c.add(step{op: opSave, slot: slot, next: c.compile(re.Sub[0], c.add(step{op: opSave, slot: slot + 1, next: next}))})
	case syntax.OpStar:
		return c.repeat(re, 0, unbounded, next)
	case syntax.OpPlus:
		return c.repeat(re, 1, unbounded, next)
	case syntax.OpQuest:
		return c.repeat(re, 0, 1, next)
	case syntax.OpRepeat:
		if re.Max < 0 {
			return c.repeat(re, re.Min, unbounded, next)
		}
		return c.repeat(re, re.Min, re.Max, next)
	case syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText:
		return c.add(step{op: opAssert, anchor: anchors[re.Op], next: next})
	}
	return next
}

func (c *compiler) repeat(re *syntax.Regexp, least, most int, next *step) *step {
	body, lazy := re.Sub[0], re.Flags&syntax.NonGreedy != 0
	if set := singleCharacter(body); set != nil {
		return c.add(step{op: opRun, set: set, min: least, max: most, lazy: lazy, next: next})
	}
	c.emptyLoop = c.emptyLoop || most > 1 && mayBeEmpty(body)
	optional, first := most-least, next
	if most == unbounded {
		optional = 1
	}
	for range optional {
		split := c.add(step{op: opSplit, other: next})
		if most == unbounded {
			first = split
		}
		if split.next, first = c.compile(body, first), split; lazy {
			split.next, split.other = split.other, split.next
		}
	}
	for range least {
		first = c.compile(body, first)
	}
	return first
}

func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !mayBeEmpty(part) })
	case syntax.OpRepeat:
		return re.Min == 0 || mayBeEmpty(re.Sub[0])
	}
	return true
}

// analyze works out where each step can start, and which runs need no backtracking.
func (c *compiler) analyze() {
	for _, s := range c.steps {
		s.findStarts()
	}
	for _, s := range c.steps {
		if s.op != opRun {
			continue
		}
		disjoint := true
		for b, follows := range s.next.starts {
			disjoint = disjoint && (!follows || !s.set.mayStartWith(b))
		}
		s.final = s.min == s.max || disjoint || !s.lazy && s.next.alwaysMatches()
	}
}

func (s *characterSet) mayStartWith(b int) bool {
	return s.ascii[b] || b >= utf8.RuneSelf && s.ranges != nil
}

func (s *step) alwaysMatches() bool {
	return s.op == opMatch || s.op == opSave && s.next.alwaysMatches()
}

func (s *step) findStarts() *byteSet {
	if s.starts != nil {
		return s.starts
	}
	// Every byte, which is always safe, is also the answer if an empty loop leads back here.
	s.starts = &byteSet{}
	for b := range s.starts {
		s.starts[b] = true
	}
	var starts byteSet
	switch {
	case s.op == opMatch || s.op == opReference:
		return s.starts
	case s.op == opLiteral:
		starts[s.literal[0]] = true
	case s.op == opAssert && s.anchor == syntax.EmptyEndText:
	case s.op == opRun:
		for b := range starts {
			starts[b] = s.set.mayStartWith(b) || s.min == 0 && s.next.findStarts()[b]
		}
	case s.op == opSplit:
		for b := range starts {
			starts[b] = s.next.findStarts()[b] || s.other.findStarts()[b]
		}
	default:
		starts = *s.next.findStarts()
	}
	*s.starts = starts
	return s.starts
}

// requiredLiteral returns the longest literal that is part of every match.
func requiredLiteral(re *syntax.Regexp) (longest []byte) {
	if isPlainLiteral(re) {
		return []byte(string(re.Rune))
	}
	if re.Op == syntax.OpConcat || re.Op == syntax.OpCapture || re.Op == syntax.OpPlus {
		for _, part := range re.Sub {
			if literal := requiredLiteral(part); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}
