package parquet

import "github.com/lakebook/lakebook/engine/types"

// The physical types.
const (
	booleanType = iota
	int32Type
	int64Type
	int96Type
	floatType
	doubleType
	byteArrayType
	fixedType
)

// meaning is what a logical type says of a physical one.
type meaning uint8

const (
	unannotated meaning = iota
	text
	opaque
	signed
	unsigned
	decimal
	date
	timeOfDay
	timestamp
	uuid
	float16
	list
	dictionary // A map.
)

type annotation struct {
	meaning   meaning
	precision int // Digits of a number.
	scale     int // Decimals of a number, or of a time's seconds.
}

// valueType is the type of a leaf.
type valueType struct {
	physical int
	width    int // The bytes of a plain value; 0 for booleans and byte arrays.
	annotation
}

func parseLogicalType(t *thrift) (a annotation) {
	for id := range t.fields() {
		switch id {
		case 1, 4, 12: // String, enum, JSON.
			a.meaning = text
		case 2:
			a.meaning = dictionary
		case 3:
			a.meaning = list
		case 5:
			a = parseDecimalType(t)
		case 6:
			a.meaning = date
		case 7:
			a = annotation{meaning: timeOfDay, scale: parseTimeUnit(t)}
		case 8:
			a = annotation{meaning: timestamp, scale: parseTimeUnit(t)}
		case 10:
			a = parseIntegerType(t)
		case 14:
			a.meaning = uuid
		case 15:
			a.meaning = float16
		default:
			a.meaning = opaque
		}
	}
	return a
}

func parseDecimalType(t *thrift) annotation {
	a := annotation{meaning: decimal}
	for id := range t.fields() {
		switch id {
		case 1:
			a.scale = t.int()
		case 2:
			a.precision = t.int()
		}
	}
	return a
}

func parseTimeUnit(t *thrift) (decimals int) {
	for id := range t.fields() {
		if id == 2 {
			for unit := range t.fields() {
				decimals = 3 * unit
			}
		}
	}
	if decimals < 3 || decimals > 9 {
		t.fail()
	}
	return decimals
}

func parseIntegerType(t *thrift) annotation {
	bits, isSigned := 0, true
	for id := range t.fields() {
		switch id {
		case 1:
			bits = t.int()
		case 2:
			isSigned = t.bool()
		}
	}
	return integerType(bits, isSigned)
}

func integerType(bits int, isSigned bool) annotation {
	a := annotation{meaning: signed, precision: 19}
	if !isSigned {
		a = annotation{meaning: unsigned, precision: 20}
	}
	switch bits {
	case 8:
		a.precision = 3
	case 16:
		a.precision = 5
	case 32:
		a.precision = 10
	}
	return a
}

// convertedType reads the annotations that older writers give.
func convertedType(converted int, sizes annotation) annotation {
	switch converted {
	case 0, 4, 19:
		return annotation{meaning: text}
	case 1, 2:
		return annotation{meaning: dictionary}
	case 3:
		return annotation{meaning: list}
	case 5:
		return annotation{decimal, sizes.precision, sizes.scale}
	case 6:
		return annotation{meaning: date}
	case 7, 8:
		return annotation{meaning: timeOfDay, scale: 3 * (converted - 6)}
	case 9, 10:
		return annotation{meaning: timestamp, scale: 3 * (converted - 8)}
	case 11, 12, 13, 14, 15, 16, 17, 18:
		return integerType(8<<((converted-11)%4), converted >= 15)
	case 20, 21:
		return annotation{meaning: opaque}
	}
	return annotation{}
}

// settle fills in a leaf's width, and replaces an annotation that its physical type cannot
// have with the one that it has by default. It reports whether the type is sound.
func (v *valueType) settle() bool {
	const mostDecimals = 127
	fits, fallback := false, annotation{}
	switch m := v.meaning; v.physical {
	case booleanType:
		v.width = 0
	case int32Type:
		v.width, fallback = 4, integerType(32, true)
		fits = m == signed || m == unsigned || m == decimal || m == date || m == timeOfDay
	case int64Type:
		v.width, fallback = 8, integerType(64, true)
		fits = m == signed || m == unsigned || m == decimal || m == timestamp || m == timeOfDay
	case int96Type:
		v.width, fallback = 12, annotation{meaning: timestamp, scale: 9}
	case floatType:
		v.width = 4
	case doubleType:
		v.width = 8
	case byteArrayType:
		v.width, fallback = 0, annotation{meaning: text}
		fits = m == opaque || m == decimal
	case fixedType:
		fallback = annotation{meaning: opaque}
		fits = m == text || m == decimal || m == uuid && v.width == 16 || m == float16 && v.width == 2
	default:
		return false
	}
	if !fits {
		v.annotation = fallback
	}
	return v.scale >= 0 && v.scale <= mostDecimals && (v.physical != fixedType || v.width > 0 && v.width < 1<<28)
}

func (v *valueType) kind() types.Kind { return v.sqlType().Kind }

func (v *valueType) sqlType() types.Type {
	const mostDigits = 38
	switch v.meaning {
	case text:
		return types.Of(types.Varchar)
	case opaque:
		return types.Type{Kind: types.Raw, Length: v.width}
	case signed, unsigned, decimal:
		if v.precision < 1 || v.precision > mostDigits {
			return types.Of(types.Number)
		}
		return types.Type{Kind: types.Number, Precision: v.precision, Scale: v.scale}
	case date:
		return types.Of(types.Date)
	case timeOfDay:
		return types.Type{Kind: types.Varchar, Length: 20}
	case timestamp:
		return types.Type{Kind: types.Timestamp, Scale: v.scale}
	case uuid:
		return types.Type{Kind: types.Varchar, Length: 36}
	}
	switch v.physical {
	case booleanType:
		return types.Of(types.Boolean)
	case doubleType:
		return types.Of(types.BinaryDouble)
	}
	return types.Of(types.BinaryFloat)
}
