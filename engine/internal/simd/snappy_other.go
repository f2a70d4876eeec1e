//go:build !amd64

package simd

// HasSnappy reports whether Snappy does any work on this processor.
func HasSnappy() bool { return false }

// Snappy leaves all of a block's elements to its caller.
func Snappy(_, _ []byte, written, read int) (int, int) { return written, read }
