// Command api puts the Go API behind a pipe, for the benchmarks. Each request is a JSON string, and
// each reply a line of JSON with the number of rows or the error. A statement that starts with
// "arrow " is read as Arrow records, and any other batch by batch.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"strings"

	"github.com/lakebook/lakebook/engine"
)

func main() {
	db, err := engine.Open(engine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	session, requests, replies := db.NewSession(), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for requests.More() {
		var statement string
		if err := requests.Decode(&statement); err != nil {
			log.Fatal(err)
		}
		rows, err := count(context.Background(), session, statement)
		reply := map[string]any{"rows": [][]int64{{rows}}}
		if err != nil {
			reply = map[string]any{"error": err.Error()}
		}
		if err := replies.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}

func count(ctx context.Context, session *engine.Session, statement string) (rows int64, err error) {
	query, asArrow := strings.CutPrefix(statement, "arrow ")
	if !asArrow {
		_, err = session.Execute(ctx, strings.TrimPrefix(query, "batches "), func(batch *engine.Batch) error {
			record, err := batch.Record()
			if err == nil {
				rows += record.NumRows()
				record.Release()
			}
			return err
		})
		return rows, err
	}
	records, err := session.Query(ctx, query)
	if err != nil {
		return 0, err
	}
	defer records.Release()
	for records.Next() {
		rows += records.Record().NumRows()
	}
	return rows, records.Err()
}
