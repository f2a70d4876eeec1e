package iceberg

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/lakebook/lakebook/engine/types"
)

// What a file holds.
const (
	dataContent = iota
	positionDeletes
	equalityDeletes
)

const removedStatus = 2

// manifest is an entry of a manifest list.
type manifest struct {
	Path       string    `avro:"manifest_path"`
	Length     int64     `avro:"manifest_length"`
	SpecID     int       `avro:"partition_spec_id"` // -1 if only the manifest says.
	Content    int       `avro:"content"`
	Sequence   int64     `avro:"sequence_number"`
	Partitions []summary `avro:"partitions"`
	Key        []byte    `avro:"key_metadata"`

	// Writers differ in what they call the counts.
	Added        int `avro:"added_files_count"`
	Existing     int `avro:"existing_files_count"`
	AddedData    int `avro:"added_data_files_count"`
	ExistingData int `avro:"existing_data_files_count"`
}

// summary is the range of one partition field over some files.
type summary struct {
	HasNull bool    `avro:"contains_null"`
	HasNaN  *bool   `avro:"contains_nan"`
	Lower   *[]byte `avro:"lower_bound"`
	Upper   *[]byte `avro:"upper_bound"`
}

type entry struct {
	Status   int    `avro:"status"`
	Sequence *int64 `avro:"sequence_number"`
	File     record `avro:"data_file"`
}

// record is what a manifest says of a data or delete file.
type record struct {
	Content     int            `avro:"content"`
	Path        string         `avro:"file_path"`
	Format      string         `avro:"file_format"`
	Tuple       map[string]any `avro:"partition"`
	Rows        int64          `avro:"record_count"`
	Size        int64          `avro:"file_size_in_bytes"`
	Nulls       byID[int64]    `avro:"null_value_counts"`
	NaNs        byID[int64]    `avro:"nan_value_counts"`
	Lower       byID[[]byte]   `avro:"lower_bounds"`
	Upper       byID[[]byte]   `avro:"upper_bounds"`
	Key         []byte         `avro:"key_metadata"`
	EqualityIDs []int          `avro:"equality_ids"`
	Referenced  string         `avro:"referenced_data_file"`

	sequence  int64
	spec      *spec
	tuple     []summary           // Its one value of each partition field.
	partition string              // The same for the same spec and values; "" if the spec divides nothing.
	identity  map[int]types.Value // The values of the fields that it is partitioned by as they are.
}

// byID is a map from field ids, as Avro stores one.
type byID[V any] []struct {
	Key   int `avro:"key"`
	Value V   `avro:"value"`
}

func (m byID[V]) get(id int) (value V, ok bool) {
	for i := range m {
		if m[i].Key == id {
			return m[i].Value, true
		}
	}
	return value, false
}

// eachRecord decodes an Avro file. Logical types are left as they are stored.
func eachRecord[T any](table *metadata, data []byte, visit func(header map[string][]byte, record *T) error) error {
	options := []avro.SchemaOpt{avro.WithLaxNames(nil)}
	for name := range strings.FieldsSeq("date time-micros timestamp-micros timestamp-nanos local-timestamp-micros local-timestamp-nanos decimal uuid") {
		options = append(options, avro.CustomType{LogicalType: name})
	}
	reader, err := ocf.NewReader(bytes.NewReader(data), append(table.overflowMenders(), ocf.WithSchemaOpts(options...), ocf.WithDecodeOpts(avro.SkipUnknown()))...)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	for {
		record := new(T)
		if err = reader.Decode(record); errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(reader.Metadata(), record)
		}
		if err != nil {
			return err
		}
	}
}

func (t *Table) manifests(ctx context.Context, commit *Commit) (list []*manifest, err error) {
	if commit.ManifestList == "" {
		if commit.Manifests == nil {
			return nil, damaged(t.name, fmt.Errorf("snapshot %s has no manifest list", commit.ID))
		}
		for _, path := range commit.Manifests {
			list = append(list, &manifest{Path: path, SpecID: -1})
		}
		return list, nil
	}
	return remember(t.reader, memoKey{t.version, commit.ManifestList}, func() ([]*manifest, int64, error) {
		data, err := t.read(ctx, commit.ManifestList, 0)
		if err == nil {
			list, err = t.parseManifestList(data)
		}
		const bytesEach = 512
		return list, int64(len(list)) * bytesEach, damaged(commit.ManifestList, err)
	})
}

