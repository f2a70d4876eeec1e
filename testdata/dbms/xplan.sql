SELECT * FROM DBMS_XPLAN.DISPLAY();
--> PLAN_TABLE_OUTPUT
--> Error: there is no such plan. Run EXPLAIN PLAN FOR a statement first.
SELECT * FROM DBMS_XPLAN.DISPLAY_CURSOR();
--> PLAN_TABLE_OUTPUT
--> Error: there is no such cursor. Run a query first.
CREATE TABLE t AS SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 100;
--> Table created.

EXPLAIN PLAN SET STATEMENT_ID = 'change' FOR DELETE FROM t WHERE n > 5;
--> Explained.
EXPLAIN PLAN FOR CREATE TABLE u AS SELECT * FROM t;
--> Explained.
SELECT * FROM DBMS_XPLAN.DISPLAY('PLAN_TABLE', 'change', 'BASIC');
--> PLAN_TABLE_OUTPUT
--> Plan hash value: 3146292859
-->
--> -----------------------------------
--> | Id  | Operation          | Name |
--> -----------------------------------
--> |   0 | DELETE STATEMENT   |      |
--> |   1 |  TABLE ACCESS FULL | T    |
--> -----------------------------------
SELECT * FROM DBMS_XPLAN.DISPLAY(format => 'BASIC') WHERE plan_table_output LIKE '%STATEMENT%';
--> PLAN_TABLE_OUTPUT
--> |   0 | CREATE TABLE STATEMENT |      |
SELECT * FROM DBMS_XPLAN.DISPLAY(format => 'TYPCAL');
--> ORA-20000: TYPCAL is not a word of a plan's format
--> Did you mean TYPICAL?
--> at: format => 'TYPCAL'

-- Explaining ran neither statement.
SELECT COUNT(*) FROM t WHERE MOD(n, 7) = 0;
--> COUNT(*)
--> 14
SELECT table_name FROM user_tables;
--> TABLE_NAME
--> T

SELECT n FROM t WHERE MOD(n, 50) = 0;
--> N
--> 50
--> 100
SELECT * FROM DBMS_XPLAN.DISPLAY_CURSOR(format => 'ALLSTATS LAST') WHERE plan_table_output LIKE '|%' OR plan_table_output LIKE 'SQL_ID%';
--> PLAN_TABLE_OUTPUT
--> SQL_ID  ffo8fc7jbtdvu, child number 0
--> | Id  | Operation          | Name | Starts | E-Rows | A-Rows |
--> |   0 | SELECT STATEMENT   |      |      1 |     10 |      2 |
--> |*  1 |  TABLE ACCESS FULL | T    |      1 |     10 |      2 |
-- Showing a cursor does not replace it.
SELECT * FROM DBMS_XPLAN.DISPLAY_CURSOR() WHERE plan_table_output LIKE 'SELECT%';
--> PLAN_TABLE_OUTPUT
--> SELECT n FROM t WHERE MOD(n, 50) = 0
