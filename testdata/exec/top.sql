-- The first rows of a wide table are found by their key alone, and only then read whole.
--# parquet wide/1.parquet
SELECT LEVEL id, MOD(LEVEL * 7, 300) score, NULLIF(MOD(LEVEL, 150), 0) sparse, 'a' || LEVEL a, 'b' || LEVEL b, 'c' || LEVEL c, 'd' || LEVEL d, 'e' || LEVEL e
FROM dual CONNECT BY LEVEL <= 300;
--# parquet wide/2.parquet
SELECT 300 + LEVEL id, MOD(LEVEL, 250) score, 1 sparse, 'a' a, 'b' b, 'c' c, 'd' d, 'e' e FROM dual CONNECT BY LEVEL <= 300;
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('wide', NULL, 's3://lake/wide/*.parquet');
--> PL/SQL procedure successfully completed.
SELECT * FROM wide ORDER BY score DESC FETCH FIRST 3 ROWS ONLY;
--> ID | SCORE | SPARSE | A | B | C | D | E
--> 257 | 299 | 107 | a257 | b257 | c257 | d257 | e257
--> 214 | 298 | 64 | a214 | b214 | c214 | d214 | e214
--> 171 | 297 | 21 | a171 | b171 | c171 | d171 | e171

-- Ties on the first key are settled by the next, or else fall in the order of the files.
SELECT * FROM wide ORDER BY score, id DESC FETCH FIRST 3 ROWS ONLY;
--> ID | SCORE | SPARSE | A | B | C | D | E
--> 550 | 0 | 1 | a | b | c | d | e
--> 300 | 0 | NULL | a300 | b300 | c300 | d300 | e300
--> 551 | 1 | 1 | a | b | c | d | e
SELECT * FROM wide WHERE id > 150 ORDER BY sparse FETCH FIRST 2 ROWS ONLY;
--> ID | SCORE | SPARSE | A | B | C | D | E
--> 151 | 157 | 1 | a151 | b151 | c151 | d151 | e151
--> 301 | 1 | 1 | a | b | c | d | e

-- NULLs may be among the first, or be all of them, and there may be too few rows.
SELECT * FROM wide ORDER BY sparse DESC, id FETCH FIRST 3 ROWS ONLY;
--> ID | SCORE | SPARSE | A | B | C | D | E
--> 150 | 150 | NULL | a150 | b150 | c150 | d150 | e150
--> 300 | 0 | NULL | a300 | b300 | c300 | d300 | e300
--> 149 | 143 | 149 | a149 | b149 | c149 | d149 | e149
SELECT * FROM wide ORDER BY sparse DESC, id FETCH FIRST 1 ROWS ONLY;
--> ID | SCORE | SPARSE | A | B | C | D | E
--> 150 | 150 | NULL | a150 | b150 | c150 | d150 | e150
SELECT * FROM wide WHERE id BETWEEN 149 AND 150 ORDER BY sparse FETCH FIRST 3 ROWS ONLY;
--> ID | SCORE | SPARSE | A | B | C | D | E
--> 149 | 143 | 149 | a149 | b149 | c149 | d149 | e149
--> 150 | 150 | NULL | a150 | b150 | c150 | d150 | e150

-- KEEP drops rows as they arrive, unless another call needs them all.
SELECT MOD(id, 2) odd, MAX(a) KEEP (DENSE_RANK FIRST ORDER BY score) first_a, COUNT(*) KEEP (DENSE_RANK LAST ORDER BY sparse) last_n,
  SUM(id) KEEP (DENSE_RANK LAST ORDER BY sparse NULLS FIRST, id) last_id
FROM wide GROUP BY MOD(id, 2) ORDER BY 1;
--> ODD | FIRST_A | LAST_N | LAST_ID
--> 0 | a300 | 2 | 298
--> 1 | a43 | 2 | 299
SELECT MIN(id) KEEP (DENSE_RANK LAST ORDER BY score) best, MEDIAN(id) middle FROM wide;
--> BEST | MIDDLE
--> 257 | 300.5

-- A DISTINCT ends with its last wanted row, and so never comes to divide by zero.
--# default
SELECT DISTINCT MOD(n * n, 7) a, NULLIF(MOD(n, 2), 0) + 0 / (n - 9999) b FROM (SELECT LEVEL n FROM dual CONNECT BY LEVEL <= 9999) OFFSET 2 ROWS FETCH FIRST 4 ROWS ONLY;
--> A | B
--> 2 | 1
--> 2 | NULL
--> 4 | 1
--> 1 | NULL

SELECT COUNT(*) n, SUM(a) total FROM (SELECT DISTINCT MOD(LEVEL * LEVEL, 11) a FROM dual CONNECT BY LEVEL <= 50 FETCH FIRST 9 ROWS ONLY);
--> N | TOTAL
--> 6 | 22
