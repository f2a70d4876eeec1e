-- CONNECT BY.
CREATE TABLE emp AS SELECT * FROM (VALUES
  (1, 'Ada', NULL, 10, 500, DATE '2020-01-01'), (2, 'Bo', 1, 20, 300, DATE '2020-01-03'),
  (3, 'Cy', 1, 10, 300, DATE '2020-01-04'), (4, 'Di', 2, 20, 100, DATE '2020-02-01'),
  (5, 'Ed', 2, 20, NULL, DATE '2020-02-01'), (6, 'Flo', 4, NULL, 200, NULL)
) v (id, name, boss, dept, pay, hired);
--> Table created.
CREATE TABLE dept AS SELECT * FROM (VALUES (10, 'Ops', 700), (20, 'Lab', 300), (30, 'Art', NULL)) v (dept, title, budget);
--> Table created.

-- Rows come depth first.
SELECT LEVEL, LPAD('.', LEVEL - 1, '.') || name tree, PRIOR name parent, CONNECT_BY_ROOT name root, SYS_CONNECT_BY_PATH(id, '/') path, CONNECT_BY_ISLEAF leaf, ROWNUM
FROM emp START WITH boss IS NULL CONNECT BY PRIOR id = boss;
--> LEVEL | TREE | PARENT | ROOT | PATH | LEAF | ROWNUM
--> 1 | Ada | NULL | Ada | /1 | 0 | 1
--> 2 | .Bo | Ada | Ada | /1/2 | 0 | 2
--> 3 | ..Di | Bo | Ada | /1/2/4 | 0 | 3
--> 4 | ...Flo | Di | Ada | /1/2/4/6 | 1 | 4
--> 3 | ..Ed | Bo | Ada | /1/2/5 | 1 | 5
--> 2 | .Cy | Ada | Ada | /1/3 | 1 | 6
SELECT ROWNUM, name FROM emp CONNECT BY boss = PRIOR id START WITH id = (SELECT MIN(id) FROM emp) ORDER SIBLINGS BY name DESC;
--> ROWNUM | NAME
--> 1 | Ada
--> 2 | Cy
--> 3 | Bo
--> 4 | Ed
--> 5 | Di
--> 6 | Flo
SELECT SYS_CONNECT_BY_PATH(name, '<') chain FROM emp WHERE CONNECT_BY_ISLEAF = 1 START WITH name = 'Flo' CONNECT BY id = PRIOR boss;
--> CHAIN
--> <Flo<Di<Bo<Ada
-- With no START WITH every row is a root.
SELECT CONNECT_BY_ROOT name head, COUNT(*), SUM(pay), MAX(LEVEL) FROM emp CONNECT BY PRIOR id = boss GROUP BY CONNECT_BY_ROOT name HAVING COUNT(*) > 1 ORDER BY 1;
--> HEAD | COUNT(*) | SUM(PAY) | MAX(LEVEL)
--> Ada | 6 | 1400 | 4
--> Bo | 4 | 600 | 3
--> Di | 2 | 300 | 2

-- WHERE drops rows from the result, CONNECT BY drops whole branches, and joins come before both.
SELECT name FROM emp WHERE name <> 'Bo' START WITH id = 1 CONNECT BY PRIOR id = boss;
--> NAME
--> Ada
--> Di
--> Flo
--> Ed
--> Cy
SELECT name FROM emp START WITH id = 1 CONNECT BY PRIOR id = boss AND name <> 'Bo';
--> NAME
--> Ada
--> Cy
SELECT name FROM emp START WITH id = 1 CONNECT BY PRIOR id = boss AND LEVEL <= 2;
--> NAME
--> Ada
--> Bo
--> Cy
SELECT name, title FROM emp e, dept d WHERE e.dept = d.dept AND budget < 500 START WITH id = 1 CONNECT BY PRIOR id = boss ORDER SIBLINGS BY 1;
--> NAME | TITLE
--> Bo | Lab
--> Di | Lab
--> Ed | Lab

