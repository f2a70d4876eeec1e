CREATE TABLE t (id NUMBER(5), amount NUMBER, ratio BINARY_DOUBLE, note VARCHAR2(20), day DATE, at TIMESTAMP);
--> Table created.
INSERT INTO t VALUES (1, 12345678901234567890.125, 0.1, 'a,"b"', DATE '2024-01-02', TIMESTAMP '2024-01-02 03:04:05.678');
--> 1 row created.
INSERT INTO t VALUES (2, -1, -2.5, 'in/out é', DATE '1969-12-31', NULL);
--> 1 row created.
INSERT INTO t (id) VALUES (3);
--> 1 row created.
COMMIT;
--> Commit complete.

-- Each format reads back equal.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.parquet', 'SELECT * FROM t');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.csv.gz', 'SELECT * FROM t', '{"header":true}');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/json/t', 'SELECT * FROM t', '{"type":"json"}');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('p', NULL, 's3://lake/t.parquet');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('c', NULL, 's3://lake/t.csv.gz');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('j', NULL, 's3://lake/json/t_1_*.json');
--> PL/SQL procedure successfully completed.
--# types
SELECT * FROM p ORDER BY id;
--> ID NUMBER(19) | AMOUNT NUMBER(38,3) | RATIO BINARY_DOUBLE | NOTE VARCHAR2(4000) | DAY DATE | AT TIMESTAMP(6)
--> 1 | 12345678901234567890.125 | 0.1 | a,"b" | 2024-01-02 00:00:00 | 2024-01-02 03:04:05.678
--> 2 | -1 | -2.5 | in/out é | 1969-12-31 00:00:00 | NULL
--> 3 | NULL | NULL | NULL | NULL | NULL
SELECT COUNT(*) FROM (SELECT * FROM t UNION SELECT * FROM p UNION SELECT * FROM c UNION SELECT * FROM j);
--> COUNT(*)
--> 3

-- Nothing is replaced unless that is asked for, or by an export that fails.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.parquet', 'SELECT * FROM t WHERE id = 1');
--> ORA-20412: s3://lake/t.parquet already exists
--> Replace it with --overwrite ("overwrite":true), or choose another name.
--> at: 's3://lake/t.parquet'
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/t.parquet', 'SELECT 1 / (id - 3) AS id FROM t', '{"overwrite":true}');
--> ORA-01476: divisor is equal to zero, in query at: 1 / (id - 3) AS id FROM t
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: 'SELECT 1 / (id - 3) AS id FROM t'
SELECT COUNT(*) FROM p;
--> COUNT(*)
--> 3

EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/by/', 'SELECT id, day, note FROM t', '{"partition_columns":["day","note"]}');
--> PL/SQL procedure successfully completed.
SELECT object_name FROM DBMS_CLOUD.LIST_OBJECTS(NULL, 's3://lake/by/');
--> OBJECT_NAME
--> day=1969-12-31/note=in%2Fout é/part-00000.parquet
--> day=2024-01-02/note=a%2C%22b%22/part-00000.parquet
--> day=__HIVE_DEFAULT_PARTITION__/note=__HIVE_DEFAULT_PARTITION__/part-00000.parquet
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('b', NULL, 's3://lake/by/', format => '{"implicit_partition_type":"hive"}');
--> PL/SQL procedure successfully completed.
SELECT * FROM b ORDER BY id;
--> ID | DAY | NOTE
--> 1 | 2024-01-02 | a,"b"
--> 2 | 1969-12-31 | in/out é
--> 3 | NULL | NULL
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/by/', 'SELECT id, day, note FROM t WHERE id = 2', '{"partition_columns":["day","note"],"overwrite":true}');
--> PL/SQL procedure successfully completed.
SELECT id FROM b;
--> ID
--> 2

EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/x.csv', 'SELECT idd FROM t');
--> ORA-00904: "IDD": invalid identifier, in query at: idd FROM t
--> Did you mean ID?
--> at: 'SELECT idd FROM t'
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/x.xlsx', 'SELECT id FROM t');
--> ORA-20009: .xlsx files cannot be exported
--> The formats are .parquet, .csv, .json and .arrow. For a spreadsheet, export CSV with --spreadsheet.
--> at: DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/x.xlsx', 'SELECT id FROM t')
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/x.json', 'SELECT id, id FROM t');
--> ORA-00957: duplicate column name ID
--> Give one of them an alias.
--> at: 's3://lake/x.json'

-- Far dates and offsets survive.
CREATE VIEW ends AS SELECT TIMESTAMP '9999-12-31 23:59:59.999999' AS far, TIMESTAMP '2024-01-02 03:04:05 +02:00' AS zoned, TIMESTAMP '2024-01-02 03:04:05 +00:00' AS utc FROM dual;
--> View created.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/ends.parquet', 'SELECT * FROM ends');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.EXPORT_DATA(NULL, 's3://lake/ends.csv', 'SELECT * FROM ends');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('ends_p', NULL, 's3://lake/ends.parquet');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('ends_c', NULL, 's3://lake/ends.csv', 'line VARCHAR2(99)');
--> PL/SQL procedure successfully completed.
SELECT * FROM ends_p, ends_c;
--> FAR | ZONED | UTC | LINE
--> 9999-12-31 23:59:59.999999 | 2024-01-02 01:04:05 | 2024-01-02 03:04:05 | 9999-12-31 23:59:59.999999,2024-01-02 03:04:05+02:00,2024-01-02 03:04:05+00:00

-- Quotients of different sizes need a wide decimal, which reads back whole.
EXEC DBMS_CLOUD.EXPORT_DATA(file_uri_list => 's3://lake/wide/', query => 'SELECT 1 / 3 x FROM dual UNION ALL SELECT -100000 / 7 FROM dual', format => '{"type":"parquet"}');
--> PL/SQL procedure successfully completed.

EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('wide_back', NULL, 's3://lake/wide/*.parquet');
--> PL/SQL procedure successfully completed.

SELECT x FROM wide_back ORDER BY x;
--> X
--> -14285.714285714285714285714285714285714
--> 0.33333333333333333333333333333333333333
