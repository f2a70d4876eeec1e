-- GROUP BY, grouping sets and the ordered aggregates.
CREATE TABLE emp AS SELECT * FROM (VALUES
  (1, 'Ada', NULL, 10, 500, DATE '2020-01-01'), (2, 'Bo', 1, 20, 300, DATE '2020-01-03'),
  (3, 'Cy', 1, 10, 300, DATE '2020-01-04'), (4, 'Di', 2, 20, 100, DATE '2020-02-01'),
  (5, 'Ed', 2, 20, NULL, DATE '2020-02-01'), (6, 'Flo', 4, NULL, 200, NULL)
) v (id, name, boss, dept, pay, hired);
--> Table created.

SELECT dept, COUNT(*), COUNT(pay), COUNT(DISTINCT boss), SUM(pay) / COUNT(*) share FROM emp WHERE id <> 4 GROUP BY dept ORDER BY dept;
--> DEPT | COUNT(*) | COUNT(PAY) | COUNT(DISTINCTBOSS) | SHARE
--> 10 | 2 | 2 | 1 | 400
--> 20 | 2 | 1 | 2 | 150
--> NULL | 1 | 1 | 1 | 200
SELECT COUNT(*), SUM(pay), 'none' FROM emp WHERE id < 0;
--> COUNT(*) | SUM(PAY) | 'NONE'
--> 0 | NULL | none
SELECT COUNT(*) FROM emp HAVING MAX(pay) > 1000;
--> COUNT(*)
SELECT MOD(id, 2) + 1 side, MAX(name) FROM emp GROUP BY MOD(id, 2) ORDER BY SUM(pay);
--> SIDE | MAX(NAME)
--> 1 | Flo
--> 2 | Ed
SELECT MAX(COUNT(*)) largest, MIN(SUM(pay)) cheapest FROM emp GROUP BY dept;
--> LARGEST | CHEAPEST
--> 3 | 200
SELECT name, SUM(pay) FROM emp GROUP BY dept;
--> ORA-00979: NAME: not a GROUP BY expression
--> Add it to GROUP BY, or put it inside an aggregate such as MAX.
--> at: name

-- Aliases and positions. The position of an aggregate is only a constant, as it is in Oracle.
SELECT TRUNC(hired, 'MM') month, SUM(pay) total FROM emp GROUP BY month HAVING total > 150 ORDER BY 1;
--> MONTH | TOTAL
--> 2020-01-01 00:00:00 | 1100
--> NULL | 200
SELECT dept, COUNT(*) FROM emp GROUP BY 1 ORDER BY 2 DESC;
--> DEPT | COUNT(*)
--> 20 | 3
--> 10 | 2
--> NULL | 1
SELECT COUNT(*) FROM emp GROUP BY 1;
--> COUNT(*)
--> 6
SELECT dept, pay > 200 high, COUNT(*) FROM emp WHERE id < 5 GROUP BY ALL ORDER BY 1, 2;
--> DEPT | HIGH | COUNT(*)
--> 10 | TRUE | 2
--> 20 | FALSE | 1
--> 20 | TRUE | 1

-- With no ORDER BY, each subtotal follows its details. GROUPING tells a total from a NULL key.
SELECT dept, boss, SUM(pay), GROUPING(dept) g, GROUPING_ID(dept, boss) id FROM emp GROUP BY ROLLUP (dept, boss);
--> DEPT | BOSS | SUM(PAY) | G | ID
--> 10 | 1 | 300 | 0 | 0
--> 10 | NULL | 500 | 0 | 0
--> 10 | NULL | 800 | 0 | 1
--> 20 | 1 | 300 | 0 | 0
--> 20 | 2 | 100 | 0 | 0
--> 20 | NULL | 400 | 0 | 1
--> NULL | 4 | 200 | 0 | 0
--> NULL | NULL | 200 | 0 | 1
--> NULL | NULL | 1400 | 1 | 3
SELECT dept, boss, COUNT(*), MAX(dept) FROM emp WHERE boss < 3 GROUP BY CUBE (dept, boss) HAVING GROUPING_ID(dept, boss) > 0 ORDER BY 1, 2;
--> DEPT | BOSS | COUNT(*) | MAX(DEPT)
--> 10 | NULL | 1 | 10
--> 20 | NULL | 3 | 20
--> NULL | 1 | 2 | 20
--> NULL | 2 | 2 | 20
--> NULL | NULL | 4 | 20
SELECT dept, boss, pay, COUNT(*) FROM emp WHERE dept = 20 GROUP BY dept, GROUPING SETS ((boss, pay), ()) ORDER BY 2, 3, 4;
--> DEPT | BOSS | PAY | COUNT(*)
--> 20 | 1 | 300 | 1
--> 20 | 2 | 100 | 1
--> 20 | 2 | NULL | 1
--> 20 | NULL | NULL | 3
SELECT dept, GROUP_ID() copy, COUNT(*) FROM emp WHERE dept = 10 GROUP BY dept, ROLLUP (dept) ORDER BY 2;
--> DEPT | COPY | COUNT(*)
--> 10 | 0 | 2
--> 10 | 1 | 2
-- A grand total has a row even when nothing is totalled.
SELECT dept, COUNT(*), SUM(pay), GROUPING(dept) FROM emp WHERE id < 0 GROUP BY ROLLUP (dept);
--> DEPT | COUNT(*) | SUM(PAY) | GROUPING(DEPT)
--> NULL | 0 | NULL | 1

