-- After some rounds, a recursion whose rounds are small runs them all through one pipeline.
CREATE TABLE t AS SELECT LEVEL n FROM dual CONNECT BY LEVEL <= 4;
--> Table created.

-- Rows drop out at different rounds, and values change their scale and go NULL.
WITH r (seed, n, part, tag) AS (
  SELECT n, 1, 1, 'a' FROM t
  UNION ALL SELECT seed, n + 1, n / 8, CASE WHEN MOD(n, 7) > 0 THEN SUBSTR(tag || n, -5) END FROM r WHERE n < 50 * seed)
SELECT seed, COUNT(*), SUM(part), COUNT(tag), MAX(tag) FROM r GROUP BY seed ORDER BY seed;
--> SEED | COUNT(*) | SUM(PART) | COUNT(TAG) | MAX(TAG)
--> 1 | 50 | 154.125 | 1 | a
--> 2 | 100 | 619.75 | 1 | a
--> 3 | 150 | 1397.875 | 1 | a
--> 4 | 200 | 2488.5 | 1 | a

WITH r (n, q) AS (SELECT 1, 0 FROM dual UNION ALL SELECT n + 1, 60 / (100 - n) FROM r)
SELECT MAX(q) FROM r;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: 60 / (100 - n)

-- It widens past a batch from round 40 to round 46, and then narrows again.
WITH r (n, side) AS (
  SELECT 1, 0 FROM dual
  UNION ALL SELECT r.n + 1, r.side + NVL(t.n - 1, 0) FROM r LEFT JOIN t ON r.n BETWEEN 40 AND 45
    WHERE r.n < 150 AND (r.n < 50 OR r.side = 0))
SELECT COUNT(*), SUM(side), MAX(n) FROM r;
--> COUNT(*) | SUM(SIDE) | MAX(N)
--> 21984 | 193878 | 150

WITH r (n) AS (SELECT 1 FROM dual UNION ALL SELECT n + 1 FROM r WHERE n < (SELECT 25 * MAX(n) FROM t) AND n NOT IN (SELECT n + 90 FROM t))
SELECT COUNT(*), MAX(n) FROM r;
--> COUNT(*) | MAX(N)
--> 91 | 91

SELECT COUNT(*), MAX(LENGTH(SYS_CONNECT_BY_PATH('x', '/'))) FROM dual CONNECT BY LEVEL * LEVEL <= 10000;
--> COUNT(*) | MAX(LENGTH(SYS_CONNECT_BY_PATH('X','/')))
--> 100 | 200
