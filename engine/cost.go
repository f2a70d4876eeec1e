package engine

import (
	"sync"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// cost adds up what a statement's scans do. Another goroutine may read it meanwhile.
type cost struct {
	meter objstore.Meter

	mu    sync.Mutex
	scans []*source.Counters
}

// Watch implements dbms.Session.
func (st *statement) Watch() *source.Counters { return st.cost.watch(new(source.Counters)) }

func (c *cost) watch(scan *source.Counters) *source.Counters {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scans = append(c.scans, scan)
	return scan
}

func (c *cost) forgetScans() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scans = nil
}

func (c *cost) watched() []*source.Counters {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.scans
}

func (c *cost) stats() Stats {
	stats := Stats{Bytes: c.meter.Bytes.Load(), Requests: c.meter.Requests.Load()}
	for _, scan := range c.watched() {
		stats.Bytes += scan.Received.Load()
		stats.Files += scan.Files.Load()
		stats.FilesTotal += scan.FilesTotal.Load()
		stats.CacheHits += scan.CacheHits.Load()
		stats.CacheMisses += scan.CacheMisses.Load()
	}
	return stats
}

// progress counts each scan alike, since their units differ.
func (c *cost) progress() Progress {
	stats, scans := c.stats(), c.watched()
	progress := Progress{Files: stats.Files, FilesTotal: stats.FilesTotal, Bytes: stats.Bytes}
	for _, scan := range scans {
		progress.Fraction += min(1, float64(scan.Done.Load())/float64(max(1, scan.Total.Load()))) / float64(len(scans))
	}
	return progress
}
