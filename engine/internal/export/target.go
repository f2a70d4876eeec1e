package export

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	partPrefix       = "part-"
	requestsInFlight = 16
	cleanUpTimeout   = 5 * time.Second
)

// target names an export's files, and brings them into sight together.
//
// To overwrite a folder it writes under names that are free and deletes the old files last,
// so that a failure at any point loses nothing.
type target struct {
	objstore.Location
	*settings
	ctx   context.Context
	stamp string          // Set if the key is the start of Oracle's names.
	old   map[string]bool // The keys of an earlier export to the folder.

	mu    sync.Mutex
	next  map[string]int // For each partition's folder, the number of its next file.
	files []*outputFile
	done  bool
}

// outputFile is a file being written.
type outputFile struct {
	objstore.Writer
	key       string
	size      int64
	committed bool
}

func (f *outputFile) Write(p []byte) (int, error) {
	f.size += int64(len(p))
	return f.Writer.Write(p)
}

func newTarget(ctx context.Context, location objstore.Location, s *settings) (*target, error) {
	t := &target{Location: location, settings: s, ctx: ctx, old: map[string]bool{}, next: map[string]int{}}
	switch {
	case location.HasWildcard():
		return nil, sqlerr.New(sqlerr.BadURI, "cannot export to %s, which has a wildcard", location).WithHint("Name a file or a folder.")
	case s.exact:
		return t, t.checkFree()
	case t.Key != t.Root() && len(s.partitionBy) == 0:
		t.stamp = strings.Replace(time.Now().UTC().Format("20060102T150405.000000Z"), ".", "", 1)
		return t, nil
	}
	t.Key = t.Root()
	if err := t.findParts(t.Key, true); err != nil {
		return nil, err
	}
	if len(t.old) > 0 && !s.overwrite && !s.append {
		return nil, sqlerr.New(objstore.AlreadyExists, "an export to %s %w", t.Location, objstore.ErrExists).
			WithHint(`Replace it with --overwrite ("overwrite":true), add to it with --append, or choose another folder.`)
	}
	return t, nil
}

// checkFree refuses a taken name before the query runs. The store checks again when it commits.
func (t *target) checkFree() error {
	if _, err := t.Store.Stat(t.ctx, t.Key); err != nil || t.overwrite {
		return nil
	}
	return sqlerr.New(objstore.AlreadyExists, "%s %w", t.Location, objstore.ErrExists).
		WithHint(`Replace it with --overwrite ("overwrite":true), or choose another name.`)
}

// findParts notes the files that exports have left in the folder and its key=value folders.
// Nothing else there is ours to replace.
func (t *target) findParts(prefix string, shallow bool) error {
	var partitions []string
	for page, err := range t.Store.List(t.ctx, objstore.Listing{Prefix: prefix, Shallow: shallow}) {
		if err != nil {
			return err
		}
		for _, object := range page.Objects {
			if isPart(object.Key[len(t.Key):]) {
				t.old[object.Key] = true
			}
		}
		for _, folder := range page.Folders {
			if name, _, ok := strings.Cut(folder[len(t.Key):], "="); ok && !slices.Contains(partitions, name) {
				partitions = append(partitions, name)
			}
		}
	}
	for _, name := range partitions {
		if err := t.findParts(t.Key+name+"=", false); err != nil {
			return err
		}
	}
	return nil
}

func isPart(relative string) bool {
	folders, name := path.Split(relative)
	for folder := range strings.SplitSeq(folders, "/") {
		if folder != "" && !strings.Contains(folder, "=") {
			return false
		}
	}
	rest, ok := strings.CutPrefix(name, partPrefix)
	number, _, _ := strings.Cut(rest, ".")
	return ok && len(number) == len("00000") && strings.Trim(number, "0123456789") == ""
}

// create starts the next file of a partition's folder, which is empty if there are no partitions.
func (t *target) create(folder string) (*outputFile, error) {
	key := t.nextKey(folder)
	w, err := t.Store.Create(t.ctx, key, t.exact && t.overwrite)
	if err != nil {
		return nil, err
	}
	file := &outputFile{Writer: w, key: key}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.files = append(t.files, file)
	return file, nil
}

func (t *target) nextKey(folder string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for {
		n := t.next[folder]
		t.next[folder]++
		switch key := fmt.Sprintf("%s%s%s%05d%s", t.Key, folder, partPrefix, n, t.extension); {
		case t.exact:
			return t.Key
		case t.stamp != "":
			return fmt.Sprintf("%s_%d_%s%s", t.Key, n+1, t.stamp, t.extension)
		case !t.old[key]:
			return key
		}
	}
}

func (t *target) commit() (uris []string, err error) {
	err = parallel.For(t.ctx, requestsInFlight, len(t.files), func(_, i int) error {
		err := t.files[i].Commit()
		t.files[i].committed = err == nil
		return err
	})
	if err != nil {
		return nil, err
	}
	t.done = true
	for _, file := range t.files {
		uris = append(uris, t.Store.URI(file.key))
	}
	slices.Sort(uris)
	if !t.overwrite {
		return uris, nil
	}
	// Past this point an interrupt would leave every row twice.
	if err := t.remove(context.WithoutCancel(t.ctx), slices.Collect(maps.Keys(t.old))); err != nil {
		return nil, sqlerr.From(err).WithHint("The new files are in place, but some old ones remain beside them. Export again.")
	}
	return uris, nil
}

func (t *target) remove(ctx context.Context, keys []string) error {
	return parallel.For(ctx, requestsInFlight, len(keys), func(_, i int) error { return t.Store.Delete(ctx, keys[i]) })
}

// abandon takes back an export that did not finish. It does what it can: the error that the
// user needs is the one that stopped the export.
func (t *target) abandon() {
	if t.done {
		return
	}
	// Each local file removes the folders that it made, so they go one by one, the last first.
	ctx, workers := context.WithoutCancel(t.ctx), 1
	if t.Store.Remote() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, cleanUpTimeout)
		defer cancel()
		workers = requestsInFlight
	}
	var visible []string
	for _, file := range t.files {
		if file.committed && !t.exact {
			visible = append(visible, file.key)
		}
	}
	_ = t.remove(ctx, visible)
	_ = parallel.For(ctx, workers, len(t.files), func(_, i int) error {
		t.files[len(t.files)-1-i].Abort()
		return nil
	})
}
