package function

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const badBucketCount sqlerr.Code = 30494

// bucketsOfNumbers is widthBucket in int64 or floats, for constant bounds that ascend. It reports whether it applies.
func bucketsOfNumbers(args columns, out *vector.Vector) bool {
	v, bounds := args[0], args[1:3]
	for _, setting := range args[1:] {
		if !isUniform(setting) {
			return false
		}
	}
	buckets := int64(intOr(args, 3, 0, 0))
	if v.Form == vector.Floats {
		low, high := bounds[0].Floats[0], bounds[1].Floats[0]
		results := out.MakeInts(len(v.Floats), 0)
		for i, x := range v.Floats {
			results[i] = bucketAt((x-low)*float64(buckets)/(high-low), buckets)
		}
		return buckets > 0 && low != high
	}
	low, lowFits := bounds[0].Decimal(0).Int64(v.Scale)
	high, highFits := bounds[1].Decimal(0).Int64(v.Scale)
	if v.Form != vector.Ints || !lowFits || !highFits || low >= high || buckets < 1 || !productFits(size(low)|size(high), size(buckets), 60) {
		return false
	}
	results, width := out.MakeInts(len(v.Ints), 0), newDivisor(uint64(high-low))
	for i, x := range v.Ints {
		results[i] = int64(width.divide(uint64((min(max(x, low), high)-low)*buckets))) + int64(mem.Bit(x >= low))
	}
	return true
}

// bucketAt takes a place in buckets from the low end. NaN is beyond the high end.
func bucketAt(place float64, buckets int64) int64 {
	if !(place < float64(buckets)) {
		return buckets + 1
	}
	return int64(max(math.Floor(place), -1)) + 1
}

func widthBucket(r *request) Kernel {
	return func(args columns, rows int, out *vector.Vector) error {
		if !r.NoFastPaths && bucketsOfNumbers(args, out) {
			out.InheritNulls(args[0])
			return nil
		}
		return bucketsByRow(args, rows, out)
	}
}

func bucketsByRow(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		buckets := intOr(args, 3, i, 0)
		var place float64 // In buckets from the low end.
		var empty bool
		if args[0].Form == vector.Floats {
			x, low, high := args[0].Floats[i], args[1].Floats[i], args[2].Floats[i]
			place, empty = (x-low)*float64(buckets)/(high-low), low == high
		} else if low, high := args[1].Decimal(i), args[2].Decimal(i); low.Cmp(high) != 0 {
			place = down.decimal(args[0].Decimal(i).Sub(low).Mul(whole(buckets)).Quo(high.Sub(low)), 0).Float64()
		} else {
			empty = true
		}
		if buckets < 1 || empty {
			return sqlerr.New(badBucketCount, "WIDTH_BUCKET needs two different bounds and at least one bucket")
		}
		out.AppendInt(bucketAt(place, int64(buckets)), 0)
		return nil
	})
}
