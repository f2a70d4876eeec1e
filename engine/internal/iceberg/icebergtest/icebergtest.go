// Package icebergtest writes Iceberg tables for tests, one commit at a time.
package icebergtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

// Object is a JSON object or an Avro record, with the specification's names.
type Object = map[string]any

// Table is a table of format version 2. Its snapshots' ids are their sequence numbers, and
// snapshot n is made at the start of January n, 2026.
type Table struct {
	T        testing.TB
	Location string
	Save     func(uri string, data []byte)
	Extra    Object // Members of the metadata, which replace the usual ones.

	schemas, specs, snapshots, manifests []Object
	versions                             int
}

// Field returns a column. Its type is a name, or the object of a nested type.
func Field(id int, name string, declared any) Object {
	return Object{"id": id, "name": name, "type": declared, "required": false}
}

// SetSchema makes a new schema current.
func (t *Table) SetSchema(fields ...Object) {
	t.schemas = append(t.schemas, Object{"type": "struct", "schema-id": len(t.schemas), "fields": fields})
}

// Partition makes a new spec current: of one field, or of none if the transform is "".
func (t *Table) Partition(sourceID int, transform string) {
	fields := []Object{}
	if transform != "" {
		fields = append(fields, Object{"source-id": sourceID, "field-id": 1000 + len(t.specs), "name": "p", "transform": transform})
	}
	t.specs = append(t.specs, Object{"spec-id": len(t.specs), "fields": fields})
}

// File is a data file or a delete file.
type File struct {
	Name         string // Below the location.
	Data         []byte
	Rows         int
	Partition    any // An int32 or a string, if the spec has a field.
	Content      int // 1 for position deletes, and 2 for equality deletes.
	EqualityIDs  []int
	Format       string         // "" for Parquet.
	Lower, Upper map[int][]byte // Bounds, by field id.
}

// Commit adds files in a new snapshot, with a manifest for each, and saves the metadata.
func (t *Table) Commit(files ...File) {
	if t.specs == nil {
		t.Partition(0, "")
	}
	id := len(t.snapshots) + 1
	for _, f := range files {
		t.Save(t.Location+"/"+f.Name, f.Data)
		t.addManifest(id, f)
	}
	list := fmt.Sprintf("%s/metadata/snap-%d.avro", t.Location, id)
	t.saveAvro(list, listSchema, t.manifests...)
	snapshot := Object{"snapshot-id": id, "sequence-number": id, "timestamp-ms": time.Date(2026, 1, id, 0, 0, 0, 0, time.UTC).UnixMilli(),
		"schema-id": len(t.schemas) - 1, "manifest-list": list, "summary": Object{"operation": "append"}}
	if id > 1 {
		snapshot["parent-snapshot-id"] = id - 1
	}
	t.snapshots = append(t.snapshots, snapshot)
	t.SaveMetadata()
}

// SaveMetadata writes the next vN.metadata.json.
func (t *Table) SaveMetadata() {
	t.versions++
	t.Save(fmt.Sprintf("%s/metadata/v%d.metadata.json", t.Location, t.versions), t.Metadata())
}

// Metadata returns the table's metadata file as it would be now.
func (t *Table) Metadata() []byte {
	metadata := Object{"format-version": 2, "location": t.Location, "schemas": t.schemas, "current-schema-id": len(t.schemas) - 1,
		"partition-specs": t.specs, "snapshots": t.snapshots, "snapshot-log": t.snapshots}
	if len(t.snapshots) > 0 {
		metadata["current-snapshot-id"] = len(t.snapshots)
	}
	for key, value := range t.Extra {
		metadata[key] = value
	}
	data, err := json.Marshal(metadata)
	t.must(err)
	return data
}

