package iceberg

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	metadataFolder = "metadata/"
	hintName       = "version-hint.text"
)

func isMetadataName(key string) bool {
	return strings.HasSuffix(strings.TrimSuffix(key, ".gz"), ".metadata.json")
}

// currentMetadata finds the newest metadata file of the table in a folder.
func currentMetadata(ctx context.Context, table objstore.Location) (current objstore.Object, notes []string, err error) {
	folder := table.Root()
	if !strings.HasSuffix(folder, "/"+metadataFolder) {
		folder += metadataFolder
	}
	// Writing v7.metadata.json is itself the commit, so the highest is current, whatever the hint says.
	named, err := listAll(ctx, table.Store, folder+"v")
	if latest := highest(named, "v"); err != nil || len(latest) > 0 {
		return append(latest, current)[0], nil, err
	}
	all, err := listAll(ctx, table.Store, folder)
	if err != nil {
		return current, nil, err
	}
	if hint := slices.IndexFunc(named, func(o objstore.Object) bool { return o.Key == folder+hintName }); hint >= 0 {
		text, err := objstore.ReadAll(ctx, table.Store, named[hint], 1<<10)
		stem := folder + strings.TrimSuffix(strings.TrimSpace(string(text)), ".metadata.json")
		if at := slices.IndexFunc(all, func(o objstore.Object) bool { return o.Key == stem+".metadata.json" }); err != nil || at >= 0 {
			return all[max(at, 0)], nil, err
		}
	}
	switch latest := highest(all, ""); len(latest) {
	case 0:
		return current, nil, sqlerr.New(sqlerr.ObjectNotFound, "%s is not an Iceberg table: there is no metadata file in %s", table, table.Store.URI(folder)).
			WithHint("Give the table's folder, which holds metadata/, or one metadata file.")
	case 1:
		return latest[0], []string{"A catalog manages this table. Queries read its highest-numbered metadata file, now " + path.Base(latest[0].Key) +
			", which after a failed commit may not be the catalog's. To be sure, name the catalog or the file."}, nil
	default:
		return current, nil, sqlerr.New(badMetadata, "only the table's catalog knows whether %s or %s is current", table.Store.URI(latest[0].Key), path.Base(latest[1].Key)).
			WithHint("Name the catalog, or one of the files.")
	}
}

func listAll(ctx context.Context, store objstore.Store, prefix string) (objects []objstore.Object, err error) {
	for page, err := range store.List(ctx, objstore.Listing{Prefix: prefix, Shallow: true}) {
		if err != nil {
			return nil, err
		}
		objects = append(objects, page.Objects...)
	}
	return objects, nil
}

// highest returns the metadata files that have the highest number after a prefix.
func highest(objects []objstore.Object, prefix string) (found []objstore.Object) {
	var most uint64
	for _, object := range objects {
		name := strings.TrimPrefix(path.Base(object.Key), prefix)
		number, err := strconv.ParseUint(name[:max(strings.IndexAny(name, ".-"), 0)], 10, 64)
		if err != nil || !isMetadataName(name) || number < most {
			continue
		}
		if number > most {
			found, most = nil, number
		}
		found = append(found, object)
	}
	return found
}

// Around returns the URI of the table in whose data folder a file lies, or "". It makes one
// request at most. A folder that cannot be listed counts as no table.
func Around(ctx context.Context, store objstore.Store, key string) string {
	end := strings.LastIndex("/"+key, "/data/")
	if end < 0 {
		return ""
	}
	for page, err := range store.List(ctx, objstore.Listing{Prefix: key[:end] + metadataFolder, Shallow: true}) {
		if err == nil && slices.ContainsFunc(page.Objects, func(o objstore.Object) bool { return isMetadataName(o.Key) || strings.HasSuffix(o.Key, "-m0.avro") }) {
			return store.URI(key[:end])
		}
		break
	}
	return ""
}
