// Package advise judges how a table's files are laid out, and says how to mend what slows queries.
//
// It works from a survey alone, and changes nothing. Each remedy is a statement to run as it
// stands; one that rewrites files writes them beside the old ones.
package advise

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/syntax"
)

// Finding is one fault in a table's layout.
type Finding struct {
	Problem string
	Figures string // What was measured, and why it matters.
	Remedy  string // SQL and magics.
}

// Subject is a table to judge.
type Subject struct {
	*lake.Survey
	Definition *lake.Definition
	Format     string // Its options, as JSON.
	Statistics Statistics
}

// Statistics is the state of a table's optimizer statistics.
type Statistics uint8

// The states.
const (
	Missing Statistics = iota
	Stale
	Fresh
)

// Findings returns the faults, the gravest first.
func Findings(s Subject) (findings []Finding) {
	if len(s.Files) == 0 {
		return nil
	}
	for _, check := range []func() *Finding{
		s.plainIceberg, s.crossedPartitions, s.hotText, s.unusedFolders, s.smallFiles, s.fewRowGroups, s.overlappingFiles, s.pendingDeletes, s.statistics,
	} {
		if finding := check(); finding != nil {
			findings = append(findings, *finding)
		}
	}
	return findings
}

func (s Subject) name() string { return syntax.QuoteName(s.Definition.Name) }

func (s Subject) credentialOption() string {
	if s.Definition.Credential == "" {
		return ""
	}
	return " --credential " + syntax.QuoteName(s.Definition.Credential)
}

// redefine returns the magic that defines the table again.
func (s Subject) redefine(uri, options string) string {
	return fmt.Sprintf("%%create_external %s %s %s%s --replace", s.name(), syntax.QuoteText(objstore.Redact(uri)), options, s.credentialOption())
}

// rewrite returns the magic that writes the table as Parquet, with a folder for each value of a key.
// More follows SELECT t.*, and order ends the query.
func (s Subject) rewrite(key []string, more, order string) string {
	folder := strings.TrimSuffix(objstore.Redact(s.Folder), "/")
	if s.Definition.IsIceberg() {
		folder = strings.TrimSuffix(folder, "/data")
	}
	if _, path, isRemote := strings.Cut(folder, "://"); folder == "" || isRemote && !strings.Contains(path, "/") {
		folder += "/_" + strings.ToLower(s.Definition.Name) // A bucket has no sibling, but tables skip such names.
	}
	options := s.credentialOption()
	if len(key) > 0 {
		options += " --partition " + syntax.QuoteText(strings.Join(key, ","))
	}
	return fmt.Sprintf("%%export %s%s\nSELECT t.*%s FROM %s t%s", syntax.QuoteText(folder+"_tuned/"), options, more, s.name(), order)
}

func size(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d bytes", bytes)
	}
	value, unit := float64(bytes)/1024, 0
	for ; value >= 1024; unit++ {
		value /= 1024
	}
	return fmt.Sprintf("%.1f %cB", value, "KMGTPE"[unit])
}
