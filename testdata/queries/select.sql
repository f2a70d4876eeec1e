-- Names, expressions and the select list.
CREATE TABLE emp AS SELECT * FROM (VALUES
  (1, 'Ada', NULL, 10, 500, DATE '2020-01-01'), (2, 'Bo', 1, 20, 300, DATE '2020-01-03'),
  (3, 'Cy', 1, 10, 300, DATE '2020-01-04'), (4, 'Di', 2, 20, 100, DATE '2020-02-01'),
  (5, 'Ed', 2, 20, NULL, DATE '2020-02-01'), (6, 'Flo', 4, NULL, 200, NULL)
) v (id, name, boss, dept, pay, hired);
--> Table created.

-- A heading is the alias, the column's name, or the expression without its blanks.
SELECT e.name, pay * 2, 'it''s', q'[a'b]' AS "Mixed", NULL nothing FROM emp e WHERE id = 1;
--> NAME | PAY*2 | 'IT''S' | Mixed | NOTHING
--> Ada | 1000 | it's | a'b | NULL
SELECT e.*, ROWNUM FROM emp AS e WHERE id = 2;
--> ID | NAME | BOSS | DEPT | PAY | HIRED | ROWNUM
--> 2 | Bo | 1 | 20 | 300 | 2020-01-03 00:00:00 | 1
SELECT 1 + 2 * 3 a, -2 * -3 b, 1 || 2 + 3 c, 7 / 2 d, '10'::NUMBER + 1 e;
--> A | B | C | D | E
--> 7 | 6 | 15 | 3.5 | 11
--# types
SELECT 'ab' a, 1.5f b, 1e3 c, TRUE d, TIMESTAMP '2024-01-05 10:20:30 +02:00' e, INTERVAL '1-6' YEAR TO MONTH f FROM dual;
--> A CHAR(2) | B BINARY_FLOAT | C NUMBER | D BOOLEAN | E TIMESTAMP(9) WITH TIME ZONE | F INTERVAL YEAR TO MONTH
--> ab | 1.5 | 1000 | TRUE | 2024-01-05 10:20:30 +02:00 | +01-06
SELECT INTERVAL '90' MINUTE a, INTERVAL '-2 03:04:05.5' DAY TO SECOND b, INTERVAL '4:30' MINUTE TO SECOND c, INTERVAL '14' MONTH d FROM dual;
--> A | B | C | D
--> +00 01:30:00 | -02 03:04:05.5 | +00 00:04:30 | +01-02
SELECT (DATE '2024-03-01' - (DATE '2024-02-28' + 0.25)) DAY TO SECOND a, (DATE '2024-03-01' - DATE '2022-01-01') YEAR TO MONTH b FROM dual;
--> A | B
--> +01 18:00:00 | +02-02

-- Text gives way to the other side's type. Only CHAR against CHAR ignores trailing blanks.
SELECT name FROM emp WHERE hired >= '2020-01-04' AND pay = '300';
--> NAME
--> Cy
SELECT 'a ' = 'a' literals, CAST('a ' AS VARCHAR2(5)) = 'a' varying, CAST('a' AS CHAR(3)) IN ('b', 'a') padded, '9' > 10 mixed FROM dual;
--> LITERALS | VARYING | PADDED | MIXED
--> TRUE | FALSE | TRUE | FALSE
SELECT TIMESTAMP '2024-01-05 12:00:00 +02:00' = TIMESTAMP '2024-01-05 10:00:00 +00:00' same FROM dual;
--> SAME
--> TRUE

-- NULL in lists, ranges and comparisons of lists.
SELECT id, dept IN (10, NULL) a, dept NOT IN (10, 30) b, pay NOT BETWEEN 200 AND 300 c, pay > ALL (100, 200) d,
       (dept, pay) IN ((20, 300), (10, 500)) e, (dept, pay) <> (20, 100) f, dept IS DISTINCT FROM 20 g, LNNVL(pay > 200) h
FROM emp ORDER BY id;
--> ID | A | B | C | D | E | F | G | H
--> 1 | TRUE | FALSE | TRUE | TRUE | TRUE | TRUE | TRUE | FALSE
--> 2 | NULL | TRUE | FALSE | TRUE | TRUE | TRUE | FALSE | FALSE
--> 3 | TRUE | FALSE | FALSE | TRUE | FALSE | TRUE | TRUE | FALSE
--> 4 | NULL | TRUE | TRUE | FALSE | FALSE | FALSE | FALSE | TRUE
--> 5 | NULL | TRUE | NULL | NULL | NULL | NULL | FALSE | TRUE
--> 6 | NULL | NULL | FALSE | FALSE | FALSE | TRUE | TRUE | TRUE
SELECT name FROM emp WHERE id IN (boss + 1, '6', 3) AND name NOT LIKE 'C_' ORDER BY 1;
--> NAME
--> Bo
--> Flo

