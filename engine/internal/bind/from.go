package bind

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// fromItem is a bound item of a FROM clause.
type fromItem struct {
	relation
	lateral bool // It may use the columns of the items to its left.
	joins   int  // How many it has in it.
	// unnest stands in for the node of a JSON_TABLE. The steps go on top of the rows to its
	// left, so that no join is needed.
	unnest steps
}

// rows returns the item as a plan of its own.
func (f *fromItem) rows() *relation {
	if f.node == nil {
		f.node, f.unnest = f.unnest.over(oneRow()), nil
	}
	return &f.relation
}

// needs reports whether the item uses any of the columns.
func (f *fromItem) needs(columns []*plan.Column) bool {
	return f.lateral && append(steps{f.node}, f.unnest...).uses(columns)
}

// fromItem binds t. If it is lateral, it may name the columns of left as well as of outer.
func (b *binder) fromItem(t syntax.TableExpr, outer *scope, left []field) (*fromItem, error) {
	item, err := b.anyFromItem(t, outer, left)
	if err != nil {
		return nil, sqlerr.Place(err, t.Span())
	}
	return item, b.spend(len(item.fields), t.Span())
}

func (b *binder) anyFromItem(t syntax.TableExpr, outer *scope, left []field) (*fromItem, error) {
	var r *relation
	var err error
	lateral := false
	switch t := t.(type) {
	case *syntax.Aliased:
		return b.aliased(t, outer, left)
	case *syntax.Join:
		return b.join(t, outer, left)
	case *syntax.JSONTable:
		return b.jsonTable(t, outer.inner(left))
	case *syntax.Pivot:
		return b.pivot(t, outer, left)
	case *syntax.Unpivot:
		return b.unpivot(t, outer, left)
	case *syntax.Partitioned:
		err = sqlerr.At(t.At, badPartitionedJoin, "PARTITION BY belongs on the optional side of a LEFT or RIGHT join with ON")
	case *syntax.Table:
		r, err = b.table(t, outer)
	case *syntax.TableFunction:
		r, err = b.tableFunction(t.Call, outer.inner(left))
		lateral = true
	case *syntax.Derived:
		if lateral = t.Lateral; lateral {
			outer = outer.inner(left)
		}
		r, err = b.query(t.Query, outer)
	}
	if err != nil {
		return nil, err
	}
	return &fromItem{relation: *r, lateral: lateral}, nil
}

func (b *binder) aliased(t *syntax.Aliased, outer *scope, left []field) (*fromItem, error) {
	item, err := b.fromItem(t.Input, outer, left)
	if err != nil {
		return nil, err
	}
	item.qualify(t.Alias.Name)
	return item, rename(&item.relation, t.Columns, columnNamesDiffer)
}

// qualify makes table the name before each of r's columns.
func (r *relation) qualify(table string) {
	r.fields = slices.DeleteFunc(slices.Clone(r.fields), func(f field) bool { return f.merged })
	for i := range r.fields {
		r.fields[i].table, r.fields[i].column.Qualifier = table, table
	}
	if scan, ok := r.node.(*plan.Scan); ok {
		scan.Alias = table
	}
}

func (b *binder) table(t *syntax.Table, outer *scope) (*relation, error) {
	r, err := outer.readCTE(t.Name)
	switch {
	case err != nil:
	case r == nil && !isDual(t.Name):
		r, err = b.catalogTable(t, outer)
	case t.Partition.Name != "" || t.AsOfSnapshot != nil || t.AsOfTimestamp != nil:
		err = sqlerr.At(t.At, notATable, "%s is not a table with partitions or snapshots", t.Name.Name)
	case r == nil:
		r = dual()
	}
	if err != nil {
		return nil, err
	}
	r.qualify(t.Name.Name)
	return r, b.sample(r, t.Sample)
}

func isDual(name syntax.ObjectName) bool {
	return name.Name == "DUAL" && (name.Schema == "" || name.Schema == "SYS")
}

const dualValue = "X"

func dual() *relation {
	dummy := newColumn("DUMMY", types.Type{Kind: types.Varchar, Length: 1})
	values := &plan.Values{Columns: []*plan.Column{dummy}, Tuples: [][]plan.Expr{{text(dualValue)}}}
	return &relation{values, []field{{name: dummy.Name, column: dummy}}}
}

