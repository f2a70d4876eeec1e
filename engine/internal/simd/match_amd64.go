package simd

import "golang.org/x/sys/cpu"

func matchBlocks(dst []Matches, text []byte, wanted [4]byte) (done int) {
	if !cpu.X86.HasAVX2 || len(text) < 64 {
		return 0
	}
	matchAVX2(&dst[0], &text[0], len(text)/64, &wanted)
	return len(text) / 64
}

//go:noescape
func matchAVX2(dst *Matches, text *byte, blocks int, wanted *[4]byte)
