package pattern

import (
	"bytes"
	"math/bits"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Regexp is a compiled regular expression in Oracle's syntax. It holds the state of a search, so
// each goroutine needs its own.
//
// A backtracking matcher answers most searches. When it has used up a budget in proportion to the
// text, package regexp takes over, so no pattern takes exponential time.
type Regexp struct {
	source     string // In Go's syntax.
	first      *step
	lead       *step  // The first step that is not a group's start.
	required   []byte // Part of every match.
	references bool
	plainOnly  bool
	tree       *syntax.Regexp // Until Match needs the automaton.
	automaton  *automaton
	plain      [2]*regexp.Regexp // From the start of the text, and from after its first character.

	text   []byte
	slots  []int // The start and end of the match and of each group, or -1.
	budget int
}

// CompileRegexp compiles a pattern with a match parameter such as 'i'. With plainOnly, every
// search that package regexp can make is left to it.
func CompileRegexp(pattern, parameter string, plainOnly bool) (*Regexp, error) {
	source, err := translate(pattern, parameter)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, syntaxError(pattern, err)
	}
	c, groups := compiler{}, -1
	for _, name := range tree.CapNames() {
		if !strings.HasPrefix(name, referencePrefix) {
			groups++
		}
		c.groups = append(c.groups, groups)
	}
	r := &Regexp{source: source, required: requiredLiteral(tree), slots: make([]int, 2*groups+2)}
	if r.first = c.compile(tree, c.add(step{op: opMatch})); c.references > groups {
		return nil, sqlerr.New(badBackReference, "invalid back reference in regular expression '%s'", pattern)
	}
	if len(c.steps) > maxSteps {
		return nil, sqlerr.New(tooLong, "regular expression '%s' repeats too much", pattern)
	}
	c.analyze()
	r.references = c.references > 0
	r.plainOnly = (plainOnly || c.emptyLoop) && !r.references
	if !plainOnly && !r.references {
		r.tree = tree
	}
	for r.lead = r.first; r.lead.op == opSave; {
		r.lead = r.lead.next
	}
	return r, nil
}

// Required returns a literal that every match contains. It may be empty.
func (r *Regexp) Required() []byte { return r.required }

// Group returns the bounds of a group in the last match, where group 0 is the whole match. Both
// are -1 if the group took no part.
func (r *Regexp) Group(n int) (start, end int) {
	if 2*n >= len(r.slots) {
		return -1, -1
	}
	return r.slots[2*n], r.slots[2*n+1]
}

// Resume returns where to look for the match after the last one.
func (r *Regexp) Resume() int {
	switch end := r.slots[1]; {
	case end > r.slots[0]:
		return end
	case end == len(r.text):
		return end + 1
	default:
		return end + characterSize(r.text[end:])
	}
}

// Class returns the ASCII members of a pattern that is just one class, and whether a plus sign
// follows it. For any other pattern it returns nil.
func (r *Regexp) Class() (members []bool, repeated bool) {
	s := r.first
	if s.op != opRun || s.next.op != opMatch || s.min != 1 || s.lazy || s.max != 1 && s.max != unbounded {
		return nil, false
	}
	return s.set.ascii[:utf8.RuneSelf], s.max == unbounded
}

// NthRun finds the nth match of a pattern such as [^,]+, by which text is split, with no branch on
// the bytes. The bounds are -1 if there is none. It takes only short ASCII text, and reports whether it applies.
func (r *Regexp) NthRun(text []byte, n int) (start, end int, applies bool) {
	members, repeated := r.Class()
	if !repeated || r.plainOnly || len(text) >= 64 {
		return -1, -1, false
	}
	var inside uint64 // A bit for each byte.
	var seen byte
	members = members[:utf8.RuneSelf]
	for i := len(text) - 1; i >= 0; i-- {
		inside, seen = 2*inside+uint64(mem.Bit(members[text[i]%utf8.RuneSelf])), seen|text[i]
	}
	starts := inside &^ (inside << 1)
	if n > bits.OnesCount64(starts) {
		return -1, -1, seen < utf8.RuneSelf
	}
	for range n - 1 {
		starts &= starts - 1
	}
	start = bits.TrailingZeros64(starts)
	return start, start + bits.TrailingZeros64(^(inside >> start)), seen < utf8.RuneSelf
}

// Match is Find from the start, for a caller that does not need to know where the match is.
func (r *Regexp) Match(text []byte) (bool, error) {
	if r.tree != nil {
		r.automaton, r.tree = newAutomaton(r.tree), nil
	}
	if r.automaton != nil && len(text) > 0 {
		if outcome := r.automaton.run(text); outcome != undecided {
			return outcome == matched, nil
		}
	}
	return r.Find(text, 0)
}

// Find looks for the leftmost match that starts at or after from.
func (r *Regexp) Find(text []byte, from int) (bool, error) {
	if from > len(text) {
		return false, nil
	}
	if r.text = text; !r.plainOnly {
		const stepsPerByte, mostSteps = 32, 1 << 20
		if r.budget = min(stepsPerByte*(len(text)-from+8), mostSteps); r.references {
			r.budget = mostSteps
		}
		if found := r.search(from); r.budget >= 0 {
			return found, nil
		}
	}
	if r.references {
		return false, sqlerr.New(badExpression, "regular expression with a back reference takes too many steps").
			WithHint("Remove nested repetition from the pattern.")
	}
	return r.searchPlainly(from)
}

