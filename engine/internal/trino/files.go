package trino

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// pathsPerList is the longest list of paths that Trino prunes by exactly. It opens unlisted files for a longer one.
const pathsPerList = 1000

// fileTable is a scan's files, as an unpartitioned Hive table over the folder that holds them
// all. Queries name the files, so Trino's own ideas of partitions and snapshots play no part.
type fileTable struct {
	*source.FileSet
	name       string // In Trino.
	definition string // What follows that in CREATE TABLE.
	owner      string // The name of the table that the user knows.

	selected, shown []string // The select list, and the same without its maps of files.
}

func newFileTable(set *source.FileSet, owner string) (*fileTable, error) {
	t := &fileTable{FileSet: set, owner: owner}
	for _, file := range set.Files {
		below := "/" + file.Key[len(set.Folder):]
		if strings.Contains(below, "/_") || strings.Contains(below, "/.") || strings.Contains("/"+file.Key, "//") ||
			strings.ContainsAny(file.Key, "?#") || !utf8.ValidString(file.Key) {
			return nil, source.Obstaclef("Trino would pass over %q, because of its name", file.Key)
		}
	}
	var declared []string
	for _, column := range set.Columns {
		if column.Constants != nil {
			continue
		}
		if strings.TrimSpace(column.Name) != column.Name || column.Name[0] == '$' ||
			strings.ContainsFunc(column.Name, func(r rune) bool { return r == ',' || r < ' ' || r > '~' }) {
			return nil, source.Obstaclef("a Hive table cannot have a column named %q", column.Name)
		}
		declared = append(declared, quoteName(column.Name)+" "+storedType(column))
	}
	if declared == nil {
		declared = []string{"lakebook_unread bigint"}
	}
	t.definition = fmt.Sprintf("(%s) WITH (format = %s, external_location = %s)",
		strings.Join(declared, ", "), quote(strings.ToUpper(set.Format)), quote(t.path(set.Folder)))
	t.name = fmt.Sprintf("files_%.8x", sha256.Sum256([]byte(t.definition)))
	return t, nil
}

func (t *fileTable) path(key string) string { return "s3://" + t.Bucket + "/" + key }

// storedType is the files' own type. Trino misreads a column that is declared as any other.
func storedType(column source.FileColumn) string {
	switch stored := column.Type; {
	case column.Layout == source.Byte:
		return "tinyint"
	case stored.Kind == types.Date:
		return "date"
	case stored.Kind == types.BinaryFloat:
		return "real"
	case stored.Kind == types.Number && column.Layout != source.Integer:
		return fmt.Sprintf("decimal(%d,%d)", stored.Precision, stored.Scale)
	}
	return value{class: classOf(column.Type.Kind)}.typeName()
}

// add selects a column under an alias, and returns that.
func (t *fileTable) add(column source.FileColumn, as *plan.Column, alias string) (v value, err error) {
	shown := ""
	if column.Constants != nil {
		v, err = t.constants(column.Constants, as.Typ.Kind)
		shown = "/* " + v.typeName() + " by file */"
	} else {
		v, err = stored(column, as)
		shown = v.sql
	}
	t.selected, t.shown = append(t.selected, v.sql+" AS "+alias), append(t.shown, shown+" AS "+alias)
	return v.with("%s", alias), err
}

func stored(column source.FileColumn, as *plan.Column) (value, error) {
	from, to := column.Type.Kind, as.Typ.Kind
	v := value{sql: quoteName(column.Name), class: classOf(from), whole: column.Digits}
	switch widens := from == types.Date && to == types.Timestamp || from == types.BinaryFloat && to == types.BinaryDouble; {
	case v.class == unsupported || to == types.Char:
		return v, source.Obstaclef("column %s is of type %s", as.Name, to)
	case from == types.Timestamp && to == types.Date:
		return v.with("date_trunc('second', %s)", v), nil
	case column.Layout == source.Integer && to == types.BinaryDouble, from == types.BinaryFloat && (widens || from == to):
		return newValue(double, "CAST(%s AS double)", v), nil
	case to == types.Number && (from == types.Boolean || column.Layout == source.Byte):
		return value{class: integer, whole: 3}.with("CAST(%s AS bigint)", v), nil
	case from != to && !widens:
		return v, source.Obstaclef("column %s is declared %s but stored as %s", as.Name, to, from)
	case from == types.Date:
		return v.with("CAST(%s AS timestamp(0))", v), nil
	case v.class == text:
		return v.with("nullif(%s, '')", v), nil
	case from == types.Number && column.Layout != source.Integer:
		tight, err := decimalType(column.Digits, column.Type.Scale)
		return tight.with("CAST(%s AS %s)", v, tight.typeName()), err
	}
	return v, nil
}

// constants looks up a partition's value by the file's path.
func (t *fileTable) constants(constants []types.Value, kind types.Kind) (value, error) {
	byFile, spelled := map[string]string{}, make([]value, len(constants))
	for i, constant := range constants {
		var err error
		if spelled[i], err = spell(constant, kind); err != nil {
			return value{}, err
		}
		if !constant.IsNull() {
			byFile[t.Files[i].Key[len(t.Folder):]] = spelled[i].sql
		}
	}
	unified, err := unify(spelled...)
	if err != nil {
		return value{}, err
	}
	encoded, err := json.Marshal(byFile)
	return newValue(text, `element_at(CAST(JSON %s AS map(varchar, varchar)), substr("$path", %d))`,
		quote(string(encoded)), utf8.RuneCountInString(t.path(t.Folder))+1).as(unified[0]), err
}

// settles reports whether the files' constants alone make a predicate over the scan's columns true.
func (t *fileTable) settles(predicate plan.Expr, columns []*plan.Column) bool {
	used, constants := plan.AddColumns(nil, predicate), [][]types.Value{}
	for _, column := range used {
		constants = append(constants, t.Columns[slices.Index(columns, column)].Constants)
	}
	if plan.IsVolatile(predicate) || slices.ContainsFunc(constants, func(c []types.Value) bool { return c == nil }) {
		return false
	}
	selector := eval.CompileSelector(predicate, used, config.Settings{NoDictionaries: true})
	for from := 0; from < len(t.Files); from += config.MaxBatchRows {
		files := vector.Batch{Rows: min(config.MaxBatchRows, len(t.Files)-from)}
		for i, column := range used {
			files.Columns = append(files.Columns, vector.FromValues(column.Typ.Kind, constants[i][from:][:files.Rows]...))
		}
		if passed, err := selector.Select(&files); err != nil || len(passed) < files.Rows {
			return false
		}
	}
	return true
}

// query selects from just the table's files.
func (t *fileTable) query(list string) string {
	var parts []string
	for files := range slices.Chunk(t.Files, pathsPerList) {
		paths := make([]string, len(files))
		for i, file := range files {
			paths[i] = quote(t.path(file.Key))
		}
		parts = append(parts, fmt.Sprintf(`SELECT %s FROM %s WHERE "$path" IN (%s)`, list, t.name, strings.Join(paths, ",")))
	}
	return strings.Join(parts, " UNION ALL ")
}

// summary is the query for a person to read.
func (t *fileTable) summary() string {
	return fmt.Sprintf(`SELECT %s FROM %s WHERE "$path" IN (/* files of %s: %d */)`, selectList(t.shown), t.name, t.owner, len(t.Files))
}
