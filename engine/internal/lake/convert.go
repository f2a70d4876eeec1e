package lake

import (
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// converter brings one column's vectors from a file's kind to the table's.
type converter struct {
	from    types.Kind
	to      types.Type
	demands demands
	kernel  function.Kernel // Nil if there is nothing to do.

	dictionary, converted *vector.Vector // The last one met, and its conversion if it has one.
	out, flat, one, view  vector.Vector
}

func (c *converter) reset(from types.Kind, to types.Type, d demands) {
	if c.from == from && c.to == to && c.demands == d {
		return
	}
	*c = converter{from: from, to: to, demands: d}
	var err error
	if c.kernel, err = conversion(from, to); err != nil {
		c.kernel = refuseValues(to.Kind, err)
	}
	c.kernel = d.enforce(c.kernel, from, to.Kind)
}

// aim resets the converter for a column that a file stores.
func (c *converter) aim(f *boundFile, column int) {
	from, to := f.kinds(column)
	c.reset(from, to, f.demands(column))
}

// conversion returns nil if values of the kind already are values of the type. Stored bytes are
// the same bytes whether they are called text or RAW.
func conversion(from types.Kind, to types.Type) (function.Kernel, error) {
	switch {
	case to.Kind == types.Char:
		asText, err := conversion(from, types.Of(types.Varchar))
		return padded(asText, to.Length), err
	case from == to.Kind, from.IsBytes() && to.Kind.IsBytes():
		return nil, nil
	case from == types.Boolean && to.Kind.IsText():
		return spellBooleans, nil
	}
	scalar, err := function.Env{}.Convert(types.Of(from), to)
	if scalar == nil {
		return nil, err
	}
	return scalar.NewKernel(), nil
}

// spellBooleans writes them as Oracle's driver for lake files does, in lower case.
func spellBooleans(args []*vector.Vector, rows int, out *vector.Vector) error {
	out.Reset(vector.Texts)
	for i := range rows {
		switch {
		case args[0].IsNull(i):
			out.AppendNull()
		case args[0].Decimal(i).Sign() != 0:
			out.AppendText([]byte("true"))
		default:
			out.AppendText([]byte("false"))
		}
	}
	return nil
}

// padded follows a conversion to text, if there is one, with blanks up to a length.
func padded(asText function.Kernel, length int) function.Kernel {
	var texts vector.Vector
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		v := args[0]
		if asText != nil {
			v = &texts
			if err := asText(args, rows, v); err != nil {
				return err
			}
		}
		out.Reset(vector.Texts)
		for i := range rows {
			start := len(out.Bytes)
			if !v.IsNull(i) {
				out.Bytes = appendPadded(out.Bytes, v.Text(i), length)
			}
			out.EndText(start)
		}
		return nil
	}
}

func appendPadded(dst, text []byte, length int) []byte {
	dst = append(dst, text...)
	for range length - utf8.RuneCount(text) {
		dst = append(dst, ' ')
	}
	return dst
}

// refuseValues is the conversion between kinds that have only NULL in common.
func refuseValues(to types.Kind, refusal error) function.Kernel {
	return func(args []*vector.Vector, rows int, out *vector.Vector) error {
		out.Reset(vector.FormOf(to))
		for i := range rows {
			if !args[0].IsNull(i) {
				return refusal
			}
			out.AppendNull()
		}
		return nil
	}
}

// convert tells bad of each row that does not convert, and makes it NULL unless bad fails.
func (c *converter) convert(v *vector.Vector, bad func(row int, reason string) error) (*vector.Vector, error) {
	if v.Form == vector.Coded && v.Dict != c.dictionary {
		// A failure may be of an entry that no selected row uses, so it is left to the rows.
		c.dictionary, c.converted = v.Dict, new(vector.Vector)
		if c.kernel([]*vector.Vector{v.Dict}, v.Dict.Len(), c.converted) != nil {
			c.converted = nil
		}
	}
	if v.Form == vector.Coded && c.converted != nil {
		c.view.ViewCodes(v.Codes, c.converted)
		return &c.view, nil
	}
	v = v.Flat(&c.flat)
	if c.kernel([]*vector.Vector{v}, v.Len(), &c.out) == nil {
		return &c.out, nil
	}
	c.out.Reset(vector.FormOf(c.to.Kind))
	for row := range v.Len() {
		c.view.View(v, row, row+1)
		err := c.kernel([]*vector.Vector{&c.view}, 1, &c.one)
		if err == nil {
			c.out.AppendRow(&c.one, 0)
			continue
		}
		if err := bad(row, c.reason(err)); err != nil {
			return nil, err
		}
		c.out.AppendNull()
	}
	return &c.out, nil
}
