package function

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/google/uuid"
	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	badContext   sqlerr.Code = 2003
	badAlgorithm sqlerr.Code = 3052
)

func systemFunctions() []Declaration {
	return []Declaration{
		{Name: "STANDARD_HASH", Params: "value [, algorithm]", Example: "STANDARD_HASH('abc', 'MD5')",
			Summary: "The SHA1 (the default), SHA256, SHA384, SHA512 or MD5 digest of a text or RAW value.",
			forms:   []form{takes(varchar, varchar).gives(raw, standardHash), takes(raw, varchar).gives(raw, standardHash)}},
		{Name: "ORA_HASH", Params: "value [, largest [, seed]]", forms: []form{takes(anything, number, number).gives(number, bucketHash)},
			Summary: "A hash from 0 to `largest`, for sampling and bucketing. The values are stable, but are not Oracle's.", Example: "ORA_HASH('abc', 99)"},
		{Name: "SYS_GUID", volatile: true, forms: []form{takes().gives(raw, pure(newGUIDs))}, Summary: "A new random identifier of 16 bytes."},
		{Name: "DBMS_RANDOM.VALUE", Params: "[low, high]", Bare: true, Syntax: "DBMS_RANDOM.VALUE[(low, high)]", volatile: true, resolve: resolveRandom,
			Summary: "A random NUMBER from 0 up to 1, or from low up to high."},
		{Name: "DBMS_RANDOM.NORMAL", Bare: true, volatile: true, forms: []form{takes().gives(number, pure(randomNormal))},
			Summary: "A random NUMBER from the standard normal distribution."},
		{Name: "DBMS_RANDOM.STRING", Params: "kind, length", volatile: true, forms: []form{takes(varchar, number).gives(varchar, pure(randomText))},
			Summary: "Random letters of a kind: U (upper case), L (lower), A (both), X (upper case and digits) or P (any printable)."},
		{Name: "USER", Bare: true, Summary: "The session's user.",
			forms: []form{takes().gives(varchar, constant(func(r *request) types.Value { return types.NewText(r.User) }))}},
		{Name: "SYS_CONTEXT", Params: "namespace, name", forms: []form{takes(varchar, varchar).gives(varchar, sessionContext)},
			Summary: "From USERENV: SESSION_USER, CURRENT_USER, CURRENT_SCHEMA, LANGUAGE or NLS_DATE_FORMAT.", Example: "SYS_CONTEXT('USERENV', 'NLS_DATE_FORMAT')"},
		{Name: "SYS_CONNECT_BY_PATH", Params: "value, separator", Class: SyntaxClass,
			Summary: "In a CONNECT BY query, the values from the root to this row, each after the separator."},
	}
}

func standardHash(*request) Kernel {
	algorithms := compiler[hash.Hash]{compile: func(texts []string) (hash.Hash, error) {
		switch strings.ToUpper(texts[0]) {
		case "", "SHA1":
			return sha1.New(), nil
		case "SHA256":
			return sha256.New(), nil
		case "SHA384":
			return sha512.New384(), nil
		case "SHA512":
			return sha512.New(), nil
		case "MD5":
			return md5.New(), nil
		}
		return nil, sqlerr.New(badAlgorithm, "unknown hash algorithm '%s'", texts[0]).WithHint("Use SHA1, SHA256, SHA384, SHA512 or MD5.")
	}}
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Texts)
		return algorithms.runs(args[1:], rows, func(h hash.Hash, from, to int) error {
			return appendRows(args, from, to, out, func(i int) error {
				h.Reset()
				h.Write(args[0].Text(i))
				return endText(out, h.Sum(out.Bytes))
			})
		})
	}
}

// bucketHash hashes a number's text, so that it does not matter how a vector holds it.
func bucketHash(*request) Kernel {
	var buffer []byte
	return func(args columns, rows int, out *vector.Vector) error {
		return eachRow(args, rows, out, vector.Ints, func(i int) error {
			settings := [...]int64{math.MaxUint32, 0}
			for n, arg := range args[1:] {
				var fits bool
				if settings[n], fits = arg.Decimal(i).Trunc(0).Int64(0); !fits || settings[n]>>32 != 0 {
					return outOfRange(arg.Decimal(i))
				}
			}
			switch v := args[0]; v.Form {
			case vector.Texts:
				buffer = append(buffer[:0], v.Text(i)...)
			case vector.Floats:
				buffer = types.AppendFloat(buffer[:0], double, v.Floats[i])
			default:
				buffer = v.Decimal(i).Append(buffer[:0])
			}
			out.AppendInt(int64(xxh3.HashSeed(buffer, uint64(settings[1]))%uint64(settings[0]+1)), 0)
			return nil
		})
	}
}

func newGUIDs(args columns, rows int, out *vector.Vector) error {
	return eachText(args, rows, out, func(dst []byte, _ int) []byte {
		id := uuid.New()
		return append(dst, id[:]...)
	})
}

const randomDecimals = 12 // Few enough that sums and products stay in int64.

func resolveRandom(r *request) error {
	if len(r.Args) == 1 {
		return sqlerr.New(wrongArgumentCount, "%s takes both bounds or neither", r.Name)
	}
	return r.choose(takes(number, number).gives(number, pure(func(args columns, rows int, out *vector.Vector) error {
		return eachRow(args, rows, out, vector.Ints, func(i int) error {
			d := types.NewDecimal(rand.Int64N(vector.Pow10(randomDecimals)), randomDecimals)
			if len(args) > 0 {
				d = args[0].Decimal(i).Add(d.Mul(args[1].Decimal(i).Sub(args[0].Decimal(i))))
			}
			return appendNumber(out, d)
		})
	})))
}

func randomNormal(_ columns, rows int, out *vector.Vector) error {
	results := out.MakeInts(rows, randomDecimals)
	for i := range results {
		results[i] = int64(rand.NormFloat64() * math.Pow10(randomDecimals))
	}
	return nil
}

func randomText(args columns, rows int, out *vector.Vector) error {
	const all = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	return eachText(args, rows, out, func(dst []byte, i int) []byte {
		alphabet := all[10:36]
		switch args[0].Text(i)[0] | 0x20 {
		case 'l':
			alphabet = all[36:62]
		case 'a':
			alphabet = all[10:62]
		case 'x':
			alphabet = all[:36]
		case 'p':
			alphabet = all
		}
		for range min(intOr(args, 1, i, 0), maxPadding) {
			dst = append(dst, alphabet[rand.IntN(len(alphabet))])
		}
		return dst
	})
}

func sessionContext(r *request) Kernel {
	values := compiler[string]{compile: func(texts []string) (string, error) {
		if !strings.EqualFold(texts[0], "USERENV") {
			return "", nil
		}
		switch strings.ToUpper(texts[1]) {
		case "SESSION_USER", "CURRENT_USER", "CURRENT_SCHEMA":
			return r.User, nil
		case "LANGUAGE":
			return "AMERICAN_AMERICA.AL32UTF8", nil
		case "NLS_DATE_FORMAT":
			return r.Formats.writing(date), nil
		case "":
			return "", nil
		}
		return "", sqlerr.New(badContext, "USERENV has no parameter '%s'", texts[1]).WithHint("%s", r.declaration.Summary)
	}}
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Texts)
		return values.runs(args, rows, func(value string, from, to int) error {
			return appendRows(args, from, to, out, func(int) error { return endText(out, append(out.Bytes, value...)) })
		})
	}
}
