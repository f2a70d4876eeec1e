package format

import (
	"errors"
	"math/big"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/types"
)

// Int128 reads a decimal's coefficient as Parquet, Avro and Iceberg store it: in big-endian two's
// complement, of any length. It reports false if there are no bytes, or the value needs over 16.
func Int128(b []byte) (hi int64, lo uint64, ok bool) {
	for len(b) > 16 && int8(b[0]) == int8(b[1])>>7 {
		b = b[1:]
	}
	if len(b) == 0 || len(b) > 16 {
		return 0, 0, false
	}
	hi = int64(int8(b[0]) >> 7)
	lo = uint64(hi)
	for _, next := range b {
		hi, lo = hi<<8|int64(lo>>56), lo<<8|uint64(next)
	}
	return hi, lo, true
}

// WideDecimal reads a coefficient that Int128 cannot, of up to 256 bits. Those are written for a
// column whose values each fit a NUMBER, but not at one scale.
func WideDecimal(b []byte, scale int) (types.Decimal, error) {
	const mostBytes = 32
	if len(b) == 0 || len(b) > mostBytes {
		return types.Decimal{}, errors.New("a decimal is empty, or has more than 256 bits")
	}
	n := new(big.Int).SetBytes(b)
	if int8(b[0]) < 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	digits := n.String()
	if len(strings.Trim(digits, "-0")) > types.DecimalDigits {
		return types.Decimal{}, errors.New("a decimal has more than 38 significant digits")
	}
	return types.ParseDecimal(digits + "e" + strconv.Itoa(-scale))
}
