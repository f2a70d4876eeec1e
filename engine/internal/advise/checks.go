package advise

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	manyFiles      = 32
	smallFileBytes = 8 << 20 // Below this, a file's requests cost more than its bytes.
	hugeGroupRows  = 4 << 20
	hugeGroupBytes = 512 << 20
	hotScans       = 3
	largeTextBytes = 64 << 20
)

func (s Subject) plainIceberg() *Finding {
	if s.InIceberg == "" {
		return nil
	}
	return &Finding{"An Iceberg table is read as plain files",
		fmt.Sprintf("All %d files are read, with any rows that the table has replaced or deleted, and its manifests prune nothing.", len(s.Files)),
		s.redefine(s.InIceberg, "--format iceberg")}
}

func (s Subject) smallFiles() *Finding {
	sizes := make([]int64, len(s.Files))
	for i := range s.Files {
		sizes[i] = s.Files[i].Size
	}
	slices.Sort(sizes)
	small, _ := slices.BinarySearch(sizes, smallFileBytes)
	if small < manyFiles || 2*small < len(sizes) {
		return nil
	}
	figures := fmt.Sprintf("%d of %d files are under %s, and the median is %s. Each costs a request or two to open.",
		small, len(sizes), size(smallFileBytes), size(sizes[len(sizes)/2]))
	if s.Partitions >= manyFiles && s.Bytes/int64(s.Partitions) < smallFileBytes {
		figures += fmt.Sprintf(" The %d partitions hold %s each on average, so use fewer: rows in key order still let row groups be skipped.",
			s.Partitions, size(s.Bytes/int64(s.Partitions)))
		return &Finding{"Too many small files", figures, s.rewrite(s.PartitionKey[:max(len(s.PartitionKey)-1, 0)], "", orderBy(s.PartitionKey))}
	}
	return &Finding{"Too many small files", figures, s.rewrite(s.PartitionKey, "", "")}
}

func orderBy(columns []string) (clause string) {
	for i, name := range columns {
		clause += []string{" ORDER BY ", ", "}[min(i, 1)] + syntax.QuoteName(name)
	}
	return clause
}

func (s Subject) fewRowGroups() *Finding {
	var largest format.Split
	groups := 0
	for _, file := range s.Sample {
		groups += len(file.Splits)
		for _, split := range file.Splits {
			largest.Rows, largest.Bytes = max(largest.Rows, split.Rows), max(largest.Bytes, split.Bytes)
		}
	}
	if s.IsText || largest.Rows < hugeGroupRows && largest.Bytes < hugeGroupBytes {
		return nil
	}
	return &Finding{"Too few row groups",
		fmt.Sprintf("The files opened (%d) have %d row groups in all, of up to %d rows and %s. A filter can skip only whole groups, and workers share one at a cost.",
			len(s.Sample), groups, largest.Rows, size(largest.Bytes)),
		s.rewrite(s.PartitionKey, "", "")}
}

// crossedPartitions finds files that hold other values of the partition key than their paths give.
func (s Subject) crossedPartitions() *Finding {
	for column := range s.Columns {
		var crossing []lake.SurveyedFile
		for _, file := range s.Sample {
			b := file.Stored[column]
			// Long text has inexact bounds, of which the lower is a prefix of the value.
			value, isKey := file.Constants[column]
			if isKey && !b.Min.IsNull() && !b.Max.IsNull() && types.Compare(b.Min, b.Max) != 0 && (len(b.Min.Text) < 16 || !strings.HasPrefix(value.Text, b.Min.Text)) {
				crossing = append(crossing, file)
			}
		}
		if len(crossing) == 0 || s.Definition.IsIceberg() {
			continue
		}
		first := crossing[0]
		return &Finding{"Files cross partitions",
			fmt.Sprintf("%d of the %d files opened hold several values of %s, and queries see only the one in the path. %s has from %s to %s.",
				len(crossing), len(s.Sample), s.Columns[column].Name, first.URI(), first.Stored[column].Min, first.Stored[column].Max),
			s.repartition()}
	}
	return nil
}

// repartition reads the files by what they hold, and not by their paths.
func (s Subject) repartition() string {
	definition := *s.Definition
	definition.Name += "_STORED"
	stored := Subject{Survey: s.Survey, Definition: &definition}
	return stored.redefine(s.Folder+"*", "--format "+definition.Format.Text("type", "parquet")) + "\n" + stored.rewrite(s.PartitionKey, "", "")
}

