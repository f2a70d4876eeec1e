package iceberg

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const newestVersion = 3

// metadata is a metadata file. After parsing, one of version 1 looks like a later one.
type metadata struct {
	FormatVersion   int               `json:"format-version"`
	Location        string            `json:"location"`
	Schemas         []schema          `json:"schemas"`
	CurrentSchemaID int               `json:"current-schema-id"`
	Specs           []spec            `json:"partition-specs"`
	Properties      map[string]any    `json:"properties"`
	CurrentID       json.Number       `json:"current-snapshot-id"`
	Snapshots       []Commit          `json:"snapshots"`
	Log             []Commit          `json:"snapshot-log"`
	EncryptionKeys  []json.RawMessage `json:"encryption-keys"`

	OnlySchema *schema          `json:"schema"`
	OnlySpec   []partitionField `json:"partition-spec"`

	fields  map[int]*Field // The newest form of each top-level field that there has been.
	mapping map[string]int // Field ids by name, for files that have none; nil if the table has no mapping.
}

// Commit is the record of a snapshot. Ids stay text, since some writers' overflow a signed long.
type Commit struct {
	ID           json.Number    `json:"snapshot-id"`
	ParentID     json.Number    `json:"parent-snapshot-id"`
	Millis       int64          `json:"timestamp-ms"`
	Summary      map[string]any `json:"summary"`
	SchemaID     *int           `json:"schema-id"`
	ManifestList string         `json:"manifest-list"`
	Manifests    []string       `json:"manifests"` // In place of a list, in early tables.
}

// Time returns when the snapshot was made.
func (c *Commit) Time() time.Time { return time.UnixMilli(c.Millis).UTC() }

type spec struct {
	ID     int              `json:"spec-id"`
	Fields []partitionField `json:"fields"`
}

func parseMetadata(data []byte) (*metadata, error) {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		inflated, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = readLimited(inflated)
		}
		if err != nil {
			return nil, err
		}
	}
	m := &metadata{fields: map[int]*Field{}}
	err := json.Unmarshal(data, m)
	if len(m.Schemas) == 0 && m.OnlySchema != nil {
		m.Schemas, m.CurrentSchemaID = []schema{*m.OnlySchema}, m.OnlySchema.ID
	}
	if len(m.Specs) == 0 {
		m.Specs = []spec{{Fields: m.OnlySpec}}
	}
	switch {
	case m.FormatVersion > newestVersion:
		return nil, unsupported("format version %d", m.FormatVersion)
	case err != nil:
		return nil, err
	case m.FormatVersion < 1 || m.Location == "":
		return nil, errors.New("it has no format-version or no location, so it is not a table's metadata")
	case len(m.EncryptionKeys) > 0:
		return nil, unsupported("encrypted files")
	case m.schema(m.CurrentSchemaID) == nil:
		return nil, fmt.Errorf("it lacks its current schema, %d", m.CurrentSchemaID)
	}
	for _, s := range append(slices.Clip(m.Schemas), *m.schema(m.CurrentSchemaID)) {
		if err := s.settle(); err != nil {
			return nil, err
		}
		for i := range s.Fields {
			m.fields[s.Fields[i].ID] = &s.Fields[i]
		}
	}
	return m, m.parseMapping()
}

func (m *metadata) parseMapping() error {
	text, ok := m.Properties["schema.name-mapping.default"].(string)
	if !ok {
		return nil
	}
	var mapped []struct {
		ID    int      `json:"field-id"`
		Names []string `json:"names"`
	}
	if err := json.Unmarshal([]byte(text), &mapped); err != nil {
		return fmt.Errorf("its name mapping is damaged: %w", err)
	}
	m.mapping = map[string]int{}
	for _, field := range mapped {
		for _, name := range field.Names {
			m.mapping[name] = field.ID
		}
	}
	return nil
}

func (m *metadata) schema(id int) *schema {
	return find(m.Schemas, func(s schema) bool { return s.ID == id })
}

func (m *metadata) commit(id json.Number) *Commit {
	return find(m.Snapshots, func(c Commit) bool { return c.ID == id })
}

func find[T any](items []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return &items[i]
	}
	return nil
}

// IsCurrent reports whether a snapshot is the one that queries read.
func (m *metadata) IsCurrent(c *Commit) bool { return m.CurrentID == c.ID }

// When picks a snapshot by its id, or as the one that was current at a time. The zero When is now.
type When struct{ Snapshot, Time types.Value }

// pick returns nil for a table that has no snapshot yet.
func (m *metadata) pick(when When) (*Commit, error) {
	const hint = "USER_ICEBERG_SNAPSHOTS lists those that it has."
	switch {
	case !when.Snapshot.IsNull():
		if commit := m.commit(json.Number(when.Snapshot.String())); commit != nil {
			return commit, nil
		}
		return nil, sqlerr.New(noSuchSnapshot, "the table has no snapshot %s", when.Snapshot).WithHint(hint)
	case !when.Time.IsNull():
		at := types.MomentOf(when.Time.Exact).Time()
		for _, entry := range slices.Backward(m.history()) {
			if entry.Time().After(at) {
				continue
			}
			if commit := m.commit(entry.ID); commit != nil {
				return commit, nil
			}
			break // It has expired.
		}
		return nil, sqlerr.New(noSuchSnapshot, "the table has no snapshot from as early as %s UTC", at.Format(time.DateTime)).WithHint(hint)
	case m.CurrentID == "" || m.CurrentID == "-1":
		return nil, nil
	case m.commit(m.CurrentID) == nil:
		return nil, fmt.Errorf("it lacks its current snapshot, %s", m.CurrentID)
	}
	return m.commit(m.CurrentID), nil
}

// history returns when each snapshot became current, oldest first. The log knows of rollbacks;
// without one, there is the current snapshot's ancestry.
func (m *metadata) history() []Commit {
	if len(m.Log) > 0 {
		return m.Log
	}
	var ancestry []Commit
	for id := m.CurrentID; m.commit(id) != nil && len(ancestry) < len(m.Snapshots); id = m.commit(id).ParentID {
		ancestry = append(ancestry, *m.commit(id))
	}
	slices.Reverse(ancestry)
	return ancestry
}
