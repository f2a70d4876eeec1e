CREATE TABLE pay (id NUMBER PRIMARY KEY, grade CHAR(2) CHECK (grade IN ('A', 'B')), low NUMBER(4), high NUMBER(4),
  CONSTRAINT pay_range CHECK (low <= high));
--> Table created.
-- NULL passes, and values are judged as they will be stored.
INSERT INTO pay VALUES (1, 'A', 10, 20), (2, NULL, NULL, 5), (3, 'B', 7.4, 7);
--> 3 rows created.
INSERT INTO pay VALUES (4, 'A', 1, 2), (5, 'C', 1, 2);
--> ORA-02290: check constraint SYS_C000002 violated: grade IN ('A', 'B') is false for (GRADE) = (C )
--> at: pay
INSERT INTO pay SELECT id + 10, grade, high, low FROM pay;
--> ORA-02290: check constraint PAY_RANGE violated: low <= high is false for (HIGH, LOW) = (10, 20)
--> at: pay
INSERT INTO pay SELECT id + 10, grade, high, low FROM pay WHERE id = 3;
--> 1 row created.
UPDATE pay SET low = low + 1;
--> ORA-02290: check constraint PAY_RANGE violated: low <= high is false for (HIGH, LOW) = (7, 8)
--> at: pay
UPDATE pay SET low = low + 1 WHERE id = 1;
--> 1 row updated.
MERGE INTO pay p USING (SELECT 1 AS id FROM dual) s ON (p.id = s.id) WHEN MATCHED THEN UPDATE SET low = 99;
--> ORA-02290: check constraint PAY_RANGE violated: low <= high is false for (HIGH, LOW) = (20, 99)
--> at: pay
MERGE INTO pay p USING (SELECT 13 AS id FROM dual UNION ALL SELECT 6 FROM dual) s ON (p.id = s.id)
  WHEN MATCHED THEN UPDATE SET low = 99 DELETE WHERE low = 99 WHEN NOT MATCHED THEN INSERT (id, grade) VALUES (s.id, 'B');
--> 2 rows merged.
SELECT * FROM pay ORDER BY id;
--> ID | GRADE | LOW | HIGH
--> 1 | A  | 11 | 20
--> 2 | NULL | NULL | 5
--> 3 | B  | 7 | 7
--> 6 | B  | NULL | NULL
ALTER TABLE pay ADD CONSTRAINT big CHECK (high > 5);
--> ORA-02290: check constraint BIG violated: high > 5 is false for (HIGH) = (5)
--> at: high > 5
ALTER TABLE pay ADD (bonus NUMBER DEFAULT 0 CHECK (bonus > 0));
--> ORA-02290: check constraint SYS_C000003 violated: bonus > 0 is false for (BONUS) = (0)
--> at: bonus > 0
ALTER TABLE pay ADD CONSTRAINT pay_range CHECK (high > 0);
--> ORA-02264: name PAY_RANGE is already used by a constraint or an index
--> at: pay_range
ALTER TABLE pay ADD CHECK (high > EXTRACT(DAY FROM SYSDATE));
--> ORA-02436: a CHECK constraint cannot depend on the time, the user or chance
--> at: high > EXTRACT(DAY FROM SYSDATE)
ALTER TABLE pay ADD CHECK (high IN (SELECT 1 FROM dual));
--> ORA-22818: subquery expressions not allowed in a CHECK constraint
--> at: SELECT 1 FROM dual
ALTER TABLE pay ADD CHECK (hihg > 0);
--> ORA-00904: "HIHG": invalid identifier
--> Did you mean HIGH?
--> at: hihg
ALTER TABLE pay DROP COLUMN low;
--> ORA-12991: column is referenced in the multi-column constraint PAY_RANGE
--> Drop the constraint first.
--> at: low
ALTER TABLE pay DROP COLUMN grade;
--> Table altered.
ALTER TABLE pay RENAME COLUMN low TO least_pay;
--> Table altered.
--# reopen
SELECT constraint_name, search_condition FROM user_constraints WHERE constraint_type = 'C';
--> CONSTRAINT_NAME | SEARCH_CONDITION
--> PAY_RANGE | low <= high
INSERT INTO pay VALUES (7, 2, 1);
--> ORA-02290: check constraint PAY_RANGE violated: low <= high is false for (HIGH, LOW) = (1, 2)
--> at: pay
ALTER TABLE pay DROP CONSTRAINT pay_range;
--> Table altered.
INSERT INTO pay VALUES (7, 2, 1);
--> 1 row created.
CREATE TABLE copy (id CHECK (id < 7)) AS SELECT id FROM pay;
--> ORA-02290: check constraint SYS_C000002 violated: id < 7 is false for (ID) = (7)
--> at: copy
SELECT * FROM copy;
--> ORA-00942: table or view COPY does not exist
--> at: copy
CREATE OR REPLACE TABLE pay (id CHECK (id < 7)) AS SELECT id FROM pay WHERE id < 7;
--> Table created.
