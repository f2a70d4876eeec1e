-- An analyst's questions about TPC-H's tables. The engine has been profiled on these.

-- name: order_gaps
SELECT AVG(gap) FROM (SELECT o_orderdate - LAG(o_orderdate) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) gap FROM orders) g;

-- name: best_customers
SELECT n_name, c_name, spent FROM (
  SELECT n_name, c_name, SUM(o_totalprice) spent, ROW_NUMBER() OVER (PARTITION BY n_name ORDER BY SUM(o_totalprice) DESC, c_name) place
  FROM orders JOIN customer ON c_custkey = o_custkey JOIN nation ON n_nationkey = c_nationkey GROUP BY n_name, c_name) ranked
WHERE place <= 3;

-- name: order_totals_agree
SELECT COUNT(*) FROM orders JOIN (
  SELECT l_orderkey, SUM(l_extendedprice * (1 - l_discount) * (1 + l_tax)) total FROM lineitem GROUP BY l_orderkey) l ON l_orderkey = o_orderkey
WHERE ABS(total - o_totalprice) > 0.1;

-- name: bought_together
SELECT a.l_shipmode, b.l_shipmode, COUNT(*) FROM lineitem a JOIN lineitem b ON a.l_orderkey = b.l_orderkey AND a.l_linenumber < b.l_linenumber
GROUP BY a.l_shipmode, b.l_shipmode;

-- name: brand_buyers
SELECT p_brand, COUNT(DISTINCT o_custkey) FROM lineitem JOIN orders ON o_orderkey = l_orderkey JOIN part ON p_partkey = l_partkey
WHERE p_size < 10 GROUP BY p_brand;

-- name: median_price
SELECT l_shipmode, MEDIAN(l_extendedprice) FROM lineitem GROUP BY l_shipmode;
-- name: median_price in DuckDB
SELECT l_shipmode, MEDIAN(l_extendedprice::DOUBLE) FROM lineitem GROUP BY l_shipmode;

-- name: pareto
SELECT COUNT(*) FROM (
  SELECT SUM(revenue) OVER (ORDER BY revenue DESC, l_partkey) so_far, SUM(revenue) OVER () total
  FROM (SELECT l_partkey, SUM(l_extendedprice) revenue FROM lineitem GROUP BY l_partkey) p) r
WHERE so_far <= 0.8 * total;

-- name: retention
WITH months AS (SELECT DISTINCT o_custkey, EXTRACT(YEAR FROM o_orderdate) * 12 + EXTRACT(MONTH FROM o_orderdate) m FROM orders)
SELECT a.m, COUNT(*), COUNT(b.m) FROM months a LEFT JOIN months b ON b.o_custkey = a.o_custkey AND b.m = a.m + 1 GROUP BY a.m;

-- name: duplicate_lines
SELECT COUNT(*) FROM (SELECT l_partkey, l_suppkey, l_shipdate FROM lineitem GROUP BY l_partkey, l_suppkey, l_shipdate HAVING COUNT(*) > 1) d;

-- name: supplier_parts
SELECT MAX(n) FROM (SELECT l_suppkey, COUNT(DISTINCT l_partkey) n FROM lineitem GROUP BY l_suppkey) s;

-- name: common_comments
SELECT l_comment, COUNT(*) n FROM lineitem GROUP BY l_comment ORDER BY n DESC, l_comment FETCH FIRST 10 ROWS ONLY;

-- name: last_order
SELECT COUNT(*), SUM(o_totalprice) FROM orders o WHERE o_orderdate = (SELECT MAX(o_orderdate) FROM orders x WHERE x.o_custkey = o.o_custkey);

-- name: line_shares
SELECT COUNT(*) FROM (SELECT l_quantity q, SUM(l_quantity) OVER (PARTITION BY l_orderkey) total FROM lineitem) l WHERE 2 * q > total;

