package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// jsonRows lowers a JSON_TABLE. Each path is an Unnest that gives its matches as JSON text, and
// each column is a JSON function of that text.
type jsonRows struct {
	*lowering
	onError syntax.JSONFallback
	item    fromItem
}

func (b *binder) jsonTable(t *syntax.JSONTable, outer *scope) (*fromItem, error) {
	j := &jsonRows{lowering: b.lowering(t.At), onError: t.OnError, item: fromItem{lateral: true}}
	document, err := (&clause{binder: b, name: "JSON_TABLE", scope: outer, steps: &j.item.unnest}).expr(t.Input)
	if err != nil {
		return nil, err
	}
	if _, err := j.add(t.Rows, j.convert(document, types.Of(types.Varchar)), false); err != nil {
		return nil, err
	}
	for i, f := range j.item.fields {
		if slices.ContainsFunc(j.item.fields[:i], func(other field) bool { return other.name == f.name }) {
			return nil, duplicate(f.name, t.Rows.At)
		}
	}
	return &j.item, j.err
}

// unnestOver returns the rows of a JSON_TABLE beside those of left that they come from. If outer
// is set, a row of left that gives none is kept.
func (f *fromItem) unnestOver(left plan.Node, outer bool) plan.Node {
	for _, step := range f.unnest {
		if unnest, ok := step.(*plan.Unnest); ok {
			unnest.Outer = outer
			break
		}
	}
	return f.unnest.over(left)
}

// add adds the rows and columns of one COLUMNS clause, and returns the number of each match.
func (j *jsonRows) add(rows syntax.JSONRows, document plan.Expr, nested bool) (*plan.Column, error) {
	fn, err := function.JSONMatches(rows.Path, j.onError.Raise)
	if err != nil {
		return nil, sqlerr.Place(err, rows.At)
	}
	match, number := newColumn("JSON_MATCH", types.Of(types.Varchar)), numberColumn("ORDINALITY")
	j.item.unnest = append(j.item.unnest, &plan.Unnest{Fn: fn, Args: []plan.Expr{document}, Columns: []*plan.Column{match, number}, Outer: nested})
	values := &plan.Project{}
	j.item.unnest = append(j.item.unnest, values)

	siblings := j.siblings(rows, match)
	for _, column := range rows.Columns {
		if column.Nested != nil {
			if err := siblings.add(*column.Nested); err != nil {
				return nil, err
			}
			continue
		}
		value, err := j.value(column, match, number)
		if err != nil {
			return nil, sqlerr.Place(err, column.Name.At)
		}
		a := assign(column.Name.Name, value)
		values.Assignments = append(values.Assignments, a)
		j.item.fields = append(j.item.fields, field{name: a.Column.Name, column: a.Column})
	}
	siblings.finish()
	return number, nil
}

func (j *jsonRows) value(column syntax.JSONColumn, match, number *plan.Column) (plan.Expr, error) {
	name, options := "JSON_VALUE", column.Options
	if options.OnError == (syntax.JSONFallback{}) {
		options.OnError = j.onError
	}
	switch column.Kind {
	case syntax.JSONOrdinalColumn:
		return number, nil
	case syntax.JSONExistsColumn:
		name = "JSON_EXISTS"
	case syntax.JSONQueryColumn:
		name = "JSON_QUERY"
	default:
		options.Returning = &column.Type
	}
	call, err := j.binder.jsonCall(name, options, nil)
	value := j.resolve(call, match, text(column.Path))
	switch {
	case name != "JSON_EXISTS":
	case column.Type.Kind.IsText():
		value = choose(value, text("true"), text("false"))
	default:
		value = j.convert(choose(value, integer(1), integer(0)), column.Type)
	}
	return choose(isNotNull(number), value, null(value.Type())), err // With no match, not even a default applies.
}

// siblingPaths are the NESTED paths of one COLUMNS clause. Each gives its own rows, beside NULLs
// for the others, so with several the parent row is repeated, and each has its turn.
type siblingPaths struct {
	*jsonRows
	parent, turn *plan.Column
	matched      []plan.Expr // For each path, whether this row is one of its matches.
	exists       []plan.Expr // For each path, whether the parent has any match.
}

func (j *jsonRows) siblings(rows syntax.JSONRows, parent *plan.Column) *siblingPaths {
	s, expand := &siblingPaths{jsonRows: j, parent: parent}, &plan.Expand{Columns: []*plan.Column{numberColumn("NESTED_PATH")}}
	for _, column := range rows.Columns {
		if column.Nested != nil {
			expand.Tuples = append(expand.Tuples, []plan.Expr{integer(int64(len(expand.Tuples)))})
		}
	}
	if len(expand.Tuples) > 1 {
		s.turn, j.item.unnest = expand.Columns[0], append(j.item.unnest, expand)
	}
	return s
}

func (s *siblingPaths) add(rows syntax.JSONRows) error {
	var document plan.Expr = s.parent
	if s.turn != nil {
		document = choose(equal(s.turn, integer(int64(len(s.matched)))), s.parent, null(s.parent.Typ))
		s.exists = append(s.exists, s.call("JSON_EXISTS", s.parent, text(rows.Path)))
	}
	number, err := s.jsonRows.add(rows, document, true)
	s.matched = append(s.matched, isNotNull(number))
	return err
}

// finish drops the turns that found nothing, but keeps one row for a parent with no match at all.
func (s *siblingPaths) finish() {
	if s.turn != nil {
		childless := choose(anyOf(s.exists), boolean(false), equal(s.turn, integer(0)))
		s.item.unnest = append(s.item.unnest, &plan.Filter{Conjuncts: []plan.Expr{anyOf(append(s.matched, childless))}})
	}
}
