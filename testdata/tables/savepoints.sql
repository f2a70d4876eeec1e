CREATE TABLE t (n NUMBER PRIMARY KEY);
--> Table created.
SAVEPOINT empty;
--> Savepoint created.
INSERT INTO t VALUES (1), (2);
--> 2 rows created.
SAVEPOINT two;
--> Savepoint created.
INSERT INTO t SELECT LEVEL + 2 FROM dual CONNECT BY LEVEL <= 5000;
--> 5000 rows created.
DELETE FROM t WHERE n = 1;
--> 1 row deleted.
SAVEPOINT many;
--> Savepoint created.
UPDATE t SET n = -n;
--> 5001 rows updated.
ROLLBACK TO many;
--> Rollback complete.
SELECT COUNT(*), MIN(n) FROM t;
--> COUNT(*) | MIN(N)
--> 5001 | 2
ROLLBACK TO SAVEPOINT two;
--> Rollback complete.
SELECT n FROM t ORDER BY n;
--> N
--> 1
--> 2
ROLLBACK TO many;
--> ORA-01086: savepoint MANY never established in this transaction
--> COMMIT, ROLLBACK and DDL end a transaction, and its savepoints.
--> at: many

-- The saved changes are laid over what others have committed since.
--# session 2
INSERT INTO t VALUES (7);
--> 1 row created.
COMMIT;
--> Commit complete.
--# session 1
DELETE FROM t;
--> 3 rows deleted.
ROLLBACK TO two;
--> Rollback complete.
SELECT n FROM t ORDER BY n;
--> N
--> 1
--> 2
--> 7
COMMIT;
--> Commit complete.
ROLLBACK TO two;
--> ORA-01086: savepoint TWO never established in this transaction
--> COMMIT, ROLLBACK and DDL end a transaction, and its savepoints.
--> at: two

SAVEPOINT moved;
--> Savepoint created.
DELETE FROM t WHERE n = 1;
--> 1 row deleted.
SAVEPOINT moved;
--> Savepoint created.
DELETE FROM t WHERE n = 2;
--> 1 row deleted.
ROLLBACK TO moved;
--> Rollback complete.
--# reopen
SELECT n FROM t ORDER BY n;
--> N
--> 2
--> 7
SAVEPOINT idle;
--> Savepoint created.
COMMIT;
--> Commit complete.
ROLLBACK TO idle;
--> ORA-01086: savepoint IDLE never established in this transaction
--> COMMIT, ROLLBACK and DDL end a transaction, and its savepoints.
--> at: idle
