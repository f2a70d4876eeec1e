package lake

import (
	"context"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/iceberg"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

const surveyedFiles = 64

// Survey is how a table's files are laid out.
type Survey struct {
	Files        []File
	Bytes        int64
	Partitions   int
	PartitionKey []string // The columns that have one value in each file.
	Columns      []format.Column
	IsText       bool
	Scans        int    // Since the process started.
	Folder       string // The URI of the folder that the table takes its files from.
	InIceberg    string // The URI of an Iceberg table whose files these are, if they are not read as one.
	Sample       []SurveyedFile
}

// SurveyedFile is what opening one of the files shows.
type SurveyedFile struct {
	*File
	Splits []format.Split
	// Stored is the range of each column's values in the file itself, even where its path gives another.
	Stored []source.Bounds
}

// countScan notes that a table is being read.
func (l *Lake) countScan(def *Definition) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scans[def.Name+def.URIs]++
}

// Survey lists the table's files, and opens some that are evenly spaced.
func (t *Table) Survey(ctx context.Context) (*Survey, error) {
	listing, err := t.Files(ctx, source.Filter{})
	files := listing.Files
	s := &Survey{Files: files, Bytes: totalSize(files), Partitions: countPartitions(files), Columns: t.def.Columns[:t.Width()], IsText: t.kind.Text}
	if err != nil || len(files) == 0 {
		return s, err
	}
	t.lake.mu.Lock()
	s.Scans = t.lake.scans[t.def.Name+t.def.URIs]
	t.lake.mu.Unlock()
	first := &files[0]
	for i, column := range s.Columns {
		if _, ok := first.Constants[i]; ok {
			s.PartitionKey = append(s.PartitionKey, column.Name)
		}
	}
	folder, _, _ := strings.Cut(first.Key, "=")
	for i := range files {
		folder = commonFolder(folder, files[i].Key)
	}
	if listed, ok := t.inventory.(*folders); ok && strings.HasPrefix(folder, listed.places[0].Root()) {
		folder = listed.places[0].Root()
	}
	if s.Folder = first.Store.URI(folder); t.snapshot == nil {
		s.InIceberg = iceberg.Around(ctx, first.Store, first.Key)
	}
	reader, err := t.newDescriber()
	if err != nil {
		return nil, err
	}
	s.Sample = make([]SurveyedFile, min(len(files), surveyedFiles))
	return s, inParallel(ctx, len(s.Sample), func(ctx context.Context, i int) error {
		file := &files[i*len(files)/len(s.Sample)]
		entry, err := t.describe(ctx, reader, file, directInput{ctx, file}, true)
		if err == nil {
			s.Sample[i] = t.surveyFile(file, entry.File)
		}
		return err
	})
}

func (t *Table) surveyFile(file *File, opened format.File) SurveyedFile {
	s := SurveyedFile{File: file, Splits: opened.Splits(), Stored: make([]source.Bounds, t.Width())}
	bare := boundFile{t, &File{Store: file.Store, Object: file.Object}, opened, t.bind(opened.Schema())}
	for column := range s.Stored {
		position, _ := bare.find(column)
		for split := 0; split < len(s.Splits) && position >= 0; split++ {
			b, all := opened.Statistics(split, position), &s.Stored[column]
			if types.Compare(b.Min, all.Min) < 0 {
				all.Min = b.Min
			}
			if !b.Max.IsNull() && (all.Max.IsNull() || types.Compare(b.Max, all.Max) > 0) {
				all.Max = b.Max
			}
		}
	}
	return s
}
