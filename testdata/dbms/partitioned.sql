--# parquet sales/month=2024-01/a.parquet
SELECT LEVEL AS id, DATE '2024-01-01' + LEVEL AS day FROM dual CONNECT BY LEVEL <= 3;
--# parquet sales/month=2024-02/a.parquet
SELECT 10 + LEVEL AS id, DATE '2024-02-01' + LEVEL AS day FROM dual CONNECT BY LEVEL <= 2;

-- From a list of URIs: a partition for each folder, until the next sync.
BEGIN
  DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE(table_name => 'synced', file_uri_list => 's3://lake/sales/*.parquet',
    format => '{"type":"parquet","partition_columns":[{"name":"month","type":"varchar2(7)"}]}');
END;
/
--> PL/SQL procedure successfully completed.
--# parquet sales/month=2024-03/a.parquet
SELECT 21 AS id, DATE '2024-03-02' AS day, 'new' AS extra FROM dual;
SELECT month, COUNT(*) FROM synced GROUP BY month ORDER BY month;
--> MONTH | COUNT(*)
--> 2024-01 | 3
--> 2024-02 | 2
--# notes
EXEC DBMS_CLOUD.SYNC_EXTERNAL_PART_TABLE('synced', update_columns => TRUE);
--> PL/SQL procedure successfully completed.
--> SYNCED had 2 partitions, and now has 3.
--# reopen
SELECT * FROM synced PARTITION (p3);
--> ID | DAY | EXTRA | MONTH
--> 21 | 2024-03-02 00:00:00 | new | 2024-03
SELECT * FROM synced PARTITION (p4);
--> ORA-02149: table SYNCED has no partition P4
--> Did you mean P1?
--> at: synced
SELECT partition_name, high_value, partition_position, read_only FROM user_tab_partitions;
--> PARTITION_NAME | HIGH_VALUE | PARTITION_POSITION | READ_ONLY
--> P1 | month=2024-01/ | 1 | YES
--> P2 | month=2024-02/ | 2 | YES
--> P3 | month=2024-03/ | 3 | YES
SELECT partition_name, location FROM user_xternal_loc_partitions;
--> PARTITION_NAME | LOCATION
--> P1 | s3://lake/sales/month=2024-01/
--> P2 | s3://lake/sales/month=2024-02/
--> P3 | s3://lake/sales/month=2024-03/
SELECT * FROM user_part_key_columns;
--> NAME | OBJECT_TYPE | COLUMN_NAME | COLUMN_POSITION
--> SYNCED | TABLE | MONTH | 1

-- From a clause.
BEGIN
  DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE(table_name => 'ranged', format => '{"type":"parquet"}', column_list => 'id NUMBER, day DATE',
    partitioning_clause => q'[PARTITION BY RANGE (day) (
      PARTITION jan VALUES LESS THAN (TO_DATE('01/02/2024', 'DD/MM/YYYY')) LOCATION ('s3://lake/sales/month=2024-01/'),
      PARTITION rest VALUES LESS THAN (MAXVALUE) LOCATION ('s3://lake/sales/month=2024-02/', 's3://lake/sales/month=2024-03/'))]');
END;
/
--> PL/SQL procedure successfully completed.
--# default
--# files
SELECT id FROM ranged WHERE day >= DATE '2024-02-01';
--> ID
--> 11
--> 12
--> 21
--> 2 of 3 files
SELECT id FROM ranged PARTITION (jan);
--> ID
--> 1
--> 2
--> 3
SELECT table_name, partitioning_type, partition_count FROM user_part_tables;
--> TABLE_NAME | PARTITIONING_TYPE | PARTITION_COUNT
--> RANGED | RANGE | 2
--> SYNCED | LIST | 3
SELECT partition_name, high_value FROM user_tab_partitions WHERE table_name = 'RANGED';
--> PARTITION_NAME | HIGH_VALUE
--> JAN | 2024-02-01 00:00:00
--> REST | MAXVALUE
EXEC DBMS_CLOUD.SYNC_EXTERNAL_PART_TABLE('ranged');
--> ORA-20009: table RANGED cannot be synced
--> Only a table made by CREATE_EXTERNAL_PART_TABLE with file_uri_list can be. Others see new files at once.
--> at: 'ranged'

