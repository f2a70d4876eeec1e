--# parquet sales/a.parquet
SELECT LEVEL AS id, 'a' AS region FROM dual CONNECT BY LEVEL <= 250;
--# parquet sales/more/b.parquet
SELECT 1000 AS id, 'b' AS region FROM dual;
--# text sales_notes.txt
--| not below the folder
SELECT object_name, bytes > 0 AS has_bytes, LENGTH(checksum), created FROM DBMS_CLOUD.LIST_OBJECTS(NULL, 's3://lake/sales/');
--> OBJECT_NAME | HAS_BYTES | LENGTH(CHECKSUM) | CREATED
--> a.parquet | TRUE | 32 | NULL
--> more/b.parquet | TRUE | 32 | NULL
SELECT object_name FROM TABLE(DBMS_CLOUD.LIST_OBJECTS(location_uri => 's3://lake/sales/*b.parquet'));
--> OBJECT_NAME
--> more/b.parquet

BEGIN
  DBMS_CLOUD.CREATE_EXTERNAL_TABLE('sales', file_uri_list => 's3://lake/sales/*.parquet', format => JSON_OBJECT('type' VALUE 'parquet'));
END;
/
--> PL/SQL procedure successfully completed.
--# reopen
DESCRIBE sales;
--> NAME | NULL? | TYPE
--> ID | NULL | NUMBER(19)
--> REGION | NULL | VARCHAR2(4000)
SELECT region, COUNT(*), SUM(id) FROM sales GROUP BY region ORDER BY region;
--> REGION | COUNT(*) | SUM(ID)
--> a | 250 | 31375
--> b | 1 | 1000
SELECT table_name, type_name, reject_limit, access_parameters FROM user_external_tables;
--> TABLE_NAME | TYPE_NAME | REJECT_LIMIT | ACCESS_PARAMETERS
--> SALES | ORACLE_BIGDATA | 0 | {"type":"parquet"}
SELECT * FROM user_external_locations;
--> TABLE_NAME | LOCATION | DIRECTORY_OWNER | DIRECTORY_NAME
--> SALES | s3://lake/sales/*.parquet | NULL | NULL
SELECT table_name, external, hybrid, partitioned FROM user_tables;
--> TABLE_NAME | EXTERNAL | HYBRID | PARTITIONED
--> SALES | YES | NO | NO

EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('sales', NULL, 's3://lake/sales/');
--> ORA-00955: name SALES is already used by an existing object
--> Drop that first, or choose another name.
--> at: 'sales'
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('bad', 'nobody', 's3://lake/sales/');
--> ORA-20004: credential NOBODY does not exist
--> Create it with %credential or DBMS_CLOUD.CREATE_CREDENTIAL.
--> at: 'nobody'
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('bad', NULL, 's3://lake/nothing/');
--> ORA-20404: no file matches s3://lake/nothing/
--> See what is there with %ls. Empty files, and names that start with _ or a dot, are skipped.
--> at: 's3://lake/nothing/'
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('bad', NULL, 's3://lake/sales/', 'id NUMBR, region VARCHAR2(5)');
--> ORA-00902: invalid datatype: found NUMBR, in column_list at: NUMBR, region VARCHAR2(5)
--> Did you mean NUMBER?
--> at: 'id NUMBR, region VARCHAR2(5)'
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('bad', NULL, 's3://lake/sales/', format => '{"type":"parquet","shema":"all"}');
--> ORA-20009: unknown format option "shema"
--> Did you mean schema?
--> at: format => '{"type":"parquet","shema":"all"}'

INSERT INTO sales VALUES (1, 'x');
--> ORA-30657: operation not supported on external organized table SALES
--> Copy it to an internal table first: %ctas NAME SELECT * FROM SALES
--> at: sales
CREATE INDEX ix ON sales (id);
--> ORA-30657: operation not supported on external organized table SALES
--> Copy it to an internal table first: %ctas NAME SELECT * FROM SALES
--> at: sales
ALTER TABLE sales ADD PRIMARY KEY (id);
--> ORA-30657: operation not supported on external organized table SALES
--> Copy it to an internal table first: %ctas NAME SELECT * FROM SALES
--> at: sales
TRUNCATE TABLE sales;
--> ORA-30657: operation not supported on external organized table SALES
--> Copy it to an internal table first: %ctas NAME SELECT * FROM SALES
--> at: sales
SELECT COUNT(*) FROM sales PARTITION (p1);
--> ORA-14501: SALES is not partitioned
--> at: sales

-- A copy stays as it was when the files change.
CREATE TABLE copied AS SELECT * FROM sales;
--> Table created.
EXEC DBMS_CLOUD.DELETE_OBJECT(NULL, 's3://lake/sales/more/b.parquet');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.DELETE_OBJECT(NULL, 's3://lake/sales/more/b.parquet');
--> ORA-20404: object not found: s3://lake/sales/more/b.parquet (HTTP 404 NoSuchKey)
--> %ls shows what a folder holds.
--> at: 's3://lake/sales/more/b.parquet'
EXEC DBMS_CLOUD.DELETE_OBJECT(NULL, 's3://lake/sales/more/b.parquet', force => TRUE);
--> PL/SQL procedure successfully completed.
ALTER TABLE sales RENAME TO lake_sales;
--> Table altered.
SELECT * FROM copied MINUS SELECT * FROM lake_sales;
--> ID | REGION
--> 1000 | b
DROP TABLE lake_sales;
--> Table dropped.
SELECT COUNT(*) FROM DBMS_CLOUD.LIST_OBJECTS(NULL, 's3://lake/sales');
--> COUNT(*)
--> 1

-- A declared DATE takes a timestamp's whole seconds, and never drops a fraction.
--# parquet moments/a.parquet
SELECT LEVEL AS id, TIMESTAMP '2024-03-05 10:20:30' + NUMTODSINTERVAL(LEVEL - 1, 'SECOND') / 2 AS at FROM dual CONNECT BY LEVEL <= 3;
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('moments', NULL, 's3://lake/moments/a.parquet', column_list => 'id NUMBER, at DATE', format => '{"type":"parquet"}');
--> PL/SQL procedure successfully completed.
SELECT at FROM moments;
--> ORA-29913: cannot read s3://lake/moments/a.parquet, row 2, column AT: a TIMESTAMP there is no DATE: 2024-03-05 10:20:30.5 would be rounded; a DATE has no fraction of a second, so declare the column as a TIMESTAMP
--> Declare a type that fits, or create the table with "conversionerrors":"store_null" or a "rejectlimit".
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('lenient_moments', NULL, 's3://lake/moments/a.parquet', column_list => 'id NUMBER, at DATE', format => '{"type":"parquet","conversionerrors":"store_null"}');
--> PL/SQL procedure successfully completed.
SELECT id, at FROM lenient_moments ORDER BY id;
--> ID | AT
--> 1 | 2024-03-05 10:20:30
--> 2 | NULL
--> 3 | 2024-03-05 10:20:31
SELECT id FROM lenient_moments WHERE at IS NULL;
--> ID
--> 2
