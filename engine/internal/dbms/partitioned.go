package dbms

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const badPartitioningClause sqlerr.Code = 20012

func createPartitionedTable(c *Call) error {
	draft, keys, err := c.draft()
	switch {
	case err != nil:
		return err
	case c.Has("partitioning_clause") == c.Has("file_uri_list"):
		return sqlerr.New(badPartitioningClause, "give either partitioning_clause or file_uri_list, and not both")
	case c.Has("file_uri_list"):
		draft.Synced = true
	default:
		if err := c.readClause(&draft); err != nil {
			return err
		}
		if at := slices.IndexFunc(draft.Partitions, isInternal); at >= 0 {
			return c.blame("partitioning_clause", sqlerr.New(badPartitioningClause, "partition %s has no LOCATION", draft.Partitions[at].Name).
				WithHint("For a table with internal partitions too, use DBMS_CLOUD.CREATE_HYBRID_PART_TABLE."))
		}
	}
	return c.create(draft, keys, false)
}

func createHybridTable(c *Call) error {
	draft, keys, err := c.draft()
	if err == nil {
		err = c.readClause(&draft)
	}
	switch {
	case err != nil:
		return err
	case !slices.ContainsFunc(draft.Partitions, isExternal):
		return c.blame("partitioning_clause", sqlerr.New(badPartitioningClause, "a hybrid table needs a partition with an EXTERNAL LOCATION"))
	case len(draft.PartitionBy) > 1:
		return c.blame("partitioning_clause", sqlerr.New(sqlerr.Unimplemented, "a hybrid table's partition key can have only one column"))
	}
	return c.create(draft, keys, true)
}

func isInternal(p lake.Partition) bool { return !isExternal(p) }

func syncPartitionedTable(c *Call) error {
	t, err := c.Table("table_name")
	if err != nil {
		return err
	}
	updateColumns, err := c.Bool("update_columns", false)
	if err != nil {
		return err
	}
	if t.Files == nil {
		return c.blame("table_name", sqlerr.New(badName, "%s is not an external table", t.Name))
	}
	keys, err := c.Catalog.Keys(t.Files.Credential)
	if err != nil {
		return err
	}
	synced := *t
	if synced.Files, err = c.Catalog.Lake.Sync(c.Ctx, t.Files, keys, updateColumns); err != nil {
		return c.blame("table_name", err)
	}
	c.Note("%s had %d partitions, and now has %d.", t.Name, len(t.Files.Partitions), len(synced.Files.Partitions))
	return c.Catalog.Put(&synced)
}
