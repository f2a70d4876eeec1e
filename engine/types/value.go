package types

import (
	"cmp"
	"strings"
)

// Value is one value, for constants, bounds and binds; rows travel in vectors. The zero
// Value is NULL. The kind says which of the other fields holds it.
type Value struct {
	Kind  Kind
	Exact Decimal
	Float float64
	Text  string
}

// NewInt returns n as a NUMBER.
func NewInt(n int64) Value { return NewExact(Number, NewDecimal(n, 0)) }

// NewExact returns a value of a kind that is held as a decimal.
func NewExact(kind Kind, d Decimal) Value { return Value{Kind: kind, Exact: d} }

// NewDouble returns f as a BINARY_DOUBLE.
func NewDouble(f float64) Value { return Value{Kind: BinaryDouble, Float: f} }

// NewText returns s as a VARCHAR2. As in Oracle, empty text is NULL.
func NewText(s string) Value {
	if s == "" {
		return Value{}
	}
	return Value{Kind: Varchar, Text: s}
}

// NewBool returns b as a BOOLEAN.
func NewBool(b bool) Value {
	if b {
		return NewExact(Boolean, NewDecimal(1, 0))
	}
	return Value{Kind: Boolean}
}

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.Kind == Null }

// IsTrue reports whether v is the BOOLEAN true.
func (v Value) IsTrue() bool { return v.Kind == Boolean && v.Exact.Sign() != 0 }

// Compare orders two values that are held the same way. NULL is above everything else.
func Compare(a, b Value) int {
	switch {
	case a.IsNull() || b.IsNull():
		return cmp.Compare(min(b.Kind, 1), min(a.Kind, 1))
	case a.Kind.IsFloat():
		return CompareFloats(a.Float, b.Float)
	case a.Kind.IsBytes():
		return strings.Compare(a.Text, b.Text)
	}
	return a.Exact.Cmp(b.Exact)
}

// CompareFloats orders floats as Oracle does: NaN equals itself, and is above infinity.
func CompareFloats(a, b float64) int {
	return cmp.Compare(-b, -a) // cmp puts NaN lowest, so compare the mirror images.
}
