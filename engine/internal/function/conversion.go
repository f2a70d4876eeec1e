package function

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func conversionFunctions() []Declaration {
	const modelled = "value [, format [, nls]]"
	reader := func(kind types.Kind, params, summary, example string) Declaration {
		return Declaration{
			Name: converterNames[kind], Params: params, Summary: summary, Example: example, hasDefault: kind != raw,
			resolve: func(r *request) error { return r.convertTo(finest(kind), nil) },
		}
	}
	return []Declaration{
		{
			Name: "CAST", Params: modelled, Syntax: "CAST(value AS type [DEFAULT other ON CONVERSION ERROR] [, format])",
			Summary: "Converts to a type. It rounds a number or a timestamp to the type's scale, and cuts text to its length.",
			Example: "CAST('12.345' AS NUMBER(5,2))", hasDefault: true,
			resolve: func(r *request) error { return r.convertTo(r.Target, fitter(r.Target, "")) },
		},
		{
			Name: "VALIDATE_CONVERSION", Params: modelled, Syntax: "VALIDATE_CONVERSION(value AS type [, format])",
			Summary: "1 if the value is NULL or converts to the type, and otherwise 0.",
			Example: "VALIDATE_CONVERSION('2024-02-30' AS DATE)", handlesNull: true, resolve: resolveValidation,
		},
		{
			Name: "TO_CHAR", Aliases: "TO_NCHAR TO_CLOB", Params: modelled, Summary: "A number or a datetime as text, by a format model.",
			Example: "TO_CHAR(DATE '2024-03-05', 'FMDay, DD Month YYYY')",
			forms: []form{
				takes(varchar).gives(varchar, pure(identity)),
				takes(anything).gives(varchar, formatter),
				takes(number, varchar, varchar).gives(varchar, formatter),
				takes(double, varchar, varchar).gives(varchar, formatter),
				takes(date, varchar, varchar).gives(varchar, formatter),
				takes(timestamp, varchar, varchar).gives(varchar, formatter),
				takes(zoned, varchar, varchar).gives(varchar, formatter),
			},
		},
		reader(number, modelled, "Reads a NUMBER. Like each TO_ function below, it takes `DEFAULT other ON CONVERSION ERROR` after the value.",
			"TO_NUMBER('$1,234.50', '$9,999.99')"),
		reader(double, modelled, "Reads a BINARY_DOUBLE, which may be NaN or Inf.", "TO_BINARY_DOUBLE('1.5e3')"),
		reader(float, modelled, "Reads a BINARY_FLOAT.", "TO_BINARY_FLOAT('n/a' DEFAULT 0 ON CONVERSION ERROR)"),
		reader(boolean, "value", "Reads TRUE, YES, ON, 1, their opposites or their initials.", "TO_BOOLEAN('yes')"),
		reader(date, modelled, "Reads a DATE. With no format, it takes ISO 8601 or DD-MON-RR.", "TO_DATE('05/03/2024', 'DD/MM/YYYY')"),
		reader(timestamp, modelled, "Reads a TIMESTAMP.", "TO_TIMESTAMP('2024-03-05T10:20:30.75')"),
		reader(zoned, modelled, "Reads a TIMESTAMP WITH TIME ZONE.", "TO_TIMESTAMP_TZ('2024-03-05 10:20 -08:00', 'YYYY-MM-DD HH24:MI TZH:TZM')"),
		reader(daySecond, "value", "Reads an INTERVAL DAY TO SECOND, as `3 04:05:06` or `P3DT4H5M6S`.", "TO_DSINTERVAL('PT90M')"),
		reader(yearMonth, "value", "Reads an INTERVAL YEAR TO MONTH, as `1-06` or `P1Y6M`.", "TO_YMINTERVAL('1-06')"),
		reader(raw, "hex", "The RAW value that hexadecimal digits spell.", "HEXTORAW('cafe')"),
		{
			Name: "RAWTOHEX", Params: "raw", Summary: "The bytes of a RAW value or of text, in hexadecimal.", Example: "RAWTOHEX('abc')",
			forms: []form{takes(raw).gives(varchar, pure(toHex)), takes(varchar).gives(varchar, pure(toHex))},
		},
	}
}

// convertTo resolves value [, format [, nls]] [, default] as a conversion.
func (r *request) convertTo(target types.Type, fit maker) error {
	args, settings := slices.Clone(r.Args), len(r.Args)-1
	if r.Default {
		settings--
	}
	for i := range settings {
		args[1+i] = types.Of(varchar)
	}
	// A format is for reading text, so anything else is first written as text.
	if settings > 0 && !target.Kind.IsText() {
		args[0] = passedAs(args[0], varchar)
	}
	if settings > 0 && args[0].Kind.IsText() && target.Kind.IsText() {
		return sqlerr.New(sqlerr.InconsistentTypes, "a format does not apply in a conversion from text to text")
	}
	if last := &args[len(args)-1]; r.Default {
		if r.scalar.Strict = false; !last.Kind.IsText() {
			*last = finest(target.Kind)
		}
	}
	make, err := converter(args[0].Kind, target.Kind)
	if make = sequence(make, fit); make == nil {
		make = pure(identity)
	}
	if r.Default && (!args[0].Kind.IsText() || target.Kind.IsText()) {
		make = make.ofFirst(1 + settings) // Only reading text can fail.
	}
	r.settle(args, target, make)
	return err
}

// ofFirst makes a kernel that ignores all but its first n arguments.
func (m maker) ofFirst(n int) maker {
	return func(r *request) Kernel {
		kernel := m(r)
		return func(args columns, rows int, out *vector.Vector) error { return kernel(args[:n], rows, out) }
	}
}

func toHex(args columns, rows int, out *vector.Vector) error {
	return eachText(args, rows, out, func(dst []byte, i int) []byte { return types.AppendHex(dst, args[0].Text(i)) })
}

func resolveValidation(r *request) error {
	if from := r.Args[0].Kind; !from.IsText() && len(r.Args) == 1 {
		_, err := converter(from, r.Target.Kind)
		r.settle(r.Args, types.Of(number), constant(func(*request) types.Value { return types.NewInt(1) }))
		return err
	}
	r.scalar.Name += " AS " + r.Target.Kind.String()
	return r.choose(takes(varchar, varchar, varchar).gives(number, validator))
}
