package samplelake

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const maxWorkers = 6 // Each holds a whole file's rows.

// saver stores an object, named bucket/key.
type saver func(name string, data []byte) error

// generate makes every object of a lake with so many Bronze rows.
func generate(ctx context.Context, rows int, progress func(float64), save saver) error {
	var mu sync.Mutex
	written := 0
	saveRows := func(file dataFile) error {
		mu.Lock()
		defer mu.Unlock()
		if written += file.rows; progress != nil {
			progress(float64(written) / float64(2*rows))
		}
		return save(file.name, file.data)
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	start := func(job func() error) {
		if ctx.Err() == nil {
			workers.Go(job)
		}
	}

	for i := range bronzeFiles {
		start(func() error {
			first, end := rows*i/bronzeFiles, rows*(i+1)/bronzeFiles
			events := make([]event, end-first)
			for j := range events {
				events[j] = newEvent(int64(first + j))
			}
			file, err := writeParquet(fmt.Sprintf("%s/part-%06d.parquet", bronzeFolder, i), bronzeColumns(), events)
			if err != nil {
				return err
			}
			return saveRows(file)
		})
	}

	silver, totals := make([]dataFile, days), make([]dayTotals, days)
	for day, ids := range idsByDay(rows) {
		start(func() error {
			events := cleanEvents(ids)
			if len(events) == 0 {
				return nil
			}
			name := fmt.Sprintf("%s/data/interaction_date=%s/part-0.parquet", silverFolder, dayOf(day).Format(time.DateOnly))
			file, err := writeParquet(name, silverColumns(), events)
			if err != nil {
				return err
			}
			totals[day], silver[day] = totalDay(events), file
			silver[day].data, silver[day].day = nil, dayOf(day)
			return saveRows(file)
		})
	}
	interrupted := ctx.Err()
	if err := workers.Wait(); err != nil {
		return err
	}
	if interrupted != nil {
		return interrupted
	}
	return saveTables(silver, totals, save)
}

func idsByDay(rows int) [][]int64 {
	ids := make([][]int64, days)
	for id := range int64(rows) {
		day := newDice(eventStream, id).eventTime().Sub(dayOf(0)) / (24 * time.Hour)
		ids[day] = append(ids[day], id)
	}
	return ids
}

// saveTables writes Gold, and the metadata that makes tables of Silver and Gold.
func saveTables(silver []dataFile, totals []dayTotals, save saver) error {
	silver = slices.DeleteFunc(silver, func(f dataFile) bool { return f.rows == 0 })
	totals = slices.DeleteFunc(totals, func(t dayTotals) bool { return t.rows == 0 })
	gold, err := writeParquet(goldFolder+"/data/part-0.parquet", goldColumns(), totals)
	if err != nil {
		return err
	}
	if err := save(gold.name, gold.data); err != nil {
		return err
	}
	if err := newTable(goldFolder, goldColumns(), "").write(save, commit{published(), []dataFile{gold}}); err != nil {
		return err
	}
	// Silver is loaded a year at a time, so that it has a past to be read as of.
	newYear := dayOf(0).AddDate(1, 0, 0)
	split, _ := slices.BinarySearchFunc(silver, newYear, func(f dataFile, day time.Time) int { return f.day.Compare(day) })
	return newTable(silverFolder, silverColumns(), "interaction_date").
		write(save, commit{newYear.Add(2 * time.Hour), silver[:split]}, commit{published(), silver[split:]})
}
