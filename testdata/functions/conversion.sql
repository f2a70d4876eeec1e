-- Numbers to text.
SELECT '[' || TO_CHAR(-1234.5, '9,999.99') || ']' AS v;
--> V
--> [-1,234.50]
SELECT '[' || TO_CHAR(12, '9,999') || ']' AS v;
--> V
--> [    12]
SELECT '[' || TO_CHAR(0, '999') || ']' AS v;
--> V
--> [   0]
SELECT '[' || TO_CHAR(0.5, '990.99') || ']' AS v;
--> V
--> [   0.50]
SELECT '[' || TO_CHAR(-0.2, '99.99') || ']' AS v;
--> V
--> [  -.20]
SELECT '[' || TO_CHAR(7, '000') || ']' AS v;
--> V
--> [ 007]
SELECT '[' || TO_CHAR(-12, '$999') || ']' AS v;
--> V
--> [ -$12]
SELECT '[' || TO_CHAR(-12, '999PR') || ']' AS v;
--> V
--> [ <12>]
SELECT '[' || TO_CHAR(12, '999MI') || ']' AS v;
--> V
--> [ 12 ]
SELECT '[' || TO_CHAR(0, 'B999') || ']' AS v;
--> V
--> [    ]
SELECT TO_CHAR(1, 'FM99.99') AS v;
--> V
--> 1.
SELECT TO_CHAR(0, 'FM99.99') AS v;
--> V
--> 0.
SELECT TO_CHAR(999.996, '999.99') AS v;
--> V
--> #######
SELECT TO_CHAR(9.99, 'FM9.9EEEE') AS v;
--> V
--> 1.E+01
SELECT TO_CHAR(255, 'FM00xx') AS v;
--> V
--> 00ff
SELECT TO_CHAR(1994, 'FMRN') AS v;
--> V
--> MCMXCIV
SELECT TO_CHAR(1234.5d, 'FML9G999D00', 'NLS_NUMERIC_CHARACTERS='',.'' NLS_CURRENCY=''kr''') AS v;
--> V
--> kr1.234,50
SELECT TO_CHAR(-0.5) AS v;
--> V
--> -.5
SELECT TO_CHAR(1e50) AS v;
--> V
--> 1.0E+50
SELECT TO_CHAR(1.5d) AS v;
--> V
--> 1.5E+000
SELECT TO_CHAR(1, NULL) AS v;
--> V
--> NULL
SELECT TO_CHAR(1, 'YYYY') AS v;
--> ORA-01481: invalid number format model 'YYYY'
--> A number's model looks like FM999,990.00. To format text as a date, convert it with TO_DATE first.
--> at: TO_CHAR(1, 'YYYY')
SELECT TO_CHAR(1, '9', 'NLS_SORT=FRENCH') AS v;
--> ORA-12702: NLS parameter NLS_SORT = 'FRENCH' is not supported
--> The settings are NLS_NUMERIC_CHARACTERS, NLS_CURRENCY and NLS_DATE_LANGUAGE = ENGLISH.
--> at: TO_CHAR(1, '9', 'NLS_SORT=FRENCH')

-- Text to numbers.
SELECT TO_NUMBER(' -1.5e2 ') AS v;
--> V
--> -150
SELECT TO_NUMBER('<1,234>', '9,999PR') AS v;
--> V
--> -1234
SELECT TO_NUMBER('ff', 'XX') AS v;
--> V
--> 255
SELECT TO_NUMBER('12,34', '9,999') AS v;
--> ORA-01722: invalid number: '12,34' with format '9,999'
--> TO_NUMBER(text DEFAULT NULL ON CONVERSION ERROR) gives NULL for such text.
--> at: TO_NUMBER('12,34', '9,999')
SELECT TO_NUMBER('1234', '999') AS v;
--> ORA-01722: invalid number: '1234' with format '999'
--> TO_NUMBER(text DEFAULT NULL ON CONVERSION ERROR) gives NULL for such text.
--> at: TO_NUMBER('1234', '999')
SELECT TO_NUMBER('1e126') AS v;
--> ORA-01426: numeric overflow
--> A NUMBER is less than 1e126; BINARY_DOUBLE reaches 1e308.
--> at: TO_NUMBER('1e126')
SELECT TO_NUMBER('x' DEFAULT '-1' ON CONVERSION ERROR) AS v;
--> V
--> -1
SELECT TO_NUMBER('x' DEFAULT NULL ON CONVERSION ERROR, '999') AS v;
--> V
--> NULL
SELECT TO_NUMBER('5' DEFAULT NULL ON CONVERSION ERROR) AS v;
--> V
--> 5
SELECT TO_NUMBER(NULL DEFAULT 0 ON CONVERSION ERROR) AS v;
--> V
--> NULL
SELECT TO_NUMBER(0.1f) AS v;
--> V
--> 0.1
SELECT TO_BINARY_DOUBLE('-inf') AS v;
--> V
--> -Infinity
SELECT TO_BINARY_DOUBLE('0x10') AS v;
--> ORA-01722: invalid number: '0x10'
--> TO_NUMBER(text DEFAULT NULL ON CONVERSION ERROR) gives NULL for such text.
--> at: TO_BINARY_DOUBLE('0x10')

