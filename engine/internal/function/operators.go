package function

import "github.com/lakebook/lakebook/engine/internal/function/datefmt"

func operators() []Declaration {
	return []Declaration{
		{Name: "+", Params: "a [, b]", resolve: signOr(pure(identity),
			takes(number, number).gives(number, exactly(addInts, decimalSum)),
			takes(float, float).gives(float, single(addFloats)),
			takes(double, double).gives(double, pure(addFloats)),
			takes(date, number).gives(date, addDays(1)),
			takes(number, date).gives(date, addDays(1).swapped()),
			takes(date, daySecond).gives(date, addSeconds(1)),
			takes(daySecond, date).gives(date, addSeconds(1).swapped()),
			takes(timestamp, daySecond).gives(timestamp, addSeconds(1)),
			takes(daySecond, timestamp).gives(timestamp, addSeconds(1).swapped()),
			takes(zoned, daySecond).gives(zoned, addSeconds(1)),
			takes(daySecond, zoned).gives(zoned, addSeconds(1).swapped()),
			takes(date, yearMonth).gives(date, addYearMonth(1)),
			takes(yearMonth, date).gives(date, addYearMonth(1).swapped()),
			takes(timestamp, yearMonth).gives(timestamp, addYearMonth(1)),
			takes(yearMonth, timestamp).gives(timestamp, addYearMonth(1).swapped()),
			takes(zoned, yearMonth).gives(zoned, addYearMonth(1)),
			takes(yearMonth, zoned).gives(zoned, addYearMonth(1).swapped()),
			takes(daySecond, daySecond).gives(daySecond, exactly(addInts, decimalSum).then(checkInterval)),
			takes(yearMonth, yearMonth).gives(yearMonth, exactly(addInts, decimalSum).then(checkInterval)),
		)},
		{Name: "-", Params: "a [, b]", resolve: signOr(pure(negate),
			takes(number, number).gives(number, exactly(subtractInts, decimalDifference)),
			takes(float, float).gives(float, single(subtractFloats)),
			takes(double, double).gives(double, pure(subtractFloats)),
			takes(date, number).gives(date, addDays(-1)),
			takes(date, date).gives(number, daysBetween),
			takes(timestamp, timestamp).gives(daySecond, exactly(subtractInts, decimalDifference)),
			takes(date, daySecond).gives(date, addSeconds(-1)),
			takes(timestamp, daySecond).gives(timestamp, addSeconds(-1)),
			takes(zoned, daySecond).gives(zoned, addSeconds(-1)),
			takes(date, yearMonth).gives(date, addYearMonth(-1)),
			takes(timestamp, yearMonth).gives(timestamp, addYearMonth(-1)),
			takes(zoned, yearMonth).gives(zoned, addYearMonth(-1)),
			takes(daySecond, daySecond).gives(daySecond, exactly(subtractInts, decimalDifference).then(checkInterval)),
			takes(yearMonth, yearMonth).gives(yearMonth, exactly(subtractInts, decimalDifference).then(checkInterval)),
		)},
		{Name: "*", Params: "a, b", forms: []form{
			takes(number, number).gives(number, exactly(multiplyInts, decimalProduct)),
			takes(float, float).gives(float, single(multiplyFloats)),
			takes(double, double).gives(double, pure(multiplyFloats)),
			takes(daySecond, number).gives(daySecond, exactly(multiplyInts, decimalProduct).then(checkInterval)),
			takes(number, daySecond).gives(daySecond, exactly(multiplyInts, decimalProduct).then(checkInterval)),
			takes(yearMonth, number).gives(yearMonth, exactly(multiplyInts, decimalProduct).then(checkInterval)),
			takes(number, yearMonth).gives(yearMonth, exactly(multiplyInts, decimalProduct).then(checkInterval)),
		}},
		{Name: "/", Params: "a, b", forms: []form{
			takes(number, number).gives(number, exactly(divideInts, decimalQuotient)),
			takes(float, float).gives(float, single(divideFloats)),
			takes(double, double).gives(double, pure(divideFloats)),
			takes(daySecond, number).gives(daySecond, exactly(divideInts, decimalQuotient).then(checkInterval)),
			takes(yearMonth, number).gives(yearMonth, exactly(divideInts, decimalQuotient).then(checkInterval)),
		}},
		{Name: "||", Params: "a, b, ...", handlesNull: true, forms: []form{takes(varchar).gives(varchar, concat)}},
		{Name: "LIKE", Params: "text, pattern [, escape]", forms: []form{takes(varchar, varchar, varchar).gives(boolean, like)}},
		{Name: "IS JSON", Params: "text", forms: []form{takes(varchar).gives(boolean, pure(isJSON))}},
		{Name: "AT_TIME_ZONE", Params: "datetime, zone", forms: []form{takes(zoned, varchar).gives(zoned, inZone(datefmt.Zone.At))}},
		{Name: "IS NAN", Params: "x", forms: []form{takes(double).gives(boolean, pure(isNaN))}},
		{Name: "IS INFINITE", Params: "x", forms: []form{takes(double).gives(boolean, pure(isInfinite))}},
	}
}

// signOr resolves + or -, which with one argument is a sign.
func signOr(sign maker, binary ...form) func(*request) error {
	return func(r *request) error {
		if len(r.Args) == 1 {
			return r.choose(signForms(sign)...)
		}
		return r.choose(binary...)
	}
}

// signForms are the forms of a function of one value that has a sign.
func signForms(make maker) []form {
	return []form{
		takes(number).gives(number, make), takes(float).gives(float, make), takes(double).gives(double, make),
		takes(daySecond).gives(daySecond, make), takes(yearMonth).gives(yearMonth, make),
	}
}
