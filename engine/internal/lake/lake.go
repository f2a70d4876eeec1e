// Package lake presents files as a table.
//
// Define checks a table's definition against its files, and completes it. Open gives one
// statement its view of the table, which lists the files once and afresh. A scan then:
//
//   - drops the files that partition values rule out, and the splits that bounds and indexes do;
//   - opens remote files and fetches their wanted ranges ahead of the workers, within a bound;
//   - hands out morsels in row order, each a split or a slice of a long one;
//   - serves each column from a constant, from the Lake Cache or from the format's decoder,
//     matched by name and converted to the table's type.
//
// Whatever outlives a statement is keyed by the object's version. A Presumption lets the scan start
// before the listing is in, and never lets it count unless the listing agrees.
package lake

import (
	"sync"
	"time"

	"github.com/lakebook/lakebook/engine/internal/cache"
	"github.com/lakebook/lakebook/engine/internal/cache/pin"
	"github.com/lakebook/lakebook/engine/internal/iceberg"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// Lake holds what tables share. It is safe for concurrent use.
type Lake struct {
	client  *objstore.Client
	budget  *mem.Budget
	cache   *cache.Cache
	disk    pin.Disk
	iceberg *iceberg.Reader
	now     func() time.Time

	mu        sync.Mutex
	listings  map[listingName][]objstore.Object // The latest of remote tables.
	witnesses sync.Map                          // By table, the objectName of a file that it had.
	scans     map[string]int                    // By table.
}

// New returns a lake with an empty cache in memory.
func New(client *objstore.Client, budget *mem.Budget, disk pin.Disk) *Lake {
	l := &Lake{client: client, budget: budget, cache: cache.New(budget), disk: disk, now: time.Now, scans: map[string]int{}}
	l.iceberg = iceberg.NewReader(client, budget, l.deleteFormat)
	return l
}

// Cache returns the Lake Cache.
func (l *Lake) Cache() *cache.Cache { return l.cache }

// Forget empties what the lake keeps in memory.
func (l *Lake) Forget() {
	l.mu.Lock()
	l.listings = nil
	l.mu.Unlock()
	l.cache.Clear()
	l.iceberg.Forget()
}
