package magics

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// location is the options that say how to read the files at a URI.
type location struct {
	credential        *string
	format, partition string
}

func defineLocation(options *pflag.FlagSet) *location {
	l := &location{credential: credentialOption(options)}
	options.StringVar(&l.format, "format", "", "the `FORMAT`: "+strings.Join(engine.FileTypes(), ", ")+", iceberg, or DBMS_CLOUD's options as JSON (default: from the files' names)")
	options.StringVar(&l.partition, "partition", "", "take columns from folder names: `hive` for key=value, or a list of names for plain folders")
	return l
}

func (l *location) resolve(c *call, uris string) (engine.Files, error) {
	files := engine.Files{URIs: expandHome(uris), Credential: *l.credential}
	options, err := parseFormat(l.format)
	if err != nil {
		return files, err
	}
	if options["type"] == nil && options["access_protocol"] == nil {
		if options["type"], err = c.detectType(files); err != nil {
			return files, err
		}
	}
	if options["type"] == "iceberg" {
		delete(options, "type")
		options["access_protocol"] = map[string]string{"protocol_type": "iceberg"}
	}
	if strings.EqualFold(l.partition, "hive") {
		options["implicit_partition_type"] = "hive"
	} else if l.partition != "" {
		options["implicit_partition_columns"] = strings.Split(strings.ReplaceAll(l.partition, " ", ""), ",")
	}
	format, err := json.Marshal(options)
	files.Format = string(format)
	return files, err
}

// parseFormat reads --format, which is a type's name or an object of options.
func parseFormat(format string) (map[string]any, error) {
	options := map[string]any{}
	if !strings.HasPrefix(strings.TrimSpace(format), "{") {
		if format != "" {
			options["type"] = strings.ToLower(format)
		}
		return options, nil
	}
	decoder := json.NewDecoder(strings.NewReader(format))
	decoder.UseNumber()
	if err := decoder.Decode(&options); err != nil {
		return nil, sqlerr.New(sqlerr.BadFormatOption, "--format is not valid JSON: %w", err).
			WithHint(`Put it in single quotes, as in --format '{"type":"csv","delimiter":";"}'.`)
	}
	return options, nil
}

// detectType judges by the URI's extension or, if it has none, by what the folder holds.
func (c *call) detectType(files engine.Files) (string, error) {
	first, _, _ := strings.Cut(files.URIs, ",")
	if kind := typeByName(first); kind != "" {
		return kind, nil
	}
	folder, pattern := strings.TrimSuffix(first, "/")+"/", strings.IndexAny(first, "*?")
	if pattern >= 0 {
		folder = cmp.Or(first[:strings.LastIndexByte(first[:pattern], '/')+1], "./")
	} else if names, _ := c.firstNames(files.Credential, folder+"metadata/"); slices.ContainsFunc(names, isIcebergMetadata) {
		return "iceberg", nil // Its error is dropped: a folder need not have metadata, and the next listing reports the rest.
	}
	names, err := c.firstNames(files.Credential, folder)
	if err != nil {
		return "", err
	}
	for _, name := range names {
		if kind := typeByName(name); kind != "" && !strings.Contains("/"+name, "/_") && !strings.Contains("/"+name, "/.") {
			return kind, nil
		}
	}
	return "parquet", nil // Hive and Trino give Parquet files no extension.
}

func (c *call) firstNames(credential, folder string) (names []string, err error) {
	const enough = 1000
	listing, err := c.fetch(generated(fmt.Sprintf("SELECT object_name FROM DBMS_CLOUD.LIST_OBJECTS(%s, %s)",
		literal(credential), literal(folder))), enough)
	if err != nil {
		return nil, err
	}
	for _, row := range listing.Rows {
		names = append(names, row[0])
	}
	return names, nil
}

func isIcebergMetadata(name string) bool { return typeByName(name) == "iceberg" }

func typeByName(name string) string {
	if before, query, _ := strings.Cut(name, "?"); strings.Contains(query, "=") {
		name = before
	}
	name = strings.TrimSpace(name)
	if strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".metadata.json") {
		return "iceberg"
	}
	return engine.FileTypeOf(name)
}
