package lake

import (
	"math"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
)

// Definition is an external table as the catalog keeps it, in JSON. It holds no credential's
// secret. Define fills in what its caller leaves out, after which it does not change.
type Definition struct {
	Name       string
	URIs       string          `json:",omitempty"` // Separated by commas.
	Credential string          `json:",omitempty"` // Its name.
	Format     format.Options  `json:",omitempty"`
	Columns    []format.Column // Nil, to have Define infer them.
	Inferred   bool            `json:",omitempty"` // Set by Define, if it did.

	// Synced says that the table has the folders that it had when it was defined or last
	// synced, and not whichever there are now.
	Synced bool `json:",omitempty"`
	// PartitionBy is the key of a partitioning clause. The files are then those of Partitions.
	PartitionBy []string    `json:",omitempty"`
	Ranged      bool        `json:",omitempty"` // By RANGE, not by LIST.
	Partitions  []Partition `json:",omitempty"`

	Paths   PathLayout `json:",omitzero"`  // Set by Define.
	Iceberg *Iceberg   `json:",omitempty"` // Set by DefineIceberg.

	warnings []string
}

// Partition is one of a partitioning clause, or a folder of a synced table. Values are those
// of the key's first column, as plain numbers, ISO dates or text.
type Partition struct {
	Name   string
	URIs   string   `json:",omitempty"` // None if its rows are not in the lake.
	Values []string `json:",omitempty"` // Of a LIST, where "" is NULL. None for DEFAULT.
	Below  string   `json:",omitempty"` // Of a RANGE; "" for MAXVALUE.
	Folder string   `json:",omitempty"` // Of a synced table.
}

// PathLayout says which columns take their values from the names of folders.
type PathLayout struct {
	Columns []PathColumn
	Hive    bool `json:",omitempty"` // Folders are key=value. Otherwise the last ones are the values.
	Strict  bool `json:",omitempty"` // Every path has exactly these keys, in this order.
}

// PathColumn is a column whose values are in paths.
type PathColumn struct {
	Name   string
	InFile bool `json:",omitempty"` // A text file has a field for it as well.
}

// Warnings returns what Define found that the user should know.
func (d *Definition) Warnings() []string { return d.warnings }

// position finds a column by name, ignoring case unless that is what tells two apart.
func position(columns []format.Column, name string) int {
	if i := slices.IndexFunc(columns, func(c format.Column) bool { return c.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(columns, func(c format.Column) bool { return strings.EqualFold(c.Name, name) })
}

// storedColumns returns the columns that files are expected to have.
func (d *Definition) storedColumns() []format.Column {
	return slices.DeleteFunc(slices.Clone(d.Columns), func(c format.Column) bool {
		return slices.Contains(d.Paths.Columns, PathColumn{Name: c.Name})
	})
}

// tableOptions returns the names of the options that every format takes.
func tableOptions() []string {
	return []string{
		"type", "schema", "regexuri", "maxvarchar", "conversionerrors", "rejectlimit",
		"enablelogs", "logdir", "logprefix", "logretention",
		"implicit_partition_type", "implicit_partition_columns", "implicit_partition_config",
		"strict_column_order", "partition_columns",
	}
}

// leniency is what a table does with a value that does not convert.
type leniency struct {
	storeNull   bool
	rejectLimit int64
}

func leniencyOf(options format.Options) (l leniency, err error) {
	onError, err := options.Choice("conversionerrors", "reject_record", "store_null")
	if err != nil {
		return l, err
	}
	l.storeNull, l.rejectLimit = onError == "store_null", math.MaxInt64
	if !strings.EqualFold(options.Text("rejectlimit", ""), "unlimited") {
		l.rejectLimit, err = options.Count("rejectlimit", 0)
	}
	return l, err
}
