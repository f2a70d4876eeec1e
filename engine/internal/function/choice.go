package function

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

func choiceFunctions() []Declaration {
	return []Declaration{
		{Name: "NVL", Params: "value, other", Class: SyntaxClass, Summary: "The value, or if it is NULL, the other.", Example: "NVL(NULL, 'none')"},
		{Name: "NVL2", Params: "value, present, absent", Class: SyntaxClass,
			Summary: "`present` if the value is not NULL, and otherwise `absent`.", Example: "NVL2('', 'yes', 'no')"},
		{Name: "COALESCE", Params: "value, value [, ...]", Class: SyntaxClass, Summary: "The first value that is not NULL.", Example: "COALESCE(NULL, 2, 3)"},
		{Name: "NULLIF", Params: "a, b", Class: SyntaxClass, Summary: "NULL if a equals b, and otherwise a.", Example: "NULLIF(0, 0)"},
		{Name: "DECODE", Params: "value, search, result [, ...] [, default]", Class: SyntaxClass,
			Summary: "The result after the first search that equals the value. Here NULL equals NULL.", Example: "DECODE(2, 1, 'one', 2, 'two', 'many')"},
		{Name: "LNNVL", Params: "condition", Class: SyntaxClass, Summary: "True if the condition is false or unknown.", Example: "LNNVL(1 = NULL)"},
		{Name: "NANVL", Params: "x, other", handlesNull: true, Summary: "x, or if it is NaN, the other.", Example: "NANVL(BINARY_DOUBLE_NAN, 0)",
			forms: []form{
				takes(number, number).gives(number, pure(identity)),
				takes(float, float).gives(float, pure(replaceNaN)),
				takes(double, double).gives(double, pure(replaceNaN)),
			}},
		{Name: "GREATEST", Params: "value [, ...]", resolve: resolveExtreme(1),
			Summary: "The greatest value, or NULL if any is. The first decides whether they compare as text.", Example: "GREATEST(1, '3.925', 2.4)"},
		{Name: "LEAST", Params: "value [, ...]", resolve: resolveExtreme(-1), Summary: "The least value, in the same way.", Example: "LEAST('b', 'a', 'c')"},
	}
}

func replaceNaN(args columns, rows int, out *vector.Vector) error {
	results := out.MakeFloats(rows)
	out.InheritNulls(args[0])
	for i, x := range args[0].Floats {
		if results[i] = x; math.IsNaN(x) {
			if results[i] = args[1].Floats[i]; isNull(args[1], i) {
				out.NullFlags()[i] = true
			}
		}
	}
	return nil
}

// resolveExtreme resolves GREATEST, or with a direction of -1, LEAST.
func resolveExtreme(direction int) func(*request) error {
	return func(r *request) error {
		result := r.Args[0]
		for _, arg := range r.Args[1:] {
			if common, err := CommonType(result, arg); err == nil {
				result = common
			} else if conversionCost(arg.Kind, result.Kind) == impossible {
				return err
			} else {
				result = finest(result.Kind)
			}
		}
		args := make([]types.Type, len(r.Args))
		for i := range args {
			args[i] = result
		}
		r.settle(args, result, extreme(direction))
		return nil
	}
}

func extreme(direction int) maker {
	return func(r *request) Kernel {
		var scratch vector.Vector
		return func(args columns, rows int, out *vector.Vector) error {
			if !r.NoFastPaths && (extremeInts(args, rows, direction, out, &scratch) || extremeFloats(args, rows, direction, out)) {
				out.InheritNulls(args...)
				return nil
			}
			return eachRow(args, rows, out, vector.FormOf(r.scalar.Result.Kind), func(i int) error {
				best := args[0]
				for _, arg := range args[1:] {
					if vector.Compare(arg, i, best, i)*direction > 0 {
						best = arg
					}
				}
				out.AppendRow(best, i)
				return nil
			})
		}
	}
}

func extremeInts(args columns, rows, direction int, out, scratch *vector.Vector) bool {
	scale := 0
	for _, arg := range args {
		scale = max(scale, arg.Scale)
	}
	for n, arg := range args {
		if arg = arg.AtScale(scale, scratch); arg == nil {
			return false
		}
		if n == 0 {
			copy(out.MakeInts(rows, scale), arg.Ints)
			continue
		}
		for i, x := range arg.Ints {
			if direction > 0 {
				out.Ints[i] = max(out.Ints[i], x)
			} else {
				out.Ints[i] = min(out.Ints[i], x)
			}
		}
	}
	return true
}

func extremeFloats(args columns, rows, direction int, out *vector.Vector) bool {
	if args[0].Form != vector.Floats {
		return false
	}
	results := out.MakeFloats(rows)
	copy(results, args[0].Floats)
	for _, arg := range args[1:] {
		for i, x := range arg.Floats {
			switch best := results[i]; {
			case direction > 0: // NaN is the greatest, as it is to max.
				results[i] = max(best, x)
			case math.IsNaN(best):
				results[i] = x
			case !math.IsNaN(x):
				results[i] = min(best, x)
			}
		}
	}
	return true
}
