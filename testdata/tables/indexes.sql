-- Reading through an index finds just the rows that a scan does, across segments and deletions.
CREATE TABLE t (PRIMARY KEY (id)) AS
SELECT MOD(LEVEL * 7919, 5003) AS id, MOD(LEVEL, 100) / 4 AS quarter, CASE WHEN MOD(LEVEL, 9) > 0 THEN 'k' || MOD(LEVEL, 50) END AS tag
FROM dual CONNECT BY LEVEL <= 5000;
--> Table created.
CREATE INDEX ix_quarter ON t (quarter);
--> Index created.
CREATE INDEX ix_tag_quarter ON t (tag, quarter);
--> Index created.
INSERT INTO t VALUES (6000, 0.25, 'k1'), (6001.5, 1e30, 'k1');
--> 2 rows created.
DELETE FROM t WHERE MOD(id, 5) = 1;
--> 1001 rows deleted.

SELECT * FROM t WHERE id = 42;
--> ID | QUARTER | TAG
--> 42 | 19.5 | k28
SELECT * FROM t WHERE id IN (41, 6001.5, 42.5, 7);
--> ID | QUARTER | TAG
--> 7 | 16.25 | k15
--> 6001.5 | 1000000000000000000000000000000 | k1
EXPLAIN PLAN FOR SELECT * FROM t WHERE id = 42;
--> Explained.
SELECT * FROM DBMS_XPLAN.DISPLAY(format => 'BASIC PREDICATE');
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 4293732883
-->
--> ----------------------------------------------------
--> | Id  | Operation                    | Name        |
--> ----------------------------------------------------
--> |   0 | SELECT STATEMENT             |             |
--> |   1 |  TABLE ACCESS BY INDEX ROWID | T           |
--> |*  2 |   INDEX UNIQUE SCAN          | SYS_C000001 |
--> ----------------------------------------------------
-->
--> Predicate Information (identified by operation id):
--> ---------------------------------------------------
-->    2 - access("T"."ID"=42)

SELECT /*+ INDEX(t ix_quarter) */ COUNT(*), SUM(id) FROM t WHERE quarter = 0.25;
--> COUNT(*) | SUM(ID)
--> 39 | 110692
SELECT /*+ FULL(t) */ COUNT(*), SUM(id) FROM t WHERE quarter = 0.25;
--> COUNT(*) | SUM(ID)
--> 39 | 110692
SELECT /*+ INDEX(t ix_quarter) */ COUNT(*), SUM(id) FROM t WHERE quarter > 24 ;
--> COUNT(*) | SUM(ID)
--> 124 | 323796.5
SELECT /*+ FULL(t) */ COUNT(*), SUM(id) FROM t WHERE quarter > 24;
--> COUNT(*) | SUM(ID)
--> 124 | 323796.5
SELECT /*+ INDEX(t ix_tag_quarter) */ COUNT(*), SUM(id) FROM t WHERE tag IN ('k1', 'k2');
--> COUNT(*) | SUM(ID)
--> 145 | 369493.5
SELECT /*+ FULL(t) */ COUNT(*), SUM(id) FROM t WHERE tag IN ('k1', 'k2');
--> COUNT(*) | SUM(ID)
--> 145 | 369493.5
SELECT /*+ INDEX(t ix_tag_quarter) */ COUNT(*), SUM(id) FROM t WHERE tag IN ('k1', 'k2') AND quarter IN (0.25, 13);
--> COUNT(*) | SUM(ID)
--> 74 | 193258
SELECT /*+ FULL(t) */ COUNT(*), SUM(id) FROM t WHERE tag IN ('k1', 'k2') AND quarter IN (0.25, 13);
--> COUNT(*) | SUM(ID)
--> 74 | 193258
SELECT /*+ INDEX(t ix_tag_quarter) */ COUNT(*), SUM(id) FROM t WHERE tag <= 'k1';
--> COUNT(*) | SUM(ID)
--> 144 | 389008.5
SELECT /*+ FULL(t) */ COUNT(*), SUM(id) FROM t WHERE tag <= 'k1';
--> COUNT(*) | SUM(ID)
--> 144 | 389008.5

CREATE TABLE wanted (k NUMBER);
--> Table created.
INSERT INTO wanted VALUES (6000), (NULL), (0.25), (42), (41), (1e30), (42);
--> 7 rows created.
SELECT /*+ LEADING(w) USE_NL(t) */ w.k, t.tag FROM wanted w LEFT JOIN t ON t.id = w.k ORDER BY 1;
--> K | TAG
--> 0.25 | NULL
--> 41 | NULL
--> 42 | k28
--> 42 | k28
--> 6000 | k1
--> 1000000000000000000000000000000 | NULL
--> NULL | NULL
SELECT /*+ LEADING(w) USE_NL(t) */ w.k, COUNT(*), SUM(t.id) FROM wanted w JOIN t ON t.quarter = w.k GROUP BY w.k ORDER BY 1;
--> K | COUNT(*) | SUM(T.ID)
--> 0.25 | 39 | 110692
--> 1000000000000000000000000000000 | 1 | 6001.5
