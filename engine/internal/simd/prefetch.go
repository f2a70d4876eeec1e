package simd

// Prefetch asks for the 32 bytes at data[word>>shift], for each word. Reading them soon after
// then waits for one trip to memory, not for each in turn. It is only a hint, and harmless for
// an offset outside data.
func Prefetch(data []byte, words []uint64, shift uint) {
	if len(data) > cachedBytes && len(words) > 0 {
		prefetch(&data[0], &words[0], len(words), shift, 31)
	}
}

// PrefetchAt is Prefetch for up to 64 bytes at each of some addresses, from mem.AddressOf.
func PrefetchAt(addresses []uint64, bytes int) {
	if len(addresses) > 0 {
		prefetch(nil, &addresses[0], len(addresses), 0, bytes-1)
	}
}

// cachedBytes is about how much stays in a core's own cache.
const cachedBytes = 256 << 10
