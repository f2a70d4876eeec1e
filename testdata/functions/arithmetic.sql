-- Exact, whatever the size.
SELECT 1 / 3 AS v;
--> V
--> 0.33333333333333333333333333333333333333
SELECT 2 / 3 * 3 AS v;
--> V
--> 2
SELECT -9223372036854775808 - 1 AS v;
--> V
--> -9223372036854775809
SELECT -(-9223372036854775807 - 1) AS v;
--> V
--> 9223372036854775808
SELECT 4294967296 * 4294967296 AS v;
--> V
--> 18446744073709551616
SELECT 0.000000001 * 0.0000000001 AS v;
--> V
--> 0.0000000000000000001
SELECT 99999999999999999999999999999999999999 + 0.5 AS v;
--> V
--> 100000000000000000000000000000000000000
SELECT 1e-100 * 1e-100 AS v;
--> V
--> 0
SELECT 1e100 * 1e26 AS v;
--> ORA-01426: numeric overflow
--> A NUMBER is less than 1e126; BINARY_DOUBLE reaches 1e308.
--> at: 1e100 * 1e26
SELECT 1 / 0 AS v;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: 1 / 0
SELECT NULL / 0 AS v;
--> V
--> NULL

-- Floats follow IEEE 754.
SELECT 1d / 0 AS v;
--> V
--> Infinity
SELECT 0d / 0 AS v;
--> V
--> NaN
SELECT 0.1f + 0.2f AS v;
--> V
--> 0.3
SELECT 0.1d + 0.2 AS v;
--> V
--> 0.30000000000000004
SELECT '1.5' * 2 AS v;
--> V
--> 3

-- Rounding.
SELECT ROUND(-2.5) AS v;
--> V
--> -3
SELECT ROUND(1250, -2) AS v;
--> V
--> 1300
SELECT ROUND(5, -200) AS v;
--> V
--> 0
SELECT ROUND(1 / 3, 200) AS v;
--> V
--> 0.33333333333333333333333333333333333333
SELECT TRUNC(-15.79, 1) AS v;
--> V
--> -15.7
SELECT FLOOR(-0.001) AS v;
--> V
--> -1
SELECT CEIL(0.001) AS v;
--> V
--> 1
SELECT FLOOR(-7 / 2) AS v;
--> V
--> -4
SELECT ROUND(2 / 3, 4) AS v;
--> V
--> 0.6667
SELECT ROUND(1 / 0, 4) AS v;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: 1 / 0
SELECT ROUND_TIES_TO_EVEN(0.125, 2) AS v;
--> V
--> 0.12
SELECT ROUND_TIES_TO_EVEN(-3.5) AS v;
--> V
--> -4
SELECT ROUND(-2.5d) AS v;
--> V
--> -3
SELECT ROUND(0.49999999999999994d) AS v;
--> V
--> 0
SELECT ROUND(1.005d, 2) AS v;
--> V
--> 1
SELECT ROUND(78.35d, 1) AS v;
--> V
--> 78.4
SELECT ROUND(0.125d, 2) AS v;
--> V
--> 0.13
SELECT ROUND(1e20d, 2) AS v;
--> V
--> 100000000000000000000
SELECT ROUND(BINARY_DOUBLE_NAN, 2) AS v;
--> ORA-01722: NaN cannot be a NUMBER
--> Replace it first, as in NANVL(x, NULL).
--> at: ROUND(BINARY_DOUBLE_NAN, 2)

-- Remainders and bits.
SELECT MOD(5.5, 2) AS v;
--> V
--> 1.5
SELECT MOD(1e60, 7) AS v;
--> V
--> 1
SELECT MOD(-7.5d, 2) AS v;
--> V
--> -1.5
SELECT REMAINDER(10, 4) AS v;
--> V
--> 2
SELECT REMAINDER(14, 4) AS v;
--> V
--> -2
SELECT BITAND(-1, 255) AS v;
--> V
--> 255
SELECT BITOR(18446744073709551616, 1) AS v;
--> V
--> 18446744073709551617
SELECT SIGN(-0.5) AS v;
--> V
--> -1
SELECT ABS(-9223372036854775807 - 1) AS v;
--> V
--> 9223372036854775808

