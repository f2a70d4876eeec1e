-- Questions that were written before any of them was timed, and that nothing has been tuned to.
-- Once something has, move them to questions.sql and write others.

-- name: quarterly
SELECT TRUNC(event_timestamp, 'Q'), loyalty_tier, COUNT(*), SUM(points_redeemed) FROM events GROUP BY TRUNC(event_timestamp, 'Q'), loyalty_tier;
-- name: quarterly in DuckDB
SELECT date_trunc('quarter', event_timestamp), loyalty_tier, COUNT(*), SUM(points_redeemed) FROM events GROUP BY 1, 2;

-- name: busiest_hours
SELECT TRUNC(event_timestamp, 'HH24') h, COUNT(*) n FROM events GROUP BY TRUNC(event_timestamp, 'HH24') ORDER BY n DESC, h FETCH FIRST 10 ROWS ONLY;
-- name: busiest_hours in DuckDB
SELECT date_trunc('hour', event_timestamp) h, COUNT(*) n FROM events GROUP BY 1 ORDER BY n DESC, h LIMIT 10;

-- name: december_days
SELECT EXTRACT(DAY FROM event_timestamp), browser, AVG(cart_value) FROM events
WHERE event_timestamp >= DATE '2025-12-01' GROUP BY EXTRACT(DAY FROM event_timestamp), browser;

-- name: night_support
SELECT issue_category, COUNT(*), AVG(satisfaction_score) FROM events
WHERE interaction_type = 'support' AND EXTRACT(HOUR FROM event_timestamp) NOT BETWEEN 6 AND 21 GROUP BY issue_category;

-- name: tidy_cities
SELECT CASE UPPER(city_raw) WHEN 'NYC' THEN 'NEW YORK' WHEN 'LA' THEN 'LOS ANGELES' ELSE UPPER(city_raw) END city, SUM(transaction_amount)
FROM events GROUP BY CASE UPPER(city_raw) WHEN 'NYC' THEN 'NEW YORK' WHEN 'LA' THEN 'LOS ANGELES' ELSE UPPER(city_raw) END;

-- name: name_lengths
SELECT INSTR(email_raw, '@') - 1, COUNT(*), MAX(LOWER(TRIM(email_raw))) FROM events GROUP BY INSTR(email_raw, '@') - 1;

-- name: pretty_phones
SELECT channel, MIN('(' || SUBSTR(phone_raw, 3, 3) || ') ' || SUBSTR(phone_raw, 6, 3) || '-' || SUBSTR(phone_raw, 9)) FROM events GROUP BY channel;

-- name: product_numbers
SELECT product_category, MAX(CAST(REPLACE(product_id, 'PRD', '') AS INTEGER)) FROM events GROUP BY product_category;

-- name: private_networks
SELECT device_type, COUNT(*) FROM events WHERE ip_address LIKE '192.168.%' OR ip_address LIKE '172.1_.%' GROUP BY device_type;

-- name: payload_search
SELECT COUNT(*), SUM(points_earned) FROM events WHERE interaction_payload LIKE '%dead%' AND email_raw NOT LIKE '%hotmail%';

-- name: odd_phones
SELECT COUNT(*) FROM events WHERE NOT REGEXP_LIKE(phone_raw, '^\+1[2-9][0-8][0-9][2-9][0-9]{6}$');
-- name: odd_phones in DuckDB
SELECT COUNT(*) FROM events WHERE NOT regexp_matches(phone_raw, '^\+1[2-9][0-8][0-9][2-9][0-9]{6}$');

-- name: agent_versions
SELECT REGEXP_SUBSTR(raw_user_agent, '/([0-9]+)', 1, 1, NULL, 1), COUNT(*) FROM events
GROUP BY REGEXP_SUBSTR(raw_user_agent, '/([0-9]+)', 1, 1, NULL, 1);
-- name: agent_versions in DuckDB
SELECT regexp_extract(raw_user_agent, '/([0-9]+)', 1), COUNT(*) FROM events GROUP BY 1;

-- name: unique_phones
SELECT COUNT(*), COUNT(DISTINCT phone_raw) FROM events;

-- name: unique_fingerprints
SELECT data_source, COUNT(DISTINCT session_fingerprint) FROM events GROUP BY data_source;

-- name: campaign_reach
SELECT campaign_id, COUNT(DISTINCT customer_id), COUNT(DISTINCT zip_code) FROM events WHERE campaign_id IS NOT NULL GROUP BY campaign_id;

-- name: next_step
SELECT interaction_type, following_type, COUNT(*) FROM (
  SELECT interaction_type, LEAD(interaction_type) OVER (PARTITION BY customer_id ORDER BY id) following_type FROM events) e
GROUP BY interaction_type, following_type;

-- name: first_purchases
SELECT product_category, COUNT(*) FROM (
  SELECT product_category, ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY event_timestamp, id) place FROM events
  WHERE interaction_type = 'purchase') e
