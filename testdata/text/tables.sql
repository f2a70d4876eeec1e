-- Each file's header is matched by name, whatever its order.
--# text people/a.csv
--| Staff list
--|
--| id;name;salary;hired
--| 1;"Lee; Ann";1.234,50;31.01.2024
--| 2;Bo;900;01.02.2024
--# text people/b.csv
--| Staff list
--|
--| hired;id;name
--| 03.02.2024;3;Cy
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('people', file_uri_list => 's3://lake/people/', format => '{"type":"csv"}');
--> PL/SQL procedure successfully completed.
--# types
SELECT * FROM people ORDER BY id;
--> ID NUMBER | NAME VARCHAR2(4000) | SALARY NUMBER | HIRED DATE
--> 1 | Lee; Ann | 1234.5 | 2024-01-31 00:00:00
--> 2 | Bo | 900 | 2024-02-01 00:00:00
--> 3 | Cy | NULL | 2024-02-03 00:00:00

--# text events/1.json
--| {"id": 9007199254740993, "ok": true, "tags": ["a", "b"]}
--| {"ID": 0.5, "at": "2024-01-02T03:04:05.5Z"}
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('events', NULL, 's3://lake/events/', 'id NUMBER, ok BOOLEAN, tags VARCHAR2(9), at TIMESTAMP', format => '{"type":"json"}');
--> PL/SQL procedure successfully completed.
SELECT * FROM events ORDER BY id;
--> ID | OK | TAGS | AT
--> 0.5 | NULL | NULL | 2024-01-02 03:04:05.5
--> 9007199254740993 | TRUE | ["a","b"] | NULL

-- A bad value fails the queries that read it.
--# text bad.csv
--| 1,one
--| x,two
--| 3,three
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('strict', NULL, 's3://lake/bad.csv', 'n NUMBER, word VARCHAR2(9)', format => '{"type":"csv"}');
--> PL/SQL procedure successfully completed.
SELECT COUNT(*), MAX(word) FROM strict;
--> COUNT(*) | MAX(WORD)
--> 3 | two
SELECT SUM(n) FROM strict;
--> ORA-29913: cannot read s3://lake/bad.csv, line 2, column N: "x" is not a NUMBER
--> Declare a type that fits, or create the table with "conversionerrors":"store_null" or a "rejectlimit".

-- With a reject limit, every query sees the same rows.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('lenient', NULL, 's3://lake/bad.csv', 'n NUMBER, word VARCHAR2(9)', format => '{"type":"csv","rejectlimit":1}');
--> PL/SQL procedure successfully completed.
SELECT COUNT(*) FROM lenient;
--> COUNT(*)
--> 2
SELECT word FROM lenient WHERE n > 1;
--> WORD
--> three

EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('typo', NULL, 's3://lake/bad.csv', format => '{"type":"csv","delimeter":";"}');
--> ORA-20009: unknown format option "delimeter"
--> Did you mean delimiter?
--> at: format => '{"type":"csv","delimeter":";"}'

-- A column that only looks like numbers or dates is text, and the user is told why.
--# text odd.csv
--| Report
--| amount,day,weight
--| 1,01/02/2024,"1,250"
--| 2,03/04/2024,1
--| n/a,,
--| 4,,
--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('odd', NULL, 's3://lake/odd.csv');
--> PL/SQL procedure successfully completed.
--> Column amount is read as text: "n/a" is unlike its other values. If that stands for a missing value, name it in "nullif".
--> Column day is read as text: its dates could have the day or the month first. Say which, as in "dateformat":"DD/MM/YYYY".
--> Column weight is read as text: its commas could mark decimals or thousands. Say which, with "numericcharacters":",." or ".,".
--> The table is taken to start on line 2. "skipheaders" says otherwise.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('told', NULL, 's3://lake/odd.csv', format => '{"nullif":"n/a","dateformat":"DD/MM/YYYY","numericcharacters":".,"}');
--> PL/SQL procedure successfully completed.
SELECT SUM(amount), MAX(day), SUM(weight) FROM told;
--> SUM(AMOUNT) | MAX(DAY) | SUM(WEIGHT)
--> 7 | 2024-04-03 00:00:00 | 1251
