CREATE TABLE t (id NUMBER, g VARCHAR2(1), k NUMBER, v NUMBER);
--> Table created.
INSERT INTO t VALUES (1, 'a', 1, 10), (2, 'a', 2, NULL), (3, 'a', 2, 30), (4, 'a', 5, 5), (5, 'a', NULL, 50), (6, 'b', 7, NULL), (7, NULL, 1, 1);
--> 7 rows created.

SELECT id, ROW_NUMBER() OVER (PARTITION BY g ORDER BY k, id) rn, RANK() OVER (PARTITION BY g ORDER BY k) r, DENSE_RANK() OVER (PARTITION BY g ORDER BY k) dr,
  PERCENT_RANK() OVER (PARTITION BY g ORDER BY k) pr, CUME_DIST() OVER (PARTITION BY g ORDER BY k) cd, NTILE(3) OVER (ORDER BY id) tile FROM t ORDER BY id;
--> ID | RN | R | DR | PR | CD | TILE
--> 1 | 1 | 1 | 1 | 0 | 0.2 | 1
--> 2 | 2 | 2 | 2 | 0.25 | 0.6 | 1
--> 3 | 3 | 2 | 2 | 0.25 | 0.6 | 1
--> 4 | 4 | 4 | 3 | 0.75 | 0.8 | 2
--> 5 | 5 | 5 | 4 | 1 | 1 | 2
--> 6 | 1 | 1 | 1 | 0 | 1 | 3
--> 7 | 1 | 1 | 1 | 0 | 1 | 3

SELECT id, SUM(v) OVER (PARTITION BY g ORDER BY k) peers, SUM(v) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) near,
  MIN(v) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING) earlier, COUNT(v) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING) later,
  AVG(TO_BINARY_DOUBLE(v)) OVER (ORDER BY id ROWS 1 PRECEDING) mean FROM t ORDER BY id;
--> ID | PEERS | NEAR | EARLIER | LATER | MEAN
--> 1 | 10 | 10 | NULL | 4 | 10
--> 2 | 40 | 40 | 10 | 3 | 10
--> 3 | 40 | 35 | 10 | 2 | 30
--> 4 | 45 | 85 | 10 | 1 | 17.5
--> 5 | 95 | 55 | 5 | 1 | 27.5
--> 6 | NULL | 51 | 5 | 0 | 50
--> 7 | 1 | 1 | 5 | 0 | 1

-- A NULL key's range is the other NULLs.
SELECT id, COUNT(*) OVER (ORDER BY k RANGE BETWEEN 1 PRECEDING AND 3 FOLLOWING) up, COUNT(*) OVER (ORDER BY k DESC RANGE 2 PRECEDING) down,
  COUNT(*) OVER (ORDER BY k GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW) runs FROM t ORDER BY id;
--> ID | UP | DOWN | RUNS
--> 1 | 4 | 4 | 2
--> 2 | 5 | 2 | 4
--> 3 | 5 | 2 | 4
--> 4 | 2 | 2 | 3
--> 5 | 1 | 1 | 2
--> 6 | 1 | 1 | 2
--> 7 | 4 | 4 | 2

SELECT id, LAG(v) OVER (ORDER BY id) lag, LAG(v) IGNORE NULLS OVER (ORDER BY id) known, LEAD(v, 2, -id) OVER (PARTITION BY g ORDER BY id) lead,
  LAST_VALUE(v) IGNORE NULLS OVER (PARTITION BY g ORDER BY id) filled, NTH_VALUE(v, 2) FROM LAST OVER (PARTITION BY g) second FROM t ORDER BY id;
--> ID | LAG | KNOWN | LEAD | FILLED | SECOND
--> 1 | NULL | NULL | 30 | 10 | 5
--> 2 | 10 | 10 | 5 | 10 | 5
--> 3 | NULL | 10 | 50 | 30 | 5
--> 4 | 30 | 30 | -4 | 5 | 5
--> 5 | 5 | 5 | -5 | 50 | 5
--> 6 | 50 | 50 | -6 | NULL | NULL
--> 7 | NULL | 50 | -7 | 1 | NULL

SELECT id, MEDIAN(v) OVER (PARTITION BY g) median, COUNT(DISTINCT k) OVER (PARTITION BY g) keys, ROUND(RATIO_TO_REPORT(v) OVER (), 4) ratio,
  LISTAGG(id) WITHIN GROUP (ORDER BY id DESC) OVER (PARTITION BY g) ids FROM t ORDER BY id;
--> ID | MEDIAN | KEYS | RATIO | IDS
--> 1 | 20 | 3 | 0.1042 | 54321
--> 2 | 20 | 3 | NULL | 54321
--> 3 | 20 | 3 | 0.3125 | 54321
--> 4 | 20 | 3 | 0.0521 | 54321
--> 5 | 20 | 3 | 0.5208 | 54321
--> 6 | NULL | 1 | NULL | 6
--> 7 | 1 | 1 | 0.0104 | 7

-- A huge value that has left the frame leaves no trace.
SELECT id, SUM(CASE id WHEN 1 THEN 1e300d WHEN 2 THEN BINARY_DOUBLE_NAN ELSE 0.5d END) OVER (ORDER BY id ROWS 1 PRECEDING) s FROM t WHERE id < 5 ORDER BY id;
--> ID | S
--> 1 | 1e+300
--> 2 | NaN
--> 3 | NaN
--> 4 | 1

SELECT id FROM t QUALIFY RANK() OVER (PARTITION BY g ORDER BY k) <= 2 ORDER BY id;
--> ID
--> 1
--> 2
--> 3
--> 6
--> 7
SELECT NTILE(0) OVER (ORDER BY id) FROM t;
--> ORA-01428: argument '0' is out of range
