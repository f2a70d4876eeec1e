package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/types"
)

func Example() {
	ctx := context.Background()
	db, err := engine.Open(engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	session := db.NewSession()
	defer func() { _ = session.Close() }()

	for _, sql := range []string{
		`CREATE TABLE sales (channel VARCHAR2(10), amount NUMBER)`,
		`INSERT INTO sales VALUES ('web', 10.5), ('store', 4), ('web', 2.25), ('phone', 1)`,
	} {
		if _, err := session.Execute(ctx, sql, nil); err != nil {
			log.Fatal(err)
		}
	}

	session.Bind("least", types.NewInt(2))
	records, err := session.Query(ctx, `
		SELECT channel, COUNT(*) AS orders, SUM(amount) AS total
		FROM sales WHERE amount >= :least GROUP BY channel ORDER BY total DESC`)
	if err != nil {
		log.Fatal(err)
	}
	defer records.Release()
	for records.Next() {
		for i, column := range records.Record().Columns() {
			fmt.Println(records.Schema().Field(i).Name, column.DataType(), column.ValueStr(0), column.ValueStr(1))
		}
	}
	// Output:
	// CHANNEL utf8 web store
	// ORDERS int64 2 1
	// TOTAL decimal(38, 2) 12.75 4
}

// Rows can be taken as they come, and the query ended once there are enough.
func ExampleSession_Execute() {
	db, err := engine.Open(engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()

	const days = `SELECT DATE '2024-02-27' + LEVEL FROM dual CONNECT BY LEVEL <= 3 ORDER BY 1`
	result, err := db.NewSession().Execute(context.Background(), days, func(batch *engine.Batch) error {
		for row := range batch.Len() {
			fmt.Println(batch.Value(row, 0))
		}
		return engine.ErrStop
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Stopped)
	// Output:
	// 2024-02-28 00:00:00
	// 2024-02-29 00:00:00
	// 2024-03-01 00:00:00
	// true
}

func ExampleSession_Query() {
	db, err := engine.Open(engine.Options{}) // With a Dir, the database is durable.
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	session := db.NewSession()
	defer func() { _ = session.Close() }() // It commits.

	session.Bind("days", types.NewInt(3))
	records, err := session.Query(context.Background(), `SELECT LEVEL * 1.5 AS n FROM dual CONNECT BY LEVEL <= :days`)
	if err != nil {
		log.Fatal(err)
	}
	defer records.Release()
	for records.Next() {
		fmt.Println(records.Record().NumRows(), records.Schema().Field(0).Type)
	}
	// Output: 3 decimal(38, 1)
}
