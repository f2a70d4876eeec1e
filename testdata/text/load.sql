--# text stock.csv
--| id,item,price
--| 1,nail,0.055
--| two,bolt,1
--| 3,"screw, long",2
--| ,nut,3
--| 5,pin
--| 6,hook,4
CREATE TABLE stock (id NUMBER NOT NULL, item VARCHAR2(6), price NUMBER(4,2));

-- A load that passes its reject limit loads nothing, and its bad rows can still be seen.
EXEC DBMS_CLOUD.COPY_DATA('stock', NULL, 's3://lake/stock.csv', format => '{"type":"csv","skipheaders":1,"rejectlimit":3}');
SELECT COUNT(*) FROM stock;
SELECT line, record FROM copy$1_bad;

--# notes
EXEC DBMS_CLOUD.COPY_DATA('stock', NULL, 's3://lake/stock.csv', format => '{"type":"csv","skipheaders":1,"rejectlimit":4}');
ROLLBACK;
SELECT * FROM stock ORDER BY id;
SELECT line, column_name, reason FROM copy$2_bad;

EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('raw_stock', NULL, 's3://lake/stock.csv', 'id NUMBER, item VARCHAR2(6), price NUMBER', format => '{"type":"csv","skipheaders":1}');
EXEC DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('raw_stock', rowcount => 1);
EXEC DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('raw_stock', rowcount => 2);
--# notes
EXEC DBMS_CLOUD.VALIDATE_EXTERNAL_TABLE('raw_stock', stop_on_error => FALSE, operation_id => :id);
SELECT record FROM validate$5_log WHERE :id = 5;
SELECT id, type, status, table_name, rows_loaded, rows_rejected, badfile_table FROM user_load_operations ORDER BY id;

EXEC DBMS_CLOUD.DELETE_OPERATION(1);
EXEC DBMS_CLOUD.DELETE_OPERATION(1);
EXEC DBMS_CLOUD.DELETE_ALL_OPERATIONS('validate');
SELECT id FROM user_load_operations;
EXEC DBMS_CLOUD.COPY_DATA('raw_stock', NULL, 's3://lake/stock.csv');