func (m *metadata) parseManifestList(data []byte) (list []*manifest, err error) {
	err = eachRecord(m, data, func(_ map[string][]byte, listed *manifest) error {
		switch list = append(list, listed); {
		case listed.Path == "":
			return errors.New("it is not a manifest list")
		case len(listed.Key) > 0:
			return unsupported("encrypted files")
		}
		return nil
	})
	return list, err
}

// records returns a manifest's live files.
func (t *Table) records(ctx context.Context, m *manifest) ([]*record, error) {
	return remember(t.reader, memoKey{t.version, m.Path}, func() (records []*record, bytes int64, err error) {
		data, err := t.read(ctx, m.Path, m.Length)
		if err == nil {
			records, bytes, err = t.parseManifest(data, m, t.reader.budget.Limit())
		}
		return records, bytes, damaged(m.Path, err)
	})
}

func (m *metadata) parseManifest(data []byte, listed *manifest, mostBytes int64) (records []*record, bytes int64, err error) {
	const bytesEach, bytesPerColumn = 512, 128
	var layout *spec
	var names []gjson.Result // Of the partition's fields, which Avro may have had to respell.
	err = eachRecord(m, data, func(header map[string][]byte, e *entry) error {
		if layout == nil {
			id := listed.SpecID
			if id < 0 {
				id, _ = strconv.Atoi(string(header["partition-spec-id"]))
			}
			names = gjson.GetBytes(header["avro.schema"], `fields.#(name=="data_file").type.fields.#(name=="partition").type.fields.#.name`).Array()
			if layout = m.spec(id); layout == nil || len(names) != len(layout.Fields) {
				return fmt.Errorf("it does not fit the table's partition spec %d", id)
			}
		}
		r := &e.File
		switch {
		case e.Status == removedStatus:
			return nil
		case r.Path == "" || (r.Content == dataContent) != (listed.Content == dataContent) || r.Content < 0 || r.Content > equalityDeletes:
			return errors.New("it is not a manifest of the kind that its list says")
		case len(r.Key) > 0:
			return unsupported("encrypted files")
		case bytes > mostBytes:
			return tooLarge("a manifest", listed.Path)
		}
		r.sequence, r.spec, r.Format = *cmp.Or(e.Sequence, &listed.Sequence), layout, strings.ToLower(r.Format)
		records, bytes = append(records, r), bytes+int64(bytesEach+len(r.Path)+bytesPerColumn*max(len(r.Lower), len(r.Nulls)))
		return m.settlePartition(r, names)
	})
	return records, bytes, err
}

func (m *metadata) spec(id int) *spec {
	return find(m.Specs, func(s spec) bool { return s.ID == id })
}

func (m *metadata) settlePartition(r *record, names []gjson.Result) error {
	for i, p := range r.spec.Fields {
		data, isNull := binaryForm(r.Tuple[names[i].Str])
		one := summary{HasNull: isNull, HasNaN: &isNull}
		if !isNull {
			one.Lower, one.Upper = &data, &data
		}
		r.tuple = append(r.tuple, one)
		if p.Transform.name == "void" {
			continue
		}
		shown, source := "null", m.fields[p.SourceID]
		if !isNull {
			shown = p.canonical(source, data)
		}
		r.partition += fmt.Sprintf("%d:%s/", r.spec.ID, shown)
		if p.Transform.name != "identity" || source == nil || source.sqlType.Kind == types.Null {
			continue
		}
		if r.identity == nil {
			r.identity = map[int]types.Value{}
		}
		value, ok := source.decode(data)
		if isNull {
			value = types.Value{}
		} else if !ok {
			return fmt.Errorf("the partition value of %s is no %v", r.Path, source.Declared)
		}
		r.identity[source.ID] = value
	}
	r.Tuple = nil
	return nil
}

// binaryForm returns an Avro value as Iceberg writes bounds.
func binaryForm(value any) (data []byte, isNull bool) {
	if text, ok := value.(string); ok {
		return []byte(text), false
	}
	if value == nil {
		return nil, true
	}
	data, _ = binary.Append(nil, binary.LittleEndian, value) // What is of no fixed size gives no bytes.
	return data, false
}
