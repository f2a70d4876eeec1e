-- Ways of writing a query that call for a plan or a kernel of their own, over the events and TPC-H's tables.

-- name: value_bands
SELECT b.lo, COUNT(*) FROM events e JOIN (SELECT s_suppkey*50-50 lo, s_suppkey*50 hi FROM supplier WHERE s_suppkey<=200) b ON
  e.cart_value >= b.lo AND e.cart_value < b.hi GROUP BY b.lo;

-- name: in_transit
SELECT c.d, COUNT(*) FROM (SELECT DISTINCT o_orderdate d FROM orders WHERE o_orderdate < DATE '1992-06-01') c JOIN lineitem l ON
  l.l_shipdate <= c.d AND l.l_receiptdate > c.d GROUP BY c.d;

-- name: either_key
SELECT COUNT(*) FROM orders o JOIN (SELECT c_custkey k FROM customer WHERE c_acctbal > 9990) c ON o.o_custkey = c.k OR o.o_orderkey =
  c.k;

-- name: either_key_outer
SELECT COUNT(*), COUNT(k) FROM orders o LEFT JOIN (SELECT c_custkey k FROM customer WHERE c_acctbal > 9990) c ON o.o_custkey = c.k OR
  o.o_orderkey = c.k;

-- name: near_balances
SELECT COUNT(*) FROM (SELECT c_acctbal b FROM customer WHERE c_nationkey < 3) c JOIN supplier s ON ABS(c.b - s_acctbal) < 0.5;

-- name: by_prefix
SELECT COUNT(*) FROM customer c JOIN (SELECT DISTINCT SUBSTR(s_phone, 1, 5) p FROM supplier) s ON c_phone LIKE p || '%';

-- name: wildcard_key
SELECT COUNT(*) FROM lineitem l JOIN (SELECT NULLIF(s_suppkey, 7) k FROM supplier WHERE s_suppkey < 100) s ON l_suppkey = k OR k IS
  NULL;

-- name: nulls_match
SELECT COUNT(*) FROM events e JOIN (SELECT DISTINCT campaign_id c FROM events WHERE id < 3000) d ON e.campaign_id = d.c OR
  (e.campaign_id IS NULL AND d.c IS NULL);

-- name: rates_in_force
SELECT r.currency, COUNT(*) FROM events e JOIN (SELECT currency, event_timestamp f, LEAD(event_timestamp) OVER (PARTITION BY currency
  ORDER BY event_timestamp) t FROM events WHERE id < 1000) r ON e.currency = r.currency AND e.event_timestamp >= r.f AND
  e.event_timestamp < r.t GROUP BY r.currency;

-- name: unlisted_pairs
SELECT COUNT(*) FROM partsupp WHERE (ps_partkey, ps_suppkey) NOT IN (SELECT l_partkey, l_suppkey FROM lineitem WHERE l_quantity < 3);
-- name: unlisted_pairs in DuckDB
SELECT COUNT(*) FROM partsupp WHERE NOT EXISTS (SELECT 1 FROM lineitem WHERE l_quantity < 3 AND l_partkey = ps_partkey AND l_suppkey =
  ps_suppkey);

-- name: previous_order
SELECT COUNT((SELECT MAX(x.o_orderdate) FROM orders x WHERE x.o_custkey = o.o_custkey AND x.o_orderdate < o.o_orderdate)) FROM orders o;

-- name: some_zips
SELECT DISTINCT zip_code FROM events FETCH FIRST 10 ROWS ONLY;

