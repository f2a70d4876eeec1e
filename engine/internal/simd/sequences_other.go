//go:build !amd64

package simd

// HasSequences reports whether this processor has kernels for Zstandard's sequences.
func HasSequences() bool { return false }

func decodeSequences(*SequenceDecoder, []Sequence, []byte) int { return 0 }

func executeSequences(_ []byte, written int, _ []byte, _ []Sequence) (done, nowWritten, used int) {
	return 0, written, 0
}
