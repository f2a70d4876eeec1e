-- More questions, written before any of them was timed. When they have been tuned to, move them to
-- questions.sql and write others.

-- name: weekly_buyers
SELECT TRUNC(event_timestamp, 'IW'), COUNT(DISTINCT customer_id) FROM events
WHERE interaction_type = 'purchase' GROUP BY TRUNC(event_timestamp, 'IW');
-- name: weekly_buyers in DuckDB
SELECT date_trunc('week', event_timestamp), COUNT(DISTINCT customer_id) FROM events
WHERE interaction_type = 'purchase' GROUP BY 1;

-- name: month_labels
SELECT TO_CHAR(event_timestamp, 'YYYY-MM'), currency, AVG(cart_value) FROM events
GROUP BY TO_CHAR(event_timestamp, 'YYYY-MM'), currency;
-- name: month_labels in DuckDB
SELECT strftime(event_timestamp, '%Y-%m'), currency, AVG(cart_value) FROM events GROUP BY 1, 2;

-- name: moving_average
SELECT d, AVG(revenue) OVER (ORDER BY d ROWS BETWEEN 6 PRECEDING AND CURRENT ROW)
FROM (SELECT TRUNC(event_timestamp) d, SUM(transaction_amount) revenue FROM events GROUP BY TRUNC(event_timestamp)) days;
-- name: moving_average in DuckDB
SELECT d, AVG(revenue) OVER (ORDER BY d ROWS BETWEEN 6 PRECEDING AND CURRENT ROW)
FROM (SELECT date_trunc('day', event_timestamp) d, SUM(transaction_amount) revenue FROM events GROUP BY 1) days;

-- name: area_codes
SELECT SUBSTR(phone_raw, 3, 3), COUNT(*), MIN(phone_raw) FROM events GROUP BY SUBSTR(phone_raw, 3, 3);

-- name: valid_emails
SELECT data_source, COUNT(*) FROM events WHERE REGEXP_LIKE(email_raw, '^[a-z]+[0-9]{6}@(gmail|icloud)\.com$') GROUP BY data_source;
-- name: valid_emails in DuckDB
SELECT data_source, COUNT(*) FROM events WHERE regexp_matches(email_raw, '^[a-z]+[0-9]{6}@(gmail|icloud)\.com$') GROUP BY data_source;

-- name: user_numbers
SELECT SUM(TO_NUMBER(REGEXP_SUBSTR(email_raw, '[0-9]+'))) FROM events WHERE channel = 'web';
-- name: user_numbers in DuckDB
SELECT SUM(regexp_extract(email_raw, '[0-9]+')::BIGINT) FROM events WHERE channel = 'web';

-- name: addresses
SELECT COUNT(DISTINCT UPPER(REPLACE(city_raw, ' ', '')) || '/' || zip_code), MAX(LENGTH(ip_address)) FROM events;

-- name: any_of_three
SELECT COUNT(*) FROM events WHERE ip_address LIKE '10.%' OR raw_user_agent LIKE '%/12_ (Linux)' OR event_id LIKE '%00ff%';

-- name: best_in_category
SELECT product_category, product_id, n FROM (
  SELECT product_category, product_id, COUNT(*) n, RANK() OVER (PARTITION BY product_category ORDER BY COUNT(*) DESC) place
  FROM events WHERE product_id IS NOT NULL GROUP BY product_category, product_id) ranked
WHERE place <= 3;

-- name: share_of_spend
SELECT COUNT(*) FROM (SELECT points_earned p, SUM(points_earned) OVER (PARTITION BY product_id) total FROM events) e WHERE 2 * p > total;

-- name: first_touch
SELECT source, COUNT(*) FROM (
  SELECT FIRST_VALUE(utm_source) OVER (PARTITION BY email_raw ORDER BY event_timestamp, id) source
  FROM events WHERE campaign_id IS NOT NULL) e
GROUP BY source;

-- name: cohorts
WITH firsts AS (SELECT customer_id, MIN(event_timestamp) first_seen FROM events GROUP BY customer_id)
SELECT EXTRACT(MONTH FROM f.first_seen), EXTRACT(YEAR FROM e.event_timestamp), COUNT(DISTINCT e.customer_id), SUM(e.points_earned)
FROM events e JOIN firsts f ON f.customer_id = e.customer_id
GROUP BY EXTRACT(MONTH FROM f.first_seen), EXTRACT(YEAR FROM e.event_timestamp);

-- name: zip_medians
SELECT MIN(m), MAX(m), COUNT(*) FROM (SELECT MEDIAN(cart_value) m FROM events GROUP BY zip_code) z;

-- name: never_sold
SELECT COUNT(*) FROM (
  SELECT product_id FROM events WHERE interaction_type = 'abandoned_cart'
  EXCEPT SELECT product_id FROM events WHERE interaction_type = 'purchase') p;

-- name: shared_addresses
SELECT COUNT(*) FROM events WHERE channel = 'web' AND ip_address IN (SELECT ip_address FROM events WHERE channel = 'mobile_app');

-- name: recovered_carts
SELECT COUNT(*), COUNT(p.id) FROM (SELECT * FROM events WHERE interaction_type = 'abandoned_cart') a
LEFT JOIN (SELECT * FROM events WHERE interaction_type = 'purchase') p
  ON p.customer_id = a.customer_id AND p.product_id = a.product_id AND p.event_timestamp > a.event_timestamp;

-- name: distinct_rows
SELECT COUNT(*) FROM (SELECT DISTINCT customer_id, zip_code, channel, page_views FROM events) e;

-- name: campaign_cube
SELECT utm_source, utm_medium, loyalty_tier, COUNT(*), MAX(transaction_amount), VAR_POP(page_views) FROM events
WHERE campaign_id IS NOT NULL GROUP BY CUBE (utm_source, utm_medium, loyalty_tier);

-- name: one_hour
SELECT id, event_id, email_raw, raw_user_agent, interaction_payload FROM events
WHERE event_timestamp BETWEEN TIMESTAMP '2025-03-14 09:00:00' AND TIMESTAMP '2025-03-14 10:00:00' ORDER BY event_timestamp;

-- name: middle_of_sort
SELECT id, zip_code, time_on_site_seconds FROM events
ORDER BY channel, time_on_site_seconds DESC, zip_code, id OFFSET 1200000 ROWS FETCH FIRST 20 ROWS ONLY;
