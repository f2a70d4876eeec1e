CREATE TABLE t (id NUMBER CONSTRAINT pk_t PRIMARY KEY, a VARCHAR2(5), b NUMBER, UNIQUE (a, b));
--> Table created.
INSERT INTO t VALUES (1, 'x', 1), (2, 'x', 2), (3, NULL, NULL), (4, NULL, NULL), (5, 'x', NULL);
--> 5 rows created.
INSERT INTO t VALUES (1.0, 'y', 1);
--> ORA-00001: unique constraint (PK_T) violated: two rows would have (ID) = (1) in table T
--> at: t
INSERT INTO t VALUES (6, 'y', 1), (6, 'y', 2);
--> ORA-00001: unique constraint (PK_T) violated: two rows would have (ID) = (6) in table T
--> at: t
INSERT INTO t VALUES (NULL, 'y', 1);
--> ORA-01400: cannot insert NULL into T.ID
--> at: t
UPDATE t SET id = NULL WHERE id = 1;
--> ORA-01407: cannot update T.ID to NULL
--> at: t
-- As in Oracle, only a key that is all NULL is exempt.
INSERT INTO t VALUES (6, 'x', NULL);
--> ORA-00001: unique constraint (SYS_C000001) violated: two rows would have (A, B) = (x, NULL) in table T
--> at: t
-- Keys are checked when the statement ends, so they may pass through one another.
UPDATE t SET id = id + 1;
--> 5 rows updated.
UPDATE t SET id = 2 WHERE id = 3;
--> ORA-00001: unique constraint (PK_T) violated: two rows would have (ID) = (2) in table T
--> at: t
DELETE FROM t WHERE id = 2;
--> 1 row deleted.
INSERT INTO t VALUES (2, 'x', 1);
--> 1 row created.
--# reopen
INSERT INTO t VALUES (2, 'z', 1);
--> ORA-00001: unique constraint (PK_T) violated: two rows would have (ID) = (2) in table T
--> at: t
SELECT * FROM t ORDER BY id;
--> ID | A | B
--> 2 | x | 1
--> 3 | x | 2
--> 4 | NULL | NULL
--> 5 | NULL | NULL
--> 6 | x | NULL
SELECT constraint_name, constraint_type, index_name FROM user_constraints;
--> CONSTRAINT_NAME | CONSTRAINT_TYPE | INDEX_NAME
--> PK_T | P | PK_T
--> SYS_C000001 | U | SYS_C000001
SELECT * FROM user_cons_columns;
--> CONSTRAINT_NAME | TABLE_NAME | COLUMN_NAME | POSITION
--> PK_T | T | ID | 1
--> SYS_C000001 | T | A | 1
--> SYS_C000001 | T | B | 2

ALTER TABLE t ADD PRIMARY KEY (b);
--> ORA-02260: table T can have only one primary key, and has PK_T
--> at: PRIMARY KEY (b)
ALTER TABLE t ADD UNIQUE (id);
--> ORA-02261: constraint PK_T is already a key on these columns
--> at: UNIQUE (id)
ALTER TABLE t ADD CONSTRAINT uq_a UNIQUE (a);
--> ORA-02299: cannot validate UQ_A: several rows have (A) = (x) in table T
--> Find the duplicates with GROUP BY and HAVING COUNT(*) > 1.
--> at: CONSTRAINT uq_a UNIQUE (a)
ALTER TABLE t ADD CONSTRAINT pk_t UNIQUE (b);
--> ORA-02264: name PK_T is already used by a constraint or an index
--> at: pk_t
CREATE UNIQUE INDEX ix_a ON t (a);
--> ORA-01452: cannot validate IX_A: several rows have (A) = (x) in table T
--> Find the duplicates with GROUP BY and HAVING COUNT(*) > 1.
--> at: ix_a
DROP INDEX pk_t;
--> ORA-02429: cannot drop index PK_T, which enforces a key
--> Use ALTER TABLE T DROP CONSTRAINT PK_T.
--> at: pk_t
ALTER TABLE t DROP CONSTRAINT pk_tt;
--> ORA-02443: table T has no constraint PK_TT
--> Did you mean PK_T?
--> at: ALTER TABLE t DROP CONSTRAINT pk_tt
ALTER TABLE t DROP PRIMARY KEY;
--> Table altered.
ALTER TABLE t DROP PRIMARY KEY;
--> ORA-02441: table T has no primary key
--> at: ALTER TABLE t DROP PRIMARY KEY
ALTER TABLE t ADD PRIMARY KEY (b);
--> ORA-01449: column B contains NULL values, so it cannot be in a primary key
--> at: PRIMARY KEY (b)
INSERT INTO t VALUES (2, 'z', 1);
--> 1 row created.
ALTER TABLE t ADD CONSTRAINT pk_t PRIMARY KEY (id);
--> ORA-02437: cannot validate PK_T: several rows have (ID) = (2) in table T
--> Find the duplicates with GROUP BY and HAVING COUNT(*) > 1.
--> at: CONSTRAINT pk_t PRIMARY KEY (id)
DELETE FROM t WHERE a = 'z';
--> 1 row deleted.

-- A constraint takes over an index of its name.
CREATE UNIQUE INDEX pk_t ON t (id);
--> Index created.
ALTER TABLE t ADD CONSTRAINT pk_t PRIMARY KEY (id);
--> Table altered.
CREATE INDEX ix_b ON t (b);
--> Index created.
CREATE INDEX ix_b ON t (a);
--> ORA-00955: name IX_B is already used by a constraint or an index
--> at: ix_b
CREATE INDEX ix_b2 ON t (b);
--> ORA-01408: such column list already indexed, by IX_B
--> at: b
CREATE INDEX ix_c ON t (c);
--> ORA-00904: table T has no column C
--> at: c
SELECT index_name, uniqueness, column_name, column_position FROM user_indexes JOIN user_ind_columns USING (index_name) ORDER BY 1, 4;
--> INDEX_NAME | UNIQUENESS | COLUMN_NAME | COLUMN_POSITION
--> IX_B | NONUNIQUE | B | 1
--> PK_T | UNIQUE | ID | 1
--> SYS_C000001 | UNIQUE | A | 1
--> SYS_C000001 | UNIQUE | B | 2
DROP INDEX ix_b;
--> Index dropped.
DROP INDEX ix_b;
--> ORA-01418: index IX_B does not exist
--> at: ix_b
