CREATE TABLE airport (code VARCHAR2(3) CONSTRAINT airport_pk PRIMARY KEY, city VARCHAR2(20), n NUMBER, CONSTRAINT airport_uk UNIQUE (city, n));
--> Table created.
INSERT INTO airport VALUES ('ORD', 'Chicago', 1), ('MDW', 'Chicago', 2), ('SFO', 'San Francisco', 1);
--> 3 rows created.
CREATE TABLE flight (id NUMBER PRIMARY KEY, origin VARCHAR2(3) CONSTRAINT origin_fk REFERENCES airport, previous NUMBER CONSTRAINT previous_fk REFERENCES flight (id));
--> Table created.

-- A key is checked when the statement ends, and NULL needs no parent.
INSERT INTO flight VALUES (2, 'ORD', 1), (1, NULL, NULL);
--> 2 rows created.
INSERT INTO flight VALUES (3, 'SFO', NULL), (4, 'LAX', NULL);
--> ORA-02291: integrity constraint (ORIGIN_FK) violated: parent key not found in AIRPORT for (ORIGIN) = (LAX) in table FLIGHT
--> at: flight
UPDATE flight SET previous = 9 WHERE id = 2;
--> ORA-02291: integrity constraint (PREVIOUS_FK) violated: parent key not found in FLIGHT for (PREVIOUS) = (9) in table FLIGHT
--> at: flight
DELETE FROM airport WHERE city = 'Chicago';
--> ORA-02292: integrity constraint (ORIGIN_FK) violated: child record found: (ORIGIN) = (ORD) in table FLIGHT
--> Change or delete those rows first.
--> at: airport
UPDATE airport SET code = LOWER(code);
--> ORA-02292: integrity constraint (ORIGIN_FK) violated: child record found: (ORIGIN) = (ORD) in table FLIGHT
--> Change or delete those rows first.
--> at: airport
UPDATE airport SET n = n + 10;
--> 3 rows updated.
DELETE FROM flight WHERE id = 1;
--> ORA-02292: integrity constraint (PREVIOUS_FK) violated: child record found: (PREVIOUS) = (1) in table FLIGHT
--> Change or delete those rows first.
--> at: flight
UPDATE flight SET id = id + 10, previous = previous + 10;
--> 2 rows updated.
SELECT * FROM flight ORDER BY id;
--> ID | ORIGIN | PREVIOUS
--> 11 | NULL | NULL
--> 12 | ORD | 11

TRUNCATE TABLE airport;
--> ORA-02266: table AIRPORT is referenced by foreign key ORIGIN_FK of table FLIGHT
--> Empty that table first.
--> at: airport
DROP TABLE airport;
--> ORA-02449: table AIRPORT is referenced by foreign key ORIGIN_FK of table FLIGHT
--> Drop that first, or use DROP TABLE AIRPORT CASCADE CONSTRAINTS.
--> at: airport
CREATE OR REPLACE TABLE airport AS SELECT * FROM airport;
--> ORA-02449: table AIRPORT is referenced by foreign key ORIGIN_FK of table FLIGHT
--> Drop that first, or use DROP TABLE AIRPORT CASCADE CONSTRAINTS.
--> at: airport
ALTER TABLE airport DROP PRIMARY KEY;
--> ORA-02273: key AIRPORT_PK is referenced by foreign key ORIGIN_FK of table FLIGHT
--> Drop that first.
--> at: airport
ALTER TABLE airport DROP COLUMN code;
--> ORA-02273: key AIRPORT_PK is referenced by foreign key ORIGIN_FK of table FLIGHT
--> Drop that first.
--> at: airport
CREATE TABLE bad (a NUMBER REFERENCES airport);
--> ORA-02267: column A is a NUMBER, but AIRPORT.CODE is a VARCHAR2(3)
--> at: REFERENCES airport
CREATE TABLE bad (a VARCHAR2(20) REFERENCES airport (city));
--> ORA-02270: table AIRPORT has no primary or unique key for this column list
--> at: airport
CREATE TABLE bad (a VARCHAR2(3), b NUMBER, FOREIGN KEY (a, b) REFERENCES airport);
--> ORA-02256: the foreign key has 2 columns, and the key of AIRPORT has 1
--> at: FOREIGN KEY (a, b) REFERENCES airport
CREATE TABLE bad (a VARCHAR2(3) CONSTRAINT origin_fk REFERENCES airport);
--> ORA-02264: name ORIGIN_FK is already used by a constraint or an index
--> at: origin_fk

