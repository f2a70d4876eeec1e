package samplelake

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/google/uuid"
)

const (
	days        = 730
	maxCustomer = 500_000
)

// Streams keep the draws for an event apart from those for the customer with the same number.
const (
	eventStream = iota + 1
	customerStream
)

func dayOf(n int) time.Time { return time.Date(2024, time.January, 1+n, 0, 0, 0, 0, time.UTC) }

// dice draws the random values of one event or customer. Products are converted to float64
// before they are added to, since some processors would fuse the two and round differently.
type dice struct{ *rand.Rand }

func newDice(stream uint64, id int64) dice {
	const goldenRatio = 0x9e3779b97f4a7c15 // Spreads neighbouring ids over the generator's states.
	return dice{rand.New(rand.NewPCG(stream*goldenRatio, uint64(id)*goldenRatio))}
}

// eventTime is an event's first draw, so that its day is cheap to find.
func (d dice) eventTime() time.Time {
	return dayOf(0).Add(time.Duration(d.Int64N(days*24*3600*1e6)) * time.Microsecond)
}

func (d dice) chance(p float64) bool         { return d.Float64() < p }
func (d dice) between(low, high int32) int32 { return low + d.Int32N(high-low+1) }
func (d dice) digits(low, high int32) string { return strconv.Itoa(int(d.between(low, high))) }
func (d dice) pick(values ...string) string  { return values[d.IntN(len(values))] }

// weighted picks a value by its share in a hundred.
func (d dice) weighted(shares []int, values ...string) string {
	roll := d.IntN(100)
	for i, share := range shares {
		if roll -= share; roll < 0 {
			return values[i]
		}
	}
	return values[len(values)-1]
}

func (d dice) bytes32() (b [32]byte) {
	for i := 0; i < len(b); i += 8 {
		binary.LittleEndian.PutUint64(b[i:], d.Uint64())
	}
	return b
}

func (d dice) hex64() string {
	b := d.bytes32()
	return hex.EncodeToString(b[:])
}

func (d dice) uuid() string {
	b := d.bytes32()
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80 // Version 4.
	return uuid.UUID(b[:16]).String()
}

// customer follows Zipf's law with exponent 1.5, by Devroye's rejection method: the first
// customer has 38% of the events.
func (d dice) customer() int64 {
	for {
		u, v := 1-d.Float64(), d.Float64()
		x := math.Floor(1 / (u * u))
		t := math.Sqrt(1 + 1/x)
		if x < 1<<62 && v*x*(t-1)/(math.Sqrt2-1) <= t/math.Sqrt2 {
			return int64(x) % (maxCustomer + 1)
		}
	}
}

func (d dice) purchaseAmount() float64 {
	return round(min(max(math.Exp(4.3+float64(1.2*d.NormFloat64())), 1), 9999.99), 2)
}

func round(x float64, places int) float64 {
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}
