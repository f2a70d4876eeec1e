package ipynb

import (
	"encoding/json"
	"slices"
	"strconv"
)

// Cell is one cell of a notebook.
type Cell Object

// Type is "code", "markdown", "raw", or a type from a later format.
func (c Cell) Type() string { return Text(c, "cell_type") }

// Source returns the cell's text.
func (c Cell) Source() string { return Text(c, "source") }

// Metadata returns the cell's metadata, for reading and changing.
func (c Cell) Metadata() Object { return Child(c, "metadata") }

// papermill's tags: the cell that holds the defaults, and the one that overrides them.
const (
	TagParameters = "parameters"
	TagInjected   = "injected-parameters"
)

// HasTag reports whether the cell's metadata lists tag.
func (c Cell) HasTag(tag string) bool {
	tags, _ := c.Metadata()["tags"].([]any)
	return slices.Contains(tags, any(tag))
}

// Outputs returns a code cell's saved outputs.
func (c Cell) Outputs() []Output { return objects[Output](c["outputs"]) }

// SetResult replaces a code cell's outputs. A count of 0 marks it as not run.
func (c Cell) SetResult(count int, outputs []Output) {
	c["execution_count"] = nil
	if count > 0 {
		c["execution_count"] = json.Number(strconv.Itoa(count))
	}
	c["outputs"] = list(outputs, func(o Output) any { return Object(o) })
}

// Output is one output of a code cell.
type Output Object

// Type is "stream", "display_data", "execute_result" or "error".
func (o Output) Type() string { return Text(o, "output_type") }

// Data returns the output's representations by MIME type.
func (o Output) Data() Object { return Child(o, "data") }

// Text returns the string at key, or "" if there is none.
func Text(object Object, key string) string {
	text, _ := object[key].(string)
	return text
}

// Child returns the object at key, or nil if there is none.
func Child(object Object, key string) Object {
	child, _ := object[key].(Object)
	return child
}

func objects[T ~Object](value any) []T {
	items, _ := value.([]any)
	found := make([]T, 0, len(items))
	for _, item := range items {
		if object, ok := item.(Object); ok {
			found = append(found, object)
		}
	}
	return found
}

// list never returns nil, which would be written as null.
func list[T any](items []T, convert func(T) any) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return values
}

func integer(value any) (int64, bool) {
	number, _ := value.(json.Number)
	n, err := number.Int64()
	return n, err == nil
}