EXEC DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE('bad');
--> ORA-20012: give either partitioning_clause or file_uri_list, and not both
--> at: DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE('bad')
EXEC DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE('bad', NULL, 'PARTITION BY HASH (id)');
--> ORA-20012: invalid partitioning clause: RANGE or LIST is expected, in partitioning_clause at: HASH (id)
--> Write it like PARTITION BY RANGE (n) (PARTITION p1 VALUES LESS THAN (10) LOCATION ('uri'), ...).
--> at: 'PARTITION BY HASH (id)'
EXEC DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE('bad', NULL, 'PARTITION BY LIST (id) (PARTITION p VALUES (1');
--> ORA-20012: invalid partitioning clause: ) is expected, at the end of partitioning_clause
--> Write it like PARTITION BY RANGE (n) (PARTITION p1 VALUES LESS THAN (10) LOCATION ('uri'), ...).
--> at: 'PARTITION BY LIST (id) (PARTITION p VALUES (1'
EXEC DBMS_CLOUD.CREATE_EXTERNAL_PART_TABLE('bad', NULL, 'PARTITION BY LIST (id) (PARTITION p VALUES (1))');
--> ORA-20012: partition P has no LOCATION
--> For a table with internal partitions too, use DBMS_CLOUD.CREATE_HYBRID_PART_TABLE.
--> at: 'PARTITION BY LIST (id) (PARTITION p VALUES (1))'
EXEC DBMS_CLOUD.CREATE_HYBRID_PART_TABLE('bad', NULL, q'[PARTITION BY RANGE (id) (
  PARTITION p VALUES LESS THAN (10) EXTERNAL LOCATION ('s3://lake/sales/'), PARTITION q VALUES LESS THAN (9))]');
--> ORA-14037: the bound of partition Q is not above that of the one before it
--> at: q'[PARTITION BY RANGE (id) (
EXEC DBMS_CLOUD.CREATE_HYBRID_PART_TABLE('bad', NULL, q'[PARTITION BY LIST (id) (
  PARTITION p VALUES (1, 2) EXTERNAL LOCATION ('s3://lake/sales/'), PARTITION q VALUES (2))]');
--> ORA-14312: partition Q has a value that an earlier one has
--> at: q'[PARTITION BY LIST (id) (

-- A hybrid table takes DML in the partitions that have no files.
BEGIN
  DBMS_CLOUD.CREATE_HYBRID_PART_TABLE(table_name => 'hybrid', format => '{"type":"parquet"}', column_list => 'id NUMBER, day DATE',
    partitioning_clause => q'[PARTITION BY RANGE (id) (
      PARTITION old VALUES LESS THAN (10) EXTERNAL LOCATION ('s3://lake/sales/month=2024-01/'),
      PARTITION recent VALUES LESS THAN (100), PARTITION latest VALUES LESS THAN (200))]');
END;
/
--> PL/SQL procedure successfully completed.
INSERT INTO hybrid VALUES (10, DATE '2025-01-01'), (50, NULL), (150, NULL);
--> 3 rows created.
INSERT INTO hybrid VALUES (9, NULL);
--> ORA-14466: partition key 9 belongs in OLD, which is external and cannot be modified
--> at: hybrid
INSERT INTO hybrid VALUES (200, NULL);
--> ORA-14400: partition key 200 does not map to any partition of HYBRID
--> at: hybrid
UPDATE hybrid SET id = id + 100 WHERE id = 50;
--> 1 row updated.
UPDATE hybrid SET id = 20 WHERE id = 1;
--> ORA-14466: rows in an external partition of HYBRID cannot be modified
--> Restrict the statement to the internal partitions, by ID.
--> at: hybrid
DELETE FROM hybrid;
--> ORA-14466: rows in an external partition of HYBRID cannot be modified
--> Restrict the statement to the internal partitions, by ID.
--> at: hybrid
DELETE FROM hybrid WHERE id = 10;
--> 1 row deleted.
INSERT INTO hybrid VALUES (11, NULL);
--> 1 row created.
--# reopen
SELECT id, day, file$name FROM hybrid ORDER BY id;
--> ID | DAY | FILE$NAME
--> 1 | 2024-01-02 00:00:00 | sales/month=2024-01/a.parquet
--> 2 | 2024-01-03 00:00:00 | sales/month=2024-01/a.parquet
--> 3 | 2024-01-04 00:00:00 | sales/month=2024-01/a.parquet
--> 11 | NULL | NULL
--> 150 | NULL | NULL
--> 150 | NULL | NULL
SELECT COUNT(*), MAX(id) FROM hybrid;
--> COUNT(*) | MAX(ID)
--> 6 | 150
SELECT id FROM hybrid PARTITION (latest);
--> ID
--> 150
--> 150
SELECT id FROM hybrid PARTITION (recent);
--> ID
--> 11
SELECT id FROM hybrid PARTITION (old);
--> ID
--> 1
--> 2
--> 3
TRUNCATE TABLE hybrid;
--> ORA-30657: operation not supported on external organized table HYBRID
--> Copy it to an internal table first: %ctas NAME SELECT * FROM HYBRID
--> at: hybrid
ALTER TABLE hybrid ADD PRIMARY KEY (id);
--> ORA-30657: operation not supported on external organized table HYBRID
--> Copy it to an internal table first: %ctas NAME SELECT * FROM HYBRID
--> at: hybrid
SELECT table_name, partitioned, external, hybrid FROM user_tables;
--> TABLE_NAME | PARTITIONED | EXTERNAL | HYBRID
--> HYBRID | YES | NO | YES
--> RANGED | YES | YES | NO
--> SYNCED | YES | YES | NO
SELECT partition_name, read_only FROM user_tab_partitions WHERE table_name = 'HYBRID';
--> PARTITION_NAME | READ_ONLY
--> OLD | YES
--> RECENT | NO
--> LATEST | NO
