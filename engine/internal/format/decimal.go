package format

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
