CREATE TABLE accounts (id NUMBER PRIMARY KEY, balance NUMBER);
--> Table created.
INSERT INTO accounts VALUES (1, 100), (2, 100);
--> 2 rows created.
COMMIT;
--> Commit complete.

-- Others see a change only once it is committed, and writers of different rows both succeed.
UPDATE accounts SET balance = 90 WHERE id = 1;
--> 1 row updated.
--# session 2
SELECT * FROM accounts ORDER BY id;
--> ID | BALANCE
--> 1 | 100
--> 2 | 100
UPDATE accounts SET balance = 110 WHERE id = 2;
--> 1 row updated.
COMMIT;
--> Commit complete.
--# session 1
SELECT * FROM accounts ORDER BY id;
--> ID | BALANCE
--> 1 | 90
--> 2 | 110
COMMIT;
--> Commit complete.

-- Of two that change one row, the later to commit is rolled back.
UPDATE accounts SET balance = balance + 1 WHERE id = 1;
--> 1 row updated.
INSERT INTO accounts VALUES (9, 9);
--> 1 row created.
--# session 2
UPDATE accounts SET balance = balance + 2 WHERE id = 1;
--> 1 row updated.
COMMIT;
--> Commit complete.
--# session 1
SELECT * FROM accounts ORDER BY id;
--> ID | BALANCE
--> 1 | 91
--> 2 | 110
--> 9 | 9
DELETE FROM accounts;
--> ORA-08177: can't serialize access for this transaction: another session has changed the same row of table ACCOUNTS
--> This transaction cannot be committed. ROLLBACK, and make its changes again.
--> at: accounts
COMMIT;
--> ORA-08177: can't serialize access for this transaction: another session has changed the same row of table ACCOUNTS
--> This transaction was rolled back. Make its changes again.
SELECT * FROM accounts ORDER BY id;
--> ID | BALANCE
--> 1 | 92
--> 2 | 110

INSERT INTO accounts VALUES (3, 1);
--> 1 row created.
--# session 2
INSERT INTO accounts VALUES (3, 2);
--> 1 row created.
COMMIT;
--> Commit complete.
--# session 1
COMMIT;
--> ORA-08177: can't serialize access for this transaction: another session has also added the key (ID) = (3) in table ACCOUNTS
--> This transaction was rolled back. Make its changes again.

DELETE FROM accounts WHERE id = 3;
--> 1 row deleted.
--# session 2
ALTER TABLE accounts ADD owner VARCHAR2(10);
--> Table altered.
--# session 1
COMMIT;
--> ORA-08177: can't serialize access for this transaction: another session has altered or truncated table ACCOUNTS
--> This transaction was rolled back. Make its changes again.

-- DDL commits, even if it then fails; so does closing the session.
INSERT INTO accounts VALUES (4, 4, 'ddl');
--> 1 row created.
CREATE TABLE accounts (x NUMBER);
--> ORA-00955: name ACCOUNTS is already used by an existing object
--> Drop that first, or choose another name.
--> at: accounts
ROLLBACK;
--> Rollback complete.
INSERT INTO accounts VALUES (5, 5, 'undone');
--> 1 row created.
ROLLBACK;
--> Rollback complete.
INSERT INTO accounts VALUES (6, 6, 'closed');
--> 1 row created.
--# reopen
SELECT * FROM accounts ORDER BY id;
--> ID | BALANCE | OWNER
--> 1 | 92 | NULL
--> 2 | 110 | NULL
--> 3 | 2 | NULL
--> 4 | 4 | ddl
--> 6 | 6 | closed
