package lake

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	standardLength = 4000
	extendedLength = 32767
	maxColumns     = 1 << 15
)

// mergeColumns adds a file's columns to those of the files before it.
func mergeColumns(merged, next []format.Column) []format.Column {
	if merged == nil {
		return slices.Clone(next)
	}
	matched := make([]bool, len(next))
	for i, at := range match(merged, next) {
		if at >= 0 {
			merged[i].Type, matched[at] = widen(merged[i].Type, next[at].Type), true
		}
	}
	for i, column := range next {
		if !matched[i] {
			merged = append(merged, column)
		}
	}
	return merged
}

// match returns where each of a table's columns is among a file's, or -1. Names match exactly
// if they can, and otherwise ignoring case.
func match(table, file []format.Column) []int {
	if !slices.EqualFunc(table, file, isNamedAfter) {
		return format.MatchNames(format.Names(table), format.Names(file), strings.ToUpper)
	}
	positions := make([]int, len(table)) // The file is like that from which the table was inferred.
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// isNamedAfter reports whether a column has a stored one's name, as it is or in upper case.
func isNamedAfter(column, stored format.Column) bool {
	return column.Name == stored.Name || strings.EqualFold(column.Name, stored.Name) && !strings.ContainsFunc(column.Name, unicode.IsLower)
}

// widen returns a type that holds the values of both.
func widen(a, b types.Type) types.Type {
	const doubleDigits, mostDigits = 15, 38
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b, a.Kind == types.Null, a.Kind == types.Boolean && b.Kind.IsNumeric(), a.Kind.IsFloat() && b.Kind.IsFloat():
		return b
	case a.Kind == types.Number && b.Kind.IsFloat() && a.Precision > 0 && a.Precision <= doubleDigits:
		return types.Of(types.BinaryDouble)
	case a.Kind == types.Number && b.Kind.IsNumeric():
		scale := max(a.Scale, b.Scale)
		precision := max(a.Precision-a.Scale, b.Precision-b.Scale) + scale
		if a.Precision == 0 || b.Precision == 0 || precision > mostDigits {
			return types.Of(types.Number)
		}
		return types.Type{Kind: types.Number, Precision: precision, Scale: scale}
	case a.Kind == b.Kind && a.Kind != types.Char, a.Kind.IsDatetime() && b.Kind.IsDatetime():
		return types.Type{Kind: b.Kind, Scale: max(a.Scale, b.Scale)}
	}
	return types.Of(types.Varchar)
}

// tableColumns gives files' columns the names and types that Oracle would.
func tableColumns(columns []format.Column, extended bool) ([]format.Column, error) {
	if len(columns) == 0 || len(columns) > maxColumns {
		return nil, fmt.Errorf("it has %d columns, and a table has from 1 to %d", len(columns), maxColumns)
	}
	spellings, seen := map[string]int{}, map[string]bool{}
	for _, column := range columns {
		spellings[strings.ToUpper(column.Name)]++
	}
	for i, column := range columns {
		if seen[column.Name] || column.Name == "" {
			return nil, errors.New("its columns do not each have a name of their own: " + column.Name)
		}
		seen[column.Name] = true
		if spellings[strings.ToUpper(column.Name)] == 1 {
			column.Name = columnName(column.Name)
		}
		switch kind := column.Type.Kind; {
		case kind == types.Boolean:
			column.Type = types.Type{Kind: types.Number, Precision: 1}
		case kind == types.Null, kind == types.Varchar && column.Type.Length == 0:
			column.Type = types.Type{Kind: types.Varchar, Length: standardLength}
			if extended {
				column.Type.Length = extendedLength
			}
		}
		columns[i] = format.Column{Name: column.Name, Type: column.Type}
	}
	return columns, nil
}

// columnName folds a name to upper case, unless it could only be written in quotes.
func columnName(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case strings.EqualFold(name, source.RowID):
		return strings.ToLower(name)
	case strings.Contains(name, " ") || first == '_' || unicode.IsDigit(first):
		return name
	}
	return strings.ToUpper(name)
}
