package function

import "github.com/lakebook/lakebook/engine/types"

// The executor runs these by name. Here they have only their types and help.

func aggregateFunctions() []Declaration {
	same := func(params []types.Kind, kinds ...types.Kind) (forms []form) {
		for _, kind := range kinds {
			forms = append(forms, takes(append(params[:len(params):len(params)], kind)...).gives(kind, nil))
		}
		return forms
	}
	var (
		counted      = []form{takes(anything).gives(number, nil)}
		picked       = []form{takes(anything).gives(anything, nil)}
		spread       = same(nil, number, double)
		summed       = same(nil, number, double, daySecond, yearMonth)
		interpolated = []types.Kind{number, double, date, timestamp, daySecond}
		paired       = []form{takes(number, number).gives(number, nil), takes(double, double).gives(double, nil)}
	)
	return classified(AggregateClass, []Declaration{
		{Name: "COUNT", Params: "[value]", Syntax: "COUNT(* | [DISTINCT] value)", forms: counted,
			Summary: "The number of rows, or of values that are not NULL.", Example: "COUNT(DISTINCT s)"},
		{Name: "APPROX_COUNT_DISTINCT", Params: "value", forms: counted,
			Summary: "The number of distinct values. It is exact, as COUNT(DISTINCT value) is.", Example: "APPROX_COUNT_DISTINCT(s)"},
		{Name: "SUM", Params: "value", forms: summed, Summary: "The total. Like every aggregate, it skips NULLs.", Example: "SUM(n)"},
		{Name: "AVG", Params: "value", forms: summed, Summary: "The mean.", Example: "AVG(n)"},
		{Name: "MIN", Params: "value", forms: picked, Summary: "The least value.", Example: "MIN(s)"},
		{Name: "MAX", Params: "value", forms: picked, Summary: "The greatest value.", Example: "MAX(n) KEEP (DENSE_RANK FIRST ORDER BY s)"},
		{Name: "ANY_VALUE", Params: "value", forms: picked, Summary: "One of the group's values.", Example: "ANY_VALUE(s)"},
		{Name: "STATS_MODE", Params: "value", forms: picked, Summary: "The most frequent value.", Example: "STATS_MODE(s)"},
		{Name: "MEDIAN", Params: "value", forms: same(nil, interpolated...), Summary: "The middle value, or the mean of the middle two.", Example: "MEDIAN(n)"},
		{Name: "PERCENTILE_CONT", Params: "fraction, value", Syntax: "PERCENTILE_CONT(fraction) WITHIN GROUP (ORDER BY value)",
			forms:   same([]types.Kind{number}, interpolated...),
			Summary: "The value at a fraction of the order, interpolated.", Example: "PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY n)"},
		{Name: "PERCENTILE_DISC", Params: "fraction, value", Syntax: "PERCENTILE_DISC(fraction) WITHIN GROUP (ORDER BY value)",
			resolve: resolveDiscretePercentile,
			Summary: "The first value at or beyond a fraction of the order.", Example: "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY n)"},
		{Name: "LISTAGG", Params: "text [, separator]", Syntax: "LISTAGG([DISTINCT] text [, separator]) [WITHIN GROUP (ORDER BY ...)]",
			forms:   []form{takes(varchar, varchar).gives(varchar, nil)},
			Summary: "The values joined into one text.", Example: "LISTAGG(s, ',') WITHIN GROUP (ORDER BY n)"},
		{Name: "STDDEV", Params: "value", forms: spread, Summary: "The sample standard deviation, and 0 for one row.", Example: "ROUND(STDDEV(n), 3)"},
		{Name: "STDDEV_SAMP", Params: "value", forms: spread, Summary: "The sample standard deviation, and NULL for one row.", Example: "ROUND(STDDEV_SAMP(n), 3)"},
		{Name: "STDDEV_POP", Params: "value", forms: spread, Summary: "The population standard deviation.", Example: "ROUND(STDDEV_POP(n), 3)"},
		{Name: "VARIANCE", Params: "value", forms: spread, Summary: "The sample variance, and 0 for one row.", Example: "ROUND(VARIANCE(n), 3)"},
		{Name: "VAR_SAMP", Params: "value", forms: spread, Summary: "The sample variance, and NULL for one row.", Example: "ROUND(VAR_SAMP(n), 3)"},
		{Name: "VAR_POP", Params: "value", forms: spread, Summary: "The population variance.", Example: "ROUND(VAR_POP(n), 3)"},
		{Name: "CORR", Params: "y, x", forms: paired, Summary: "Pearson's correlation coefficient.", Example: "ROUND(CORR(n * n, n), 3)"},
		{Name: "COVAR_SAMP", Params: "y, x", forms: paired, Summary: "The sample covariance.", Example: "ROUND(COVAR_SAMP(n * n, n), 3)"},
		{Name: "COVAR_POP", Params: "y, x", forms: paired, Summary: "The population covariance.", Example: "ROUND(COVAR_POP(n * n, n), 3)"},
		{Name: "GROUPING", Params: "key", Class: SyntaxClass, Summary: "1 in a row that totals over the key, in ROLLUP, CUBE or GROUPING SETS, and otherwise 0."},
		{Name: "GROUP_ID", Class: SyntaxClass, Summary: "How many earlier grouping sets are the same as this row's."},
		{Name: "GROUPING_ID", Params: "key, ...", Class: SyntaxClass, Summary: "The GROUPING of each key, as the bits of one number."},
	})
}

