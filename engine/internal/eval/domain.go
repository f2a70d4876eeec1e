package eval

import (
	"bytes"
	"math"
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
		sel = sel[:0]
		for i, value := range v.Decimals {
			if d.Contains(types.NewExact(types.Number, value)) {
				sel = append(sel, uint16(i))
			}
		}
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

func (t *DomainTest) selectTextList(sel vector.Selection, v *vector.Vector) vector.Selection {
	list, n := t.domain.Values, 0
	if len(list) > shortList && t.texts == nil {
		t.texts = make(map[string]bool, len(list))
		for _, value := range list {
			t.texts[value.Text] = true
		}
	}
	for i, span := range v.Spans {
		text := mem.String(span.Of(v.Bytes))
		sel[n] = uint16(i)
		if t.texts != nil {
			n += mem.Bit(t.texts[text])
			continue
		}
		for j := range list {
			if list[j].Text == text {
				n++
				break
			}
		}
	}
	return sel[:n]
}
