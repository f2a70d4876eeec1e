-- Moving a predicate or an aggregate changes no answer.
CREATE TABLE teams (id NUMBER PRIMARY KEY, name VARCHAR2(10), budget NUMBER);
--> Table created.
INSERT INTO teams VALUES (1, 'red', 100), (2, 'blue', NULL), (3, 'green', 30), (4, 'grey', 30);
--> 4 rows created.
CREATE TABLE players (id NUMBER, team NUMBER, pay NUMBER, code VARCHAR2(5));
--> Table created.
INSERT INTO players VALUES (1, 1, 50, '7'), (2, 1, 20, '8'), (3, 2, NULL, '9'), (4, 2, 20, '10'), (5, 3, 5, '11'), (6, NULL, 0, 'x'), (7, 9, 0, 'y'), (8, 9, 1, 'z');
--> 8 rows created.

-- A test that padding can pass leaves an outer join outer.
SELECT t.name FROM teams t LEFT JOIN players p ON p.team = t.id WHERE NVL(p.pay, 0) < 10 ORDER BY 1;
--> NAME
--> blue
--> green
--> grey
SELECT t.name, p.id FROM teams t LEFT JOIN players p ON p.team = t.id AND t.id = 3 ORDER BY 1;
--> NAME | ID
--> blue | NULL
--> green | 5
--> grey | NULL
--> red | NULL
SELECT t.name FROM teams t LEFT JOIN players p ON p.team = t.id WHERE p.pay IS NULL ORDER BY 1;
--> NAME
--> blue
--> grey
SELECT t.name, v.one FROM teams t LEFT JOIN (SELECT team, 1 one FROM players) v ON v.team = t.id WHERE v.one IS NULL;
--> NAME | ONE
--> grey | NULL

-- A guard is tested before what it guards.
SELECT id FROM players WHERE pay <> 0 AND 100 / pay = 5 ORDER BY id;
--> ID
--> 2
--> 4
SELECT id FROM (SELECT * FROM players WHERE REGEXP_LIKE(code, '^\d+$')) WHERE TO_NUMBER(code) = 10;
--> ID
--> 4
SELECT id FROM (SELECT id, pay, SUM(pay) OVER (PARTITION BY pay) total FROM players) WHERE total > 0 AND 100 / pay = 2;
--> ID
--> 1
SELECT id FROM players WHERE id > 99 AND 1 / 0 = 1;
--> ID

-- A filter stays above a limit, a window and a total.
SELECT id FROM (SELECT id FROM players ORDER BY id FETCH FIRST 3 ROWS ONLY) WHERE id > 2;
--> ID
--> 3
SELECT id, n FROM (SELECT id, COUNT(*) OVER (PARTITION BY team) n FROM players) WHERE id = 1;
--> ID | N
--> 1 | 2
SELECT n FROM (SELECT COUNT(*) n FROM players) WHERE 1 = 0;
--> N

-- A subquery leaves a view's order alone.
SELECT name FROM (SELECT * FROM teams ORDER BY name) WHERE id IN (SELECT team FROM players) AND ROWNUM <= 2;
--> NAME
--> blue
--> green

-- Ranges derived from prefixes and rounded times have the same edges.
CREATE TABLE events (tag VARCHAR2(9), at TIMESTAMP);
--> Table created.
INSERT INTO events VALUES ('a', TIMESTAMP '2023-12-31 23:59:59.9'), ('ab', TIMESTAMP '2024-01-01 00:00:00'),
  ('abé', TIMESTAMP '2024-01-31 23:59:59.5'), ('ac', TIMESTAMP '2024-02-01 00:00:00'), ('éa', TIMESTAMP '2025-01-01 00:00:00');
--> 5 rows created.
SELECT tag FROM events WHERE tag LIKE 'ab%' ORDER BY 1;
--> TAG
--> ab
--> abé
SELECT tag FROM events WHERE tag LIKE 'é%';
--> TAG
--> éa
SELECT tag FROM events WHERE TRUNC(at, 'MM') <= DATE '2024-01-15' ORDER BY 1;
--> TAG
--> a
--> ab
--> abé
SELECT tag FROM events WHERE TRUNC(at, 'MM') = DATE '2024-01-15';
--> TAG
SELECT tag FROM events WHERE EXTRACT(YEAR FROM at) = 2024 AND TO_CHAR(at, 'YYYY-MM') > '2024-01';
--> TAG
--> ac
SELECT tag FROM events WHERE CAST(at AS DATE) = TIMESTAMP '2024-01-31 23:59:59';
--> TAG
--> abé

