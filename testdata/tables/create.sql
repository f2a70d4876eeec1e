-- Tables are made from definitions or from queries, and a failure leaves nothing behind.
--# notes
CREATE TABLE t (id NUMBER(5) NOT NULL, name VARCHAR2(5) DEFAULT 'none', code CHAR(3), price NUMBER(5,2), at DATE);
--> Table created.
--> This database is temporary, so the table lasts as long as the session. %database DIR opens one that is kept.
DESCRIBE t;
--> NAME | NULL? | TYPE
--> ID | NOT NULL | NUMBER(5)
--> NAME | NULL | VARCHAR2(5)
--> CODE | NULL | CHAR(3)
--> PRICE | NULL | NUMBER(5,2)
--> AT | NULL | DATE
CREATE TABLE t (x NUMBER);
--> ORA-00955: name T is already used by an existing object
--> Drop that first, or choose another name.
--> at: t
CREATE TABLE IF NOT EXISTS t (x NUMBER);
--> T already exists.
CREATE TABLE dual (x NUMBER);
--> ORA-00955: name DUAL is already used by an existing object
--> Drop that first, or choose another name.
--> at: dual
CREATE TABLE u (x NUMBER, x DATE);
--> ORA-00957: duplicate column name X
--> Give one of them another name.
--> at: x
CREATE TABLE u (x NUMBER DEFAULT 'abc');
--> ORA-01722: invalid number: 'abc'
--> TO_NUMBER(text DEFAULT NULL ON CONVERSION ERROR) gives NULL for such text.
--> at: 'abc'
CREATE TABLE u (x NUMBER DEFAULT :n);
--> ORA-01027: bind variable :N cannot be part of a stored definition
--> Write its value instead.
--> at: :n

INSERT INTO t (id, code, price, at) VALUES (1, 'a', 1.005, DATE '2024-02-29');
--> 1 row created.
INSERT INTO t VALUES (2, DEFAULT, NULL, 2, NULL), (3, '', 'abc', 999.99, NULL);
--> 2 rows created.
SELECT id, name, '[' || code || ']' AS code, price, at FROM t;
--> ID | NAME | CODE | PRICE | AT
--> 1 | none | [a  ] | 1.01 | 2024-02-29 00:00:00
--> 2 | none | [] | 2 | NULL
--> 3 | NULL | [abc] | 999.99 | NULL
INSERT INTO t (name) VALUES ('x');
--> ORA-01400: cannot insert NULL into T.ID
--> at: t
INSERT INTO t (id, name) VALUES (4, 'too long');
--> ORA-12899: value too large for column "T"."NAME" (actual: 8, maximum: 5)
--> at: 'too long'
INSERT INTO t (id, price) VALUES (4, 1000);
--> ORA-01438: value 1000 is larger than the precision of column "T"."PRICE" allows: NUMBER(5,2)
--> at: 1000

CREATE TABLE c COMPRESS BASIC AS SELECT id, price * 2 AS twice, name FROM t WHERE id > 1;
--> Table created.
--# types
SELECT * FROM c;
--> ID NUMBER(5) | TWICE NUMBER | NAME VARCHAR2(5)
--> 2 | 4 | none
--> 3 | 1999.98 | NULL
CREATE TABLE named (a, b NOT NULL) AS SELECT id, price FROM t;
--> Table created.
DESCRIBE named;
--> NAME | NULL? | TYPE
--> A | NULL | NUMBER(5)
--> B | NOT NULL | NUMBER(5,2)
CREATE TABLE bad (a) AS SELECT id, price FROM t;
--> ORA-01730: the number of column names is 1, and the query has 2 columns
--> at: bad
CREATE TABLE bad AS SELECT id, NULL AS nothing FROM t;
--> ORA-01723: column NOTHING is a bare NULL, and so has no type
--> Give it one, as in CAST(NULL AS NUMBER).
--> at: SELECT id, NULL AS nothing FROM t
CREATE TABLE bad AS SELECT id, id FROM t;
--> ORA-00957: duplicate column name ID
--> Give one of them another name.
--> at: bad
CREATE TABLE bad AS SELECT 1 / (id - 3) AS x FROM t;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: 1 / (id - 3)
CREATE TABLE empty AS SELECT * FROM t WHERE 1 = 0;
--> Table created.
SELECT COUNT(*), MAX(name) FROM empty;
--> COUNT(*) | MAX(NAME)
--> 0 | NULL
SELECT table_name, num_rows, compression, compress_for FROM user_tables;
--> TABLE_NAME | NUM_ROWS | COMPRESSION | COMPRESS_FOR
--> C | 2 | ENABLED | BASIC
--> EMPTY | 0 | DISABLED | NULL
--> NAMED | 3 | DISABLED | NULL
--> T | NULL | DISABLED | NULL

-- A table can be replaced by a query on itself, and is kept if that fails.
CREATE OR REPLACE TABLE c AS SELECT id * 10 AS id FROM c;
--> Table created.
CREATE OR REPLACE TABLE c (PRIMARY KEY (id)) AS SELECT 1 AS id FROM c;
--> ORA-00001: unique constraint (SYS_C000001) violated: two rows would have (ID) = (1) in table C
--> at: c
SELECT * FROM c;
--> ID
--> 20
--> 30

TRUNCATE TABLE c;
--> Table truncated.
SELECT COUNT(*) FROM c;
--> COUNT(*)
--> 0
DROP TABLE c PURGE;
--> Table dropped.
DROP TABLE c;
--> ORA-00942: table or view C does not exist
--> at: c
DROP TABLE IF EXISTS c;
--> C does not exist.
SELECT * FROM nammed;
--> ORA-00942: table or view NAMMED does not exist
--> Did you mean NAMED?
--> at: nammed
DESCRIBE nammed;
--> ORA-00942: table or view NAMMED does not exist
--> Did you mean NAMED?
--> at: nammed