// overlappingFiles finds an unpartitioned table in which no filter by time can skip a file.
func (s Subject) overlappingFiles() *Finding {
	const leastFiles, leastDays = 4, 60
	if s.Partitions > 0 || len(s.Sample) < leastFiles {
		return nil
	}
	column := slices.IndexFunc(s.Columns, func(c format.Column) bool { return c.Type.Kind.IsDatetime() })
	var starts, ends []float64
	var spans float64
	for _, file := range s.Sample {
		if column < 0 || !file.Stored[column].Min.Kind.IsDatetime() || file.Stored[column].Max.IsNull() {
			return nil
		}
		start, end := file.Stored[column].Min.Exact.Float64()/types.SecondsPerDay, file.Stored[column].Max.Exact.Float64()/types.SecondsPerDay
		starts, ends, spans = append(starts, start), append(ends, end), spans+end-start
	}
	whole, mean := slices.Max(ends)-slices.Min(starts), spans/float64(len(s.Sample))
	if whole < leastDays || mean < whole/2 {
		return nil
	}
	name := syntax.QuoteName(s.Columns[column].Name)
	key, period := s.Columns[column].Name+"_MONTH", "YYYY-MM"
	if float64(s.Bytes)/whole*30 < smallFileBytes {
		key, period = s.Columns[column].Name+"_YEAR", "YYYY"
	}
	return &Finding{"Files overlap in time",
		fmt.Sprintf("%s covers %.0f days, and the average file %.0f of them, so a filter on it skips few files.", name, whole, mean),
		s.rewrite([]string{key}, fmt.Sprintf(", TO_CHAR(%s, '%s') AS %s", name, period, syntax.QuoteName(key)), " ORDER BY "+name)}
}

func (s Subject) unusedFolders() *Finding {
	folders := map[string]bool{}
	for i := range s.Files {
		if folder := path.Dir(s.Files[i].Key); strings.Contains(path.Base(folder), "=") {
			folders[folder] = true
		}
	}
	if s.Partitions > 0 || len(folders) < 2 || s.InIceberg != "" || s.Definition.IsIceberg() {
		return nil
	}
	return &Finding{"Partition folders are not used",
		fmt.Sprintf("The files lie in %d key=value folders, but the table has no partition columns, so every query opens all %d.", len(folders), len(s.Files)),
		s.redefine(s.Definition.URIs, "--format "+syntax.QuoteText(s.Format)+" --partition hive")}
}

func (s Subject) hotText() *Finding {
	if !s.IsText || s.Scans < hotScans && s.Bytes < largeTextBytes {
		return nil
	}
	return &Finding{"Text on a hot path",
		fmt.Sprintf("%s of text is parsed whole for any column, and has no statistics to skip by. Scans so far: %d.", size(s.Bytes), s.Scans),
		s.rewrite(s.PartitionKey, "", "")}
}

func (s Subject) pendingDeletes() *Finding {
	affected := 0
	for i := range s.Files {
		if s.Files[i].Deletes != nil {
			affected++
		}
	}
	if 4*affected < len(s.Files) {
		return nil
	}
	return &Finding{"Deletes are applied by every query",
		fmt.Sprintf("%d of %d files have delete files. Compaction, by the engine that writes the table, applies them for good; until then a local copy avoids them.", affected, len(s.Files)),
		fmt.Sprintf("%%ctas %s --replace\nSELECT * FROM %s", syntax.QuoteName(s.Definition.Name+"_LOCAL"), s.name())}
}

func (s Subject) statistics() *Finding {
	remedy := fmt.Sprintf("EXEC DBMS_STATS.GATHER_TABLE_STATS(USER, %s)", syntax.QuoteText(s.name()))
	switch s.Statistics {
	case Missing:
		return &Finding{"No statistics", fmt.Sprintf("Joins over %s are planned from the footers of one or two files, with no histograms.", size(s.Bytes)), remedy}
	case Stale:
		return &Finding{"Stale statistics", fmt.Sprintf("The files have changed since they were gathered. There are now %d, of %s.", len(s.Files), size(s.Bytes)), remedy}
	}
	return nil
}
