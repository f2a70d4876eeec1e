package stats

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/mem"
)

// distinctSet counts digests by keeping those below a threshold, which it halves whenever it holds
// too many. What it ends with does not depend on the order in which they came.
type distinctSet struct {
	slots    []uint64 // Open addressing; 0 is free.
	count    int
	halvings int
	limit    int // One less than a power of two.
	spare    []uint64
}

func (s *distinctSet) admits(digest uint64) bool { return digest <= math.MaxUint64>>s.halvings }

// add takes a digest that the set admits, and that is not 0. It reports whether that is new.
func (s *distinctSet) add(digest uint64) bool {
	if 2*s.count >= len(s.slots) {
		s.refill(min(max(256, 8*len(s.slots)), 2*(s.limit+1)))
	}
	isNew := s.insert(digest)
	for s.count > s.limit {
		s.halvings++
		s.refill(len(s.slots))
	}
	return isNew
}

func (s *distinctSet) insert(digest uint64) bool {
	for at := digest; ; at++ {
		switch slot := &s.slots[at&uint64(len(s.slots)-1)]; *slot {
		case digest:
			return false
		case 0:
			*slot = digest
			s.count++
			return true
		}
	}
}

// refill keeps the digests that are still admitted, in a number of slots.
func (s *distinctSet) refill(size int) {
	kept := s.admitted(s.slots)
	s.slots, s.count = mem.ZeroExtend(s.slots[:0], size), 0
	for _, digest := range kept {
		s.insert(digest)
	}
}

func (s *distinctSet) admitted(slots []uint64) []uint64 {
	s.spare = mem.Resize(s.spare, len(slots)/2+1)
	n := 0
	for _, digest := range slots {
		s.spare[n] = digest // Always store: a branch here would mispredict.
		n += mem.Bit(digest-1 < math.MaxUint64>>s.halvings)
	}
	return s.spare[:n]
}

func (s *distinctSet) merge(other *distinctSet) {
	s.halvings = max(s.halvings, other.halvings)
	s.refill(len(s.slots))
	for _, digest := range other.slots {
		if digest != 0 && s.admits(digest) {
			s.add(digest)
		}
	}
}

// estimate returns how many of a number of values are distinct. If the set cannot tell that from
// all of them, it says all: a key is far more likely than a near miss.
func (s *distinctSet) estimate(values float64) float64 {
	estimate := math.Ldexp(float64(s.count), s.halvings)
	if s.halvings > 0 && estimate*(1+3/math.Sqrt(float64(s.count))) > values {
		return values
	}
	return estimate
}

// extrapolate returns the number of distinct values among all rows, given that a share of them has
// seen values. It supposes that all values are equally common.
func extrapolate(seen, rows, share float64) float64 {
	low, high := seen, rows
	for share < 1 && high-low > 0.5 {
		if guess := (low + high) / 2; guess*(1-math.Pow(1-share, rows/guess)) < seen {
			low = guess
		} else {
			high = guess
		}
	}
	return low
}
