// Command duckdb runs statements in DuckDB for the benchmarks, on the database that its argument
// names. It speaks as bench/peer.py does: a JSON string in, and a line with rows or an error out.
//
// It needs cgo, which is why these tools are a module of their own.
package main

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

type reply struct {
	Rows  [][]driver.Value `json:"rows"`
	Error string           `json:"error,omitempty"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: duckdb DATABASE")
	}
	if err := serve(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, database string) error {
	connector, err := duckdb.NewConnector(database, nil)
	if err != nil {
		return err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return err
	}
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for requests.More() {
		var statement string
		if err := requests.Decode(&statement); err != nil {
			return err
		}
		var r reply
		if r.Rows, err = query(ctx, conn.(driver.QueryerContext), statement); err != nil {
			r.Error = err.Error()
		}
		if err := replies.Encode(r); err != nil {
			return err
		}
	}
	return errors.Join(conn.Close(), connector.Close())
}

func query(ctx context.Context, conn driver.QueryerContext, statement string) ([][]driver.Value, error) {
	result, err := conn.QueryContext(ctx, statement, nil)
	if err != nil {
		return nil, err
	}
	rows := [][]driver.Value{}
	for {
		row := make([]driver.Value, len(result.Columns()))
		if err := result.Next(row); errors.Is(err, io.EOF) {
			return rows, result.Close()
		} else if err != nil {
			return nil, errors.Join(err, result.Close())
		}
		for i, value := range row {
			switch value := value.(type) {
			case time.Time:
				row[i] = value.Format(time.DateTime + ".000000")
			case duckdb.Decimal:
				row[i] = value.Float64()
			}
		}
		rows = append(rows, row)
	}
}
