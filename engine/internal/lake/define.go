package lake

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Define checks a definition against the files that it names, and returns it complete. Unless
// it has to infer from text, merge schemas or discover folders, it looks at the first file only.
func (l *Lake) Define(ctx context.Context, def Definition, credential objstore.Credential) (*Definition, error) {
	given := def.Format
	def.Format, def.Columns, def.Paths = format.Options{}, slices.Clone(def.Columns), PathLayout{}
	maps.Copy(def.Format, given)
	if err := checkOptions(def.Format); err != nil && def.Format.Has("type") {
		return nil, err
	}
	d := definer{lake: l, def: &def, credential: credential}
	for _, step := range []func(context.Context) error{d.findFirstFile, d.settleType, d.settlePaths, d.settleColumns, d.settlePartitions, d.noteIceberg, d.noteFolders} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &def, nil
}

// Sync returns a synced table with the folders that it has now, and optionally the columns.
func (l *Lake) Sync(ctx context.Context, def *Definition, credential objstore.Credential, updateColumns bool) (*Definition, error) {
	if !def.Synced {
		return nil, sqlerr.New(sqlerr.BadFormatOption, "table %s cannot be synced", def.Name).
			WithHint("Only a table made by CREATE_EXTERNAL_PART_TABLE with file_uri_list can be. Others see new files at once.")
	}
	if !updateColumns {
		return l.Define(ctx, *def, credential)
	}
	wider := *def
	wider.Columns, wider.Format = nil, maps.Clone(def.Format)
	wider.Format["schema"] = "all"
	synced, err := l.Define(ctx, wider, credential)
	if err != nil {
		return nil, err
	}
	synced.Format = def.Format
	return synced, keepTypes(synced, def)
}

// keepTypes gives the columns that a table had their old types, which must still suit the files.
func keepTypes(synced, old *Definition) error {
	for i, now := range synced.Columns {
		before := position(old.Columns, now.Name)
		if before < 0 {
			continue
		}
		was := old.Columns[before].Type
		isPath := slices.Contains(synced.Paths.Columns, PathColumn{Name: now.Name})
		if !isPath && was.Kind != now.Type.Kind && (!was.Kind.IsNumeric() || !now.Type.Kind.IsNumeric()) {
			return sqlerr.New(sqlerr.InconsistentTypes, "column %s was %s, but the files now make it %s", now.Name, was, now.Type).
				WithHint("Create the table again.")
		}
		if isPath || was.Kind != now.Type.Kind {
			synced.Columns[i].Type = was
		}
	}
	return nil
}

func checkOptions(options format.Options) error {
	kind, err := formatOf(options)
	if err != nil {
		return err
	}
	_, leniencyErr := leniencyOf(options)
	_, schemaErr := options.Choice("schema", "first", "all")
	_, lengthErr := options.Choice("maxvarchar", "auto", "standard", "extended")
	for _, err := range []error{options.Allow(append(tableOptions(), kind.Options...)...), leniencyErr, schemaErr, lengthErr} {
		if err != nil {
			return err
		}
	}
	return nil
}

type definer struct {
	lake       *Lake
	def        *Definition
	credential objstore.Credential
	first      File
	following  []objstore.Object // Some that come after it, if it is remote.
	pathTypes  []format.Column   // The path columns, with the types that the options give.
	listed     *folders
}

func (d *definer) uris() string {
	list := []string{d.def.URIs}
	for _, partition := range d.def.Partitions {
		list = append(list, partition.URIs)
	}
	return strings.Join(list, ", ")
}

// noteFolders tells of key=value folders below the root that give the table no columns.
func (d *definer) noteFolders(context.Context) error {
	folder := path.Base(path.Dir(d.first.Key))
	if strings.Contains(folder, "=") && !strings.Contains(d.uris(), folder) && len(d.def.Paths.Columns)+len(d.def.Partitions)+len(d.def.warnings) == 0 && !d.def.IsIceberg() {
		d.def.warnings = append(d.def.warnings, "The files lie in folders such as "+folder+`. To have those as columns, add --partition hive ("implicit_partition_type":"hive").`)
	}
	return nil
}

