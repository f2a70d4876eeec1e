package function

import (
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// The costs of implicit conversions, which rank a function's forms.
const (
	widens        = 1
	changesZone   = 2
	narrows       = 5
	readsNumber   = 10
	readsAnything = 14
	writesText    = 20
	impossible    = 1 << 20
)

func conversionCost(from, to types.Kind) int {
	switch {
	case from == to || from == types.Null || to == anything || from.IsText() && to.IsText():
		return 0
	case from.IsText() && to == number:
		return readsNumber
	case from.IsText():
		return readsAnything
	case to.IsText():
		return writesText
	case from.IsNumeric() && to.IsNumeric() && from < to:
		return widens * int(to-from)
	case from.IsFloat() && to == number, from == boolean && to == number, from == number && to == boolean:
		return narrows
	case from.IsDatetime() && to.IsDatetime() && from < to:
		return widens * int(to-from)
	case from == zoned && to == timestamp:
		return changesZone
	case from.IsDatetime() && to == date:
		return narrows
	}
	return impossible
}

func inconsistent(want, got types.Kind) error {
	return sqlerr.New(sqlerr.InconsistentTypes, "inconsistent datatypes: expected %s got %s", want, got)
}

// CommonType returns the type that holds the values of two branches of a CASE or a UNION. They
// must be of one family: numbers, text or datetimes.
func CommonType(a, b types.Type) (types.Type, error) {
	switch {
	case a == b || b.Kind == types.Null:
		return a, nil
	case a.Kind == types.Null:
		return b, nil
	case a.Kind.IsNumeric() && b.Kind.IsNumeric():
		return types.Of(max(a.Kind, b.Kind)), nil
	case a.Kind.IsDatetime() && b.Kind.IsDatetime():
		return types.Type{Kind: max(a.Kind, b.Kind), Scale: max(a.Scale, b.Scale)}, nil
	case a.Kind != b.Kind && (!a.Kind.IsText() || !b.Kind.IsText()):
		return types.Type{}, inconsistent(a.Kind, b.Kind)
	}
	common := types.Type{Kind: a.Kind}
	if a.Kind.IsText() {
		common.Kind = varchar
	}
	if a.Length > 0 && b.Length > 0 {
		common.Length = max(a.Length, b.Length)
	}
	return common, nil
}

// ComparisonType returns the type to which Convert must bring two values to compare them. Text
// gives way to any other type. A TIMESTAMP WITH TIME ZONE is compared as a TIMESTAMP in UTC.
func ComparisonType(a, b types.Type) (types.Type, error) {
	for range 2 {
		if a.Kind.IsText() && !b.Kind.IsText() && b.Kind != types.Null || a.Kind == boolean && b.Kind == number {
			a = finest(b.Kind)
		}
		a, b = b, a
	}
	common, err := CommonType(a, b)
	if common.Kind == zoned {
		common.Kind = timestamp
	}
	return common, err
}