-- Powers and logarithms.
SELECT POWER(-2, 3) AS v;
--> V
--> -8
SELECT POWER(2, -2) AS v;
--> V
--> 0.25
SELECT POWER(0, 0) AS v;
--> V
--> 1
SELECT POWER(8, 1 / 3) AS v;
--> V
--> 2
SELECT POWER(-8, 0.5) AS v;
--> ORA-01428: argument '-8' is out of range
--> at: POWER(-8, 0.5)
SELECT POWER(0, -1) AS v;
--> ORA-01476: divisor is equal to zero
--> To get NULL instead, divide by NULLIF(divisor, 0).
--> at: POWER(0, -1)
SELECT POWER(10, 126) AS v;
--> ORA-01426: numeric overflow
--> A NUMBER is less than 1e126; BINARY_DOUBLE reaches 1e308.
--> at: POWER(10, 126)
SELECT POWER(10, 1e30) AS v;
--> ORA-01426: numeric overflow
--> A NUMBER is less than 1e126; BINARY_DOUBLE reaches 1e308.
--> at: POWER(10, 1e30)
SELECT SQRT(15241578750190521) AS v;
--> V
--> 123456789
SELECT SQRT(-1) AS v;
--> ORA-01428: argument '-1' is out of range
--> at: SQRT(-1)
SELECT SQRT(-1d) AS v;
--> V
--> NaN
SELECT LN(EXP(3)) AS v;
--> V
--> 3
SELECT LN(0) AS v;
--> ORA-01428: argument '0' is out of range
--> at: LN(0)
SELECT LOG(10, 1000) AS v;
--> V
--> 3
SELECT LOG(10, 1000d) AS v;
--> V
--> 3
SELECT LOG(1, 5) AS v;
--> ORA-01428: argument '1' is out of range
--> at: LOG(1, 5)
SELECT EXP(300) AS v;
--> ORA-01426: numeric overflow
--> A NUMBER is less than 1e126; BINARY_DOUBLE reaches 1e308.
--> at: EXP(300)
SELECT ROUND(SIN(30 * ACOS(-1) / 180), 30) AS v;
--> V
--> 0.5
SELECT ASIN(2) AS v;
--> ORA-01428: argument '2' is out of range
--> at: ASIN(2)
SELECT TANH(1000) AS v;
--> V
--> 1
SELECT WIDTH_BUCKET(100, 0, 100, 10) AS v;
--> V
--> 11
SELECT WIDTH_BUCKET(-1, 0, 100, 10) AS v;
--> V
--> 0
SELECT WIDTH_BUCKET(95, 100, 0, 10) AS v;
--> V
--> 1
SELECT WIDTH_BUCKET(1, 0, 10, 0) AS v;
--> ORA-30494: WIDTH_BUCKET needs two different bounds and at least one bucket
--> at: WIDTH_BUCKET(1, 0, 10, 0)
SELECT GREATEST(1, 2.5, 2) AS v;
--> V
--> 2.5
SELECT LEAST(1d, BINARY_DOUBLE_NAN) AS v;
--> V
--> 1
SELECT GREATEST(DATE '2024-01-01', '2024-02-01') AS v;
--> V
--> 2024-02-01 00:00:00
SELECT GREATEST(1, DATE '2024-01-01') AS v;
--> ORA-00932: inconsistent datatypes: expected NUMBER got DATE
--> at: GREATEST(1, DATE '2024-01-01')
SELECT NANVL(0d / 0, NULL) AS v;
--> V
--> NULL
SELECT CEILING(POW(1.5, 2)) AS v;
--> V
--> 3
SELECT LOG10(5) AS v;
--> ORA-00904: "LOG10": invalid identifier
--> In Oracle's SQL, write something like LOG(10, x).
--> at: LOG10
SELECT VSIZE(5) AS v;
--> ORA-03001: unimplemented feature: the function VSIZE
--> at: VSIZE
SELECT ABS(1, 2) AS v;
--> ORA-00909: invalid number of arguments for ABS
--> Write ABS(x).
--> at: ABS(1, 2)
SELECT ABS(DATE '2024-01-01') AS v;
--> ORA-00932: inconsistent datatypes: ABS does not apply to DATE
--> Write ABS(x).
--> at: ABS(DATE '2024-01-01')

-- TRUNC cuts the digits that a float is shown with, so it never changes one that is short enough.
SELECT TRUNC(4.35d, 2) AS a, TRUNC(-4.35d, 2) AS b, TRUNC(1.6699999999999997d, 2) AS c, TRUNC(4.359d, 2) AS d, TRUNC(0.001d, 2) AS e FROM dual;
--> A | B | C | D | E
--> 4.35 | -4.35 | 1.66 | 4.35 | 0
SELECT COUNT(*) FROM dual WHERE TRUNC(TO_BINARY_DOUBLE(LEVEL / 100), 2) <> LEVEL / 100 CONNECT BY LEVEL <= 2000;
--> COUNT(*)
--> 0

SELECT TRUNC(0.7f, 1) a, TRUNC(4.35f, 2) b, TRUNC(-4.359f, 2) c, TRUNC(CAST(NULL AS BINARY_FLOAT), 2) d FROM dual;
--> A | B | C | D
--> 0.7 | 4.35 | -4.35 | NULL
