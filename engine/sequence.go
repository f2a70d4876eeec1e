package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	badSequence      sqlerr.Code = 4004
	secondIdentity   sqlerr.Code = 30669
	identityType     sqlerr.Code = 30675
	identitySequence sqlerr.Code = 32794
)

func (st *statement) createSequence(s *syntax.CreateSequence) error {
	if _, err := st.Catalog.Sequence(s.Name.Name); err == nil && s.IfNotExists {
		st.result.Message = s.Name.Name + " already exists."
		return nil
	}
	if err := st.Catalog.CheckFree(s.Name.Name); err != nil {
		return sqlerr.Place(err, s.Name.Span())
	}
	st.result.Message = "Sequence created."
	return sqlerr.Place(st.putSequence(catalog.Sequence{Name: s.Name.Name}, s.SequenceOptions), s.Name.Span())
}

// putSequence completes a new sequence from its options, with Oracle's defaults, and stores it.
func (st *statement) putSequence(s catalog.Sequence, o syntax.SequenceOptions) error {
	const defaultCache = 20
	s.Created, s.Cycle, s.Increment, s.Cache = st.Now, o.Cycle, *cmp.Or(o.Increment, new(int64(1))), *cmp.Or(o.Cache, new(int64(defaultCache)))
	if s.Increment > 0 {
		s.Min, s.Max = *cmp.Or(o.Min, new(int64(1))), *cmp.Or(o.Max, new(int64(math.MaxInt64)))
		s.Next = *cmp.Or(o.Start, &s.Min)
	} else {
		s.Min, s.Max = *cmp.Or(o.Min, new(int64(math.MinInt64))), *cmp.Or(o.Max, new(int64(-1)))
		s.Next = *cmp.Or(o.Start, &s.Max)
	}
	switch {
	case s.Increment == 0 || s.Cache < 1:
		return sqlerr.New(badSequence, "INCREMENT BY must not be 0, and CACHE must be above 0")
	case s.Min >= s.Max || s.Next < s.Min || s.Next > s.Max:
		return sqlerr.New(badSequence, "MINVALUE (%d) must be less than MAXVALUE (%d), with START WITH (%d) between them", s.Min, s.Max, s.Next)
	}
	return st.Catalog.PutSequence(s)
}

// makeIdentity gives a column a sequence of its own as its default.
func (st *statement) makeIdentity(schema *store.Schema, column *store.Column, identity *syntax.Identity) error {
	if column.Type.Kind != types.Number || column.Default != "" {
		return sqlerr.New(identityType, "identity column %s must be a NUMBER with no DEFAULT", column.Name)
	}
	if slices.ContainsFunc(schema.Columns, func(c store.Column) bool { return c.Sequence != "" }) {
		return sqlerr.New(secondIdentity, "table %s can have only one identity column", schema.Name)
	}
	for n := 1; column.Sequence == "" || st.Catalog.CheckFree(column.Sequence) != nil; n++ {
		column.Sequence = fmt.Sprintf("ISEQ$$_%d", n)
	}
	column.Default, column.NotNull, column.Always = column.Sequence+".NEXTVAL", true, identity.Always
	return st.putSequence(catalog.Sequence{Name: column.Sequence, Identity: true}, identity.SequenceOptions)
}

func (st *statement) dropSequence(s *syntax.Drop) error {
	sequence, err := st.Catalog.Sequence(s.Name.Name)
	switch {
	case err != nil && s.IfExists:
		st.result.Message = s.Name.Name + " does not exist."
		return nil
	case err != nil:
		return sqlerr.Place(err, s.Name.Span())
	case sequence.Identity:
		return sqlerr.At(s.Name.Span(), identitySequence, "cannot drop %s, which belongs to an identity column", sequence.Name)
	}
	st.Catalog.DropSequence(sequence.Name)
	st.result.Message = "Sequence dropped."
	return nil
}

// Sequence implements bind.Catalog.
func (st *statement) Sequence(name string) (bind.Sequence, error) {
	sequence, err := st.Catalog.Sequence(name)
	if err != nil {
		return nil, err
	}
	return st.session.reservations.Of(st.ctx, st.session.db.store, sequence), nil
}
