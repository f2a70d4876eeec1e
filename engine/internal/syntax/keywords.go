package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Keywords returns the words of the grammar in alphabetical order, for completion.
func Keywords() []string {
	return strings.Fields(`ADD ALL ALTER AND ANY APPLY AS ASC BEGIN BETWEEN BINARY_DOUBLE BINARY_FLOAT
		BOOLEAN BY CASE CAST CHAR COLUMN COLUMNS COMMENT COMMIT COMPRESS CONNECT CONNECT_BY_ISCYCLE
		CONNECT_BY_ISLEAF CONNECT_BY_ROOT CONSTRAINT CREATE CROSS CUBE CURRENT DATE DAY DECLARE DEFAULT
		DELETE DESC DESCRIBE DISTINCT DROP ELSE END ESCAPE EXCEPT EXCLUDE EXEC EXISTS EXPLAIN FALSE FETCH FILTER
		FIRST FOLLOWING FOR FOREIGN FROM FULL GENERATED GROUP GROUPING HAVING HOUR IDENTITY IGNORE IN INDEX INNER INSERT INTEGER
		INTERSECT INTERVAL INTO IS JOIN JSON_TABLE KEEP KEY LAST LATERAL LEFT LEVEL LIKE LIMIT MATCHED
		MERGE MINUS MINUTE MONTH NATURAL NESTED NEXT NOCYCLE NOPARALLEL NOT NULL NULLS NUMBER OFFSET ON
		ONLY OR ORDER OUTER OVER PARALLEL PARTITION PATH PERCENT PIVOT PLAN PRECEDING PRIMARY PRIOR
		QUALIFY RANGE RAW REFERENCES RENAME REPLACE RIGHT ROLLBACK ROLLUP ROW ROWNUM ROWS SAMPLE SAVEPOINT SECOND SEED SELECT SEQUENCE
		SESSION SET SETS SIBLINGS SNAPSHOT START TABLE THEN TIES TIMESTAMP TO TRUE TRUNCATE UNBOUNDED
		UNION UNIQUE UNPIVOT UPDATE USING VALUE VALUES VARCHAR2 VIEW WHEN WHERE WINDOW WITH WITHIN YEAR`)
}

// QuoteName returns name as it must be written in SQL: bare if it can be, else in quotes.
func QuoteName(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	if unicode.IsLetter(first) && skipWhile(name, 0, isNamePart) == len(name) &&
		name == strings.ToUpper(name) && !isReserved(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteText returns text as a SQL literal.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// isReserved reports whether word needs quotes to be a name. Oracle reserves more words, such
// as DATE, SIZE and COMMENT; they are free here because lake files use them as column names.
func isReserved(word string) bool {
	switch word {
	case "ALL", "AND", "ANY", "AS", "ASC", "BETWEEN", "BY", "CASE", "CONNECT", "CREATE", "DEFAULT",
		"DELETE", "DESC", "DISTINCT", "DROP", "ELSE", "EXISTS", "FOR", "FROM", "GROUP", "HAVING", "IN",
		"INSERT", "INTERSECT", "INTO", "IS", "LIKE", "MINUS", "NOT", "NULL", "ON", "OR", "ORDER", "PRIOR",
		"SELECT", "SET", "START", "TABLE", "THEN", "TO", "UNION", "UNIQUE", "UPDATE", "VALUES", "WHEN",
		"WHERE", "WITH":
		return true
	}
	return false
}

// isLineCommand reports whether word starts a SQL*Plus command, which needs no semicolon.
func isLineCommand(word string) bool {
	switch word {
	case "EXEC", "EXECUTE", "DESC", "DESCRIBE":
		return true
	}
	return isSQLPlusSetting(word)
}

func isSQLPlusSetting(word string) bool {
	switch word {
	case "SET", "SHOW", "COL", "COLUMN", "SPOOL", "VAR", "VARIABLE", "DEFINE", "PRINT", "WHENEVER":
		return true
	}
	return false
}

// isLayoutCommand reports whether a SQL*Plus command that starts with these words can change no answer.
func isLayoutCommand(first, second, third string) bool {
	if first == "COL" || first == "COLUMN" {
		return third == "FORMAT" || third == "FOR"
	}
	switch second {
	case "SERVEROUTPUT", "SERVEROUT", "LINESIZE", "LINES", "PAGESIZE", "PAGES", "LONG", "ECHO", "FEEDBACK", "VERIFY",
		"HEADING", "TRIMSPOOL", "TRIMOUT", "WRAP", "TAB", "NUMWIDTH", "SQLBLANKLINES", "DEFINE":
		return first == "SET"
	}
	return false
}

// isProgramUnit reports whether CREATE word is followed by PL/SQL, with semicolons of its own.
func isProgramUnit(word string) bool {
	switch word {
	case "PROCEDURE", "FUNCTION", "PACKAGE", "TRIGGER", "TYPE":
		return true
	}
	return false
}