func (r *Regexp) searchPlainly(from int) (bool, error) {
	// The character before the start stays in sight, for ^ to look at.
	_, before := utf8.DecodeLastRune(r.text[:from])
	variant := min(before, 1)
	if r.plain[variant] == nil {
		var err error
		if r.plain[variant], err = regexp.Compile([]string{"", `\A(?s:..*?)`}[variant] + "(" + r.source + ")"); err != nil {
			return false, syntaxError(r.source, err)
		}
	}
	found := r.plain[variant].FindSubmatchIndex(r.text[from-before:])
	if found == nil {
		return false, nil
	}
	for i, at := range found[2:] {
		if r.slots[i] = at; at >= 0 {
			r.slots[i] += from - before
		}
	}
	return true, nil
}

func (r *Regexp) search(at int) bool {
	text, lead := r.text, r.lead
	for i := range r.slots {
		r.slots[i] = -1
	}
	if lead.op == opAssert && lead.anchor == syntax.EmptyBeginText {
		r.slots[0] = 0
		return at == 0 && r.run(r.first, 0)
	}
	if len(r.required) > 0 && lead.op != opLiteral && !bytes.Contains(text[at:], r.required) {
		return false
	}
	for starts := lead.starts; r.budget >= 0; at += characterSize(text[at:]) {
		if lead.op == opLiteral {
			skip := bytes.Index(text[at:], lead.literal)
			if skip < 0 {
				return false
			}
			at += skip
		}
		for at < len(text) && !starts[text[at]] {
			at++
		}
		if r.slots[0] = at; r.run(r.first, at) {
			return true
		}
		if lead.op == opRun && lead.max == unbounded && !r.references {
			// A later start within the same run could only end where this one has failed.
			at, _ = lead.set.span(text, at, unbounded)
		}
		if at == len(text) {
			break
		}
	}
	return false
}

// run reports whether the steps from s match at a position. If not, it leaves the groups unchanged.
func (r *Regexp) run(s *step, at int) bool {
	text := r.text
	for ; r.budget >= 0; s = s.next {
		r.budget--
		switch s.op {
		case opMatch:
			r.slots[1] = at
			return true
		case opLiteral:
			end := at + len(s.literal)
			if end > len(text) || text[at] != s.literal[0] || len(s.literal) > 1 && string(text[at:end]) != string(s.literal) {
				return false
			}
			at = end
		case opRun:
			if !s.final {
				return r.backtrack(s, at)
			}
			var count int
			if at, count = s.set.span(text, at, s.max); count < s.min {
				return false
			}
			r.budget -= count >> 4
		case opSplit:
			return r.try(s.next, at) || r.try(s.other, at)
		case opSave:
			previous := r.slots[s.slot]
			if r.slots[s.slot] = at; r.run(s.next, at) {
				return true
			}
			r.slots[s.slot] = previous
			return false
		case opAssert:
			if !anchored(s.anchor, text, at) {
				return false
			}
		case opReference:
			start, end := r.slots[s.slot], r.slots[s.slot+1]
			if end < start || start < 0 || !r.repeats(text[start:end], at) {
				return false
			}
			at += end - start
		}
	}
	return false
}

// try is run, after a look at the next byte.
func (r *Regexp) try(s *step, at int) bool {
	return (at == len(r.text) || s.starts[r.text[at]]) && r.run(s, at)
}

// backtrack tries the lengths that a run may have, in order of preference.
func (r *Regexp) backtrack(s *step, at int) bool {
	at, count := s.set.span(r.text, at, s.min)
	if count < s.min {
		return false
	}
	if s.lazy {
		for more := 1; more == 1 && r.budget >= 0; count++ {
			if r.budget--; r.try(s.next, at) {
				return true
			}
			at, more = s.set.span(r.text, at, min(1, s.max-count))
		}
		return false
	}
	end, more := s.set.span(r.text, at, s.max-count)
	for r.budget -= more >> 2; !r.try(s.next, end); {
		if end <= at || r.budget < 0 {
			return false
		}
		_, size := utf8.DecodeLastRune(r.text[at:end])
		end -= size
	}
	return true
}

func (r *Regexp) repeats(group []byte, at int) bool {
	here := r.text[at:min(at+len(group), len(r.text))]
	if strings.HasPrefix(r.source, "(?i)") {
		return len(here) == len(group) && bytes.EqualFold(here, group)
	}
	return bytes.Equal(here, group)
}

func anchored(anchor syntax.EmptyOp, text []byte, at int) bool {
	if anchor == syntax.EmptyBeginText || anchor == syntax.EmptyBeginLine {
		return at == 0 || anchor == syntax.EmptyBeginLine && text[at-1] == '\n'
	}
	return at == len(text) || anchor == syntax.EmptyEndLine && text[at] == '\n'
}
