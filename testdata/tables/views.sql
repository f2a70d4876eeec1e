CREATE TABLE t AS SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 5;
--> Table created.
CREATE VIEW odd AS SELECT n, n * n AS square FROM t WHERE MOD(n, 2) = 1;
--> View created.
CREATE VIEW renamed (root, power) AS SELECT * FROM odd WHERE n > 1;
--> View created.
INSERT INTO t VALUES (7);
--> 1 row created.
--# reopen
SELECT * FROM renamed;
--> ROOT | POWER
--> 3 | 9
--> 5 | 25
--> 7 | 49
DESCRIBE renamed;
--> NAME | NULL? | TYPE
--> ROOT | NULL | NUMBER
--> POWER | NULL | NUMBER
SELECT view_name, text FROM user_views;
--> VIEW_NAME | TEXT
--> ODD | SELECT n, n * n AS square FROM t WHERE MOD(n, 2) = 1
--> RENAMED | SELECT * FROM odd WHERE n > 1
SELECT object_name, object_type FROM user_objects;
--> OBJECT_NAME | OBJECT_TYPE
--> ODD | VIEW
--> RENAMED | VIEW
--> T | TABLE

CREATE VIEW odd AS SELECT 1 AS n FROM dual;
--> ORA-00955: name ODD is already used by an existing object
--> Drop that first, or choose another name.
--> at: odd
CREATE OR REPLACE VIEW t AS SELECT 1 AS n FROM dual;
--> ORA-00955: name T is already used by an existing object
--> Drop that first, or choose another name.
--> at: t
CREATE OR REPLACE VIEW odd AS SELECT * FROM renamed;
--> ORA-01731: circular view definition encountered: RENAMED
--> at: renamed
CREATE VIEW bad (a, b) AS SELECT n FROM t;
--> ORA-01730: the number of column names is 2, and the query has 1 columns
--> at: bad
CREATE VIEW bad AS SELECT n, n FROM t;
--> ORA-00957: duplicate column name N
--> Give one of them an alias.
--> at: bad
EXEC :n := 1;
--> PL/SQL procedure successfully completed.
CREATE VIEW bad AS SELECT n FROM t WHERE n = :n;
--> ORA-01027: bind variable :N cannot be part of a stored definition
--> Write its value instead.
--> at: SELECT n FROM t WHERE n = :n
INSERT INTO odd VALUES (1, 1);
--> ORA-01732: ODD is a view, and cannot be changed in this way
--> Change the table that it reads.
--> at: odd
DROP TABLE odd;
--> ORA-00942: ODD is a view, not a table
--> Use DROP VIEW.
--> at: odd
DROP VIEW t;
--> ORA-00942: T is a table, not a view
--> Use DROP TABLE.
--> at: t
DROP VIEW odd;
--> View dropped.
SELECT * FROM renamed;
--> ORA-04063: view RENAMED has errors: ORA-00942: table or view ODD does not exist
--> at: renamed

-- The words that tools write around a definition are accepted.
CREATE TABLE notes (body CLOB) LOB (body) STORE AS SECUREFILE (ENABLE STORAGE IN ROW);
--> Table created.

CREATE INDEX notes_body ON notes (body) COMPUTE STATISTICS;
--> Index created.

CREATE OR REPLACE FORCE EDITIONABLE VIEW all_notes AS SELECT body FROM notes;
--> View created.
