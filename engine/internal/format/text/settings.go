package text

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/function/numfmt"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Options returns the names of the options that every text format takes, and then more.
func Options(more ...string) []string {
	return append([]string{"compression", "characterset", "dateformat", "timestampformat", "timestamptzformat",
		"timestampltzformat", "numberformat", "numericcharacters", "language", "territory", "nullif", "blankasnull",
		"truncatecol", "ignoreblanklines", "ignoremissingcolumns", "exactvalues", "formattednumbers", "currency"}, more...)
}

// Settings is a table's configuration, with the shared options parsed.
type Settings struct {
	format.Config
	BlockBytes int
	// Exact says that the column types were inferred, so a value that they would alter is refused.
	Exact bool
	// Booleans says that true and false are values, which a NUMBER column reads as 1 and 0.
	Booleans bool

	compression  string
	encoding     encoding.Encoding // Nil for UTF-8.
	timeFormats  map[types.Kind]string
	numberModel  *numfmt.Model
	point, group byte   // Zero unless numericcharacters is given.
	formatted    bool   // Numbers may be as a spreadsheet shows them,
	currency     string // with any of these signs.
	nulls        []string
	blankAsNull  bool
	truncate     bool
	tolerant     bool // Some rows may be rejected.
}

// NewSettings checks the shared options.
func NewSettings(config format.Config) (*Settings, error) {
	o := config.Options
	s := &Settings{Config: config, BlockBytes: BlockBytes, tolerant: o.Text("rejectlimit", "0") != "0"}
	var err error
	if s.compression, err = o.Choice("compression", "auto", "none", "gzip", "zlib", "zstd", "bzip2"); err != nil {
		return nil, err
	}
	for name, flag := range map[string]*bool{"exactvalues": &s.Exact, "blankasnull": &s.blankAsNull, "truncatecol": &s.truncate, "formattednumbers": &s.formatted} {
		if *flag, err = o.Bool(name); err != nil {
			return nil, err
		}
	}
	if markers, err := o.List("nullif"); err != nil {
		s.nulls = []string{o.Text("nullif", "")}
	} else {
		for _, marker := range markers {
			s.nulls = append(s.nulls, fmt.Sprint(marker))
		}
	}
	for _, parse := range []func(format.Options) error{s.parseCharacterSet, s.parseNumbers, s.parseTimeFormats} {
		if err := parse(o); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Settings) parseCharacterSet(o format.Options) error {
	name := strings.ToUpper(o.Text("characterset", "UTF8"))
	oracleNames := map[string]string{"AL32UTF8": "utf-8", "US7ASCII": "utf-8", "AL16UTF16": "utf-16be", "UTF16": "utf-16",
		"JA16SJIS": "shift_jis", "JA16EUC": "euc-jp", "ZHS16GBK": "gbk", "ZHS32GB18030": "gb18030", "ZHT16BIG5": "big5",
		"KO16MSWIN949": "euc-kr", "CL8KOI8R": "koi8-r", "WE8MACROMAN8": "macintosh"}
	if standard, ok := oracleNames[name]; ok {
		name = standard
	} else if _, page, ok := strings.Cut(name, "MSWIN"); ok {
		name = "windows-" + page
	} else if _, part, ok := strings.Cut(name, "ISO8859P"); ok {
		name = "iso-8859-" + part
	}
	found, err := htmlindex.Get(name)
	if err != nil {
		return o.Invalid("characterset", "a character set such as AL32UTF8, WE8MSWIN1252, ISO-8859-2 or UTF-16LE")
	}
	if found != unicode.UTF8 {
		s.encoding = found
	}
	return nil
}

func (s *Settings) parseNumbers(o format.Options) (err error) {
	if _, err := o.Choice("language", "american", "english"); err != nil {
		return err
	}
	if _, err := o.Choice("territory", "america"); err != nil {
		return sqlerr.From(err).WithHint(`Give "numericcharacters" and "dateformat" in its place.`)
	}
	s.currency = o.Text("currency", "")
	s.formatted = s.formatted || s.currency != ""
	locale := numfmt.American()
	if o.Has("numericcharacters") {
		marks := o.Text("numericcharacters", "")
		if len(marks) != 2 || marks[0] == marks[1] || strings.ContainsAny(marks, "0123456789+-") {
			return o.Invalid("numericcharacters", `the decimal mark and then the group mark, as in ",."`)
		}
		s.point, s.group, locale.Point, locale.Group = marks[0], marks[1], marks[0], marks[1]
	}
	if o.Has("numberformat") {
		s.numberModel, err = numfmt.Compile(o.Text("numberformat", ""), locale)
	}
	return err
}

func (s *Settings) parseTimeFormats(o format.Options) error {
	s.timeFormats = map[types.Kind]string{
		types.Date:        o.Text("dateformat", ""),
		types.Timestamp:   o.Text("timestampformat", ""),
		types.TimestampTZ: o.Text("timestamptzformat", o.Text("timestampltzformat", "")),
	}
	for kind := range s.timeFormats {
		for _, model := range s.timeModels(kind) {
			if _, err := datefmt.Compile(model, types.NanoScale); err != nil {
				return err
			}
		}
	}
	return nil
}

// timeModels returns the format models to try in turn. The empty one reads ISO 8601 and Oracle's default.
func (s *Settings) timeModels(kind types.Kind) []string {
	switch model := s.timeFormats[kind]; {
	case strings.EqualFold(model, "auto") && kind == types.Date:
		return []string{"", "MM-DD-YYYY", "MM-DD-YYYYBC", "FXYYYYMMDD", "YYYYMMDD HH24MISS", "RRMMDD HH24MISS", "FXYYYY.DDD", "J"}
	case strings.EqualFold(model, "auto"):
		return []string{"", "MM/DD/YYYY HH24:MI:SS.FF", "MM/DD/YYYY HH:MI:SS.FF AM"}
	case s.Exact && kind.IsDatetime(): // Inference allows for columns with only one meaning beside those in the model.
		models := []string{""}
		if model != "" {
			models = append(models, withEitherClock(model)...)
		}
		return append(models, namedMonthModels()...)
	default:
		return []string{model}
	}
}

func namedMonthModels() []string {
	return slices.Concat(withEitherClock("MON DD YYYY HH24:MI:SS.FF"), withEitherClock("DD MON YYYY HH24:MI:SS.FF"))
}

// withEitherClock returns a model and, if it ends in a time of 24 hours, its twins of 12.
func withEitherClock(model string) []string {
	day, seconds, ok := strings.Cut(model, "HH24:MI")
	if !ok {
		return []string{model}
	}
	return []string{model, day + "HH:MI" + seconds + " AM", day + "HH:MI AM"}
}
