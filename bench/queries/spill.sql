-- Each holds about 200 bytes for each of 5.1 million rows.

-- name: group
SELECT COUNT(*), MAX(n), MAX(payload), MIN(fingerprint) FROM (
  SELECT COUNT(*) n, MAX(interaction_payload) payload, session_fingerprint fingerprint FROM events
  GROUP BY event_id, session_id, session_fingerprint) g;

-- name: distinct
SELECT COUNT(*) FROM (SELECT DISTINCT event_id, session_id, session_fingerprint, interaction_payload FROM events) d;

-- name: join
SELECT COUNT(*), MAX(a.session_id || b.session_id), MAX(a.session_fingerprint || b.interaction_payload),
  MAX(a.interaction_payload || b.session_fingerprint)
FROM events a JOIN events b ON a.event_id = b.event_id;

-- name: sort
SELECT event_id, session_id, session_fingerprint, interaction_payload FROM events
ORDER BY event_id OFFSET 5000000 ROWS FETCH FIRST 5 ROWS ONLY;

-- name: window
SELECT MAX(session_fingerprint), MAX(interaction_payload), MIN(session_id) FROM (
  SELECT session_fingerprint, interaction_payload, session_id,
    LAG(event_id) OVER (PARTITION BY zip_code ORDER BY event_id) previous FROM events) w
WHERE previous < session_id;

-- name: one_partition
SELECT MAX(session_fingerprint), MAX(interaction_payload), MIN(session_id), MAX(running) FROM (
  SELECT session_fingerprint, interaction_payload, session_id, LAG(event_id) OVER (ORDER BY event_id) previous,
    SUM(page_views) OVER (ORDER BY event_id) running FROM events) w
WHERE previous < session_id;

-- name: ctas
CREATE TABLE made AS SELECT customer_id, event_id, session_id, session_fingerprint, interaction_payload FROM events;
