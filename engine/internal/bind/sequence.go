package bind

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const sequenceNotAllowed sqlerr.Code = 2287

// Sequence is a session's use of a sequence. A statement that draws from one runs on one worker, so
// that its rows are numbered in their order.
type Sequence interface {
	// Draw fills values with the next numbers.
	Draw(values []int64) error
	// Current returns the number that the session drew last.
	Current() (int64, error)
}

// sequenceUses is what a statement does with sequences.
type sequenceUses struct {
	words map[string]string // NEXTVAL or CURRVAL, by sequence.
	drawn map[drawing]*plan.Column
}

// drawing is a sequence's number for each row of the steps that compute it.
type drawing struct {
	sequence string
	steps    *steps
}

// sequenceValue binds s.NEXTVAL or s.CURRVAL, and returns nil for any other name. However often a
// row mentions a sequence, one number is drawn for it.
func (c *clause) sequenceValue(e *syntax.Name) (plan.Expr, error) {
	name, word := splitName(e.Parts)
	if name == "" || word != "NEXTVAL" && word != "CURRVAL" {
		return nil, nil
	}
	sequence, err := c.env.Catalog.Sequence(name)
	if err != nil {
		return nil, sqlerr.Place(err, e.At)
	}
	if c.steps == nil && len(c.scope.fields) > 0 || c.name == "WHERE" && word == "NEXTVAL" {
		return nil, sqlerr.At(e.At, sequenceNotAllowed, "sequence number not allowed in %s", c.name)
	}
	if column := c.sequences.drawn[drawing{name, c.steps}]; column != nil {
		return column, nil
	}
	if c.sequences.words == nil {
		c.sequences = sequenceUses{words: map[string]string{}, drawn: map[drawing]*plan.Column{}}
	}
	if cmp.Or(c.sequences.words[name], word) != word {
		return nil, sqlerr.At(e.At, sequenceNotAllowed, "in a statement that draws from %s, CURRVAL must follow NEXTVAL in the same row", name).
			WithHint("Write NEXTVAL in both places: a row draws one number.")
	}
	if c.sequences.words[name] = word; word == "CURRVAL" {
		current, err := sequence.Current()
		return integer(current), sqlerr.Place(err, e.At)
	}
	next := c.invoke(e.At, function.NextValue(name+".NEXTVAL", sequence.Draw))
	if c.steps == nil {
		return next, nil
	}
	column := c.steps.compute(word, next)
	c.sequences.drawn[drawing{name, c.steps}] = column
	return column, nil
}

// draws reports whether the statement takes numbers from a sequence.
func (u sequenceUses) draws() bool {
	return slices.Contains(slices.Collect(maps.Values(u.words)), "NEXTVAL")
}
