package parquet

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/types"
)

// How often a field occurs in its parent.
const (
	required = 0
	optional = 1
	repeated = 2
)

const maxNesting = 100

var errDamagedSchema = errors.New("its schema is damaged")

// schema is the tree of a file's fields. Each child of the root is a column.
type schema struct {
	format.Schema
	encoded []byte
	fields  []*field // One for each column.
	leaves  []*field // One for each column chunk of a row group.
}

// field is a node of the schema.
type field struct {
	name       string
	id         int
	repetition int
	children   []*field
	isLeaf     bool
	isDropped  bool
	valueType

	definitionLevel, repetitionLevel uint32 // Of a value that is present.
	firstLeaf, endLeaf               int
}

// isFlat reports whether a column holds at most one plain value in each row.
func (f *field) isFlat() bool { return f.isLeaf && f.repetition != repeated }

func (s *schema) starts(data []byte) bool { return bytes.HasPrefix(data, s.encoded) }

// element is a field as the footer lists them: parents first, with a count of children.
type element struct {
	field
	childCount int
}

func parseSchema(encoded []byte, labels map[int]format.Label) (*schema, error) {
	var elements []element
	t := thrift{data: encoded, wire: wireList}
	for range t.elements() {
		elements = append(elements, parseElement(&t))
		elements[len(elements)-1].relabel(labels)
	}
	if t.bad || len(elements) == 0 {
		return nil, errDamagedSchema
	}
	s, root := &schema{encoded: bytes.Clone(encoded)}, &elements[0]
	root.isLeaf = false
	if rest, err := s.link(root, elements[1:], 0); err != nil {
		return nil, err
	} else if len(rest) > 0 {
		return nil, errDamagedSchema
	}
	s.fields = root.children
	for _, f := range s.fields {
		column := format.Column{Name: f.name, Type: types.Of(types.Varchar), FieldID: f.id}
		if f.isFlat() {
			column.Type = f.sqlType()
		}
		s.Columns = append(s.Columns, column)
	}
	return s, nil
}

// link gives parent its descendants from the front of elements, and returns the rest.
func (s *schema) link(parent *element, elements []element, depth int) (rest []element, err error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("its schema is nested more than %d deep", maxNesting)
	}
	parent.firstLeaf = len(s.leaves)
	if parent.isLeaf {
		s.leaves = append(s.leaves, &parent.field)
	}
	for range parent.childCount {
		if len(elements) == 0 {
			return nil, errDamagedSchema
		}
		child := &elements[0]
		child.definitionLevel, child.repetitionLevel = parent.definitionLevel, parent.repetitionLevel
		if child.repetition != required {
			child.definitionLevel++
		}
		if child.repetition == repeated {
			child.repetitionLevel++
		}
		if elements, err = s.link(child, elements[1:], depth+1); err != nil {
			return nil, err
		}
		if child.endLeaf > child.firstLeaf { // A group with no fields stores nothing.
			parent.children = append(parent.children, &child.field)
		}
	}
	parent.endLeaf = len(s.leaves)
	return elements, nil
}

func parseElement(t *thrift) (e element) {
	converted, logical := -1, annotation{}
	for id := range t.fields() {
		switch id {
		case 1:
			e.physical, e.isLeaf = t.int(), true
		case 2:
			e.width = t.int()
		case 3:
			e.repetition = t.int()
		case 4:
			e.name = string(t.bytes())
		case 5:
			e.childCount = t.int()
		case 6:
			converted = t.int()
		case 7:
			e.scale = t.int()
		case 8:
			e.precision = t.int()
		case 9:
			e.id = t.int()
		case 10:
			logical = parseLogicalType(t)
		}
	}
	if logical.meaning == unannotated {
		logical = convertedType(converted, e.annotation)
	}
	e.annotation, e.isLeaf = logical, e.isLeaf && e.childCount == 0
	if e.repetition < required || e.repetition > repeated || e.isLeaf && !e.settle() {
		t.fail()
	}
	return e
}
