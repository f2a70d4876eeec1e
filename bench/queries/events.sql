-- Customer interactions with the series' 41 columns, in DuckDB's SQL. Each value is a function of
-- the row's id and the variable `seed`, so the rows are the same however they are split into files.

CREATE MACRO bits(id, salt) AS hash(hash(id) // 2 + salt * 1000003 + getvariable('seed'));
CREATE MACRO chance(id, salt) AS ((bits(id, salt) >> 11) + 1) / 2 ** 53;
CREATE MACRO whole(id, salt, low, high) AS (low + (bits(id, salt) >> 1)::BIGINT % (high - low + 1));
CREATE MACRO one_of(id, salt, choices) AS choices[whole(id, salt, 1, len(choices))];
CREATE MACRO hex16(id, salt) AS printf('%016x', bits(id, salt));
CREATE MACRO hex36(id, salt) AS printf('%016x%016x%04x', bits(id, salt), bits(id, salt + 1), bits(id, salt + 2) >> 48);
CREATE MACRO hex64(id, salt) AS hex16(id, salt) || hex16(id, salt + 1) || hex16(id, salt + 2) || hex16(id, salt + 3);

CREATE MACRO events(first_id, row_count) AS TABLE
WITH drawn AS (
  SELECT range AS id,
    -- A power law, in which the first customer has 38% of the rows.
    (least(greatest(1, floor(0.77 / chance(id, 1) ** 2)), 1e15)::BIGINT % 500001) AS customer,
    whole(id, 2, 1, 100) AS percentile,
    CASE WHEN percentile <= 18 THEN 'purchase' WHEN percentile <= 53 THEN 'browse' WHEN percentile <= 65 THEN 'support'
      WHEN percentile <= 85 THEN 'login' ELSE 'abandoned_cart' END AS kind,
    kind IN ('purchase', 'browse') AS viewing,
    kind NOT IN ('support', 'login') AS shopping,
    one_of(id, 3, ['web', 'mobile_app', 'store', 'call_center', 'social_media']) AS medium,
    medium NOT IN ('store', 'call_center') AS online,
    chance(id, 4) < 0.4 AS campaign,
    chance(customer, 5) < 0.6 AS member,
    whole(id, 6, 1, 8) AS place,
    ['NY', 'New York', 'CA', 'California', 'IL', 'Texas', 'AZ', 'PA'][place] AS state,
    sqrt(-2 * ln(chance(id, 7))) * cos(2 * pi() * chance(id, 8)) AS normal,
    if(kind = 'purchase', round(least(greatest(exp(4.3 + 1.2 * normal), 1), 9999.99), 2), 0) AS amount,
    if(viewing, whole(id, 9, 1, 20), 0)::INTEGER AS views
  FROM range(first_id, first_id + row_count)
)
SELECT id, id AS row_id,
  TIMESTAMP '2024-01-01' + to_microseconds(whole(id, 10, 0, 730 * 86400000000 - 1)) AS event_timestamp,
  hex36(id, 100) AS event_id,
  hex36(id, 110) AS session_id,
  customer AS customer_id,
  'user' || whole(id, 11, 1000, 999999) || one_of(id, 12, ['@gmail.com', '@yahoo.com', '@outlook.com', '@hotmail.com', '@icloud.com']) AS email_raw,
  '+1' || whole(id, 13, 2000000000, 9999999999) AS phone_raw,
  kind AS interaction_type,
  if(shopping, 'PRD' || whole(id, 14, 10000, 99999), NULL) AS product_id,
  if(shopping, one_of(id, 15, ['electronics', 'clothing', 'home_garden', 'books', 'sports']), NULL) AS product_category,
  amount AS transaction_amount,
  one_of(id, 16, ['USD', 'EUR', 'GBP', 'CAD']) AS currency,
  medium AS channel,
  if(online, one_of(id, 17, ['desktop', 'mobile', 'tablet']), NULL) AS device_type,
  if(online, one_of(id, 18, ['chrome', 'safari', 'firefox', 'edge']), NULL) AS browser,
  concat_ws('.', whole(id, 19, 1, 254), whole(id, 20, 0, 254), whole(id, 21, 0, 254), whole(id, 22, 1, 253)) AS ip_address,
  ['New York', 'NYC', 'Los Angeles', 'LA', 'Chicago', 'Houston', 'Phoenix', 'Philly'][place] AS city_raw,
  if(chance(id, 23) < 0.08, lower(state), state) AS state_raw,
  whole(id, 24, 10000, 99999)::VARCHAR AS zip_code,
  views AS page_views,
  if(viewing, whole(id, 25, 30, 3629), 0)::INTEGER AS time_on_site_seconds,
  (views = 1)::DOUBLE AS bounce_rate,
  if(shopping, whole(id, 26, 1, 100), NULL)::INTEGER AS click_count,
  if(shopping, whole(id, 27, 0, 999999) / 100, NULL) AS cart_value,
  if(shopping, whole(id, 28, 0, 20), NULL)::INTEGER AS items_in_cart,
  if(kind = 'support', 'TKT' || whole(id, 29, 10000, 99999), NULL) AS support_ticket_id,
  if(kind = 'support', one_of(id, 30, ['billing', 'technical', 'general_inquiry']), NULL) AS issue_category,
  if(kind = 'support', whole(id, 31, 1, 5), NULL)::INTEGER AS satisfaction_score,
  if(campaign, 'CMP' || whole(id, 32, 100, 999), NULL) AS campaign_id,
  if(campaign, one_of(id, 33, ['google', 'facebook', 'email', 'direct']), NULL) AS utm_source,
  if(campaign, one_of(id, 34, ['cpc', 'organic', 'referral']), NULL) AS utm_medium,
  member AS loyalty_member,
  if(member, one_of(customer, 35, ['bronze', 'bronze', 'bronze', 'bronze', 'silver', 'gold']), NULL) AS loyalty_tier,
  if(member, floor(amount * 10), 0)::INTEGER AS points_earned,
  if(member AND chance(id, 36) < 0.1, whole(id, 37, 100, 999), 0)::INTEGER AS points_redeemed,
  if(chance(id, 38) < 0.7, 'primary_system', one_of(id, 39, ['legacy_import', 'manual_entry', 'third_party_api'])) AS data_source,
  if(chance(id, 40) < 0.92, 'clean', one_of(id, 41, ['duplicate_suspected', 'incomplete_data', 'format_inconsistent'])) AS data_quality_flag,
  one_of(id, 42, ['chrome/', 'safari/', 'firefox/']) || whole(id, 43, 90, 129) || one_of(id, 44, [' (Windows)', ' (macOS)', ' (Linux)']) AS raw_user_agent,
  hex64(id, 120) AS session_fingerprint,
  hex64(id, 130) AS interaction_payload
FROM drawn;
