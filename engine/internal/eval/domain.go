package eval

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// shortList is the longest IN list for which trying every value beats a search.
const shortList = 8

// DomainTest picks the rows of flat vectors that lie in a domain, with its constants
// converted once to the form of the data.
type DomainTest struct {
	domain source.Domain

	scale     int // That of the integer forms below; -1 before the first batch.
	low, high int64
	ints      []int64
	texts     map[string]bool
	sieve     *[1 << sieveBits]bool // Of the texts, by hashOfEnds.
	keys      []int64
}

// NewDomainTest returns one worker's test for a domain.
func NewDomainTest(domain source.Domain) *DomainTest { return &DomainTest{domain: domain, scale: -1} }

// Select picks the rows of v that are in the domain.
func (t *DomainTest) Select(buffer vector.Selection, v *vector.Vector) vector.Selection {
	d := &t.domain
	if d.OnlyNull || d.Values == nil && d.Low.IsNull() && d.High.IsNull() {
		return compute.SelectNulls(buffer, v, d.OnlyNull)
	}
	sel := mem.Resize(buffer, v.Len())
	switch {
	case v.Form == vector.Ints:
		sel = t.selectInts(sel, v.Ints, v.Scale)
	case v.Form == vector.Floats:
		t.keys = compute.FloatKeys(t.keys, v.Floats)
		sel = t.selectInts(sel, t.keys, 0)
	case v.Form == vector.Decimals:
		sel = t.selectDecimals(sel, v.Decimals)
	case d.Values == nil:
		sel = t.selectTextRange(sel, v)
	default:
		sel = t.selectTextList(sel, v)
	}
	return compute.DropNulls(sel, v)
}

func (t *DomainTest) selectInts(sel vector.Selection, values []int64, scale int) vector.Selection {
	if scale != t.scale {
		t.convert(scale)
	}
	if t.low > t.high {
		return sel[:0]
	}
	sel = compute.SelectBetween(sel, values, t.low, t.high)
	if len(t.ints) < 2 {
		return sel
	}
	n := 0
	for _, row := range sel {
		sel[n] = row
		n += t.listed(values[row])
	}
	return sel[:n]
}

func (t *DomainTest) listed(value int64) (found int) {
	if len(t.ints) > shortList {
		_, ok := slices.BinarySearch(t.ints, value)
		return mem.Bit(ok)
	}
	for _, member := range t.ints {
		found |= mem.Bit(member == value)
	}
	return found
}

// convert finds the domain's closed range, and its list, in integers of a scale.
func (t *DomainTest) convert(scale int) {
	d := &t.domain
	t.scale, t.ints = scale, t.ints[:0]
	low, lowExists := nearestInside(d.Low, d.LowOpen, scale, 1)
	high, highExists := nearestInside(d.High, d.HighOpen, scale, -1)
	for _, value := range d.Values {
		if n, exact := asInt(value, scale); exact && low <= n && n <= high {
			t.ints = append(t.ints, n)
		}
	}
	switch {
	case !lowExists || !highExists || d.Values != nil && len(t.ints) == 0:
		t.low, t.high = 1, 0
	case d.Values != nil:
		t.low, t.high = t.ints[0], t.ints[len(t.ints)-1]
	default:
		t.low, t.high = low, high
	}
}

func asInt(value types.Value, scale int) (n int64, exact bool) {
	if value.Kind.IsFloat() {
		return compute.FloatKey(value.Float), true
	}
	return value.Exact.Int64(scale)
}

// nearestInside returns the first integer that satisfies a bound, going inward (1 for up).
func nearestInside(bound types.Value, open bool, scale int, inward int64) (n int64, exists bool) {
	outermost, innermost := int64(math.MinInt64), int64(math.MaxInt64)
	if inward < 0 {
		outermost, innermost = innermost, outermost
	}
	if bound.IsNull() {
		return outermost, true
	}
	n, exact := asInt(bound, scale)
	if !exact {
		liesInward := int64(bound.Exact.Sign()) == inward
		var fits bool
		if n, fits = bound.Exact.Trunc(scale).Int64(scale); !fits {
			return outermost, !liesInward
		}
		open = liesInward // Truncating moved the bound outward.
	}
	if open {
		return n + inward, n != innermost
	}
	return n, true
}

func (t *DomainTest) selectDecimals(sel vector.Selection, values []types.Decimal) vector.Selection {
	d, n := &t.domain, 0
	hasLow, hasHigh := !d.Low.IsNull(), !d.High.IsNull()
	for i, value := range values {
		sel[n] = uint16(i)
		n += mem.Bit((!hasLow || value.Cmp(d.Low.Exact) >= mem.Bit(d.LowOpen)) && (!hasHigh || d.High.Exact.Cmp(value) >= mem.Bit(d.HighOpen)) &&
			(d.Values == nil || d.Contains(types.NewExact(types.Number, value))))
	}
	return sel[:n]
}

func (t *DomainTest) selectTextRange(sel vector.Selection, v *vector.Vector) vector.Selection {
	d, n := &t.domain, 0
	low, high := mem.Bytes(d.Low.Text), mem.Bytes(d.High.Text)
	for i, span := range v.Spans {
		text := span.Of(v.Bytes)
		sel[n] = uint16(i)
		n += mem.Bit((len(low) == 0 || bytes.Compare(text, low) >= mem.Bit(d.LowOpen)) &&
			(len(high) == 0 || bytes.Compare(high, text) >= mem.Bit(d.HighOpen)))
	}
	return sel[:n]
}

// selectTextList first drops the rows whose ends no member has, with no call and no branch.
func (t *DomainTest) selectTextList(sel vector.Selection, v *vector.Vector) vector.Selection {
	list := t.domain.Values
	if t.sieve == nil {
		t.sieve, t.texts = new([1 << sieveBits]bool), make(map[string]bool, len(list))
		for _, value := range list {
			t.sieve[hashOfEnds(mem.Bytes(value.Text), vector.NewSpan(0, len(value.Text)))], t.texts[value.Text] = true, true
		}
	}
	n, sieve := 0, t.sieve
	for i, span := range v.Spans {
		sel[n] = uint16(i)
		n += mem.Bit(sieve[hashOfEnds(v.Bytes, span)])
	}
	return slices.DeleteFunc(sel[:n], func(row uint16) bool { return !t.texts[mem.String(v.Text(int(row)))] })
}

const sieveBits = 12

// hashOfEnds hashes a text's length, and its first and last eight bytes.
func hashOfEnds(data []byte, span vector.Span) uint64 {
	const odd = 0x9e3779b97f4a7c15
	from, length := span.Offset(), span.Len()
	var first, last uint64
	if length >= 8 {
		first, last = binary.LittleEndian.Uint64(data[from:]), binary.LittleEndian.Uint64(data[from+length-8:])
	} else {
		first = compute.TextWord(data, from, length)
	}
	return (first + bits.RotateLeft64(last*odd, 32) + uint64(length)) * odd >> (64 - sieveBits)
}
