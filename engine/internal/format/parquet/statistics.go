package parquet

import (
	"cmp"
	"math"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// recorded is statistics as a writer gave them. Counts that it left out are negative.
type recorded struct {
	min, max              []byte
	minExact, maxExact    bool
	signedOrder           bool // They are the old fields, for which all types sort as signed.
	nulls, nans, distinct int64
}

func parseStatistics(data []byte) recorded {
	unknown := recorded{nulls: -1, nans: -1}
	if data == nil {
		return unknown
	}
	r, t := unknown, structAt(data)
	var oldMin, oldMax []byte
	for id := range t.fields() {
		switch id {
		case 1:
			oldMax = t.bytes()
		case 2:
			oldMin = t.bytes()
		case 3:
			r.nulls = t.int64()
		case 4:
			r.distinct = t.int64()
		case 5:
			r.max = t.bytes()
		case 6:
			r.min = t.bytes()
		case 7:
			r.maxExact = t.bool()
		case 8:
			r.minExact = t.bool()
		case 9:
			r.nans = t.int64()
		}
	}
	if t.bad {
		return unknown
	}
	if r.min == nil && r.max == nil {
		r.min, r.max, r.signedOrder = oldMin, oldMax, true
	}
	return r
}

func (f *file) uncompressedBytes(split int, column *field) (bytes int64) {
	for leaf := column.firstLeaf; leaf < column.endLeaf; leaf++ {
		c, _ := f.chunk(split, leaf) // Damage counts as nothing here, and is reported by the decoder.
		bytes += min(max(c.uncompressed, 0), 1<<40)
	}
	return bytes
}

func (f *file) Statistics(split, column int) format.Statistics {
	field := f.schema.fields[column]
	c, err := f.chunk(split, field.firstLeaf)
	if err != nil || !field.isFlat() {
		return format.Statistics{Bytes: f.uncompressedBytes(split, field)}
	}
	r := parseStatistics(c.statistics)
	const pageHeaderBytes, smallDictionary = 14, 128 << 10 // A larger one may have filled up.
	if r.distinct <= 0 && c.dictionary > pageHeaderBytes && c.dictionary < min(smallDictionary, c.length/2+256) {
		r.distinct = max(1, (c.dictionary-pageHeaderBytes)/int64(cmp.Or(field.width, 4+(len(r.min)+len(r.max))/2)))
	}
	return format.Statistics{
		Bounds: f.bounds(field, r, f.groups[split].rows),
		Nulls:  max(r.nulls, 0), Distinct: max(r.distinct, 0), Bytes: max(c.uncompressed, 0),
	}
}

// bounds keeps what is safe to believe of the statistics of some rows.
func (f *file) bounds(leaf *field, r recorded, rows int64) source.Bounds {
	b := source.Bounds{NoNulls: r.nulls == 0 || leaf.repetition == required, NoNaN: r.nans == 0}
	b.AllNull = !b.NoNulls && r.nulls == rows && len(r.min) == 0 && len(r.max) == 0
	kind := leaf.kind()
	if f.orders(leaf, r) {
		low, high := leaf.statistic(r.min), leaf.statistic(r.max)
		// Text has no least value where that is empty.
		if !high.IsNull() && (types.Compare(low, high) <= 0 || kind.IsBytes() && r.min != nil && len(r.min) == 0) {
			b.Min, b.Max = low, high
		}
	}
	switch {
	case kind.IsBytes() && leaf.physical == byteArrayType:
		b.NoNulls = b.NoNulls && !b.Min.IsNull() // Empty text is NULL too.
		b.Attained = r.minExact && r.maxExact
	case kind.IsFloat():
		b.Attained = b.NoNaN && b.Min.Float != 0 && b.Max.Float != 0 // A zero's sign is not recorded.
	default:
		b.Attained = leaf.physical != fixedType || leaf.meaning == decimal || r.minExact && r.maxExact
	}
	b.Attained = b.Attained && !b.Min.IsNull()
	return b
}

// orders reports whether the writer's least and greatest values follow the type's own order.
func (f *file) orders(leaf *field, r recorded) bool {
	switch {
	case leaf.physical == int96Type || leaf.meaning == opaque && leaf.physical == byteArrayType:
		return false
	case leaf.meaning == unsigned:
		return !r.signedOrder && f.ordered && !strings.HasPrefix(f.writer, "parquet-go version")
	case leaf.physical < byteArrayType:
		return true
	case leaf.meaning == decimal && strings.HasPrefix(f.writer, "parquet-cpp version"):
		return false // Until 4.0, when it took another name, it compared their bytes wrongly.
	}
	return !r.signedOrder && (f.ordered || leaf.meaning == text)
}

// statistic decodes a least or greatest value. It is NULL if absent, damaged or NaN.
func (v *valueType) statistic(raw []byte) types.Value {
	c := converter{valueType: v}
	var decoded *vector.Vector
	var err error
	switch {
	case v.physical == booleanType && len(raw) == 1:
		return types.NewBool(raw[0]&1 != 0)
	case v.physical == byteArrayType && len(raw) > 0:
		c.bytes.MakeSpans(1, raw)[0] = vector.NewSpan(0, len(raw))
		decoded, err = c.byteArrays(&c.bytes)
	case v.width > 0 && len(raw) == v.width:
		decoded, err = c.fixed(raw)
	}
	if decoded == nil || err != nil || decoded.Form == vector.Floats && math.IsNaN(decoded.Floats[0]) {
		return types.Value{}
	}
	return decoded.Value(0, v.kind())
}
