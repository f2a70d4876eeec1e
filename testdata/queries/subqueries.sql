-- Subqueries in every clause.
CREATE TABLE emp AS SELECT * FROM (VALUES
  (1, 'Ada', NULL, 10, 500, DATE '2020-01-01'), (2, 'Bo', 1, 20, 300, DATE '2020-01-03'),
  (3, 'Cy', 1, 10, 300, DATE '2020-01-04'), (4, 'Di', 2, 20, 100, DATE '2020-02-01'),
  (5, 'Ed', 2, 20, NULL, DATE '2020-02-01'), (6, 'Flo', 4, NULL, 200, NULL)
) v (id, name, boss, dept, pay, hired);
--> Table created.
CREATE TABLE dept AS SELECT * FROM (VALUES (10, 'Ops', 700), (20, 'Lab', 300), (30, 'Art', NULL)) v (dept, title, budget);
--> Table created.

SELECT title, (SELECT COUNT(*) FROM emp WHERE dept = d.dept) n, (SELECT name FROM emp WHERE dept = d.dept AND pay > 400) top FROM dept d ORDER BY 1;
--> TITLE | N | TOP
--> Art | 0 | NULL
--> Lab | 3 | NULL
--> Ops | 2 | Ada
SELECT (SELECT name FROM emp WHERE dept = d.dept) FROM dept d;
--> ORA-01427: single-row subquery returns more than one row
--> Use IN, an aggregate such as MAX, or a condition that leaves one row.
--> at: SELECT name FROM emp WHERE dept = d.dept
SELECT name FROM emp e WHERE pay > (SELECT AVG(pay) FROM emp WHERE dept = e.dept) ORDER BY 1;
--> NAME
--> Ada
--> Bo
SELECT name FROM emp WHERE (dept, pay) = (SELECT 20, MIN(pay) FROM emp);
--> NAME
--> Di
SELECT name FROM emp e ORDER BY (SELECT title FROM dept WHERE dept = e.dept), id DESC;
--> NAME
--> Ed
--> Di
--> Bo
--> Cy
--> Ada
--> Flo

-- One NULL in the subquery keeps NOT IN from being true. With no rows, it is true even of NULL.
SELECT title FROM dept WHERE dept NOT IN (SELECT dept FROM emp);
--> TITLE
SELECT title FROM dept d WHERE NOT EXISTS (SELECT 1 FROM emp WHERE dept = d.dept);
--> TITLE
--> Art
SELECT id, dept IN (SELECT dept FROM dept WHERE budget > 500) a, dept NOT IN (SELECT dept FROM dept WHERE 1 = 0) b,
       pay >= ALL (SELECT pay FROM emp WHERE dept = 10) c, pay < ANY (SELECT budget FROM dept) d,
       (dept, pay) NOT IN (SELECT dept, budget FROM dept) e
FROM emp ORDER BY id;
--> ID | A | B | C | D | E
--> 1 | TRUE | TRUE | TRUE | TRUE | TRUE
--> 2 | FALSE | TRUE | FALSE | TRUE | FALSE
--> 3 | TRUE | TRUE | FALSE | TRUE | TRUE
--> 4 | FALSE | TRUE | FALSE | TRUE | TRUE
--> 5 | FALSE | TRUE | NULL | NULL | NULL
--> 6 | NULL | TRUE | FALSE | TRUE | NULL
SELECT name FROM emp e WHERE id = 6 OR EXISTS (SELECT 1 FROM emp WHERE boss = e.id AND pay IS NULL) ORDER BY 1;
--> NAME
--> Bo
--> Flo
SELECT name FROM emp WHERE TO_CHAR(id) IN (SELECT boss * 2 FROM emp) ORDER BY 1;
--> NAME
--> Bo
--> Di