SELECT dept, LISTAGG(name, '+') WITHIN GROUP (ORDER BY pay DESC) names, LISTAGG(DISTINCT boss, ',') WITHIN GROUP (ORDER BY boss) bosses,
       MAX(name) KEEP (DENSE_RANK LAST ORDER BY hired) newest
FROM emp GROUP BY dept ORDER BY dept;
--> DEPT | NAMES | BOSSES | NEWEST
--> 10 | Ada+Cy | 1 | Cy
--> 20 | Ed+Bo+Di | 1,2 | Ed
--> NULL | Flo | 4 | Flo
SELECT MEDIAN(pay), PERCENTILE_CONT(0.1) WITHIN GROUP (ORDER BY pay) c, PERCENTILE_DISC(0.1) WITHIN GROUP (ORDER BY pay DESC) d FROM emp;
--> MEDIAN(PAY) | C | D
--> 300 | 140 | 500
SELECT COUNT(*) FILTER (WHERE dept = 20) n, MIN(name) KEEP (DENSE_RANK FIRST ORDER BY hired) FILTER (WHERE dept = 20) oldest,
       PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY pay) FILTER (WHERE dept = 10) least
FROM emp;
--> N | OLDEST | LEAST
--> 3 | Bo | 300

-- Aggregates that are made of others take the same clauses.
SELECT REGR_COUNT(pay, boss) n, ROUND(REGR_SLOPE(pay, boss), 3) slope, ROUND(REGR_INTERCEPT(pay, boss), 3) intercept,
       ROUND(REGR_R2(pay, boss), 3) r2, REGR_R2(1, boss) flat, REGR_SLOPE(pay, 1) upright, BOOLEAN_AND_AGG(pay > 100) FILTER (WHERE dept = 10) rich
FROM emp;
--> N | SLOPE | INTERCEPT | R2 | FLAT | UPRIGHT | RICH
--> 4 | -33.333 | 291.667 | 0.242 | 1 | NULL | TRUE
SELECT JSON_OBJECT('pays' VALUE JSON_ARRAYAGG(pay ORDER BY id DESC)) a, JSON_ARRAYAGG(pay ORDER BY id NULL ON NULL) b,
       JSON_OBJECTAGG(name VALUE pay) FILTER (WHERE id = 5) c, JSON_ARRAYAGG(pay) FILTER (WHERE id < 0) d
FROM emp WHERE dept = 20;
--> A | B | C | D
--> {"pays":[100,300]} | [300,100,null] | {"Ed":null} | NULL

-- Subtotals are the same whether they come from partial groups, or from the rows once for each set.
CREATE TABLE readings (site VARCHAR2(1), kind NUMBER(1), x NUMBER(12,2), y NUMBER(4));
--> Table created.
INSERT INTO readings VALUES ('b', 1, 1000000000.25, 3), ('a', 1, 1000000001, 4), ('a', 2, 1000000003.5, NULL),
  ('b', 1, NULL, 3), ('a', 1, 1000000007, 9), ('c', NULL, NULL, 1);
