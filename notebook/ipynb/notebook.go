// Package ipynb reads and writes Jupyter notebooks, format 4.
//
// A notebook is kept as the JSON tree it came from, so unknown metadata, MIME
// types, attachments and the spelling of numbers all survive. In memory,
// multi-line text is one string; on disk it has nbformat's own layout, so a
// file saved here and one saved by Jupyter are the same bytes.
package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

// Object is a JSON object. Its numbers are json.Number.
type Object = map[string]any

// Notebook is a document whose structure has been checked.
type Notebook struct{ doc Object }

// New returns a notebook with one empty code cell.
func New() *Notebook {
	n := &Notebook{Object{
		"cells":          []any{},
		"metadata":       Object{},
		"nbformat":       json.Number("4"),
		"nbformat_minor": json.Number("5"),
	}}
	n.InsertCode(0, "")
	return n
}

// Parse reads a notebook. The error says what is damaged, and where.
func Parse(data []byte) (*Notebook, error) {
	doc, err := ParseObject(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	if err := validate(doc); err != nil {
		return nil, err
	}
	n := &Notebook{doc}
	for _, cell := range n.Cells() {
		// Trust is for the reader to give; a file cannot claim it.
		delete(cell.Metadata(), "trusted")
	}
	n.eachText(joinLines)
	return n, nil
}

// ParseObject reads one JSON object and keeps its numbers as written.
func ParseObject(data []byte) (Object, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8 text")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	var syntax *json.SyntaxError
	switch err := decoder.Decode(&value); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty")
	case errors.As(err, &syntax):
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("line %d is not JSON: %w", line, err)
	case err != nil:
		return nil, fmt.Errorf("its JSON is cut short: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is text after its JSON ends")
	}
	object, ok := value.(Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	return object, nil
}

// MarshalJSON gives the form that Jupyter's API uses, with text as whole strings.
func (n *Notebook) MarshalJSON() ([]byte, error) { return json.Marshal(n.doc) }

// Encode gives the notebook as nbformat would write it to a file.
func (n *Notebook) Encode() ([]byte, error) {
	n.eachText(splitLines)
	defer n.eachText(joinLines)

	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(n.doc); err != nil {
		return nil, err
	}
	// Go escapes these two separators and Python does not. The first pair steps over escaped backslashes.
	asPython := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")
	return []byte(asPython.Replace(text.String())), nil
}

// Metadata returns the notebook's own metadata, for reading and changing.
func (n *Notebook) Metadata() Object { return Child(n.doc, "metadata") }

// KernelName returns the kernelspec that the notebook asks for, or "".
func (n *Notebook) KernelName() string { return Text(Child(n.Metadata(), "kernelspec"), "name") }

// Cells returns the cells in order. Changing one changes the notebook.
func (n *Notebook) Cells() []Cell { return objects[Cell](n.doc["cells"]) }

// InsertCode adds a code cell before the cell at index.
func (n *Notebook) InsertCode(index int, source string, tags ...string) {
	cell := Cell{"cell_type": "code", "metadata": Object{}, "source": source}
	cell.SetResult(0, nil)
	if len(tags) > 0 {
		cell.Metadata()["tags"] = list(tags, func(tag string) any { return tag })
	}
	if minor, _ := integer(n.doc["nbformat_minor"]); minor >= 5 {
		cell["id"] = uuid.NewString()[:8]
	}
	n.doc["cells"] = slices.Insert(n.doc["cells"].([]any), index, any(Object(cell)))
}

// Remove deletes the cell at index.
func (n *Notebook) Remove(index int) {
	n.doc["cells"] = slices.Delete(n.doc["cells"].([]any), index, index+1)
}
