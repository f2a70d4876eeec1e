-- Files have a say together: in the columns, their types, and the order of day and month.
--# text sales/1.csv
--| Sales in January
--|
--| Order Id,day,amount
--| 1,01/02/2024,
--| 2,02/02/2024,
--# text sales/2.csv
--| order_id;amount;day;channel
--| x3;2.5;13/02/2024;web
--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('sales', NULL, 's3://lake/sales/');
--> PL/SQL procedure successfully completed.
--> The table is taken to start on line 3. "skipheaders" says otherwise.
--> Some files lack column channel, which is NULL in their rows.
--# types
SELECT * FROM sales ORDER BY 1;
--> Order Id VARCHAR2(4000) | DAY DATE | AMOUNT NUMBER | CHANNEL VARCHAR2(4000)
--> 1 | 2024-02-01 00:00:00 | NULL | NULL
--> 2 | 2024-02-02 00:00:00 | NULL | NULL
--> x3 | 2024-02-13 00:00:00 | 2.5 | web

-- What a later file adds is never passed over in silence.
--# text sales/3.csv
--| order_id,day,amount,coupon
--| ,,EUR,
--| 4,14/02/2024,1,spring
--# notes
--# default
SELECT COUNT(*), SUM(amount) FROM sales;
--> COUNT(*) | SUM(AMOUNT)
--> 4 | 3.5
--> The line below the header of s3://lake/sales/3.csv, ",,EUR", is taken for units and left out. "unitsrow":false reads it as a row.
--> s3://lake/sales/3.csv has columns that the table lacks: coupon. To read them, create it again with "schema":"all".
--# text sales/4.csv
--| order_id,day,amount
--| 5,15/02/2024,10
--| 6,15/02/2024,n/a
--| Total,,10
SELECT COUNT(*) FROM sales;
--> ORA-29913: cannot read s3://lake/sales/4.csv, line 4: "Total,,10" looks like a total of the rows above it; "totalrows":"skip" leaves such rows out, and "totalrows":"keep" reads them
--> Mend the file, or create the table again with the options that suit it.
--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('again', NULL, 's3://lake/sales/', format => '{"nullif":"n/a"}');
--> PL/SQL procedure successfully completed.
--> Column Order Id is read as text: "x3" is unlike its other values. If that stands for a missing value, name it in "nullif".
--> The table is taken to start on line 3. "skipheaders" says otherwise.
--> Some files lack column channel, which is NULL in their rows.
--> Rows that are labelled as totals are left out, such as "Total,,10" in s3://lake/sales/4.csv. "totalrows":"keep" reads them.
--> The line below the header of s3://lake/sales/3.csv, ",,EUR", is taken for units and left out. "unitsrow":false reads it as a row.
SELECT COUNT(*), SUM(amount), MAX(coupon) FROM again;
--> COUNT(*) | SUM(AMOUNT) | MAX(COUPON)
--> 6 | 13.5 | spring

-- A label that means a total in one file and a firm in another is for the user to settle.
--# text fuel/1.csv
--| firm,litres
--| Esso,5
--| Total,7
--# text fuel/2.csv
--| firm,litres
--| Esso,1
--| Shell,2
--| Total,3
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('fuel', NULL, 's3://lake/fuel/');
--> ORA-29913: "Total,3" in s3://lake/fuel/2.csv is a total of the rows above it, but "Total,7" in s3://lake/fuel/1.csv is not
--> In the format, "totalrows":"skip" leaves such rows out, and "totalrows":"keep" reads them.
--> at: 's3://lake/fuel/'
--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('firms', NULL, 's3://lake/fuel/1.csv');
--> PL/SQL procedure successfully completed.
--> Rows such as "Total,7" in s3://lake/fuel/1.csv are read as data, since that one is no sum of the rows above it. "totalrows":"skip" leaves them out.
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('declared', NULL, 's3://lake/fuel/2.csv', 'firm VARCHAR2(9), litres NUMBER', format => '{"type":"csv","skipheaders":1}');
--> PL/SQL procedure successfully completed.
--# notes
--# default
SELECT SUM(litres) FROM declared;
--> SUM(LITRES)
--> 6
--> s3://lake/fuel/2.csv, line 4: "Total,3" is read as a row, but looks like a total; "totalrows":"skip" leaves such rows out, and "totalrows":"keep" reads them.

--# text log/1.json
--| {"id": 1, "size": null}
--# text log/2.json
--| {"ID": 2.5, "size": 7, "code": "12"}
--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('log', NULL, 's3://lake/log/');
--> PL/SQL procedure successfully completed.
--> Column code is read as text: it has numbers in quotes, such as "12". To compute with them, declare it as NUMBER or use TO_NUMBER.
--# types
SELECT * FROM log ORDER BY id;
--> ID NUMBER | SIZE NUMBER | CODE VARCHAR2(4000)
--> 1 | NULL | NULL
--> 2.5 | 7 | 12

-- Columns that may not be what they seem.
--# text seems.csv
--| paid_on,due,weight,price,count
--| 45306,1/2/24,12 kg,$1,NA
--| ,,,,
--| 45307,3/4/24,7 kg,€2,1
--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('seems', NULL, 's3://lake/seems.csv');
--> PL/SQL procedure successfully completed.
--> Column paid_on is read as numbers. If they are a spreadsheet's dates, add them to DATE '1899-12-30'.
--> Column due is read as text: "1/2/24" could be a date in several ways. Say which, as in "dateformat":"DD/MM/RR".
--> Column weight is read as text: "12 kg" is not a plain number. To compute with it, use TO_NUMBER(REGEXP_SUBSTR(column, '-?[0-9.]+')).
--> Column price is read as text: "€2" is in another currency than "$1".
--> Column count is read as text: "NA" is unlike its other values. If that stands for a missing value, name it in "nullif".
--> Rows with nothing in any field are read as NULLs, as in s3://lake/seems.csv. "ignoreblanklines":true leaves them out.
