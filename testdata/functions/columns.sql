-- Functions over whole columns, where NULLs, scales and patterns change from row to row.
CREATE TABLE t (id NUMBER, n NUMBER, f BINARY_DOUBLE, s VARCHAR2(40), p VARCHAR2(20), ts TIMESTAMP(9));
--> Table created.
INSERT INTO t VALUES
  (1, 7, 2.5, 'ann@example.com', '%@%', TIMESTAMP '2024-02-29 23:59:59.5'),
  (2, -0.25, -0.125, ' Bo  Ek ', '_B%', TIMESTAMP '1969-12-31 00:00:01'),
  (3, NULL, NULL, NULL, '%', NULL),
  (4, 9223372036854775807, 1e15, 'Åsa@öl.se', NULL, TIMESTAMP '9999-12-31 12:00:00.123456789'),
  (5, 0, 0, '12.50', '12._0', TIMESTAMP '2024-03-01 00:00:00');
--> 5 rows created.

-- One row that overflows int64 leaves the others exact.
SELECT n + 1 AS plus, n * n AS square, n / 8 AS eighth, MOD(n, 4) AS rest, ROUND(n / 3, 2) AS third FROM t ORDER BY id;
--> PLUS | SQUARE | EIGHTH | REST | THIRD
--> 8 | 49 | 0.875 | 3 | 2.33
--> 0.75 | 0.0625 | -0.03125 | -0.25 | -0.08
--> NULL | NULL | NULL | NULL | NULL
--> 9223372036854775808 | 85070591730234615847396907784232501249 | 1152921504606846975.875 | 3 | 3074457345618258602.33
--> 1 | 0 | 0 | 0 | 0
SELECT ROUND(f) AS whole, ROUND(f, 2) AS cents, TRUNC(f, id - 1) AS cut, f + n AS mixed FROM t ORDER BY id;
--> WHOLE | CENTS | CUT | MIXED
--> 3 | 2.5 | 2 | 9.5
--> 0 | -0.13 | -0.1 | -0.375
--> NULL | NULL | NULL | NULL
--> 1000000000000000 | 1000000000000000 | 1000000000000000 | 9224372036854776000
--> 0 | 0 | 0 | 0

-- A row that is NULL, or that a condition keeps out, raises nothing.
SELECT id, 1 / n AS inverse FROM t WHERE id IN (2, 3) ORDER BY id;
--> ID | INVERSE
--> 2 | -4
--> 3 | NULL
SELECT CASE WHEN n <> 0 THEN ROUND(14 / n) END AS guarded FROM t ORDER BY id;
--> GUARDED
--> 2
--> -56
--> NULL
--> 0
--> NULL
SELECT 1 / n AS inverse FROM t;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: 1 / n

SELECT UPPER(s) AS up, LENGTH(s) AS len, SUBSTR(s, INSTR(s, '@') + 1) AS tail, '[' || TRIM(s) || ']' AS trimmed FROM t ORDER BY id;
--> UP | LEN | TAIL | TRIMMED
--> ANN@EXAMPLE.COM | 15 | example.com | [ann@example.com]
-->  BO  EK  | 8 |  Bo  Ek  | [Bo  Ek]
--> NULL | NULL | NULL | []
--> ÅSA@ÖL.SE | 9 | öl.se | [Åsa@öl.se]
--> 12.50 | 5 | 12.50 | [12.50]
SELECT s LIKE p AS fits, REGEXP_REPLACE(s, '[^a-z]+', '-') AS slug, REGEXP_SUBSTR(s, '\w+', 1, 2) AS word FROM t ORDER BY id;
--> FITS | SLUG | WORD
--> TRUE | ann-example-com | example
--> TRUE | -o-k- | Ek
--> NULL | NULL | NULL
--> NULL | -sa-l-se | öl
--> TRUE | - | 50
SELECT TO_NUMBER(s DEFAULT id ON CONVERSION ERROR) AS parsed, VALIDATE_CONVERSION(s AS NUMBER) AS valid FROM t ORDER BY id;
--> PARSED | VALID
--> 1 | 0
--> 2 | 0
--> NULL | 1
--> 4 | 0
--> 12.5 | 1
SELECT TO_NUMBER(s) AS parsed FROM t WHERE id = 1;
--> ORA-01722: invalid number: 'ann@example.com'
--> TO_NUMBER(text DEFAULT NULL ON CONVERSION ERROR) gives NULL for such text.
--> at: TO_NUMBER(s)

SELECT TRUNC(ts, 'MM') AS month, TO_CHAR(ts, 'Dy HH24') AS slot, EXTRACT(SECOND FROM ts) AS sec FROM t ORDER BY id;
--> MONTH | SLOT | SEC
--> 2024-02-01 00:00:00 | Thu 23 | 59.5
--> 1969-12-01 00:00:00 | Wed 00 | 1
--> NULL | NULL | NULL
--> 9999-12-01 00:00:00 | Fri 12 | 0.123456789
--> 2024-03-01 00:00:00 | Fri 00 | 0
SELECT TO_CHAR(ts, DECODE(id, 1, 'YYYY', 2, 'Q', 4, 'FF9')) AS varied, ts - INTERVAL '0.5' SECOND AS earlier FROM t ORDER BY id;
--> VARIED | EARLIER
--> 2024 | 2024-02-29 23:59:59
--> 4 | 1969-12-31 00:00:00.5
--> NULL | NULL
--> 123456789 | 9999-12-31 11:59:59.623456789
--> NULL | 2024-02-29 23:59:59.5

-- Many rows share each day, and every day is counted once.
SELECT TO_CHAR(d, 'YYYY-Q') AS quarter, COUNT(DISTINCT TRUNC(d)) AS days, COUNT(DISTINCT TO_CHAR(d, 'DD/MM')) AS texts, SUM(EXTRACT(HOUR FROM d)) AS hours
FROM (SELECT DATE '2024-01-01' + (LEVEL - 1) / 4 AS d FROM dual CONNECT BY LEVEL <= 4 * 366)
GROUP BY TO_CHAR(d, 'YYYY-Q') ORDER BY 1;
--> QUARTER | DAYS | TEXTS | HOURS
--> 2024-1 | 91 | 91 | 3276
--> 2024-2 | 91 | 91 | 3276
--> 2024-3 | 92 | 92 | 3312
--> 2024-4 | 92 | 92 | 3312

-- A search of texts that lie side by side does not match across their ends.
SELECT COUNT(*) AS hits FROM (SELECT 'ab' || LEVEL || 'xy' AS s FROM dual CONNECT BY LEVEL <= 300) WHERE s LIKE '%yab%' OR s LIKE '%99x%';
--> HITS
--> 3

-- Storing a value rounds it, pads it or refuses it.
CREATE TABLE sized (n NUMBER(3,1), c CHAR(3), v VARCHAR2(2), ts TIMESTAMP(0));
--> Table created.
INSERT INTO sized VALUES ('1.25', 'é', 'éé', '2024-01-01 00:00:00.5');
--> 1 row created.
SELECT n, '[' || c || ']' AS c, v, ts FROM sized;
--> N | C | V | TS
--> 1.3 | [é  ] | éé | 2024-01-01 00:00:01
INSERT INTO sized (n) VALUES (99.95);
--> ORA-01438: value 99.95 is larger than the precision of column "SIZED"."N" allows: NUMBER(3,1)
--> at: 99.95
INSERT INTO sized (v) VALUES ('abc');
--> ORA-12899: value too large for column "SIZED"."V" (actual: 3, maximum: 2)
--> at: 'abc'