// findFirstFile also checks that every location has a file.
func (d *definer) findFirstFile(ctx context.Context) error {
	places, err := locate(d.lake.client, d.uris(), d.def.Format, d.credential)
	if err != nil {
		return err
	}
	d.listed = &folders{places: places}
	return inParallel(ctx, len(places), func(ctx context.Context, i int) error {
		p, most := &places[i], headFiles
		if p.Store.Remote() {
			most = definedFiles
		}
		objects, err := p.first(ctx, most)
		switch {
		case err != nil:
			return err
		case len(objects) == 0:
			return p.isEmpty()
		case i == 0:
			d.first = File{Store: p.Store, Object: objects[0], Partition: p.folderOf(objects[0].Key)}
			if p.Store.Remote() {
				d.following = objects[1:]
			}
			if d.lake.remember(p, true, objects[:min(len(objects), headFiles)]); len(objects) < most {
				d.lake.remember(p, false, objects)
			}
		}
		return nil
	})
}

func (d *definer) allFiles(ctx context.Context) ([]File, error) { return d.listed.all(ctx) }

func (d *definer) settleType(context.Context) error {
	guess := TypeOfName(d.first.Key)
	// With a column list and no type, Oracle reads any text as lines of fields between bars.
	if !d.def.Format.Has("type") && guess != "" && (d.def.Columns == nil || DescribesItself(format.Options{"type": guess})) {
		d.def.Format["type"] = guess
	}
	return checkOptions(d.def.Format)
}

func (d *definer) settleColumns(ctx context.Context) error {
	if d.def.Columns == nil {
		return d.inferColumns(ctx)
	}
	for i, column := range d.pathTypes {
		at := position(d.def.Columns, column.Name)
		if at < 0 {
			at, d.def.Columns = len(d.def.Columns), append(d.def.Columns, column)
		}
		d.def.Paths.Columns[i].Name = d.def.Columns[at].Name
	}
	table := d.lake.Open(d.def, d.credential)
	missing := d.def.storedColumns()
	var known []string
	strike := func(schema *format.Schema) {
		missing = slices.DeleteFunc(missing, func(c format.Column) bool { return position(schema.Columns, c.Name) >= 0 })
		for _, column := range schema.Columns {
			known = append(known, column.Name)
		}
	}
	if err := d.openFirst(ctx, table, strike); err != nil {
		return err
	}
	if table.kind.Keyed && !d.def.Format.Has("columnpath") {
		return d.checkRecordKeys(ctx, table)
	}
	if len(missing) == 0 || table.kind.Text {
		return nil
	}
	notInFirst := missing[0].Name
	files, err := d.allFiles(ctx)
	for group := range slices.Chunk(files, requestsInFlight) {
		if err == nil && len(missing) > 0 {
			err = table.eachSchema(ctx, group, strike)
		}
	}
	if err != nil || len(missing) == 0 {
		d.def.warnings = append(d.def.warnings, "Some files lack column "+notInFirst+", which is NULL in their rows.")
		return err
	}
	return sqlerr.New(sqlerr.InvalidIdentifier, "no file has a column named %s", missing[0].Name).
		WithHint("Leave out the column list to take the files' own columns.").Suggest(missing[0].Name, known)
}

// checkRecordKeys compares the declared columns with the keys at the start of the first file.
func (d *definer) checkRecordKeys(ctx context.Context, table *Table) error {
	reader, err := table.newDescriber()
	if err != nil {
		return err
	}
	schema, err := reader.(format.Inferrer).Infer(ctx, []format.Input{directInput{ctx, &d.first}})
	if err != nil || len(schema.Columns) == 0 {
		return ctx.Err() // A query says better what is wrong with the file.
	}
	declared := d.def.storedColumns()
	missing := slices.DeleteFunc(slices.Clone(declared), func(c format.Column) bool { return position(schema.Columns, c.Name) >= 0 })
	if len(missing) == 0 {
		return nil
	}
	lack := "the first records have no key named " + missing[0].Name
	if len(missing) < len(declared) {
		d.def.warnings = append(d.def.warnings, "A column is NULL where its key is missing: "+lack+".")
		return nil
	}
	return sqlerr.New(sqlerr.InvalidIdentifier, "every column would be NULL: %s, and their first is %s", lack, schema.Columns[0].Name).
		WithHint(`Name the columns as the keys are named, or give each a path in "columnpath". The path "$" is the whole record.`)
}

