package lake

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// partitions is the inventory of a table with a partitioning clause. As in Oracle, its files are
// trusted to hold only the rows that the clause says.
type partitions struct {
	key        int // The first column of the key.
	isWholeKey bool
	list       []declaredPartition
}

type declaredPartition struct {
	name   string
	files  *folders
	values []types.Value // Of a LIST.
	bounds source.Bounds // Of a RANGE.
}

func (t *Table) declaredPartitions() (*partitions, error) {
	p := &partitions{key: position(t.def.Columns, t.def.PartitionBy[0]), isWholeKey: len(t.def.PartitionBy) == 1}
	for _, name := range t.def.PartitionBy {
		if position(t.def.Columns, name) < 0 {
			return nil, sqlerr.New(sqlerr.InvalidIdentifier, "the partition key %s is not a column of the table", name)
		}
	}
	var previous types.Value
	for _, partition := range t.def.Partitions {
		declared := declaredPartition{name: partition.Name}
		for _, text := range append([]string{partition.Below}, partition.Values...) {
			value, err := parseValue(t.def.Columns[p.key].Type, text)
			if err != nil {
				return nil, err
			}
			declared.values = append(declared.values, value)
		}
		below := declared.values[0]
		if declared.values = declared.values[1:]; t.def.Ranged {
			declared.bounds, previous = source.Bounds{Min: previous, Max: below, NoNulls: !below.IsNull()}, below
		}
		if partition.URIs == "" {
			continue
		}
		places, err := locate(t.lake.client, partition.URIs, t.def.Format, t.credential)
		if err != nil {
			return nil, err
		}
		declared.files = &folders{places: places}
		p.list = append(p.list, declared)
	}
	return p, nil
}

func (p *partitions) allows(partition *declaredPartition, filter source.Filter) bool {
	if len(partition.values) > 0 {
		return slices.ContainsFunc(partition.values, func(value types.Value) bool {
			return !excludes(filter, among(map[int]types.Value{p.key: value}))
		})
	}
	for _, domain := range filter.Domains {
		limit, least := partition.bounds.Max, domain.Low
		if len(domain.Values) > 0 {
			least = domain.Values[0]
		}
		// With a key of one column, no row equals the limit.
		isAbove := p.isWholeKey && !least.IsNull() && types.Compare(least, limit) >= 0
		if domain.Column == p.key && (isAbove || domain.Excludes(partition.bounds)) {
			return false
		}
	}
	return true
}

func (p *partitions) Files(ctx context.Context, filter source.Filter) (listing Listing, err error) {
	found := make([][]File, len(p.list))
	err = inParallel(ctx, len(p.list), func(ctx context.Context, i int) error {
		if !p.allows(&p.list[i], filter) {
			return nil
		}
		files, err := p.list[i].files.all(ctx)
		for j := range files {
			files[j].Partition = p.list[i].name
		}
		found[i] = files
		return err
	})
	for _, files := range found {
		if listing.Files = append(listing.Files, files...); len(files) == 0 {
			listing.OtherFiles++
			listing.OtherPartitions++
		}
	}
	return listing, err
}

// settlePartitions checks the first file's path and any clause, and records a synced table's folders.
func (d *definer) settlePartitions(ctx context.Context) error {
	table := d.lake.Open(d.def, d.credential)
	paths := newPathReader(d.def, table.storeNull)
	if table.err != nil || paths == nil {
		return table.err
	}
	if !d.def.Synced {
		_, _, err := paths.read(&d.first, d.first.Partition)
		return err
	}
	files, err := (&folders{places: d.listed.places, paths: paths}).all(ctx)
	names, last := map[string]string{}, 0
	for _, old := range d.def.Partitions {
		number, _ := strconv.Atoi(strings.TrimPrefix(old.Name, "P"))
		names[old.Folder], last = old.Name, max(last, number)
	}
	d.def.Partitions = nil
	seen := map[string]bool{}
	for _, file := range files {
		if seen[file.Partition] {
			continue
		}
		if seen[file.Partition] = true; names[file.Partition] == "" {
			last++
			names[file.Partition] = "P" + strconv.Itoa(last)
		}
		d.def.Partitions = append(d.def.Partitions, Partition{Name: names[file.Partition], Folder: file.Partition})
	}
	return err
}
