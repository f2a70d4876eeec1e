--# text stock.csv
--| id,item,price
--| 1,nail,0.055
--| two,bolt,1
--| 3,"screw, long",2
--| ,nut,3
--| 5,pin
--| 6,hook,4
CREATE TABLE stock (id NUMBER NOT NULL, item VARCHAR2(6), price NUMBER(4,2));
--> Table created.

-- A load that passes its reject limit loads nothing, and its bad rows can still be seen.
EXEC DBMS_CLOUD.COPY_DATA('stock', NULL, 's3://lake/stock.csv', format => '{"type":"csv","skipheaders":1,"rejectlimit":3}');
--> ORA-20003: reject limit of 3 reached at s3://lake/stock.csv, line 6, column PRICE: the row has 2 of its 3 fields; "ignoremissingcolumns":true reads missing fields as NULL
--> Mend the rows, or raise "rejectlimit". Rows rejected: 4. SELECT * FROM COPY$1_BAD shows them.
--> at: DBMS_CLOUD.COPY_DATA('stock', NULL, 's3://lake/stock.csv', format => '{"type":"csv","skipheaders":1,"rejectlimit":3}')
SELECT COUNT(*) FROM stock;
--> COUNT(*)
--> 0
SELECT line, record FROM copy$1_bad;
--> LINE | RECORD
--> 3 | two,bolt,1
--> 4 | 3,"screw, long",2
--> 5 | ,nut,3
--> 6 | 5,pin

--# notes
EXEC DBMS_CLOUD.COPY_DATA('stock', NULL, 's3://lake/stock.csv', format => '{"type":"csv","skipheaders":1,"rejectlimit":4}');
--> PL/SQL procedure successfully completed.
--> Rows loaded into STOCK: 2. Rows rejected: 4. SELECT * FROM COPY$2_BAD shows them.
ROLLBACK;
--> Rollback complete.
SELECT * FROM stock ORDER BY id;
--> ID | ITEM | PRICE
--> 1 | nail | 0.06
--> 6 | hook | 4
SELECT line, column_name, reason FROM copy$2_bad;
--> LINE | COLUMN_NAME | REASON
--> 3 | ID | "two" is not a NUMBER
--> 4 | ITEM | "screw, long" is too long for VARCHAR2(6); "truncatecol":true cuts it
--> 5 | ID | there is no value, and the column is NOT NULL
--> 6 | PRICE | the row has 2 of its 3 fields; "ignoremissingcolumns":true reads missing fields as NULL

EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('raw_stock', NULL, 's3://lake/stock.csv', 'id NUMBER, item VARCHAR2(6), price NUMBER', format => '{"type":"csv","skipheaders":1}');
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('raw_stock', rowcount => 1);
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('raw_stock', rowcount => 2);
--> ORA-20003: reject limit of 0 reached at s3://lake/stock.csv, line 3, column ID: "two" is not a NUMBER
--> Mend the rows, or raise "rejectlimit". Rows rejected: 1. SELECT * FROM VALIDATE$4_BAD shows them.
--> at: DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('raw_stock', rowcount => 2)
--# notes
EXEC DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('raw_stock', stop_on_error => FALSE, operation_id => :id);
--> PL/SQL procedure successfully completed.
--> Valid rows in RAW_STOCK: 4. Rows rejected: 2. SELECT * FROM VALIDATE$5_BAD shows them.
SELECT record FROM validate$5_log WHERE :id = 5;
--> RECORD
--> s3://lake/stock.csv, line 3, column ID: "two" is not a NUMBER
--> s3://lake/stock.csv, line 6, column PRICE: the row has 2 of its 3 fields; "ignoremissingcolumns":true reads missing fields as NULL
--> Completed. Rows: 4. Rejected: 2.
SELECT id, type, status, table_name, rows_loaded, rows_rejected, badfile_table FROM user_load_operations ORDER BY id;
--> ID | TYPE | STATUS | TABLE_NAME | ROWS_LOADED | ROWS_REJECTED | BADFILE_TABLE
--> 1 | COPY | FAILED | STOCK | NULL | 4 | COPY$1_BAD
--> 2 | COPY | COMPLETED | STOCK | 2 | 4 | COPY$2_BAD
--> 3 | VALIDATE | COMPLETED | RAW_STOCK | 1 | 0 | VALIDATE$3_BAD
--> 4 | VALIDATE | FAILED | RAW_STOCK | NULL | 1 | VALIDATE$4_BAD
--> 5 | VALIDATE | COMPLETED | RAW_STOCK | 4 | 2 | VALIDATE$5_BAD

EXEC DBMS_CLOUD.DELETE_OPERATION(1);
--> PL/SQL procedure successfully completed.
EXEC DBMS_CLOUD.DELETE_OPERATION(1);
--> ORA-20027: there is no operation 1
--> USER_LOAD_OPERATIONS lists them.
--> at: 1
EXEC DBMS_CLOUD.DELETE_ALL_OPERATIONS('validate');
--> PL/SQL procedure successfully completed.
SELECT id FROM user_load_operations;
--> ID
--> 2
EXEC DBMS_CLOUD.COPY_DATA('raw_stock', NULL, 's3://lake/stock.csv');
--> ORA-30657: RAW_STOCK is not a table that rows can be loaded into
--> at: 'raw_stock'

-- JSON whose keys name none of the columns is refused, and not loaded as NULLs.
--# text keys/orders.json
--| {"orderId": 1, "total": 5}
CREATE TABLE unkeyed (order_id NUMBER);
--> Table created.

EXEC DBMS_CLOUD.COPY_DATA('unkeyed', NULL, 's3://lake/keys/orders.json', format => '{"type":"json"}');
--> ORA-00904: every column would be NULL: the first records have no key named ORDER_ID, and their first is orderId
--> Name the columns as the keys are named, or give each a path in "columnpath". The path "$" is the whole record.
--> at: DBMS_CLOUD.COPY_DATA('unkeyed', NULL, 's3://lake/keys/orders.json', format => '{"type":"json"}')

--# notes
EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('half_keyed', NULL, 's3://lake/keys/orders.json', format => '{"type":"json"}', column_list => 'order_id NUMBER, total NUMBER');
--> PL/SQL procedure successfully completed.
--> A column is NULL where its key is missing: the first records have no key named ORDER_ID.
