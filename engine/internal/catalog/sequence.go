package catalog

import (
	"math/big"
	"time"

	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const noSuchSequence sqlerr.Code = 2289

const sequencePrefix = "sequence "

// Sequence gives out numbers, each once unless it cycles.
type Sequence struct {
	Name                string
	Created             time.Time // It tells the sequence from an earlier one of the same name.
	Increment, Min, Max int64
	Cache               int64 // The fewest numbers that a session reserves at a time.
	Cycle               bool  `json:",omitempty"`
	Identity            bool  `json:",omitempty"` // It belongs to a column, and goes when that does.
	Next                int64 // The first number that no session has reserved.
	Exhausted           bool  `json:",omitempty"`
}

// Reserve takes up to most numbers, which start at first. It takes none if the sequence is exhausted.
func (s *Sequence) Reserve(most int64) (first, count int64) {
	if s.Exhausted {
		return 0, 0
	}
	end, restart := s.Max, s.Min
	if s.Increment < 0 {
		end, restart = s.Min, s.Max
	}
	steps := new(big.Int).Sub(big.NewInt(end), big.NewInt(s.Next))
	if steps.Quo(steps, big.NewInt(s.Increment)); steps.Cmp(big.NewInt(most)) >= 0 {
		first, s.Next = s.Next, s.Next+most*s.Increment
		return first, most
	}
	first = s.Next
	s.Next, s.Exhausted = restart, !s.Cycle
	return first, steps.Int64() + 1
}

// SequenceNames returns the names of the sequences, in order.
func (c *Catalog) SequenceNames() []string { return c.Tx.Keys(sequencePrefix) }

// Sequence returns a copy of the sequence with a name.
func (c *Catalog) Sequence(name string) (Sequence, error) {
	s, err := store.Decode[Sequence](c.Tx.Entry(sequencePrefix + name))
	if s == nil {
		return Sequence{}, sqlerr.New(noSuchSequence, "sequence %s does not exist", name).Suggest(name, c.SequenceNames())
	}
	return *s, err
}

// PutSequence adds a sequence, or replaces it.
func (c *Catalog) PutSequence(s Sequence) error { return c.Tx.Put(sequencePrefix+s.Name, s) }

// DropSequence removes the sequence with a name, if there is one.
func (c *Catalog) DropSequence(name string) { c.Tx.Remove(sequencePrefix + name) }
