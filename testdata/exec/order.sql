CREATE TABLE t AS SELECT LEVEL id, CASE WHEN MOD(LEVEL, 40) > 0 THEN MOD(LEVEL * 7, 10) END k FROM dual CONNECT BY LEVEL <= 100;
--> Table created.

-- Ties keep the order of the input, in a top-N as in a whole sort.
SELECT id, k FROM t ORDER BY k FETCH FIRST 3 ROWS ONLY;
--> ID | K
--> 10 | 0
--> 20 | 0
--> 30 | 0
SELECT id, k FROM t ORDER BY k DESC FETCH FIRST 4 ROWS ONLY;
--> ID | K
--> 40 | NULL
--> 80 | NULL
--> 7 | 9
--> 17 | 9
SELECT id, k FROM t ORDER BY k NULLS FIRST FETCH FIRST 1 ROW ONLY;
--> ID | K
--> 40 | NULL
SELECT id, k FROM t ORDER BY k OFFSET 97 ROWS FETCH FIRST 2 ROWS ONLY;
--> ID | K
--> 97 | 9
--> 40 | NULL
SELECT COUNT(*) FROM (SELECT id FROM t ORDER BY k FETCH FIRST 9 ROWS WITH TIES);
--> COUNT(*)
--> 18

-- ROWNUM advances only when a row passes.
SELECT ROWNUM, id FROM t WHERE id > 90 AND (ROWNUM <= 2 OR MOD(id, 5) = 0);
--> ROWNUM | ID
--> 1 | 91
--> 2 | 92
--> 3 | 95
--> 4 | 100

-- An entry that no row uses raises no error, and a branch sees only its own rows.
SELECT SUM(TO_NUMBER(s)) FROM (SELECT CASE WHEN k = 1 THEN 'x' ELSE '2' END s FROM t WHERE k = 2);
--> SUM(TO_NUMBER(S))
--> 20
SELECT SUM(CASE WHEN k = 0 THEN 0 WHEN k < 3 THEN 1 / k END) FROM t;
--> SUM(CASEWHENK=0THEN0WHENK<3THEN1/KEND)
--> 15
