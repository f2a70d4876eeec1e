package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Format is the parts of a plan to print. The zero Format is BASIC.
type Format uint16

const (
	showRows Format = 1 << iota
	showBytes
	showCost
	showPartition
	showParallel
	showPredicate
	showProjection
	showAlias
	showNote
	showIO
	showMemory

	serial  = showRows | showBytes | showCost | showPartition | showPredicate | showNote
	typical = serial | showParallel
)

const badFormat sqlerr.Code = 20000

// ParseFormat reads DBMS_XPLAN's format words. With no level named, the level is TYPICAL.
func ParseFormat(words string) (Format, error) {
	all := typical | showAlias | showProjection
	levels := map[string]Format{"BASIC": 0, "SERIAL": serial, "TYPICAL": typical, "ALL": all, "ADVANCED": all}
	parts := map[string]Format{
		"ROWS": showRows, "BYTES": showBytes, "COST": showCost, "PARTITION": showPartition,
		"PARALLEL": showParallel, "PREDICATE": showPredicate, "PROJECTION": showProjection,
		"ALIAS": showAlias, "NOTE": showNote, "HINT_REPORT": showNote,
		"IOSTATS": showIO, "MEMSTATS": showMemory, "ALLSTATS": showIO | showMemory,
		// A plan runs once, has no remote step and does not change as it runs.
		"LAST": 0, "REMOTE": 0, "ADAPTIVE": 0,
	}
	level, levelNamed := typical, false
	var added, removed Format
	for _, word := range strings.Fields(strings.ReplaceAll(strings.ToUpper(words), ",", " ")) {
		name := strings.TrimLeft(word, "+-")
		if named, ok := levels[name]; ok {
			level, levelNamed = named, true
			continue
		}
		part, ok := parts[name]
		switch {
		case !ok:
			known := slices.Concat(slices.Sorted(maps.Keys(levels)), slices.Sorted(maps.Keys(parts)))
			return 0, sqlerr.New(badFormat, "%s is not a word of a plan's format", word).
				WithHint("The words are %s.", strings.Join(known, ", ")).Suggest(name, known)
		case word[0] == '-':
			removed |= part
		default:
			added |= part
		}
	}
	if added.Timed() && !levelNamed {
		level &^= showBytes | showCost // Actual figures take their place.
	}
	return (level | added) &^ removed, nil
}

// Timed reports whether the format asks for the figures of a run.
func (f Format) Timed() bool { return f.has(showIO | showMemory) }

func (f Format) has(part Format) bool { return f&part != 0 }
