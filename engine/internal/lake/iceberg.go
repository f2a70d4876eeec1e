package lake

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/iceberg"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// Iceberg is what defining an Iceberg table finds.
type Iceberg struct {
	FileType string
	// Follows says that no columns were declared, so that a query has those of its snapshot.
	Follows bool `json:",omitempty"`
}

// Keyring returns the keys of the credential with a name, as the user wrote it.
type Keyring func(name string) (objstore.Credential, error)

// IsIceberg reports whether the definition is for DefineIceberg and OpenIceberg.
func (d *Definition) IsIceberg() bool { return d.Format.Has(iceberg.Option) }

// LoadIceberg returns the current metadata of an Iceberg table.
func (l *Lake) LoadIceberg(ctx context.Context, def *Definition, credential objstore.Credential, keyring Keyring) (*iceberg.Table, error) {
	address, err := iceberg.ParseAddress(def.URIs, def.Format)
	keys := iceberg.Keys{Files: credential}
	if err == nil && address.Catalog != nil && address.Catalog.Credential != "" {
		keys.Catalog, err = keyring(address.Catalog.Credential)
	}
	if err != nil {
		return nil, err
	}
	return l.iceberg.Load(ctx, address, keys)
}

// DefineIceberg is Define for an Iceberg table. Declared columns are tied to field ids, so they
// keep their meaning when the table's own are renamed.
func (l *Lake) DefineIceberg(ctx context.Context, def Definition, credential objstore.Credential, keyring Keyring) (*Definition, error) {
	if def.Synced || len(def.PartitionBy) > 0 {
		return nil, sqlerr.New(sqlerr.BadFormatOption, "an Iceberg table has partitions of its own").WithHint("Use CREATE_EXTERNAL_TABLE.")
	}
	if err := def.Format.Allow(iceberg.Option, "type", "maxvarchar", "conversionerrors", "rejectlimit"); err != nil {
		return nil, err
	}
	table, err := l.LoadIceberg(ctx, &def, credential, keyring)
	if err != nil {
		return nil, err
	}
	snapshot, err := table.At(iceberg.When{})
	if err != nil {
		return nil, err
	}
	def.Iceberg, def.warnings = &Iceberg{Follows: def.Columns == nil}, table.Notes
	if def.Iceberg.FileType, err = snapshot.FileType(ctx); err != nil {
		return nil, err
	}
	if given := def.Format.Text("type", def.Iceberg.FileType); !strings.EqualFold(given, def.Iceberg.FileType) {
		return nil, def.Format.Invalid("type", "left out, or "+def.Iceberg.FileType)
	}
	if err := checkOptions(def.dataOptions()); err != nil {
		return nil, err
	}
	if def.Iceberg.Follows {
		def.Columns, err = snapshotColumns(snapshot, def.Format)
	} else {
		def.Columns, err = tieToFields(def.Columns, snapshot)
	}
	return &def, err
}

// dataOptions returns the options with which an Iceberg table's data files are read.
func (d *Definition) dataOptions() format.Options {
	options := maps.Clone(d.Format)
	delete(options, iceberg.Option)
	options["type"] = d.Iceberg.FileType
	return options
}

func snapshotColumns(snapshot *iceberg.Snapshot, options format.Options) ([]format.Column, error) {
	fields := snapshot.Fields()
	columns := make([]format.Column, len(fields))
	for i := range fields {
		var err error
		if columns[i], err = fields[i].Column(); err != nil {
			return nil, err
		}
	}
	columns, err := tableColumns(columns, strings.EqualFold(options.Text("maxvarchar", ""), "extended"))
	if err != nil {
		return nil, sqlerr.New(sqlerr.ExternalReadFailed, "cannot read the Iceberg table: %w", err)
	}
	for i := range columns {
		columns[i].FieldID = fields[i].ID
	}
	return columns, nil
}

func tieToFields(declared []format.Column, snapshot *iceberg.Snapshot) ([]format.Column, error) {
	var names []string
	var named []format.Column
	for _, field := range snapshot.Fields() {
		names, named = append(names, field.Name), append(named, format.Column{Name: field.Name})
	}
	declared = slices.Clone(declared)
	for i, at := range match(declared, named) {
		if at < 0 {
			return nil, sqlerr.New(sqlerr.InvalidIdentifier, "the Iceberg table has no column named %s", declared[i].Name).
				WithHint("Leave out the column list to take the table's own columns.").Suggest(declared[i].Name, names)
		}
		column, err := snapshot.Fields()[at].Column()
		if err != nil {
			return nil, err
		}
		declared[i].FieldID = column.FieldID
	}
	return declared, nil
}

// OpenIceberg is Open for an Iceberg table, now or in the past. It reads the table's metadata.
func (l *Lake) OpenIceberg(ctx context.Context, def *Definition, credential objstore.Credential, keyring Keyring, when iceberg.When) (*Table, error) {
	table, err := l.LoadIceberg(ctx, def, credential, keyring)
	if err != nil {
		return nil, err
	}
	snapshot, err := table.At(when)
	if err != nil {
		return nil, err
	}
	seen := *def
	if seen.Format = def.dataOptions(); def.Iceberg.Follows {
		if seen.Columns, err = snapshotColumns(snapshot, def.Format); err != nil {
			return nil, err
		}
	}
	for _, column := range seen.Columns {
		isLive := slices.ContainsFunc(snapshot.Fields(), func(f iceberg.Field) bool { return f.ID == column.FieldID })
		if snapshot.Field(column.FieldID) == nil || !isLive && when == (iceberg.When{}) {
			return nil, sqlerr.New(sqlerr.InvalidIdentifier, "column %s of %s has been dropped from the Iceberg table", column.Name, def.Name).
				WithHint("Create the table again.")
		}
	}
	visible := len(seen.Columns)
	files, err := newSnapshotFiles(snapshot, &seen)
	if err != nil {
		return nil, err
	}
	t := l.open(&seen, credential, files)
	for i := visible; i < len(seen.Columns); i++ {
		t.description.Columns[i].Hidden = true
	}
	return t, nil
}

// holdsAsIs reports whether a column has its field's values with no conversion.
func holdsAsIs(column format.Column, field *iceberg.Field) bool {
	stored, _ := field.Column() // A type that is refused is no column's.
	return column.Type.Kind == stored.Type.Kind || stored.Type.Kind == types.Boolean && column.Type.Kind == types.Number
}

func (l *Lake) deleteFormat(fileType string, labels map[int]format.Label) (format.Format, error) {
	kind, err := formatOf(format.Options{"type": fileType})
	if err != nil || kind.Text {
		return nil, fmt.Errorf("its format, %q, is not one of Iceberg's", fileType)
	}
	return kind.New(format.Config{Budget: l.budget, Labels: labels})
}

// noteIceberg warns when a table of plain files lies in an Iceberg table.
func (d *definer) noteIceberg(ctx context.Context) error {
	if d.listed.places[0].Key == d.first.Key {
		return nil
	}
	if folder := iceberg.Around(ctx, d.first.Store, d.first.Key); folder != "" {
		d.def.warnings = append(d.def.warnings, fmt.Sprintf("These files belong to an Iceberg table. Read as plain files, they include any rows "+
			"that it has replaced or deleted. To read its current rows, use file_uri_list => '%s', format => '%s'.",
			strings.ReplaceAll(objstore.Redact(folder), "'", "''"), iceberg.Format))
	}
	return nil
}
