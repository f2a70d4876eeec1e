package lake

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const nullFolder = "__HIVE_DEFAULT_PARTITION__"

// pathReader finds columns' values in the names of folders.
type pathReader struct {
	PathLayout
	def       *Definition
	positions []int // Of each path column in the table.
	storeNull bool
}

func newPathReader(def *Definition, storeNull bool) *pathReader {
	if len(def.Paths.Columns) == 0 {
		return nil
	}
	r := &pathReader{PathLayout: def.Paths, def: def, storeNull: storeNull}
	for _, column := range r.Columns {
		r.positions = append(r.positions, position(def.Columns, column.Name))
	}
	return r
}

// folderOf returns the folders that may hold a file's values. A synced table may list its files
// one by one, and so has no root.
func (r *pathReader) folderOf(p *place, key string) string {
	if r.def.Synced {
		return key[:strings.LastIndexByte(key, '/')+1]
	}
	return p.folderOf(key)
}

func folderNames(folder string) []string {
	return strings.FieldsFunc(folder, func(r rune) bool { return r == '/' })
}

// cutKey splits a folder's name into its key, decoded, and its value, still escaped.
func cutKey(name string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(name, "=")
	return unescape(key), value, ok && key != ""
}

// unescape leaves alone a name whose percent signs are not escapes.
func unescape(name string) string {
	if decoded, err := url.PathUnescape(name); err == nil {
		return decoded
	}
	return name
}

// read returns the partition that a file is in, and the values that its folders give. Where a
// path lacks a key, the column is the file's own, or NULL.
func (r *pathReader) read(file *File, folder string) (partition string, values map[int]types.Value, err error) {
	names := folderNames(folder)
	if (!r.Hive || r.Strict) && len(names) < len(r.Columns) {
		return "", nil, r.outOfOrder(file.URI())
	}
	if !r.Hive {
		names = names[len(names)-len(r.Columns):]
	}
	values = make(map[int]types.Value, len(r.Columns))
	for level, name := range names {
		key, text, isPair := cutKey(name)
		i := slices.IndexFunc(r.Columns, func(c PathColumn) bool { return isPair && strings.EqualFold(c.Name, key) })
		switch {
		case !r.Hive && i != level:
			i, text = level, name
		case r.Strict && i != level && (level < len(r.Columns) || isPair):
			return "", nil, r.outOfOrder(file.URI())
		case i < 0:
			continue
		}
		partition += name + "/"
		if values[r.positions[i]], err = r.value(r.positions[i], text, file.URI()); err != nil {
			return "", nil, err
		}
	}
	return cmp.Or(partition, "/"), values, nil
}

func (r *pathReader) value(column int, escaped, where string) (types.Value, error) {
	if escaped == nullFolder {
		return types.Value{}, nil
	}
	c := r.def.Columns[column]
	value, err := parseValue(c.Type, unescape(escaped))
	if err != nil && !r.storeNull {
		return value, sqlerr.New(sqlerr.ExternalReadFailed, "cannot read column %s from the path %s: %s", c.Name, where, sqlerr.From(err).Message).
			WithHint("Declare the column as VARCHAR2.")
	}
	return value, nil
}

func parseValue(as types.Type, text string) (types.Value, error) {
	kind := as.Kind
	switch {
	case text == "":
		return types.Value{}, nil
	case kind == types.Char:
		return types.Value{Kind: kind, Text: string(appendPadded(nil, []byte(text), as.Length))}, nil
	case kind.IsText():
		return types.Value{Kind: kind, Text: text}, nil
	}
	return function.Env{}.ParseValue(kind, text)
}

func (r *pathReader) outOfOrder(path string) error {
	var want strings.Builder
	for _, column := range r.Columns {
		if r.Hive {
			fmt.Fprintf(&want, "%s=.../", strings.ToLower(column.Name))
		} else {
			fmt.Fprintf(&want, "<%s>/", strings.ToLower(column.Name))
		}
	}
	hint := "Move the file, or narrow the table's URI."
	if r.Strict {
		hint = "Move it, or create the table without strict_column_order."
	}
	return sqlerr.New(sqlerr.ExternalReadFailed, "%s breaks the order of the table's folders, which is %s", path, &want).WithHint("%s", hint)
}

// depthOf returns how many levels of folders lead to the last that the filter says anything of.
func (r *pathReader) depthOf(filter source.Filter) (depth int) {
	for _, domain := range filter.Domains {
		depth = max(depth, slices.Index(r.positions, domain.Column)+1)
	}
	for _, test := range filter.Tests {
		if !slices.ContainsFunc(test.Columns, func(column int) bool { return !slices.Contains(r.positions, column) }) {
			for _, column := range test.Columns {
				depth = max(depth, slices.Index(r.positions, column)+1)
			}
		}
	}
	return depth
}