-- Datetimes to text.
SELECT TO_CHAR(TIMESTAMP '2024-03-05 00:04:05.678', 'Dy dd mon YYYY HH12:MI:SS.FF2 a.m.') AS v;
--> V
--> Tue 05 mar 2024 12:04:05.67 a.m.
SELECT TO_CHAR(DATE '2024-03-05', 'FMDD/MM FMDD/MM') AS v;
--> V
--> 5/3 05/03
SELECT TO_CHAR(DATE '2024-03-22', 'FMDdspth "of" Month, Year; ddth') AS v;
--> V
--> Twenty-Second of March, Twenty Twenty-Four; 22nd
SELECT TO_CHAR(DATE '2024-12-30', 'CC Q WW W IYYY-IW DDD D J') AS v;
--> V
--> 21 4 53 5 2025-01 365 2 2460675
SELECT TO_CHAR(DATE '2024-03-05', 'DL') AS v;
--> V
--> Tuesday, March 5, 2024
SELECT TO_CHAR(CAST(TIMESTAMP '2024-03-05 15:04:05.6' AS TIMESTAMP)) AS v;
--> V
--> 05-MAR-24 03.04.05.600000 PM
SELECT TO_CHAR(TIMESTAMP '2024-03-05 15:00:00 -00:30', 'HH24 TZH:TZM') AS v;
--> V
--> 15 -00:30
SELECT TO_CHAR('2024-03-05', 'YYYY') AS v;
--> ORA-01722: invalid number: '2024-03-05'
--> TO_NUMBER(text DEFAULT NULL ON CONVERSION ERROR) gives NULL for such text.
--> at: TO_CHAR('2024-03-05', 'YYYY')
SELECT TO_CHAR(DATE '2024-03-05', 'YYYY-MM-DDTHX Z') AS v;
--> ORA-01821: date format not recognized at 'Z' in 'YYYY-MM-DDTHX Z'
--> Use elements such as YYYY-MM-DD HH24:MI:SS, and put other letters in double quotes.
--> at: TO_CHAR(DATE '2024-03-05', 'YYYY-MM-DDTHX Z')

-- Text to datetimes.
SELECT TO_DATE('20240305', 'YYYY-MM-DD') AS v;
--> V
--> 2024-03-05 00:00:00
SELECT TO_DATE(20240305, 'YYYYMMDD') AS v;
--> V
--> 2024-03-05 00:00:00
SELECT TO_DATE('5 march 2024', 'DD/MM/YY') AS v;
--> V
--> 2024-03-05 00:00:00
SELECT TO_DATE('2024-03-05', 'YYYY-MM-DD HH24:MI:SS') AS v;
--> V
--> 2024-03-05 00:00:00
SELECT TO_DATE('January 15, 1989, 12:30 A.M.', 'Month dd, YYYY, HH:MI A.M.', 'NLS_DATE_LANGUAGE = American') AS v;
--> V
--> 1989-01-15 00:30:00
SELECT TO_DATE('2024 366', 'YYYY DDD') AS v;
--> V
--> 2024-12-31 00:00:00
SELECT TO_TIMESTAMP('2024-03-05T10:00:00.123456789+01:00') AS v;
--> V
--> 2024-03-05 09:00:00.123456789
SELECT TO_TIMESTAMP('05-Mar-24 03.04.05.6 PM') AS v;
--> V
--> 2024-03-05 15:04:05.6
SELECT TO_TIMESTAMP_TZ('2024-07-01 12:00 Europe/Paris', 'YYYY-MM-DD HH24:MI TZR') AS v;
--> V
--> 2024-07-01 12:00:00 +02:00
SELECT TO_TIMESTAMP_TZ('2024-07-01 12:00:00-08:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM') AS v;
--> V
--> 2024-07-01 12:00:00 -08:00
SELECT TO_DATE('soon' DEFAULT '01/01/1970' ON CONVERSION ERROR, 'DD/MM/YYYY') AS v;
--> V
--> 1970-01-01 00:00:00
SELECT TO_DATE('2023-02-29', 'YYYY-MM-DD') AS v;
--> ORA-01839: date not valid for month specified: '2023-02-29' with format 'YYYY-MM-DD'
--> at: TO_DATE('2023-02-29', 'YYYY-MM-DD')
SELECT TO_DATE('2024-13-01', 'YYYY-MM-DD') AS v;
--> ORA-01843: not a valid month: '2024-13-01' with format 'YYYY-MM-DD'
--> at: TO_DATE('2024-13-01', 'YYYY-MM-DD')
SELECT TO_DATE('2024-01-32', 'YYYY-MM-DD') AS v;
--> ORA-01847: day of month must be between 1 and last day of month: '2024-01-32' with format 'YYYY-MM-DD'
--> at: TO_DATE('2024-01-32', 'YYYY-MM-DD')
SELECT TO_DATE('2024-01', 'YYYY-MM-DD') AS v;
--> ORA-01840: input value not long enough for date format: '2024-01' with format 'YYYY-MM-DD'
--> at: TO_DATE('2024-01', 'YYYY-MM-DD')
SELECT TO_DATE('2024-01-01 10:00', 'YYYY-MM-DD') AS v;
--> ORA-01830: date format picture ends before converting entire input string: '2024-01-01 10:00' with format 'YYYY-MM-DD'
--> at: TO_DATE('2024-01-01 10:00', 'YYYY-MM-DD')
SELECT TO_DATE('2024-01-01 13:00', 'YYYY-MM-DD HH:MI') AS v;
--> ORA-01849: hour must be between 1 and 12 (HH24 reads 0 to 23): '2024-01-01 13:00' with format 'YYYY-MM-DD HH:MI'
--> at: TO_DATE('2024-01-01 13:00', 'YYYY-MM-DD HH:MI')
SELECT TO_DATE('2024-01-01 10:00', 'YYYY-MM-DD HH24:MM') AS v;
--> ORA-01810: format code appears twice (minutes are MI, months MM): '2024-01-01 10:00' with format 'YYYY-MM-DD HH24:MM'
--> at: TO_DATE('2024-01-01 10:00', 'YYYY-MM-DD HH24:MM')
SELECT TO_DATE('Mon 2024-03-05', 'Dy YYYY-MM-DD') AS v;
--> ORA-01835: day of week conflicts with the date: 'Mon 2024-03-05' with format 'Dy YYYY-MM-DD'
--> at: TO_DATE('Mon 2024-03-05', 'Dy YYYY-MM-DD')
SELECT TO_DATE('2024-10', 'YYYY-IW') AS v;
--> ORA-01820: format code cannot appear in date input format: '2024-10' with format 'YYYY-IW'
--> at: TO_DATE('2024-10', 'YYYY-IW')
SELECT TO_DSINTERVAL('-1 02:03:04.5') AS v;
--> V
--> -01 02:03:04.5
SELECT TO_DSINTERVAL('P1DT0.5S') AS v;
--> V
--> +01 00:00:00.5
SELECT TO_YMINTERVAL('P14M') AS v;
--> V
--> +01-02
SELECT TO_YMINTERVAL('1-12') AS v;
--> ORA-01867: the interval is invalid: '1-12'
--> at: TO_YMINTERVAL('1-12')

