package window

import (
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func ranking(name string) function {
	switch name {
	case "ROW_NUMBER":
		return rowNumber
	case "RANK":
		return byPeers(func(before, _, _, _ int) (int, int) { return before + 1, 1 })
	case "DENSE_RANK":
		return byPeers(func(_, _, run, _ int) (int, int) { return run + 1, 1 })
	case "PERCENT_RANK":
		return byPeers(func(before, _, _, rows int) (int, int) { return before, max(rows-1, 1) })
	}
	return byPeers(func(_, through, _, rows int) (int, int) { return through, rows })
}

func rowNumber(s *slice, out *vector.Vector) (*vector.Vector, error) {
	numbers := out.MakeInts(len(s.rows), 0)
	for from, to := range s.eachPartition {
		for i := from; i < to; i++ {
			numbers[i] = int64(i - from + 1)
		}
	}
	return out, nil
}

// byPeers gives each run of peers a fraction, from the rows before it and through it, its
// number, and the rows in its partition.
func byPeers(fraction func(before, through, run, rows int) (numerator, denominator int)) function {
	return func(s *slice, out *vector.Vector) (*vector.Vector, error) {
		out.Reset(vector.Ints)
		for from, starts := range s.eachPeerRun {
			for run := range len(starts) - 1 {
				if s.interruptedAt(run) {
					return nil, s.ctx.Err()
				}
				above, below := fraction(starts[run]-from, starts[run+1]-from, run, starts[len(starts)-1]-from)
				if below == 1 {
					for range starts[run+1] - starts[run] {
						out.AppendInt(int64(above), 0)
					}
					continue
				}
				value := types.NewDecimal(int64(above), 0).Quo(types.NewDecimal(int64(below), 0))
				for range starts[run+1] - starts[run] {
					out.AppendDecimal(value)
				}
			}
		}
		return out, nil
	}
}

func ntile(input int) function {
	return func(s *slice, out *vector.Vector) (*vector.Vector, error) {
		tiles := out.MakeInts(len(s.rows), 0)
		for from, to := range s.eachPartition {
			buckets, err := count(s.stored.Columns[input], int(s.rows[from]), 1)
			if err != nil {
				return nil, err
			}
			size, larger := (to-from)/buckets, (to-from)%buckets
			for tile := 1; from < to; tile++ {
				end := from + size
				if tile <= larger {
					end++
				}
				for ; from < end; from++ {
					tiles[from] = int64(tile)
				}
			}
		}
		return out, nil
	}
}

// count reads a row of a numeric argument as a whole number, which must be at least least.
func count(v *vector.Vector, row, least int) (int, error) {
	const huge = 1 << 40 // Beyond any partition, and safe to add to a position.
	if v.IsNull(row) {
		return 0, sqlerr.New(sqlerr.ArgumentOutOfRange, "an analytic function's count or offset is NULL")
	}
	n, fits := int64(0), v.Form == vector.Ints && v.Scale == 0
	if fits {
		n = v.Ints[row]
	} else if n, fits = v.Decimal(row).Trunc(0).Int64(0); !fits {
		n = huge * int64(v.Decimal(row).Sign())
	}
	if n < int64(least) {
		return 0, sqlerr.New(sqlerr.ArgumentOutOfRange, "argument '%s' is out of range", v.Decimal(row))
	}
	return int(min(n, huge)), nil
}
