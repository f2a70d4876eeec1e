-- ORDER BY, row limits, ROWNUM and SAMPLE.
CREATE TABLE emp AS SELECT * FROM (VALUES
  (1, 'Ada', NULL, 10, 500, DATE '2020-01-01'), (2, 'Bo', 1, 20, 300, DATE '2020-01-03'),
  (3, 'Cy', 1, 10, 300, DATE '2020-01-04'), (4, 'Di', 2, 20, 100, DATE '2020-02-01'),
  (5, 'Ed', 2, 20, NULL, DATE '2020-02-01'), (6, 'Flo', 4, NULL, 200, NULL)
) v (id, name, boss, dept, pay, hired);
--> Table created.

-- NULL sorts highest. An alias comes before a column of the same name.
SELECT name, pay FROM emp ORDER BY pay DESC, 1;
--> NAME | PAY
--> Ed | NULL
--> Ada | 500
--> Bo | 300
--> Cy | 300
--> Flo | 200
--> Di | 100
SELECT name, -id id FROM emp WHERE id < 4 ORDER BY id;
--> NAME | ID
--> Cy | -3
--> Bo | -2
--> Ada | -1
SELECT name FROM emp ORDER BY dept NULLS FIRST, hired DESC NULLS LAST, LENGTH(name) + id;
--> NAME
--> Flo
--> Cy
--> Ada
--> Di
--> Ed
--> Bo
SELECT DISTINCT dept FROM emp ORDER BY NVL(dept, 15);
--> DEPT
--> 10
--> NULL
--> 20
SELECT DISTINCT dept FROM emp ORDER BY pay;
--> ORA-01791: not a SELECTed expression
--> With DISTINCT, ORDER BY can use only what is in the select list.
--> at: pay

SELECT name FROM emp ORDER BY id OFFSET 1 ROW FETCH NEXT 2.9 ROWS ONLY;
--> NAME
--> Bo
--> Cy
SELECT name FROM emp ORDER BY id LIMIT 1 OFFSET 4;
--> NAME
--> Ed
SELECT name FROM emp ORDER BY id OFFSET 5 ROWS;
--> NAME
--> Flo
SELECT name FROM emp ORDER BY id FETCH FIRST NULL ROWS ONLY;
--> NAME
SELECT name FROM emp ORDER BY id OFFSET -1 ROWS FETCH FIRST ROW ONLY;
--> NAME
--> Ada
SELECT pay FROM emp ORDER BY pay DESC NULLS LAST FETCH FIRST 2 ROWS WITH TIES;
--> PAY
--> 500
--> 300
--> 300
-- A share is rounded up.
SELECT name FROM emp ORDER BY id FETCH FIRST 34 PERCENT ROWS ONLY;
--> NAME
--> Ada
--> Bo
--> Cy
SELECT name FROM emp ORDER BY id OFFSET 2 ROWS FETCH FIRST 50 PERCENT ROWS ONLY;
--> NAME
--> Cy
--> Di
--> Ed
SELECT pay FROM emp ORDER BY pay FETCH FIRST 50 PERCENT ROWS WITH TIES;
--> PAY
--> 100
--> 200
--> 300
--> 300

-- ROWNUM counts the rows that pass WHERE, before ORDER BY.
SELECT ROWNUM, name FROM emp WHERE dept = 20 AND ROWNUM < 3 ORDER BY name DESC;
--> ROWNUM | NAME
--> 2 | Di
--> 1 | Bo
SELECT name FROM (SELECT name FROM emp ORDER BY pay, id) WHERE 2 >= ROWNUM;
--> NAME
--> Di
--> Flo
SELECT name FROM (SELECT ROWNUM n, e.* FROM (SELECT * FROM emp ORDER BY name DESC) e WHERE ROWNUM <= 4) WHERE n > 2;
--> NAME
--> Di
--> Cy
SELECT (SELECT COUNT(*) FROM emp WHERE ROWNUM > 1) a, (SELECT COUNT(*) FROM emp WHERE ROWNUM = 2) b,
       (SELECT COUNT(*) FROM emp WHERE ROWNUM BETWEEN 1 AND 3.5) c, (SELECT COUNT(*) FROM emp WHERE ROWNUM <> 3) d,
       (SELECT COUNT(*) FROM emp WHERE ROWNUM <= NULL) e, (SELECT COUNT(*) FROM emp WHERE ROWNUM <= (SELECT MAX(boss) FROM emp)) f
FROM dual;
--> A | B | C | D | E | F
--> 0 | 0 | 3 | 2 | 0 | 4
SELECT ROWNUM, id FROM emp WHERE ROWNUM = 1 OR id = 5;
--> ROWNUM | ID
--> 1 | 1
--> 2 | 5

-- The same seed picks the same rows.
CREATE TABLE numbers AS SELECT LEVEL n FROM dual CONNECT BY LEVEL <= 4000;
--> Table created.
SELECT COUNT(*) BETWEEN 300 AND 500 about_a_tenth FROM numbers SAMPLE (10) SEED (1);
--> ABOUT_A_TENTH
--> TRUE
SELECT n FROM numbers SAMPLE (10) SEED (7) MINUS SELECT n FROM numbers SAMPLE (10) SEED (7);
--> N
