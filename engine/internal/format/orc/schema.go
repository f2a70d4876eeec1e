package orc

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/types"
)

type typeKind int64

const (
	booleanType typeKind = iota
	byteType
	shortType
	intType
	longType
	floatType
	doubleType
	stringType
	binaryType
	timestampType
	listType
	mapType
	structType
	unionType
	decimalType
	dateType
	varcharType
	charType
	instantType
)

const maxNesting = 100

// field is a node of the schema. Ids number them depth first, so its own are [id, end).
type field struct {
	id, end  int
	name     string
	kind     typeKind
	typ      types.Type
	fieldID  int
	children []*field
}

func (f *field) isNested() bool { return listType <= f.kind && f.kind <= unionType }

// readSchema sets the file's root and schema, and returns the number of fields.
func (s *shared) readSchema(described [][]byte) int {
	root := s.readField(described, 0, 0)
	if s.file.root = root; root.kind != structType {
		s.fail(errors.New("its rows are not structs, so it has no columns"))
	}
	for _, column := range root.children {
		s.file.schema.Columns = append(s.file.schema.Columns, format.Column{Name: column.name, Type: column.typ, FieldID: column.fieldID})
	}
	return root.end
}

func (s *shared) readField(described [][]byte, id, depth int) *field {
	f := &field{id: id, end: id + 1}
	if depth > maxNesting {
		s.fail(fmt.Errorf("its schema is nested more than %d deep", maxNesting))
		return f
	}
	if id >= len(described) {
		s.fail(errBadMetadata)
		return f
	}
	m := s.parse(described[id])
	if f.kind = typeKind(m.count(1)); f.kind > instantType {
		s.fail(fmt.Errorf("it has a column of the unknown ORC type %d", f.kind))
	}
	f.typ = f.kind.sqlType(m)
	for _, data := range m.all(7) {
		if attribute := s.parse(data); string(attribute.bytes(1)) == "iceberg.id" {
			f.fieldID, _ = strconv.Atoi(string(attribute.bytes(2)))
		}
	}
	names := m.all(3)
	for i, child := range m.integers(2) {
		if child != uint64(f.end) || !f.isNested() || s.err != nil {
			s.fail(errBadMetadata)
			break
		}
		f.children = append(f.children, s.readField(described, f.end, depth+1))
		if f.end = f.children[i].end; i < len(names) {
			f.children[i].name = string(names[i])
		}
	}
	if f.kind == listType && len(f.children) != 1 || f.kind == mapType && len(f.children) != 2 {
		s.fail(errBadMetadata)
	}
	return f
}

func (k typeKind) sqlType(m message) types.Type {
	switch k {
	case booleanType:
		return types.Of(types.Boolean)
	case byteType, shortType, intType, longType:
		return types.Type{Kind: types.Number, Precision: [...]int{3, 5, 10, 19}[k-byteType]}
	case floatType:
		return types.Of(types.BinaryFloat)
	case doubleType:
		return types.Of(types.BinaryDouble)
	case binaryType:
		return types.Of(types.Raw)
	case timestampType, instantType:
		return types.Type{Kind: types.Timestamp, Scale: 9}
	case decimalType:
		if m.count(5) == 0 { // Hive 0.11 gave each value a scale of its own.
			return types.Of(types.Number)
		}
		return types.Type{Kind: types.Number, Precision: int(min(m.count(5), 38)), Scale: int(min(m.count(6), 38))}
	case dateType:
		return types.Of(types.Date)
	case charType:
		return types.Type{Kind: types.Char, Length: int(min(m.count(4), 2000))}
	}
	return types.Of(types.Varchar)
}
