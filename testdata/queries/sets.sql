-- Set operators, WITH and recursive WITH.
CREATE TABLE a AS SELECT * FROM (VALUES (1), (1), (1), (2), (NULL), (NULL)) v (n);
--> Table created.
CREATE TABLE b AS SELECT * FROM (VALUES (1), (1), (3), (NULL)) v (n);
--> Table created.

-- NULL matches NULL. With ALL, copies are matched one for one.
SELECT n FROM a UNION SELECT n FROM b ORDER BY 1;
--> N
--> 1
--> 2
--> 3
--> NULL
SELECT n FROM a INTERSECT SELECT n FROM b ORDER BY n;
--> N
--> 1
--> NULL
SELECT n FROM a INTERSECT ALL SELECT n FROM b ORDER BY n;
--> N
--> 1
--> 1
--> NULL
SELECT n FROM a MINUS SELECT n FROM b;
--> N
--> 2
SELECT n FROM a EXCEPT ALL SELECT n FROM b ORDER BY n;
--> N
--> 1
--> 2
--> NULL
-- The operators bind equally, from left to right.
SELECT n FROM a UNION ALL SELECT 3 FROM dual INTERSECT SELECT n FROM b MINUS SELECT 1 FROM dual ORDER BY n;
--> N
--> 3
--> NULL
(SELECT n FROM a ORDER BY n FETCH FIRST 1 ROW ONLY) UNION ALL (SELECT n FROM b ORDER BY n DESC NULLS LAST LIMIT 1) ORDER BY -n;
--> N
--> 3
--> 1
--# types
SELECT NULL x, 'a' y, DATE '2024-01-05' z FROM dual UNION ALL SELECT 1.5d, 'bcd', TIMESTAMP '2024-01-05 10:00:00.5' FROM dual;
--> X BINARY_DOUBLE | Y VARCHAR2(3) | Z TIMESTAMP(9)
--> NULL | a | 2024-01-05 00:00:00
--> 1.5 | bcd | 2024-01-05 10:00:00.5
SELECT n FROM a UNION SELECT 'x' FROM dual;
--> ORA-01790: expression must have same datatype as corresponding expression: CHAR is not NUMBER
--> Convert one of them with CAST or TO_CHAR.
--> at: 'x'

WITH counts (value, copies) AS (SELECT n, COUNT(*) FROM a GROUP BY n), most AS (SELECT MAX(copies) copies FROM counts)
SELECT value FROM counts JOIN most USING (copies);
--> VALUE
--> 1
-- Within its own query, the name is still the table's.
WITH a AS (SELECT n * 10 n FROM a WHERE n = 2 UNION ALL SELECT n FROM a WHERE n = 2) SELECT * FROM a ORDER BY n;
--> N
--> 2
--> 20
-- Every reference sees the same rows.
WITH r AS (SELECT DBMS_RANDOM.VALUE x FROM a) SELECT COUNT(*) FROM r JOIN r s USING (x);
--> COUNT(*)
--> 6

WITH fib (i, x, y) AS (SELECT 1, 0, 1 FROM dual UNION ALL SELECT i + 1, y, x + y FROM fib WHERE i < 100)
SELECT x FROM fib WHERE i IN (10, 100) ORDER BY i;
--> X
--> 34
--> 218922995834555169026
-- A column takes the type that the recursive branch needs.
WITH RECURSIVE r AS (SELECT 1 n, NULL trail, 'a' s FROM dual UNION ALL SELECT n + 1, trail || n, s || 'b' FROM r WHERE n < 3) SELECT * FROM r ORDER BY n;
--> N | TRAIL | S
--> 1 | NULL | a
--> 2 | 1 | ab
--> 3 | 12 | abb
WITH r (n) AS (SELECT 1 FROM dual UNION ALL SELECT 10 FROM dual UNION ALL SELECT n * 2 FROM r WHERE n < 3 UNION ALL SELECT n + 100 FROM r WHERE n = 10)
SELECT n FROM r ORDER BY n;
--> N
--> 1
--> 2
--> 4
--> 10
--> 110
WITH r (n) AS (SELECT 1 FROM dual UNION ALL SELECT b.n FROM r JOIN b ON b.n = r.n + 2) SELECT n FROM r ORDER BY n;
--> N
--> 1
--> 3

CREATE TABLE links AS SELECT * FROM (VALUES ('a', 'c'), ('a', 'b'), ('b', 'd'), ('c', 'e'), ('e', 'a')) v (here, there);
--> Table created.
WITH r (node, depth) AS (SELECT 'a', 0 FROM dual UNION ALL SELECT there, depth + 1 FROM r JOIN links ON here = node)
SEARCH DEPTH FIRST BY node SET place CYCLE node SET again TO 'Y' DEFAULT 'N'
SELECT * FROM r ORDER BY place;
--> NODE | DEPTH | PLACE | AGAIN
--> a | 0 | 1 | N
--> b | 1 | 2 | N
--> d | 2 | 3 | N
--> c | 1 | 4 | N
--> e | 2 | 5 | N
--> a | 3 | 6 | Y
WITH r (node, depth) AS (SELECT 'a', 0 FROM dual UNION ALL SELECT there, depth + 1 FROM r, links WHERE here = node AND depth < 2)
SEARCH BREADTH FIRST BY node DESC SET place
SELECT * FROM r ORDER BY place;
--> NODE | DEPTH | PLACE
--> a | 0 | 1
--> c | 1 | 2
--> b | 1 | 3
--> e | 2 | 4
--> d | 2 | 5
