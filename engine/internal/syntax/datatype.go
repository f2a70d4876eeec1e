package syntax

import (
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Oracle's bounds on the sizes in a type.
const (
	maxPrecision = 38
	minScale     = -84
	maxScale     = 127
	maxCharBytes = 2000
	maxTextBytes = 32767
)

func (p *parser) dataType() types.Type {
	switch word := p.token().keyword(); {
	case p.acceptOne("NUMBER") != "":
		return p.numberSizes(types.Of(types.Number))
	case p.acceptOne("DECIMAL", "DEC", "NUMERIC") != "":
		return p.numberSizes(types.Type{Kind: types.Number, Precision: maxPrecision})
	case p.acceptOne("INTEGER", "INT", "SMALLINT", "BIGINT", "PLS_INTEGER", "BINARY_INTEGER") != "":
		return types.Type{Kind: types.Number, Precision: maxPrecision}
	case p.accept("DOUBLE", "PRECISION") || p.acceptOne("FLOAT", "REAL") != "":
		p.size(126)
		return types.Of(types.Number) // In Oracle these are decimal.
	case p.acceptOne("BINARY_DOUBLE", "DOUBLE") != "":
		return types.Of(types.BinaryDouble)
	case p.accept("BINARY_FLOAT"):
		return types.Of(types.BinaryFloat)
	case p.acceptOne("BOOLEAN", "BOOL") != "":
		return types.Of(types.Boolean)
	case p.accept("CHARACTER", "VARYING") || p.acceptOne("VARCHAR2", "VARCHAR", "NVARCHAR2") != "":
		return types.Type{Kind: types.Varchar, Length: p.size(maxTextBytes)}
	case p.acceptOne("CHAR", "CHARACTER", "NCHAR") != "":
		return types.Type{Kind: types.Char, Length: max(1, p.size(maxCharBytes))}
	case p.acceptOne("CLOB", "NCLOB", "JSON", "TEXT") != "":
		return types.Of(types.Varchar)
	case p.acceptOne("RAW", "BLOB") != "":
		return types.Type{Kind: types.Raw, Length: p.size(maxTextBytes)}
	case p.accept("DATE"):
		return types.Of(types.Date)
	case p.accept("TIMESTAMP"):
		return p.timestampType()
	case p.accept("INTERVAL"):
		return p.intervalType()
	case word == "LONG" || word == "BFILE" || word == "XMLTYPE" || word == "VECTOR" || word == "ROWID" || word == "UROWID":
		p.unsupported("the data type "+word, "")
	}
	p.unexpected(invalidType, "invalid datatype", "NUMBER", "INTEGER", "VARCHAR2", "CHAR", "DATE", "TIMESTAMP",
		"BINARY_DOUBLE", "BINARY_FLOAT", "BOOLEAN", "INTERVAL")
	return types.Type{}
}

func (p *parser) numberSizes(t types.Type) types.Type {
	if !p.accept("(") {
		return t
	}
	if p.accept("*", ")") {
		return types.Of(types.Number)
	}
	if t.Precision = maxPrecision; !p.accept("*") {
		t.Precision = p.integer(1, maxPrecision, precisionOutOfRange, "the precision")
	}
	if p.accept(",") {
		t.Scale = p.integer(minScale, maxScale, scaleOutOfRange, "the scale")
	}
	p.expect(")")
	return t
}

// size reads a length in parentheses, and gives 0 if there is none.
func (p *parser) size(most int) int {
	if !p.accept("(") {
		return 0
	}
	size := p.integer(1, most, lengthTooLong, "the length")
	p.acceptOne("BYTE", "CHAR")
	p.expect(")")
	return size
}

func (p *parser) fieldPrecision() int {
	return p.integer(0, 9, fieldOutOfRange, "a datetime or interval precision")
}

func (p *parser) timestampType() types.Type {
	t := types.Of(types.Timestamp)
	if p.sees("(") {
		t.Scale = inParens(p, p.fieldPrecision)
	}
	// The session's zone is always UTC, so a local time is a plain timestamp.
	if !p.accept("WITH", "LOCAL", "TIME", "ZONE") && p.accept("WITH", "TIME", "ZONE") {
		t.Kind = types.TimestampTZ
	}
	return t
}

func (p *parser) intervalType() types.Type {
	start, from := p.start(), p.intervalUnit()
	p.expect("TO")
	switch to := p.intervalUnit(); {
	case from == "YEAR" && to == "MONTH":
		return types.Of(types.IntervalYM)
	case from != "DAY" || to != "SECOND":
		p.fail(sqlerr.At(p.from(start).At, invalidType, "an interval type is YEAR TO MONTH or DAY TO SECOND"))
	}
	return types.Of(types.IntervalDS)
}
