package objstore

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	localPageEntries = 1000
	entriesAhead     = 256 // How many of a folder's entries are examined together.
)

// localEntry is a file, or a folder with a slash after its key.
type localEntry struct {
	Object
	skipped  bool
	link     bool
	children []localEntry
	err      error
}

// walk lists a tree in key order. It examines each folder's entries a run at a time on
// every core, since a lake has many folders with few files and the cost is in system calls.
type walk struct {
	Listing
	ctx   context.Context
	page  Page
	yield func(Page, error) bool
}

func (localStore) List(ctx context.Context, what Listing) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		w := walk{Listing: what, ctx: ctx, yield: yield}
		entries, err := w.read(what.Prefix[:strings.LastIndexByte(what.Prefix, '/')+1])
		if err != nil {
			yield(Page{}, err)
		} else if w.visit(entries) {
			yield(w.page, nil)
		}
	}
}

// read returns the entries of a folder that the listing may want, in key order.
func (w *walk) read(folder string) ([]localEntry, error) {
	names, err := os.ReadDir(folder)
	if err != nil && !isAbsent(err) {
		return nil, readFailed(folder, err)
	}
	entries := make([]localEntry, 0, len(names))
	for _, name := range names {
		entry := localEntry{Object: Object{Key: folder + name.Name()}, link: name.Type()&fs.ModeSymlink != 0}
		if !strings.HasPrefix(entry.Key, w.Prefix) {
			continue
		}
		if name.IsDir() || entry.link && leadsToNewFolder(entry.Key) {
			entry.Key += "/"
		}
		if entry.Key > w.StartAfter || entry.isFolder() && strings.HasPrefix(w.StartAfter, entry.Key) {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b localEntry) int { return strings.Compare(a.Key, b.Key) })
	return entries, nil
}

func (e *localEntry) isFolder() bool { return strings.HasSuffix(e.Key, "/") }

// leadsToNewFolder reports whether a link names a folder other than those that it is in.
func leadsToNewFolder(link string) bool {
	target, err := os.Stat(link)
	if err != nil || !target.IsDir() {
		return false
	}
	for end := strings.LastIndexByte(link, '/'); end >= 0; end = strings.LastIndexByte(link[:end], '/') {
		if above, err := os.Stat(link[:end+1]); err == nil && os.SameFile(target, above) {
			return false
		}
	}
	return true
}

// examine finds a file's size and version, or a folder's entries.
func (w *walk) examine(entry *localEntry) {
	switch {
	case entry.Version != "" || entry.skipped:
	case !entry.isFolder():
		info, err := os.Stat(entry.Key)
		if err == nil && info.Mode().IsRegular() {
			entry.Object = localObject(entry.Key, info)
		} else if entry.skipped = err == nil || isAbsent(err); !entry.skipped {
			entry.err = readFailed(entry.Key, err)
		}
	case !w.Shallow:
		entry.children, entry.err = w.read(entry.Key)
		if entry.err != nil && Hidden(entry.Key[strings.LastIndexByte(w.Prefix, '/')+1:]) {
			entry.err = nil // Another user's leftovers need not be readable.
		}
		for i := range min(len(entry.children), w.runLength()) {
			if child := &entry.children[i]; !child.isFolder() {
				w.examine(child)
			}
		}
	}
}

func (w *walk) runLength() int {
	return min(cmp.Or(w.FirstPage, entriesAhead), entriesAhead)
}

func (w *walk) examineAll(entries []localEntry) {
	const entriesPerHelper = 16
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(entries)); i = next.Add(1) - 1 {
			w.examine(&entries[i])
		}
	}
	var helpers sync.WaitGroup
	if len(entries) >= entriesPerHelper {
		for range min(runtime.GOMAXPROCS(0)-1, len(entries)/entriesPerHelper) {
			helpers.Go(work)
		}
	}
	work()
	helpers.Wait()
}

// visit adds the entries to the pages, and reports whether to go on.
func (w *walk) visit(entries []localEntry) bool {
	for len(entries) > 0 {
		run := entries[:min(len(entries), w.runLength())]
		entries = entries[len(run):]
		if err := w.ctx.Err(); err != nil {
			w.yield(Page{}, err)
			return false
		}
		w.examineAll(run)
		for i := range run {
			if !w.add(&run[i]) {
				return false
			}
			run[i].children = nil
		}
	}
	return true
}

func (w *walk) add(entry *localEntry) bool {
	switch {
	case entry.err != nil:
		w.yield(Page{}, entry.err)
		return false
	case entry.skipped:
	case !entry.isFolder():
		w.page.Objects = append(w.page.Objects, entry.Object)
	case w.Shallow:
		w.page.Folders = append(w.page.Folders, entry.Key)
	default:
		return w.visit(entry.children)
	}
	if len(w.page.Objects)+len(w.page.Folders) < cmp.Or(w.FirstPage, localPageEntries) {
		return true
	}
	w.FirstPage = 0
	full := w.page
	w.page = Page{}
	return w.yield(full, nil)
}
