-- Results that are remembered, or settled from floats, are those of working each row out in full.
CREATE TABLE t AS
SELECT LEVEL n, MOD(LEVEL * 7, 13) - 6 a, NULLIF(MOD(LEVEL, 9), 0) b, DATE '1969-12-25' + LEVEL / 16 d, DATE '1969-12-20' + MOD(LEVEL, 5) e,
       TIMESTAMP '1969-12-25 00:00:00.5' + NUMTODSINTERVAL(LEVEL * 5003, 'SECOND') at
FROM dual CONNECT BY LEVEL <= 300;
--> Table created.
SELECT SUM(d - e) days, SUM(ROUND(d - e)) rounded, SUM(FLOOR((d - e) * 24)) hours, COUNT(CASE WHEN d - e >= 10 THEN 1 END) late FROM t;
--> DAYS | ROUNDED | HOURS | LATE
--> 3721.875 | 3731 | 89250 | 191
SELECT SUM(ROUND(a / b)) r, SUM(FLOOR(a / b * b)) f, SUM(CEIL(100 * (a / b))) c, SUM(TRUNC(SQRT(n / b), 1)) s, SUM(FLOOR(LOG(2, n * b))) l FROM t;
--> R | F | C | S | L
--> -1 | -14 | 104 | 1678.6 | 2190
SELECT COUNT(*) FROM t WHERE a / b * b = a;
--> COUNT(*)
--> 248
SELECT COUNT(*) FROM t WHERE a <> 0 AND b / a < 0.5;
--> COUNT(*)
--> 138
SELECT MAX(ROUND(b / a)) FROM t;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: b / a
SELECT TO_CHAR(at, 'YYYY-MM') m, COUNT(DISTINCT TRUNC(at)) days, SUM(EXTRACT(HOUR FROM at)) hours, MAX(TO_CHAR(at, 'HH24:MI')) latest,
       SUM(CASE WHEN TO_CHAR(at, 'DY') IN ('SAT', 'SUN') THEN 1 END) weekends, SUM(CASE WHEN a > 0 THEN LN(a) END) logs
FROM t GROUP BY TO_CHAR(at, 'YYYY-MM') ORDER BY m;
--> M | DAYS | HOURS | LATEST | WEEKENDS | LOGS
--> 1969-12 | 7 | 1389 | 23:53 | 35 | 59.906408088650854264958836757593684
--> 1970-01 | 11 | 2023 | 23:56 | 58 | 91.41636978758146862142526397919705721
SELECT MOD(1e37 + 1, 0.7) m, MOD(1 / 3, 1e-30) tiny, DATE '2024-01-01' + 1 / 172800 half, DATE '2024-01-01' - 1 / 172801 less FROM dual;
--> M | TINY | HALF | LESS
--> 0.5 | 0.00000000000000000000000000000033333333 | 2024-01-01 00:00:01 | 2024-01-01 00:00:00

-- What several CASEs test is computed once.
SELECT SUM(CASE WHEN MOD(n, 3) = 0 AND n > 3 THEN n END) a, SUM(CASE WHEN MOD(n, 3) = 1 THEN 10 / MOD(n, 3) END) b,
  SUM(CASE WHEN MOD(n, 3) IN (1, 2) THEN 1 ELSE 0 END) c, COUNT(CASE WHEN MOD(n, 3) IS NULL THEN 1 END) d
FROM (SELECT NULLIF(LEVEL, 5) n FROM dual CONNECT BY LEVEL <= 10);
--> A | B | C | D
--> 15 | 40 | 6 | 1

SELECT x, ROUND(x, -2) rounded, TRUNC(x, -1) cut, MOD(x, 0.1d) rest
FROM (VALUES (149.99999999999997d), (150d), (-250d), (-9.9d), (1e16d), (0.3d), (NULL)) v (x) ORDER BY x;
--> X | ROUNDED | CUT | REST
--> -250 | -300 | -250 | -0.09999999999998613
--> -9.9 | 0 | 0 | -0.09999999999999981
--> 0.3 | 0 | 0 | 0.09999999999999998
--> 149.99999999999997 | 100 | 140 | 0.09999999999996326
--> 150 | 200 | 150 | 0.09999999999999168
--> 10000000000000000 | 10000000000000000 | 10000000000000000 | 0.04488848768742176
--> NULL | NULL | NULL | NULL

SELECT COUNT(CASE WHEN ABS((LEVEL - 10 / 3) / (2 / 3)) >= 2 THEN 1 END) far, SUM(ROUND(ABS((2 - LEVEL) / 8), 2)) total FROM dual CONNECT BY LEVEL <= 9;
--> FAR | TOTAL
--> 6 | 3.65
