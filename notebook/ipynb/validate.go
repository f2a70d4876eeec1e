package ipynb

import (
	"errors"
	"fmt"
	"slices"
)

// A field is a key that must be present, and the kind of value it must hold.
type field struct {
	key, kind string
	holds     func(any) bool
}

func objectField(key string) field { return field{key, "an object", is[Object]} }
func stringField(key string) field { return field{key, "a string", is[string]} }
func textField(key string) field   { return field{key, "text", isMultiline} }
func listField(key string) field   { return field{key, "a list", is[[]any]} }

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isMultiline(value any) bool {
	lines, ok := value.([]any)
	if !ok {
		return is[string](value)
	}
	return !slices.ContainsFunc(lines, func(line any) bool { return !is[string](line) })
}

func require(value any, fields ...field) error {
	object, ok := value.(Object)
	if !ok {
		return errors.New("it is not an object")
	}
	for _, f := range fields {
		if !f.holds(object[f.key]) {
			return fmt.Errorf("%q must be %s", f.key, f.kind)
		}
	}
	return nil
}

// validate checks the structure that readers rely on. Like nbformat, it lets
// through the cell and output types that a later minor version may add.
func validate(doc Object) error {
	switch major, ok := integer(doc["nbformat"]); {
	case !ok:
		return errors.New(`it has no "nbformat" version`)
	case major != 4:
		return fmt.Errorf("it is in format %d, and only format 4 is read; `jupyter nbconvert --to notebook` converts it", major)
	}
	if err := require(doc, listField("cells"), objectField("metadata")); err != nil {
		return err
	}
	for i, cell := range doc["cells"].([]any) {
		if err := validateCell(cell); err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	return nil
}

func validateCell(value any) error {
	if err := require(value, stringField("cell_type"), objectField("metadata")); err != nil {
		return err
	}
	switch cell := Cell(value.(Object)); cell.Type() {
	case "markdown", "raw":
		return require(value, textField("source"))
	case "code":
		if err := require(value, textField("source"), listField("outputs")); err != nil {
			return err
		}
		for i, output := range cell["outputs"].([]any) {
			if err := validateOutput(output); err != nil {
				return fmt.Errorf("output %d: %w", i+1, err)
			}
		}
	}
	return nil
}

func validateOutput(value any) error {
	if err := require(value, stringField("output_type")); err != nil {
		return err
	}
	switch Output(value.(Object)).Type() {
	case "stream":
		return require(value, stringField("name"), textField("text"))
	case "display_data", "execute_result":
		return require(value, objectField("data"))
	case "error":
		return require(value, stringField("ename"), stringField("evalue"), listField("traceback"))
	}
	return nil
}
