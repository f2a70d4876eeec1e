package trino

import (
	"math"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/types"
)

func TestLiteralsKeepTheirValues(t *testing.T) {
	for want, constant := range map[string]types.Value{
		"BIGINT '-1200'":                            types.NewInt(-1200),
		"CAST('0.005' AS decimal(3,3))":             types.NewExact(types.Number, types.NewDecimal(50, 4)),
		"DOUBLE '-Infinity'":                        types.NewDouble(math.Inf(-1)),
		"DOUBLE '5E-324'":                           types.NewDouble(5e-324),
		"''') OR true --'":                          types.NewText("') OR true --"),
		"TIMESTAMP '1969-12-31 23:59:59.999999999'": types.NewExact(types.Timestamp, types.NewDecimal(-1, 9)),
	} {
		if got, err := literal(constant, constant.Kind); got.sql != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestArithmeticIsWideEnoughOrRefused(t *testing.T) {
	small, long := value{sql: "s", class: integer, whole: 9}, value{sql: "l", class: integer, whole: 19}
	for _, test := range []struct {
		a, b value
		want string
	}{
		{small, small, "(s * s)"},
		{long, long, "CAST(CAST(l AS decimal(19,0)) * CAST(l AS decimal(19,0)) AS decimal(38,0))"},
		{long, value{sql: "d", class: decimal, whole: 18, scale: 2}, ""},
	} {
		if got, err := arithmetic(test.a, "*", test.b); (err != nil) != (test.want == "") || err == nil && got.sql != test.want {
			t.Errorf("got %s, %v; want %q", got, err, test.want)
		}
	}
}

func TestPartsOfASumAreRoundedOnce(t *testing.T) {
	for parts, want := range map[string]float64{
		"1 2305843009213693952 0":      1.5,
		"9007199254740993 0 1":         1<<53 + 2, // The last limb breaks the tie.
		"0 0 0 1.0E300 1.0E-30 -1E300": 1e-30,
		"5 0 0 -Infinity 1.0E300":      math.Inf(-1),
	} {
		if got, err := addParts(strings.Fields(parts)); got != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", parts, got, err, want)
		}
	}
}
