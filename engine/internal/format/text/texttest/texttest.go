// Package texttest reads text formats as the lake does, for their tests.
package texttest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/types"
)

// Opener makes a format that takes blocks of so many bytes.
type Opener func(config format.Config, blockBytes int) (format.Format, error)

// Case is a file, and what a table over it gives.
type Case struct {
	Name, Options string
	Columns       string // As in "id NUMBER, note VARCHAR2"; empty to have them inferred.
	Data          string
	// Want is any inferred columns, then the rows with | between values and - for NULL, then
	// the lines of any rejected rows after a !, all with semicolons between.
	Want  string
	Error string // Or a part of the error.
}

// Check reads each case with blocks of several sizes.
func Check(t *testing.T, open Opener, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			for _, blockBytes := range []int{1, 7, 64, 1 << 16} {
				got, err := Read(open, c, blockBytes)
				if c.Error == "" && (err != nil || got != c.Want) || c.Error != "" && !strings.Contains(fmt.Sprint(err), c.Error) {
					t.Fatalf("with blocks of %d bytes:\n got %q, %v\nwant %q", blockBytes, got, err, c.Want+c.Error)
				}
			}
		})
	}
}

// Read returns what a case gives, in the form of Case.Want. Its splits are read at once, the last started first.
func Read(open Opener, c Case, blockBytes int) (string, error) {
	options, err := format.ParseOptions(c.Options)
	if err != nil {
		return "", err
	}
	var mu sync.Mutex
	var rejected []int64
	config := format.Config{Options: options, Columns: parseColumns(c.Columns), Budget: mem.NewBudget(1 << 30),
		StoreNull: options.Text("conversionerrors", "") == "store_null"}
	if options.Has("rejectlimit") {
		config.Reject = func(r format.Rejection) error {
			mu.Lock()
			defer mu.Unlock()
			rejected = append(rejected, r.Line)
			return nil
		}
	}
	in := format.InMemory("f", []byte(c.Data))
	var parts []string
	if config.Columns == nil {
		schema, err := infer(open, config, in)
		if err != nil {
			return "", err
		}
		config.Columns, parts = schema.Columns, []string{describe(schema.Columns)}
		maps.Copy(options, schema.Detected)
	}
	f, file, err := openFile(open, config, in, blockBytes)
	if err != nil {
		return "", err
	}
	rows, errs := make([][]string, len(file.Splits())), make([]error, len(file.Splits()))
	var workers sync.WaitGroup
	for split := range slices.Backward(rows) {
		workers.Go(func() { rows[split], errs[split] = readSplit(f.NewDecoder(), file, in, split) })
	}
	workers.Wait()
	parts = append(parts, slices.Concat(rows...)...)
	for _, line := range slices.Sorted(slices.Values(rejected)) {
		parts = append(parts, fmt.Sprint("!", line))
	}
	if held := config.Budget.Used(); held != 0 {
		return "", fmt.Errorf("%d bytes were not given back", held)
	}
	return strings.Join(parts, ";"), cmp.Or(errs...)
}

func infer(open Opener, config format.Config, in format.Input) (*format.Schema, error) {
	f, err := open(config, 1)
	if err != nil {
		return nil, err
	}
	return f.(format.Inferrer).Infer(context.Background(), []format.Input{in})
}

func openFile(open Opener, config format.Config, in format.Input, blockBytes int) (format.Format, format.File, error) {
	f, err := open(config, blockBytes)
	if err != nil {
		return nil, nil, err
	}
	file, err := f.Open(in)
	return f, file, err
}

func readSplit(decoder format.Decoder, file format.File, in format.Input, split int) (rows []string, err error) {
	defer decoder.Close()
	columns := file.Schema().Columns
	all := make([]int, len(columns))
	for i := range all {
		all[i] = i
	}
	if err := decoder.Start(file, in, split, all); err != nil {
		return nil, err
	}
	for {
		n, err := decoder.Next(3)
		if n == 0 || err != nil {
			return rows, err
		}
		batch := make([][]string, n)
		for i, column := range columns {
			v, err := decoder.Column(i, nil)
			if err != nil {
				return nil, err
			}
			for row := range batch {
				text := "-"
				if !v.IsNull(row) {
					text = v.Value(row, column.Type.Kind).String()
				}
				batch[row] = append(batch[row], text)
			}
		}
		for _, values := range batch {
			rows = append(rows, strings.Join(values, "|"))
		}
	}
}

func parseColumns(list string) (columns []format.Column) {
	for column := range strings.SplitSeq(list, ", ") {
		name, spelling, _ := strings.Cut(column, " ")
		kindName, sizes, _ := strings.Cut(spelling, "(")
		for kind := types.Boolean; kind <= types.IntervalDS; kind++ {
			if t := types.Of(kind); kind.String() == kindName {
				_, _ = fmt.Sscanf(sizes, "%d,%d", &t.Precision, &t.Scale) // Both may be absent.
				if kind.IsText() {
					t.Length, t.Precision = t.Precision, 0
				}
				columns = append(columns, format.Column{Name: name, Type: t})
			}
		}
	}
	return columns
}

func describe(columns []format.Column) string {
	list := make([]string, len(columns))
	for i, column := range columns {
		list[i] = column.Name + " " + column.Type.String()
	}
	return strings.Join(list, ", ")
}
