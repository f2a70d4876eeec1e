package simd

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
)

// Sort puts words in ascending order, by quicksort.
func Sort(words []uint64) {
	if len(words) == 2 {
		words[0], words[1] = min(words[0], words[1]), max(words[0], words[1])
		return
	}
	quicksort(words, 2*bits.Len(uint(len(words))))
}

func quicksort(words []uint64, rounds int) {
	for ; !sortFew(words); rounds-- {
		if rounds == 0 { // The pivots have been bad too often.
			slices.Sort(words)
			return
		}
		low, high := Divide(words)
		quicksort(low, rounds-1)
		words = high
	}
}

// SelectNth puts the nth least word in its place, with none greater before it or less after it.
func SelectNth(words []uint64, n int) {
	for rounds := 2 * bits.Len(uint(len(words))); !sortFew(words); rounds-- {
		if rounds == 0 {
			slices.Sort(words)
			return
		}
		switch low, high := Divide(words); {
		case n < len(low):
			words = low
		case n < len(words)-len(high):
			return
		default:
			words, n = high, n-(len(words)-len(high))
		}
	}
}

// Divide is one step of a quicksort. It returns a first and a last part of the words, each of
// which remains to be sorted. Any words between them are in their places.
func Divide(words []uint64) (low, high []uint64) {
	pivot := choosePivot(words)
	if below := partition(words, pivot); below > 0 {
		return words[:below], words[below:]
	}
	if pivot == math.MaxUint64 {
		return nil, nil
	}
	return nil, words[partition(words, pivot+1):] // The pivot is the least, so its equals are done.
}

func choosePivot(words []uint64) uint64 {
	median := func(a, b, c uint64) uint64 { return max(min(a, b), min(max(a, b), c)) }
	step := (len(words) - 1) / 8
	around := func(at int) uint64 { return median(words[at], words[at+step], words[at+2*step]) }
	return median(around(0), around(3*step), around(6*step))
}

// partition moves the words below the pivot to the front, and counts them.
func partition(words []uint64, pivot uint64) int {
	return partitionPortable(words, pivot, partitionBlocks(words, pivot))
}

func partitionPortable(words []uint64, pivot uint64, p progress) int {
	below := p.n
	for i := p.done; i < len(words); i++ {
		word := words[i]
		words[i], words[below] = words[below], word
		below += mem.Bit(word < pivot)
	}
	return below
}

// sortFewPortable sorts the words if they are few, and reports whether they were.
func sortFewPortable(words []uint64) bool {
	const few = 16
	if len(words) > few {
		return false
	}
	for i := 1; i < len(words); i++ { // Each word sinks through those before it, with no branch on its value.
		word := words[i]
		for j := i; j > 0; j-- {
			words[j], word = max(words[j-1], word), min(words[j-1], word)
		}
		words[0] = word
	}
	return true
}
