package syntax

import (
	"errors"
	"strconv"
)

// CreateSequence makes a sequence.
type CreateSequence struct {
	Place
	Name        ObjectName
	IfNotExists bool
	SequenceOptions
}

// SequenceOptions are those of a sequence or an identity column. One that is left out is nil.
type SequenceOptions struct {
	Start, Increment, Min, Max, Cache *int64
	Cycle                             bool
}

// Identity is GENERATED ... AS IDENTITY.
type Identity struct {
	Always bool
	SequenceOptions
}

func (*CreateSequence) statement() {}

func (p *parser) createSequence(start int) Statement {
	c := &CreateSequence{IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.objectName(), SequenceOptions: p.sequenceOptions()}
	c.Place = p.from(start)
	return c
}

// identity reads what follows GENERATED.
func (p *parser) identity(column *ColumnDef) {
	column.Identity = &Identity{Always: !p.accept("BY", "DEFAULT")}
	if column.Identity.Always {
		p.accept("ALWAYS")
	} else {
		column.OnNull = p.accept("ON", "NULL")
	}
	p.refuse("virtual columns", "AS", "(")
	p.expect("AS", "IDENTITY")
	wrapped := p.accept("(")
	if column.Identity.SequenceOptions = p.sequenceOptions(); wrapped {
		p.expect(")")
	}
}

func (p *parser) sequenceOptions() (o SequenceOptions) {
	for {
		switch {
		case p.accept("START", "WITH"):
			o.Start = p.sequenceNumber(false)
		case p.accept("INCREMENT", "BY"):
			o.Increment = p.sequenceNumber(false)
		case p.accept("MINVALUE"):
			o.Min = p.sequenceNumber(true)
		case p.accept("MAXVALUE"):
			o.Max = p.sequenceNumber(true)
		case p.accept("CACHE"):
			o.Cache = p.sequenceNumber(false)
		case p.accept("NOCACHE"), p.accept("ORDER"): // Sessions that reserve nothing ahead draw in order.
			o.Cache = new(int64(1))
		case p.accept("CYCLE"):
			o.Cycle = true
		case p.acceptOne("NOMINVALUE", "NOMAXVALUE", "NOCYCLE", "NOORDER", "NOKEEP", "NOSCALE", "GLOBAL") == "":
			return o
		}
	}
}

// sequenceNumber reads a 64-bit integer. A bound may be larger, as Oracle's default of 28 nines is.
func (p *parser) sequenceNumber(isBound bool) *int64 {
	sign := p.acceptOne("-", "+")
	n, err := strconv.ParseInt(sign+p.token().Text, 10, 64)
	if p.token().Kind != NumberToken || err != nil && (!isBound || !errors.Is(err, strconv.ErrRange)) {
		p.unexpected(integerRequired, "a whole number of up to 18 digits is required")
	}
	p.next()
	return &n
}
