package simd

// LookUpCodes sets out[i] to table[codes[i]] - 1, and reports whether no entry used was 0.
func LookUpCodes(out, table, codes []uint32) (complete bool) {
	done, complete := lookUpBlocks(out[:len(codes)], table, codes)
	return lookUpPortable(out[done:], table, codes[done:]) && complete
}

func lookUpPortable(out, table, codes []uint32) (complete bool) {
	out = out[:len(codes)]
	var borrow uint64
	for i, code := range codes {
		entry := uint64(table[code]) - 1
		out[i] = uint32(entry)
		borrow |= entry
	}
	return borrow>>63 == 0
}

// CombineCodes sets cells[i] to cells[i]*size + codes[i].
func CombineCodes(cells []uint32, size uint32, codes []uint32) {
	done := combineBlocks(cells, size, codes[:len(cells)])
	combinePortable(cells[done:], size, codes[done:])
}

func combinePortable(cells []uint32, size uint32, codes []uint32) {
	for i, code := range codes[:len(cells)] {
		cells[i] = cells[i]*size + code
	}
}
