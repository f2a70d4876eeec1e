package simd

import "golang.org/x/sys/cpu"

// HasSequences reports whether this processor has kernels for Zstandard's sequences.
func HasSequences() bool { return cpu.X86.HasBMI2 && cpu.X86.HasAVX2 }

// margin is how many bytes before the unread bits must be there for the kernel to start.
const margin = 32

// decodeSequences stops near the stream's start, and before a sequence with very many bits.
func decodeSequences(d *SequenceDecoder, out []Sequence, stream []byte) int {
	switch {
	case !HasSequences() || len(out) == 0 || d.Unread < 0 || d.Unread >= 8*len(stream):
		return 0
	case d.Unread >= 8*margin:
		return decodeSequencesBMI2(d, &out[0], len(out), &stream[0])
	}
	// In a regular column, these last few bits can be thousands of sequences.
	var padded [2 * margin]byte
	copy(padded[margin:], stream)
	d.Unread += 8 * margin
	n := decodeSequencesBMI2(d, &out[0], len(out), &padded[0])
	d.Unread -= 8 * margin
	return n
}

// executeSequences stops before a sequence that is damaged, or near the end of dst.
func executeSequences(dst []byte, written int, literals []byte, sequences []Sequence) (done, nowWritten, used int) {
	if !HasSequences() || len(sequences) == 0 || written >= len(dst) {
		return 0, written, 0
	}
	padded := literals[:len(literals)+SequenceSlack]
	return executeSequencesAVX2(&dst[0], len(dst), written, &padded[0], len(literals), &sequences[0], len(sequences))
}

//go:noescape
func decodeSequencesBMI2(d *SequenceDecoder, out *Sequence, n int, stream *byte) int

//go:noescape
func executeSequencesAVX2(dst *byte, size, written int, literals *byte, count int, sequences *Sequence, n int) (done, nowWritten, used int)
