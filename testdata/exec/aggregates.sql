CREATE TABLE t (g VARCHAR2(5), n NUMBER, f BINARY_DOUBLE, s VARCHAR2(40), d DATE);
--> Table created.
INSERT INTO t VALUES ('a', 1, 1e16, 'a long shared prefix 2', DATE '2024-01-01'), ('a', 2.5, 1, 'a long shared prefix 10', DATE '2024-01-04'),
  ('a', 2.5, -1e16, NULL, NULL), ('b', 9223372036854775807, BINARY_DOUBLE_NAN, 'b', DATE '1900-01-01'),
  ('b', 9223372036854775807, BINARY_DOUBLE_INFINITY, 'bb', DATE '9999-12-31'), (NULL, NULL, NULL, NULL, NULL), ('c', -4, -0d, 'c', NULL);
--> 7 rows created.

-- Groups come in order of first appearance. Sums lose nothing to overflow or to rounding on the way.
SELECT g, COUNT(*), COUNT(n), SUM(n), AVG(n), SUM(f), MIN(f), MAX(f), MIN(s), MAX(s), MAX(d) FROM t GROUP BY g;
--> G | COUNT(*) | COUNT(N) | SUM(N) | AVG(N) | SUM(F) | MIN(F) | MAX(F) | MIN(S) | MAX(S) | MAX(D)
--> a | 3 | 3 | 6 | 2 | 1 | -10000000000000000 | 10000000000000000 | a long shared prefix 10 | a long shared prefix 2 | 2024-01-04 00:00:00
--> b | 2 | 2 | 18446744073709551614 | 9223372036854775807 | NaN | Infinity | NaN | b | bb | 9999-12-31 00:00:00
--> NULL | 1 | 0 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> c | 1 | 1 | -4 | -4 | 0 | 0 | 0 | c | c | NULL
SELECT COUNT(*), COUNT(n), SUM(n), MIN(s), MEDIAN(n), LISTAGG(s), COUNT(DISTINCT g), STDDEV(n) FROM t WHERE n = 0;
--> COUNT(*) | COUNT(N) | SUM(N) | MIN(S) | MEDIAN(N) | LISTAGG(S) | COUNT(DISTINCTG) | STDDEV(N)
--> 0 | 0 | NULL | NULL | NULL | NULL | 0 | NULL
SELECT g, COUNT(*) FROM t WHERE n = 0 GROUP BY g;
--> G | COUNT(*)
SELECT g, COUNT(DISTINCT n), SUM(DISTINCT n), AVG(DISTINCT n), COUNT(DISTINCT s), APPROX_COUNT_DISTINCT(f) FROM t GROUP BY g;
--> G | COUNT(DISTINCTN) | SUM(DISTINCTN) | AVG(DISTINCTN) | COUNT(DISTINCTS) | APPROX_COUNT_DISTINCT(F)
--> a | 2 | 3.5 | 1.75 | 2 | 3
--> b | 1 | 9223372036854775807 | 9223372036854775807 | 2 | 2
--> NULL | 0 | NULL | NULL | 0 | 0
--> c | 1 | -4 | -4 | 1 | 1

-- Equal numbers are one group, however they are held.
SELECT x, COUNT(*) FROM (SELECT 1 x FROM dual UNION ALL SELECT 1.00 FROM dual UNION ALL SELECT 1e30 FROM dual
  UNION ALL SELECT (1e30 + 1) - 1e30 FROM dual UNION ALL SELECT 0.5 + 0.5 FROM dual) GROUP BY x;
--> X | COUNT(*)
--> 1 | 4
--> 1000000000000000000000000000000 | 1

SELECT g, MEDIAN(n), MEDIAN(d), PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY n) cont,
  PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY n DESC) disc, STATS_MODE(n) FROM t WHERE g <> 'b' GROUP BY g;
--> G | MEDIAN(N) | MEDIAN(D) | CONT | DISC | STATS_MODE(N)
--> a | 2.5 | 2024-01-02 12:00:00 | 1.75 | 2.5 | 2.5
--> c | -4 | NULL | -4 | -4 | -4
SELECT PERCENTILE_CONT(1.5) WITHIN GROUP (ORDER BY n) FROM t;
--> ORA-01428: argument 1.5 is out of range: a percentile is from 0 to 1
--> at: 1.5
SELECT LISTAGG(g, ',') WITHIN GROUP (ORDER BY n DESC) every, LISTAGG(DISTINCT g, '+') once FROM t;
--> EVERY | ONCE
--> b,b,a,a,a,c | a+b+c
SELECT g, MAX(s) KEEP (DENSE_RANK FIRST ORDER BY n) low, COUNT(*) KEEP (DENSE_RANK LAST ORDER BY n) high FROM t GROUP BY g;
--> G | LOW | HIGH
--> a | a long shared prefix 2 | 2
--> b | bb | 2
--> NULL | NULL | 1
--> c | c | 1

-- A large mean does not cancel the spread away.
SELECT VARIANCE(x), STDDEV_POP(x), VAR_SAMP(TO_BINARY_DOUBLE(x)) float, CORR(x, -2 * x), COVAR_POP(x, CASE WHEN x > 1e12 + 1 THEN x END) covar
FROM (SELECT 1e12 + LEVEL x FROM dual CONNECT BY LEVEL <= 7);
--> VARIANCE(X) | STDDEV_POP(X) | FLOAT | CORR(X,-2*X) | COVAR
--> 4.6666666666666666666666666666666666667 | 2 | 4.666666666666667 | -1 | 2.9166666666666666666666666666666666667
SELECT g, STDDEV(n), STDDEV_SAMP(n), CORR(n, n) FROM t WHERE g = 'c' GROUP BY g;
--> G | STDDEV(N) | STDDEV_SAMP(N) | CORR(N,N)
--> c | 0 | NULL | NULL

-- Bounds answer for the row groups that pass whole; the others are read.
--# parquet bounded.parquet
SELECT LEVEL id, CASE WHEN LEVEL > 100 AND LEVEL <> 250 THEN MOD(LEVEL * 37, 501) END n, CASE WHEN LEVEL = 7 THEN BINARY_DOUBLE_NAN ELSE LEVEL * 1d END f
FROM dual CONNECT BY LEVEL <= 401;
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('BOUNDED', NULL, 's3://lake/bounded.parquet', format => '{"type":"parquet"}')
--> PL/SQL procedure successfully completed.
SELECT COUNT(*), COUNT(id), MIN(n), MAX(n), COUNT(n), MIN(f), MAX(f) FROM bounded;
--> COUNT(*) | COUNT(ID) | MIN(N) | MAX(N) | COUNT(N) | MIN(F) | MAX(F)
--> 401 | 401 | 1 | 500 | 300 | 1 | NaN
SELECT COUNT(*), MIN(id), MAX(id), MIN(n), SUM(n) FROM bounded WHERE id BETWEEN 50 AND 350;
--> COUNT(*) | MIN(ID) | MAX(ID) | MIN(N) | SUM(N)
--> 301 | 50 | 350 | 1 | 62605
SELECT MEDIAN(n), PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY f DESC) cont, PERCENTILE_DISC(1) WITHIN GROUP (ORDER BY n) disc, MEDIAN(MOD(id, 2)) ties FROM bounded;
--> MEDIAN(N) | CONT | DISC | TIES
--> 253 | 42 | 500 | 1
