package function

import (
	"github.com/lakebook/lakebook/engine/internal/function/jsonpath"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func jsonFunctions() []Declaration {
	return []Declaration{
		{
			Name: "JSON_VALUE", Params: "json, path", resolve: resolveJSONQuery(varchar, (*jsonQuery).value),
			Syntax:  "JSON_VALUE(json, path [RETURNING type] [NULL | ERROR | DEFAULT value ON ERROR] [... ON EMPTY])",
			Summary: "The one scalar at a path, as text unless a type is given.", Example: `JSON_VALUE('{"a":[1,2.5]}', '$.a[1]' RETURNING NUMBER)`,
		},
		{
			Name: "JSON_QUERY", Params: "json, path", makesJSON: true, resolve: resolveJSONQuery(varchar, (*jsonQuery).fragment),
			Syntax:  "JSON_QUERY(json, path [WITH [CONDITIONAL] WRAPPER] [... ON ERROR] [... ON EMPTY])",
			Summary: "The JSON at a path. A wrapper puts all the matches in an array.", Example: `JSON_QUERY('[{"a":1},{"a":2}]', '$[*].a' WITH WRAPPER)`,
		},
		{
			Name: "JSON_EXISTS", Params: "json, path", resolve: resolveJSONQuery(boolean, (*jsonQuery).exists),
			Syntax:  "JSON_EXISTS(json, path [TRUE | FALSE | ERROR ON ERROR])",
			Summary: "Whether a path matches anything.", Example: `JSON_EXISTS('{"a":[1,7]}', '$.a?(@ > 5)')`,
		},
		{
			Name: "JSON_TABLE", Class: SyntaxClass, Syntax: "JSON_TABLE(json, path COLUMNS (name type PATH path, ...))",
			Summary: "In FROM, a row for each match of the path. Columns may be FOR ORDINALITY, FORMAT JSON, EXISTS or NESTED PATH.",
		},
		{
			Name: "JSON_OBJECT", Params: "[key, value, ...]", Syntax: "JSON_OBJECT(key VALUE value, ... [ABSENT ON NULL])",
			makesJSON: true, handlesNull: true, resolve: resolveJSONBuilder("{}", "NULL"),
			Summary: "An object of the pairs.", Example: "JSON_OBJECT('id' VALUE 7, 'tags' VALUE JSON_ARRAY('a', 'b'))",
		},
		{
			Name: "JSON_ARRAY", Params: "[value, ...]", Syntax: "JSON_ARRAY(value, ... [NULL ON NULL])",
			makesJSON: true, handlesNull: true, resolve: resolveJSONBuilder("[]", "ABSENT"),
			Summary: "An array of the values.", Example: "JSON_ARRAY(0.5, NULL, DATE '2024-03-05')",
		},
	}
}

// jsonFault is why a row has no answer. Its value is Oracle's error number.
type jsonFault sqlerr.Code

const (
	answered      jsonFault = 0
	notJSON       jsonFault = 40441
	notScalar     jsonFault = 40456
	noValue       jsonFault = 40462
	severalValues jsonFault = 40470
	needsWrapper  jsonFault = 40480
	valueTooLong  jsonFault = 40478
	unconverted   jsonFault = 1722
)

func (f jsonFault) refusal() error {
	return sqlerr.New(sqlerr.Code(f), "%s", map[jsonFault]string{
		notJSON:       "JSON syntax error",
		notScalar:     "JSON_VALUE evaluated to a non-scalar value; JSON_QUERY gives objects and arrays",
		noValue:       "the JSON path matched no value",
		severalValues: "JSON_VALUE evaluated to multiple values",
		needsWrapper:  "result cannot be returned without WITH WRAPPER",
		valueTooLong:  "JSON value is too large for its RETURNING type",
	}[f])
}

// jsonQuery is the state of JSON_VALUE, JSON_QUERY or JSON_EXISTS.
type jsonQuery struct {
	*request
	parser  *Parser
	matches []jsonpath.Value
	out     *vector.Vector
}

func resolveJSONQuery(standard types.Kind, answer func(*jsonQuery) jsonFault) func(*request) error {
	return func(r *request) (err error) {
		result := types.Of(standard)
		if r.Target.Kind != types.Null && standard != boolean && (r.Target.Kind.IsText() || !r.scalar.JSON) {
			result = r.Target
		}
		r.scalar.Name += r.JSON.String()
		for _, fallback := range []*JSONFallback{&r.JSON.OnError, &r.JSON.OnEmpty} {
			if fallback.Value, err = r.ParseValue(result.Kind, string(fallback.Value.Append(nil))); err != nil {
				return err
			}
		}
		if !r.JSON.OnEmpty.Given {
			r.JSON.OnEmpty = r.JSON.OnError
		}
		if standard == boolean && r.JSON.OnError.Value.IsNull() {
			r.JSON.OnError.Value = types.NewBool(false)
		}
		make := func(r *request) Kernel { return (&jsonQuery{request: r}).kernel(answer) }
		r.settle([]types.Type{types.Of(varchar), types.Of(varchar)}, result, sequence(make, fitter(result, "")))
		return nil
	}
}

func (q *jsonQuery) kernel(answer func(*jsonQuery) jsonFault) Kernel {
	kind := q.scalar.Result.Kind
	q.parser, _ = q.NewParser(kind, "") // Only a format can be wrong.
	paths := compiler[*jsonpath.Path]{compile: func(texts []string) (*jsonpath.Path, error) { return jsonpath.Compile(texts[0]) }}
	return func(args columns, rows int, out *vector.Vector) error {
		q.out = out
		out.Reset(vector.FormOf(kind))
		return paths.runs(args[1:], rows, func(path *jsonpath.Path, from, to int) error {
			return appendRows(args, from, to, out, func(i int) error {
				fault, ok := notJSON, false
				if q.matches, ok = path.Find(q.matches[:0], args[0].Text(i)); ok {
					fault = answer(q)
				}
				return q.fallBack(fault)
			})
		})
	}
}

func (q *jsonQuery) fallBack(fault jsonFault) error {
	fallback := &q.JSON.OnError
	if fault == noValue {
		fallback = &q.JSON.OnEmpty
	}
	switch {
	case fault == answered:
	case !fallback.Raise:
		q.out.AppendValue(fallback.Value)
	case fault == unconverted:
		return q.parser.refusal(q.matches[0].Text())
	default:
		return fault.refusal()
	}
	return nil
}

func (q *jsonQuery) value() jsonFault {
	switch {
	case len(q.matches) == 0:
		return noValue
	case len(q.matches) > 1:
		return severalValues
	case !q.matches[0].IsScalar():
		return notScalar
	}
	text, result := q.matches[0].Text(), q.scalar.Result
	if result.Kind.IsNumeric() && q.matches[0].Type() == "boolean" {
		text = []byte("10")[len(text)-len("true"):][:1]
	}
	switch {
	case !fitsType(text, result):
		return valueTooLong
	case !q.parser.Append(q.out, text):
		return unconverted
	}
	return answered
}

func fitsType(text []byte, t types.Type) bool {
	if t.Kind == number && t.Precision > 0 {
		d, _ := types.ScanDecimal(text)
		return d.Sign() == 0 || d.Round(t.Scale).Magnitude() <= t.Precision-t.Scale
	}
	return !t.Kind.IsText() || t.Length == 0 || len(text) <= t.Length || characterCount(text) <= t.Length
}

func (q *jsonQuery) fragment() jsonFault {
	switch {
	case len(q.matches) == 0:
		return noValue
	case len(q.matches) > 1 && q.JSON.Wrapper == WithoutWrapper:
		return needsWrapper
	}
	dst, start := q.out.Bytes, len(q.out.Bytes)
	if q.JSON.Wrapper == WithWrapper || len(q.matches) > 1 {
		separator := byte('[')
		for _, match := range q.matches {
			dst, separator = match.AppendCompact(append(dst, separator)), ','
		}
		dst = append(dst, ']')
	} else {
		dst = q.matches[0].AppendCompact(dst)
	}
	if !fitsType(dst[start:], q.scalar.Result) || endText(q.out, dst) != nil {
		return valueTooLong
	}
	return answered
}

func (q *jsonQuery) exists() jsonFault {
	appendBool(q.out, len(q.matches) > 0)
	return answered
}

func isJSON(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		_, ok := jsonpath.Parse(args[0].Text(i))
		appendBool(out, ok)
		return nil
	})
}

// JSONMatches returns the rows of JSON_TABLE. From a document it gives the JSON text of each match
// of the path, and its number from 1. One that is not JSON gives no rows, or with raise, an error.
func JSONMatches(path string, raise bool) (*RowSource, error) {
	compiled, err := jsonpath.Compile(path)
	if err != nil {
		return nil, err
	}
	newKernel := func() RowsKernel {
		var matches []jsonpath.Value
		var parents []uint32
		return func(args columns, rows int, out columns) ([]uint32, error) {
			out[0].Reset(vector.Texts)
			out[1].Reset(vector.Ints)
			parents = parents[:0]
			for i := range rows {
				var ok bool
				if matches, ok = compiled.Find(matches[:0], textOr(args, 0, i, "")); !ok && raise && !isNull(args[0], i) {
					return nil, notJSON.refusal()
				}
				for n, match := range matches {
					out[0].AppendText(match)
					out[1].AppendInt(int64(n+1), 0)
					parents = append(parents, uint32(i))
				}
			}
			return parents, nil
		}
	}
	return &RowSource{Name: "JSON_TABLE", Columns: []types.Type{types.Of(varchar), types.Of(number)}, NewKernel: newKernel}, nil
}