-- Only the chosen branch is evaluated.
SELECT id, CASE WHEN id > 1 THEN 6 / (id - 1) END a, COALESCE(id, 1 / 0) b, DECODE(id, 1, 0, 6 / (id - 1)) c FROM emp WHERE id < 4 ORDER BY id;
--> ID | A | B | C
--> 1 | NULL | 1 | 0
--> 2 | 6 | 2 | 6
--> 3 | 3 | 3 | 3
SELECT CASE WHEN id < 0 THEN 'x' + 1 ELSE 0 END lazy FROM emp WHERE id = 1;
--> LAZY
--> 0
SELECT id, CASE dept WHEN 10 THEN 'ten' WHEN NULL THEN 'never' ELSE 'other' END a, DECODE(dept, 10, 'ten', NULL, 'none') b,
       NVL(pay, '0') c, NVL2(pay, name, 0) d, NULLIF(dept, 20) e
FROM emp WHERE id IN (1, 5, 6) ORDER BY id;
--> ID | A | B | C | D | E
--> 1 | ten | ten | 500 | Ada | 10
--> 5 | other | NULL | 0 | 0 | NULL
--> 6 | other | none | 200 | Flo | NULL
SELECT id, NVL(NVL(COALESCE(NULL, pay), boss), 0) a, NVL(NVL(dept, '7'), 0) b FROM emp WHERE id > 4 ORDER BY id;
--> ID | A | B
--> 5 | 2 | 20
--> 6 | 200 | 7

-- A random operand is drawn once, however many times it is tested.
SELECT COUNT(CASE TRUNC(DBMS_RANDOM.VALUE(0, 3)) WHEN 0 THEN 'a' WHEN 1 THEN 'b' WHEN 2 THEN 'c' END) simple,
       COUNT(DECODE(TRUNC(DBMS_RANDOM.VALUE(0, 2)), 0, 'a', 1, 'b')) decoded
FROM dual CONNECT BY LEVEL <= 500;
--> SIMPLE | DECODED
--> 500 | 500

EXEC :who := 'Bo';
--> PL/SQL procedure successfully completed.
SELECT id FROM emp WHERE name = :Who;
--> ID
--> 2
SELECT :nobody FROM dual;
--> ORA-01008: not all variables bound: :NOBODY has no value
--> Give it one with %set nobody=VALUE.
--> at: :nobody
SELECT nmae FROM emp;
--> ORA-00904: "NMAE": invalid identifier
--> Did you mean NAME?
--> at: nmae
SELECT name FROM epm;
--> ORA-00942: table or view EPM does not exist
--> Did you mean EMP?
--> at: epm
SELECT pay / (id - 1) FROM emp;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: pay / (id - 1)

-- A view is expanded where it is used, and its errors point there.
CREATE VIEW shares (who, part) AS SELECT name, pay / (id - 1) FROM emp;
--> View created.
SELECT s.who FROM shares s WHERE who > 'Di' ORDER BY 1;
--> WHO
--> Ed
--> Flo
SELECT part FROM shares;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: shares

-- Habits from other dialects.
SELECT * EXCLUDE (b), t.* EXCEPT (a, c) FROM (VALUES (1, 2, 3)) t (a, b, c);
--> A | C | B
--> 1 | 3 | 2
SELECT * EXCLUDE (d) FROM (VALUES (1, 2)) t (a, b);
--> ORA-00904: "D": invalid identifier
--> at: d
SELECT * EXCLUDE dummy FROM dual;
--> ORA-00936: missing expression: every column is excluded
--> at: dummy
SELECT '2024-02-27' + 3 AS later, DATE '2024-03-01' - '2024-02-01' AS days, '2024-02-27 10:00:00.25' + INTERVAL '1' HOUR AS t, '2024' - 1 AS n FROM dual;
--> LATER | DAYS | T | N
--> 2024-03-01 00:00:00 | 29 | 2024-02-27 11:00:00.25 | 2023
SELECT dummy, FROM dual;
--> ORA-00936: missing expression: found FROM
--> Remove the comma before it.
--> at: FROM
SELECT * FROM dual WHERE dummy == 'X';
--> ORA-00936: missing expression: found "="
--> Equality is written with one =.
--> at: =
SELECT DISTINCT ON (dummy) * FROM dual;
--> ORA-00936: missing expression: found ON
--> To keep one row for each key, end the query with QUALIFY ROW_NUMBER() OVER (PARTITION BY key ORDER BY ...) = 1.
--> at: ON
SELECT COUNT(DISTINCT dummy, 1) FROM dual;
--> ORA-00909: COUNT(DISTINCT ...) takes one value
--> To count combinations, write SELECT COUNT(*) FROM (SELECT DISTINCT a, b FROM t).
--> at: COUNT(DISTINCT dummy, 1)
SELECT * FROM read_csv('a.csv');
--> ORA-06550: Lakebook has no subprogram READ_CSV
--> To query files, make a table over them with %create_external.
--> at: read_csv('a.csv')
