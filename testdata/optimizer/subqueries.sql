-- Correlated subqueries become joins, and still answer as if they ran once a row.
CREATE TABLE teams (id NUMBER PRIMARY KEY, name VARCHAR2(10), budget NUMBER);
--> Table created.
INSERT INTO teams VALUES (1, 'red', 100), (2, 'blue', NULL), (3, 'green', 30), (4, 'grey', 30);
--> 4 rows created.
CREATE TABLE players (id NUMBER, team NUMBER, pay NUMBER, code VARCHAR2(5));
--> Table created.
INSERT INTO players VALUES (1, 1, 50, '7'), (2, 1, 20, '8'), (3, 2, NULL, '9'), (4, 2, 20, '10'), (5, 3, 5, '11'), (6, NULL, 0, 'x'), (7, 9, 0, 'y'), (8, 9, 1, 'z');
--> 8 rows created.

-- A team with no players counts 0, and its select list is still computed.
SELECT name, (SELECT COUNT(*) + 1 FROM players WHERE team = t.id) n, (SELECT NVL(SUM(pay), -1) FROM players WHERE team = t.id) total
FROM teams t ORDER BY id;
--> NAME | N | TOTAL
--> red | 3 | 70
--> blue | 3 | 20
--> green | 2 | 5
--> grey | 1 | -1
SELECT name FROM teams t WHERE (SELECT COUNT(*) FROM players WHERE team = t.id) = 0;
--> NAME
--> grey
SELECT name FROM teams t WHERE 0 IN (SELECT COUNT(*) FROM players WHERE team = t.id);
--> NAME
--> grey

-- HAVING and GROUP BY can leave no row, which is NULL and not 0.
SELECT name, (SELECT COUNT(*) FROM players WHERE team = t.id HAVING COUNT(*) <> 1) n, (SELECT COUNT(*) FROM players WHERE team = t.id GROUP BY team) grouped
FROM teams t ORDER BY id;
--> NAME | N | GROUPED
--> red | 2 | 2
--> blue | 2 | 2
--> green | NULL | 1
--> grey | 0 | NULL

-- A NULL outer value is a value like any other.
SELECT name, (SELECT COUNT(*) FROM players WHERE pay < t.budget OR t.budget IS NULL) n FROM teams t ORDER BY id;
--> NAME | N
--> red | 7
--> blue | 8
--> green | 6
--> grey | 6

-- NOT IN is unknown if either side has a NULL, but true of an empty list.
SELECT name FROM teams WHERE id NOT IN (SELECT team FROM players);
--> NAME
SELECT name FROM teams t WHERE budget NOT IN (SELECT pay FROM players WHERE team = t.id) ORDER BY id;
--> NAME
--> red
--> green
--> grey
SELECT name FROM teams WHERE budget NOT IN (SELECT pay FROM players WHERE id > 99) ORDER BY id;
--> NAME
--> red
--> blue
--> green
--> grey

-- Only rows that the outer query asks about can raise an error.
SELECT name, (SELECT SUM(100 / pay) FROM players WHERE team = t.id) ratio, (SELECT MAX(TO_NUMBER(code)) FROM players WHERE team = t.id) code
FROM teams t ORDER BY id;
--> NAME | RATIO | CODE
--> red | 7 | 8
--> blue | 5 | 10
--> green | 20 | 11
--> grey | NULL | NULL
SELECT name, (SELECT pay FROM players WHERE team = t.id) pay FROM teams t WHERE id > 2 ORDER BY id;
--> NAME | PAY
--> green | 5
--> grey | NULL
SELECT name, (SELECT pay FROM players WHERE team = t.id) pay FROM teams t;
--> ORA-01427: single-row subquery returns more than one row
--> Use IN, an aggregate such as MAX, or a condition that leaves one row.
--> at: SELECT pay FROM players WHERE team = t.id

-- Limits, ROWNUM, windows and unions count within each outer row.
SELECT name, v.id FROM teams t OUTER APPLY (SELECT id FROM players WHERE team = t.id ORDER BY pay DESC NULLS LAST FETCH FIRST 1 ROWS ONLY) v ORDER BY t.id;
--> NAME | ID
--> red | 1
--> blue | 4
--> green | 5
--> grey | NULL
SELECT name, (SELECT COUNT(*) FROM players WHERE team <= t.id AND ROWNUM <= 3) n FROM teams t ORDER BY id;
--> NAME | N
--> red | 2
--> blue | 3
--> green | 3
--> grey | 3
SELECT name, (SELECT MAX(place) FROM (SELECT RANK() OVER (ORDER BY id) place FROM players WHERE team >= t.id)) n FROM teams t ORDER BY id;
--> NAME | N
--> red | 7
--> blue | 5
--> green | 3
--> grey | 2
SELECT name, (SELECT SUM(x) FROM (SELECT t.budget x FROM dual UNION SELECT pay FROM players WHERE team = t.id)) total FROM teams t ORDER BY id;
--> NAME | TOTAL
--> red | 170
--> blue | 20
--> green | 35
--> grey | 30

-- A column from two levels out, and a recursion for each row.
SELECT name FROM teams t
WHERE EXISTS (SELECT 1 FROM players p WHERE p.team = t.id AND p.pay < (SELECT MAX(q.pay) FROM players q WHERE q.team = t.id AND q.id <> p.id));
--> NAME
--> red
SELECT name, (SELECT SUM(LEVEL) FROM dual CONNECT BY LEVEL <= t.id) total FROM teams t ORDER BY id;
--> NAME | TOTAL
--> red | 1
--> blue | 3
--> green | 6
--> grey | 10

-- A total has its one row even for a NULL outer value.
SELECT name, (SELECT COUNT(*) FROM (SELECT id FROM players WHERE team = t.id UNION SELECT SUM(pay) FROM players WHERE pay > t.budget)) n
FROM teams t ORDER BY id;
--> NAME | N
--> red | 3
--> blue | 3
--> green | 2
--> grey | 1

-- Rows that are read twice to undo a nested correlation must be the same both times.
SELECT (SELECT COUNT(*) FROM (SELECT o.n + DBMS_RANDOM.VALUE AS r FROM dual) m
        WHERE 0 < (SELECT COUNT(*) FROM dual WHERE m.r > 0)) AS hits
FROM (SELECT 1 AS n FROM dual) o;
--> ORA-03001: unimplemented feature: a random value in a correlated subquery that has one of its own
--> Draw the values first, in a WITH clause or a table.
