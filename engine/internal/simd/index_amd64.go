package simd

import "golang.org/x/sys/cpu"

// skipToCandidate returns how many bytes of text cannot start the literal, and whether the
// literal's first, middle and last bytes are in place after them.
func skipToCandidate(text, literal []byte) (skipped int, isCandidate bool) {
	starts := len(text) - len(literal) + 1
	if !cpu.X86.HasAVX2 || len(literal) < 2 || starts < 32 {
		return 0, false
	}
	skipped = candidateAVX2(&text[0], starts, &literal[0], len(literal)-1)
	return skipped, skipped < starts
}

//go:noescape
func candidateAVX2(text *byte, starts int, literal *byte, last int) int
