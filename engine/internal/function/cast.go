package function

import (
	"math"
	"strconv"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// converterNames holds the function that a plan shows for an implicit conversion to each kind.
var converterNames = [...]string{
	boolean: "TO_BOOLEAN", number: "TO_NUMBER", float: "TO_BINARY_FLOAT", double: "TO_BINARY_DOUBLE",
	varchar: "TO_CHAR", types.Char: "TO_CHAR", raw: "HEXTORAW", date: "TO_DATE", timestamp: "TO_TIMESTAMP",
	zoned: "TO_TIMESTAMP_TZ", yearMonth: "TO_YMINTERVAL", daySecond: "TO_DSINTERVAL",
}

// Convert returns the implicit conversion between two types, or nil if values of the one already
// are values of the other. It ignores sizes. A TIMESTAMP WITH TIME ZONE becomes a TIMESTAMP in UTC.
func (e Env) Convert(from, to types.Type) (*Scalar, error) {
	if from.Kind == zoned && to.Kind == timestamp {
		return InUTC(from), nil
	}
	make, err := converter(from.Kind, to.Kind)
	if make == nil {
		return nil, err
	}
	return e.conversion(converterNames[to.Kind], from, finest(to.Kind), make), nil
}

// Assign returns the conversion that stores a value in a column, or nil if there is nothing to
// do. It rounds numbers and timestamps, pads CHAR, and refuses a value that is too large.
func (e Env) Assign(from, to types.Type, column string) (*Scalar, error) {
	make, err := converter(from.Kind, to.Kind)
	if make = sequence(make, fitter(to, column)); make == nil || err != nil {
		return nil, err
	}
	return e.conversion("ASSIGN", from, to, make), nil
}

// Unpadded returns the function through which two CHAR values are compared, since their trailing
// blanks do not count.
func Unpadded(t types.Type) *Scalar {
	return Env{}.conversion("UNPADDED", t, types.Of(varchar), pure(unpad))
}

// InUTC returns the function through which values with time zones are compared.
func InUTC(t types.Type) *Scalar {
	return Env{}.conversion("SYS_EXTRACT_UTC", t, finest(timestamp), pure(inUTC))
}

func (e Env) conversion(name string, from, to types.Type, make maker) *Scalar {
	r := &request{Env: e, Call: Call{Name: name, Args: []types.Type{from}}, scalar: Scalar{Name: name, Strict: true}}
	r.settle(r.Args, to, make)
	return &r.scalar
}

// sequence is then, for makers that may be nil.
func sequence(first, second maker) maker {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return first.then(second)
}

// converter returns the maker of a conversion between kinds, or nil if none is needed.
func converter(from, to types.Kind) (maker, error) {
	switch {
	case from == to, to == types.Null, from.IsText() && to.IsText(), from == boolean && to == number,
		from == float && to == double, from.IsDatetime() && to.IsDatetime() && from < to:
		return nil, nil
	case from == types.Null:
		return constant(func(*request) types.Value { return types.Value{} }), nil
	case from.IsText():
		return parser(to), nil
	case to.IsText():
		return formatter, nil
	case to == double && (from == number || from == boolean):
		return pure(exactToFloat), nil
	case to == float && (from == number || from == boolean):
		return single(exactToFloat), nil
	case from == double && to == float:
		return single(identity), nil
	case from.IsFloat() && to == number:
		return floatToNumber, nil
	case from.IsNumeric() && to == boolean:
		return pure(isNonZero), nil
	case from == timestamp && to == date:
		return pure(dropFraction), nil
	case from == zoned && to == timestamp:
		return pure(onLocalClock), nil
	case from == zoned && to == date:
		return pure(onLocalClock).then(pure(dropFraction)), nil
	}
	return nil, inconsistent(to, from)
}

func exactToFloat(args columns, rows int, out *vector.Vector) error {
	v, results := args[0], out.MakeFloats(rows)
	out.InheritNulls(v)
	if v.Form == vector.Ints {
		var sizes uint64
		unit := math.Pow10(v.Scale)
		for i, n := range v.Ints {
			results[i] = float64(n) / unit
			sizes |= size(n)
		}
		if v.Scale == 0 || sizes < 1<<53 { // Otherwise there were two roundings.
			return nil
		}
	}
	for i := range results {
		results[i] = v.Decimal(i).Float64()
	}
	return nil
}

func floatAsNumber(f float64) (types.Decimal, error) {
	d, err := types.DecimalFromFloat(f)
	switch {
	case math.IsNaN(f):
		return d, sqlerr.New(sqlerr.InvalidNumber, "NaN cannot be a NUMBER").WithHint("Replace it first, as in NANVL(x, NULL).")
	case err != nil:
		return d, overflow()
	}
	return d, nil
}

// floatToNumber makes the kernel that gives the shortest decimal that reads back as each float.
func floatToNumber(r *request) Kernel {
	return func(args columns, rows int, out *vector.Vector) error {
		return eachRow(args, rows, out, vector.Ints, func(i int) error {
			f := args[0].Floats[i]
			if r.Args[0].Kind == float {
				var buffer [32]byte
				f, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], f, 'e', -1, 32)), 64)
			}
			// Most columns have a fixed number of decimals, which the earlier rows have shown.
			unit := math.Pow10(out.Scale)
			if n := math.RoundToEven(f * unit); math.Abs(n) < 1e15 && n/unit == f && !r.NoFastPaths {
				out.AppendInt(int64(n), out.Scale)
				return nil
			}
			d, err := floatAsNumber(f)
			out.AppendDecimal(d)
			return err
		})
	}
}

func isNonZero(args columns, rows int, out *vector.Vector) error {
	v, results := args[0], out.MakeInts(rows, 0)
	for i := range results {
		results[i] = int64(mem.Bit(v.Form == vector.Floats && v.Floats[i] != 0 || v.Form != vector.Floats && v.Decimal(i).Sign() != 0))
	}
	out.InheritNulls(v)
	return nil
}

func dropFraction(args columns, _ int, out *vector.Vector) error {
	floorSeconds(args[0], out)
	return nil
}

func inUTC(args columns, _ int, out *vector.Vector) error {
	return down.exact(args[0], types.NanoScale, out)
}

func onLocalClock(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		m := momentAt(args[0], i)
		appendMoment(out, types.Moment{Seconds: m.Local(), Nanos: m.Nanos})
		return nil
	})
}
