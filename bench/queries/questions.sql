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
SELECT origin, COUNT(*) FROM (
  SELECT FIRST_VALUE(utm_source) OVER (PARTITION BY email_raw ORDER BY event_timestamp, id) origin
  FROM events WHERE campaign_id IS NOT NULL) e
GROUP BY origin;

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

-- name: basket_ratio
SELECT channel, AVG(time_on_site_seconds / page_views) FROM events WHERE page_views > 0 GROUP BY channel;

-- name: price_per_item
SELECT product_category, ROUND(AVG(cart_value / NULLIF(items_in_cart, 0)), 2) FROM events GROUP BY product_category;

-- name: log_spend
SELECT currency, AVG(LN(1 + points_earned)), AVG(SQRT(time_on_site_seconds)) FROM events GROUP BY currency;

-- name: weekday_hours
SELECT TO_CHAR(event_timestamp, 'DY'), TO_CHAR(event_timestamp, 'HH24'), COUNT(*) FROM events
GROUP BY TO_CHAR(event_timestamp, 'DY'), TO_CHAR(event_timestamp, 'HH24');
-- name: weekday_hours in DuckDB
SELECT upper(strftime(event_timestamp, '%a')), strftime(event_timestamp, '%H'), COUNT(*) FROM events GROUP BY 1, 2;

-- name: daily_actives
SELECT MAX(n), MIN(n) FROM (SELECT TRUNC(event_timestamp) d, COUNT(DISTINCT email_raw) n FROM events GROUP BY TRUNC(event_timestamp)) d;
-- name: daily_actives in DuckDB
SELECT MAX(n), MIN(n) FROM (SELECT date_trunc('day', event_timestamp) d, COUNT(DISTINCT email_raw) n FROM events GROUP BY 1) d;

-- name: visits
SELECT SUM(starts) FROM (
  SELECT CASE WHEN event_timestamp - LAG(event_timestamp) OVER (PARTITION BY customer_id ORDER BY event_timestamp) <= INTERVAL '30' MINUTE
    THEN 0 ELSE 1 END starts FROM events) e;

-- name: newest_per_email
SELECT COUNT(*), SUM(points_earned) FROM (
  SELECT points_earned, ROW_NUMBER() OVER (PARTITION BY email_raw ORDER BY event_timestamp DESC, id) place FROM events) e WHERE place = 1;

-- name: rank_everyone
SELECT MAX(place) FROM (SELECT DENSE_RANK() OVER (ORDER BY cart_value) place FROM events WHERE cart_value IS NOT NULL) e;

-- name: running_revenue
SELECT MAX(total) FROM (SELECT SUM(points_earned) OVER (ORDER BY event_timestamp, id) total FROM events) e;

-- name: rolling_spend
SELECT MAX(m) FROM (
  SELECT AVG(transaction_amount) OVER (PARTITION BY channel ORDER BY id ROWS BETWEEN 99 PRECEDING AND CURRENT ROW) m FROM events) e;

-- name: outliers
SELECT COUNT(*) FROM (
  SELECT transaction_amount a, AVG(transaction_amount) OVER (PARTITION BY product_category) m,
    STDDEV_SAMP(transaction_amount) OVER (PARTITION BY product_category) s FROM events WHERE interaction_type = 'purchase') e
WHERE a > m + 3 * s;

-- name: quartiles
SELECT currency, PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY cart_value), MEDIAN(cart_value),
  PERCENTILE_CONT(0.75) WITHIN GROUP (ORDER BY cart_value) FROM events GROUP BY currency;

-- name: commonest
SELECT customer_id, STATS_MODE(zip_code) FROM events WHERE customer_id = 1 AND zip_code < '10002' GROUP BY customer_id;
-- name: commonest in DuckDB
SELECT customer_id, mode(zip_code) FROM events WHERE customer_id = 1 AND zip_code < '10002' GROUP BY customer_id;

-- name: last_channel
SELECT c, COUNT(*) FROM (SELECT MAX(channel) KEEP (DENSE_RANK LAST ORDER BY event_timestamp) c FROM events GROUP BY zip_code) z GROUP BY c;
-- name: last_channel in DuckDB
SELECT c, COUNT(*) FROM (SELECT arg_max(channel, event_timestamp) c FROM events GROUP BY zip_code) z GROUP BY c;

-- name: ticket_lists
SELECT MAX(LENGTH(tickets)) FROM (
  SELECT LISTAGG(support_ticket_id, ',') WITHIN GROUP (ORDER BY id) tickets FROM events WHERE interaction_type = 'support' GROUP BY zip_code) z;
-- name: ticket_lists in DuckDB
SELECT MAX(LENGTH(tickets)) FROM (
  SELECT string_agg(support_ticket_id, ',' ORDER BY id) tickets FROM events WHERE interaction_type = 'support' GROUP BY zip_code) z;

-- name: zip_channel
SELECT COUNT(*), MAX(s) FROM (SELECT zip_code, channel, SUM(page_views) s FROM events GROUP BY zip_code, channel) z;

-- name: customer_days
SELECT COUNT(*), MAX(n) FROM (SELECT customer_id, TRUNC(event_timestamp), COUNT(*) n FROM events GROUP BY customer_id, TRUNC(event_timestamp)) c;
-- name: customer_days in DuckDB
SELECT COUNT(*), MAX(n) FROM (SELECT customer_id, date_trunc('day', event_timestamp), COUNT(*) n FROM events GROUP BY 1, 2) c;

