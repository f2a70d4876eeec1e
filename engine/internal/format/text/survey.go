package text

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/parallel"
)

// InferenceHint is the way out when a row does not suit the columns that a sample gave.
const InferenceHint = `create the table with "schema":"all" to infer from every row, or declare the columns`

const (
	probeBytes    = 64 << 10
	probes        = 8 // Shared among the files, but each has one at its end.
	surveyWorkers = 16
)

// Piece is some of a file's text.
type Piece struct {
	Data   []byte
	Final  bool // The file ends with it.
	Adrift bool // It starts after some line break, which may be within a record.
}

// Survey is the part of one file that inference looks at: its head, and a few pieces of the rest.
type Survey struct {
	Head
	In     format.Input
	All    bool // Every row counts.
	probes int
}

// SurveyFiles examines each of some files, the first before any other. Unless every row counts,
// the others share as much text as the first has, and one that cannot be read has no say: a
// query that reads it will report it.
func (s *Settings) SurveyFiles(ctx context.Context, files []format.Input, examine func(i int, file Survey) error) error {
	all := strings.EqualFold(s.Options.Text("schema", ""), "all")
	survey := func(i, headBytes int) error {
		head, err := s.ReadHead(files[i], headBytes)
		if err == nil {
			err = examine(i, Survey{head, files[i], all, max(probes/len(files), 1)})
		}
		return format.Damaged(files[i].Name(), err)
	}
	if err := survey(0, BlockBytes); err != nil {
		return err
	}
	err := parallel.For(ctx, surveyWorkers, len(files)-1, func(_, i int) error {
		if all {
			return survey(i+1, BlockBytes)
		}
		_ = survey(i+1, max(BlockBytes/(len(files)-1), probeBytes))
		return nil
	})
	if err != nil {
		return err
	}
	return ctx.Err()
}

// Visit shows a function the text from an offset in the head. It returns how much of a piece it
// has used. If every row counts, it is shown the rest again, up to a record that does not end.
func (s Survey) Visit(ctx context.Context, offset int, visit func(Piece) (used int)) error {
	used := visit(Piece{Data: s.Data[offset:], Final: s.Whole})
	switch {
	case s.Whole:
		return nil
	case s.All:
		return s.visitRest(ctx, offset+used, visit)
	case !s.plain():
		return nil
	}
	pieces, err := s.probe(ctx)
	for i := 0; err == nil && i < len(pieces); i++ {
		visit(pieces[i])
	}
	return err
}

func (s Survey) visitRest(ctx context.Context, offset int, visit func(Piece) (used int)) error {
	stream, err := s.open(s.In, BlockBytes)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	if _, err := io.CopyN(io.Discard, stream, int64(s.markBytes+offset)); err != nil {
		return err
	}
	var piece Piece
	for rest := []byte(nil); !piece.Final && len(rest) <= MaxRecordBytes && ctx.Err() == nil; rest = piece.Data[visit(piece):] {
		data := append(make([]byte, 0, len(rest)+BlockBytes), rest...)
		n, ended, err := fill(stream, data[len(rest):cap(data)])
		if err != nil {
			return err
		}
		piece = Piece{Data: data[:len(rest)+n], Final: ended}
	}
	return ctx.Err()
}

// probe reads evenly spaced pieces of what follows the head, the last of them at the file's end.
func (s Survey) probe(ctx context.Context) ([]Piece, error) {
	newline, size := []byte{Newline(s.Data)}, s.In.Size()
	from := int64(s.markBytes + max(bytes.LastIndex(s.Data, newline), 0)) // The head's last line is cut short.
	pieces := make([]Piece, max(min(int64(s.probes), (size-from)/probeBytes), 1))
	return pieces, parallel.For(ctx, len(pieces), len(pieces), func(_, i int) error {
		end := from + (size-from)*int64(i+1)/int64(len(pieces))
		data := make([]byte, min(probeBytes, end-from))
		if _, err := s.In.ReadAt(data, end-int64(len(data))); err != nil && err != io.EOF {
			return err
		}
		_, data, _ = bytes.Cut(data, newline)
		pieces[i] = Piece{Data: data, Final: end == size, Adrift: true}
		return nil
	})
}

// Sample is what some text shows of its columns.
type Sample struct {
	Names   []string
	Guesses []Guess
}

// Add takes in another file's sample. Names match exactly if they can, and otherwise once folded.
func (s *Sample) Add(other Sample, folds ...func(string) string) {
	matched := make([]bool, len(other.Names))
	for i, at := range format.MatchNames(s.Names, other.Names, folds...) {
		if at >= 0 {
			s.Guesses[i].Add(other.Guesses[at])
			matched[at] = true
		}
	}
	for i, name := range other.Names {
		if !matched[i] {
			s.Names, s.Guesses = append(s.Names, name), append(s.Guesses, other.Guesses[i])
		}
	}
}
