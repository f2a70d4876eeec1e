package lake

import (
	"path"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/avro"
	"github.com/lakebook/lakebook/engine/internal/format/csv"
	"github.com/lakebook/lakebook/engine/internal/format/json"
	"github.com/lakebook/lakebook/engine/internal/format/orc"
	"github.com/lakebook/lakebook/engine/internal/format/parquet"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// formatOf returns the format that the option "type" names. With none, files are delimited text.
func formatOf(options format.Options) (format.Kind, error) {
	switch strings.ToLower(options.Text("type", "")) {
	case "parquet":
		return parquet.Kind(), nil
	case "", "csv", "csv with embedded":
		return csv.Kind(), nil
	case "orc":
		return orc.Kind(), nil
	case "avro":
		return avro.Kind(), nil
	case "json":
		return json.Kind(), nil
	}
	return format.Kind{}, sqlerr.New(sqlerr.BadFormatOption, "files of type %q cannot be read", options.Text("type", "")).
		WithHint("The types are parquet, orc, avro, csv and json.")
}

// typeOfName returns the type that a file's name suggests, or "" for delimited text.
func typeOfName(name string) string {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".parquet", ".parq", ".pq":
		return "parquet"
	case ".orc":
		return "orc"
	case ".avro":
		return "avro"
	case ".json", ".jsonl", ".ndjson":
		return "json"
	case ".csv", ".tsv":
		return "csv"
	case ".gz", ".zst", ".bz2", ".snappy":
		return typeOfName(strings.TrimSuffix(name, extension))
	}
	return ""
}
