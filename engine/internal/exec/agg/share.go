package agg

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// share is the groups and measures of some of the rows, under a numbering of its own.
type share struct {
	of      *Aggregation
	groups  *numbering // Nil when there are no keys.
	tally   *tally
	pairs   []*numbering // For each distinct.
	kept    keptRows
	numbers vector.Vector
	account mem.Account
}

// newShare starts a worker's first share, or the one after a full one.
func (a *Aggregation) newShare(full *share) *share {
	s := &share{of: a, tally: a.plain.newTally(a.settings), account: mem.Account{Budget: a.merging.Budget}}
	if s.groups = a.newNumbering(a.keys); full != nil {
		s.groups.table = full.groups.table.Successor()
	}
	for i := range a.distincts {
		if s.pairs = append(s.pairs, a.newNumbering(min(a.keys, 1)+1)); full != nil {
			s.pairs[i].table = full.pairs[i].table.Successor()
		}
	}
	if len(a.ordered) > 0 {
		s.kept = a.newKeptRows()
	}
	if s.groups == nil {
		s.tally.grow(1)
	}
	return s
}

func (s *share) isFull() bool { return s.groups != nil && s.groups.table.IsFull() }

func (s *share) groupCount() int {
	if s.groups == nil {
		return 1
	}
	return s.groups.table.Len()
}

func (s *share) push(in *vector.Batch) error {
	var ids []uint32
	if s.groups != nil {
		ids = s.groups.table.Assign(in.Columns[:s.of.keys], in.Rows)
		s.tally.grow(s.groups.table.Len())
	}
	s.tally.update(ids, in)
	if len(s.pairs) > 0 || len(s.of.ordered) > 0 {
		s.keep(ids, in)
	}
	return s.account.Resize(s.size())
}

func (s *share) keep(ids []uint32, in *vector.Batch) {
	numbers := s.numbers.MakeInts(in.Rows, 0)
	for i, id := range orFirstGroup(ids, in.Rows) {
		numbers[i] = int64(id)
	}
	for i, d := range s.of.distincts {
		pair := [...]*vector.Vector{&s.numbers, in.Columns[d.arg]}
		s.pairs[i].collect(pair[mem.Bit(ids == nil):], in.Rows)
	}
	if len(s.of.ordered) > 0 {
		s.keepRows(in, orFirstGroup(ids, in.Rows))
	}
}

func (s *share) size() int64 {
	bytes := s.tally.size() + s.kept.size()
	if s.groups != nil {
		bytes += s.groups.table.Size()
	}
	for _, pairs := range s.pairs {
		bytes += pairs.size()
	}
	return bytes
}

func (s *share) endMorsel(number int) {
	if s.groups != nil {
		s.groups.endMorsel(number)
	}
	for _, pairs := range s.pairs {
		pairs.endMorsel(number)
	}
	s.kept.endMorsel(number)
}
