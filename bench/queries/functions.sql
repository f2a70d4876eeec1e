-- An analyst's questions that lean on functions. The engine has been profiled on these.

-- name: tenure_days
SELECT channel, AVG(DATE '2026-01-01' - CAST(event_timestamp AS DATE)) FROM events GROUP BY channel;
-- name: tenure_days in DuckDB
SELECT channel, AVG(date_diff('second', date_trunc('second', event_timestamp), TIMESTAMP '2026-01-01') / 86400) FROM events GROUP BY channel;

-- name: age_in_months
SELECT FLOOR(MONTHS_BETWEEN(DATE '2026-01-01', TRUNC(event_timestamp))) m, COUNT(*) FROM events GROUP BY FLOOR(MONTHS_BETWEEN(DATE '2026-01-01', TRUNC(event_timestamp)));
-- name: age_in_months in DuckDB
SELECT date_sub('month', event_timestamp::DATE, DATE '2026-01-01'), COUNT(*) FROM events GROUP BY 1;

-- name: renewals_due
SELECT COUNT(*) FROM events WHERE LAST_DAY(ADD_MONTHS(TRUNC(event_timestamp), 3)) - TRUNC(event_timestamp) > 110;
-- name: renewals_due in DuckDB
SELECT COUNT(*) FROM events WHERE last_day(event_timestamp::DATE + INTERVAL 3 MONTH) - event_timestamp::DATE > 110;

-- name: left_next_hour
SELECT COUNT(*) FROM events WHERE EXTRACT(HOUR FROM event_timestamp + NUMTODSINTERVAL(time_on_site_seconds, 'SECOND')) <> EXTRACT(HOUR FROM event_timestamp);
-- name: left_next_hour in DuckDB
SELECT COUNT(*) FROM events WHERE hour(event_timestamp + to_seconds(time_on_site_seconds)) <> hour(event_timestamp);

-- name: weekends
SELECT channel, SUM(CASE WHEN TO_CHAR(event_timestamp, 'DY') IN ('SAT', 'SUN') THEN transaction_amount ELSE 0 END), COUNT(*) FROM events GROUP BY channel;
-- name: weekends in DuckDB
SELECT channel, SUM(CASE WHEN isodow(event_timestamp) >= 6 THEN transaction_amount ELSE 0 END), COUNT(*) FROM events GROUP BY channel;

-- name: office_hours
SELECT COUNT(*) FROM events WHERE TO_NUMBER(TO_CHAR(event_timestamp, 'HH24')) BETWEEN 9 AND 17 AND TO_CHAR(event_timestamp, 'YYYY-Q') = '2025-2';
-- name: office_hours in DuckDB
SELECT COUNT(*) FROM events WHERE hour(event_timestamp) BETWEEN 9 AND 17 AND year(event_timestamp) = 2025 AND quarter(event_timestamp) = 2;

-- name: quarter_hours
SELECT COUNT(*), MAX(n) FROM (SELECT COUNT(*) n FROM events GROUP BY TRUNC(event_timestamp, 'HH24') + FLOOR(EXTRACT(MINUTE FROM event_timestamp) / 15) * 15 / 1440) q;
-- name: quarter_hours in DuckDB
SELECT COUNT(*), MAX(n) FROM (SELECT COUNT(*) n FROM events GROUP BY time_bucket(INTERVAL 15 MINUTE, event_timestamp)) q;

-- name: local_hours
SELECT EXTRACT(HOUR FROM CAST(FROM_TZ(event_timestamp, 'UTC') AT TIME ZONE 'America/New_York' AS TIMESTAMP)) h, COUNT(*) FROM events WHERE channel = 'store' GROUP BY 1;
-- name: local_hours in DuckDB
SELECT hour(timezone('America/New_York', timezone('UTC', event_timestamp))), COUNT(*) FROM events WHERE channel = 'store' GROUP BY 1;

-- name: epoch_seconds
SELECT MAX(ROUND((CAST(event_timestamp AS DATE) - DATE '1970-01-01') * 86400)) FROM events WHERE page_views > 0;
-- name: epoch_seconds in DuckDB
SELECT MAX(epoch(date_trunc('second', event_timestamp))::BIGINT) FROM events WHERE page_views > 0;

-- name: date_keys
SELECT COUNT(DISTINCT TO_NUMBER(TO_CHAR(event_timestamp, 'YYYYMMDD'))) FROM events;
-- name: date_keys in DuckDB
SELECT COUNT(DISTINCT strftime(event_timestamp, '%Y%m%d')::INT) FROM events;

-- name: us_dates
SELECT MAX(TO_DATE(TO_CHAR(event_timestamp, 'Mon DD, YYYY HH:MI:SS AM'), 'Mon DD, YYYY HH:MI:SS AM')) FROM events WHERE channel = 'web';
-- name: us_dates in DuckDB
SELECT MAX(strptime(strftime(event_timestamp, '%b %d, %Y %I:%M:%S %p'), '%b %d, %Y %I:%M:%S %p')) FROM events WHERE channel = 'web';

