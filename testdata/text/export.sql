CREATE TABLE t (id NUMBER(5), amount NUMBER, ratio BINARY_DOUBLE, note VARCHAR2(20), day DATE, at TIMESTAMP);
INSERT INTO t VALUES (1, 12345678901234567890.125, 0.1, 'a,"b"', DATE '2024-01-02', TIMESTAMP '2024-01-02 03:04:05.678');
INSERT INTO t VALUES (2, -1, -2.5, 'in/out é', DATE '1969-12-31', NULL);
INSERT INTO t (id) VALUES (3);
COMMIT;

-- Each format reads back equal.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.parquet', 'SELECT * FROM t');
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.csv.gz', 'SELECT * FROM t', '{"header":true}');
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/json/t', 'SELECT * FROM t', '{"type":"json"}');
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('p', NULL, 's3://lake/t.parquet');
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('c', NULL, 's3://lake/t.csv.gz');
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('j', NULL, 's3://lake/json/t_1_*.json');
--# types
SELECT * FROM p ORDER BY id;
SELECT COUNT(*) FROM (SELECT * FROM t UNION SELECT * FROM p UNION SELECT * FROM c UNION SELECT * FROM j);

-- Nothing is replaced unless that is asked for, or by an export that fails.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.parquet', 'SELECT * FROM t WHERE id = 1');
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.parquet', 'SELECT 1 / (id - 3) AS id FROM t', '{"overwrite":true}');
SELECT COUNT(*) FROM p;

EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/by/', 'SELECT id, day, note FROM t', '{"partition_columns":["day","note"]}');
SELECT object_name FROM DBMS_CLOUD.LIST_OBJECTS(NULL, 's3://lake/by/');
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('b', NULL, 's3://lake/by/', format => '{"implicit_partition_type":"hive"}');
SELECT * FROM b ORDER BY id;
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/by/', 'SELECT id, day, note FROM t WHERE id = 2', '{"partition_columns":["day","note"],"overwrite":true}');
SELECT id FROM b;

EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/x.csv', 'SELECT idd FROM t');
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/x.xlsx', 'SELECT id FROM t');
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/x.json', 'SELECT id, id FROM t');
