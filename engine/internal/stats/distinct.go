package stats

import "math"

// distinctSet counts digests by keeping those below a threshold, which it halves whenever it holds
// too many. What it ends with does not depend on the order in which they came.
type distinctSet struct {
	slots    []uint64 // Open addressing; 0 is free.
	count    int
	halvings int
	limit    int
}

// add reports whether the digest, which is not 0, may be one that has not been seen.
func (s *distinctSet) add(digest uint64) bool {
	if digest > math.MaxUint64>>s.halvings {
		return true
	}
	if 2*s.count >= len(s.slots) {
		s.refill(max(64, 4*len(s.slots)))
	}
	for at := digest; ; at++ {
		switch slot := &s.slots[at&uint64(len(s.slots)-1)]; *slot {
		case digest:
			return false
		case 0:
			*slot = digest
			for s.count++; s.count > s.limit; {
				s.halvings++
				s.refill(len(s.slots))
			}
			return true
		}
	}
}

func (s *distinctSet) refill(size int) {
	old := s.slots
	s.slots, s.count = make([]uint64, size), 0
	s.addAll(old)
}

func (s *distinctSet) addAll(slots []uint64) {
	for _, digest := range slots {
		if digest != 0 {
			s.add(digest)
		}
	}
}

func (s *distinctSet) merge(other *distinctSet) {
	s.halvings = max(s.halvings, other.halvings)
	s.refill(len(s.slots))
	s.addAll(other.slots)
}

func (s *distinctSet) estimate() float64 { return math.Ldexp(float64(s.count), s.halvings) }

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
