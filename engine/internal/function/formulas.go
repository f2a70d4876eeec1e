package function

// formulaAggregates are the aggregates that the binder writes in terms of others.
func formulaAggregates() []Declaration {
	const (
		x = "NVL2(:1, :2, NULL)" // A regression sees only the pairs that have both values.
		y = "NVL2(:2, :1, NULL)"
	)
	regression := func(name, formula, summary string) Declaration {
		return Declaration{Name: name, Params: "y, x", Formula: formula, Summary: summary, Example: "ROUND(" + name + "(n * n, n), 3)"}
	}
	collected := func(open, one, close string) string {
		members := "LISTAGG(SUBSTR(" + one + ", 2, LENGTH(" + one + ") - 2), ',')"
		return "JSON_QUERY(NVL2(NULLIF(COUNT(" + one + "), 0), '" + open + "' || " + members + " || '" + close + "', NULL), '$')"
	}
	return []Declaration{
		regression("REGR_SLOPE", "COVAR_POP(:1, :2) / NULLIF(VAR_POP("+x+"), 0)", "The slope of the least-squares line."),
		regression("REGR_INTERCEPT", "REGR_AVGY(:1, :2) - REGR_SLOPE(:1, :2) * REGR_AVGX(:1, :2)", "The y at which that line has an x of 0."),
		regression("REGR_R2", "NVL2(REGR_SLOPE(:1, :2), NVL(POWER(CORR(:1, :2), 2), 1), NULL)", "The share of y's variance that the line explains."),
		regression("REGR_COUNT", "COUNT("+x+")", "The number of pairs with no NULL, which are the ones that count here."),
		regression("REGR_AVGX", "AVG("+x+")", "The mean of x."),
		regression("REGR_AVGY", "AVG("+y+")", "The mean of y."),
		regression("REGR_SXX", "REGR_COUNT(:1, :2) * VAR_POP("+x+")", "The sum of the squares of x's deviations."),
		regression("REGR_SYY", "REGR_COUNT(:1, :2) * VAR_POP("+y+")", "The sum of the squares of y's deviations."),
		regression("REGR_SXY", "REGR_COUNT(:1, :2) * COVAR_POP(:1, :2)", "The sum of the products of the deviations."),
		{Name: "APPROX_MEDIAN", Params: "value", Formula: "MEDIAN(:1)", Summary: "MEDIAN, which is exact.", Example: "APPROX_MEDIAN(n)"},
		{Name: "APPROX_PERCENTILE", Params: "fraction", Syntax: "APPROX_PERCENTILE(fraction) WITHIN GROUP (ORDER BY value)",
			Formula: "PERCENTILE_DISC(:1)", Summary: "PERCENTILE_DISC, which is exact.", Example: "APPROX_PERCENTILE(0.5) WITHIN GROUP (ORDER BY n)"},
		{Name: "BOOLEAN_AND_AGG", Aliases: "EVERY", Params: "condition", Formula: "MIN(TO_BOOLEAN(:1))", Summary: "Whether all are true.", Example: "BOOLEAN_AND_AGG(n > 1)"},
		{Name: "BOOLEAN_OR_AGG", Params: "condition", Formula: "MAX(TO_BOOLEAN(:1))", Summary: "Whether any is true.", Example: "BOOLEAN_OR_AGG(n > 1)"},
		{Name: "JSON_ARRAYAGG", Params: "value", Syntax: "JSON_ARRAYAGG(value [ORDER BY ...] [NULL ON NULL])",
			Formula: collected("[", "JSON_ARRAY(:1)", "]"), Summary: "A JSON array of the values.", Example: "JSON_ARRAYAGG(n ORDER BY n DESC)"},
		{Name: "JSON_OBJECTAGG", Params: "key, value", Syntax: "JSON_OBJECTAGG(key VALUE value [ABSENT ON NULL])",
			Formula: collected("{", "JSON_OBJECT(:1 VALUE :2)", "}"), Summary: "A JSON object of the pairs.", Example: "JSON_OBJECTAGG('k' || n VALUE s)"},
	}
}