WHERE place = 1 GROUP BY product_category;

-- name: points_balance
SELECT MIN(balance), MAX(balance) FROM (
  SELECT SUM(points_earned - points_redeemed) OVER (PARTITION BY customer_id ORDER BY event_timestamp, id) balance FROM events) e;

-- name: monthly_change
SELECT m, channel, revenue - LAG(revenue) OVER (PARTITION BY channel ORDER BY m) FROM (
  SELECT TRUNC(event_timestamp, 'MM') m, channel, SUM(points_earned) revenue FROM events GROUP BY TRUNC(event_timestamp, 'MM'), channel) r;
-- name: monthly_change in DuckDB
SELECT m, channel, revenue - LAG(revenue) OVER (PARTITION BY channel ORDER BY m) FROM (
  SELECT date_trunc('month', event_timestamp) m, channel, SUM(points_earned) revenue FROM events GROUP BY 1, 2) r;

-- name: median_visit
SELECT device_type, browser, MEDIAN(time_on_site_seconds) FROM events WHERE page_views > 0 GROUP BY device_type, browser;

-- name: median_cart
SELECT MEDIAN(cart_value), PERCENTILE_DISC(0.99) WITHIN GROUP (ORDER BY cart_value) FROM events;

-- name: customer_medians
SELECT COUNT(*) FROM (SELECT MEDIAN(transaction_amount) m FROM events WHERE transaction_amount > 0 GROUP BY customer_id) c WHERE m > 200;

-- name: by_phone_order
SELECT phone_raw, id, currency FROM events ORDER BY phone_raw DESC, id OFFSET 1500000 ROWS FETCH FIRST 10 ROWS ONLY;

-- name: ledger_order
SELECT customer_id, event_timestamp, transaction_amount FROM events
ORDER BY currency, transaction_amount DESC, event_timestamp, id OFFSET 2000000 ROWS FETCH FIRST 10 ROWS ONLY;

-- name: biggest_carts
SELECT id, event_id, session_id, email_raw, product_id, cart_value, raw_user_agent, ip_address, interaction_payload FROM events
WHERE cart_value IS NOT NULL ORDER BY cart_value DESC, id FETCH FIRST 25 ROWS ONLY;

-- name: latest_complaints
SELECT id, event_timestamp, support_ticket_id, email_raw, phone_raw, session_fingerprint FROM events
WHERE satisfaction_score = 1 ORDER BY event_timestamp DESC, id FETCH FIRST 200 ROWS ONLY;

-- name: lapsed
SELECT COUNT(DISTINCT customer_id) FROM events e WHERE event_timestamp < DATE '2025-01-01'
AND NOT EXISTS (SELECT 1 FROM events x WHERE x.customer_id = e.customer_id AND x.event_timestamp >= DATE '2025-01-01');

-- name: unpromoted
SELECT product_category, COUNT(*) FROM events WHERE interaction_type = 'purchase'
AND product_id NOT IN (SELECT product_id FROM events WHERE utm_source = 'email' AND product_id IS NOT NULL) GROUP BY product_category;

-- name: never_logged_in
SELECT COUNT(*) FROM (SELECT email_raw FROM events WHERE interaction_type = 'purchase') p
LEFT JOIN (SELECT email_raw FROM events WHERE interaction_type = 'login') l ON l.email_raw = p.email_raw WHERE l.email_raw IS NULL;

-- name: by_row_id
SELECT id, event_id, email_raw, transaction_amount, raw_user_agent FROM events WHERE row_id = 2013377;

-- name: by_ticket
SELECT id, event_timestamp, issue_category FROM events WHERE support_ticket_id = 'TKT41234';

-- name: one_history
SELECT id, event_timestamp, interaction_type, product_id, transaction_amount FROM events WHERE customer_id = 4321 ORDER BY event_timestamp;

-- name: conversion
SELECT utm_source, utm_medium, ROUND(100 * SUM(CASE WHEN interaction_type = 'purchase' THEN 1 ELSE 0 END) / COUNT(*), 2), AVG(bounce_rate)
FROM events GROUP BY utm_source, utm_medium;

-- name: top_zips
SELECT zip_code, COUNT(*) n, SUM(points_earned) points FROM events GROUP BY zip_code HAVING COUNT(*) > 30
ORDER BY points DESC, zip_code FETCH FIRST 15 ROWS ONLY;

-- name: big_spenders
WITH spend AS (SELECT customer_id, SUM(points_earned) points FROM events GROUP BY customer_id)
SELECT channel, COUNT(*), AVG(cart_value) FROM events JOIN spend USING (customer_id) WHERE points BETWEEN 5000 AND 500000 GROUP BY channel;

-- name: quality_report
SELECT data_source, data_quality_flag, COUNT(*), COUNT(product_id), COUNT(campaign_id), MIN(event_timestamp), MAX(transaction_amount)
FROM events GROUP BY ROLLUP (data_source, data_quality_flag);
