package simd

// Sequence is one step of a Zstandard block: copy some literals, and then some earlier output.
type Sequence struct{ Literals, Match, Distance uint32 }

// SequenceState is a state of the automaton for one of a sequence's three numbers. The number is
// Base plus ExtraBits of the stream, and the next state is Next plus StateBits of it.
type SequenceState struct {
	ExtraBits, StateBits uint8
	Next                 uint16
	Base                 uint32
}

// The automata, in the order in which a block describes them.
const (
	LiteralsCode = iota
	DistanceCode
	MatchCode
)

// SequenceSlack is how far past its literals Execute may read.
const SequenceSlack = 32

// SequenceDecoder reads sequences from a stream of bits, from its end to its start. No state of a
// table may lead outside it, or have more than 9 StateBits.
type SequenceDecoder struct {
	Tables [3][512]SequenceState
	States [3]uint64
	Recent [3]uint64 // The last distances, the latest first.
	Unread int       // Bits. It is negative if more were taken than the stream has.
}

// Take returns the next bits, at most 32. Those before the stream's start are zero.
func (d *SequenceDecoder) Take(stream []byte, bits uint8) uint64 {
	if d.Unread -= int(bits); d.Unread < 0 {
		return Word(stream, 0) << -d.Unread & (1<<bits - 1)
	}
	return Word(stream, uint(d.Unread>>3)) >> (d.Unread & 7) & (1<<bits - 1)
}

// Decode fills out. The sequence that ends a block has no change of state after it.
func (d *SequenceDecoder) Decode(out []Sequence, stream []byte, endsBlock bool) {
	for len(out) > 0 {
		out = out[decodeSequences(d, out[:len(out)-1], stream):]
		out[0] = d.decodeOne(stream, endsBlock && len(out) == 1)
		out = out[1:]
	}
}

func (d *SequenceDecoder) decodeOne(stream []byte, isLast bool) Sequence {
	var numbers [3]uint64
	for _, code := range [...]int{DistanceCode, MatchCode, LiteralsCode} {
		state := d.Tables[code][d.States[code]]
		numbers[code] = uint64(state.Base) + d.Take(stream, state.ExtraBits)
	}
	for _, code := range [...]int{LiteralsCode, MatchCode, DistanceCode} {
		if state := d.Tables[code][d.States[code]]; !isLast {
			d.States[code] = uint64(state.Next) + d.Take(stream, state.StateBits)
		}
	}
	// The numbers 1 to 3 name recent distances; after no literals, each names the one beyond.
	recent, choice := d.Recent, numbers[DistanceCode]
	if numbers[LiteralsCode] == 0 {
		choice++
	}
	switch {
	case numbers[DistanceCode] > 3:
		d.Recent = [3]uint64{numbers[DistanceCode] - 3, recent[0], recent[1]}
	case choice == 4:
		d.Recent = [3]uint64{recent[0] - 1, recent[0], recent[1]}
	case choice == 3:
		d.Recent = [3]uint64{recent[2], recent[0], recent[1]}
	case choice == 2:
		d.Recent = [3]uint64{recent[1], recent[0], recent[2]}
	}
	return Sequence{uint32(numbers[LiteralsCode]), uint32(numbers[MatchCode]), uint32(d.Recent[0])}
}

// Execute carries out sequences from dst[written] on, and returns the new position and the literals
// that are left. It may overwrite any of dst that it has not reached. The literals must have
// SequenceSlack of spare capacity. It stops at a sequence that does not fit, with ok false.
func Execute(dst []byte, written int, literals []byte, sequences []Sequence) (_ int, _ []byte, ok bool) {
	for len(sequences) > 0 {
		done, nowWritten, used := executeSequences(dst, written, literals, sequences[:len(sequences)-1])
		if written, literals, ok = executeOne(dst, nowWritten, literals[used:], sequences[done]); !ok {
			return written, literals, false
		}
		sequences = sequences[done+1:]
	}
	return written, literals, true
}

func executeOne(dst []byte, written int, literals []byte, s Sequence) (_ int, _ []byte, ok bool) {
	start := written + int(s.Literals)
	end := start + int(s.Match)
	if int(s.Literals) > len(literals) || end > len(dst) || s.Distance == 0 || int64(s.Distance) > int64(start) {
		return written, literals, false
	}
	copy(dst[written:start], literals)
	Repeat(dst[:end], start, int(s.Distance))
	return end, literals[s.Literals:], true
}

// Repeat fills dst from start on, each byte with the one that is some distance before it.
func Repeat(dst []byte, start, distance int) {
	for from := start - distance; start < len(dst); {
		start += copy(dst[start:], dst[from:start])
	}
}