-- name: many_distincts
SELECT COUNT(DISTINCT customer_id), COUNT(DISTINCT product_id), COUNT(DISTINCT zip_code), COUNT(DISTINCT campaign_id),
  COUNT(DISTINCT click_count) FROM events;

-- name: repeated_events
SELECT event_id, COUNT(*) FROM events GROUP BY event_id HAVING COUNT(*) > 1;

-- name: subnets
SELECT SUBSTR(ip_address, 1, INSTR(ip_address, '.', 1, 2) - 1) net, COUNT(*) n FROM events
GROUP BY SUBSTR(ip_address, 1, INSTR(ip_address, '.', 1, 2) - 1) ORDER BY n DESC, net FETCH FIRST 10 ROWS ONLY;
-- name: subnets in DuckDB
SELECT split_part(ip_address, '.', 1) || '.' || split_part(ip_address, '.', 2) net, COUNT(*) n FROM events
GROUP BY 1 ORDER BY n DESC, net LIMIT 10;

-- name: digits_only
SELECT MAX(REGEXP_REPLACE(phone_raw, '[^0-9]', '')) FROM events;
-- name: digits_only in DuckDB
SELECT MAX(regexp_replace(phone_raw, '[^0-9]', '', 'g')) FROM events;

-- name: masked
SELECT MIN(LPAD(SUBSTR(phone_raw, -4), 10, '*') || ' ' || UPPER(email_raw)) FROM events;

-- name: any_case
SELECT COUNT(*) FROM events WHERE UPPER(email_raw) LIKE '%77%OUTLOOK%';

-- name: keys_as_text
SELECT MAX(TO_CHAR(id) || '-' || TO_CHAR(customer_id)), SUM(TO_NUMBER(zip_code)) FROM events;
-- name: keys_as_text in DuckDB
SELECT MAX(id::VARCHAR || '-' || customer_id::VARCHAR), SUM(zip_code::BIGINT) FROM events;

-- name: reparsed_dates
SELECT MAX(TO_DATE(TO_CHAR(event_timestamp, 'DD/MM/YYYY HH24:MI'), 'DD/MM/YYYY HH24:MI')) FROM events;
-- name: reparsed_dates in DuckDB
SELECT MAX(strptime(strftime(event_timestamp, '%d/%m/%Y %H:%M'), '%d/%m/%Y %H:%M')) FROM events;

-- name: json_field
SELECT SUM(JSON_VALUE('{"id":' || id || ',"tags":["a","b"],"views":' || page_views || '}', '$.views' RETURNING NUMBER)) FROM events;
-- name: json_field in DuckDB
SELECT SUM(json_extract_string('{"id":' || id || ',"tags":["a","b"],"views":' || page_views || '}', '$.views')::BIGINT) FROM events;

-- name: spend_bands
SELECT CASE WHEN cart_value < 100 THEN 'small' WHEN cart_value < 1000 THEN 'medium' WHEN cart_value IS NULL THEN 'none' ELSE 'large' END band,
  COALESCE(device_type, channel), COUNT(*), SUM(ROUND(cart_value * 1.2, 2)) FROM events
GROUP BY CASE WHEN cart_value < 100 THEN 'small' WHEN cart_value < 1000 THEN 'medium' WHEN cart_value IS NULL THEN 'none' ELSE 'large' END,
  COALESCE(device_type, channel);

-- name: year_on_year
WITH y AS (SELECT product_id, EXTRACT(YEAR FROM event_timestamp) yr, SUM(points_earned) points FROM events
  WHERE product_id IS NOT NULL GROUP BY product_id, EXTRACT(YEAR FROM event_timestamp))
SELECT COUNT(*) FROM y a JOIN y b ON a.product_id = b.product_id AND b.yr = a.yr + 1 WHERE b.points > 2 * a.points;

-- name: next_event
SELECT COUNT(*), SUM(b.page_views) FROM events a JOIN events b ON b.id = a.id + 1 WHERE a.channel = b.channel;

-- name: reconcile
SELECT COUNT(*), COUNT(a.id), COUNT(b.id) FROM (SELECT id, event_id FROM events WHERE currency <> 'USD') a
FULL JOIN (SELECT id, event_id FROM events WHERE currency <> 'EUR') b ON a.event_id = b.event_id;

-- name: both_channels
SELECT COUNT(*) FROM (SELECT email_raw FROM events WHERE channel = 'web' INTERSECT SELECT email_raw FROM events WHERE channel = 'store') e;

-- name: unlisted_zips
SELECT COUNT(*) FROM events WHERE zip_code NOT IN (SELECT zip_code FROM events WHERE satisfaction_score = 1);

-- name: summary
SELECT COUNT(*), MIN(cart_value), MAX(cart_value), AVG(cart_value), STDDEV_SAMP(cart_value), MIN(click_count), MAX(click_count),
  AVG(click_count), STDDEV_SAMP(click_count), MIN(zip_code), MAX(zip_code), AVG(bounce_rate) FROM events;

-- name: reach_rollup
SELECT channel, device_type, COUNT(DISTINCT customer_id), SUM(page_views) FROM events GROUP BY ROLLUP (channel, device_type);

-- name: sorted_by_time
SELECT id, customer_id, channel, transaction_amount FROM events ORDER BY event_timestamp, id OFFSET 2500000 ROWS FETCH FIRST 5 ROWS ONLY;

-- name: top_per_zip
SELECT COUNT(*), SUM(cart_value) FROM (
  SELECT cart_value, RANK() OVER (PARTITION BY zip_code ORDER BY cart_value DESC) place FROM events WHERE cart_value IS NOT NULL) e
WHERE place <= 3;
