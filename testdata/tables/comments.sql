CREATE TABLE t (id NUMBER, comment VARCHAR2(10), gone DATE);
--> Table created.
CREATE VIEW v AS SELECT id FROM t;
--> View created.
COMMENT ON TABLE t IS 'One row for each order';
--> Comment created.
COMMENT ON COLUMN t.id IS 'The shop''s own number';
--> Comment created.
COMMENT ON COLUMN anyone.t.comment IS 'Free text';
--> Comment created.
COMMENT ON COLUMN t.gone IS 'Soon dropped';
--> Comment created.
COMMENT ON TABLE v IS 'Only the numbers';
--> Comment created.
COMMENT ON COLUMN t.idd IS 'x';
--> ORA-00904: table T has no column IDD
--> Did you mean ID?
--> at: idd
COMMENT ON TABLE nope IS 'x';
--> ORA-00942: table or view NOPE does not exist
--> at: nope
ALTER TABLE t RENAME COLUMN id TO order_id;
--> Table altered.
ALTER TABLE t DROP COLUMN gone;
--> Table altered.
ALTER TABLE t ADD gone DATE;
--> Table altered.
RENAME t TO orders;
--> Table altered.
--# reopen
SELECT * FROM user_col_comments WHERE table_name = 'ORDERS' ORDER BY column_name;
--> TABLE_NAME | COLUMN_NAME | COMMENTS
--> ORDERS | COMMENT | Free text
--> ORDERS | GONE | NULL
--> ORDERS | ORDER_ID | The shop's own number
COMMENT ON TABLE v IS '';
--> Comment created.
SELECT * FROM user_tab_comments ORDER BY table_name;
--> TABLE_NAME | TABLE_TYPE | COMMENTS
--> ORDERS | TABLE | One row for each order
--> V | VIEW | NULL