-- name: tidy_places
SELECT INITCAP(TRIM(city_raw)) || ', ' || UPPER(SUBSTR(state_raw, 1, 2)), COUNT(*) FROM events GROUP BY 1;
-- name: tidy_places in DuckDB
SELECT array_to_string(list_transform(string_split(lower(trim(city_raw)), ' '), lambda w: upper(w[1]) || w[2:]), ' ') || ', ' || upper(substr(state_raw, 1, 2)) p, SUM(n) FROM (SELECT city_raw, state_raw, COUNT(*) n FROM events GROUP BY 1, 2) GROUP BY 1;

-- name: pretty_phones
SELECT MAX('(' || SUBSTR(phone_raw, 3, 3) || ') ' || SUBSTR(phone_raw, 6, 3) || '-' || SUBSTR(phone_raw, 9)) FROM events;

-- name: third_octet
SELECT AVG(TO_NUMBER(REGEXP_SUBSTR(ip_address, '[^.]+', 1, 3))) FROM events;
-- name: third_octet in DuckDB
SELECT AVG(split_part(ip_address, '.', 3)::INT) FROM events;

-- name: mail_hosts
SELECT REGEXP_REPLACE(email_raw, '^.*@([a-z]+)\..*$', '\1') h, COUNT(*) FROM events GROUP BY 1;

-- name: dots
SELECT SUM(LENGTH(email_raw) - LENGTH(REPLACE(email_raw, 'o', ''))), SUM(REGEXP_COUNT(ip_address, '1')) FROM events;
-- name: dots in DuckDB
SELECT SUM(LENGTH(email_raw) - LENGTH(REPLACE(email_raw, 'o', ''))), SUM(length(ip_address) - length(replace(ip_address, '1', ''))) FROM events;

-- name: price_labels
SELECT MAX(TO_CHAR(cart_value, 'FM9990.00') || ' ' || currency) FROM events WHERE cart_value IS NOT NULL;
-- name: price_labels in DuckDB
SELECT MAX(cart_value::DECIMAL(6,2)::VARCHAR || ' ' || currency) FROM events WHERE cart_value IS NOT NULL;

-- name: padded_keys
SELECT MAX(LPAD(customer_id, 10, '0')), SUM(CAST(SUBSTR(product_id, 4) AS INTEGER)) FROM events;
-- name: padded_keys in DuckDB
SELECT MAX(LPAD(customer_id::VARCHAR, 10, '0')), SUM(CAST(SUBSTR(product_id, 4) AS INTEGER)) FROM events;

-- name: in_dollars
SELECT channel, SUM(CAST(transaction_amount AS NUMBER(12,2)) * DECODE(currency, 'USD', 1, 'EUR', 1.08, 'GBP', 1.27, 0.74)) FROM events GROUP BY channel;
-- name: in_dollars in DuckDB
SELECT channel, SUM(CAST(transaction_amount AS DECIMAL(12,2)) * CASE currency WHEN 'USD' THEN 1 WHEN 'EUR' THEN 1.08 WHEN 'GBP' THEN 1.27 ELSE 0.74 END) FROM events GROUP BY channel;

-- name: capped_points
SELECT SUM(LEAST(GREATEST(points_earned - points_redeemed, 0), 500)), SUM(NVL(click_count, 0) + NVL(items_in_cart, 0)), AVG(ABS(NVL(cart_value, 0) - transaction_amount)) FROM events;
-- name: capped_points in DuckDB
SELECT SUM(LEAST(GREATEST(points_earned - points_redeemed, 0), 500)), SUM(COALESCE(click_count, 0) + COALESCE(items_in_cart, 0)), AVG(ABS(COALESCE(cart_value, 0) - transaction_amount)) FROM events;

-- name: redeemers
SELECT COUNT(*) FROM events WHERE points_earned > 0 AND points_redeemed / points_earned > 0.35;

-- name: click_rate
SELECT device_type, AVG(100 * click_count / NULLIF(time_on_site_seconds, 0)), MAX(points_redeemed / (1 + page_views)), SUM(time_on_site_seconds / 60) FROM events GROUP BY device_type;

-- name: decay_score
SELECT channel, SUM(points_redeemed * EXP(-time_on_site_seconds / 600)), AVG(POWER(page_views, 1.5)) FROM events GROUP BY channel;

-- name: distance
SELECT AVG(SQRT(POWER(points_redeemed - 500, 2) + POWER(time_on_site_seconds - 1800, 2))) FROM events;

