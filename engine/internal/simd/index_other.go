//go:build !amd64

package simd

func skipToCandidate(_, _ []byte) (skipped int, isCandidate bool) { return 0, false }
