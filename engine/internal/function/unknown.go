package function

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// missing lists Oracle's functions that have no declaration.
const missing = "BIN_TO_NUM BIT_AND_AGG BIT_OR_AGG BIT_XOR_AGG CARDINALITY CHECKSUM COLLECT COMPOSE CONVERT CORR_K CORR_S " +
	"DECOMPOSE DUMP JSON_MERGEPATCH JSON_SERIALIZE KURTOSIS_POP KURTOSIS_SAMP NLSSORT SKEWNESS_POP SKEWNESS_SAMP TO_BLOB " +
	"TO_MULTI_BYTE TO_SINGLE_BYTE USERENV VSIZE"

// foreign gives Oracle's way to say what other dialects' functions do.
var foreign = [...]struct{ names, instead string }{
	{"DATE_TRUNC DATETRUNC", "TRUNC(date, 'MM')"},
	{"DATE_PART DATEPART YEAR MONTH DAY HOUR MINUTE", "EXTRACT(YEAR FROM date)"},
	{"DATEDIFF DATE_DIFF", "date1 - date2, in days, or MONTHS_BETWEEN(date1, date2)"},
	{"DATEADD DATE_ADD", "date + days, or ADD_MONTHS(date, months)"},
	{"STRFTIME DATE_FORMAT", "TO_CHAR(date, 'YYYY-MM-DD')"},
	{"STRPTIME STR_TO_DATE DATE", "TO_DATE(text, 'YYYY-MM-DD')"},
	{"NOW GETDATE", "SYSTIMESTAMP"},
	{"IFNULL ISNULL", "NVL(value, other)"},
	{"IF IIF IFF", "CASE WHEN condition THEN a ELSE b END"},
	{"STRING_AGG GROUP_CONCAT", "LISTAGG(text, ',')"},
	{"LEFT RIGHT", "SUBSTR(text, 1, n) or SUBSTR(text, -n)"},
	{"STRPOS CHARINDEX LOCATE", "INSTR(text, part)"},
	{"SPLIT_PART REGEXP_EXTRACT", "REGEXP_SUBSTR(text, '[^,]+', 1, n)"},
	{"RANDOM RAND", "DBMS_RANDOM.VALUE"},
	{"MD5 SHA1 SHA256", "STANDARD_HASH(text, 'MD5')"},
	{"LOG10 LOG2", "LOG(10, x)"},
	{"COUNT_IF COUNTIF", "COUNT(*) FILTER (WHERE condition)"},
	{"MAX_BY ARG_MAX MIN_BY ARG_MIN", "MAX(value) KEEP (DENSE_RANK LAST ORDER BY key)"},
	{"QUANTILE QUANTILE_CONT PERCENTILE", "PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY value)"},
	{"LEVENSHTEIN JARO_WINKLER_SIMILARITY FUZZY_MATCH", "UTL_MATCH.EDIT_DISTANCE(a, b) or UTL_MATCH.JARO_WINKLER(a, b)"},
	{"DAYOFWEEK DAYNAME WEEK WEEKOFYEAR", "TO_CHAR(date, 'Dy') or TO_CHAR(date, 'IW')"},
	{"PI", "ACOS(-1)"},
	{"JSON_EXTRACT", "JSON_VALUE(json, '$.name')"},
}

// Unknown returns the error for a call of a name that Lookup does not find.
func Unknown(name string) *sqlerr.Error {
	if slices.Contains(strings.Fields(missing), name) {
		return sqlerr.New(sqlerr.Unimplemented, "unimplemented feature: the function %s", name)
	}
	err := sqlerr.New(sqlerr.InvalidIdentifier, `"%s": invalid identifier`, name)
	for _, habit := range foreign {
		if slices.Contains(strings.Fields(habit.names), name) {
			return err.WithHint("In Oracle's SQL, write something like %s.", habit.instead)
		}
	}
	return err.Suggest(name, Names())
}