-- Two levels out, and through a WITH clause.
SELECT title FROM dept d WHERE EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.dept AND EXISTS (SELECT 1 FROM emp WHERE boss = e.id AND dept <> d.dept));
--> TITLE
--> Ops
SELECT title, (WITH staff AS (SELECT id FROM emp WHERE dept = d.dept) SELECT COUNT(*) FROM staff a, staff b) pairs FROM dept d ORDER BY 1;
--> TITLE | PAIRS
--> Art | 0
--> Lab | 9
--> Ops | 4
SELECT name, (SELECT name FROM emp WHERE boss = e.id AND ROWNUM = 1) first_report FROM emp e WHERE id < 4 ORDER BY 1;
--> NAME | FIRST_REPORT
--> Ada | Bo
--> Bo | Di
--> Cy | NULL

-- Around and inside aggregates.
SELECT dept, (SELECT title FROM dept WHERE dept = e.dept) title, SUM((SELECT COUNT(*) FROM emp WHERE boss = e.id)) reports FROM emp e GROUP BY dept ORDER BY 1;
--> DEPT | TITLE | REPORTS
--> 10 | Ops | 2
--> 20 | Lab | 3
--> NULL | NULL | 0
SELECT dept FROM emp e GROUP BY dept HAVING EXISTS (SELECT 1 FROM dept WHERE dept = e.dept AND budget < SUM(e.pay) AND budget > 500);
--> DEPT
--> 10
SELECT (SELECT title FROM dept WHERE dept = e.dept) t, COUNT(*) FROM emp e GROUP BY t ORDER BY t;
--> T | COUNT(*)
--> Lab | 3
--> Ops | 2
--> NULL | 1

-- Too many rows are an error only where the subquery is reached.
SELECT id, CASE WHEN id = 4 THEN (SELECT name FROM emp WHERE boss = e.id) WHEN id < 3 THEN 'many' ELSE (SELECT name FROM emp WHERE boss = e.id) END a,
       COALESCE(name, (SELECT title FROM dept)) b, DECODE(dept, 20, NVL2(NULLIF(id, 4), '-', (SELECT name FROM emp WHERE boss = e.id))) c
FROM emp e ORDER BY id;
--> ID | A | B | C
--> 1 | many | Ada | NULL
--> 2 | many | Bo | -
--> 3 | NULL | Cy | NULL
--> 4 | Flo | Di | Flo
--> 5 | NULL | Ed | -
--> 6 | NULL | Flo | NULL

-- Rows are hashed for IN, and a NULL makes it unknown only where the other values agree.
WITH l (a, b) AS (VALUES (1, 'x'), (1, 'y'), (2, 'y'), (3, 'z'), (NULL, 'x'), (NULL, 'w'), (3, NULL), (4, NULL), (NULL, NULL)),
  r (a, b) AS (VALUES (1, 'x'), (2, NULL), (3, 'y'), (3, 'y'))
SELECT a, b, (a, b) IN (SELECT a, b FROM r) listed, (a, b) IN (SELECT a, b FROM r WHERE b IS NOT NULL) complete, (a, b) IN (SELECT a, b FROM r WHERE a > 9) nowhere
FROM l ORDER BY a, b;
--> A | B | LISTED | COMPLETE | NOWHERE
--> 1 | x | TRUE | TRUE | FALSE
--> 1 | y | FALSE | FALSE | FALSE
--> 2 | y | NULL | FALSE | FALSE
--> 3 | z | FALSE | FALSE | FALSE
--> 3 | NULL | NULL | NULL | FALSE
--> 4 | NULL | FALSE | FALSE | FALSE
--> NULL | w | NULL | FALSE | FALSE
--> NULL | x | NULL | NULL | FALSE
--> NULL | NULL | NULL | NULL | FALSE

WITH t AS (SELECT LEVEL a, NULLIF(MOD(LEVEL, 500), 0) b FROM dual CONNECT BY LEVEL <= 2000)
SELECT COUNT(*) n FROM t WHERE (a, b) NOT IN (SELECT 2 * a, MOD(2 * b, 500) FROM t);
--> N
--> 1000

SELECT COUNT(*) n FROM dual outer WHERE EXISTS (SELECT 1 FROM dual inner WHERE inner.dummy = outer.dummy) ORDER BY dummy;
--> N
--> 1
