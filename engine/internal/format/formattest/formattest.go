// Package formattest reads whole files through the format seam, for the formats' tests.
package formattest

import (
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// maxRows stops a damaged file that claims rows which take no bytes.
const maxRows = 100_000

// Rows returns as text the rows whose number is wanted, skipping batches that have none.
func Rows(f format.Format, data []byte, batchRows int, wanted func(row int) bool) (rows []string, err error) {
	in := format.InMemory("file", data)
	file, err := f.Open(in)
	if err != nil {
		return nil, err
	}
	schema, decoder := file.Schema().Columns, f.NewDecoder()
	defer decoder.Close()
	columns, first := make([]int, len(schema)), 0
	for i := range columns {
		columns[i] = i
	}
	for split := range file.Splits() {
		err := decoder.Start(file, in, split, columns)
		for n := 1; err == nil && n > 0 && first < maxRows; first += n {
			if n, err = decoder.Next(batchRows); err == nil {
				rows, err = appendBatch(rows, decoder, schema, selectRows(first, n, wanted))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func selectRows(first, n int, wanted func(int) bool) (selection vector.Selection) {
	for i := range n {
		if wanted(first + i) {
			selection = append(selection, uint16(i))
		}
	}
	return selection
}

func appendBatch(rows []string, decoder format.Decoder, schema []format.Column, selection vector.Selection) ([]string, error) {
	fields := make([][]string, len(selection))
	for c := 0; c < len(schema) && len(selection) > 0; c++ {
		v, err := decoder.Column(c, selection)
		if err != nil {
			return nil, err
		}
		for i := range fields {
			fields[i] = append(fields[i], v.Value(i, schema[c].Type.Kind).String())
		}
	}
	for _, row := range fields {
		rows = append(rows, strings.Join(row, "|"))
	}
	return rows, nil
}

// Every wants all the rows.
func Every(int) bool { return true }
