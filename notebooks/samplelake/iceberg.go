package samplelake

import (
	"bytes"
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

//go:embed *.avsc
var avroSchemas embed.FS

const firstPartitionFieldID = 1000

// record is a JSON object or an Avro record, with the field names of the Iceberg specification.
type record = map[string]any

// table writes the metadata of an Iceberg table of format version 2. Its files refer to
// each other as s3://bucket/key, which holds on any port.
type table struct {
	folder    string
	fields    []record
	partition []record // None, or the identity of one date column.
}

// commit appends files to a table.
type commit struct {
	at    time.Time
	files []dataFile
}

func newTable[R any](folder string, columns []column[R], partitionColumn string) table {
	t := table{folder: folder, partition: []record{}}
	for i, c := range columns {
		t.fields = append(t.fields, record{"id": i + 1, "name": c.name, "type": c.icebergType, "required": false})
		if c.name == partitionColumn {
			t.partition = []record{{"source-id": i + 1, "field-id": firstPartitionFieldID, "name": c.name, "transform": "identity"}}
		}
	}
	return t
}

func (t table) schema() record { return record{"type": "struct", "schema-id": 0, "fields": t.fields} }

// write saves a snapshot for each commit. Their ids are their sequence numbers, from 1.
func (t table) write(save saver, commits ...commit) error {
	var manifests, snapshots, history []record
	files, rows := 0, 0
	for i, c := range commits {
		id := int64(i + 1)
		manifest, err := t.writeManifest(save, id, c.files)
		if err != nil {
			return err
		}
		manifests = append(manifests, manifest)
		list := fmt.Sprintf("%s/metadata/snap-%d.avro", t.folder, id)
		if _, err := saveAvro(save, list, "manifest_list.avsc", nil, record{"format-version": 2, "snapshot-id": id, "sequence-number": id}, manifests); err != nil {
			return err
		}
		files, rows = files+len(c.files), rows+rowsIn(c.files)
		snapshot := record{"snapshot-id": id, "sequence-number": id, "timestamp-ms": c.at.UnixMilli(), "schema-id": 0,
			"manifest-list": "s3://" + list, "summary": record{"operation": "append",
				"added-data-files": strconv.Itoa(len(c.files)), "added-records": strconv.Itoa(rowsIn(c.files)),
				"total-data-files": strconv.Itoa(files), "total-records": strconv.Itoa(rows), "total-delete-files": "0"}}
		if id > 1 {
			snapshot["parent-snapshot-id"] = id - 1
		}
		snapshots = append(snapshots, snapshot)
		history = append(history, record{"snapshot-id": id, "timestamp-ms": c.at.UnixMilli()})
		if err := t.writeMetadata(save, id, c.at, snapshots, history); err != nil {
			return err
		}
	}
	return save(t.folder+"/metadata/version-hint.text", []byte(strconv.Itoa(len(commits))))
}

func (t table) writeMetadata(save saver, id int64, at time.Time, snapshots, history []record) error {
	metadata, err := json.MarshalIndent(record{
		"format-version": 2, "table-uuid": uuid.NewSHA1(uuid.NameSpaceURL, []byte(t.folder)), "location": "s3://" + t.folder,
		"last-sequence-number": id, "last-updated-ms": at.UnixMilli(), "last-column-id": len(t.fields),
		"current-schema-id": 0, "schemas": []record{t.schema()},
		"default-spec-id": 0, "partition-specs": []record{{"spec-id": 0, "fields": t.partition}},
		"last-partition-id":     firstPartitionFieldID - 1 + len(t.partition),
		"default-sort-order-id": 0, "sort-orders": []record{{"order-id": 0, "fields": []record{}}},
		"properties":          record{"write.parquet.compression-codec": "snappy"},
		"current-snapshot-id": id, "snapshots": snapshots, "snapshot-log": history,
		"refs": record{"main": record{"snapshot-id": id, "type": "branch"}},
	}, "", "  ")
	if err != nil {
		return err
	}
	return save(fmt.Sprintf("%s/metadata/v%d.metadata.json", t.folder, id), metadata)
}

// writeManifest saves the manifest of a commit's files, which are in order of their days,
// and returns its entry in a manifest list.
func (t table) writeManifest(save saver, id int64, files []dataFile) (record, error) {
	partitionFields, ranges := []record{}, []record{}
	for _, p := range t.partition {
		partitionFields = append(partitionFields, record{"name": p["name"], "field-id": p["field-id"],
			"type": []any{"null", record{"type": "int", "logicalType": "date"}}, "default": nil})
		if len(files) > 0 {
			ranges = append(ranges, record{"contains_null": false, "contains_nan": false,
				"lower_bound": bound(epochDay(files[0].day)), "upper_bound": bound(epochDay(files[len(files)-1].day))})
		}
	}
	entries := make([]record, len(files))
	for i, f := range files {
		entries[i] = record{"status": 1, "snapshot_id": id, "data_file": t.describe(f)} // Sequence numbers are inherited.
	}
	name := fmt.Sprintf("%s/metadata/manifest-%d.avro", t.folder, id)
	size, err := saveAvro(save, name, "manifest.avsc", partitionFields, record{"format-version": 2, "content": "data",
		"schema": t.schema(), "schema-id": 0, "partition-spec": t.partition, "partition-spec-id": 0}, entries)
	return record{"manifest_path": "s3://" + name, "manifest_length": size, "partition_spec_id": 0, "content": 0,
		"sequence_number": id, "min_sequence_number": id, "added_snapshot_id": id, "partitions": ranges,
		"added_files_count": len(files), "existing_files_count": 0, "deleted_files_count": 0,
		"added_rows_count": rowsIn(files), "existing_rows_count": 0, "deleted_rows_count": 0}, err
}

func (t table) describe(f dataFile) record {
	type pair[V any] struct {
		Key   int `avro:"key"`
		Value V   `avro:"value"`
	}
	var values, nulls, nans []pair[int64]
	var lower, upper []pair[[]byte]
	for i, stats := range f.stats {
		id := i + 1
		values, nulls = append(values, pair[int64]{id, int64(f.rows)}), append(nulls, pair[int64]{id, stats.nulls})
		if t.fields[i]["type"] == "double" {
			nans = append(nans, pair[int64]{id, stats.nans})
		}
		if stats.lower != nil {
			lower, upper = append(lower, pair[[]byte]{id, bound(stats.lower)}), append(upper, pair[[]byte]{id, bound(stats.upper)})
		}
	}
	partition := record{}
	for _, p := range t.partition {
		partition[p["name"].(string)] = epochDay(f.day)
	}
	return record{"content": 0, "file_path": "s3://" + f.name, "file_format": "PARQUET", "partition": partition,
		"record_count": f.rows, "file_size_in_bytes": f.size, "value_counts": values, "null_value_counts": nulls,
		"nan_value_counts": nans, "lower_bounds": lower, "upper_bounds": upper}
}

// bound is Iceberg's binary form of a number.
func bound(number any) []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, number) // It fails only for values of no fixed size.
	return encoded
}

