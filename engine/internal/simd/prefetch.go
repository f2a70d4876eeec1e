package simd

// Prefetch asks for the cache line at data[word>>shift], for each word. Reading
// those bytes soon after then waits for one trip to memory, not for each in turn. It is only
// a hint, and harmless for an offset outside data.
func Prefetch(data []byte, words []uint64, shift uint) {
	if len(data) > cachedBytes && len(words) > 0 {
		prefetch(&data[0], &words[0], len(words), shift)
	}
}

// cachedBytes is about how much stays in a core's own cache.
const cachedBytes = 256 << 10