-- Facts are grouped below the join. A team with none has one padded row, and no shots.
CREATE TABLE shots AS SELECT MOD(LEVEL, 3) team, NULLIF(MOD(LEVEL, 7), 0) points FROM dual CONNECT BY LEVEL <= 300;
--> Table created.
SELECT t.name, COUNT(*) n, COUNT(s.points) shots, SUM(s.points) total, AVG(s.points) mean, COUNT(DISTINCT t.budget) budgets
FROM teams t LEFT JOIN shots s ON s.team = t.id GROUP BY t.name ORDER BY 1;
--> NAME | N | SHOTS | TOTAL | MEAN | BUDGETS
--> blue | 100 | 86 | 301 | 3.5 | 0
--> green | 1 | 0 | NULL | NULL | 1
--> grey | 1 | 0 | NULL | NULL | 1
--> red | 100 | 86 | 299 | 3.4767441860465116279069767441860465116 | 1
SELECT SUM(NVL(s.points, 1000)) total FROM teams t LEFT JOIN shots s ON s.team = t.id;
--> TOTAL
--> 30600
SELECT COUNT(*) n, AVG(s.points) mean FROM teams t JOIN shots s ON s.team = t.id WHERE t.budget = 30;
--> N | MEAN
--> 0 | NULL

-- A UNIQUE column may hold many NULLs, so it does not make DISTINCT needless.
CREATE TABLE badges (code NUMBER UNIQUE);
--> Table created.
INSERT INTO badges VALUES (1), (NULL), (NULL);
--> 3 rows created.
SELECT DISTINCT code FROM badges ORDER BY 1;
--> CODE
--> 1
--> NULL

-- Intervals may nest, be empty or lack an end, and values may have another scale.
CREATE TABLE bands (name VARCHAR2(9), low NUMBER, high NUMBER);
--> Table created.
INSERT INTO bands VALUES ('all', 0, 50), ('small', 0.5, 5), ('mid', 5, 19.5), ('empty', 30, 10), ('open', 20, NULL), ('top', 50, 1E30);
--> 6 rows created.
SELECT p.id, b.name FROM players p LEFT JOIN bands b ON p.pay BETWEEN b.low AND b.high ORDER BY 1, 2;
--> ID | NAME
--> 1 | all
--> 1 | top
--> 2 | all
--> 3 | NULL
--> 4 | all
--> 5 | all
--> 5 | mid
--> 5 | small
--> 6 | all
--> 7 | all
--> 8 | all
--> 8 | small
SELECT b.name, COUNT(p.id) n FROM bands b LEFT JOIN players p ON p.pay > b.low AND p.pay < b.high GROUP BY b.name ORDER BY 1;
--> NAME | N
--> all | 4
--> empty | 0
--> mid | 0
--> open | 0
--> small | 1
--> top | 0
SELECT id FROM players WHERE pay > (SELECT MAX(high) FROM bands WHERE name = 'open');
--> ID
SELECT id, CASE WHEN pay < ANY (SELECT budget FROM teams WHERE id > 1) THEN 'y' WHEN pay >= ALL (SELECT budget FROM teams WHERE id > 1) THEN 'n' END below
FROM players WHERE id <= 3 ORDER BY id;
--> ID | BELOW
--> 1 | NULL
--> 2 | y
--> 3 | NULL

-- A join on alternatives is a hash join for each. A pair that meets several is given once.
CREATE TABLE contacts (id NUMBER, mail VARCHAR2(9), phone NUMBER);
--> Table created.

INSERT INTO contacts VALUES (1, 'a', 10), (2, 'a', 10), (3, 'A', NULL), (4, NULL, 10), (5, NULL, NULL), (6, 'b', 20);
--> 6 rows created.

SELECT a.id, b.id FROM contacts a JOIN contacts b ON (UPPER(a.mail) = UPPER(b.mail) OR a.phone = b.phone AND a.id > 1 OR a.id + 1 = b.id) AND a.id < b.id
ORDER BY 1, 2;
--> ID | ID
--> 1 | 2
--> 1 | 3
--> 2 | 3
--> 2 | 4
--> 3 | 4
--> 4 | 5
--> 5 | 6

EXPLAIN PLAN FOR SELECT COUNT(*) FROM contacts a, contacts b WHERE a.mail = b.mail OR a.phone = b.phone;
--> Explained.

SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY(format => 'BASIC'));
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 2923217589
-->
--> ------------------------------------------
--> | Id  | Operation             | Name     |
--> ------------------------------------------
--> |   0 | SELECT STATEMENT      |          |
--> |   1 |  SORT AGGREGATE       |          |
--> |   2 |   UNION-ALL           |          |
--> |   3 |    HASH JOIN          |          |
--> |   4 |     TABLE ACCESS FULL | CONTACTS |
--> |   5 |     TABLE ACCESS FULL | CONTACTS |
--> |   6 |    HASH JOIN          |          |
--> |   7 |     TABLE ACCESS FULL | CONTACTS |
--> |   8 |     TABLE ACCESS FULL | CONTACTS |
--> ------------------------------------------

