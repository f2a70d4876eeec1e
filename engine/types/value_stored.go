package types

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// MarshalText writes a value as a database stores it: its kind's number, a colon, and the
// number or, in hex, the bytes. NULL is empty.
func (v Value) MarshalText() ([]byte, error) {
	if v.IsNull() {
		return nil, nil
	}
	text := append(strconv.AppendInt(nil, int64(v.Kind), 10), ':')
	switch {
	case v.Kind.IsFloat():
		return strconv.AppendFloat(text, v.Float, 'g', -1, 64), nil
	case v.Kind.IsBytes():
		return hex.AppendEncode(text, []byte(v.Text)), nil
	}
	return v.Exact.Append(text), nil
}

// UnmarshalText is the inverse of MarshalText.
func (v *Value) UnmarshalText(text []byte) error {
	if *v = (Value{}); len(text) == 0 {
		return nil
	}
	number, content, _ := strings.Cut(string(text), ":")
	kind, err := strconv.ParseUint(number, 10, 8)
	if err != nil || kind >= uint64(len(kindNames)) {
		return fmt.Errorf("%q is no kind of value", number)
	}
	switch v.Kind = Kind(kind); {
	case v.Kind.IsFloat():
		v.Float, err = strconv.ParseFloat(content, 64)
	case v.Kind.IsBytes():
		text, err = hex.DecodeString(content)
		v.Text = string(text)
	default:
		v.Exact, err = ParseDecimal(content)
	}
	return err
}
