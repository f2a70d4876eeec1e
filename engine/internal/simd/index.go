package simd

import "bytes"

// Index is bytes.Index, for a text of many kilobytes in which the literal's first byte is common.
func Index(text, literal []byte) int {
	for at := 0; ; at++ {
		skipped, isCandidate := skipToCandidate(text[at:], literal)
		if at += skipped; !isCandidate {
			if found := bytes.Index(text[at:], literal); found >= 0 {
				return at + found
			}
			return -1
		}
		if string(text[at:at+len(literal)]) == string(literal) {
			return at
		}
	}
}
