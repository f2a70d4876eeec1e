package parquet

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	bloomBlockBytes = 32
	bloomFirstRead  = 64 << 10 // A larger filter is read a block at a time.
	bloomMostValues = 32
	bloomMostBlocks = 4
)

// bloomExcludes reports whether a chunk's bloom filter rules out all of the values.
func (f *file) bloomExcludes(in format.Input, where extent, leaf *valueType, values []types.Value) (bool, error) {
	if where.offset <= 0 || !where.within(f.size) || len(values) == 0 || len(values) > bloomMostValues {
		return false, nil
	}
	hashes := make([]uint64, len(values))
	for i, value := range values {
		stored, ok := leaf.stored(value)
		if !ok {
			return false, nil
		}
		hashes[i] = xxhash.Sum64(stored)
	}
	if where.length == 0 {
		where.length = f.size - where.offset
	}
	data := make([]byte, min(where.length, bloomFirstRead))
	if err := readAt(in, data, where.offset); err != nil {
		return false, err
	}
	start, size, ok := parseBloomHeader(data)
	if !ok || start+size > where.length || start+size > int64(len(data)) && len(values) > bloomMostBlocks {
		return false, nil
	}
	for _, hash := range hashes {
		var block [bloomBlockBytes]byte
		at := start + int64(hash>>32*uint64(size/bloomBlockBytes)>>32)*bloomBlockBytes
		if at+bloomBlockBytes <= int64(len(data)) {
			copy(block[:], data[at:])
		} else if err := readAt(in, block[:], where.offset+at); err != nil {
			return false, err
		}
		if blockHas(&block, uint32(hash)) {
			return false, nil
		}
	}
	return true, nil
}

// parseBloomHeader accepts only uncompressed split blocks hashed with XXH64.
func parseBloomHeader(data []byte) (start, size int64, ok bool) {
	t, known := structAt(data), 0
	for id := range t.fields() {
		if id == 1 {
			size = t.int64()
		} else if id <= 4 {
			for choice := range t.fields() {
				if choice == 1 {
					known++
				}
			}
		}
	}
	return int64(t.at), size, !t.bad && known == 3 && size > 0 && size < 1<<31 && size%bloomBlockBytes == 0
}

func blockHas(block *[bloomBlockBytes]byte, key uint32) bool {
	salts := [...]uint32{0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31}
	for i, salt := range salts {
		if binary.LittleEndian.Uint32(block[4*i:])>>(key*salt>>27)&1 == 0 {
			return false
		}
	}
	return true
}

// stored returns the bytes that a writer hashes for a value, if they are certain.
func (v *valueType) stored(value types.Value) ([]byte, bool) {
	switch {
	case v.physical == byteArrayType && v.meaning != decimal:
		return []byte(value.Text), true
	case v.physical == doubleType: // Zero and NaN have several forms.
		return binary.LittleEndian.AppendUint64(nil, math.Float64bits(value.Float)), value.Float != 0 && !math.IsNaN(value.Float)
	case v.physical != int32Type && v.physical != int64Type || v.meaning == timeOfDay:
		return nil, false
	}
	n, ok := value.Exact.Int64(v.scale)
	if v.meaning == date {
		n /= types.SecondsPerDay
	}
	// Some writers hash the narrowest integers in fewer bytes than they store.
	const narrowDigits = 5
	isNarrow := (v.meaning == signed || v.meaning == unsigned) && v.precision <= narrowDigits
	return binary.LittleEndian.AppendUint64(nil, uint64(n))[:v.width], ok && !isNarrow
}