--> 6 rows created.
SELECT site, kind, VARIANCE(x) v, VAR_SAMP(y) s, STDDEV_POP(x) p, COVAR_POP(x, y) c, CORR(x, y) r, COUNT(DISTINCT y) d
FROM readings GROUP BY ROLLUP (site, kind);
--> SITE | KIND | V | S | P | C | R | D
--> a | 1 | 18 | 12.5 | 3 | 7.5 | 1 | 2
--> a | 2 | 0 | NULL | 0 | NULL | NULL | 0
--> a | NULL | 9.0833333333333333333333333333333333333 | 12.5 | 2.4608038433722334292569206276428894178 | 7.5 | 1 | 2
--> b | 1 | 0 | 0 | 0 | 0 | NULL | 1
--> b | NULL | 0 | 0 | 0 | 0 | NULL | 1
--> c | NULL | NULL | NULL | NULL | NULL | NULL | 1
--> c | NULL | NULL | NULL | NULL | NULL | NULL | 1
--> NULL | NULL | 9.265625 | 9 | 2.6361370886203926704920880302867798895 | 7.9166666666666666666666666666666666667 | 0.9985075031067592925431993104809754051 | 4
SELECT site, kind, MEDIAN(y) m, LISTAGG(y, ',') WITHIN GROUP (ORDER BY x, y) l, COUNT(DISTINCT x) xs, COUNT(DISTINCT y) ys
FROM readings GROUP BY GROUPING SETS (site, kind, ()) ORDER BY GROUPING_ID(site, kind), site, kind;
--> SITE | KIND | M | L | XS | YS
--> a | NULL | 6.5 | 4,9 | 3 | 2
--> b | NULL | 3 | 3,3 | 1 | 1
--> c | NULL | 1 | 1 | 0 | 1
--> NULL | 1 | 3.5 | 3,4,9,3 | 3 | 3
--> NULL | 2 | NULL | NULL | 1 | 0
--> NULL | NULL | 1 | 1 | 0 | 1
--> NULL | NULL | 3 | 3,4,9,1,3 | 4 | 4
SELECT what, site, SUM(n) FROM readings UNPIVOT (n FOR what IN (y, kind)) GROUP BY what, site;
--> WHAT | SITE | SUM(N)
--> Y | b | 6
--> Y | a | 13
--> Y | c | 1
--> KIND | b | 2
--> KIND | a | 4
SELECT site, STDDEV(TO_BINARY_DOUBLE(x)) s, VAR_POP(y * 1d) v, CORR(x * 1d, y) r FROM readings GROUP BY CUBE (site);
--> SITE | S | V | R
--> a | 3.013856886670854 | 6.25 | 1
--> b | 0 | 0 | NULL
--> c | NULL | 0 | NULL
--> NULL | 3.0439489154714803 | 7.2 | 0.9985075031067592
SELECT a.site, b.kind, COUNT(*), SUM(b.y) FROM readings a JOIN readings b ON a.y = b.y GROUP BY GROUPING SETS (a.site, b.kind, ());
--> SITE | KIND | COUNT(*) | SUM(B.Y)
--> a | NULL | 2 | 13
--> b | NULL | 4 | 12
--> c | NULL | 1 | 1
--> NULL | 1 | 6 | 25
--> NULL | NULL | 1 | 1
--> NULL | NULL | 7 | 26
SELECT site, kind, COUNT(*), SUM(y) FROM readings WHERE y < 0 GROUP BY GROUPING SETS (site, kind, ());
--> SITE | KIND | COUNT(*) | SUM(Y)
--> NULL | NULL | 0 | NULL
SELECT id, (SELECT SUM(c) FROM (SELECT COUNT(*) c FROM readings r WHERE r.y > e.id GROUP BY GROUPING SETS (site, kind, ()))) n,
       (SELECT MAX(m) FROM (SELECT MEDIAN(y) m FROM readings r WHERE r.y > e.id GROUP BY ROLLUP (site))) m
FROM emp e WHERE id IN (1, 3, 6) ORDER BY id;
--> ID | N | M
--> 1 | 12 | 6.5
--> 3 | 6 | 6.5
--> 6 | 3 | 9
WITH g AS (SELECT site, kind, SUM(y) s FROM (SELECT DISTINCT site, kind, y FROM readings) GROUP BY GROUPING SETS (site, kind))
SELECT a.site, b.kind, a.s FROM g a JOIN g b ON a.s < b.s AND a.site IS NOT NULL AND b.kind IS NOT NULL ORDER BY 1, 2;
--> SITE | KIND | S
--> a | 1 | 13
--> b | 1 | 3
--> c | 1 | 1

-- 0 and -0 are one key, but their reciprocals are two.
SELECT g, COUNT(DISTINCT 1 / f) n FROM (SELECT 1 g, DECODE(LEVEL, 1, 0d, -0d) f FROM dual CONNECT BY LEVEL <= 2) GROUP BY ROLLUP (g) ORDER BY g;
--> G | N
--> 1 | 2
--> NULL | 2
