package catalog

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/iceberg"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Define checks a draft against the plain files or the Iceberg table that it names, and completes it.
func (c *Catalog) Define(ctx context.Context, draft lake.Definition, keys objstore.Credential) (*lake.Definition, error) {
	if draft.IsIceberg() {
		return c.Lake.DefineIceberg(ctx, draft, keys, c.keyring)
	}
	return c.Lake.Define(ctx, draft, keys)
}

// OpenDefinition returns a new view of the files of a definition, which need not be a table's.
func (c *Catalog) OpenDefinition(ctx context.Context, def *lake.Definition, keys objstore.Credential, part Part) (*lake.Table, error) {
	if def.IsIceberg() && part.Partition == "" {
		return c.Lake.OpenIceberg(ctx, def, keys, c.keyring, iceberg.When{Snapshot: part.Snapshot, Time: part.AsOf})
	}
	if err := part.RefuseFor(def.Name); err != nil {
		return nil, err
	}
	files := c.Lake.Open(def, keys)
	files.Notes = &c.Notes
	return files, nil
}

// History returns the metadata of an Iceberg table, which lists its snapshots.
func (c *Catalog) History(ctx context.Context, t *Table) (*iceberg.Table, error) {
	keys, err := c.Keys(t.Files.Credential)
	if err != nil {
		return nil, err
	}
	return c.Lake.LoadIceberg(ctx, t.Files, keys, c.keyring)
}

func (c *Catalog) keyring(written string) (objstore.Credential, error) {
	name, err := syntax.ParseName(written)
	if err != nil { // It is not quoted, as it may be a secret in the wrong place.
		return objstore.Credential{}, sqlerr.New(sqlerr.BadFormatOption, "rest_auth_cred is not the name of a credential")
	}
	return c.Keys(name.Name)
}
