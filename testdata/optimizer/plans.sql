-- What DBMS_XPLAN shows.
--# parquet sales/year=2023/part.parquet
SELECT LEVEL id, MOD(LEVEL, 50) + 1 buyer, MOD(LEVEL, 7) price FROM dual CONNECT BY LEVEL <= 500;
--# parquet sales/year=2024/part.parquet
SELECT LEVEL + 500 id, MOD(LEVEL, 50) + 1 buyer, MOD(LEVEL, 7) price FROM dual CONNECT BY LEVEL <= 500;
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('sales', file_uri_list => 's3://lake/sales/*.parquet', format => '{"type":"parquet","implicit_partition_type":"hive"}');
--> PL/SQL procedure successfully completed.
CREATE TABLE buyers (PRIMARY KEY (id)) AS SELECT LEVEL id, 'buyer ' || LEVEL name, MOD(LEVEL, 100) town FROM dual CONNECT BY LEVEL <= 5000;
--> Table created.

EXPLAIN PLAN FOR SELECT b.name, SUM(s.price) FROM sales s JOIN buyers b ON b.id = s.buyer WHERE s.year = '2024' AND b.town = 3 GROUP BY b.name;
--> Explained.
SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY(format => 'BASIC ROWS PREDICATE PARTITION'));
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 735606137
-->
--> -----------------------------------------------------------------
--> | Id  | Operation                              | Name    | Rows |
--> -----------------------------------------------------------------
--> |   0 | SELECT STATEMENT                       |         |    5 |
--> |   1 |  HASH GROUP BY                         |         |    5 |
--> |*  2 |   HASH JOIN                            |         |    5 |
--> |   3 |    JOIN FILTER CREATE                  | :BF0000 |  500 |
--> |*  4 |     EXTERNAL TABLE ACCESS STORAGE FULL | SALES   |  500 |
--> |*  5 |    TABLE ACCESS FULL                   | BUYERS  |   50 |
--> -----------------------------------------------------------------
-->
--> Predicate Information (identified by operation id):
--> ---------------------------------------------------
-->    2 - access("B"."ID"="S"."BUYER")
-->    4 - storage("S"."YEAR"='2024')
-->        filter("S"."YEAR"='2024')
-->    5 - filter("B"."TOWN"=3 AND SYS_OP_BLOOM_FILTER(:BF0000,"B"."ID"))
-->
--> Read Information (identified by operation id):
--> ----------------------------------------------
-->    4 - partitions: 1 of 2, files: 1 of 2
SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY(format => 'basic'));
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 735606137
-->
--> ----------------------------------------------------------
--> | Id  | Operation                              | Name    |
--> ----------------------------------------------------------
--> |   0 | SELECT STATEMENT                       |         |
--> |   1 |  HASH GROUP BY                         |         |
--> |   2 |   HASH JOIN                            |         |
--> |   3 |    JOIN FILTER CREATE                  | :BF0000 |
--> |   4 |     EXTERNAL TABLE ACCESS STORAGE FULL | SALES   |
--> |   5 |    TABLE ACCESS FULL                   | BUYERS  |
--> ----------------------------------------------------------
SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY(format => 'PREDICATES'));
--> ORA-20000: PREDICATES is not a word of a plan's format
--> Did you mean PREDICATE?
--> at: format => 'PREDICATES'

EXPLAIN PLAN FOR SELECT /*+ PARALLEL(3) USE_NL(b) INDEX(s) */ UPPER(b.name) FROM sales s JOIN buyers b ON b.id = s.buyer;
--> Explained.
SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY(format => 'ALL -COST -BYTES'));
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 703722521
-->
--> -------------------------------------------------------------------
--> | Id  | Operation                            | Name        | Rows |
--> -------------------------------------------------------------------
--> |   0 | SELECT STATEMENT                     |             | 1000 |
--> |   1 |  NESTED LOOPS                        |             | 1000 |
--> |   2 |   EXTERNAL TABLE ACCESS STORAGE FULL | SALES       | 1000 |
--> |   3 |   TABLE ACCESS BY INDEX ROWID        | BUYERS      | 1000 |
--> |*  4 |    INDEX UNIQUE SCAN                 | SYS_C000001 |      |
--> -------------------------------------------------------------------
-->
--> Object Alias (identified by operation id):
--> ------------------------------------------
-->    2 - S
-->    3 - B
-->
--> Predicate Information (identified by operation id):
--> ---------------------------------------------------
-->    4 - access("S"."BUYER"="B"."ID")
-->
--> Column Projection Information (identified by operation id):
--> -----------------------------------------------------------
-->    0 - UPPER("B"."NAME")
-->    1 - UPPER("B"."NAME")
-->    2 - "S"."BUYER"
-->    3 - "B"."ID","B"."NAME"
-->
--> Read Information (identified by operation id):
--> ----------------------------------------------
-->    2 - partitions: 2 of 2, files: 2 of 2
-->
--> Note
--> ----
-->    - Degree of Parallelism is 3 because of hint
-->    - hint INDEX(S) was not used: S has no such index

ALTER TABLE buyers PARALLEL 2;
--> Table altered.
EXPLAIN PLAN FOR SELECT name FROM buyers WHERE id = 7;
--> Explained.
SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY);
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 1771601029
-->
--> -------------------------------------------------------------------------------------
--> | Id  | Operation                    | Name        | Rows | Bytes | Cost |     Time |
--> -------------------------------------------------------------------------------------
--> |   0 | SELECT STATEMENT             |             |    1 |    18 |    1 | 00:00:01 |
--> |   1 |  TABLE ACCESS BY INDEX ROWID | BUYERS      |    1 |    18 |    1 | 00:00:01 |
--> |*  2 |   INDEX UNIQUE SCAN          | SYS_C000001 |      |       |      |          |
--> -------------------------------------------------------------------------------------
-->
--> Predicate Information (identified by operation id):
--> ---------------------------------------------------
-->    2 - access("BUYERS"."ID"=7)
-->
--> Note
--> ----
-->    - Degree of Parallelism is 2 because of table property
