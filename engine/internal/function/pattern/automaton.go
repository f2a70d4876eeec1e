package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// automaton says whether a pattern matches ASCII text, with one look-up for each byte. Its states
// are sets of the program's instructions, and are built when a text first reaches them.
type automaton struct {
	program *syntax.Prog
	table   []uint32 // A state is the offset of its row, which holds the next state for each byte.
	states  []automatonState
	known   map[string]uint32
	start   uint32
}

type automatonState struct {
	threads      []uint32
	matchesAtEnd bool
}

// Entries of the table that are not states. The first row is unused, so no state is as low.
const (
	unbuilt = iota
	matched
	failed
	undecided // The text is not ASCII, or there are too many states.

	rowSize   = 256
	maxStates = 512
)

// newAutomaton returns nil for a pattern with anchors other than those of the whole text.
func newAutomaton(tree *syntax.Regexp) *automaton {
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || slices.ContainsFunc(program.Inst, func(in syntax.Inst) bool {
		return in.Op == syntax.InstEmptyWidth && syntax.EmptyOp(in.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	}) {
		return nil
	}
	a := &automaton{program: program, table: make([]uint32, rowSize), states: make([]automatonState, 1), known: map[string]uint32{}}
	a.start = a.stateOf(a.reachable([]uint32{uint32(program.Start)}, syntax.EmptyBeginText))
	return a
}

// run returns matched, failed or undecided for a text that is not empty.
func (a *automaton) run(text []byte) uint32 {
	state, table := a.start, a.table
	if state < rowSize {
		return state
	}
	for _, c := range text {
		next := table[state+uint32(c)]
		if next < rowSize {
			if next == unbuilt {
				next = a.follow(state, c)
				table = a.table
				table[state+uint32(c)] = next
			}
			if next < rowSize {
				return next
			}
		}
		state = next
	}
	if a.states[state/rowSize].matchesAtEnd {
		return matched
	}
	return failed
}

func (a *automaton) follow(state uint32, c byte) uint32 {
	if c >= utf8.RuneSelf {
		return undecided
	}
	threads := []uint32{uint32(a.program.Start)} // A match may start anywhere.
	for _, pc := range a.states[state/rowSize].threads {
		if in := &a.program.Inst[pc]; in.Op != syntax.InstEmptyWidth && in.MatchRune(rune(c)) {
			threads = append(threads, in.Out)
		}
	}
	return a.stateOf(a.reachable(threads, 0))
}

// reachable follows every instruction that reads nothing, past the anchors that hold.
func (a *automaton) reachable(pending []uint32, holding syntax.EmptyOp) (threads []uint32, matches bool) {
	seen := make([]bool, len(a.program.Inst))
	for i := 0; i < len(pending); i++ {
		pc := pending[i]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch in := &a.program.Inst[pc]; {
		case in.Op == syntax.InstMatch:
			return nil, true
		case in.Op == syntax.InstAlt || in.Op == syntax.InstAltMatch:
			pending = append(pending, in.Out, in.Arg)
		case in.Op == syntax.InstCapture || in.Op == syntax.InstNop || in.Op == syntax.InstEmptyWidth && syntax.EmptyOp(in.Arg) == holding:
			pending = append(pending, in.Out)
		case in.Op != syntax.InstFail && (in.Op != syntax.InstEmptyWidth || syntax.EmptyOp(in.Arg) == syntax.EmptyEndText):
			threads = append(threads, pc)
		}
	}
	slices.Sort(threads)
	return threads, false
}

func (a *automaton) stateOf(threads []uint32, matches bool) uint32 {
	var key []byte
	for _, pc := range threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	switch state, found := a.known[string(key)]; {
	case matches:
		return matched
	case len(threads) == 0:
		return failed
	case found:
		return state
	case len(a.states) == maxStates:
		return undecided
	}
	_, matchesAtEnd := a.reachable(slices.Clip(threads), syntax.EmptyEndText)
	state := uint32(len(a.table))
	a.known[string(key)] = state
	a.states, a.table = append(a.states, automatonState{threads, matchesAtEnd}), append(a.table, make([]uint32, rowSize)...)
	return state
}
