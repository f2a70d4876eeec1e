package objstore_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// startBucket returns a server with the bucket "lake", and that bucket as a store.
func startBucket(t *testing.T, serving s3server.Options, options objstore.Options) (*s3server.Server, objstore.Store) {
	server, endpoint := objstoretest.Start(t, serving)
	server.CreateBucket("lake")
	return server, must(objstoretest.Client(t, options, endpoint).Locate("s3://lake/", objstore.Credential{})).Store
}

// inEachStore holds a bucket and a folder to one contract. Keys start with root.
func inEachStore(t *testing.T, test func(t *testing.T, store objstore.Store, root string)) {
	t.Run("bucket", func(t *testing.T) {
		_, store := startBucket(t, s3server.Options{PageSize: 2}, objstore.Options{})
		test(t, store, "t/")
	})
	t.Run("folder", func(t *testing.T) {
		folder := must(objstore.New(objstore.Options{}).Locate(t.TempDir()+"/", objstore.Credential{}))
		test(t, folder.Store, folder.Key)
	})
}

func listed(t *testing.T, store objstore.Store, root string, what objstore.Listing) string {
	var names []string
	for page, err := range store.List(t.Context(), what) {
		check(err)
		names = append(names, page.Folders...)
		for _, object := range page.Objects {
			names = append(names, object.Key)
		}
	}
	if what.Shallow {
		slices.Sort(names)
	}
	return strings.ReplaceAll(strings.Join(names, " "), root, "")
}

func TestListing(t *testing.T) {
	inEachStore(t, func(t *testing.T, store objstore.Store, root string) {
		for _, name := range []string{"d/2", "d.x", "d/1", "e/f/g", "a", "d0"} {
			check(objstore.Put(t.Context(), store, root+name, []byte(name), false))
		}
		for want, what := range map[string]objstore.Listing{
			"a d.x d/1 d/2 d0 e/f/g": {Prefix: root},
			"a d.x d/ d0 e/":         {Prefix: root, Shallow: true},
			"d.x d/1 d/2 d0":         {Prefix: root + "d"},
			"d/2 d0 e/f/g":           {Prefix: root, StartAfter: root + "d/1"},
			"e/f/":                   {Prefix: root + "e/", Shallow: true},
			"":                       {Prefix: root + "a/none/"},
		} {
			if got := listed(t, store, root, what); got != want {
				t.Errorf("%+v lists %q, want %q", what, got, want)
			}
		}
	})
}

func TestFilesOfALocation(t *testing.T) {
	inEachStore(t, func(t *testing.T, store objstore.Store, root string) {
		for _, name := range []string{"s/a.pq", "s/é=1/b.pq", "s/_tmp/c.pq", "s/.d.pq", "s/e.csv", "s2/f.pq", "_in/g.pq"} {
			check(objstore.Put(t.Context(), store, root+name, []byte(name), false))
		}
		check(objstore.Put(t.Context(), store, root+"s/empty.pq", nil, false))
		for pattern, want := range map[string]string{
			"s/*.pq":      "s/a.pq s/é=1/b.pq",
			"s/*/*.pq":    "s/é=1/b.pq",
			"s/?=1/":      "s/é=1/b.pq",
			"s":           "s/a.pq s/e.csv s/é=1/b.pq",
			"s*.pq":       "s/a.pq s/é=1/b.pq s2/f.pq",
			"_in/":        "_in/g.pq",
			"s/.d.pq":     "s/.d.pq",
			"s/empty.pq":  "",
			"s/absent.pq": "",
		} {
			var names []string
			for _, object := range must(filesOf(t.Context(), objstore.Location{Store: store, Key: root + pattern})) {
				names = append(names, strings.TrimPrefix(object.Key, root))
			}
			if got := strings.Join(names, " "); got != want {
				t.Errorf("%s has the files %q, want %q", pattern, got, want)
			}
		}
	})
}