func rowsIn(files []dataFile) (rows int) {
	for _, f := range files {
		rows += f.rows
	}
	return rows
}

// saveAvro saves a container file and returns its size. Header values other than text go in as JSON.
func saveAvro(save saver, name, schemaFile string, partitionFields []record, header record, records []record) (int, error) {
	template, err := avroSchemas.ReadFile(schemaFile)
	fields, fieldsErr := json.Marshal(partitionFields)
	if err := errors.Join(err, fieldsErr); err != nil {
		return 0, err
	}
	schemaText := string(bytes.Replace(template, []byte(`["partition fields"]`), fields, 1))
	schema, err := avro.Parse(schemaText)
	if err != nil {
		return 0, err
	}
	metadata := map[string][]byte{}
	for key, value := range header {
		if text, ok := value.(string); ok {
			metadata[key] = []byte(text)
		} else if metadata[key], err = json.Marshal(value); err != nil {
			return 0, err
		}
	}
	var data bytes.Buffer
	w, err := ocf.NewWriter(&data, schema, ocf.WithSchema(schemaText), ocf.WithMetadata(metadata),
		ocf.WithCodec(ocf.DeflateCodec(1)), ocf.WithSyncMarker(uuid.NewSHA1(uuid.NameSpaceURL, []byte(name))))
	if err != nil {
		return 0, err
	}
	for _, r := range records {
		if err := w.Encode(r); err != nil {
			return 0, err
		}
	}
	if err := w.Close(); err != nil {
		return 0, err
	}
	return data.Len(), save(name, data.Bytes())
}
