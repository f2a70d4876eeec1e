SET SERVEROUTPUT ON SIZE UNLIMITED
--> Skipped: Lakebook lays results out itself, and always shows DBMS_OUTPUT.
ALTER SESSION SET nls_date_format = 'DD/MM/YYYY HH24:MI' nls_timestamp_format = 'YYYY.MM.DD HH24:MI:SS.FF3' nls_numeric_characters = '.,';
--> Session altered.
SELECT TO_CHAR(DATE '2024-03-05') AS written, 'on ' || DATE '2024-03-05' AS joined, TO_CHAR(TIMESTAMP '2024-03-05 10:20:30.5') AS stamp,
  SYS_CONTEXT('USERENV', 'NLS_DATE_FORMAT') AS model FROM dual;
--> WRITTEN | JOINED | STAMP | MODEL
--> 05/03/2024 00:00 | on 05/03/2024 00:00 | 2024.03.05 10:20:30.500 | DD/MM/YYYY HH24:MI
SELECT TO_DATE('05/03/2024') AS read, CAST('05/03/2024 10:20' AS DATE) AS cast, TO_DATE('03/05/2024', 'MM/DD/YYYY') AS own FROM dual;
--> READ | CAST | OWN
--> 2024-03-05 00:00:00 | 2024-03-05 10:20:00 | 2024-03-05 00:00:00
-- ISO 8601 is still taken.
SELECT COUNT(*) FROM dual WHERE DATE '2024-03-05' = '05/03/2024' AND DATE '2024-03-05' = '2024-03-05';
--> COUNT(*)
--> 1
SELECT TO_DATE('13/13/2024') FROM dual;
--> ORA-01843: not a valid month: '13/13/2024' with format 'DD/MM/YYYY HH24:MI'
--> at: TO_DATE('13/13/2024')
-- A statement that fails sets nothing.
ALTER SESSION SET nls_date_format = 'YYYY' nls_timestamp_format = 'nonsense';
--> ORA-01821: date format not recognized at 'nonsense' in 'nonsense'
--> Use elements such as YYYY-MM-DD HH24:MI:SS, and put other letters in double quotes.
--> at: nls_timestamp_format
ALTER SESSION SET nls_sort = BINARY_CI;
--> ORA-03001: NLS_SORT is always 'BINARY'
--> at: nls_sort
SELECT TO_CHAR(DATE '2024-03-05') AS written FROM dual;
--> WRITTEN
--> 05/03/2024 00:00
--# session other
SELECT TO_CHAR(DATE '2024-03-05') AS written FROM dual;
--> WRITTEN
--> 05-MAR-24
