-- Positions count characters.
SELECT SUBSTR('Malmö city', 5, 3) AS v;
--> V
--> ö c
SELECT SUBSTR('Malmö', -2) AS v;
--> V
--> mö
SELECT SUBSTR('abc', -4) AS v;
--> V
--> NULL
SELECT SUBSTR('abc', 4) AS v;
--> V
--> NULL
SELECT SUBSTR('abc', 2, -1) AS v;
--> V
--> NULL
SELECT SUBSTR('abcdef', 2.9, 1e30) AS v;
--> V
--> bcdef
SELECT SUBSTR(12345, 2, 2) AS v;
--> V
--> 23
SELECT SUBSTRB('öl', 2) AS v;
--> V
--> l
SELECT INSTR('öl och öl', 'öl', 2) AS v;
--> V
--> 8
SELECT INSTR('aaa', 'aa', 1, 2) AS v;
--> V
--> 2
SELECT INSTR('a.b.c', '.', -1) AS v;
--> V
--> 4
SELECT INSTR('abc', 'b', 0) AS v;
--> V
--> 0
SELECT INSTR('abc', 'b', 9) AS v;
--> V
--> 0
SELECT INSTR('abc', 'b', 1, 0) AS v;
--> ORA-01428: argument '0' is out of range
--> at: INSTR('abc', 'b', 1, 0)

-- Cleaning.
SELECT UPPER('straße ÿ@[`{') AS v;
--> V
--> STRAßE Ÿ@[`{
SELECT LOWER('ABCDEFGHIJKLMNOPQRSTUVWXYZ@[') AS v;
--> V
--> abcdefghijklmnopqrstuvwxyz@[
SELECT INITCAP('o''neil élan 2nd') AS v;
--> V
--> O'Neil Élan 2nd
SELECT TRIM(BOTH 'é' FROM 'ééaé') AS v;
--> V
--> a
SELECT TRIM(TRAILING '0' FROM 1200) AS v;
--> V
--> 12
SELECT LTRIM('xyxa', 'xy') AS v;
--> V
--> a
SELECT RTRIM('aaa', 'a') AS v;
--> V
--> NULL
SELECT LTRIM('a', NULL) AS v;
--> V
--> NULL
SELECT LPAD('é', 4, 'äb') AS v;
--> V
--> äbäé
SELECT RPAD('abc', 0) AS v;
--> V
--> NULL
SELECT LENGTH(RPAD('a', 1e9)) AS v;
--> V
--> 32767
SELECT REPLACE('aaa', 'aa', 'b') AS v;
--> V
--> ba
SELECT REPLACE('abc', NULL, 'x') AS v;
--> V
--> abc
SELECT REPLACE('a b', ' ') AS v;
--> V
--> ab
SELECT REPLACE(RPAD('a', 32767, 'a'), 'a', RPAD('b', 32767)) AS v;
--> ORA-01489: result is too long: a function can build text of at most 16 MB, and 1024 MB in a batch of rows
--> at: REPLACE(RPAD('a', 32767, 'a'), 'a', RPAD('b', 32767))
SELECT TRANSLATE('crème', 'èe', 'e') AS v;
--> V
--> crem
SELECT TRANSLATE('aab', 'aa', 'xy') AS v;
--> V
--> xxb
SELECT SOUNDEX('Ashcraft') AS v;
--> V
--> A261
SELECT SOUNDEX('Lee') AS v;
--> V
--> L000
SELECT ASCII('é') AS v;
--> V
--> 50089
SELECT CHR(50089) AS v;
--> V
--> é
SELECT CHR(-1) AS v;
--> ORA-01428: argument '-1' is out of range
--> at: CHR(-1)
SELECT UNISTR('\D83D\DE00\\') AS v;
--> V
--> 😀\
SELECT ASCIISTR('😀') AS v;
--> V
--> \D83D\DE00
SELECT UNISTR('\12') AS v;
--> ORA-30186: '\' must be followed by four hexadecimal characters or another '\'
--> at: UNISTR('\12')
SELECT 'a' || NULL || 0.5 || DATE '2024-03-05' AS v;
--> V
--> a.505-MAR-24

-- LIKE.
SELECT 'Malmö' LIKE 'Mal__' AS v;
--> V
--> TRUE
SELECT 'abcabc' LIKE '%bc%bc' AS v;
--> V
--> TRUE
SELECT 'abc' LIKE 'ab%bc' AS v;
--> V
--> FALSE
SELECT '50%' LIKE '%!%' ESCAPE '!' AS v;
--> V
--> TRUE
SELECT 'abc' LIKE NULL AS v;
--> V
--> NULL
SELECT 'a' LIKE 'a!' ESCAPE '!' AS v;
--> ORA-01424: missing or illegal character following the escape character
--> Only %, _ and ! itself can follow !.
--> at: 'a' LIKE 'a!' ESCAPE '!'
SELECT 'a' LIKE 'a' ESCAPE '!!' AS v;
--> ORA-01425: escape character must be character string of length 1
--> at: 'a' LIKE 'a' ESCAPE '!!'

-- Hashes.
SELECT STANDARD_HASH('abc') AS v;
--> V
--> A9993E364706816ABA3E25717850C26C9CD0D89D
SELECT STANDARD_HASH('abc', 'CRC') AS v;
--> ORA-03052: unknown hash algorithm 'CRC'
--> Use SHA1, SHA256, SHA384, SHA512 or MD5.
--> at: STANDARD_HASH('abc', 'CRC')
SELECT ORA_HASH(1.50) = ORA_HASH(3 / 2) AS v;
--> V
--> TRUE
SELECT SYS_GUID() = SYS_GUID() AS v;
--> V
--> FALSE
SELECT DBMS_RANDOM.VALUE(5, 6) BETWEEN 5 AND 6 AS v;
--> V
--> TRUE
SELECT DBMS_RANDOM.VALUE < 1 AS v;
--> V
--> TRUE
SELECT REGEXP_LIKE(DBMS_RANDOM.STRING('l', 8), '^[a-z]{8}$') AS v;
--> V
--> TRUE
