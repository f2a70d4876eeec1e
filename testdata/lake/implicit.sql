--# parquet orders/region=EU/year=2025/month=12/a.parquet
SELECT LEVEL AS order_id, 10 * LEVEL AS amount FROM dual CONNECT BY LEVEL <= 2;
--# parquet orders/region=US/year=2026/month=07/a.parquet
SELECT 2 + LEVEL AS order_id, 1.5 AS amount FROM dual CONNECT BY LEVEL <= 2;
--# parquet orders/region=US/year=2026/month=08/a.parquet
SELECT 5 AS order_id, 7 AS amount FROM dual;

BEGIN
  DBMS_CLOUD.CREATE_EXTERNAL_TABLE(table_name => 'found', file_uri_list => 's3://lake/orders',
    format => '{"type":"parquet","implicit_partition_type":"hive"}');
  DBMS_CLOUD.CREATE_EXTERNAL_TABLE(table_name => 'orders', file_uri_list => 's3://lake/orders/*',
    column_list => 'order_id NUMBER, amount NUMBER, region VARCHAR2(10), year NUMBER, month NUMBER',
    format => '{"type":"parquet","implicit_partition_config":
      {"partition_type":"hive","partition_columns":["region","year","month"],"strict_column_order":true}}');
END;
/
--> PL/SQL procedure successfully completed.
SELECT * FROM found WHERE region = 'US' AND month = '07';
--> ORDER_ID | AMOUNT | REGION | YEAR | MONTH
--> 3 | 1.5 | US | 2026 | 07
--> 4 | 1.5 | US | 2026 | 07

-- Literals, binds, expressions and the keys of a join all prune.
--# default
--# files
SELECT order_id FROM orders WHERE region = 'US' AND year = 2026 AND month = 7;
--> ORDER_ID
--> 3
--> 4
--> 1 of 3 files
EXEC :wanted := 12
--> PL/SQL procedure successfully completed.
--# default
--# files
SELECT order_id FROM orders WHERE month = :wanted;
--> ORDER_ID
--> 1
--> 2
--> 1 of 3 files
--# default
--# files
SELECT order_id FROM orders WHERE year * 100 + month > 202607;
--> ORDER_ID
--> 5
--> 1 of 3 files
--# default
--# files
SELECT order_id FROM found WHERE LOWER(region) LIKE 'e%';
--> ORDER_ID
--> 1
--> 2
--> 1 of 3 files
CREATE TABLE months AS SELECT 8 AS month FROM dual;
--> Table created.
--# default
--# files
SELECT o.order_id FROM orders o JOIN months m ON o.month = m.month;
--> ORDER_ID
--> 5
--> 1 of 3 files
--# default
--# files
SELECT order_id, file$path, file$name FROM found WHERE file$name LIKE '%month=08%';
--> ORDER_ID | FILE$PATH | FILE$NAME
--> 5 | s3://lake/ | orders/region=US/year=2026/month=08/a.parquet
--> 1 of 3 files

-- New folders need no sync, and one that breaks a strict order is an error there alone.
--# parquet orders/region=__HIVE_DEFAULT_PARTITION__/year=2026/month=1/a.parquet
SELECT 6 AS order_id, 1 AS amount FROM dual;
SELECT region, COUNT(*) FROM orders GROUP BY region ORDER BY region;
--> REGION | COUNT(*)
--> EU | 2
--> US | 3
--> NULL | 1
--# parquet orders/region=US/month=2/a.parquet
SELECT 7 AS order_id, 1 AS amount FROM dual;
SELECT order_id, year FROM found WHERE month = '2';
--> ORDER_ID | YEAR
--> 7 | NULL
SELECT COUNT(*) FROM orders;
--> ORA-29913: s3://lake/orders/region=US/month=2/a.parquet breaks the order of the table's folders, which is region=.../year=.../month=.../
--> Move it, or create the table without strict_column_order.

-- A limit that the first files cannot fill goes on to the others.
SELECT order_id FROM found WHERE order_id = 5 FETCH FIRST 1 ROWS ONLY;
--> ORDER_ID
--> 5
SELECT f.order_id FROM found f JOIN months m ON f.order_id + 3 = m.month FETCH FIRST 2 ROWS ONLY;
--> ORDER_ID
--> 5
