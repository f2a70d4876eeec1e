package text

import (
	"io"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
)

// InferenceHint is the way out when a row does not suit the columns that earlier rows gave.
const InferenceHint = `create the table with "schema":"all" to infer from every row, or declare the columns`

// InfersFromAll reports whether every row has a say in the columns, and not only the first.
func (s *Settings) InfersFromAll() bool {
	return strings.EqualFold(s.Options.Text("schema", ""), "all")
}

// Survey shows visit the text from an offset in the head: the head alone or, if all rows count,
// the whole file in pieces. Visit returns how much it has used, and is shown the rest again.
// The survey stops at a record that does not end, which reading the file will report.
func (s *Settings) Survey(in format.Input, head Head, offset int, visit func(Head) (used int)) error {
	if head.Whole || !s.InfersFromAll() {
		head.Data = head.Data[offset:]
		visit(head)
		return nil
	}
	stream, err := head.open(in, BlockBytes)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	if _, err := io.CopyN(io.Discard, stream, int64(head.markBytes+offset)); err != nil {
		return err
	}
	for rest := []byte(nil); !head.Whole && len(rest) <= MaxRecordBytes; rest = head.Data[visit(head):] {
		data := append(make([]byte, 0, len(rest)+BlockBytes), rest...)
		n, ended, err := fill(stream, data[len(rest):cap(data)])
		if err != nil {
			return err
		}
		head.Data, head.Whole = data[:len(rest)+n], ended
	}
	return nil
}
