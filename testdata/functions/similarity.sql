-- The pairs are those that Oracle's manual scores.
SELECT a, UTL_MATCH.JARO_WINKLER_SIMILARITY(a, b) AS jaro, UTL_MATCH.EDIT_DISTANCE_SIMILARITY(a, b) AS edit, UTL_MATCH.EDIT_DISTANCE(a, b) AS edits
FROM (VALUES ('Dunningham', 'Cunnigham'), ('Abroms', 'Abrams'), ('Lampley', 'Campley'), ('Marhta', 'Martha'),
             ('Jonathon', 'Jonathan'), ('Jeraldine', 'Geraldine'), ('ö', 'ö'), ('a', 'b'), ('x', NULL)) v (a, b);
--> A | JARO | EDIT | EDITS
--> Dunningham | 89 | 80 | 2
--> Abroms | 92 | 83 | 1
--> Lampley | 90 | 86 | 1
--> Marhta | 96 | 67 | 2
--> Jonathon | 95 | 88 | 1
--> Jeraldine | 92 | 89 | 1
--> ö | 100 | 100 | 0
--> a | 0 | 0 | 1
--> x | NULL | NULL | NULL
SELECT UTL_MATCH.EDIT_DISTANCE(RPAD('a', 4001), 'a') FROM dual;
--> ORA-01428: UTL_MATCH compares texts of up to 4000 bytes, and one has 4001
--> Compare their starts, with SUBSTRB.
--> at: UTL_MATCH.EDIT_DISTANCE(RPAD('a', 4001), 'a')
