// Package objstore lists, reads and writes objects: in S3 and its likes, behind a plain or
// presigned URL, and in the local file system.
//
// A [Client] turns a URI into a [Location]: a [Store] and a key or pattern within it. An
// [Object] names one version, and a read returns that version's bytes or fails with
// [ErrChanged]; it never returns a mix. A write is invisible until it is committed.
//
// Passing faults are retried here, so an error is final. It is a *sqlerr.Error that names
// the object and holds no secret, or the context's own. All but a [Writer] and an open
// reader is safe for concurrent use.
package objstore

import (
	"context"
	"errors"
	"io"
	"iter"
	"time"
)

var (
	// ErrChanged is in the chain of an error when the object was replaced or deleted after it was listed.
	ErrChanged = errors.New("changed while it was being read")
	// ErrExists is in the chain of an error when a write that may not overwrite finds an object in its place.
	ErrExists = errors.New("already exists")
)

// Object is one version of an object.
type Object struct {
	Key      string // All that follows the bucket; for a local file, its absolute path with forward slashes.
	Size     int64
	Version  string // Changes whenever the content does. In S3, the ETag with its quotes.
	Modified time.Time
}

// IsSame reports whether two are one version of one object.
func (o Object) IsSame(other Object) bool {
	return o.Key == other.Key && o.Version == other.Version && o.Size == other.Size
}

// Listing says what to list.
type Listing struct {
	Prefix     string // What the keys start with. It need not end at a slash.
	StartAfter string // Only greater keys are listed.
	Shallow    bool   // Keys with a slash after Prefix are reported as their folders.
	FirstPage  int    // If above 0, the most keys in the first page, after which the caller may well stop.
}

// Page is a part of a listing. The caller may keep it.
type Page struct {
	Objects []Object
	Folders []string // Whole prefixes, each ending in a slash.
}

// Store is a bucket as one credential sees it, or the local file system.
type Store interface {
	// List yields pages in key order, as they arrive. A prefix that matches nothing is no error.
	List(ctx context.Context, what Listing) iter.Seq2[Page, error]
	// Stat finds an object's current version, or fails with ORA-20404.
	Stat(ctx context.Context, key string) (Object, error)
	// ReadAt fills buf from the object's bytes at offset, in one request.
	ReadAt(ctx context.Context, object Object, buf []byte, offset int64) error
	// Open streams the object from offset to its end.
	Open(ctx context.Context, object Object, offset int64) (io.ReadCloser, error)
	// Create starts a write, which lasts no longer than ctx.
	Create(ctx context.Context, key string, overwrite bool) (Writer, error)
	// Delete removes an object. One that is not there is no error.
	Delete(ctx context.Context, key string) error
	// URI names a key for users. URI("") is all that comes before an object's name.
	URI(key string) string
	// ID tells stores apart in a cache's keys: it differs by endpoint and bucket, not by credential.
	ID() string
	// Remote reports whether each request is a round trip over a network.
	Remote() bool
	// Resolve finds an object that a file in this store refers to, as Iceberg's metadata does.
	// s3://bucket/key stays with this store's endpoint and credential. There are no wildcards.
	Resolve(uri string) (Store, string, error)
}

// Writer streams one object into a store.
type Writer interface {
	io.Writer
	// Stage ends the writing and frees the buffers, with the object still out of sight.
	// It lets many objects be written first and committed together.
	Stage() error
	// Commit makes the whole object visible at once.
	Commit() error
	// Abort discards what was written. After Commit it does nothing, so it can be deferred.
	Abort()
}

// ReadAll returns an object's bytes. One longer than limit is refused before it is read.
func ReadAll(ctx context.Context, store Store, object Object, limit int64) ([]byte, error) {
	if object.Size > limit {
		return nil, tooLarge(store.URI(object.Key), object.Size, limit)
	}
	buf := make([]byte, object.Size)
	return buf, store.ReadAt(ctx, object, buf, 0)
}

// Put writes a whole object.
func Put(ctx context.Context, store Store, key string, data []byte, overwrite bool) error {
	w, err := store.Create(ctx, key, overwrite)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Commit()
}
