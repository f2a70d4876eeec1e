-- JSON_TABLE, and the dot notation.
CREATE TABLE orders AS SELECT * FROM (VALUES
  (1, '{"buyer":{"Name":"Ada"},"lines":[{"sku":"tea","qty":2,"tags":["hot","dry"]},{"sku":"jam","qty":"many"}],"notes":["rush"]}'),
  (2, '{"buyer":{"Name":"Bo"},"lines":[]}'), (3, 'not JSON'), (4, NULL)
) v (id, doc);
--> Table created.

SELECT id, j.* FROM orders, JSON_TABLE(doc, '$.lines[*]' COLUMNS (
  n FOR ORDINALITY, sku VARCHAR2(5), qty NUMBER PATH '$.qty' DEFAULT -1 ON ERROR, tags VARCHAR2(30) FORMAT JSON, tagged NUMBER EXISTS PATH '$.tags')) j
ORDER BY id, n;
--> ID | N | SKU | QTY | TAGS | TAGGED
--> 1 | 1 | tea | 2 | ["hot","dry"] | 1
--> 1 | 2 | jam | -1 | NULL | 0
SELECT id, sku FROM orders LEFT JOIN JSON_TABLE(doc, '$.lines[*]' COLUMNS (sku DEFAULT '?' ON EMPTY)) ON 1 = 1 ORDER BY 1, 2;
--> ID | SKU
--> 1 | jam
--> 1 | tea
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
SELECT id, sku FROM orders OUTER APPLY JSON_TABLE(doc, '$.lines[*]' COLUMNS (sku)) ORDER BY 1, 2;
--> ID | SKU
--> 1 | jam
--> 1 | tea
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
SELECT id, sku FROM orders LEFT JOIN JSON_TABLE(doc, '$.lines[*]' COLUMNS (sku)) ON sku > 'k' ORDER BY 1, 2;
--> ID | SKU
--> 1 | tea
--> 2 | NULL
--> 3 | NULL
--> 4 | NULL
SELECT SUM(n) FROM JSON_TABLE('[1, 2, 3.5]', '$[*]' COLUMNS (n NUMBER PATH '$'));
--> SUM(N)
--> 6.5
SELECT sku FROM orders, JSON_TABLE(doc, '$.lines[*]' ERROR ON ERROR COLUMNS (sku));
--> ORA-40441: JSON syntax error

-- A nested path is an outer join to its parent, and siblings take turns.
SELECT j.* FROM orders, JSON_TABLE(doc, '$' COLUMNS (
  buyer PATH '$.buyer.Name',
  NESTED PATH '$.lines[*]' COLUMNS (sku, NESTED PATH '$.tags[*]' COLUMNS (tag PATH '$')),
  NESTED PATH '$.notes[*]' COLUMNS (note PATH '$'))) j
ORDER BY 1, 2, 3;
--> BUYER | SKU | TAG | NOTE
--> Ada | jam | NULL | NULL
--> Ada | tea | dry | NULL
--> Ada | tea | hot | NULL
--> Ada | NULL | NULL | rush
--> Bo | NULL | NULL | NULL

SELECT o.doc.buyer.Name, o.doc.buyer.name, o.doc.notes, o.doc.lines.sku FROM orders o WHERE id < 3 ORDER BY id;
--> NAME | NAME | NOTES | SKU
--> Ada | NULL | ["rush"] | ["tea","jam"]
--> Bo | NULL | NULL | NULL
