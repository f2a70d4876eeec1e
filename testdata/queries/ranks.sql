-- RANK and its kin as aggregates: the place that a row would have.
CREATE TABLE t AS SELECT * FROM (VALUES ('a', 1, 'x'), ('a', 2, 'x'), ('a', 2, 'y'), ('a', 2, 'y'), ('a', NULL, 'z'), ('b', 5, NULL)) v (g, n, s);
--> Table created.
SELECT RANK(3) WITHIN GROUP (ORDER BY n) AS r, DENSE_RANK(3) WITHIN GROUP (ORDER BY n) AS d,
       ROUND(PERCENT_RANK(2) WITHIN GROUP (ORDER BY n), 3) AS p, ROUND(CUME_DIST(2) WITHIN GROUP (ORDER BY n), 3) AS c FROM t;
--> R | D | P | C
--> 5 | 3 | 0.167 | 0.714
SELECT g, RANK(2) WITHIN GROUP (ORDER BY n DESC) AS nulls_first, RANK(2) WITHIN GROUP (ORDER BY n DESC NULLS LAST) AS nulls_last,
       RANK(NULL) WITHIN GROUP (ORDER BY n) AS of_null, DENSE_RANK(0) WITHIN GROUP (ORDER BY n DESC) AS dense
FROM t GROUP BY g ORDER BY g;
--> G | NULLS_FIRST | NULLS_LAST | OF_NULL | DENSE
--> a | 2 | 1 | 5 | 4
--> b | 2 | 2 | 2 | 2
SELECT RANK(2, 'y') WITHIN GROUP (ORDER BY n, s) AS r, DENSE_RANK(2, 'w') WITHIN GROUP (ORDER BY n, s DESC) AS d,
       RANK(9) WITHIN GROUP (ORDER BY n) FILTER (WHERE g = 'b') AS filtered FROM t;
--> R | D | FILTERED
--> 3 | 4 | 2
SELECT RANK(1) WITHIN GROUP (ORDER BY n) AS r, PERCENT_RANK(1) WITHIN GROUP (ORDER BY n) AS p, CUME_DIST(1) WITHIN GROUP (ORDER BY n) AS c FROM t WHERE 1 = 0;
--> R | P | C
--> 1 | 0 | 1
SELECT RANK(1) WITHIN GROUP (ORDER BY n, s) FROM t;
--> ORA-00909: invalid arguments for RANK as an aggregate
--> Write RANK(value, ...) WITHIN GROUP (ORDER BY key, ...), with a value for each key.
--> at: RANK(1) WITHIN GROUP (ORDER BY n, s)
