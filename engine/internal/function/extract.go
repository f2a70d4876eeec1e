package function

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const badExtractField sqlerr.Code = 30076

// extractFields returns the fields that a kind has.
func extractFields(kind types.Kind) []string {
	fields := []string{"QUARTER", "YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "TIMEZONE_HOUR", "TIMEZONE_MINUTE"}
	switch kind {
	case yearMonth:
		return fields[1:3]
	case daySecond:
		return fields[3:7]
	case zoned:
		return fields
	}
	return fields[:7]
}

func extract(r *request) Kernel {
	kind := r.scalar.Args[1].Kind
	fields := compiler[string]{compile: func(texts []string) (string, error) {
		if field := strings.ToUpper(texts[0]); slices.Contains(extractFields(kind), field) {
			return field, nil
		}
		return "", sqlerr.New(badExtractField, "invalid extract field %s for %s", texts[0], r.Args[1].Kind).
			WithHint("Its fields are %s.", strings.Join(extractFields(kind), ", "))
	}}
	return func(args columns, rows int, out *vector.Vector) error {
		v := args[1]
		out.Reset(vector.Ints)
		return fields.runs(args[:1], rows, func(field string, from, to int) error {
			return appendRows(args, from, to, out, func(i int) error {
				if kind.IsInterval() {
					out.AppendDecimal(intervalField(field, v.Decimal(i)))
				} else {
					out.AppendDecimal(momentField(field, momentAt(v, i)))
				}
				return nil
			})
		})
	}
}

func secondOfDay(seconds int64) uint32 {
	return uint32(seconds - types.DayOfSecond(seconds)*daySeconds)
}

func momentField(field string, m types.Moment) types.Decimal {
	year, month, day := types.DateOfDay(types.DayOfSecond(m.Seconds))
	switch field {
	case "YEAR":
		return whole(year)
	case "QUARTER":
		return whole((month + 2) / 3)
	case "MONTH":
		return whole(month)
	case "DAY":
		return whole(day)
	case "TIMEZONE_HOUR":
		return whole(int(m.Offset / 60))
	case "TIMEZONE_MINUTE":
		return whole(int(m.Offset % 60))
	}
	return intervalField(field, types.NewDecimal(int64(secondOfDay(m.Seconds))*1e9+int64(m.Nanos), types.NanoScale))
}

// intervalField returns a field of a number of seconds or months, with its sign.
func intervalField(field string, d types.Decimal) types.Decimal {
	n, _ := d.Trunc(0).Int64(0)
	switch field {
	case "YEAR":
		n /= 12
	case "MONTH":
		n %= 12
	case "DAY":
		n /= daySeconds
	case "HOUR":
		n = n / 3600 % 24
	case "MINUTE":
		n = n / 60 % 60
	default:
		return d.Sub(types.NewDecimal(n-n%60, 0))
	}
	return types.NewDecimal(n, 0)
}
