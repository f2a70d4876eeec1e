package json

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/text"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// survey gathers the keys of a file's first records, in the order that they appear.
type survey struct {
	guesser *text.Guesser
	columns map[string]int // By key as the file spells it.
	named   map[string]int // By key unescaped.
	names   []string
	guesses []text.Guess
}

func (f *jsonFormat) infer(in format.Input, head text.Head, l layout, start int) (*format.Schema, error) {
	s := survey{guesser: f.NewGuesser(), columns: map[string]int{}, named: map[string]int{}}
	var firstFault error
	err := f.Survey(in, head, start, func(piece text.Head) int {
		used, fault := s.addRecords(piece, l)
		if firstFault == nil && fault.Reason != "" {
			fault.File, fault.Line = in.Name(), fault.Line+int64(bytes.Count(head.Data[:start], []byte("\n")))
			firstFault = text.Unreadable(fault)
		}
		return used
	})
	switch {
	case err != nil:
		return nil, err
	case len(s.names) == 0 && firstFault != nil:
		return nil, firstFault
	case len(s.names) == 0 || len(s.names) > text.MaxColumns:
		return nil, sqlerr.New(sqlerr.ExternalReadFailed, "cannot infer columns from %s: its first %d MB have no whole record with a key, or over %d keys",
			in.Name(), text.BlockBytes>>20, text.MaxColumns).WithHint(`Declare the columns. With "columnpath":["$"], one column holds each record.`)
	}
	return s.schema(), nil
}

// addRecords takes in the whole records of a piece of the file. It returns where they end, and the first fault.
func (s *survey) addRecords(piece text.Head, l layout) (used int, fault format.Rejection) {
	for block := (text.Block{Data: piece.Data}); len(s.names) <= text.MaxColumns; used = block.Next {
		data, start := l.nextRecord(&block)
		if start == len(block.Data) {
			return start, fault
		}
		_, end := readValue(data, start, 0)
		if end >= 0 && data[start] != '{' {
			end = ^start
		}
		if end >= 0 {
			s.add(data, start)
			block.Next = max(block.Next, end)
			continue
		}
		if fault.Reason == "" && (piece.Whole || ^end < len(piece.Data)) {
			fault = format.Rejection{Reason: syntaxFault(data, start, ^end), Line: int64(bytes.Count(data[:^end], []byte("\n"))) + 1}
		}
		if l != lines || len(data) == len(piece.Data) {
			break
		}
	}
	return used, fault
}

// add takes in the valid object at i.
func (s *survey) add(data []byte, i int) {
	for i, more := firstMember(data, i, '}'); more; i, more = nextMember(data, i, '}') {
		var content []byte
		content, i = readKey(data, i)
		column, ok := s.columns[string(content)]
		if !ok {
			name := string(unescape(nil, content))
			if column, ok = s.named[name]; !ok {
				column = len(s.names)
				s.names, s.guesses, s.named[name] = append(s.names, name), append(s.guesses, text.Guess{}), column
			}
			s.columns[string(content)] = column
		}
		allowed := text.Literals
		cell, next := readValue(data, i, 0)
		if data[i] == '"' && !isFloatName(data[i:next]) {
			allowed = text.Moments
		}
		s.guesser.Observe(&s.guesses[column], (cell &^ text.Escaped).Of(data), allowed)
		i = next
	}
}

// isFloatName reports whether a string is how exports write a float that JSON has no number for.
func isFloatName(quoted []byte) bool {
	return string(quoted) == `"NaN"` || string(quoted) == `"Infinity"` || string(quoted) == `"-Infinity"`
}

// schema falls back on paths when a key cannot be its column's name, being blank or differing from another only in case.
func (s *survey) schema() *format.Schema {
	schema := s.guesser.Schema(s.names, s.guesses)
	paths, renamed := make([]any, len(s.names)), false
	for i, name := range s.names {
		quoted, _ := json.Marshal(name) // A string always can be.
		paths[i], renamed = "$."+string(quoted), renamed || schema.Columns[i].Name != strings.TrimSpace(name)
	}
	if renamed {
		schema.Detected["columnpath"] = paths
	}
	return schema
}
