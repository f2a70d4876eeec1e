package kernel

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxHistoryCells = 1000
	maxHistoryBytes = 4 << 20
	historySession  = 1 // History is never written to disk, so there is no earlier session.
)

// history holds the latest cells, with their secrets hidden.
type history struct {
	entries []historyEntry
	bytes   int
}

type historyEntry struct {
	count int
	code  string
}

// historyQuery is the content of history_request.
type historyQuery struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    int    `json:"stop"`
	N       int    `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (h *history) add(count int, code string) {
	h.entries, h.bytes = append(h.entries, historyEntry{count, code}), h.bytes+len(code)
	for len(h.entries) > maxHistoryCells || h.bytes > maxHistoryBytes {
		h.bytes -= len(h.entries[0].code)
		h.entries[0], h.entries = historyEntry{}, h.entries[1:]
	}
}

// find returns the matching cells as the protocol's tuples, oldest first.
func (h *history) find(q historyQuery) [][]any {
	matches := q.matcher()
	found, seen := [][]any{}, map[string]bool{}
	for _, entry := range slices.Backward(h.entries) {
		if q.Access != "range" && q.N > 0 && len(found) == q.N {
			break
		}
		if !matches(entry) || q.Unique && seen[entry.code] {
			continue
		}
		seen[entry.code] = true
		var input any = entry.code
		if q.Output {
			input = []any{entry.code, nil} // Outputs are not kept.
		}
		found = append(found, []any{historySession, entry.count, input})
	}
	slices.Reverse(found)
	return found
}

func (q historyQuery) matcher() func(historyEntry) bool {
	if q.Access == "range" {
		return func(e historyEntry) bool {
			return (q.Session == 0 || q.Session == historySession) && e.count >= q.Start && (q.Stop == 0 || e.count < q.Stop)
		}
	}
	if q.Access != "search" || q.Pattern == "" {
		return func(historyEntry) bool { return true }
	}
	glob, err := regexp.Compile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(q.Pattern)) + "$")
	return func(e historyEntry) bool { return err == nil && glob.MatchString(e.code) }
}
