package trino

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	countDigits = 13 // A sum has room for 10^13 of its largest value. Past that, Trino fails; it does not round.
	limbBits    = 62
	limbs       = 3
)

func (s scope) aggregate(c plan.AggregateCall) (value, error) {
	args, err := s.exprs(c.Args)
	if err != nil {
		return value{}, err
	}
	count, distinct := value{class: integer, whole: countDigits}, ""
	if c.Distinct || c.Name == "APPROX_COUNT_DISTINCT" {
		distinct = "DISTINCT "
	}
	switch isSum := c.Name == "SUM" || c.Name == "AVG"; {
	case len(c.OrderBy) > 0:
	case c.Name == "COUNT" && len(args) == 0:
		return count.with("count(*)"), nil
	case c.Name == "COUNT" || c.Name == "APPROX_COUNT_DISTINCT":
		return count.with("count(%s%s)", distinct, args[0]), nil
	case c.Name == "MAX" && args[0].class == double: // Trino passes over NaN.
		return args[0].with("IF(bool_or(is_nan(%[1]s)), nan(), max(%[1]s))", args[0]), nil
	case c.Name == "MIN" || c.Name == "MAX":
		return args[0].with("%s(%s)", strings.ToLower(c.Name), args[0]), nil
	case isSum && args[0].isNumber():
		arg := asDecimal(args[0])
		sum, err := decimalType(arg.whole+countDigits, arg.scale)
		if c.Name == "AVG" { // Trino's own would round to the argument's scale.
			return newValue(decimalMean, "concat_ws(' ', CAST(count(%[1]s%[2]s) AS varchar), CAST(sum(%[1]s%[2]s) AS varchar))", distinct, arg), err
		}
		return sum.with("CAST(sum(%s%s) AS %s)", distinct, arg, sum.typeName()), err
	case isSum && c.Column.Typ.Kind == types.BinaryDouble && !c.Distinct:
		if c.Name == "AVG" {
			return value{sql: exactSum(args[0]), class: doubleMean}, nil
		}
		return value{sql: exactSum(args[0]), class: doubleSum}, nil
	}
	return value{}, source.Obstaclef("Trino's %s may give another answer", c.Name)
}

// exactSum adds doubles without rounding, since Trino's own sum depends on the order of the rows.
// Each is cut into whole multiples of 1, 2^-62 and 2^-124, which are added as decimals. The few
// that are too large or too small for that are listed. It gives the count, the three sums, and
// then those.
func exactSum(x value) string {
	const limb, smallest = float64(1 << limbBits), 0x1p-72 // The last bit of that is 2^-124.
	fits := fmt.Sprintf("abs(%[1]s) < %.17[2]E AND abs(%[1]s) >= %.17[3]E", x, limb, smallest)
	parts := []string{fmt.Sprintf("count(%s)", x)}
	rest := x.sql
	for range limbs {
		parts = append(parts, fmt.Sprintf("sum(CAST(CAST(IF(%s, truncate(%s), 0) AS bigint) AS decimal(19,0)))", fits, rest))
		rest = fmt.Sprintf("(%[1]s - truncate(%[1]s)) * %.17[2]E", rest, limb)
	}
	parts = append(parts, fmt.Sprintf("sum(IF(NOT is_finite(%[1]s), %[1]s))", x),
		fmt.Sprintf("array_join(array_agg(%[1]s) FILTER (WHERE IF(is_finite(%[1]s) AND NOT (%[2]s), sign(%[1]s), 0) <> 0), ' ')", x, fits))
	return "concat_ws(' ', CAST(" + strings.Join(parts, " AS varchar), CAST(") + " AS varchar))"
}

var errMalformed = errors.New("a value is not of the form that was asked for")

// finish returns the value of an aggregate from the count and the parts that Trino has sent.
func finish(c class, sent string) (types.Value, error) {
	counted, rest, _ := strings.Cut(sent, " ")
	count, err := strconv.ParseInt(counted, 10, 64)
	if err != nil || count == 0 {
		return types.Value{}, err
	}
	if c == decimalMean {
		sum, err := types.ParseDecimal(rest)
		return types.NewExact(types.Number, sum.Quo(types.NewDecimal(count, 0))), err
	}
	sum, err := addParts(strings.Fields(rest))
	if c == doubleMean {
		sum /= float64(count)
	}
	return types.NewDouble(sum), err
}

// addParts adds up what exactSum gives, and rounds once.
func addParts(parts []string) (float64, error) {
	const enoughBits = 2200 // From the last bit of the least double to a sum of the greatest.
	sum := new(big.Float).SetPrec(enoughBits)
	for i, part := range parts {
		if i < limbs {
			whole, ok := new(big.Int).SetString(part, 10)
			if !ok {
				return 0, errMalformed
			}
			sum.Add(sum, new(big.Float).SetMantExp(new(big.Float).SetInt(whole), -limbBits*i))
		} else if f, err := strconv.ParseFloat(part, 64); err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return f, err
		} else {
			sum.Add(sum, big.NewFloat(f))
		}
	}
	rounded, _ := sum.Float64()
	return rounded, nil
}
