-- The work of the series' Parts 3 and 4: scans of a lake, a customer dimension, and joins of the two.

-- name: count
SELECT COUNT(*) FROM events;

-- name: peek
SELECT id, customer_id, interaction_type, email_raw, transaction_amount FROM events FETCH FIRST 5 ROWS ONLY;

-- name: kinds
SELECT interaction_type, COUNT(*) AS events FROM events GROUP BY interaction_type ORDER BY events DESC;

-- name: revenue
SELECT SUM(transaction_amount) AS revenue, AVG(transaction_amount) AS basket, COUNT(*) AS orders
FROM events WHERE interaction_type = 'purchase';

-- name: channels
SELECT channel, SUM(transaction_amount) AS revenue, COUNT(*) AS events FROM events GROUP BY channel;

-- name: dimension
CREATE TABLE made AS
SELECT customer_id, COUNT(*) AS events, MIN(event_timestamp) AS earliest, MAX(event_timestamp) AS latest,
  COUNT(CASE WHEN interaction_type = 'purchase' THEN 1 END) AS orders,
  ROUND(SUM(CASE WHEN interaction_type = 'purchase' THEN transaction_amount END), 2) AS spent,
  MAX(email_raw) AS email, MAX(city_raw) AS city, MAX(state_raw) AS state, MAX(channel) AS channel, MAX(loyalty_tier) AS tier
FROM events GROUP BY customer_id;

-- name: best_customers
WITH spending AS (
  SELECT customer_id, SUM(transaction_amount) AS spent, COUNT(*) AS orders FROM events
  WHERE interaction_type = 'purchase' GROUP BY customer_id)
SELECT customer_id, email, visits, orders, spent FROM spending JOIN customers USING (customer_id)
ORDER BY spent DESC FETCH FIRST 10 ROWS ONLY;

-- name: segments
SELECT segment, COUNT(DISTINCT customer_id) AS buyers, COUNT(*) AS orders, SUM(amount) AS revenue, AVG(amount) AS basket
FROM (
  SELECT CASE WHEN visits <= 3 THEN 'rare' WHEN visits <= 10 THEN 'regular' ELSE 'frequent' END AS segment,
    customers.customer_id, transaction_amount AS amount
  FROM events JOIN customers ON customers.customer_id = events.customer_id WHERE interaction_type = 'purchase') orders
GROUP BY segment;

-- name: two_layers
SELECT customer_id, customers.email, daily.email AS cleaned, state, tier FROM daily JOIN customers USING (customer_id)
FETCH FIRST 10 ROWS ONLY;

-- name: small_files
SELECT tier, SUM(transaction_amount) AS revenue, COUNT(*) AS events FROM daily GROUP BY tier;
