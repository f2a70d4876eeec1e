// Package codectest makes data for tests of decompression.
package codectest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// Columns returns data that between them take every kind of block, table and match.
func Columns(size int) [][]byte {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	var all [][]byte
	for _, appendValue := range []func(dst []byte, i int) []byte{
		func(dst []byte, _ int) []byte { return fmt.Appendf(dst, "\x10\x00\x00\x00%016x", random.Uint64()) },
		func(dst []byte, _ int) []byte {
			return fmt.Appendf(dst, "user%d@%c.example.com", random.IntN(1e6), 'a'+random.IntN(3))
		},
		func(dst []byte, i int) []byte { return binary.LittleEndian.AppendUint64(dst, uint64(i)) },
		func(dst []byte, _ int) []byte { return binary.LittleEndian.AppendUint64(dst, random.Uint64()) },
		func(dst []byte, _ int) []byte { return append(dst, 7) },
		func(dst []byte, _ int) []byte {
			return append(dst, bytes.Repeat(fmt.Appendf(nil, "%0*d", random.IntN(40), random.IntN(1e4)), random.IntN(30))...)
		},
		func(dst []byte, _ int) []byte { // Long literals, and long matches from far back.
			for range random.IntN(1 << random.IntN(17)) {
				dst = append(dst, byte(random.Uint32()))
			}
			from := random.IntN(len(dst) + 1)
			return append(dst, dst[from:min(len(dst), from+random.IntN(1<<random.IntN(17)))]...)
		},
	} {
		var data []byte
		for i := 0; len(data) < size; i++ {
			data = appendValue(data, i)
		}
		all = append(all, data[:size])
	}
	return all
}
