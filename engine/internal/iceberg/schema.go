package iceberg

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/types"
)

type schema struct {
	ID     int     `json:"schema-id"`
	Fields []Field `json:"fields"`
}

// Field is a column, or a member of a struct.
type Field struct {
	ID             int             `json:"id"`
	Name           string          `json:"name"`
	Declared       any             `json:"type"` // A name, or the object of a nested type.
	InitialDefault json.RawMessage `json:"initial-default"`

	kind    string      // The type's name without its sizes, or "nested".
	sqlType types.Type  // Zero if the type is not supported.
	initial types.Value // Its value in the rows that were written before it was added.
}

// settle checks the fields, and works out their types.
func (s *schema) settle() (err error) {
	seen := map[int]bool{}
	for i := range s.Fields {
		f := &s.Fields[i]
		if f.ID <= 0 || seen[f.ID] {
			return fmt.Errorf("column %q has no id of its own", f.Name)
		}
		seen[f.ID], f.kind, f.sqlType = true, "nested", types.Of(types.Varchar)
		if name, ok := f.Declared.(string); ok {
			f.kind, f.sqlType = parseType(name)
		}
		if f.initial, err = f.parseDefault(); err != nil {
			return fmt.Errorf("column %q has a default that is no %v: %w", f.Name, f.Declared, err)
		}
	}
	return nil
}

// parseType gives the types that Parquet's equivalents have.
func parseType(name string) (kind string, t types.Type) {
	const mostDigits = 38
	name = strings.ReplaceAll(name, " ", "")
	switch name {
	case "boolean":
		return name, types.Of(types.Boolean)
	case "int":
		return name, types.Type{Kind: types.Number, Precision: 10}
	case "long":
		return name, types.Type{Kind: types.Number, Precision: 19}
	case "float":
		return name, types.Of(types.BinaryFloat)
	case "double":
		return name, types.Of(types.BinaryDouble)
	case "date":
		return name, types.Of(types.Date)
	case "time":
		return name, types.Type{Kind: types.Varchar, Length: 20}
	case "timestamp", "timestamptz":
		return "timestamp", types.Of(types.Timestamp)
	case "timestamp_ns", "timestamptz_ns":
		return "timestamp", types.Type{Kind: types.Timestamp, Scale: 9}
	case "string", "unknown":
		return "string", types.Of(types.Varchar)
	case "uuid":
		return name, types.Type{Kind: types.Varchar, Length: 36}
	case "binary":
		return name, types.Of(types.Raw)
	}
	var size, scale int
	if _, err := fmt.Sscanf(name, "fixed[%d]", &size); err == nil && size > 0 {
		return "binary", types.Type{Kind: types.Raw, Length: size}
	}
	if _, err := fmt.Sscanf(name, "decimal(%d,%d)", &size, &scale); err == nil && size > 0 && size <= mostDigits && scale >= 0 && scale <= mostDigits {
		return "decimal", types.Type{Kind: types.Number, Precision: size, Scale: scale}
	}
	return name, types.Type{}
}

// Column returns the field as a file would have it, or refuses its type.
func (f *Field) Column() (format.Column, error) {
	var err error
	if f.sqlType.Kind == types.Null {
		err = unsupported("column %s of type %v", f.Name, f.Declared).WithHint("Leave it out, with a column_list.")
	}
	eachMember(f.Declared, func(member map[string]any) {
		if member["initial-default"] != nil {
			err = unsupported("a default for %v within column %s", member["name"], f.Name).WithHint("Leave it out, with a column_list.")
		}
	})
	return format.Column{Name: f.Name, Type: f.sqlType, FieldID: f.ID}, err
}

// Initial returns the field's value in files that lack it.
func (f *Field) Initial() types.Value { return f.initial }

// eachMember visits the members of the structs within a type, at any depth.
func eachMember(declared any, visit func(member map[string]any)) {
	object, _ := declared.(map[string]any)
	if object == nil {
		return
	}
	members, _ := object["fields"].([]any)
	for _, member := range members {
		if member, ok := member.(map[string]any); ok {
			visit(member)
			eachMember(member["type"], visit)
		}
	}
	for _, part := range []string{"element", "key", "value"} {
		eachMember(object[part], visit)
	}
}

// Labels returns what a format must know of the snapshot's schema to read old files by it: the
// members of structs that have been renamed or dropped, and which fields are UUIDs.
func (s *Snapshot) Labels() map[int]format.Label {
	names, labels := map[int]string{}, map[int]format.Label{}
	members := func(of *schema, visit func(id int, name string, isUUID bool)) {
		for _, field := range of.Fields {
			if field.kind == "uuid" {
				labels[field.ID] = format.Label{Name: field.Name, IsUUID: true}
			}
			eachMember(field.Declared, func(member map[string]any) {
				id, _ := member["id"].(float64)
				visit(int(id), fmt.Sprint(member["name"]), member["type"] == "uuid")
			})
		}
	}
	members(s.schema, func(id int, name string, _ bool) { names[id] = name })
	for i := range s.Schemas {
		members(&s.Schemas[i], func(id int, name string, isUUID bool) {
			if isUUID || name != names[id] {
				labels[id] = format.Label{Name: names[id], IsUUID: isUUID}
			}
		})
	}
	return labels
}

// Identify returns the field id of each of a file's columns, or 0. A file that was written without
// ids has them from the table's name mapping or, with none, from the names that fields have had.
func (t *Table) Identify(columns []format.Column) []int {
	ids, hasIDs := make([]int, len(columns)), false
	for i, column := range columns {
		ids[i], hasIDs = column.FieldID, hasIDs || column.FieldID != 0
	}
	for i := 0; i < len(columns) && !hasIDs; i++ {
		ids[i] = t.mapping[columns[i].Name]
		for s := 0; s < len(t.Schemas) && ids[i] == 0 && t.mapping == nil; s++ {
			if field := find(t.Schemas[s].Fields, func(f Field) bool { return strings.EqualFold(f.Name, columns[i].Name) }); field != nil {
				ids[i] = field.ID
			}
		}
	}
	return ids
}