-- name: rolling_quarter
SELECT MAX(n) FROM (
  SELECT COUNT(*) OVER (PARTITION BY o_custkey ORDER BY o_orderdate RANGE BETWEEN INTERVAL '90' DAY PRECEDING AND CURRENT ROW) n FROM orders) o;

-- name: record_highs
SELECT COUNT(*) FROM (
  SELECT o_totalprice p, MAX(o_totalprice) OVER (PARTITION BY o_clerk ORDER BY o_orderdate, o_orderkey) high FROM orders) o WHERE p = high;

-- name: customer_scores
SELECT r, f, COUNT(*) FROM (
  SELECT NTILE(5) OVER (ORDER BY MAX(o_orderdate), o_custkey) r, NTILE(5) OVER (ORDER BY COUNT(*), o_custkey) f FROM orders GROUP BY o_custkey) s
GROUP BY r, f;

-- name: price_percentile
SELECT COUNT(*) FROM (SELECT PERCENT_RANK() OVER (PARTITION BY o_orderpriority ORDER BY o_totalprice) p FROM orders) o WHERE p > 0.99;

-- name: cheapest_source
SELECT COUNT(*), SUM(l_quantity) FROM lineitem JOIN partsupp ON ps_partkey = l_partkey AND ps_suppkey = l_suppkey
WHERE ps_supplycost = (SELECT MIN(ps_supplycost) FROM partsupp x WHERE x.ps_partkey = l_partkey);

-- name: never_late
SELECT COUNT(*) FROM orders WHERE o_orderkey NOT IN (SELECT l_orderkey FROM lineitem WHERE l_receiptdate > l_commitdate);

-- name: changed_rows
SELECT COUNT(*) FROM (
  SELECT o_orderkey, o_custkey, o_totalprice, o_orderstatus, o_clerk FROM orders
  EXCEPT SELECT o_orderkey, o_custkey, o_totalprice, o_orderstatus, o_clerk FROM orders WHERE o_orderpriority <> '1-URGENT') c;

-- name: all_parties
SELECT COUNT(*) FROM (SELECT c_phone FROM customer UNION SELECT s_phone FROM supplier) p;

-- name: daily_by_mode
SELECT COUNT(*), MAX(s) FROM (
  SELECT l_shipdate, l_shipmode, l_returnflag, SUM(l_quantity) s, AVG(l_discount) FROM lineitem GROUP BY l_shipdate, l_shipmode, l_returnflag) d;

-- name: sales_sets
SELECT COUNT(*), SUM(s) FROM (
  SELECT SUM(o_totalprice) s FROM orders GROUP BY GROUPING SETS ((o_custkey), (o_clerk, o_orderstatus), (o_orderdate), ())) g;

-- name: open_orders
SELECT d, COUNT(*) FROM (SELECT DISTINCT o_orderdate d FROM orders WHERE o_orderdate < DATE '1992-03-01') days
JOIN lineitem ON d BETWEEN l_shipdate AND l_receiptdate GROUP BY d;

-- name: one_customer
SELECT o_orderkey, o_orderdate, p_name, l_quantity FROM orders JOIN lineitem ON l_orderkey = o_orderkey JOIN part ON p_partkey = l_partkey
WHERE o_custkey = 74050;

-- name: dearest_lines
SELECT * FROM lineitem ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber FETCH FIRST 50 ROWS ONLY;

-- name: sorted_copy
SELECT MAX(l_comment), SUM(l_quantity) FROM (
  SELECT l_comment, l_quantity FROM lineitem ORDER BY l_shipdate, l_partkey, l_orderkey, l_linenumber OFFSET 3000000 ROWS) l;

-- name: customer_profile
SELECT COUNT(*), MAX(span) FROM (
  SELECT o_custkey, MAX(o_orderdate) - MIN(o_orderdate) span, COUNT(DISTINCT o_clerk), MAX(o_comment), AVG(o_totalprice) a FROM orders
  GROUP BY o_custkey HAVING COUNT(DISTINCT o_clerk) > 5 AND MAX(o_comment) > 'a' AND AVG(o_totalprice) > 100000) c;