func TestReadsAreOfOneVersion(t *testing.T) {
	inEachStore(t, func(t *testing.T, store objstore.Store, root string) {
		var statement, scan objstore.Meter
		check(objstore.Put(t.Context(), store, root+"x", []byte("0123456789"), false))
		object, buf := must(store.Stat(t.Context(), root+"x")), make([]byte, 3)
		ctx := objstore.WithMeter(objstore.WithMeter(t.Context(), &statement), &scan)
		check(store.ReadAt(ctx, object, buf, 4))
		stream := must(store.Open(ctx, object, 8))
		if got := string(buf) + string(must(io.ReadAll(stream))); got != "45689" {
			t.Errorf("read %q", got)
		}
		check(stream.Close())
		if requests, bytes := statement.Requests.Load(), scan.Bytes.Load(); requests != 2 || bytes != 5 {
			t.Errorf("counted %d requests and %d bytes, want 2 and 5", requests, bytes)
		}
		if err := store.ReadAt(ctx, object, buf, 8); !sqlerr.Is(err, sqlerr.ExternalReadFailed) {
			t.Errorf("a read past the end gave %v", err)
		}
		check(objstore.Put(ctx, store, root+"x", []byte("abcdefghij"), true))
		if err := store.ReadAt(ctx, object, buf, 0); !errors.Is(err, objstore.ErrChanged) {
			t.Errorf("a read of a replaced object gave %v", err)
		}
		check(store.Delete(ctx, root+"x"))
		check(store.Delete(ctx, root+"x"))
		if err := store.ReadAt(ctx, object, buf, 0); !errors.Is(err, objstore.ErrChanged) {
			t.Errorf("a read of a deleted object gave %v", err)
		}
	})
}

func TestWritesAreAtomicAndDoNotOverwrite(t *testing.T) {
	inEachStore(t, func(t *testing.T, store objstore.Store, root string) {
		ctx, data := t.Context(), noise(9<<20)
		winner, loser := must(store.Create(ctx, root+"x", false)), must(store.Create(ctx, root+"x", false))
		must(winner.Write(data))
		check(winner.Stage())
		if _, err := store.Stat(ctx, root+"x"); !sqlerr.Is(err, sqlerr.ObjectNotFound) {
			t.Errorf("before the commit, Stat gave %v", err)
		}
		check(winner.Commit())
		winner.Abort()
		if err := loser.Commit(); !errors.Is(err, objstore.ErrExists) {
			t.Errorf("the second commit gave %v", err)
		}
		loser.Abort()
		if _, err := store.Create(ctx, root+"x", false); !errors.Is(err, objstore.ErrExists) {
			t.Errorf("creating it again gave %v", err)
		}
		abandoned := must(store.Create(ctx, root+"new/y", false))
		must(abandoned.Write(data))
		abandoned.Abort()
		if got := listed(t, store, root, objstore.Listing{Prefix: root, Shallow: true}); got != "x" {
			t.Errorf("the folder holds %q, want only x", got)
		}
		if !bytes.Equal(must(objstore.ReadAll(ctx, store, must(store.Stat(ctx, root+"x")), 1<<30)), data) {
			t.Error("the object is not what was written")
		}
	})
}

func TestLinksAreFollowedButNotInCircles(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	check(os.WriteFile(filepath.Join(elsewhere, "x"), []byte("x"), 0o600))
	for link, target := range map[string]string{"far": elsewhere, "loop": dir, "broken": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	folder := must(objstore.New(objstore.Options{}).Locate(dir+"/", objstore.Credential{}))
	if got := listed(t, folder.Store, folder.Key, objstore.Listing{Prefix: folder.Key}); got != "far/x" {
		t.Errorf("listed %q", got)
	}
}

// filesOf finds a location's data files as a table does.
func filesOf(ctx context.Context, l objstore.Location) (files []objstore.Object, err error) {
	if object, ok, err := l.Named(ctx); ok || err != nil {
		return []objstore.Object{object}, err
	}
	for page, err := range l.Store.List(ctx, objstore.Listing{Prefix: l.ListPrefix()}) {
		if err != nil {
			return nil, err
		}
		files = append(files, slices.DeleteFunc(page.Objects, func(o objstore.Object) bool { return !l.Selects(o) })...)
	}
	return files, nil
}