-- Columns pair as they are written, whatever the order of the parent's key.
CREATE TABLE gate (n NUMBER, city VARCHAR2(20));
--> Table created.
INSERT INTO gate VALUES (11.0, 'Chicago'), (12, 'San Francisco'), (99, NULL);
--> 3 rows created.
ALTER TABLE gate ADD CONSTRAINT gate_fk FOREIGN KEY (n, city) REFERENCES airport (n, city);
--> ORA-02298: cannot validate GATE_FK: parent key not found in AIRPORT for (CITY, N) = (San Francisco, 12) in table GATE
--> Find all such rows with NOT EXISTS.
--> at: CONSTRAINT gate_fk FOREIGN KEY (n, city) REFERENCES airport (n, city)
DELETE FROM gate WHERE n = 12;
--> 1 row deleted.
ALTER TABLE gate ADD CONSTRAINT gate_fk FOREIGN KEY (n, city) REFERENCES airport (n, city);
--> Table altered.
ALTER TABLE gate DROP COLUMN n;
--> ORA-12991: column is referenced in the multi-column constraint GATE_FK
--> Drop the constraint first.
--> at: n
SELECT constraint_name, table_name, r_constraint_name FROM user_constraints WHERE constraint_type = 'R' ORDER BY 1;
--> CONSTRAINT_NAME | TABLE_NAME | R_CONSTRAINT_NAME
--> GATE_FK | GATE | AIRPORT_UK
--> ORIGIN_FK | FLIGHT | AIRPORT_PK
--> PREVIOUS_FK | FLIGHT | SYS_C000001
ALTER TABLE gate DROP CONSTRAINT gate_fk;
--> Table altered.
RENAME airport TO port;
--> Table altered.
--# reopen
INSERT INTO flight VALUES (5, 'LAX', NULL);
--> ORA-02291: integrity constraint (ORIGIN_FK) violated: parent key not found in PORT for (ORIGIN) = (LAX) in table FLIGHT
--> at: flight

-- Of two sessions that would leave an orphan between them, the second to commit fails.
INSERT INTO flight VALUES (5, 'SFO', NULL);
--> 1 row created.
--# session 2
DELETE FROM port WHERE code = 'SFO';
--> 1 row deleted.
COMMIT;
--> Commit complete.
DELETE FROM port WHERE code = 'MDW';
--> 1 row deleted.
--# session 1
COMMIT;
--> ORA-08177: can't serialize access for this transaction: another session has made a change that leaves no parent for (ORIGIN) = (SFO) in table FLIGHT
--> This transaction was rolled back. Make its changes again.
INSERT INTO flight VALUES (6, 'MDW', NULL);
--> 1 row created.
COMMIT;
--> Commit complete.
--# session 2
COMMIT;
--> ORA-08177: can't serialize access for this transaction: another session has made a change that leaves no parent for (ORIGIN) = (MDW) in table FLIGHT
--> This transaction was rolled back. Make its changes again.
SELECT code FROM port ORDER BY code;
--> CODE
--> MDW
--> ORD

DROP TABLE port CASCADE CONSTRAINTS;
--> Table dropped.
INSERT INTO flight VALUES (7, 'LAX', 6);
--> 1 row created.
DROP TABLE flight;
--> Table dropped.

CREATE TABLE short_codes (code CHAR(3) PRIMARY KEY);
--> Table created.

CREATE TABLE long_codes (code CHAR(5) REFERENCES short_codes);
--> ORA-02267: column CODE is a CHAR(5), but SHORT_CODES.CODE is a CHAR(3)
--> at: REFERENCES short_codes