SELECT id, RATIO_TO_REPORT(id - 1.5) OVER (PARTITION BY mail) exact, RATIO_TO_REPORT(phone * 1d) OVER (PARTITION BY mail) rough,
  COUNT(*) OVER (PARTITION BY mail) n FROM contacts ORDER BY id;
--> ID | EXACT | ROUGH | N
--> 1 | NULL | 0.5 | 2
--> 2 | NULL | 0.5 | 2
--> 3 | 1 | NULL | 1
--> 4 | 0.41666666666666666666666666666666666667 | 1 | 2
--> 5 | 0.58333333333333333333333333333333333333 | NULL | 2
--> 6 | 1 | 1 | 1

-- The long ways to say that NULLs match are hash keys too.
EXPLAIN PLAN FOR SELECT COUNT(*) FROM contacts a JOIN contacts b ON (a.mail = b.mail OR b.mail IS NULL AND a.mail IS NULL) AND DECODE(a.phone, b.phone, 1) = 1;
--> Explained.

SELECT * FROM TABLE(DBMS_XPLAN.DISPLAY(format => 'BASIC +PREDICATE'));
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 1848713604
-->
--> -----------------------------------------
--> | Id  | Operation            | Name     |
--> -----------------------------------------
--> |   0 | SELECT STATEMENT     |          |
--> |   1 |  SORT AGGREGATE      |          |
--> |*  2 |   HASH JOIN          |          |
--> |   3 |    TABLE ACCESS FULL | CONTACTS |
--> |   4 |    TABLE ACCESS FULL | CONTACTS |
--> -----------------------------------------
-->
--> Predicate Information (identified by operation id):
--> ---------------------------------------------------
-->    2 - access("A"."MAIL" IS NOT DISTINCT FROM "B"."MAIL" AND "A"."PHONE" IS NOT DISTINCT FROM "B"."PHONE")

SELECT COUNT(*) mails, (SELECT COUNT(*) FROM contacts a, contacts b WHERE DECODE(a.phone, b.phone, 0, 1) = 0) phones,
  (SELECT COUNT(*) FROM contacts a, contacts b WHERE DECODE(a.phone, b.phone, 0, 1) = 1) others,
  (SELECT COUNT(*) FROM contacts a, contacts b WHERE NOT (a.mail = b.mail OR a.mail IS NULL AND b.mail IS NULL)) unequal
FROM contacts a JOIN contacts b ON a.mail = b.mail OR a.mail IS NULL AND b.mail IS NULL;
--> MAILS | PHONES | OTHERS | UNEQUAL
--> 10 | 14 | 22 | 10

-- Tables that a third one links by keys are joined through it, and not on their alternatives.
EXPLAIN PLAN FOR SELECT COUNT(*) FROM contacts a, contacts b, contacts c WHERE a.id = c.id AND b.id = c.phone AND (a.mail = b.mail OR a.phone = b.phone);
--> Explained.

SELECT COUNT(*) unions FROM TABLE(DBMS_XPLAN.DISPLAY(format => 'BASIC')) WHERE plan_table_output LIKE '%UNION%';
--> UNIONS
--> 0

-- A bound that may fail is not computed for rows that match no key.
SELECT COUNT(*) n FROM contacts a JOIN (SELECT id, DECODE(id, 6, BINARY_DOUBLE_NAN, 9d) f FROM contacts) b ON a.id - 1 = b.id AND a.id < ROUND(b.f, 1);
--> N
--> 5

SELECT a.id, b.id FROM contacts a LEFT JOIN contacts b ON (a.mail = b.mail OR a.phone = b.phone) AND a.id < b.id ORDER BY 1, 2;
--> ID | ID
--> 1 | 2
--> 1 | 4
--> 2 | 4
--> 3 | NULL
--> 4 | NULL
--> 5 | NULL
--> 6 | NULL

SELECT id FROM contacts a WHERE EXISTS (SELECT 1 FROM contacts b WHERE (UPPER(a.mail) = UPPER(b.mail) OR a.phone = b.phone) AND a.id > b.id) ORDER BY 1;
--> ID
--> 2
--> 3
--> 4

SELECT id FROM contacts a WHERE NOT EXISTS (SELECT 1 FROM contacts b WHERE (UPPER(a.mail) = UPPER(b.mail) OR a.phone = b.phone) AND a.id > b.id) ORDER BY 1;
--> ID
--> 1
--> 5
--> 6
