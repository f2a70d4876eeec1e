package iceberg

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/types"
)

const timeLayout = "15:04:05.000000"

// decode reads a value in Iceberg's binary form, which may be that of a narrower type that the
// field once had. It reports false if the bytes are no such value.
func (f *Field) decode(data []byte) (value types.Value, ok bool) {
	kind := f.sqlType.Kind
	n, isInteger := littleEndian(data)
	switch f.kind {
	case "boolean":
		return types.NewBool(len(data) == 1 && data[0] != 0), len(data) == 1
	case "int", "long":
		return types.NewInt(n), isInteger
	case "float", "double":
		if len(data) == 4 {
			return types.Value{Kind: kind, Float: float64(math.Float32frombits(uint32(n)))}, true
		}
		return types.Value{Kind: kind, Float: math.Float64frombits(uint64(n))}, isInteger
	case "date", "timestamp":
		if len(data) == 4 {
			return types.NewExact(kind, types.NewDecimal(n*types.SecondsPerDay, 0)), true
		}
		return types.NewExact(kind, types.NewDecimal(n, f.sqlType.Scale)), isInteger && kind == types.Timestamp
	case "time":
		return types.NewText(time.UnixMicro(n).UTC().Format(timeLayout)), isInteger
	case "decimal":
		hi, lo, ok := format.Int128(data)
		return types.NewExact(types.Number, types.NewDecimal128(hi, lo, f.sqlType.Scale)), ok
	case "uuid":
		id, err := uuid.FromBytes(data)
		if err != nil {
			id, err = uuid.ParseBytes(data)
		}
		return types.NewText(id.String()), err == nil
	case "string", "binary":
		return bytesValue(kind, data), true
	}
	return value, false
}

func bytesValue(kind types.Kind, data []byte) types.Value {
	if len(data) == 0 {
		return types.Value{}
	}
	return types.Value{Kind: kind, Text: string(data)}
}

func littleEndian(data []byte) (int64, bool) {
	switch len(data) {
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(data))), true
	case 8:
		return int64(binary.LittleEndian.Uint64(data)), true
	}
	return 0, false
}

// hashed returns the bytes that the bucket transform hashes, if the value is one of the field's type.
func (f *Field) hashed(value types.Value) (data []byte, ok bool) {
	switch f.kind {
	case "int", "long", "timestamp":
		n, ok := value.Exact.Int64(min(f.sqlType.Scale, 6)) // Nanoseconds are hashed as microseconds.
		return binary.LittleEndian.AppendUint64(nil, uint64(n)), ok
	case "date":
		seconds, ok := value.Exact.Int64(0)
		return binary.LittleEndian.AppendUint64(nil, uint64(seconds/types.SecondsPerDay)), ok
	case "decimal":
		hi, lo, ok := value.Exact.Int128(f.sqlType.Scale)
		data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(hi)), lo)
		for len(data) > 1 && int8(data[0]) == int8(data[1])>>7 {
			data = data[1:]
		}
		return data, ok
	case "uuid":
		id, err := uuid.Parse(value.Text)
		return id[:], err == nil
	}
	return []byte(value.Text), f.kind == "string" || f.kind == "binary"
}

// parseDefault reads a value in Iceberg's JSON form.
func (f *Field) parseDefault() (types.Value, error) {
	text, kind := string(f.InitialDefault), f.sqlType.Kind
	if text == "" || text == "null" || kind == types.Null {
		return types.Value{}, nil
	}
	if text[0] == '"' {
		if err := json.Unmarshal(f.InitialDefault, &text); err != nil {
			return types.Value{}, err
		}
	}
	switch f.kind {
	case "boolean":
		b, err := strconv.ParseBool(text)
		return types.NewBool(b), err
	case "int", "long", "decimal":
		d, err := types.ParseDecimal(text)
		return types.NewExact(kind, d), err
	case "float":
		x, err := strconv.ParseFloat(text, 32)
		return types.Value{Kind: kind, Float: x}, err
	case "double":
		x, err := strconv.ParseFloat(text, 64)
		return types.NewDouble(x), err
	case "date":
		day, err := time.Parse(time.DateOnly, text)
		return instant(kind, day), err
	case "timestamp":
		at, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(text, "+00:00"))
		return instant(kind, at), err
	case "time":
		at, err := time.Parse(time.TimeOnly, text)
		return types.NewText(at.Format(timeLayout)), err
	case "binary":
		data, err := hex.DecodeString(text)
		return bytesValue(kind, data), err
	}
	return types.NewText(text), nil
}

func instant(kind types.Kind, at time.Time) types.Value {
	return types.NewExact(kind, types.MomentOfTime(at).Decimal().Normalize())
}
