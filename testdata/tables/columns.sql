CREATE TABLE t (id NUMBER PRIMARY KEY, a NUMBER, b NUMBER, CONSTRAINT uq UNIQUE (a, b));
--> Table created.
INSERT INTO t VALUES (1, 1, 1), (2, 1, 2);
--> 2 rows created.
--# notes
ALTER TABLE t ADD (note VARCHAR2(10), status CHAR(3) DEFAULT 'ok' NOT NULL);
--> Table altered.
--> The changes made before this statement are now committed.
ALTER TABLE t ADD (must NUMBER NOT NULL);
--> ORA-01758: table must be empty to add mandatory (NOT NULL) column MUST
--> Give it a DEFAULT.
--> at: must
ALTER TABLE t ADD (note NUMBER);
--> ORA-01430: duplicate column name NOTE
--> Give one of them another name.
--> at: note
ALTER TABLE t ADD (code NUMBER DEFAULT 1 UNIQUE);
--> ORA-02299: cannot validate SYS_C000002: several rows have (CODE) = (1) in table T
--> Find the duplicates with GROUP BY and HAVING COUNT(*) > 1.
--> at: UNIQUE
INSERT INTO t (id, note) VALUES (3, 'new');
--> 1 row created.
UPDATE t SET status = 'old' WHERE id = 1;
--> 1 row updated.
--# reopen
SELECT id, note, '[' || status || ']' FROM t ORDER BY id;
--> ID | NOTE | '['||STATUS||']'
--> 1 | NULL | [old]
--> 2 | NULL | [ok ]
--> 3 | new | [ok ]
SELECT id FROM t WHERE status = 'ok' AND note IS NULL;
--> ID
--> 2

ALTER TABLE t RENAME COLUMN note TO remark;
--> Table altered.
ALTER TABLE t RENAME COLUMN remark TO id;
--> ORA-00957: duplicate column name ID
--> Give one of them another name.
--> at: id
ALTER TABLE t DROP COLUMN a;
--> ORA-12991: column is referenced in the multi-column constraint UQ
--> Drop the constraint first.
--> at: a
ALTER TABLE t DROP COLUMN note;
--> ORA-00904: table T has no column NOTE
--> at: note
ALTER TABLE t DROP (a, b);
--> Table altered.
-- A new column does not inherit the values of a dropped one of the same name.
ALTER TABLE t ADD a VARCHAR2(3);
--> Table altered.
ALTER TABLE t DROP (id, remark, status, a);
--> ORA-12983: cannot drop all columns in a table
--> Use DROP TABLE.
--> at: id
RENAME t TO u;
--> Table altered.
--# reopen
SELECT * FROM u ORDER BY id;
--> ID | REMARK | STATUS | A
--> 1 | NULL | old | NULL
--> 2 | NULL | ok  | NULL
--> 3 | new | ok  | NULL
INSERT INTO u (id) VALUES (1);
--> ORA-00001: unique constraint (SYS_C000001) violated: two rows would have (ID) = (1) in table U
--> at: u
SELECT * FROM user_tab_columns;
--> TABLE_NAME | COLUMN_NAME | DATA_TYPE | DATA_LENGTH | DATA_PRECISION | DATA_SCALE | NULLABLE | COLUMN_ID | DATA_DEFAULT | NUM_DISTINCT | NUM_NULLS
--> U | ID | NUMBER | 22 | NULL | NULL | N | 1 | NULL | NULL | NULL
--> U | REMARK | VARCHAR2 | 10 | NULL | NULL | Y | 2 | NULL | NULL | NULL
--> U | STATUS | CHAR | 3 | NULL | NULL | N | 3 | 'ok' | NULL | NULL
--> U | A | VARCHAR2 | 3 | NULL | NULL | Y | 4 | NULL | NULL | NULL
SELECT constraint_type, table_name, search_condition FROM user_constraints;
--> CONSTRAINT_TYPE | TABLE_NAME | SEARCH_CONDITION
--> P | U | NULL
--> C | U | "STATUS" IS NOT NULL
ALTER TABLE u PARALLEL 8;
--> Table altered.
SELECT table_name, degree FROM user_tables;
--> TABLE_NAME | DEGREE
--> U | 8
ALTER TABLE u NOPARALLEL;
--> Table altered.
SELECT owner, table_name, degree FROM all_tables;
--> OWNER | TABLE_NAME | DEGREE
--> LAKEBOOK | U | 1
