package segment

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

type shape struct {
	name     string
	kind     types.Kind
	rows     int
	value    func(*rand.Rand) types.Value
	encoding encoding
	width    int
}

func ints(span int64) func(*rand.Rand) types.Value {
	return func(r *rand.Rand) types.Value { return types.NewInt(r.Int64N(span) - 1e12) }
}

func texts(distinct int) func(*rand.Rand) types.Value {
	return func(r *rand.Rand) types.Value { return types.NewText(fmt.Sprint("text ", r.IntN(distinct))) }
}

var shapes = []shape{
	{"bytes", types.Number, 5000, ints(256), offset, 1},
	{"words", types.Number, 5000, ints(257), offset, 2},
	{"longs", types.Number, 5000, ints(1 << 32), offset, 4},
	{"wide", types.Number, 5000, ints(math.MaxInt64), plain, 0},
	{"scales", types.Number, 5000, func(r *rand.Rand) types.Value {
		return types.NewExact(types.Number, types.NewDecimal(r.Int64N(100), r.IntN(3)))
	}, offset, 2},
	{"decimals", types.Number, 500, func(r *rand.Rand) types.Value {
		return types.NewExact(types.Number, types.NewDecimal(r.Int64()-1<<62, r.IntN(60)-30))
	}, plain, 0},
	{"floats", types.BinaryDouble, 5000, func(r *rand.Rand) types.Value { return types.NewDouble(r.NormFloat64()) }, plain, 0},
	{"few texts", types.Varchar, 5000, texts(200), coded, 1},
	{"more texts", types.Varchar, 5000, texts(700), coded, 2},
	{"distinct texts", types.Varchar, 5000, texts(1e9), plain, 0},
	{"null numbers", types.Number, 100, func(*rand.Rand) types.Value { return types.Value{} }, coded, 0},
	{"null texts", types.Varchar, 100, func(*rand.Rand) types.Value { return types.Value{} }, coded, 0},
}

// build returns a column of the shape, fed in batches of every form, and its rows.
func (s shape) build(random *rand.Rand, b *Builder, withNulls bool) (*Column, *vector.Vector) {
	want := vector.New(s.kind)
	b.Start(s.kind, s.rows*random.IntN(2))
	for want.Len() < s.rows {
		batch := vector.New(s.kind)
		for range min(1+random.IntN(900), s.rows-want.Len()) {
			if withNulls && random.IntN(9) == 0 {
				batch.AppendNull()
			} else {
				batch.AppendValue(s.value(random))
			}
		}
		if dict := batch; random.IntN(2) == 0 && want.Len() > 0 {
			batch = new(vector.Vector)
			for i, code := range random.Perm(len(batch.MakeCodes(dict.Len(), dict))) {
				batch.Codes[i] = uint32(code)
			}
		}
		b.Append(batch)
		want.Append(batch)
	}
	return b.Finish(), want
}

func checkRows(t *testing.T, random *rand.Rand, c *Column, want *vector.Vector) {
	t.Helper()
	var buffer Buffer
	for from := 0; from < want.Len(); from += 333 {
		to := min(from+333, want.Len())
		selection := vector.Selection{}
		for i := range to - from {
			if random.IntN(3) == 0 {
				selection = append(selection, uint16(i))
			}
		}
		all := c.Read(&buffer, from, to, nil)
		for i := range to - from {
			if vector.Compare(all, i, want, from+i) != 0 {
				t.Fatalf("row %d is %v, want %v", from+i, all.Value(i, c.kind), want.Value(from+i, c.kind))
			}
		}
		some := c.Read(&buffer, from, to, selection)
		for i, row := range selection {
			if vector.Compare(some, i, want, from+int(row)) != 0 {
				t.Fatalf("selected row %d is wrong", from+int(row))
			}
		}
	}
	var least, greatest types.Value
	nulls := 0
	for i := range want.Len() {
		value := want.Value(i, c.kind)
		if value.IsNull() {
			nulls++
		} else if greatest.IsNull() || types.Compare(value, greatest) > 0 {
			greatest = value
		}
		if types.Compare(value, least) < 0 {
			least = value
		}
	}
	if b := c.Bounds(); types.Compare(b.Min, least) != 0 || types.Compare(b.Max, greatest) != 0 ||
		b.NoNulls != (nulls == 0) || b.AllNull != (nulls == want.Len()) {
		t.Fatalf("bounds are %+v, want %v to %v with %d nulls", b, least, greatest, nulls)
	}
}

func TestColumnsKeepTheirRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var builder Builder
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			for _, withNulls := range []bool{false, true} {
				c, want := s.build(random, &builder, withNulls)
				s.build(random, &builder, true) // The builder's next column must leave this one alone.
				if c.encoding != s.encoding || c.width != s.width {
					t.Errorf("encoding %d of width %d, want %d of %d", c.encoding, c.width, s.encoding, s.width)
				}
				checkRows(t, random, c, want)
				decoded, err := Decode(c.AppendTo(nil))
				if err != nil {
					t.Fatal(err)
				}
				checkRows(t, random, decoded, want)
			}
		})
	}
}

func TestAdoptedDictionaryIsBoundedByItsUsedEntries(t *testing.T) {
	dict := vector.FromValues(types.Varchar, types.NewText("a"), types.NewText("m"), types.Value{}, types.NewText("z"))
	var v vector.Vector
	v.ViewCodes([]uint32{1, 3, 1, 3, 1, 3, 1, 3}, dict)
	var b Builder
	b.Start(types.Varchar, 16)
	b.Append(&v)
	b.Append(&v)
	want := vector.New(types.Varchar)
	want.Append(&v)
	want.Append(&v)
	checkRows(t, rand.New(rand.NewPCG(1, 2)), b.Finish(), want)
}

func TestDamageIsCaught(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, s := range shapes {
		s.rows = 60
		c, _ := s.build(random, new(Builder), true)
		for at := range len(c.AppendTo(nil)) {
			data := c.AppendTo(nil)
			data[at] ^= 1 << random.IntN(8)
			if _, err := Decode(data); !errors.Is(err, ErrChecksum) {
				t.Fatalf("%s: a flipped bit at %d gives %v", s.name, at, err)
			}
		}
	}
}

// FuzzDecode gives each input a right checksum, so that the checks behind it are reached.
func FuzzDecode(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, s := range shapes {
		s.rows = 20
		c, _ := s.build(random, new(Builder), true)
		for at := range headerSize {
			data := c.AppendTo(nil)
			data[at] ^= 1 << random.IntN(8)
			f.Add(data[:len(data)-checksumSize])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Decode(binary.LittleEndian.AppendUint64(data[:len(data):len(data)], xxh3.Hash(data)))
		if err != nil {
			return
		}
		n := min(c.Rows(), 4096)
		copied := new(vector.Vector)
		if copied.Append(c.Read(new(Buffer), 0, n, nil)); copied.Len() != n {
			t.Fatalf("read %d rows of %d", copied.Len(), n)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, s := range shapes[:10] {
		s.rows = 1 << 16
		c, _ := s.build(rand.New(rand.NewPCG(1, 2)), new(Builder), false)
		b.Run(s.name, func(b *testing.B) {
			var buffer Buffer
			for b.Loop() {
				for from := 0; from < s.rows; from += 2048 {
					c.Read(&buffer, from, from+2048, nil)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*s.rows), "ns/row")
		})
	}
}
