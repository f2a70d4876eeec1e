-- PIVOT and UNPIVOT.
CREATE TABLE sales AS SELECT * FROM (VALUES
  ('north', 'tea', 1, 10), ('north', 'tea', 2, 20), ('north', 'jam', 1, 5), ('south', 'jam', 2, 7), ('south', NULL, 2, 1)
) v (shop, item, quarter, amount);
--> Table created.

-- Every column that the clause does not name is a key.
SELECT * FROM sales PIVOT (SUM(amount) FOR item IN ('tea', 'jam' AS jam, NULL AS unknown)) ORDER BY shop, quarter;
--> SHOP | QUARTER | 'tea' | JAM | UNKNOWN
--> north | 1 | 10 | 5 | NULL
--> north | 2 | 20 | NULL | NULL
--> south | 2 | NULL | 7 | 1
SELECT * FROM (SELECT shop, quarter, amount FROM sales) PIVOT (SUM(amount) total, COUNT(*) n FOR quarter IN (1, 2 q2)) p WHERE p.q2_n > 0 ORDER BY 1;
--> SHOP | 1_TOTAL | 1_N | Q2_TOTAL | Q2_N
--> north | 15 | 2 | 20 | 1
--> south | NULL | 0 | 8 | 2
SELECT * FROM (SELECT item, quarter, amount FROM sales) PIVOT (MAX(amount) FOR (item, quarter) IN (('tea', 1), ('jam', 2) late_jam));
--> 'tea'_1 | LATE_JAM
--> 10 | 7
SELECT * FROM sales PIVOT (MAX(item) KEEP (DENSE_RANK LAST ORDER BY amount) FOR quarter IN (1 q1, 2 q2)) ORDER BY shop;
--> SHOP | Q1 | Q2
--> north | tea | tea
--> south | NULL | jam
SELECT * FROM sales PIVOT (SUM(amount), COUNT(*) FOR quarter IN (1));
--> ORA-00918: 1: column ambiguously defined
--> Give each aggregate and each value an alias of its own.
--> at: COUNT(*)
SELECT * FROM sales PIVOT (SUM(amount) FOR quarter IN (SELECT quarter FROM sales));
--> ORA-03001: unimplemented feature: PIVOT over values that are not listed
--> List the values: FOR column IN ('a', 'b').
--> at: (

CREATE TABLE wide AS SELECT * FROM (SELECT shop, quarter, amount FROM sales) PIVOT (SUM(amount) total, COUNT(*) n FOR quarter IN (1 q1, 2 q2));
--> Table created.
SELECT shop, quarter, total FROM wide UNPIVOT (total FOR quarter IN (q1_total, q2_total)) ORDER BY 1, 2;
--> SHOP | QUARTER | TOTAL
--> north | Q1_TOTAL | 15
--> north | Q2_TOTAL | 20
--> south | Q2_TOTAL | 8
SELECT shop, quarter, total FROM wide UNPIVOT INCLUDE NULLS (total FOR quarter IN (q1_total AS 1, q2_total AS 2)) ORDER BY 1, 2;
--> SHOP | QUARTER | TOTAL
--> north | 1 | 15
--> north | 2 | 20
--> south | 1 | NULL
--> south | 2 | 8
-- With several values, a row goes only if all are NULL.
SELECT * FROM wide UNPIVOT ((total, n) FOR quarter IN ((q1_total, q1_n), (q2_total, q2_n) AS 'second')) ORDER BY 1, 2;
--> SHOP | QUARTER | TOTAL | N
--> north | Q1_TOTAL_Q1_N | 15 | 2
--> north | second | 20 | 1
--> south | Q1_TOTAL_Q1_N | NULL | 0
--> south | second | 8 | 2
SELECT * FROM wide UNPIVOT (v FOR k IN (q1_n, shop));
--> ORA-01790: expression must have same datatype as corresponding expression: CHAR is not NUMBER
--> Convert one of them with CAST or TO_CHAR.
--> at: shop
