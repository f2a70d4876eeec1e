// Package cache is the Lake Cache: the descriptions and decoded columns of lake files, kept in
// memory from one statement to the next.
//
// An entry belongs to one version of one object, so it is never stale: a changed object has a
// new key. The cache takes only free memory, at most half of the budget, and gives it back,
// least recently used first, when a query needs it. It holds no query's result.
//
// A column is admitted when a second statement reads it. A first query therefore pays nothing,
// and a table that is read once pushes out no other.
package cache

import (
	"container/list"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/types"
)

// What the cache's own records take.
const (
	entryBytes = 512
	slotBytes  = 128
)

// Key names a version of an object, as one reader sees it.
type Key struct {
	Store, Object, Version string
	View                   uint64 // Tells apart credentials, and ways of reading a text file.
}

// Chunk names some rows of one of a file's columns, converted to a type.
type Chunk struct {
	Split, Column int
	Rows          format.Rows
	Type          types.Type
	StoreNull     bool
}

// Cache is safe for concurrent use.
type Cache struct {
	budget *mem.Budget

	mu         sync.Mutex
	entries    map[Key]*Entry
	byUse      list.List // Of *Entry, the most recently used first.
	statements Statement
	stats      Stats
}

// Stats is what the cache holds, and how it has done since it was last cleared.
type Stats struct {
	Files, Chunks   int
	Bytes, Capacity int64
	Hits, Misses    int64 // Chunks.
}

// Statement numbers the statements that use a cache, from 1.
type Statement int64

// Entry is what is kept of one file. After its eviction it is empty, and accepts nothing.
type Entry struct {
	File   format.File
	Permit atomic.Pointer[Permit] // Its user's to keep; nil at first.

	key    Key
	splits [][]slot
	bytes  int64
	usedBy Statement
	place  *list.Element // Nil once evicted.
}

// Permit is the last time that a file's store allowed a read of it.
type Permit struct {
	To Statement
	At time.Time
}

// slot is a chunk that has been read.
type slot struct {
	Chunk
	readBy Statement       // The first to read it.
	column *segment.Column // Nil until admitted.
}

// New returns an empty cache that lives within a budget.
func New(budget *mem.Budget) *Cache {
	c := &Cache{budget: budget, entries: map[Key]*Entry{}}
	budget.OnPressure(c.shrink)
	return c
}

// Begin returns the number of a new statement.
func (c *Cache) Begin() Statement {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.statements++
	return c.statements
}

// capacity returns the most bytes that the cache will hold.
func (c *Cache) capacity() int64 { return c.budget.Limit() / 2 }

// Stats returns the current figures.
func (c *Cache) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := c.stats
	stats.Files, stats.Capacity = len(c.entries), c.capacity()
	return stats
}

// Clear empties the cache.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.byUse.Len() > 0 {
		c.evict(c.oldest())
	}
	c.stats = Stats{}
}

// Find returns a file's entry, or nil.
func (c *Cache) Find(key Key, by Statement) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[key]
	if entry != nil {
		entry.usedBy = max(entry.usedBy, by)
		c.byUse.MoveToFront(entry.place)
	}
	return entry
}

// Add returns an entry for a file that has just been opened, and keeps it if there is room.
func (c *Cache) Add(key Key, file format.File, by Statement) *Entry {
	entry := &Entry{File: file, key: key, usedBy: by, splits: make([][]slot, len(file.Splits()))}
	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier := c.entries[key]; earlier != nil {
		return earlier
	}
	if c.charge(entry, entryBytes+file.Footprint(), by) {
		c.entries[key], entry.place = entry, c.byUse.PushFront(entry)
	}
	return entry
}

// Column returns a chunk if it is held. If not, admit says whether to decode it whole and Put it.
func (c *Cache) Column(entry *Entry, chunk Chunk, by Statement) (column *segment.Column, admit bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	slot := entry.find(chunk)
	if slot != nil && slot.column != nil {
		c.stats.Hits++
		return slot.column, false
	}
	c.stats.Misses++
	return nil, slot != nil && slot.readBy != by
}

// Holds reports whether some rows of each of a split's columns are held.
func (c *Cache) Holds(entry *Entry, split int, columns []int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return entry.place != nil && !slices.ContainsFunc(columns, func(column int) bool {
		return !slices.ContainsFunc(entry.splits[split], func(s slot) bool { return s.Column == column && s.column != nil })
	})
}

// HasRoom reports whether a chunk of about the given size could be kept. Room is never made by
// evicting what the statement itself has used, so a table that is too large stays cached in part.
func (c *Cache) HasRoom(bytes int64, by Statement) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return bytes <= c.free() || bytes <= c.capacity()/4 && c.byUse.Len() > 0 && c.oldest().usedBy < by
}

// NoteRead records that a statement decoded some of a chunk.
func (c *Cache) NoteRead(entry *Entry, chunk Chunk, by Statement) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.slotFor(entry, chunk, by)
}

// Put keeps a decoded chunk, if there is room.
func (c *Cache) Put(entry *Entry, chunk Chunk, column *segment.Column, by Statement) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slot := c.slotFor(entry, chunk, by); slot != nil && slot.column == nil && c.charge(entry, column.Size(), by) {
		slot.column = column
		c.stats.Chunks++
	}
}

func (e *Entry) find(chunk Chunk) *slot {
	if e.place == nil {
		return nil
	}
	for i := range e.splits[chunk.Split] {
		if s := &e.splits[chunk.Split][i]; s.Column == chunk.Column && s.Chunk == chunk {
			return s
		}
	}
	return nil
}

// slotFor returns nil if the chunk has no slot, and there is no room for one.
func (c *Cache) slotFor(entry *Entry, chunk Chunk, by Statement) *slot {
	if s := entry.find(chunk); s != nil || entry.place == nil || !c.charge(entry, slotBytes, by) {
		return s
	}
	slots := append(entry.splits[chunk.Split], slot{Chunk: chunk, readBy: by})
	entry.splits[chunk.Split] = slots
	return &slots[len(slots)-1]
}

func (c *Cache) free() int64 {
	return min(c.capacity()-c.stats.Bytes, c.budget.Limit()-c.budget.Used())
}

func (c *Cache) oldest() *Entry { return c.byUse.Back().Value.(*Entry) }

// charge reserves bytes for an entry, evicting those that only earlier statements have used.
func (c *Cache) charge(entry *Entry, bytes int64, by Statement) bool {
	for bytes > c.free() && c.byUse.Len() > 0 && c.oldest().usedBy < by && c.oldest() != entry {
		c.evict(c.oldest())
	}
	if bytes > c.free() || !c.budget.TryReserve(bytes) {
		return false
	}
	entry.bytes += bytes
	c.stats.Bytes += bytes
	return true
}

func (c *Cache) shrink(bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for goal := c.stats.Bytes - bytes; c.stats.Bytes > goal && c.byUse.Len() > 0; {
		c.evict(c.oldest())
	}
}

func (c *Cache) evict(entry *Entry) {
	for _, slot := range slices.Concat(entry.splits...) {
		c.stats.Chunks -= mem.Bit(slot.column != nil)
	}
	delete(c.entries, entry.key)
	c.byUse.Remove(entry.place)
	c.budget.Release(entry.bytes)
	c.stats.Bytes -= entry.bytes
	entry.splits, entry.place = nil, nil
}
