package json

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// survey gathers the keys of some of a file's records, in the order that they appear.
type survey struct {
	text.Sample
	guesser *text.Guesser
	columns map[string]int // By key as the file spells it.
	named   map[string]int // By key unescaped.
}

// Infer implements format.Inferrer.
func (f *jsonFormat) Infer(ctx context.Context, files []format.Input) (*format.Schema, error) {
	samples := make([]text.Sample, len(files))
	err := f.SurveyFiles(ctx, files, func(i int, file text.Survey) (err error) {
		samples[i], err = f.sample(ctx, file)
		return err
	})
	if err != nil {
		return nil, err
	}
	var all text.Sample
	for _, sample := range samples {
		if len(all.Names) <= text.MaxColumns {
			all.Add(sample, foldKey)
		}
	}
	if len(all.Names) == 0 || len(all.Names) > text.MaxColumns {
		return nil, sqlerr.New(sqlerr.ExternalReadFailed, "cannot infer columns from %s: its first %d MB have no whole record with a key, or over %d keys",
			files[0].Name(), text.BlockBytes>>20, text.MaxColumns).WithHint(`Declare the columns. With "columnpath":["$"], one column holds each record.`)
	}
	return f.schemaOf(all), nil
}

func (f *jsonFormat) sample(ctx context.Context, file text.Survey) (text.Sample, error) {
	s := survey{guesser: f.NewGuesser(), columns: map[string]int{}, named: map[string]int{}}
	l, start := f.layoutOf(file.Data)
	var firstFault error
	err := file.Visit(ctx, start, func(piece text.Piece) int {
		if piece.Adrift && l != lines {
			piece.Data = l.anchor(piece, file.Data[:skipSpace(file.Data, start)])
		}
		used, fault := l.eachObject(piece, s.add)
		if firstFault == nil && fault.Reason != "" {
			fault.File, fault.Line = file.In.Name(), fault.Line+int64(bytes.Count(file.Data[:start], []byte("\n")))
			firstFault = text.Unreadable(fault)
		}
		return used
	})
	if err == nil && len(s.Names) == 0 {
		err = firstFault
	}
	return s.Sample, err
}

// anchor returns a piece from its first record, or nothing if that is in doubt. A record starts a
// line that is indented as the file's first is, after the given lead, and only records follow it.
func (l layout) anchor(piece text.Piece, lead []byte) []byte {
	indent := lead[bytes.LastIndexByte(lead, '\n')+1:]
	at := bytes.Index(piece.Data, slices.Concat([]byte("\n"), bytes.TrimLeft(indent, "["), []byte("{")))
	if at < 0 {
		return nil
	}
	piece.Data = piece.Data[at:]
	if _, fault := l.eachObject(piece, func([]byte, int) {}); fault.Reason != "" {
		return nil
	}
	return piece.Data
}

// eachObject visits the whole records of a piece. It returns where they end, and the first fault.
func (l layout) eachObject(piece text.Piece, visit func(data []byte, start int)) (used int, fault format.Rejection) {
	const longestCutToken = len("-Infinity")
	for block := (text.Block{Data: piece.Data}); ; used = block.Next {
		data, start := l.nextRecord(&block)
		if start == len(block.Data) {
			return start, fault
		}
		_, end := readValue(data, start, 0)
		if end >= 0 && data[start] != '{' {
			end = ^start
		}
		if end >= 0 {
			visit(data, start)
			block.Next = max(block.Next, end)
			continue
		}
		if fault.Reason == "" && (piece.Final || ^end < len(piece.Data)-longestCutToken) {
			fault = format.Rejection{Reason: syntaxFault(data, start, ^end), Line: int64(bytes.Count(data[:^end], []byte("\n"))) + 1}
		}
		if l != lines || len(data) == len(piece.Data) {
			return used, fault
		}
	}
}

// add takes in the valid object at i.
func (s *survey) add(data []byte, i int) {
	for i, more := firstMember(data, i, '}'); more && len(s.Names) <= text.MaxColumns; i, more = nextMember(data, i, '}') {
		var content []byte
		content, i = readKey(data, i)
		column, ok := s.columns[string(content)]
		if !ok {
			name := string(unescape(nil, content))
			if column, ok = s.named[name]; !ok {
				column = len(s.Names)
				s.Names, s.Guesses, s.named[name] = append(s.Names, name), append(s.Guesses, text.Guess{}), column
			}
			s.columns[string(content)] = column
		}
		allowed := text.Literals
		cell, next := readValue(data, i, 0)
		if data[i] == '"' && !isFloatName(data[i:next]) {
			allowed = text.Moments
		}
		s.guesser.Observe(&s.Guesses[column], (cell &^ text.Escaped).Of(data), allowed)
		i = next
	}
}

// isFloatName reports whether a string is how exports write a float that JSON has no number for.
func isFloatName(quoted []byte) bool {
	return string(quoted) == `"NaN"` || string(quoted) == `"Infinity"` || string(quoted) == `"-Infinity"`
}

// schemaOf falls back on paths when a key cannot be its column's name, being blank or differing from another only in case.
func (f *jsonFormat) schemaOf(sample text.Sample) *format.Schema {
	schema := f.Schema(sample)
	paths, renamed := make([]any, len(sample.Names)), false
	for i, name := range sample.Names {
		quoted, _ := json.Marshal(name) // A string always can be.
		paths[i], renamed = "$."+string(quoted), renamed || schema.Columns[i].Name != strings.TrimSpace(name)
	}
	if renamed {
		schema.Detected["columnpath"] = paths
	}
	return schema
}