func (t *Table) addManifest(id int, f File) {
	tuple, summaries, fields := Object{}, []Object{}, ""
	if len(t.specs[len(t.specs)-1]["fields"].([]Object)) > 0 {
		tuple["p"], fields = f.Partition, `{"name":"p","type":["null","int","string"]}`
		summary := Object{"contains_null": f.Partition == nil, "lower_bound": nil, "upper_bound": nil}
		if f.Partition != nil {
			summary["lower_bound"], summary["upper_bound"] = Bound(f.Partition), Bound(f.Partition)
		}
		summaries = append(summaries, summary)
	}
	if f.Format == "" {
		f.Format = "PARQUET"
	}
	path := fmt.Sprintf("%s/metadata/%d-m0.avro", t.Location, len(t.manifests))
	length := t.saveAvro(path, strings.Replace(manifestSchema, "PARTITION", fields, 1), Object{"status": 1, "sequence_number": nil, "data_file": Object{
		"content": f.Content, "file_path": t.Location + "/" + f.Name, "file_format": f.Format, "partition": tuple, "record_count": f.Rows,
		"file_size_in_bytes": len(f.Data), "lower_bounds": pairs(f.Lower), "upper_bounds": pairs(f.Upper), "equality_ids": append([]int{}, f.EqualityIDs...),
	}})
	t.manifests = append(t.manifests, Object{"manifest_path": path, "manifest_length": length, "partition_spec_id": len(t.specs) - 1,
		"content": min(f.Content, 1), "sequence_number": id, "added_files_count": 1, "partitions": summaries})
}

// Bound returns an int32 or a string in Iceberg's binary form.
func Bound(value any) []byte {
	if n, ok := value.(int32); ok {
		return []byte{byte(n), byte(n >> 8), byte(n >> 16), byte(n >> 24)}
	}
	return []byte(value.(string))
}

func pairs(byID map[int][]byte) []Object {
	list := []Object{}
	for id, value := range byID {
		list = append(list, Object{"key": id, "value": value})
	}
	return list
}

func (t *Table) saveAvro(uri, schemaText string, records ...Object) int {
	data := t.Avro(schemaText, records...)
	t.Save(uri, data)
	return len(data)
}

// Avro returns an Avro file of the records.
func (t *Table) Avro(schemaText string, records ...Object) []byte {
	schema, err := avro.Parse(schemaText)
	t.must(err)
	var data bytes.Buffer
	w, err := ocf.NewWriter(&data, schema)
	t.must(err)
	for _, record := range records {
		t.must(w.Encode(record))
	}
	t.must(w.Close())
	return data.Bytes()
}

func (t *Table) must(err error) {
	t.T.Helper()
	if err != nil {
		t.T.Fatal(err)
	}
}

const listSchema = `{"type":"record","name":"manifest_file","fields":[
	{"name":"manifest_path","type":"string"}, {"name":"manifest_length","type":"long"}, {"name":"partition_spec_id","type":"int"},
	{"name":"content","type":"int"}, {"name":"sequence_number","type":"long"}, {"name":"added_files_count","type":"int"},
	{"name":"partitions","type":{"type":"array","items":{"type":"record","name":"summary","fields":[
		{"name":"contains_null","type":"boolean"}, {"name":"lower_bound","type":["null","bytes"]}, {"name":"upper_bound","type":["null","bytes"]}]}}}]}`

const manifestSchema = `{"type":"record","name":"manifest_entry","fields":[
	{"name":"status","type":"int"}, {"name":"sequence_number","type":["null","long"]},
	{"name":"data_file","type":{"type":"record","name":"r2","fields":[
		{"name":"content","type":"int"}, {"name":"file_path","type":"string"}, {"name":"file_format","type":"string"},
		{"name":"partition","type":{"type":"record","name":"r102","fields":[PARTITION]}},
		{"name":"record_count","type":"long"}, {"name":"file_size_in_bytes","type":"long"},
		{"name":"lower_bounds","type":{"type":"array","items":{"type":"record","name":"pair","fields":[{"name":"key","type":"int"},{"name":"value","type":"bytes"}]}}},
		{"name":"upper_bounds","type":{"type":"array","items":"pair"}},
		{"name":"equality_ids","type":{"type":"array","items":"int"}}]}}]}`
