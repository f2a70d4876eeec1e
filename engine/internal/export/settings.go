package export

import (
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/csv"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const defaultMaxFileBytes = 1 << 30

type settings struct {
	kind              string
	typed             bool // The format has types, and is not text.
	compression       string
	extension         string // Of the files that we name.
	exact             bool   // The target is one file's whole name.
	maxFileBytes      int64
	partitionBy       []string
	overwrite, append bool
	trim              bool

	delimiter, quote, endQuote  string
	header, escape, spreadsheet bool
	verbatim                    bool // Text that looks like a formula is left as it is.
}

// byExtension returns the format and the compression that a name implies.
func byExtension(name string) (kind, compression string) {
	name = strings.ToLower(name)
	if compression = map[string]string{".gz": "gzip", ".zst": "zstd", ".zz": "zlib"}[path.Ext(name)]; compression != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return map[string]string{".parquet": "parquet", ".pq": "parquet", ".csv": "csv", ".tsv": "csv", ".txt": "csv",
		".json": "json", ".jsonl": "json", ".ndjson": "json", ".arrow": "arrow", ".feather": "arrow", ".ipc": "arrow"}[path.Ext(name)], compression
}

func parseSettings(o format.Options, target string) (s settings, err error) {
	if err := s.parseKind(o, target); err != nil {
		return s, err
	}
	known := []string{"type", "compression", "maxfilesize", "fileextension", "partition_columns", "overwrite", "append"}
	if !s.typed {
		known = append(known, "trimspaces")
	}
	if s.kind == "csv" {
		known = append(known, "delimiter", "quote", "endquote", "escape", "header", "spreadsheet", "verbatim")
	}
	if err := o.Allow(known...); err != nil {
		return s, err
	}
	for name, flag := range map[string]*bool{"overwrite": &s.overwrite, "append": &s.append, "trimspaces": &s.trim,
		"header": &s.header, "escape": &s.escape, "spreadsheet": &s.spreadsheet, "verbatim": &s.verbatim} {
		if *flag, err = o.Bool(name); err != nil {
			return s, err
		}
	}
	if err := s.parseLayout(o, target); err != nil {
		return s, err
	}
	if s.delimiter = ","; strings.Contains(strings.ToLower(path.Base(target)), ".tsv") {
		s.delimiter = "\t"
	}
	s.delimiter, s.quote = csv.Characters(o, "delimiter", s.delimiter), csv.Characters(o, "quote", `"`)
	switch s.endQuote = csv.Characters(o, "endquote", s.quote); {
	case s.verbatim && s.spreadsheet:
		return s, o.Invalid("verbatim", `false with "spreadsheet"`)
	case len(s.quote) != 1 || len(s.endQuote) != 1:
		return s, o.Invalid("quote", `one character, as must "endquote"`)
	case s.delimiter == "" || strings.ContainsAny(s.delimiter, "\r\n"+s.quote+s.endQuote):
		return s, o.Invalid("delimiter", "characters other than quotes and line ends")
	}
	return s, nil
}

func (s *settings) parseKind(o format.Options, target string) (err error) {
	named, namedCompression := byExtension(target)
	if s.kind, err = o.Choice("type", "parquet", "csv", "json", "arrow"); err != nil {
		return err
	}
	given := strings.TrimPrefix(o.Text("fileextension", ""), ".")
	switch extension := strings.ToLower(path.Ext(target)); {
	case named != "" && !o.Has("type"):
		s.kind = named
	case named != "" && named != s.kind && extension != ".txt":
		return o.Invalid("type", named+", which the file's name says")
	case given == "" && strings.Contains(" .xlsx .xls .orc .avro .xml .bz2 .zip ", " "+extension+" "):
		return sqlerr.New(sqlerr.BadFormatOption, "%s files cannot be exported", extension).
			WithHint("The formats are .parquet, .csv, .json and .arrow. For a spreadsheet, export CSV with --spreadsheet.")
	}
	s.exact, s.typed = named != "", s.kind == "parquet" || s.kind == "arrow"

	choices := map[string][]string{"parquet": {"snappy", "zstd", "gzip", "none"}, "arrow": {"none", "zstd", "lz4"}}[s.kind]
	switch {
	case s.typed && namedCompression != "":
		return sqlerr.New(sqlerr.BadFormatOption, "%s files are compressed inside, not as a whole", s.kind).
			WithHint(`Drop the %s from the name, and set "compression".`, path.Ext(target))
	case s.typed:
	case namedCompression != "":
		choices = []string{namedCompression}
	default:
		choices = []string{"none", "gzip", "zstd", "zlib"}
	}
	if s.compression, err = o.Choice("compression", choices...); err != nil {
		return err
	}
	if s.extension = "." + s.kind; strings.ContainsAny(given, `/\`) {
		return o.Invalid("fileextension", "an extension such as txt")
	} else if given != "" {
		s.extension = "." + given
	}
	if !s.typed {
		s.extension += map[string]string{"gzip": ".gz", "zstd": ".zst", "zlib": ".zz"}[s.compression]
	}
	return nil
}

func (s *settings) parseLayout(o format.Options, target string) (err error) {
	keys, err := o.List("partition_columns")
	if err != nil {
		return err
	}
	for _, key := range keys {
		s.partitionBy = append(s.partitionBy, strings.TrimSpace(fmt.Sprint(key)))
	}
	if s.maxFileBytes, err = o.Count("maxfilesize", defaultMaxFileBytes); err != nil {
		return err
	}
	switch {
	case s.overwrite && s.append:
		return o.Invalid("append", `false with "overwrite"`)
	case s.exact && (len(keys) > 0 || o.Has("maxfilesize") || s.append):
		return sqlerr.New(sqlerr.BadFormatOption, "%s is one file, which cannot be partitioned, divided or added to", path.Base(target)).
			WithHint("Name a folder, ending in a slash.")
	case s.exact:
		s.maxFileBytes = math.MaxInt64
	}
	return nil
}

// KindOf returns the format that options and a target's name give, and whether the target is
// one file. It leaves any fault in them for Write to report.
func KindOf(o format.Options, target string) (kind string, isFile bool) {
	var s settings
	err := s.parseKind(o, target)
	return s.kind, s.exact || err != nil
}