func resolveDiscretePercentile(r *request) error {
	r.settle([]types.Type{types.Of(number), r.Args[1]}, r.Args[1], nil)
	return nil
}

func analyticFunctions() []Declaration {
	ranked, picked := []form{takes(number).gives(number, nil)}, []form{takes(anything, number).gives(anything, nil)}
	return classified(AnalyticClass, []Declaration{
		{Name: "ROW_NUMBER", forms: ranked, Summary: "The row's place in its partition, from 1.", Example: "ROW_NUMBER() OVER (ORDER BY n)"},
		{Name: "RANK", forms: ranked, Summary: "The row's place, shared by ties, with gaps after them. As an aggregate, `RANK(value, ...) WITHIN GROUP (ORDER BY key, ...)` is the place that such a row would have; so too the three below.", Example: "RANK() OVER (ORDER BY s)"},
		{Name: "DENSE_RANK", forms: ranked, Summary: "The row's place, shared by ties, with no gaps.", Example: "DENSE_RANK() OVER (ORDER BY s)"},
		{Name: "PERCENT_RANK", forms: ranked, Summary: "(RANK - 1) / (rows - 1).", Example: "ROUND(PERCENT_RANK() OVER (ORDER BY n), 2)"},
		{Name: "CUME_DIST", forms: ranked, Summary: "The fraction of rows up to this one and its ties.", Example: "CUME_DIST() OVER (ORDER BY s)"},
		{Name: "NTILE", Params: "buckets", forms: ranked, Summary: "The row's bucket, of so many of nearly equal size.", Example: "NTILE(2) OVER (ORDER BY n)"},
		{Name: "LAG", Params: "value [, offset [, default]]", resolve: resolveNeighbour,
			Summary: "The value in an earlier row. Takes IGNORE NULLS, as do the four below.", Example: "LAG(n) OVER (ORDER BY n)"},
		{Name: "LEAD", Params: "value [, offset [, default]]", resolve: resolveNeighbour, Summary: "The value in a later row.", Example: "LEAD(n, 1, 0) OVER (ORDER BY n)"},
		{Name: "FIRST_VALUE", Params: "value", forms: picked, Summary: "The value in the frame's first row.", Example: "FIRST_VALUE(n) OVER (PARTITION BY s ORDER BY n)"},
		{Name: "LAST_VALUE", Params: "value", forms: picked, Summary: "The value in the frame's last row.", Example: "LAST_VALUE(s) OVER (ORDER BY n)"},
		{Name: "NTH_VALUE", Params: "value, n", forms: picked, Summary: "The value in the frame's nth row, FROM FIRST or FROM LAST.", Example: "NTH_VALUE(n, 2) OVER (ORDER BY n)"},
		{Name: "RATIO_TO_REPORT", Params: "value", forms: []form{takes(number).gives(number, nil), takes(double).gives(double, nil)},
			Summary: "The value's share of its partition's sum.", Example: "RATIO_TO_REPORT(n) OVER ()"},
	})
}

func resolveNeighbour(r *request) error {
	result := r.Args[0]
	if len(r.Args) == 3 {
		if common, err := CommonType(result, r.Args[2]); err == nil {
			result = common
		}
	}
	r.settle([]types.Type{result, types.Of(number), result}[:len(r.Args)], result, nil)
	return nil
}

// classified gives a class to the declarations that have none.
func classified(class Class, declarations []Declaration) []Declaration {
	for i := range declarations {
		if declarations[i].Class == ScalarClass {
			declarations[i].Class = class
		}
	}
	return declarations
}
