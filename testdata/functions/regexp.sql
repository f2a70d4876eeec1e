-- Matching.
SELECT REGEXP_LIKE('Élan', '^[[:upper:]][[:lower:]]+$') AS v;
--> V
--> TRUE
SELECT REGEXP_LIKE('Stephen', '^ste(v|ph)en$', 'ci') AS v;
--> V
--> TRUE
SELECT REGEXP_LIKE('a' || CHR(10) || 'b', 'a.b') AS v;
--> V
--> FALSE
SELECT REGEXP_LIKE('a' || CHR(10) || 'b', '^b', 'm') AS v;
--> V
--> TRUE
SELECT REGEXP_LIKE('ab', 'a b', 'x') AS v;
--> V
--> TRUE
SELECT REGEXP_LIKE('bookkeeper', '(.)\1(.)\2') AS v;
--> V
--> TRUE
SELECT REGEXP_LIKE('1', '[\d]') AS v;
--> V
--> FALSE
SELECT REGEXP_LIKE('a', NULL) AS v;
--> V
--> NULL
SELECT REGEXP_LIKE(RPAD('a', 5000, 'a'), '^(a*)*b$') AS v;
--> V
--> FALSE

-- Occurrences and groups.
SELECT REGEXP_SUBSTR('a,b,,d', '[^,]+', 1, 3) AS v;
--> V
--> d
SELECT REGEXP_SUBSTR('a,b,,d', '(.*?)(,|$)', 1, 3, NULL, 1) AS v;
--> V
--> NULL
SELECT REGEXP_SUBSTR('a,b,,d', '(.*?)(,|$)', 1, 4, NULL, 1) AS v;
--> V
--> d
SELECT REGEXP_SUBSTR('1234567890', '(123)(4(56)(78))', 1, 1, 'i', 4) AS v;
--> V
--> 78
SELECT REGEXP_SUBSTR('abc', 'b', 1, 1, NULL, 2) AS v;
--> V
--> NULL
SELECT REGEXP_INSTR('öl 12', '\d+', 1, 1, 1) AS v;
--> V
--> 6
SELECT REGEXP_INSTR('abc', 'x') AS v;
--> V
--> 0
SELECT REGEXP_COUNT('123123123123', '123', 3) AS v;
--> V
--> 3
SELECT REGEXP_COUNT('abc', 'x') AS v;
--> V
--> 0

-- Replacing.
SELECT REGEXP_REPLACE('+46 (70) 123', '[^0-9]') AS v;
--> V
--> 4670123
SELECT REGEXP_REPLACE('a   b  c', ' +', '_') AS v;
--> V
--> a_b_c
SELECT REGEXP_REPLACE('å1ä2', '[^0-9]', '-') AS v;
--> V
--> -1-2
SELECT REGEXP_REPLACE('abc', 'b*', 'X') AS v;
--> V
--> XaXXcX
SELECT REGEXP_REPLACE('a1b2c3', '\d', '#', 3, 2) AS v;
--> V
--> a1b2c#
SELECT REGEXP_REPLACE('abc', '(b)', '\\\1\1') AS v;
--> V
--> a\bbc
SELECT REGEXP_REPLACE('abc', NULL, 'x') AS v;
--> V
--> abc
SELECT REGEXP_REPLACE('abc', '.') AS v;
--> V
--> NULL

-- Refusals.
SELECT REGEXP_LIKE('a', '(a') AS v;
--> ORA-12725: invalid regular expression '(a': missing closing )
--> at: REGEXP_LIKE('a', '(a')
SELECT REGEXP_LIKE('a', '[a') AS v;
--> ORA-12726: invalid regular expression '[a': missing closing ]
--> at: REGEXP_LIKE('a', '[a')
SELECT REGEXP_LIKE('a', '\1') AS v;
--> ORA-12727: invalid back reference in regular expression '\1'
--> at: REGEXP_LIKE('a', '\1')
SELECT REGEXP_LIKE('a', '[z-a]') AS v;
--> ORA-12728: invalid regular expression '[z-a]': invalid character class range
--> at: REGEXP_LIKE('a', '[z-a]')
SELECT REGEXP_LIKE('a', '[[:vowel:]]') AS v;
--> ORA-12729: invalid regular expression '[[:vowel:]]': invalid character class range
--> at: REGEXP_LIKE('a', '[[:vowel:]]')
SELECT REGEXP_LIKE('a', 'a', 'g') AS v;
--> ORA-01760: illegal match parameter 'g'
--> Use i (ignore case), c (match case), n (dot matches newline), m (many lines) or x (ignore spaces).
--> at: REGEXP_LIKE('a', 'a', 'g')
SELECT REGEXP_SUBSTR('a', 'a', 0) AS v;
--> ORA-01428: argument '0' is out of range
--> at: REGEXP_SUBSTR('a', 'a', 0)

-- Splitting skips empty fields.
SELECT s, REGEXP_SUBSTR(s, '[^,]+') a, REGEXP_SUBSTR(s, '[^,]+', 1, 2) b, REGEXP_INSTR(s, '[^,]+', 1, 3, 1) past_c
FROM (VALUES ('a,bb,ccc'), (',,a,,b,'), (',,,'), ('é,ö,x'), ('one')) v (s);
--> S | A | B | PAST_C
--> a,bb,ccc | a | bb | 9
--> ,,a,,b, | a | b | 0
--> ,,, | NULL | NULL | 0
--> é,ö,x | é | ö | 6
--> one | one | NULL | 0
