package format

import (
	"slices"
	"sync"
)

const maxNotes = 5

// Notes gathers what the user should know of the files that a statement reads. It is safe for
// concurrent use, and a nil *Notes forgets them.
type Notes struct {
	mu    sync.Mutex
	first []string // In sorted order, so that they do not depend on which worker came first.
	more  bool
}

// Add keeps a note, unless it has been made before.
func (n *Notes) Add(note string) {
	if n == nil {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if at, found := slices.BinarySearch(n.first, note); !found {
		n.first = slices.Insert(n.first, at, note)
	}
	if len(n.first) > maxNotes {
		n.first, n.more = n.first[:maxNotes], true
	}
}

// All returns the first few notes, and says if there were more.
func (n *Notes) All() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.more {
		return append(slices.Clip(n.first), "There are more notes of this kind, on other files.")
	}
	return n.first
}
