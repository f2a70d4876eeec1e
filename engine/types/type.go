// Package types holds Oracle's data types and single values of them.
//
// Three representations serve every type. Numbers, booleans, points in time and intervals
// are exact decimals, so they are compared, hashed, sorted and stored by the same code.
// The binary floats are float64, and the rest are bytes.
package types

import "fmt"

// Kind is a data type without its sizes. Databases store these numbers: add only at the end.
type Kind uint8

// The kinds, with what the exact ones count.
const (
	Null    Kind = iota // The type of a bare NULL, and the kind of every NULL value.
	Boolean             // 0 or 1.
	Number
	BinaryFloat // A float64 that holds a float32's value.
	BinaryDouble
	Varchar
	Char
	Raw
	Date        // Whole seconds since 1970, in the proleptic Gregorian calendar.
	Timestamp   // Seconds since 1970, with up to nine decimals.
	TimestampTZ // As Timestamp, in UTC, with the offset in the decimals after the ninth.
	IntervalYM  // Months.
	IntervalDS  // Seconds, with up to nine decimals.
)

var kindNames = [...]string{
	"NULL", "BOOLEAN", "NUMBER", "BINARY_FLOAT", "BINARY_DOUBLE", "VARCHAR2", "CHAR", "RAW", "DATE",
	"TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "INTERVAL YEAR TO MONTH", "INTERVAL DAY TO SECOND",
}

func (k Kind) String() string { return kindNames[k] }

// IsFloat reports whether values of the kind are held as float64.
func (k Kind) IsFloat() bool { return k == BinaryFloat || k == BinaryDouble }

// IsBytes reports whether values of the kind are held as bytes.
func (k Kind) IsBytes() bool { return k.IsText() || k == Raw }

// IsText reports whether the kind is VARCHAR2 or CHAR.
func (k Kind) IsText() bool { return k == Varchar || k == Char }

// IsNumeric reports whether the kind is NUMBER or a binary float.
func (k Kind) IsNumeric() bool { return k == Number || k.IsFloat() }

// IsDatetime reports whether the kind is a point in time.
func (k Kind) IsDatetime() bool { return k == Date || k == Timestamp || k == TimestampTZ }

// IsInterval reports whether the kind is a length of time.
func (k Kind) IsInterval() bool { return k == IntervalYM || k == IntervalDS }

// Type is a kind with its declared sizes. They bound values; they do not say how a
// particular vector holds them.
type Type struct {
	Kind      Kind
	Precision int `json:",omitempty"` // Digits of a NUMBER; 0 for an unconstrained one.
	Scale     int `json:",omitempty"` // Decimals of a NUMBER with a precision, or of a timestamp's seconds.
	Length    int `json:",omitempty"` // Of text or RAW; 0 when unknown.
}

// Of returns the kind's type when no size is declared.
func Of(kind Kind) Type {
	if kind == Timestamp || kind == TimestampTZ {
		return Type{Kind: kind, Scale: 6}
	}
	return Type{Kind: kind}
}

// String spells the type as DDL does.
func (t Type) String() string {
	switch {
	case t.Kind == Number && t.Precision > 0 && t.Scale != 0:
		return fmt.Sprintf("NUMBER(%d,%d)", t.Precision, t.Scale)
	case t.Kind == Number && t.Precision > 0:
		return fmt.Sprintf("NUMBER(%d)", t.Precision)
	case t.Kind.IsBytes() && t.Length > 0:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Length)
	case t.Kind == Timestamp:
		return fmt.Sprintf("TIMESTAMP(%d)", t.Scale)
	case t.Kind == TimestampTZ:
		return fmt.Sprintf("TIMESTAMP(%d) WITH TIME ZONE", t.Scale)
	}
	return t.Kind.String()
}
