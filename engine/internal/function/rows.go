package function

import (
	"bytes"
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// columns are a kernel's arguments.
type columns = []*vector.Vector

// eachRow resets out, and has row append a result for each row that has no NULL in args. It is
// for work that dwarfs a call; the cheap and common kernels have loops of their own.
func eachRow(args columns, rows int, out *vector.Vector, form vector.Form, row func(i int) error) error {
	out.Reset(form)
	return appendRows(args, 0, rows, out, row)
}

// appendRows is eachRow for some of the rows.
func appendRows(args columns, from, to int, out *vector.Vector, row func(i int) error) error {
	nullable := false
	for _, arg := range args {
		nullable = nullable || arg.HasNulls()
	}
	for i := from; i < to; i++ {
		if nullable && anyNull(args, i) {
			out.AppendNull()
		} else if err := row(i); err != nil {
			return err
		}
	}
	return nil
}

// eachText is eachRow for a function that appends its result to dst.
func eachText(args columns, rows int, out *vector.Vector, write func(dst []byte, i int) []byte) error {
	return eachRow(args, rows, out, vector.Texts, func(i int) error { return endText(out, write(out.Bytes, i)) })
}

// endText adds as a row what has been appended to out.Bytes to give extended.
func endText(out *vector.Vector, extended []byte) error {
	start := len(out.Bytes)
	if len(extended)-start > maxResultBytes || len(extended) > maxBatchBytes {
		return resultTooLong()
	}
	out.Bytes = extended
	out.EndText(start)
	return nil
}

func isNull(v *vector.Vector, i int) bool { return len(v.Nulls) > 0 && v.Nulls[i] }

func anyNull(args columns, i int) bool {
	for _, arg := range args {
		if isNull(arg, i) {
			return true
		}
	}
	return false
}

// textOr returns a row of an optional argument, where NULL is empty.
func textOr(args columns, n, i int, absent string) []byte {
	switch {
	case n >= len(args):
		return []byte(absent)
	case isNull(args[n], i):
		return nil
	}
	return args[n].Text(i)
}

// intOr returns a row of an optional numeric argument, truncated and brought within 32 bits.
func intOr(args columns, n, i, absent int) int {
	if n >= len(args) {
		return absent
	}
	if v := args[n]; areWhole(v) {
		return int(max(-math.MaxInt32, min(v.Ints[i], math.MaxInt32)))
	}
	return int(max(-math.MaxInt32, min(args[n].Decimal(i).Trunc(0).Float64(), math.MaxInt32)))
}

func momentAt(v *vector.Vector, i int) types.Moment {
	if v.Form == vector.Ints {
		return types.MomentAt(v.Ints[i], v.Scale)
	}
	return types.MomentOf(v.Decimals[i])
}

func appendMoment(out *vector.Vector, m types.Moment) {
	const widest = math.MaxInt64/int64(1e9) - 1
	if m.Offset == 0 && m.Nanos == 0 && areWhole(out) {
		out.AppendInt(m.Seconds, 0)
		return
	}
	if m.Offset == 0 && out.Form == vector.Ints && out.Scale <= types.NanoScale && max(m.Seconds, -m.Seconds) < widest {
		if unit := int32(vector.Pow10(types.NanoScale - out.Scale)); m.Nanos%unit == 0 {
			out.AppendInt(m.Seconds*vector.Pow10(out.Scale)+int64(m.Nanos/unit), out.Scale)
			return
		}
	}
	out.AppendDecimal(m.Decimal())
}

// areWhole reports whether a vector's Ints are its values.
func areWhole(v *vector.Vector) bool { return v.Form == vector.Ints && v.Scale == 0 }

// isUniform reports whether every row of a vector of numbers is the same, and not NULL.
func isUniform(v *vector.Vector) bool {
	switch {
	case v.HasNulls() || v.Len() == 0:
		return false
	case v.Form == vector.Ints:
		return equalRun(v.Ints, 0) == len(v.Ints)
	case v.Form == vector.Floats:
		return equalRun(mem.Cast[uint64](v.Floats), 0) == len(v.Floats)
	}
	return !slices.ContainsFunc(v.Decimals, func(d types.Decimal) bool { return d != v.Decimals[0] })
}

// equalRun returns where the run of values equal to values[from] ends.
func equalRun[T ~int64 | ~uint64](values []T, from int) int {
	// Constants are the rule, and comparing memory with itself one value on finds them fastest.
	if rest := values[from:]; rest[0] == rest[len(rest)/2] && bytes.Equal(mem.Cast[byte](rest[1:]), mem.Cast[byte](rest[:len(rest)-1])) {
		return len(values)
	}
	first := values[from]
	for i, value := range values[from:] {
		if value != first {
			return from + i
		}
	}
	return len(values)
}

// compiler turns text arguments, such as a pattern and its flags, into something ready to run.
// They are nearly always constant, and then a batch is one run and they are compiled once.
type compiler[T any] struct {
	compile func(texts []string) (T, error) // A NULL is given as empty.
	known   map[string]T
	key     []byte
}

// runs calls run for each range of rows in which params do not change. Where the first of them
// is NULL, it passes the zero T.
func (c *compiler[T]) runs(params columns, rows int, run func(compiled T, from, to int) error) error {
	for from, to := 0, 0; from < rows; from = to {
		to = rows
		for _, param := range params {
			to = sameTextUntil(param, from, to)
		}
		compiled, err := c.at(params, from)
		if err == nil {
			err = run(compiled, from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sameTextUntil(v *vector.Vector, from, limit int) int {
	to := from + 1
	if !v.HasNulls() {
		to = equalRun(v.Spans[:limit], from)
	}
	for to < limit && isNull(v, to) == isNull(v, from) && bytes.Equal(v.Text(to), v.Text(from)) {
		to++
	}
	return to
}

func (c *compiler[T]) at(params columns, i int) (compiled T, err error) {
	const mostKnown = 1 << 13 // More than a table of rules has.
	if len(params) > 0 && isNull(params[0], i) {
		return compiled, nil
	}
	c.key = c.key[:0]
	for n := range params {
		c.key = append(append(c.key, textOr(params, n, i, "")...), 0xff) // Never part of UTF-8.
	}
	compiled, found := c.known[string(c.key)]
	if found {
		return compiled, nil
	}
	texts := make([]string, len(params), len(params)+2)
	for n := range params {
		texts[n] = string(textOr(params, n, i, ""))
	}
	if compiled, err = c.compile(append(texts, "", "")); err == nil { // Absent arguments are empty too.
		if c.known == nil || len(c.known) >= mostKnown {
			c.known = map[string]T{}
		}
		c.known[string(c.key)] = compiled
	}
	return compiled, err
}

// then makes a kernel that passes the result of one through another.
func (first maker) then(second maker) maker {
	return func(r *request) Kernel {
		a, b, between := first(r), second(r), columns{{}}
		return func(args columns, rows int, out *vector.Vector) error {
			if err := a(args, rows, between[0]); err != nil {
				return err
			}
			return b(between, rows, out)
		}
	}
}

// swapped makes a kernel that takes its two arguments the other way round.
func (m maker) swapped() maker {
	return func(r *request) Kernel {
		kernel, reversed := m(r), make(columns, 2)
		return func(args columns, rows int, out *vector.Vector) error {
			reversed[0], reversed[1] = args[1], args[0]
			return kernel(reversed, rows, out)
		}
	}
}

func identity(args columns, rows int, out *vector.Vector) error {
	if v := args[0]; v.Form == vector.Texts {
		copy(out.MakeSpans(rows, v.Bytes), v.Spans)
		out.InheritNulls(v)
		return nil
	}
	out.Reset(args[0].Form)
	out.Append(args[0])
	return nil
}

// constant makes a kernel that gives one value, whatever its arguments.
func constant(value func(*request) types.Value) maker {
	return func(r *request) Kernel {
		v := value(r)
		return func(_ columns, rows int, out *vector.Vector) error {
			return eachRow(nil, rows, out, vector.FormOf(r.scalar.Result.Kind), func(int) error {
				out.AppendValue(v)
				return nil
			})
		}
	}
}

func appendBool(out *vector.Vector, b bool) { out.AppendInt(int64(mem.Bit(b)), 0) }
