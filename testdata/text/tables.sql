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
--# types
SELECT * FROM people ORDER BY id;

--# text events/1.json
--| {"id": 9007199254740993, "ok": true, "tags": ["a", "b"]}
--| {"ID": 0.5, "at": "2024-01-02T03:04:05.5Z"}
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('events', NULL, 's3://lake/events/', 'id NUMBER, ok BOOLEAN, tags VARCHAR2(9), at TIMESTAMP', format => '{"type":"json"}');
SELECT * FROM events ORDER BY id;

-- A bad value fails the queries that read it.
--# text bad.csv
--| 1,one
--| x,two
--| 3,three
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('strict', NULL, 's3://lake/bad.csv', 'n NUMBER, word VARCHAR2(9)', format => '{"type":"csv"}');
SELECT COUNT(*), MAX(word) FROM strict;
SELECT SUM(n) FROM strict;

-- With a reject limit, every query sees the same rows.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('lenient', NULL, 's3://lake/bad.csv', 'n NUMBER, word VARCHAR2(9)', format => '{"type":"csv","rejectlimit":1}');
SELECT COUNT(*) FROM lenient;
SELECT word FROM lenient WHERE n > 1;

EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('typo', NULL, 's3://lake/bad.csv', format => '{"type":"csv","delimeter":";"}');
