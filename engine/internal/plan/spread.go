package plan

// The calls in which the optimizer computes a spread in two stages. HighSum and LowSum add their
// float, or the product of their two, and give the sum and what rounding left out of it.
const (
	HighSum = "HIGH_SUM"
	LowSum  = "LOW_SUM"
	// OfSums, after a spread's name, takes for parts of a group the count and each of the
	// SpreadSums: an exact one whole, and one of floats as its HighSum and its LowSum.
	OfSums = "_OF_SUMS"
)

// SpreadSums returns the factors of each sum from which a variance, a covariance or one of their
// kin is computed: x, y, xy, and for a correlation xx and yy. For another call it returns nil.
// Only rows with both x and y count, and an exact product is one factor.
func SpreadSums(call AggregateCall) [][]Expr {
	var x, y Expr
	switch call.Name {
	case "VARIANCE", "VAR_SAMP", "VAR_POP", "STDDEV", "STDDEV_SAMP", "STDDEV_POP":
		x, y = call.Args[0], call.Args[0]
	case "COVAR_SAMP", "COVAR_POP", "CORR":
		x, y = nullWith(call.Args[0], call.Args[1]), nullWith(call.Args[1], call.Args[0])
	default:
		return nil
	}
	product := func(a, b Expr) []Expr {
		if a.Type().Kind.IsFloat() {
			return []Expr{a, b}
		}
		return []Expr{Apply("*", a, b)}
	}
	sums := [][]Expr{{x}, {y}, product(x, y)}
	if call.Name == "CORR" {
		return append(sums, product(x, x), product(y, y))
	}
	return sums
}

// nullWith returns e where other is not NULL.
func nullWith(e, other Expr) Expr {
	return &Case{Whens: []When{{Condition: &IsNull{Arg: other}, Result: &Const{Typ: e.Type()}}}, Else: e, Typ: e.Type()}
}
