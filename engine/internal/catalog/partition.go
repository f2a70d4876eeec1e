package catalog

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	noSuchPartition sqlerr.Code = 2149
	boundTooLow     sqlerr.Code = 14037
	valueInTwoLists sqlerr.Code = 14312
)

// onlyPartition returns a definition with the files of just one partition.
func onlyPartition(whole *lake.Definition, name string) (*lake.Definition, error) {
	narrowed, names := *whole, []string{}
	narrowed.Partitions = nil
	for _, p := range whole.Partitions {
		if names = append(names, p.Name); p.Name != name {
			p.URIs = "" // Its bound still matters to the next one's.
		}
		if p.Name == name || !whole.Synced {
			narrowed.Partitions = append(narrowed.Partitions, p)
		}
	}
	if !slices.Contains(names, name) {
		return nil, sqlerr.New(noSuchPartition, "table %s has no partition %s", whole.Name, name).Suggest(name, names)
	}
	return &narrowed, nil
}

// partitioning is a partitioning clause with its values read. The key is its first column.
type partitioning struct {
	*lake.Definition
	key    int
	kind   types.Kind
	values [][]types.Value // For each partition: its list, or its bound alone. NULL is MAXVALUE.
}

func (t *Table) partitioning() (*partitioning, error) {
	p := &partitioning{Definition: t.Files, values: make([][]types.Value, len(t.Files.Partitions))}
	p.key = slices.IndexFunc(p.Columns, func(c format.Column) bool { return strings.EqualFold(c.Name, p.PartitionBy[0]) })
	if p.key < 0 {
		return nil, sqlerr.New(sqlerr.InvalidIdentifier, "the partition key %s is not a column of the table", p.PartitionBy[0])
	}
	p.kind = p.Columns[p.key].Type.Kind
	for i, partition := range p.Partitions {
		texts := partition.Values
		if p.Ranged {
			texts = []string{partition.Below}
		}
		for _, text := range texts {
			value, err := function.Env{}.ParseValue(p.kind, text)
			if err != nil {
				return nil, err
			}
			p.values[i] = append(p.values[i], value)
		}
	}
	return p, nil
}

// find returns the partition that a key belongs in, or -1.
func (p *partitioning) find(key types.Value) int {
	if p.Ranged {
		return slices.IndexFunc(p.values, func(bound []types.Value) bool { return bound[0].IsNull() || types.Compare(key, bound[0]) < 0 })
	}
	return slices.IndexFunc(p.values, func(list []types.Value) bool { // DEFAULT comes last.
		return list == nil || slices.ContainsFunc(list, func(value types.Value) bool { return types.Compare(key, value) == 0 })
	})
}

// CheckPartitions fails if a key could belong in two partitions of a table's clause.
func (t *Table) CheckPartitions() error {
	if len(t.Files.PartitionBy) == 0 {
		return nil
	}
	p, err := t.partitioning()
	if err != nil {
		return err
	}
	for i := 1; i < len(p.values); i++ {
		name := p.Partitions[i].Name
		switch {
		case p.Ranged:
			if order := types.Compare(p.values[i-1][0], p.values[i][0]); order > 0 || order == 0 && len(p.PartitionBy) == 1 {
				return sqlerr.New(boundTooLow, "the bound of partition %s is not above that of the one before it", name)
			}
		case p.values[i-1] == nil:
			return sqlerr.New(valueInTwoLists, "partition %s follows the DEFAULT partition, which must be the last", name)
		case slices.ContainsFunc(p.values[i], func(value types.Value) bool { return p.find(value) != i }):
			return sqlerr.New(valueInTwoLists, "partition %s has a value that an earlier one has", name)
		}
	}
	return nil
}

func quoted(text string) string {
	if text == "" {
		return "NULL"
	}
	return syntax.QuoteText(text)
}

// HighValue returns a partition's bound or values, as the dictionary shows them.
func (t *Table) HighValue(p lake.Partition) string {
	switch {
	case t.Files.Synced:
		return p.Folder
	case t.Files.Ranged && p.Below == "":
		return "MAXVALUE"
	case t.Files.Ranged:
		return p.Below
	case p.Values == nil:
		return "DEFAULT"
	}
	values := make([]string, len(p.Values))
	for i, value := range p.Values {
		values[i] = quoted(value)
	}
	return strings.Join(values, ", ")
}

// InternalPartitionQuery returns a query for the rows of a partition of a hybrid table, if it is one
// that has no files. Such partitions share one internal table, so a predicate tells them apart.
func (t *Table) InternalPartitionQuery(name string) (string, bool) {
	if name == "" || t.Files == nil || t.RowsID == "" {
		return "", false
	}
	key := syntax.QuoteName(t.Files.PartitionBy[0])
	query := "SELECT * FROM " + syntax.QuoteName(t.Name) + " WHERE FILE$NAME IS NULL AND CASE"
	for _, p := range t.Files.Partitions {
		tests := []string{"1 = 0"}
		for _, value := range p.Values {
			tests = append(tests, key+" IS NOT DISTINCT FROM "+quoted(value))
		}
		if p.Below != "" {
			tests = append(tests, key+" < "+quoted(p.Below))
		} else if p.Values == nil {
			tests = append(tests, "1 = 1")
		}
		if query += " WHEN " + strings.Join(tests, " OR "); p.Name == name {
			return query + " THEN 1 END = 1", p.URIs == ""
		}
		query += " THEN 0"
	}
	return "", false
}