// pathOptions reads the several spellings of partitioning by path.
func pathOptions(options format.Options) (layout PathLayout, columns []format.Column, err error) {
	config, err := options.Object("implicit_partition_config")
	if err == nil {
		err = config.Allow("partition_type", "partition_columns", "strict_column_order")
	}
	if err != nil {
		return layout, nil, err
	}
	for nested, flat := range map[string][]string{
		"partition_type":      {"implicit_partition_type"},
		"partition_columns":   {"implicit_partition_columns", "partition_columns"},
		"strict_column_order": {"strict_column_order"},
	} {
		for _, name := range flat {
			if options.Has(name) && !config.Has(nested) {
				config[nested] = options[name]
			}
		}
	}
	if layout.Hive = config.Has("partition_type"); layout.Hive && !strings.EqualFold(config.Text("partition_type", ""), "hive") {
		return layout, nil, config.Invalid("partition_type", "hive")
	}
	if layout.Strict, err = config.Bool("strict_column_order"); err != nil {
		return layout, nil, err
	}
	items, err := config.List("partition_columns")
	for _, item := range items {
		column, err := pathColumn(item)
		if err != nil {
			return layout, nil, err
		}
		if position(columns, column.Name) >= 0 {
			return layout, nil, config.Invalid("partition_columns", "a list with each column once")
		}
		columns = append(columns, column)
	}
	return layout, columns, err
}

// pathColumn reads a name, or an object with a name and a type.
func pathColumn(item any) (format.Column, error) {
	fields, ok := item.(format.Options)
	if !ok {
		fields = format.Options{"name": item}
	}
	column := textColumn(fields.Text("name", ""))
	if column.Name == "" {
		return column, fields.Invalid("name", "the name of a partition column")
	}
	if fields.Has("type") {
		parsed, err := syntax.ParseColumns("c " + fields.Text("type", ""))
		if err != nil || len(parsed) != 1 {
			return column, fields.Invalid("type", "the data type of partition column "+column.Name)
		}
		column.Type = parsed[0].Type
	}
	return column, fields.Allow("name", "type")
}

func textColumn(name string) format.Column {
	return format.Column{Name: columnName(name), Type: types.Type{Kind: types.Varchar, Length: standardLength}}
}

// appendKeys adds the keys in a path that are not yet among the columns.
func appendKeys(columns []format.Column, folder string) []format.Column {
	for _, name := range folderNames(folder) {
		if key, _, ok := cutKey(name); ok && position(columns, key) < 0 {
			columns = append(columns, textColumn(key))
		}
	}
	return columns
}

// settlePaths finds out which columns come from paths.
func (d *definer) settlePaths(ctx context.Context) error {
	layout, columns, err := pathOptions(d.def.Format)
	if err != nil {
		return err
	}
	folder := d.first.Partition
	if d.def.Synced && columns != nil {
		folder = d.first.Key[:strings.LastIndexByte(d.first.Key, '/')+1]
	}
	keys := appendKeys(nil, folder)
	switch {
	case columns != nil:
		layout.Hive = layout.Hive || position(keys, columns[0].Name) >= 0
		err = d.checkKeys(ctx, columns, keys, layout)
	case layout.Hive || d.def.Synced:
		if layout.Hive, columns = true, keys; !layout.Strict {
			columns, err = d.allKeys(ctx)
		}
		if err == nil && len(columns) == 0 {
			err = sqlerr.New(sqlerr.BadFormatOption, "no folder is named key=value below %s", d.listed.places[0].Location).
				WithHint("Point the URI at the folder above the partitions, or leave out the partition options.")
		}
	}
	if err == nil && layout.Strict && !layout.Hive {
		err = sqlerr.New(sqlerr.BadFormatOption, "strict_column_order needs folders named key=value")
	}
	for _, column := range columns {
		layout.Columns = append(layout.Columns, PathColumn{Name: column.Name})
	}
	d.def.Paths, d.pathTypes = layout, columns
	return err
}

func (d *definer) allKeys(ctx context.Context) (keys []format.Column, err error) {
	files, err := d.allFiles(ctx)
	for i := range files {
		for j := range d.listed.places {
			keys = appendKeys(keys, d.listed.places[j].folderOf(files[i].Key))
		}
	}
	return keys, err
}

// checkKeys refuses a partition column that no folder has.
func (d *definer) checkKeys(ctx context.Context, columns, keys []format.Column, layout PathLayout) (err error) {
	isAbsent := func(c format.Column) bool { return layout.Hive && position(keys, c.Name) < 0 }
	if slices.ContainsFunc(columns, isAbsent) && !layout.Strict {
		if keys, err = d.allKeys(ctx); err != nil {
			return err
		}
	}
	if i := slices.IndexFunc(columns, isAbsent); i >= 0 {
		return sqlerr.New(sqlerr.BadFormatOption, "no folder below %s is named %s=value", d.listed.places[0].Location, columns[i].Name).
			WithHint("The first file is %s.", d.first.URI())
	}
	return nil
}