-- name: log_ids
SELECT FLOOR(LOG(10, id + 1)) d, COUNT(*), AVG(LN(id + 1)) FROM events WHERE channel = 'store' GROUP BY 1;
-- name: log_ids in DuckDB
SELECT FLOOR(LOG10(id + 1)) d, COUNT(*), AVG(LN(id + 1)) FROM events WHERE channel = 'store' GROUP BY 1;

-- name: histogram
SELECT WIDTH_BUCKET(time_on_site_seconds, 0, 4000, 40), MOD(customer_id, 4), COUNT(*) FROM events GROUP BY 1, 2;
-- name: histogram in DuckDB
SELECT time_on_site_seconds // 100 + 1, customer_id % 4, COUNT(*) FROM events GROUP BY 1, 2;

-- name: segments
SELECT CASE WHEN loyalty_tier = 'gold' AND channel IN ('web', 'mobile_app') THEN 'digital gold' WHEN loyalty_tier IS NOT NULL OR utm_medium = 'cpc' THEN 'known' WHEN browser LIKE 's%' OR device_type = 'tablet' THEN 'apple' ELSE 'other' END, COUNT(*) FROM events GROUP BY 1;

-- name: scorecard
SELECT currency, SUM(CASE WHEN interaction_type = 'purchase' THEN transaction_amount END), COUNT(CASE WHEN satisfaction_score <= 2 THEN 1 END), AVG(CASE WHEN channel = 'web' THEN page_views END), SUM(CASE WHEN cart_value > 500 AND items_in_cart < 3 THEN 1 ELSE 0 END), MAX(CASE WHEN loyalty_member THEN points_earned ELSE 0 END) FROM events GROUP BY currency;

-- name: pivoted
SELECT * FROM (SELECT product_category, channel, transaction_amount FROM events) PIVOT (SUM(transaction_amount) s, COUNT(*) n FOR channel IN ('web' w, 'store' s, 'mobile_app' m, 'call_center' c));
-- name: pivoted in DuckDB
SELECT product_category, SUM(transaction_amount) FILTER (channel = 'web'), COUNT(*) FILTER (channel = 'web'), SUM(transaction_amount) FILTER (channel = 'store'), COUNT(*) FILTER (channel = 'store'), SUM(transaction_amount) FILTER (channel = 'mobile_app'), COUNT(*) FILTER (channel = 'mobile_app'), SUM(transaction_amount) FILTER (channel = 'call_center'), COUNT(*) FILTER (channel = 'call_center') FROM events GROUP BY 1;

-- name: unpivoted
SELECT what, AVG(n), MAX(n) FROM (SELECT page_views, click_count, items_in_cart, points_redeemed FROM events) UNPIVOT (n FOR what IN (page_views, click_count, items_in_cart, points_redeemed)) GROUP BY what;
-- name: unpivoted in DuckDB
SELECT upper(what), AVG(n), MAX(n) FROM (SELECT page_views, click_count, items_in_cart, points_redeemed FROM events) UNPIVOT (n FOR what IN (page_views, click_count, items_in_cart, points_redeemed)) GROUP BY what;

-- name: chosen_pairs
SELECT COUNT(*) FROM events WHERE (channel, currency) IN (('web', 'USD'), ('store', 'EUR'), ('mobile_app', 'GBP'), ('web', 'CAD')) AND SUBSTR(phone_raw, 3, 3) NOT IN ('212', '310', '415', '646', '718', '917');

-- name: above_own_mean
SELECT COUNT(*) FROM events e WHERE page_views > 1.5 * (SELECT AVG(page_views) FROM events o WHERE o.campaign_id = e.campaign_id);

-- name: dirty_rows
SELECT COUNT(*) FROM events WHERE email_raw <> LOWER(TRIM(email_raw)) OR LENGTH(phone_raw) <> 12 OR INSTR(email_raw, '@') = 0 OR TRANSLATE(zip_code, 'x0123456789', 'x') IS NOT NULL;
-- name: dirty_rows in DuckDB
SELECT COUNT(*) FROM events WHERE email_raw <> LOWER(TRIM(email_raw)) OR LENGTH(phone_raw) <> 12 OR INSTR(email_raw, '@') = 0 OR TRANSLATE(zip_code, 'x0123456789', 'x') <> '';

-- name: hashed_mail
SELECT MAX(LOWER(RAWTOHEX(STANDARD_HASH(email_raw, 'MD5')))) FROM events WHERE channel = 'store';
-- name: hashed_mail in DuckDB
SELECT MAX(md5(email_raw)) FROM events WHERE channel = 'store';

-- name: spend_cube
SELECT channel, currency, loyalty_tier, STDDEV_SAMP(cart_value), CORR(cart_value, items_in_cart) FROM events GROUP BY CUBE (channel, currency, loyalty_tier);

-- name: median_rollup
SELECT channel, currency, MEDIAN(page_views), COUNT(DISTINCT campaign_id), COUNT(DISTINCT product_id) FROM events GROUP BY ROLLUP (channel, currency);

