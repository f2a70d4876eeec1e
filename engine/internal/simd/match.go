package simd

import "encoding/binary"

// Matches says where four bytes occur in 64 bytes of text: one bit for each position.
type Matches [4]uint64

// Match fills dst with the Matches of each 64 bytes of text, the last of which may be fewer.
// It returns the part of dst that it filled.
func Match(dst []Matches, text []byte, wanted [4]byte) []Matches {
	dst = dst[:(len(text)+63)/64]
	done := matchBlocks(dst, text, wanted)
	matchPortable(dst[done:], text[64*done:], wanted)
	return dst
}

func matchPortable(dst []Matches, text []byte, wanted [4]byte) {
	const ones, low7, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0102040810204080
	for i := range dst {
		var block [64]byte
		n := copy(block[:], text[64*i:])
		for j, c := range wanted {
			var mask uint64
			for at := 0; at < len(block); at += 8 {
				differences := binary.LittleEndian.Uint64(block[at:]) ^ ones*uint64(c)
				equal := ^(differences&low7 + low7 | differences | low7) // The top bit of each zero byte.
				mask |= equal >> 7 * gather >> 56 << at
			}
			dst[i][j] = mask & (1<<n - 1)
		}
	}
}

// PrefixXor sets each bit to the parity of the bits up to and including it. Applied to the
// positions of quotes, it marks what is quoted.
func PrefixXor(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}
