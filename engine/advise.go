package engine

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/advise"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Finding is a fault in a table's layout: the Problem, the Figures that show it, and the
// statements that are its Remedy.
type Finding = advise.Finding

// Advice is what examining an external table's files found.
type Advice struct {
	Files, Partitions int
	Bytes             int64
	Findings          []Finding
}

// Advise examines the files of the external table with a name, as SQL spells it.
func (s *Session) Advise(ctx context.Context, table string) (advice Advice, err error) {
	err = s.read(ctx, func(st *statement) error {
		name, err := dbms.ParseName(table)
		if err != nil {
			return err
		}
		t, err := st.Catalog.Table(name)
		if err != nil {
			return err
		}
		subject, err := st.examine(t)
		if err == nil {
			advice = Advice{len(subject.Files), subject.Partitions, subject.Bytes, advise.Findings(subject)}
		}
		return err
	})
	return advice, err
}

func (st *statement) examine(t *catalog.Table) (subject advise.Subject, err error) {
	if subject.Definition = t.Files; t.Files == nil {
		return subject, sqlerr.New(sqlerr.NotOnExternalTables, "%s is not an external table, so it has no files to advise on", t.Name)
	}
	subject.Format = dbms.FormatText(t.Files)
	files, err := st.Catalog.OpenFiles(st.ctx, t, catalog.Part{})
	if err != nil {
		return subject, err
	}
	if subject.Survey, err = files.Survey(st.ctx); err != nil {
		return subject, err
	}
	gathered, err := st.Catalog.Statistics(t)
	if gathered == nil {
		return subject, err
	}
	isStale, err := st.Catalog.IsStale(st.ctx, t, gathered)
	if subject.Statistics = advise.Fresh; isStale {
		subject.Statistics = advise.Stale
	}
	return subject, err
}
