-- CREATE TABLE AS gathers all but histograms on the way.
CREATE TABLE t AS
SELECT LEVEL AS id, CASE WHEN LEVEL <= 900 THEN 'common' WHEN LEVEL <= 990 THEN 'rare' || MOD(LEVEL, 3) END AS kind, MOD(LEVEL, 4) / 2 AS half
FROM dual CONNECT BY LEVEL <= 1000;
--> Table created.
SELECT table_name, num_rows, avg_row_len, sample_size, stale_stats FROM user_tab_statistics;
--> TABLE_NAME | NUM_ROWS | AVG_ROW_LEN | SAMPLE_SIZE | STALE_STATS
--> T | 1000 | 22 | 1000 | NO
SELECT column_name, num_distinct, num_nulls, low_value, high_value, histogram FROM user_tab_col_statistics;
--> COLUMN_NAME | NUM_DISTINCT | NUM_NULLS | LOW_VALUE | HIGH_VALUE | HISTOGRAM
--> ID | 1000 | 0 | 1 | 1000 | NONE
--> KIND | 4 | 10 | common | rare2 | NONE
--> HALF | 4 | 0 | 0 | 1.5 | NONE

EXEC DBMS_STATS.GATHER_TABLE_STATS(USER, 'T');
--> PL/SQL procedure successfully completed.
--# reopen
SELECT column_name, num_distinct, num_nulls, low_value, high_value, density, num_buckets, histogram FROM user_tab_col_statistics;
--> COLUMN_NAME | NUM_DISTINCT | NUM_NULLS | LOW_VALUE | HIGH_VALUE | DENSITY | NUM_BUCKETS | HISTOGRAM
--> ID | 1000 | 0 | 1 | 1000 | 0.001 | 254 | HYBRID
--> KIND | 4 | 10 | common | rare2 | 0.25 | 4 | FREQUENCY
--> HALF | 4 | 0 | 0 | 1.5 | 0.25 | 4 | FREQUENCY
SELECT endpoint_actual_value, endpoint_number FROM user_tab_histograms WHERE column_name = 'KIND';
--> ENDPOINT_ACTUAL_VALUE | ENDPOINT_NUMBER
--> common | 900
--> rare0 | 930
--> rare1 | 960
--> rare2 | 990
EXPLAIN PLAN FOR SELECT * FROM t WHERE kind = 'rare1';
--> Explained.
SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY(NULL, NULL, 'BASIC ROWS'));
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 2982356876
-->
--> ------------------------------------------
--> | Id  | Operation          | Name | Rows |
--> ------------------------------------------
--> |   0 | SELECT STATEMENT   |      |   30 |
--> |   1 |  TABLE ACCESS FULL | T    |   30 |
--> ------------------------------------------

EXEC DBMS_STATS.GATHER_TABLE_STATS(NULL, 't', method_opt => 'FOR ALL COLUMNS SIZE 1 FOR COLUMNS id SIZE 4', degree => 1);
--> PL/SQL procedure successfully completed.
SELECT column_name, endpoint_actual_value, endpoint_number FROM user_tab_histograms;
--> COLUMN_NAME | ENDPOINT_ACTUAL_VALUE | ENDPOINT_NUMBER
--> ID | 250 | 250
--> ID | 500 | 500
--> ID | 750 | 750
--> ID | 1000 | 1000
EXEC DBMS_STATS.GATHER_TABLE_STATS(NULL, 't', method_opt => 'FOR COLUMNS kinds SIZE 4');
--> ORA-20001: method_opt names KINDS, which is no column
--> Did you mean KIND?
--> at: method_opt => 'FOR COLUMNS kinds SIZE 4'
EXEC DBMS_STATS.GATHER_TABLE_STATS(NULL, 't', estimate_percent => 101);
--> ORA-20001: estimate_percent must be from 0.000001 to 100
--> at: estimate_percent => 101
EXEC DBMS_STATS.GATHER_TABLE_STATS(NULL, 'tt');
--> ORA-00942: table or view TT does not exist
--> Did you mean T?
--> at: 'tt'
EXEC DBMS_STATS.GATHER_TABLE_STATS(NULL, 't', estimate_percent => 10);
--> PL/SQL procedure successfully completed.
SELECT num_rows FROM user_tables;
--> NUM_ROWS
--> 1000

-- They go stale when a tenth of the rows has changed.
DELETE FROM t WHERE id <= 100;
--> 100 rows deleted.
SELECT stale_stats FROM user_tab_statistics;
--> STALE_STATS
--> NO
DELETE FROM t WHERE id = 101;
--> 1 row deleted.
SELECT stale_stats FROM user_tab_statistics;
--> STALE_STATS
--> YES
ALTER TABLE t RENAME COLUMN half TO part;
--> Table altered.
EXEC DBMS_STATS.GATHER_SCHEMA_STATS(USER, options => 'GATHER STALE');
--> PL/SQL procedure successfully completed.
SELECT num_rows, stale_stats FROM user_tab_statistics;
--> NUM_ROWS | STALE_STATS
--> 899 | NO
EXEC DBMS_STATS.DELETE_TABLE_STATS(USER, 't');
--> PL/SQL procedure successfully completed.
SELECT num_rows, stale_stats FROM user_tab_statistics;
--> NUM_ROWS | STALE_STATS
--> NULL | NULL

-- Those of files go stale when any file changes.
--# parquet orders/1.parquet
SELECT * FROM t;
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('orders_xt', NULL, 's3://lake/orders/');
--> PL/SQL procedure successfully completed.
BEGIN
  DBMS_STATS.GATHER_TABLE_STATS(ownname => 'ANYONE', tabname => 'ORDERS_XT',
    estimate_percent => DBMS_STATS.AUTO_SAMPLE_SIZE, degree => DBMS_STATS.AUTO_DEGREE);
END;
/
--> PL/SQL procedure successfully completed.
SELECT num_rows, stale_stats FROM user_tab_statistics WHERE table_name = 'ORDERS_XT';
--> NUM_ROWS | STALE_STATS
--> 899 | NO
--# parquet orders/2.parquet
SELECT * FROM t WHERE id = 500;
SELECT num_rows, stale_stats FROM user_tab_statistics WHERE table_name = 'ORDERS_XT';
--> NUM_ROWS | STALE_STATS
--> 899 | YES
EXPLAIN PLAN FOR SELECT * FROM orders_xt;
--> Explained.
SELECT * FROM DBMS_XPLAN.DISPLAY(format => 'BASIC NOTE') WHERE plan_table_output LIKE '%stale%';
--> PLAN_TABLE_OUTPUT
-->    - statistics of ORDERS_XT are stale: it has changed since they were gathered
