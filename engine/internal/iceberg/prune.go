package iceberg

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/murmur3"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

type partitionField struct {
	SourceID  int       `json:"source-id"`
	Transform transform `json:"transform"`
}

// transform makes a partition's value from a column's. One that is not known prunes nothing.
type transform struct {
	name string
	size int64 // The number of buckets, or the width of a truncation.
}

func (t *transform) UnmarshalText(text []byte) error {
	name, size, _ := strings.Cut(strings.TrimSuffix(string(text), "]"), "[")
	t.name = name
	t.size, _ = strconv.ParseInt(size, 10, 32)
	return nil
}

// canonical spells a partition's value alike before and after its column's type was widened.
func (p *partitionField) canonical(field *Field, data []byte) string {
	if field != nil && field.sqlType.Kind.IsNumeric() && p.Transform.name != "bucket" {
		if value, ok := field.decode(data); ok {
			return value.String()
		}
	}
	return hex.EncodeToString(data)
}

// excludesPartitions reports whether no row of the partitions in some ranges can be in all the
// domains, whose columns are field ids.
func (m *metadata) excludesPartitions(layout *spec, ranges []summary, domains []source.Domain) bool {
	if layout == nil || len(ranges) != len(layout.Fields) {
		return false
	}
	for i, p := range layout.Fields {
		for d := range domains {
			if domains[d].Column == p.SourceID && p.Transform.excludes(m.fields[p.SourceID], ranges[i], &domains[d]) {
				return true
			}
		}
	}
	return false
}

// excludes turns a range of partitions back into bounds of their column, so that the engine's own
// test of bounds decides.
func (t transform) excludes(field *Field, s summary, domain *source.Domain) bool {
	if s.Lower == nil || s.Upper == nil { // Every value is NULL or NaN.
		isKnown := slices.Contains([]string{"identity", "bucket", "truncate", "year", "month", "day", "hour"}, t.name)
		return isKnown && s.HasNull && !field.sqlType.Kind.IsFloat() && !domain.OnlyNull
	}
	low, isInteger := littleEndian(*s.Lower)
	high, _ := littleEndian(*s.Upper)
	var b source.Bounds
	switch kind := field.sqlType.Kind; {
	case t.name == "identity":
		b = field.bounds(*s.Lower, *s.Upper)
		b.NoNaN = s.HasNaN != nil && !*s.HasNaN
	case t.name == "truncate" && t.size > 0:
		b = field.bounds(*s.Lower, *s.Upper)
		b.Max = t.lastTruncatedTo(b.Max, field)
	case t.name == "bucket" && t.size > 0 && isInteger:
		if t.missesBuckets(field, domain, low, high) {
			return true
		}
	case kind.IsDatetime() && isInteger && len(*s.Upper) == 4:
		if low <= 0 { // Early writers rounded times before 1970 up.
			low--
		}
		first, isPeriod := t.start(low)
		if !isPeriod {
			return false
		}
		next, _ := t.start(high + 1)
		b.Min, b.Max = instant(kind, first), instant(kind, next.Add(-time.Nanosecond))
	default:
		return false
	}
	b.NoNulls = !s.HasNull && !field.mayBeEmpty(b)
	return domain.Excludes(b)
}

// start returns when the n-th period since 1970 starts.
func (t transform) start(n int64) (time.Time, bool) {
	switch t.name {
	case "year":
		return time.Date(1970+int(n), 1, 1, 0, 0, 0, 0, time.UTC), true
	case "month":
		return time.Date(1970, time.Month(1+n), 1, 0, 0, 0, 0, time.UTC), true
	case "day":
		return time.Unix(n*types.SecondsPerDay, 0), true
	}
	return time.Unix(n*3600, 0), t.name == "hour"
}

// lastTruncatedTo returns a bound of the values that truncate to one.
func (t transform) lastTruncatedTo(value types.Value, field *Field) types.Value {
	switch value.Kind {
	case types.Number:
		return types.NewExact(types.Number, value.Exact.Add(types.NewDecimal(t.size-1, field.sqlType.Scale)))
	case types.Varchar:
		return types.NewText(value.Text + "\xff") // No UTF-8 has that byte.
	}
	return types.Value{}
}

// missesBuckets reports whether a domain is a list of values, none of which is in a range of buckets.
func (t transform) missesBuckets(field *Field, domain *source.Domain, low, high int64) bool {
	values := domain.Values
	if values == nil && !domain.Low.IsNull() && types.Compare(domain.Low, domain.High) == 0 {
		values = []types.Value{domain.Low}
	}
	return values != nil && !slices.ContainsFunc(values, func(value types.Value) bool {
		data, ok := field.hashed(value)
		bucket := int64(murmur3.Sum32(data)&math.MaxInt32) % t.size
		return !ok || bucket >= low && bucket <= high
	})
}

// bounds decodes a lower and an upper bound, either of which may be nil.
func (f *Field) bounds(lower, upper []byte) source.Bounds {
	decode := func(data []byte) types.Value {
		// Writers do not agree on the order of UUIDs.
		if value, ok := f.decode(data); ok && f.kind != "uuid" && !math.IsNaN(value.Float) {
			return value
		}
		return types.Value{}
	}
	b := source.Bounds{Min: decode(lower), Max: decode(upper)}
	if f.sqlType.Kind.IsFloat() && (b.Min.IsNull() || b.Max.IsNull()) { // A NaN may have spoiled both.
		return source.Bounds{}
	}
	return b
}

// mayBeEmpty reports whether the field may have empty text, which is NULL here but not to Iceberg.
func (f *Field) mayBeEmpty(b source.Bounds) bool { return f.sqlType.Kind.IsBytes() && b.Min.IsNull() }

// excludesFile reports whether a file's partition or its columns' bounds rule it out.
func (m *metadata) excludesFile(r *record, domains []source.Domain) bool {
	return m.excludesPartitions(r.spec, r.tuple, domains) || source.Filter{Domains: domains}.Excludes(func(id int) source.Bounds {
		field := m.fields[id]
		if _, isConstant := r.identity[id]; isConstant || field.kind == "nested" {
			return source.Bounds{}
		}
		lower, _ := r.Lower.get(id)
		upper, _ := r.Upper.get(id)
		nulls, knowsNulls := r.Nulls.get(id)
		nans, knowsNaNs := r.NaNs.get(id)
		b := field.bounds(lower, upper)
		b.NoNaN, b.NoNulls, b.AllNull = knowsNaNs && nans == 0, knowsNulls && nulls == 0 && !field.mayBeEmpty(b), knowsNulls && nulls == r.Rows
		return b
	})
}
