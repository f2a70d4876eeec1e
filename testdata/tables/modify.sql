CREATE TABLE t (id NUMBER(3) PRIMARY KEY, name VARCHAR2(5), note VARCHAR2(5), price NUMBER(4,2));
--> Table created.
INSERT INTO t VALUES (1, 'Ann', NULL, 1.25), (2, 'Bobby', NULL, NULL);
--> 2 rows created.
ALTER TABLE t MODIFY (id NUMBER(9), name VARCHAR2(20) NOT NULL, price NUMBER(7,3) DEFAULT 9);
--> Table altered.
ALTER TABLE t MODIFY name VARCHAR2(4);
--> ORA-01441: cannot decrease the length of column NAME, because some value is too big
--> at: name
ALTER TABLE t MODIFY name NUMBER;
--> ORA-01439: the table must be empty to change column NAME from VARCHAR2(20) to NUMBER
--> Make the table again, with CREATE OR REPLACE TABLE ... AS SELECT and a CAST.
--> at: name
ALTER TABLE t MODIFY price NUMBER(7,1);
--> ORA-01440: column PRICE must be empty to change from NUMBER(7,3) to NUMBER(7,1)
--> Make the table again, with CREATE OR REPLACE TABLE ... AS SELECT and a CAST.
--> at: price
ALTER TABLE t MODIFY price NOT NULL;
--> ORA-02296: column PRICE cannot be made NOT NULL: null values found
--> UPDATE those rows first.
--> at: price
ALTER TABLE t MODIFY id NULL;
--> ORA-01451: column ID is in the primary key, so it cannot allow NULL
--> at: id
ALTER TABLE t MODIFY nmae NULL;
--> ORA-00904: table T has no column NMAE
--> Did you mean NAME?
--> at: nmae
INSERT INTO t (id, name) VALUES (123456, 'Christopher');
--> 1 row created.
INSERT INTO t (id) VALUES (4);
--> ORA-01400: cannot insert NULL into T.NAME
--> at: t
ALTER TABLE t MODIFY (name NULL, price CHECK (price > 0));
--> Table altered.
INSERT INTO t (id) VALUES (4);
--> 1 row created.
COMMIT;
--> Commit complete.
--# reopen
--# types
SELECT * FROM t ORDER BY id;
--> ID NUMBER(9) | NAME VARCHAR2(20) | NOTE VARCHAR2(5) | PRICE NUMBER(7,3)
--> 1 | Ann | NULL | 1.25
--> 2 | Bobby | NULL | NULL
--> 4 | NULL | NULL | 9
--> 123456 | Christopher | NULL | 9

-- In a table with no rows, a column can become anything.
DELETE FROM t;
--> 4 rows deleted.
ALTER TABLE t MODIFY note DATE;
--> Table altered.
ALTER TABLE t MODIFY price DATE;
--> ORA-01439: column PRICE has an index or a constraint, so it must stay a NUMBER
--> Drop that first.
--> at: price
INSERT INTO t (id, note) VALUES (1, DATE '2024-03-05');
--> 1 row created.
--# reopen
SELECT * FROM t;
--> ID | NAME | NOTE | PRICE
--> 1 | NULL | 2024-03-05 00:00:00 | 9