-- name: monthly_pivot
SELECT channel, SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp) = 1 AND currency = 'USD' THEN transaction_amount ELSE 0 END), SUM(CASE
  WHEN EXTRACT(MONTH FROM event_timestamp) = 1 AND currency = 'EUR' THEN transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH
  FROM event_timestamp) = 2 AND currency = 'USD' THEN transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp)
  = 2 AND currency = 'EUR' THEN transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp) = 3 AND currency =
  'USD' THEN transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp) = 3 AND currency = 'EUR' THEN
  transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp) = 4 AND currency = 'USD' THEN transaction_amount
  ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp) = 4 AND currency = 'EUR' THEN transaction_amount ELSE 0 END), SUM(CASE
  WHEN EXTRACT(MONTH FROM event_timestamp) = 5 AND currency = 'USD' THEN transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH
  FROM event_timestamp) = 5 AND currency = 'EUR' THEN transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp)
  = 6 AND currency = 'USD' THEN transaction_amount ELSE 0 END), SUM(CASE WHEN EXTRACT(MONTH FROM event_timestamp) = 6 AND currency =
  'EUR' THEN transaction_amount ELSE 0 END) FROM events GROUP BY channel;

-- name: hundreds
SELECT ROUND(cart_value, -2) b, COUNT(*) FROM events WHERE MOD(cart_value, 50) <> 0 GROUP BY ROUND(cart_value, -2);

-- name: unit_prices
SELECT MIN(l_extendedprice / l_quantity), MAX(l_extendedprice / l_quantity), ROUND(AVG(l_extendedprice / l_quantity),2) FROM lineitem;

-- name: slowest_clicks
SELECT id FROM events WHERE click_count > 0 ORDER BY time_on_site_seconds / click_count DESC, id FETCH FIRST 20 ROWS ONLY;

-- name: commonest_ratios
SELECT page_views / click_count r, COUNT(*) FROM events WHERE click_count > 0 GROUP BY page_views / click_count ORDER BY 2 DESC, 1 FETCH
  FIRST 3 ROWS ONLY;

-- name: daily_shares
SELECT MAX(r) FROM (SELECT RATIO_TO_REPORT(o_totalprice) OVER (PARTITION BY o_orderdate) r FROM orders) x;
-- name: daily_shares in DuckDB
SELECT MAX(r) FROM (SELECT o_totalprice / SUM(o_totalprice) OVER (PARTITION BY o_orderdate) r FROM orders) x;

-- name: net_of_tax
SELECT l_shipmode, SUM(l_extendedprice / 1.07), AVG(l_quantity / 12) FROM lineitem GROUP BY l_shipmode;

-- name: standard_scores
SELECT COUNT(*) FROM (SELECT (o_totalprice - AVG(o_totalprice) OVER (PARTITION BY o_clerk)) / STDDEV_SAMP(o_totalprice) OVER (PARTITION
  BY o_clerk) z FROM orders) x WHERE ABS(z) > 2;

-- name: mean_deviation
SELECT SUM(ABS(l_extendedprice - a)) FROM lineitem, (SELECT AVG(l_extendedprice) a FROM lineitem) x;

-- name: ten_labels
SELECT COUNT(*) FROM (SELECT channel, currency, browser, device_type, city_raw, state_raw, utm_source, loyalty_tier, interaction_type,
  data_source, COUNT(*) c FROM events GROUP BY channel, currency, browser, device_type, city_raw, state_raw, utm_source, loyalty_tier,
  interaction_type, data_source) x WHERE c > 1;

-- name: usual_customer
SELECT channel, STATS_MODE(customer_id) FROM events GROUP BY channel;
-- name: usual_customer in DuckDB
SELECT channel, mode(customer_id) FROM events GROUP BY channel;

-- name: moving_spread
SELECT ROUND(MAX(s),4) FROM (SELECT STDDEV_SAMP(time_on_site_seconds) OVER (PARTITION BY channel ORDER BY id ROWS 30 PRECEDING) s FROM
  events) x;

-- name: middle_comment
SELECT l_shipmode, MEDIAN(l_receiptdate - l_shipdate), PERCENTILE_DISC(0.9) WITHIN GROUP (ORDER BY l_comment) FROM lineitem GROUP BY
  l_shipmode;

-- name: roughly_distinct
SELECT APPROX_COUNT_DISTINCT(email_raw) * 0, APPROX_COUNT_DISTINCT(session_id) * 0 FROM events;