-- CAST.
SELECT CAST(99.995 AS NUMBER(4,2)) AS v;
--> ORA-01438: value 99.995 is larger than the precision allows: NUMBER(4,2)
--> at: CAST(99.995 AS NUMBER(4,2))
SELECT CAST(0.012 AS NUMBER(2,3)) AS v;
--> V
--> 0.012
SELECT CAST(2.5d AS INTEGER) AS v;
--> V
--> 3
SELECT CAST('Malmö stad' AS VARCHAR2(5)) AS v;
--> V
--> Malmö
SELECT CAST(12345 AS VARCHAR2(3)) AS v;
--> ORA-25137: data value out of range: '12345' does not fit VARCHAR2(3)
--> at: CAST(12345 AS VARCHAR2(3))
SELECT CAST('ö' AS CHAR(3)) || '|' AS v;
--> V
--> ö  |
SELECT CAST(TIMESTAMP '2024-12-31 23:59:59.6' AS TIMESTAMP(0)) AS v;
--> V
--> 2025-01-01 00:00:00
SELECT CAST(TIMESTAMP '2024-12-31 23:59:59.6' AS DATE) AS v;
--> V
--> 2024-12-31 23:59:59
SELECT CAST('n/a' AS NUMBER(3,1) DEFAULT 1.25 ON CONVERSION ERROR) AS v;
--> V
--> 1.3
SELECT CAST('05/03/2024' AS DATE, 'DD/MM/YYYY') AS v;
--> V
--> 2024-03-05 00:00:00
SELECT CAST(NULL AS DATE) AS v;
--> V
--> NULL
SELECT CAST(DATE '2024-01-01' AS NUMBER) AS v;
--> ORA-00932: inconsistent datatypes: expected NUMBER got DATE
--> at: CAST(DATE '2024-01-01' AS NUMBER)
SELECT CAST('off' AS BOOLEAN) AS v;
--> V
--> FALSE
SELECT CAST('maybe' AS BOOLEAN) AS v;
--> ORA-61800: invalid boolean literal: 'maybe'
--> at: CAST('maybe' AS BOOLEAN)
SELECT HEXTORAW('abc') AS v;
--> V
--> 0ABC
SELECT HEXTORAW('xy') AS v;
--> ORA-01465: invalid hex number: 'xy'
--> at: HEXTORAW('xy')
SELECT VALIDATE_CONVERSION('$5' AS NUMBER, '$9') AS v;
--> V
--> 1
SELECT VALIDATE_CONVERSION('$5' AS NUMBER) AS v;
--> V
--> 0
SELECT VALIDATE_CONVERSION(NULL AS DATE) AS v;
--> V
--> 1
