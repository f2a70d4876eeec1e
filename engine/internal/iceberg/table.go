package iceberg

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Keys are what sign the requests for a table's files, and those to its catalog.
type Keys struct{ Files, Catalog objstore.Credential }

// identity keeps what one credential has read from another.
func (k Keys) identity() string { return fmt.Sprint(k.Files, k.Files.Anonymous, k.Files.Instance) }

// Table is one version of a table's metadata. It is immutable.
type Table struct {
	*metadata
	Notes []string // What the user should know of how it was found.

	reader  *Reader
	name    string
	version string
	home    objstore.Store
	movedTo *string // The table's folder in home, if it is not where its files say.
}

// Load returns the table at an address as it is now.
func (r *Reader) Load(ctx context.Context, at Address, keys Keys) (*Table, error) {
	if at.Catalog != nil {
		return r.loadFromCatalog(ctx, at.Catalog, keys)
	}
	location, err := r.client.Locate(at.URI, keys.Files)
	if err != nil {
		return nil, err
	}
	if location.HasWildcard() {
		return nil, sqlerr.New(sqlerr.BadURI, "the URI of an Iceberg table cannot have a wildcard: %s", location).
			WithHint("Give the table's folder, which holds metadata/, or one metadata file.")
	}
	t := &Table{reader: r, home: location.Store}
	var object objstore.Object
	if isMetadataName(location.Key) {
		object, err = t.home.Stat(ctx, location.Key)
	} else {
		object, t.Notes, err = currentMetadata(ctx, location)
	}
	if err != nil {
		return nil, err
	}
	t.name, t.version = t.home.URI(object.Key), fmt.Sprint(t.home.ID(), object, keys.identity())
	t.metadata, err = remember(r, memoKey{version: t.version}, func() (*metadata, int64, error) {
		data, err := objstore.ReadAll(ctx, t.home, object, maxFileBytes)
		if err != nil {
			return nil, 0, err
		}
		m, err := parseMetadata(data)
		return m, 2 * object.Size, err
	})
	if err != nil {
		return nil, damaged(t.name, err)
	}
	t.followMove(object.Key)
	return t, nil
}

// followMove notices a table that was copied: its metadata lies outside the location that it records.
func (t *Table) followMove(metadataKey string) {
	store, recorded, err := t.home.Resolve(t.Location)
	if err == nil && store.ID() == t.home.ID() && strings.HasPrefix(metadataKey, strings.TrimSuffix(recorded, "/")+"/") {
		return
	}
	folder := metadataKey[:strings.LastIndexByte(metadataKey, '/')+1]
	if root, ok := strings.CutSuffix(folder, metadataFolder); ok && (root == "" || strings.HasSuffix(root, "/")) {
		t.movedTo = &root
	}
}

// Locate finds a file that the metadata names.
func (t *Table) Locate(path string) (store objstore.Store, key string, err error) {
	if below, ok := strings.CutPrefix(path, strings.TrimSuffix(t.Location, "/")+"/"); ok && t.movedTo != nil {
		return t.home, *t.movedTo + below, nil
	}
	return t.home.Resolve(path)
}

// read returns a file whose length is known, or is 0 if it is not.
func (t *Table) read(ctx context.Context, path string, length int64) ([]byte, error) {
	store, key, err := t.Locate(path)
	if err != nil {
		return nil, err
	}
	if length > 0 && store.Remote() { // This saves a round trip, unless the recorded length is wrong.
		if data, err := objstore.ReadAll(ctx, store, objstore.Object{Key: key, Size: length}, maxFileBytes); !errors.Is(err, objstore.ErrChanged) {
			return data, err
		}
	}
	object, err := store.Stat(ctx, key)
	if err != nil {
		return nil, Missing(err)
	}
	return objstore.ReadAll(ctx, store, object, maxFileBytes)
}

// Missing explains the absence of a file that the metadata names. Other errors pass through.
func Missing(err error) error {
	if !sqlerr.Is(err, sqlerr.ObjectNotFound) {
		return err
	}
	return sqlerr.From(err).WithHint("The Iceberg table's metadata names it. The snapshot may have expired, or the table been copied in part.")
}
