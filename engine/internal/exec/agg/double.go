package agg

import "math"

// Double is a float with its rounding error beside it, good for about 32 digits. A sum kept
// this way rounds to the same float in whatever order it was added.
type Double struct{ High, Low float64 }

// Add returns d + x, by Knuth's error-free sum.
func (d Double) Add(x float64) Double {
	sum := d.High + x
	part := sum - d.High
	return Double{sum, d.Low + ((d.High - (sum - part)) + (x - part))}
}

// Plus returns d + e.
func (d Double) Plus(e Double) Double {
	sum := d.Add(e.High)
	sum.Low += e.Low
	return sum
}

// minus returns d - e.
func (d Double) minus(e Double) Double { return d.Plus(Double{-e.High, -e.Low}) }

// Product returns a * b exactly.
func Product(a, b float64) Double {
	rounded := float64(a * b) // The conversion keeps the compiler from fusing this too.
	return Double{rounded, math.FMA(a, b, -rounded)}
}

func (d Double) times(e Double) Double {
	d, e = Double{High: d.High}.Add(d.Low), Double{High: e.High}.Add(e.Low)
	product := Product(d.High, e.High)
	product.Low += float64(d.High*e.Low) + float64(d.Low*e.High)
	return product
}

// Round returns the nearest float.
func (d Double) Round() float64 {
	if math.IsInf(d.High, 0) {
		return d.High // Its error is NaN.
	}
	return d.High + d.Low
}
