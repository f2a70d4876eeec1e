DECLARE
  name VARCHAR2(10) := 'world';
  n NUMBER(3,1);
BEGIN
  n := 10 / 3;
  DBMS_OUTPUT.PUT_LINE('hello, ' || name);
  DBMS_OUTPUT.PUT_LINE(item => n);
  :kept := n * 2;
END;
/
--> hello, world
--> 3.3
--> PL/SQL procedure successfully completed.
SELECT :kept FROM dual;
--> :KEPT
--> 6.6

-- A misspelt name is found before anything runs.
BEGIN
  :kept := 0;
  DBMS_OUTPUT.PUTLINE('x');
END;
/
--> ORA-06550: Lakebook has no subprogram DBMS_OUTPUT.PUTLINE
--> Did you mean DBMS_OUTPUT.PUT_LINE?
--> at: DBMS_OUTPUT.PUTLINE
SELECT :kept FROM dual;
--> :KEPT
--> 6.6
BEGIN undeclared := 1; END;
/
--> ORA-06550: variable UNDECLARED is not declared
--> at: undeclared
EXEC DBMS_OUTPUT.PUT_LINE('a', 'b');
--> ORA-06553: wrong arguments in the call of DBMS_OUTPUT.PUT_LINE: there are too many
--> It is DBMS_OUTPUT.PUT_LINE([item]).
--> at: 'b'
EXEC DBMS_OUTPUT.PUT_LINE(itme => 'a');
--> ORA-06553: wrong arguments in the call of DBMS_OUTPUT.PUT_LINE: it has no parameter itme
--> Did you mean item?
--> at: itme => 'a'
EXEC DBMS_OUTPUT.PUT_LINE('a', item => 'b');
--> ORA-06553: wrong arguments in the call of DBMS_OUTPUT.PUT_LINE: item is given twice
--> It is DBMS_OUTPUT.PUT_LINE([item]).
--> at: item => 'b'
EXEC DBMS_CLOUD.DROP_CREDENTIAL();
--> ORA-06553: wrong arguments in the call of DBMS_CLOUD.DROP_CREDENTIAL: credential_name is needed
--> It is DBMS_CLOUD.DROP_CREDENTIAL(credential_name).
--> at: DBMS_CLOUD.DROP_CREDENTIAL()
EXEC DBMS_XPLAN.DISPLAY();
--> ORA-06553: DBMS_XPLAN.DISPLAY is a function that gives rows
--> Write SELECT * FROM DBMS_XPLAN.DISPLAY(...).
--> at: DBMS_XPLAN.DISPLAY()
SELECT * FROM TABLE(DBMS_OUTPUT.PUT_LINE('a'));
--> ORA-06553: DBMS_OUTPUT.PUT_LINE is a procedure, and gives no rows
--> Call it with EXEC.
--> at: TABLE(DBMS_OUTPUT.PUT_LINE('a'))

ALTER SESSION SET statistics_level = ALL;
--> Session altered.
ALTER SESSION FORCE PARALLEL QUERY PARALLEL 2;
--> Session altered.
ALTER SESSION SET time_zone = 'Europe/Oslo';
--> ORA-03001: the session's time zone is always UTC
--> Convert values with AT TIME ZONE.
--> at: time_zone
ALTER SESSION SET nonsense = 1;
--> ORA-02248: invalid option for ALTER SESSION: NONSENSE
--> A session can set NLS_DATE_FORMAT and STATISTICS_LEVEL, and ENABLE, DISABLE or FORCE PARALLEL QUERY.
--> at: nonsense
