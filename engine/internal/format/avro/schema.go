package avro

import (
	"fmt"
	"strings"

	avroschema "github.com/twmb/avro"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// layout is how a value is stored.
type layout uint8

const (
	nothing layout = iota
	boolean
	varint
	float32s
	float64s
	counted // Bytes after their length.
	fixed
	enum
	record
	array
	dictionary
	union
)

// meaning is how a stored value is to be read, where its layout does not say.
type meaning uint8

const (
	plain meaning = iota
	days
	timeOfDay
	decimal
	uuid
)

// node is a type of the schema. Named types are shared, and may refer to themselves.
type node struct {
	layout   layout
	meaning  meaning
	typ      types.Type
	size     int            // Of a fixed.
	scale    int            // Of a decimal, a timestamp or a time.
	symbols  *vector.Vector // Of an enum, followed by NULL.
	names    []string
	children []*node
}

func (n *node) isNested() bool { return n.layout >= record }

// optional returns the type of a union of one type and null, and null's branch; or n and -1.
func (n *node) optional() (*node, int64) {
	for i, branch := range n.children {
		if n.layout == union && len(n.children) == 2 && branch.layout == nothing {
			return n.children[1-i], int64(i)
		}
	}
	return n, -1
}

func (f *file) readSchema(text string) error {
	parsed, err := avroschema.Parse(text)
	if err != nil {
		return fmt.Errorf("its schema is malformed: %w", err)
	}
	described := parsed.Root()
	root := compiler{}.compile(described, "")
	if root.layout != record {
		root, described = &node{names: []string{"value"}, children: []*node{root}}, &avroschema.SchemaNode{Fields: make([]avroschema.SchemaField, 1)}
	}
	f.fields = root.children
	for i, field := range f.fields {
		value, _ := field.optional()
		id, _ := described.Fields[i].Props["field-id"].(int64)
		f.schema.Columns = append(f.schema.Columns, format.Column{Name: root.names[i], Type: value.typ, FieldID: int(id)})
	}
	return nil
}

// compiler holds the named types by their full names.
type compiler map[string]*node

func qualified(name, namespace string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

func (named compiler) compile(s *avroschema.SchemaNode, namespace string) *node {
	for _, name := range []string{qualified(s.Type, namespace), s.Type} {
		if known := named[name]; known != nil && s.Name == "" {
			return known
		}
	}
	n := &node{typ: types.Of(types.Varchar), size: s.Size}
	if s.Type == "record" || s.Type == "error" || s.Type == "enum" || s.Type == "fixed" {
		full := qualified(s.Name, s.Namespace)
		named[full], namespace = n, full[:max(0, strings.LastIndexByte(full, '.'))]
	}
	add := func(child *avroschema.SchemaNode) { n.children = append(n.children, named.compile(child, namespace)) }
	switch s.Type {
	case "record", "error":
		n.layout = record
		for i, field := range s.Fields {
			n.names = append(n.names, field.Name)
			add(&s.Fields[i].Type)
		}
	case "array":
		n.layout = array
		add(s.Items)
	case "map":
		n.layout = dictionary
		add(s.Values)
	case "union":
		n.layout = union
		for i := range s.Branches {
			add(&s.Branches[i])
		}
	default:
		n.describeLeaf(s)
	}
	return n
}

func (n *node) describeLeaf(s *avroschema.SchemaNode) {
	switch s.Type {
	case "boolean":
		n.layout, n.typ = boolean, types.Of(types.Boolean)
	case "int":
		n.layout, n.typ = varint, types.Type{Kind: types.Number, Precision: 10}
	case "long":
		n.layout, n.typ = varint, types.Type{Kind: types.Number, Precision: 19}
	case "float":
		n.layout, n.typ = float32s, types.Of(types.BinaryFloat)
	case "double":
		n.layout, n.typ = float64s, types.Of(types.BinaryDouble)
	case "string":
		n.layout = counted
	case "bytes":
		n.layout, n.typ = counted, types.Of(types.Raw)
	case "fixed":
		n.layout, n.typ = fixed, types.Of(types.Raw)
	case "enum":
		n.layout, n.symbols = enum, vector.New(types.Varchar)
		for _, symbol := range s.Symbols {
			n.symbols.AppendValue(types.NewText(symbol))
		}
		n.symbols.AppendNull()
	}
	if s.OkLogicalType() {
		n.describeMeaning(s)
	}
}

func (n *node) describeMeaning(s *avroschema.SchemaNode) {
	name, unit, _ := strings.Cut(strings.TrimPrefix(s.LogicalType, "local-"), "-")
	digits := map[string]int{"millis": 3, "micros": 6, "nanos": 9}[unit]
	switch {
	case name == "date":
		n.meaning, n.typ = days, types.Of(types.Date)
	case name == "time":
		n.meaning, n.scale, n.typ = timeOfDay, digits, types.Type{Kind: types.Varchar, Length: 20}
	case name == "timestamp":
		n.scale, n.typ = digits, types.Type{Kind: types.Timestamp, Scale: digits}
	case name == "uuid" && n.layout == fixed:
		n.meaning, n.typ = uuid, types.Type{Kind: types.Varchar, Length: 36}
	case name == "decimal":
		if n.meaning, n.scale, n.typ = decimal, s.Scale, types.Of(types.Number); s.Precision <= 38 {
			n.typ.Precision, n.typ.Scale = s.Precision, s.Scale
		}
	}
}
