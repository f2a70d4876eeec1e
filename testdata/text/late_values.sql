-- A later file's value is never rounded to suit the type that the first file gave.
--# parquet mixed/a.parquet
SELECT DATE '2024-01-01' AS day, 0.5f AS ratio, 1d AS total FROM dual;
--# parquet mixed/b.parquet
SELECT TIMESTAMP '2024-01-02 05:06:07.5' AS day, 0.123456789012d AS ratio, 9007199254740993 AS total FROM dual;
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('mixed', NULL, 's3://lake/mixed/');
--> PL/SQL procedure successfully completed.
SELECT MAX(ratio) FROM mixed;
--> ORA-29913: cannot read s3://lake/mixed/b.parquet, row 1, column RATIO: a BINARY_DOUBLE there is no BINARY_FLOAT: 0.123456789012 would be rounded; the type was inferred from another file, so create the table with "schema":"all"
--> Declare a type that fits, or create the table with "conversionerrors":"store_null" or a "rejectlimit".
SELECT MAX(total) FROM mixed;
--> ORA-29913: cannot read s3://lake/mixed/b.parquet, row 1, column TOTAL: a NUMBER there is no BINARY_DOUBLE: 9007199254740993 would be rounded; the type was inferred from another file, so create the table with "schema":"all"
--> Declare a type that fits, or create the table with "conversionerrors":"store_null" or a "rejectlimit".
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('widest', NULL, 's3://lake/mixed/', format => '{"schema":"all"}');
--> PL/SQL procedure successfully completed.
SELECT day, ratio, total FROM widest ORDER BY day;
--> DAY | RATIO | TOTAL
--> 2024-01-01 00:00:00 | 0.5 | 1
--> 2024-01-02 05:06:07.5 | 0.123456789012 | 9007199254740993

-- A file that has no value for a column has no say in its type.
--# text parts/a.csv
--| id,amount,price
--| 1,,$1.50
--# text parts/b.csv
--| id,amount,price
--| x,2.5,$10.00
--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('parts', NULL, 's3://lake/parts/', format => '{"schema":"all"}');
--> PL/SQL procedure successfully completed.
--> Column price is read as numbers, such as "$1.50". "formattednumbers":false keeps its text.
--# types
SELECT * FROM parts ORDER BY id;
--> ID VARCHAR2(4000) | AMOUNT NUMBER | PRICE NUMBER
--> 1 | NULL | 1.5
--> x | 2.5 | 10

-- What does not fit an internal table is a bad row in every format.
--# parquet people.parquet
SELECT 1 AS id, 'Ann' AS name FROM dual UNION ALL SELECT 2, 'Christopher' FROM dual UNION ALL
SELECT NULL, 'Bo' FROM dual UNION ALL SELECT 1000, 'Cy' FROM dual UNION ALL SELECT 5, NULL FROM dual ORDER BY 1;
CREATE TABLE people (id NUMBER(3) NOT NULL, name VARCHAR2(3));
--> Table created.
EXEC DBMS_CLOUD.COPY_DATA('people', NULL, 's3://lake/people.parquet', format => '{"rejectlimit":3}');
--> PL/SQL procedure successfully completed.
SELECT * FROM people ORDER BY id;
--> ID | NAME
--> 1 | Ann
--> 5 | NULL
SELECT line, column_name, reason FROM copy$1_bad ORDER BY line;
--> LINE | COLUMN_NAME | REASON
--> 2 | NAME | value too large for column NAME (actual: 11, maximum: 3)
--> 4 | ID | value 1000 is larger than the precision of column ID allows: NUMBER(3)
--> 5 | ID | there is no value, and the column is NOT NULL

-- Floats that JSON can only write as strings are still floats.
--# text floats.json
--| {"x":1.5,"y":"NaN"}
--| {"x":"NaN","y":"Nancy"}
--| {"x":"-Infinity"}
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('floats', NULL, 's3://lake/floats.json');
--> PL/SQL procedure successfully completed.
--# types
SELECT * FROM floats;
--> X BINARY_DOUBLE | Y VARCHAR2(4000)
--> 1.5 | NaN
--> NaN | Nancy
--> -Infinity | NULL
