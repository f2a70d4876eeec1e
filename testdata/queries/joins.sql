-- Every form of join.
CREATE TABLE emp AS SELECT * FROM (VALUES
  (1, 'Ada', NULL, 10, 500, DATE '2020-01-01'), (2, 'Bo', 1, 20, 300, DATE '2020-01-03'),
  (3, 'Cy', 1, 10, 300, DATE '2020-01-04'), (4, 'Di', 2, 20, 100, DATE '2020-02-01'),
  (5, 'Ed', 2, 20, NULL, DATE '2020-02-01'), (6, 'Flo', 4, NULL, 200, NULL)
) v (id, name, boss, dept, pay, hired);
--> Table created.
CREATE TABLE dept AS SELECT * FROM (VALUES (10, 'Ops', 700), (20, 'Lab', 300), (30, 'Art', NULL)) v (dept, title, budget);
--> Table created.

SELECT name, title FROM emp e JOIN dept d ON e.dept = d.dept AND pay >= budget ORDER BY 1;
--> NAME | TITLE
--> Bo | Lab
SELECT name, title FROM emp e LEFT JOIN dept d ON e.dept = d.dept AND pay > 200 ORDER BY 1;
--> NAME | TITLE
--> Ada | Ops
--> Bo | Lab
--> Cy | Ops
--> Di | NULL
--> Ed | NULL
--> Flo | NULL
SELECT name, title FROM emp e RIGHT OUTER JOIN dept d ON e.dept = d.dept WHERE pay IS NULL ORDER BY 1;
--> NAME | TITLE
--> Ed | Lab
--> NULL | Art
SELECT COUNT(*) FROM emp CROSS JOIN dept, dual;
--> COUNT(*)
--> 18
SELECT title, e.name, b.name FROM dept d LEFT JOIN (emp e JOIN emp b ON e.boss = b.id AND b.id = 1) ON d.dept = e.dept ORDER BY 1;
--> TITLE | NAME | NAME
--> Art | NULL | NULL
--> Lab | Bo | Ada
--> Ops | Cy | Ada

-- A shared column comes first, once, and has a value if either side does.
SELECT * FROM (SELECT name, dept FROM emp WHERE id IN (1, 6)) FULL JOIN dept USING (dept) ORDER BY dept;
--> DEPT | NAME | TITLE | BUDGET
--> 10 | Ada | Ops | 700
--> 20 | NULL | Lab | 300
--> 30 | NULL | Art | NULL
--> NULL | Flo | NULL | NULL
SELECT dept, e.dept, COUNT(id) FROM emp e NATURAL RIGHT JOIN dept GROUP BY dept, e.dept ORDER BY 1;
--> DEPT | DEPT | COUNT(ID)
--> 10 | 10 | 2
--> 20 | 20 | 3
--> 30 | NULL | 0
SELECT dept, COUNT(*) FROM emp JOIN dept USING (dept) JOIN (SELECT 20 dept FROM dual) USING (dept) GROUP BY dept;
--> DEPT | COUNT(*)
--> 20 | 3
SELECT dept FROM emp, dept;
--> ORA-00918: DEPT: column ambiguously specified
--> Write EMP.DEPT or DEPT.DEPT.
--> at: dept

-- (+) marks the side that may be missing. A condition without it applies after the join.
SELECT name, title FROM dept d, emp e WHERE e.dept = d.dept(+) AND d.budget(+) > 500 ORDER BY 1;
--> NAME | TITLE
--> Ada | Ops
--> Bo | NULL
--> Cy | Ops
--> Di | NULL
--> Ed | NULL
--> Flo | NULL
SELECT title FROM emp e, dept d WHERE e.dept(+) = d.dept AND e.id IS NULL;
--> TITLE
--> Art
SELECT e.name, b.name, title FROM dept d, emp b, emp e WHERE e.boss = b.id(+) AND d.dept(+) = b.dept ORDER BY 1;
--> NAME | NAME | TITLE
--> Ada | NULL | NULL
--> Bo | Ada | Ops
--> Cy | Ada | Ops
--> Di | Bo | Lab
--> Ed | Bo | Lab
--> Flo | Di | Lab
SELECT COUNT(*) FROM emp e, dept d WHERE d.dept(+) = 10;
--> COUNT(*)
--> 6

