-- One scalar.
SELECT JSON_VALUE('{"a":"x\u00e9\"y"}', '$.a') AS v;
--> V
--> xé"y
SELECT JSON_VALUE('{"a":12345678901234567890.5}', '$.a' RETURNING NUMBER) AS v;
--> V
--> 12345678901234567890.5
SELECT JSON_VALUE('{"a":"2024-03-05T10:00:00Z"}', '$.a' RETURNING TIMESTAMP) AS v;
--> V
--> 2024-03-05 10:00:00
SELECT JSON_VALUE('{"a":true}', '$.a') AS v;
--> V
--> true
SELECT JSON_VALUE('{"a":false}', '$.a' RETURNING NUMBER) AS v;
--> V
--> 0
SELECT JSON_VALUE('{"a":null}', '$.a' DEFAULT 'x' ON EMPTY) AS v;
--> V
--> NULL
SELECT JSON_VALUE('{"a":[1]}', '$.a') AS v;
--> V
--> NULL
SELECT JSON_VALUE('{"a":1', '$.a') AS v;
--> V
--> NULL
SELECT JSON_VALUE('{"a":"long"}', '$.a' RETURNING VARCHAR2(2)) AS v;
--> V
--> NULL
SELECT JSON_VALUE('{"a":"x"}', '$.a' RETURNING NUMBER DEFAULT -1 ON ERROR) AS v;
--> V
--> -1
SELECT JSON_VALUE('{}', '$.a' DEFAULT 'none' ON EMPTY) AS v;
--> V
--> none
SELECT JSON_VALUE('{}', '$.a' ERROR ON ERROR NULL ON EMPTY) AS v;
--> V
--> NULL
SELECT JSON_VALUE('{}', '$.a' ERROR ON ERROR) AS v;
--> ORA-40462: the JSON path matched no value
--> at: JSON_VALUE('{}', '$.a' ERROR ON ERROR)
SELECT JSON_VALUE('{"a":1', '$.a' ERROR ON ERROR) AS v;
--> ORA-40441: JSON syntax error
--> at: JSON_VALUE('{"a":1', '$.a' ERROR ON ERROR)
SELECT JSON_VALUE('[1,2]', '$[*]' ERROR ON ERROR) AS v;
--> ORA-40470: JSON_VALUE evaluated to multiple values
--> at: JSON_VALUE('[1,2]', '$[*]' ERROR ON ERROR)
SELECT JSON_VALUE('[1,2]', '$' ERROR ON ERROR) AS v;
--> ORA-40456: JSON_VALUE evaluated to a non-scalar value; JSON_QUERY gives objects and arrays
--> at: JSON_VALUE('[1,2]', '$' ERROR ON ERROR)
SELECT JSON_VALUE('{}', 'a') AS v;
--> ORA-40442: JSON path expression syntax error at character 1 of 'a'
--> A path looks like $.items[0].price, $."odd name"[*] or $.items?(@.price > 5).
--> at: JSON_VALUE('{}', 'a')

-- Fragments and tests.
SELECT JSON_QUERY('{"a": {"b": [1, " "]}}', '$.a') AS v;
--> V
--> {"b":[1," "]}
SELECT JSON_QUERY('[1,2]', '$[*]') AS v;
--> V
--> NULL
SELECT JSON_QUERY('[[1]]', '$[0]' WITH WRAPPER) AS v;
--> V
--> [[1]]
SELECT JSON_QUERY('[[1]]', '$[0]' WITH CONDITIONAL WRAPPER) AS v;
--> V
--> [1]
SELECT JSON_QUERY('[1,2]', '$[*]' ERROR ON ERROR) AS v;
--> ORA-40480: result cannot be returned without WITH WRAPPER
--> at: JSON_QUERY('[1,2]', '$[*]' ERROR ON ERROR)
SELECT JSON_EXISTS('{"a":null}', '$.a') AS v;
--> V
--> TRUE
SELECT JSON_EXISTS('nonsense', '$.a') AS v;
--> V
--> FALSE
SELECT '{"a":1}' IS JSON AS v;
--> V
--> TRUE
SELECT '{"a":}' IS JSON AS v;
--> V
--> FALSE

-- Building.
SELECT JSON_OBJECT('q"' VALUE 'a' || CHR(10), 'n' VALUE NULL, 'b' VALUE TRUE) AS v;
--> V
--> {"q\"":"a\n","n":null,"b":true}
SELECT JSON_OBJECT('n' VALUE NULL, 'x' VALUE 0.5d ABSENT ON NULL) AS v;
--> V
--> {"x":0.5}
SELECT JSON_ARRAY('[1]', JSON_QUERY('[1]', '$'), NULL NULL ON NULL) AS v;
--> V
--> ["[1]",[1],null]
SELECT JSON_ARRAY(TIMESTAMP '2024-03-05 10:00:00 +01:00', BINARY_DOUBLE_NAN) AS v;
--> V
--> ["2024-03-05T10:00:00+01:00","NaN"]
SELECT JSON_OBJECT(NULL VALUE 1) AS v;
--> ORA-40595: a key of JSON_OBJECT is NULL
--> at: JSON_OBJECT(NULL VALUE 1)

-- What a JSON function makes is embedded as JSON, through subqueries and views too.
WITH made AS (SELECT JSON_ARRAY(1, 'a') items, '[2]' plain FROM dual)
SELECT JSON_OBJECT('sub' VALUE (SELECT JSON_ARRAYAGG(LEVEL) FROM dual CONNECT BY LEVEL <= 2), 'view' VALUE a.items,
  'chosen' VALUE NVL(b.items, JSON_ARRAY()), 'text' VALUE a.plain) document FROM made a, made b;
--> DOCUMENT
--> {"sub":[1,2],"view":[1,"a"],"chosen":[1,"a"],"text":"[2]"}

SELECT JSON_OBJECTAGG('k' || MOD(LEVEL, 2) VALUE SUM(LEVEL)) totals FROM dual CONNECT BY LEVEL <= 4 GROUP BY MOD(LEVEL, 2);
--> TOTALS
--> {"k1":4,"k0":6}

SELECT JSON_ARRAY(v) mixed FROM (SELECT JSON_ARRAY(1) v FROM dual UNION ALL SELECT '1,"x"' FROM dual) ORDER BY v;
--> MIXED
--> ["1,\"x\""]
--> ["[1]"]