-- Siblings keep their order when there are more than nine.
SELECT LISTAGG(n, ' ') WITHIN GROUP (ORDER BY ROWNUM) walk FROM (SELECT LEVEL n FROM dual CONNECT BY LEVEL <= 13) START WITH n <= 11 CONNECT BY PRIOR n = n - 11;
--> WALK
--> 1 12 2 13 3 4 5 6 7 8 9 10 11

CREATE TABLE ring AS SELECT * FROM (VALUES (1, 3), (2, 1), (3, 2), (4, 3)) v (id, parent);
--> Table created.
SELECT id FROM ring START WITH id = 1 CONNECT BY PRIOR id = parent;
--> ORA-01436: CONNECT BY loop in user data
--> To stop where a loop would start, write CONNECT BY NOCYCLE.
--> at: PRIOR id = parent
SELECT id FROM ring START WITH id = 1 CONNECT BY NOCYCLE PRIOR id = parent;
--> ID
--> 1
--> 2
--> 3
--> 4
SELECT id, CONNECT_BY_ISCYCLE, CONNECT_BY_ISLEAF FROM ring START WITH id = 1 CONNECT BY NOCYCLE PRIOR id = parent;
--> ID | CONNECT_BY_ISCYCLE | CONNECT_BY_ISLEAF
--> 1 | 0 | 0
--> 2 | 0 | 0
--> 3 | 1 | 0
--> 4 | 0 | 1

-- The ways to make rows from nothing. The root is always there.
SELECT COUNT(*), SUM(LEVEL), MAX(dummy) FROM dual CONNECT BY LEVEL <= 100000;
--> COUNT(*) | SUM(LEVEL) | MAX(DUMMY)
--> 100000 | 5000050000 | X
SELECT ROWNUM, DATE '2024-02-27' + LEVEL day FROM dual CONNECT BY ROWNUM < 4;
--> ROWNUM | DAY
--> 1 | 2024-02-28 00:00:00
--> 2 | 2024-02-29 00:00:00
--> 3 | 2024-03-01 00:00:00
SELECT LEVEL FROM dual CONNECT BY LEVEL <= 0;
--> LEVEL
--> 1
SELECT REGEXP_SUBSTR(list, '[^,]+', 1, LEVEL) part FROM (SELECT 'a,b,c' list FROM dual) CONNECT BY REGEXP_SUBSTR(list, '[^,]+', 1, LEVEL) IS NOT NULL;
--> PART
--> a
--> b
--> c
SELECT title, SUBSTR(title, LEVEL, 1) letter FROM dept WHERE dept < 30 CONNECT BY LEVEL <= 2 AND PRIOR dept = dept AND PRIOR SYS_GUID() IS NOT NULL;
--> TITLE | LETTER
--> Ops | O
--> Ops | p
--> Lab | L
--> Lab | a
SELECT dept, n FROM dept d CROSS APPLY (SELECT LEVEL n FROM dual CONNECT BY LEVEL <= d.dept / 10) ORDER BY 1, 2;
--> DEPT | N
--> 10 | 1
--> 20 | 1
--> 20 | 2
--> 30 | 1
--> 30 | 2
--> 30 | 3
SELECT n, COUNT(*), MAX(l) FROM (VALUES (NULL), (-1), (3), (256.5), (70000)) v (n), LATERAL (SELECT LEVEL l FROM dual CONNECT BY LEVEL < n) GROUP BY n ORDER BY n;
--> N | COUNT(*) | MAX(L)
--> -1 | 1 | 1
--> 3 | 2 | 2
--> 256.5 | 256 | 256
--> 70000 | 69999 | 69999
--> NULL | 1 | 1
SELECT earliest + LEVEL - 1 day FROM (SELECT MIN(hired) earliest FROM emp) CONNECT BY LEVEL <= (SELECT hired FROM emp WHERE id = 2) - earliest + 1;
--> DAY
--> 2020-01-01 00:00:00
--> 2020-01-02 00:00:00
--> 2020-01-03 00:00:00
