package lake

import (
	"path"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/avro"
	"github.com/lakebook/lakebook/engine/internal/format/csv"
	"github.com/lakebook/lakebook/engine/internal/format/json"
	"github.com/lakebook/lakebook/engine/internal/format/orc"
	"github.com/lakebook/lakebook/engine/internal/format/parquet"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// fileType is a kind of file that tables can read.
type fileType struct {
	name, extensions string
	kind             func() format.Kind
}

// fileTypes is the one list of the formats.
func fileTypes() []fileType {
	return []fileType{
		{"parquet", ".parquet .parq .pq", parquet.Kind},
		{"orc", ".orc", orc.Kind},
		{"avro", ".avro", avro.Kind},
		{"csv", ".csv .tsv .psv .txt", csv.Kind},
		{"json", ".json .jsonl .ndjson", json.Kind},
	}
}

// TypeNames returns the values of the option "type".
func TypeNames() (names []string) {
	for _, t := range fileTypes() {
		names = append(names, t.name)
	}
	return names
}

// formatOf returns the format that the option "type" names. With none, files are delimited text.
func formatOf(options format.Options) (format.Kind, error) {
	name := strings.ToLower(options.Text("type", ""))
	if name == "" || name == "csv with embedded" {
		name = "csv"
	}
	if at := slices.Index(TypeNames(), name); at >= 0 {
		return fileTypes()[at].kind(), nil
	}
	return format.Kind{}, sqlerr.New(sqlerr.BadFormatOption, "files of type %q cannot be read", options.Text("type", "")).
		WithHint("The types are %s.", strings.Join(TypeNames(), ", "))
}

// DescribesItself reports whether the options name a format whose files name their own columns.
func DescribesItself(options format.Options) bool {
	kind, err := formatOf(options)
	return err == nil && !kind.Text
}

// TypeOfName returns the type that a file's name suggests, or "".
func TypeOfName(name string) string {
	extension := path.Ext(name)
	switch lower := strings.ToLower(extension); lower {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2", ".snappy":
		return TypeOfName(strings.TrimSuffix(name, extension))
	case ".arrow": // Exports write these, so it is refused by name rather than read as text.
		return "arrow"
	default:
		for _, t := range fileTypes() {
			if slices.Contains(strings.Fields(t.extensions), lower) {
				return t.name
			}
		}
	}
	return ""
}