func (d *definer) inferColumns(ctx context.Context) (err error) {
	d.def.Inferred = true
	table := d.lake.Open(d.def, d.credential)
	columns, err := d.fileColumns(ctx, table)
	if err != nil {
		return err
	}
	for i, column := range d.pathTypes {
		switch at := position(columns, column.Name); {
		case at >= 0 && table.kind.Text: // Its fields are counted, so it keeps its place.
			columns[at], d.def.Paths.Columns[i].InFile = column, true
		case at >= 0:
			columns = append(slices.Delete(columns, at, at+1), column)
		default:
			columns = append(columns, column)
		}
	}
	extended := strings.EqualFold(d.def.Format.Text("maxvarchar", ""), "extended")
	if d.def.Columns, err = tableColumns(columns, extended); err != nil {
		return table.damaged(&d.first, err)
	}
	return nil
}

// fileColumns returns the columns that the files have, or that suit their text.
func (d *definer) fileColumns(ctx context.Context, table *Table) (columns []format.Column, err error) {
	choice := strings.ToLower(d.def.Format.Text("schema", ""))
	if table.kind.Text {
		return d.inferFromText(ctx, table, choice)
	}
	merge := func(schema *format.Schema) { columns = mergeColumns(columns, schema.Columns) }
	var files []File
	if choice != "all" {
		err = d.openFirst(ctx, table, merge)
	} else if files, err = d.allFiles(ctx); err == nil {
		err = table.eachSchema(ctx, files, merge)
	}
	return columns, err
}

// inferFromText takes some files from all through the listing, unless the choice is the first or all.
func (d *definer) inferFromText(ctx context.Context, table *Table, choice string) ([]format.Column, error) {
	const sampled = 64
	reader, err := table.newDescriber()
	files, places := []File{d.first}, d.listed.places
	if err == nil && choice != "first" && (len(places) > 1 || places[0].Key != d.first.Key) {
		if files, err = d.allFiles(ctx); err == nil && len(files) == 0 {
			err = places[0].isEmpty()
		}
	}
	if err != nil {
		return nil, err
	}
	inputs := make([]format.Input, len(files))
	if choice != "all" {
		inputs = inputs[:min(len(files), sampled)]
	}
	for i := range inputs {
		inputs[i] = directInput{ctx, &files[i*(len(files)-1)/max(len(inputs)-1, 1)]}
	}
	schema, err := reader.(format.Inferrer).Infer(ctx, inputs)
	if err != nil {
		return nil, err
	}
	maps.Copy(d.def.Format, schema.Detected)
	d.def.warnings = append(d.def.warnings, schema.Notes...)
	return schema.Columns, nil
}

// eachSchema opens files together, and visits their schemas in order.
func (t *Table) eachSchema(ctx context.Context, files []File, visit func(*format.Schema)) error {
	reader, err := t.newDescriber()
	if err != nil {
		return err
	}
	if !t.def.Paths.Strict { // Otherwise the first query is unlikely to want these files.
		t.chooseWitness(files)
	}
	schemas := make([]*format.Schema, len(files))
	err = inParallel(ctx, len(files), func(ctx context.Context, i int) error {
		entry, err := t.describe(ctx, reader, &files[i], directInput{ctx, &files[i]}, true)
		if err == nil {
			schemas[i] = entry.File.Schema()
		}
		return err
	})
	if err == nil {
		for _, schema := range slices.Compact(schemas) {
			visit(schema)
		}
	}
	return err
}