-- Subqueries in ON, over one side and over both.
SELECT title, name FROM dept d LEFT JOIN emp e ON e.dept = d.dept AND e.id IN (SELECT boss FROM emp) ORDER BY 1, 2;
--> TITLE | NAME
--> Art | NULL
--> Lab | Bo
--> Lab | Di
--> Ops | Ada
SELECT title, name FROM dept d LEFT JOIN emp e ON e.pay = (SELECT MAX(pay) FROM emp WHERE dept = d.dept) ORDER BY 1, 2;
--> TITLE | NAME
--> Art | NULL
--> Lab | Bo
--> Lab | Cy
--> Ops | Ada
SELECT title, name FROM emp e RIGHT JOIN dept d ON EXISTS (SELECT 1 FROM emp x WHERE x.boss = e.id AND x.dept = d.dept) ORDER BY 1, 2;
--> TITLE | NAME
--> Art | NULL
--> Lab | Ada
--> Lab | Bo
--> Ops | Ada

SELECT title, name FROM dept d, LATERAL (SELECT name FROM emp WHERE dept = d.dept ORDER BY pay DESC NULLS LAST FETCH FIRST 1 ROW ONLY) ORDER BY 1;
--> TITLE | NAME
--> Lab | Bo
--> Ops | Ada
SELECT title, n, total FROM dept d CROSS APPLY (SELECT COUNT(*) n, SUM(pay) total FROM emp WHERE dept = d.dept) ORDER BY 1;
--> TITLE | N | TOTAL
--> Art | 0 | NULL
--> Lab | 3 | 400
--> Ops | 2 | 800
SELECT title, one, name FROM dept d OUTER APPLY (SELECT 1 one, name FROM emp WHERE dept = d.dept AND pay < budget) ORDER BY 1, 3;
--> TITLE | ONE | NAME
--> Art | NULL | NULL
--> Lab | 1 | Di
--> Ops | 1 | Ada
--> Ops | 1 | Cy
SELECT * FROM dept d, (SELECT name FROM emp WHERE dept = d.dept);
--> ORA-00904: "D"."DEPT": invalid identifier
--> No table here is called D. There is EMP.
--> at: d.dept

SELECT title, column_value n FROM dept d, TABLE(sys.odcinumberlist(d.dept, '1')) WHERE dept = 10 ORDER BY 2;
--> TITLE | N
--> Ops | 1
--> Ops | 10
-- A partitioned outer join gives each partition every row of the other side.
SELECT dept, column_value boss, name FROM TABLE(sys.odcinumberlist(1, 4)) LEFT JOIN emp PARTITION BY (dept) ON boss = column_value ORDER BY 1, 2;
--> DEPT | BOSS | NAME
--> 10 | 1 | Cy
--> 10 | 4 | NULL
--> 20 | 1 | Bo
--> 20 | 4 | NULL
--> NULL | 1 | NULL
--> NULL | 4 | Flo

-- The many rows of one key are searched by their range.
CREATE TABLE rates AS SELECT NULLIF(MOD(LEVEL, 4), 3) currency, NULLIF(MOD(LEVEL * 37, 400), 8) since, MOD(LEVEL * 37, 400) + MOD(LEVEL, 9) until, LEVEL rate
FROM dual CONNECT BY LEVEL <= 400 UNION ALL SELECT 7, NULL, 5, 0 FROM dual;
--> Table created.

CREATE TABLE payments AS SELECT NULLIF(MOD(LEVEL, 9), 5) currency, NULLIF(MOD(LEVEL * 11, 420), 22) day FROM dual CONNECT BY LEVEL <= 600;
--> Table created.

SELECT COUNT(*) pairs, COUNT(rate) matched, SUM(rate * day) total
FROM payments p LEFT JOIN rates r ON p.currency = r.currency AND day >= since AND day < until;
--> PAIRS | MATCHED | TOTAL
--> 646 | 195 | 7068333

SELECT COUNT(*) pairs, SUM(rate) total FROM payments p JOIN rates r ON p.currency = r.currency AND day * 1d < since * 1d;
--> PAIRS | TOTAL
--> 9482 | 1903168

SELECT COUNT(*) pairs, COUNT(day) days, SUM(rate) total
FROM payments p FULL JOIN rates r ON p.currency = r.currency AND TO_CHAR(day) BETWEEN TO_CHAR(since) AND TO_CHAR(until);
--> PAIRS | DAYS | TOTAL
--> 1204 | 968 | 172498
