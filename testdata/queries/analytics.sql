-- Analytic functions, frames and QUALIFY.
CREATE TABLE emp AS SELECT * FROM (VALUES
  (1, 'Ada', NULL, 10, 500, DATE '2020-01-01'), (2, 'Bo', 1, 20, 300, DATE '2020-01-03'),
  (3, 'Cy', 1, 10, 300, DATE '2020-01-04'), (4, 'Di', 2, 20, 100, DATE '2020-02-01'),
  (5, 'Ed', 2, 20, NULL, DATE '2020-02-01'), (6, 'Flo', 4, NULL, 200, NULL)
) v (id, name, boss, dept, pay, hired);
--> Table created.

SELECT name, ROW_NUMBER() OVER (ORDER BY pay, id) n, RANK() OVER w r, DENSE_RANK() OVER w d, NTILE(4) OVER (ORDER BY id) q,
       ROUND(RATIO_TO_REPORT(pay) OVER (PARTITION BY dept), 2) part
FROM emp WINDOW w AS (ORDER BY pay) ORDER BY id;
--> NAME | N | R | D | Q | PART
--> Ada | 5 | 5 | 4 | 1 | 0.63
--> Bo | 3 | 3 | 3 | 1 | 0.75
--> Cy | 4 | 3 | 3 | 2 | 0.38
--> Di | 1 | 1 | 1 | 2 | 0.25
--> Ed | 6 | 6 | 5 | 3 | NULL
--> Flo | 2 | 2 | 2 | 4 | 1

-- The default frame takes in the current row's ties.
SELECT name, SUM(id) OVER (ORDER BY pay) ranged, SUM(id) OVER (ORDER BY pay, id ROWS UNBOUNDED PRECEDING) counted,
       SUM(id) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) ahead, COUNT(DISTINCT pay) OVER (PARTITION BY dept) rates
FROM emp ORDER BY id;
--> NAME | RANGED | COUNTED | AHEAD | RATES
--> Ada | 16 | 16 | 5 | 2
--> Bo | 15 | 12 | 7 | 2
--> Cy | 15 | 15 | 9 | 2
--> Di | 4 | 4 | 11 | 2
--> Ed | 21 | 21 | 6 | 2
--> Flo | 10 | 10 | NULL | 1
SELECT name, COUNT(*) OVER (ORDER BY pay RANGE 100 PRECEDING) below, COUNT(*) OVER (ORDER BY pay DESC RANGE 100 PRECEDING) above,
       COUNT(*) OVER (ORDER BY hired RANGE BETWEEN 2 PRECEDING AND INTERVAL '1' DAY FOLLOWING) near,
       COUNT(*) OVER (ORDER BY CAST(hired AS TIMESTAMP) RANGE 2 PRECEDING) lately, COUNT(*) OVER (ORDER BY pay GROUPS 1 PRECEDING) two_rates
FROM emp ORDER BY id;
--> NAME | BELOW | ABOVE | NEAR | LATELY | TWO_RATES
--> Ada | 1 | 1 | 1 | 1 | 3
--> Bo | 3 | 2 | 3 | 2 | 3
--> Cy | 3 | 2 | 2 | 2 | 3
--> Di | 1 | 2 | 2 | 2 | 1
--> Ed | 1 | 1 | 2 | 2 | 2
--> Flo | 2 | 3 | 1 | 1 | 2
SELECT name, LAG(pay) OVER w a, LAG(pay) IGNORE NULLS OVER w b, LEAD(name, 2, '-') OVER w c, LAST_VALUE(pay IGNORE NULLS) OVER w d,
       NTH_VALUE(name, 2) FROM LAST OVER (w ROWS 2 PRECEDING) e
FROM emp WINDOW w AS (ORDER BY id) ORDER BY id;
--> NAME | A | B | C | D | E
--> Ada | NULL | NULL | Cy | 500 | NULL
--> Bo | 500 | 500 | Di | 300 | Ada
--> Cy | 300 | 300 | Ed | 300 | Bo
--> Di | 300 | 300 | Flo | 100 | Cy
--> Ed | 100 | 100 | - | 100 | Di
--> Flo | NULL | 100 | - | 200 | Ed
SELECT DISTINCT dept, LISTAGG(name, ',') WITHIN GROUP (ORDER BY name DESC) OVER (PARTITION BY dept) names,
       MIN(name) KEEP (DENSE_RANK FIRST ORDER BY pay) OVER (PARTITION BY dept) cheapest, MEDIAN(pay) OVER (PARTITION BY dept) middle
FROM emp ORDER BY dept;
--> DEPT | NAMES | CHEAPEST | MIDDLE
--> 10 | Cy,Ada | Cy | 400
--> 20 | Ed,Di,Bo | Di | 200
--> NULL | Flo | Flo | 200

-- Windows see the groups that HAVING leaves, and QUALIFY sees the windows.
SELECT dept, SUM(pay) total, SUM(SUM(pay)) OVER () grand FROM emp GROUP BY dept HAVING COUNT(*) > 1 ORDER BY RANK() OVER (ORDER BY SUM(pay));
--> DEPT | TOTAL | GRAND
--> 20 | 400 | 1200
--> 10 | 800 | 1200
SELECT name FROM emp QUALIFY ROW_NUMBER() OVER (PARTITION BY dept ORDER BY pay DESC NULLS LAST) = 1 ORDER BY name;
--> NAME
--> Ada
--> Bo
--> Flo
SELECT name, RANK() OVER (ORDER BY pay) place FROM emp QUALIFY place IN (SELECT boss + 1 FROM emp) ORDER BY name;
--> NAME | PLACE
--> Ada | 5
--> Bo | 3
--> Cy | 3
--> Flo | 2
SELECT name FROM emp WHERE RANK() OVER (ORDER BY pay) = 1;
--> ORA-30483: window functions are not allowed in WHERE
--> A condition on an analytic function goes in QUALIFY.
--> at: RANK() OVER (ORDER BY pay)

-- IGNORE NULLS after an argument that is a call belongs to the outer one.
SELECT LAST_VALUE(NULLIF(MOD(LEVEL, 3), 0) IGNORE NULLS) OVER (ORDER BY LEVEL) filled,
  LAG(NULLIF(MOD(LEVEL, 3), 0) IGNORE NULLS, 1) OVER (ORDER BY LEVEL) earlier
FROM dual CONNECT BY LEVEL <= 4 ORDER BY LEVEL;
--> FILLED | EARLIER
--> 1 | NULL
--> 2 | 1
--> 2 | 2
--> 1 | 2
