package dbms

import (
	"fmt"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/types"
)

func icebergViews() []View {
	return []View{{
		Name: "ICEBERG_SNAPSHOTS",
		columns: "TABLE_NAME, SNAPSHOT_ID NUMBER, PARENT_ID NUMBER, COMMITTED_AT TIMESTAMP, OPERATION, " +
			"DATA_FILES NUMBER, DELETE_FILES NUMBER, RECORDS NUMBER, IS_CURRENT",
		each: snapshotRows,
	}}
}

func snapshotRows(s subject) (rows []Row, err error) {
	if s.Files == nil || !s.Files.IsIceberg() {
		return nil, nil
	}
	history, err := s.catalog.History(s.ctx, s.Table)
	if err != nil {
		return nil, err
	}
	for _, commit := range history.Snapshots {
		total := func(of string) types.Value { return numberOrNull(commit.Summary["total-"+of]) }
		rows = append(rows, row(s.Name, numberOrNull(commit.ID), numberOrNull(commit.ParentID), commit.Time(), commit.Summary["operation"],
			total("data-files"), total("delete-files"), total("records"), history.IsCurrent(&commit)))
	}
	return rows, nil
}

// numberOrNull reads a figure that writers need not record.
func numberOrNull(recorded any) types.Value {
	value, err := function.Env{}.ParseValue(types.Number, fmt.Sprint(recorded))
	return either(err == nil, value, types.Value{})
}