func (b *binder) catalogTable(t *syntax.Table, outer *scope) (*relation, error) {
	ref := Reference{Schema: t.Name.Schema, Name: t.Name.Name, Partition: t.Partition.Name}
	var err error
	if t.AsOfSnapshot != nil {
		ref.Snapshot, err = b.moment(t.AsOfSnapshot, types.Of(types.Number))
	} else if t.AsOfTimestamp != nil {
		ref.AsOf, err = b.moment(t.AsOfTimestamp, unsized(types.Of(types.TimestampTZ)))
	}
	if err != nil {
		return nil, err
	}
	found, err := b.env.Catalog.Relation(b.ctx, ref)
	if missing, ok := errors.AsType[*sqlerr.Error](err); ok && missing.Code == sqlerr.NoSuchTable {
		err = new(*missing).Suggest(ref.Name, slices.Concat(outer.cteNames(), b.env.Catalog.Names(), []string{"DUAL"}))
	}
	switch {
	case err != nil:
		return nil, sqlerr.Place(err, t.Name.At)
	case found.Table != nil:
		return scan(found.Table), nil
	}
	return b.view(t.Name, found)
}

// moment evaluates what follows AS OF.
func (b *binder) moment(e syntax.Expr, t types.Type) (types.Value, error) {
	value, err := b.valueAs(e, t)
	if err == nil && value.Kind == types.TimestampTZ {
		return eval.Constant(b.lowering(e.Span()).convert(constant(value), unsized(types.Of(types.Timestamp))))
	}
	if err == nil && value.IsNull() {
		err = sqlerr.At(e.Span(), invalidSnapshot, "invalid snapshot expression: it is NULL")
	}
	return value, err
}

func scan(table source.Table) *relation {
	description := table.Describe()
	count := len(description.Columns)
	node := &plan.Scan{Table: table, Columns: make([]*plan.Column, count), Positions: make([]int, count)}
	r := &relation{node, make([]field, count)}
	for i, column := range description.Columns {
		node.Columns[i], node.Positions[i] = newColumn(column.Name, column.Type), i
		r.fields[i] = field{name: column.Name, column: node.Columns[i], hidden: column.Hidden}
	}
	return r
}

func (b *binder) view(name syntax.ObjectName, view Relation) (*relation, error) {
	if slices.Contains(b.views, name.Name) {
		return nil, sqlerr.At(name.At, circularView, "circular view definition encountered: %s", name.Name)
	}
	if len(b.views) == maxViewDepth {
		return nil, sqlerr.At(name.At, tooComplex, "views can be nested at most %d deep", maxViewDepth)
	}
	b.views = append(b.views, name.Name)
	defer func() { b.views = b.views[:len(b.views)-1] }()

	var r *relation
	err := b.inStoredText(name.At, view.ViewText, func() error {
		q, err := syntax.ParseQuery(view.ViewText)
		if err == nil {
			r, err = b.query(q, nil)
		}
		return err
	})
	switch {
	case sqlerr.Is(err, sqlerr.NoSuchTable) || sqlerr.Is(err, sqlerr.InvalidIdentifier):
		cause := sqlerr.From(err)
		return nil, sqlerr.At(name.At, viewHasErrors, "view %s has errors: %s: %s", name.Name, cause.Code, cause.Message)
	case err != nil:
		return nil, err
	}
	names := make([]syntax.Ident, len(view.ViewColumns))
	for i, column := range view.ViewColumns {
		names[i] = syntax.Ident{Place: name.Place, Name: column}
	}
	return r, rename(r, names, viewHasErrors)
}

func (b *binder) tableFunction(call *syntax.Call, outer *scope) (*relation, error) {
	if t, ok := listType(dotted(call.Name)); ok {
		return b.list(call, t, outer)
	}
	args, err := b.arguments(call.Args)
	if err != nil {
		return nil, err
	}
	table, err := b.env.Catalog.TableFunction(b.ctx, dotted(call.Name), args)
	if err != nil {
		return nil, err
	}
	return scan(table), nil
}

func (b *binder) sample(r *relation, sample *syntax.Sample) error {
	if sample == nil {
		return nil
	}
	node, ok := r.node.(*plan.Scan)
	if !ok {
		return sqlerr.At(sample.Percent.Span(), sampleNotAllowed, "SAMPLE applies only to a table").
			WithHint("To sample other rows, write WHERE DBMS_RANDOM.VALUE < 0.1.")
	}
	percent, err := b.valueAs(sample.Percent, types.Of(types.BinaryDouble))
	if err != nil {
		return err
	}
	if inRange := percent.Float >= 0.000001 && percent.Float < 100; !inRange {
		return sqlerr.At(sample.Percent.Span(), badSamplePercent, "SAMPLE percentage must be in the range [0.000001,100)")
	}
	node.Sample = &plan.Sample{Share: percent.Float / 100, Seed: rand.Uint64()}
	if sample.Seed != nil {
		seed, err := b.rowCount(sample.Seed, 0)
		node.Sample.Seed = uint64(seed)
		return err
	}
	return nil
}
