CREATE TABLE t AS SELECT LEVEL AS id, 'row ' || LEVEL AS name, LEVEL * 10 AS amount FROM dual CONNECT BY LEVEL <= 10;
--> Table created.
--# notes
UPDATE t SET amount = amount + 0.5 WHERE MOD(id, 3) = 0;
--> 3 rows updated.
--> Not yet committed: COMMIT keeps the change, and ROLLBACK undoes it.
DELETE FROM t WHERE id BETWEEN 4 AND 7;
--> 4 rows deleted.
--# notes
DELETE FROM t WHERE id > 100;
--> 0 rows deleted.
SELECT * FROM t ORDER BY id;
--> ID | NAME | AMOUNT
--> 1 | row 1 | 10
--> 2 | row 2 | 20
--> 3 | row 3 | 30.5
--> 8 | row 8 | 80
--> 9 | row 9 | 90.5
--> 10 | row 10 | 100
SELECT MIN(id), MAX(amount), COUNT(*) FROM t;
--> MIN(ID) | MAX(AMOUNT) | COUNT(*)
--> 1 | 100 | 6

-- A statement does not read its own changes.
INSERT INTO t SELECT id + 100, name, amount FROM t WHERE id < 3;
--> 2 rows created.
UPDATE t SET amount = (SELECT MAX(amount) FROM t u WHERE u.id < t.id) WHERE id > 9;
--> 3 rows updated.
UPDATE t SET (name, amount) = (SELECT 'first', 0 FROM dual) WHERE id = 1;
--> 1 row updated.
SELECT * FROM t ORDER BY id;
--> ID | NAME | AMOUNT
--> 1 | first | 0
--> 2 | row 2 | 20
--> 3 | row 3 | 30.5
--> 8 | row 8 | 80
--> 9 | row 9 | 90.5
--> 10 | row 10 | 90.5
--> 101 | row 1 | 100
--> 102 | row 2 | 100

-- A statement that fails changes nothing, and the transaction goes on.
UPDATE t SET amount = 1 / (id - 102);
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: 1 / (id - 102)
SELECT SUM(amount) FROM t;
--> SUM(AMOUNT)
--> 511.5
ROLLBACK;
--> Rollback complete.
SELECT COUNT(*), SUM(amount) FROM t;
--> COUNT(*) | SUM(AMOUNT)
--> 10 | 550

-- ROWID picks one of several equal rows.
INSERT INTO t SELECT * FROM t WHERE id <= 2;
--> 2 rows created.
DELETE FROM t WHERE ROWID NOT IN (SELECT MIN(ROWID) FROM t GROUP BY id);
--> 2 rows deleted.
COMMIT;
--> Commit complete.

CREATE TABLE changes (id NUMBER, amount NUMBER);
--> Table created.
INSERT INTO changes VALUES (1, 5), (2, -20), (3, 0), (11, 7), (12, -1);
--> 5 rows created.
MERGE INTO t USING changes c ON (t.id = c.id)
WHEN MATCHED THEN UPDATE SET t.amount = t.amount + c.amount WHERE c.amount <> 0 DELETE WHERE t.amount = 0
WHEN NOT MATCHED THEN INSERT (id, amount) VALUES (c.id, c.amount) WHERE c.amount > 0;
--> 3 rows merged.
SELECT * FROM t WHERE id NOT BETWEEN 4 AND 10 ORDER BY id;
--> ID | NAME | AMOUNT
--> 1 | row 1 | 15
--> 3 | row 3 | 30
--> 11 | NULL | 7
INSERT INTO changes VALUES (1, 6);
--> 1 row created.
MERGE INTO t USING changes c ON (t.id = c.id) WHEN MATCHED THEN UPDATE SET t.amount = c.amount;
--> ORA-30926: unable to get a stable set of rows in the source tables: a row is matched more than once
--> Leave one source row for each key, with GROUP BY or ROW_NUMBER.
--> at: t

EXEC :id := 11;
--> PL/SQL procedure successfully completed.
DELETE t WHERE id = :id;
--> 1 row deleted.
DELETE FROM t;
--> 9 rows deleted.
SELECT COUNT(*), MIN(id) FROM t;
--> COUNT(*) | MIN(ID)
--> 0 | NULL
INSERT INTO nothing VALUES (1);
--> ORA-00942: table or view NOTHING does not exist
--> at: nothing
UPDATE t SET amuont = 1;
--> ORA-00904: "AMUONT": invalid identifier
--> Did you mean AMOUNT?
--> at: amuont
