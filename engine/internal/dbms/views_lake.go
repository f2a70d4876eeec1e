package dbms

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/objstore"
)

const externalFacts = "TABLE_NAME, TYPE_OWNER, TYPE_NAME, DEFAULT_DIRECTORY_OWNER, DEFAULT_DIRECTORY_NAME, REJECT_LIMIT, " +
	"ACCESS_TYPE, ACCESS_PARAMETERS, PROPERTY"

func lakeViews() []View {
	return []View{{
		Name: "CREDENTIALS", columns: "CREDENTIAL_NAME, USERNAME, WINDOWS_DOMAIN, COMMENTS, ENABLED",
		rows: credentialRows,
	}, {
		Name: "EXTERNAL_TABLES", columns: externalFacts + ", INMEMORY, INMEMORY_COMPRESSION",
		each: ofFiles(func(s subject) []Row { return []Row{append(s.externalRow(), row("DISABLED", nil)...)} }),
	}, {
		Name: "EXTERNAL_LOCATIONS", columns: "TABLE_NAME, LOCATION, DIRECTORY_OWNER, DIRECTORY_NAME",
		each: ofFiles(func(s subject) (rows []Row) {
			for _, uri := range objstore.SplitURIs(s.Files.URIs) {
				rows = append(rows, row(s.Name, objstore.Redact(uri), nil, nil))
			}
			return rows
		}),
	}, {
		Name: "XTERNAL_PART_TABLES", columns: externalFacts,
		each: ofFiles(func(s subject) []Row { return either(s.isPartitioned(), []Row{s.externalRow()}, nil) }),
	}, {
		Name:    "XTERNAL_TAB_PARTITIONS",
		columns: "TABLE_NAME, PARTITION_NAME, DEFAULT_DIRECTORY_OWNER, DEFAULT_DIRECTORY_NAME, ACCESS_TYPE, ACCESS_PARAMETERS",
		each: eachPartition(func(s subject, _ int, p lake.Partition) []Row {
			return either(isExternal(p), []Row{row(s.Name, p.Name, nil, nil, "CLOB", FormatText(s.Files))}, nil)
		}),
	}, {
		Name: "XTERNAL_LOC_PARTITIONS", columns: "TABLE_NAME, PARTITION_NAME, LOCATION, DIRECTORY_OWNER, DIRECTORY_NAME",
		each: eachPartition(func(s subject, _ int, p lake.Partition) (rows []Row) {
			for _, uri := range objstore.SplitURIs(either(s.Files.Synced, rootOf(s.Files.URIs)+p.Folder, p.URIs)) {
				rows = append(rows, row(s.Name, p.Name, objstore.Redact(uri), nil, nil))
			}
			return rows
		}),
	}, {
		Name:    "TAB_PARTITIONS",
		columns: "TABLE_NAME, PARTITION_NAME, HIGH_VALUE, PARTITION_POSITION NUMBER, NUM_ROWS NUMBER, LAST_ANALYZED DATE, READ_ONLY",
		each: eachPartition(func(s subject, i int, p lake.Partition) []Row {
			return []Row{row(s.Name, p.Name, s.HighValue(p), i+1, nil, nil, isExternal(p))}
		}),
	}, {
		Name: "PART_TABLES", columns: "TABLE_NAME, PARTITIONING_TYPE, PARTITION_COUNT NUMBER, PARTITIONING_KEY_COUNT NUMBER",
		each: ofFiles(func(s subject) []Row {
			rows, _ := only(s.isPartitioned(), s.Name, either(s.Files.Ranged, "RANGE", "LIST"), len(s.Files.Partitions), len(s.partitionKey()))
			return rows
		}),
	}, {
		Name: "PART_KEY_COLUMNS", columns: "NAME, OBJECT_TYPE, COLUMN_NAME, COLUMN_POSITION NUMBER",
		each: ofFiles(func(s subject) (rows []Row) {
			for i, name := range s.partitionKey() {
				rows = append(rows, row(s.Name, "TABLE", name, i+1))
			}
			return rows
		}),
	}}
}

func credentialRows(_ context.Context, env *Env) (rows []Row, err error) {
	for _, name := range env.Catalog.CredentialNames() {
		c, err := env.Catalog.Credential(name)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row(name, c.Keys.AccessKey, nil, when(c.Keys.Profile != "", "AWS profile "+c.Keys.Profile), either(c.Disabled, "FALSE", "TRUE")))
	}
	return rows, nil
}

func ofFiles(describe func(subject) []Row) func(subject) ([]Row, error) {
	return func(s subject) ([]Row, error) {
		if s.Files == nil {
			return nil, nil
		}
		return describe(s), nil
	}
}

func eachPartition(describe func(s subject, position int, p lake.Partition) []Row) func(subject) ([]Row, error) {
	return ofFiles(func(s subject) (rows []Row) {
		for i, p := range s.Files.Partitions {
			rows = append(rows, describe(s, i, p)...)
		}
		return rows
	})
}

// rootOf returns the folder that a synced table's partitions are below, if there is just one.
func rootOf(uris string) string {
	if len(objstore.SplitURIs(uris)) != 1 {
		return ""
	}
	return objstore.Location{Key: uris}.Root()
}

func isExternal(p lake.Partition) bool { return p.URIs+p.Folder != "" }

// partitionKey returns the columns of a partitioning clause, or those that come from paths.
func (s subject) partitionKey() []string {
	names := slices.Clip(s.Files.PartitionBy)
	for _, column := range s.Files.Paths.Columns {
		names = append(names, column.Name)
	}
	return names
}

func (s subject) externalRow() Row {
	return row(s.Name, "SYS", "ORACLE_BIGDATA", nil, nil, s.Files.Format.Text("rejectlimit", "0"), "CLOB", FormatText(s.Files), "REFERENCED")
}

// FormatText returns a table's format options as JSON, with any URI's secrets hidden.
func FormatText(files *lake.Definition) string {
	text, _ := json.Marshal(redacted(map[string]any(files.Format))) // It was read from JSON.
	return string(text)
}

func redacted(value any) any {
	switch value := value.(type) {
	case string:
		return objstore.Redact(value)
	case map[string]any:
		object := map[string]any{}
		for key, member := range value {
			object[key] = redacted(member)
		}
		return object
	}
	return value
}
