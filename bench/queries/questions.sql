-- An analyst's questions. The engine has been profiled on these.

-- name: monthly
SELECT EXTRACT(YEAR FROM event_timestamp) y, EXTRACT(MONTH FROM event_timestamp) m, COUNT(*), SUM(transaction_amount)
FROM events
GROUP BY EXTRACT(YEAR FROM event_timestamp), EXTRACT(MONTH FROM event_timestamp);

-- name: hourly
SELECT EXTRACT(HOUR FROM event_timestamp) h, channel, AVG(time_on_site_seconds)
FROM events
GROUP BY EXTRACT(HOUR FROM event_timestamp), channel;

-- name: date_range
SELECT currency, COUNT(*), SUM(transaction_amount)
FROM events WHERE event_timestamp >= TIMESTAMP '2024-11-01 00:00:00' AND event_timestamp < TIMESTAMP '2024-12-01 00:00:00'
GROUP BY currency;

-- name: clean_state
SELECT UPPER(TRIM(state_raw)) s, COUNT(*) FROM events GROUP BY UPPER(TRIM(state_raw));

-- name: domains
SELECT LOWER(SUBSTR(email_raw, INSTR(email_raw, '@') + 1)) d, COUNT(*)
FROM events
GROUP BY LOWER(SUBSTR(email_raw, INSTR(email_raw, '@') + 1));

-- name: like_suffix
SELECT COUNT(*) FROM events WHERE email_raw LIKE '%@gmail.com';

-- name: like_inside
SELECT channel, COUNT(*) FROM events WHERE session_fingerprint LIKE '%abc%' GROUP BY channel;

-- name: regexp
SELECT REGEXP_REPLACE(ip_address, '\.[0-9]+\.[0-9]+\.[0-9]+$', '') net, COUNT(*)
FROM events
GROUP BY REGEXP_REPLACE(ip_address, '\.[0-9]+\.[0-9]+\.[0-9]+$', '');

-- name: unique_text
SELECT COUNT(DISTINCT session_id) FROM events;

-- name: unique_id
SELECT COUNT(DISTINCT id) FROM events;

-- name: unique_by
SELECT channel, COUNT(DISTINCT email_raw), COUNT(DISTINCT customer_id) FROM events GROUP BY channel;

-- name: products
SELECT product_id, COUNT(*) n, SUM(transaction_amount) s
FROM events WHERE product_id IS NOT NULL
GROUP BY product_id ORDER BY s DESC, product_id FETCH FIRST 20 ROWS ONLY;

-- name: cube3
SELECT channel, device_type, browser, currency, COUNT(*), AVG(page_views)
FROM events
GROUP BY channel, device_type, browser, currency;

-- name: rollup
SELECT channel, product_category, SUM(transaction_amount) FROM events GROUP BY ROLLUP (channel, product_category);

-- name: dup_emails
SELECT COUNT(*) FROM (SELECT email_raw FROM events GROUP BY email_raw HAVING COUNT(*) > 2) d;

-- name: median
SELECT product_category, MEDIAN(transaction_amount)
FROM events WHERE interaction_type = 'purchase'
GROUP BY product_category;

-- name: p95
SELECT channel, PERCENTILE_CONT(0.95) WITHIN GROUP (ORDER BY time_on_site_seconds) FROM events GROUP BY channel;

-- name: stddev
SELECT loyalty_tier, STDDEV_SAMP(transaction_amount), CORR(page_views, time_on_site_seconds)
FROM events
GROUP BY loyalty_tier;

-- name: latest
SELECT COUNT(*), SUM(transaction_amount)
FROM (SELECT transaction_amount, ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY event_timestamp DESC, id) rn
FROM events) e WHERE rn = 1;

-- name: gaps
SELECT COUNT(*)
FROM (SELECT channel, LAG(channel) OVER (PARTITION BY customer_id ORDER BY event_timestamp, id) previous
FROM events) e WHERE channel = previous;

-- name: running
SELECT MAX(total) FROM (SELECT SUM(points_earned) OVER (PARTITION BY zip_code ORDER BY id) total FROM events) e;

-- name: deciles
SELECT tile, MIN(a), MAX(a)
FROM (SELECT transaction_amount a, NTILE(10) OVER (ORDER BY transaction_amount) tile
FROM events WHERE interaction_type = 'purchase') e
GROUP BY tile;

-- name: deep_page
SELECT id, email_raw FROM events ORDER BY email_raw, id OFFSET 2000000 ROWS FETCH FIRST 10 ROWS ONLY;

-- name: top_wide
SELECT id, event_id, session_id, email_raw, phone_raw, ip_address, raw_user_agent, session_fingerprint, interaction_payload,
  transaction_amount
FROM events ORDER BY transaction_amount DESC, id FETCH FIRST 10 ROWS ONLY;

-- name: newest
SELECT id, event_timestamp, customer_id FROM events ORDER BY event_timestamp DESC FETCH FIRST 100 ROWS ONLY;

-- name: never_bought
SELECT COUNT(DISTINCT customer_id)
FROM events e WHERE NOT EXISTS (SELECT 1
FROM events p WHERE p.customer_id = e.customer_id AND p.interaction_type = 'purchase');

-- name: self_join
SELECT COUNT(*)
FROM events a JOIN events b ON a.email_raw = b.email_raw WHERE a.interaction_type = 'purchase' AND b.interaction_type = 'support';

-- name: by_id
SELECT id, email_raw, channel FROM events WHERE id = 1234567;

-- name: by_phone
SELECT id, channel FROM events WHERE phone_raw = '+15551234567';

-- name: in_list
SELECT customer_id, COUNT(*) FROM events WHERE customer_id IN (17, 99, 1234, 5000) GROUP BY customer_id;

-- name: extent
SELECT MIN(event_timestamp), MAX(event_timestamp), MAX(id), COUNT(campaign_id) FROM events;

-- name: nulls
SELECT COUNT(*) - COUNT(device_type), COUNT(product_id), SUM(CASE WHEN satisfaction_score <= 2 THEN 1 ELSE 0 END),
  AVG(click_count)
FROM events;

-- name: funnel
SELECT utm_source, SUM(CASE WHEN interaction_type = 'browse' THEN 1 ELSE 0 END), SUM(CASE WHEN interaction_type = 'abandoned_cart'
  THEN 1 ELSE 0 END), SUM(CASE WHEN interaction_type = 'purchase' THEN transaction_amount END)
FROM events
GROUP BY utm_source;

-- name: above_avg
SELECT COUNT(*)
FROM events e WHERE transaction_amount > (SELECT 3 * AVG(transaction_amount)
FROM events x WHERE x.customer_id = e.customer_id);

-- name: buckets
SELECT FLOOR(transaction_amount / 50) b, COUNT(*)
FROM events WHERE transaction_amount > 0
GROUP BY FLOOR(transaction_amount / 50);
