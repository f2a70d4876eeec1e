package lake

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/objstore"
)

// The most listings that are remembered, and the most files in one.
const rememberedListings, rememberedFiles = 64, 10_000

// errOutdated says that a presumption was wrong.
var errOutdated = errors.New("the files are not those that were presumed")

// Presumption lets one attempt at a statement start on the files that its remote tables had last
// time, while they are listed afresh. That saves a round trip. Nothing that the attempt finds, rows
// or error, counts until Confirm has passed it. A nil Presumption presumes nothing.
type Presumption struct {
	ctx      context.Context // The statement's, which outlasts the attempt.
	abandon  context.CancelFunc
	checking sync.WaitGroup
	isWrong  atomic.Bool

	mu       sync.Mutex
	isClosed bool
	tables   []*Table
}

// Presume returns a presumption, and the context for the attempt, which ends once it proves wrong.
// Its maker must call End.
func Presume(ctx context.Context) (*Presumption, context.Context) {
	attempt, abandon := context.WithCancel(ctx)
	return &Presumption{ctx: ctx, abandon: abandon}, attempt
}

// Confirm waits for the listings, and fails unless they are as presumed. Nothing
// more is presumed after it.
func (p *Presumption) Confirm() error {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	p.isClosed = true
	p.mu.Unlock()
	if p.checking.Wait(); p.isWrong.Load() {
		return errOutdated
	}
	return nil
}

// End reports whether the attempt, which has stopped, counts. If it does not, the tables now have
// their fresh listings, for the statement to run again.
func (p *Presumption) End() (held bool) {
	defer p.abandon()
	if p.Confirm() == nil {
		return true
	}
	for _, t := range p.tables {
		t.listed = nil
		t.access.allowedIn.Clear()
		f := t.inventory.(*folders)
		f.head, f.everything, f.isListed = nil, nil, false
	}
	return false
}

// start runs a check, unless it is too late to presume.
func (p *Presumption) start(t *Table, holds func(context.Context) bool) bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isClosed {
		return false
	}
	p.tables = append(p.tables, t)
	p.checking.Go(func() {
		if !holds(p.ctx) {
			p.isWrong.Store(true)
			p.abandon()
		}
	})
	return true
}

// listingName tells apart the listings that are remembered.
type listingName struct {
	place, pattern string
	isHead         bool
}

func (p *place) listingName(isHead bool) listingName {
	name := listingName{place: p.Store.ID() + " " + p.Key, isHead: isHead}
	if p.pattern != nil {
		name.pattern = p.pattern.String()
	}
	return name
}

// objects returns a place's files, or their head. The caller holds t.mu.
func (t *Table) objects(ctx context.Context, p *place, isHead bool) (objects []objstore.Object, isPresumed bool, err error) {
	name := p.listingName(isHead)
	if fresh, ok := t.checked.Load(name); ok {
		return fresh.([]objstore.Object), false, nil
	}
	list := func(ctx context.Context) (objects []objstore.Object, err error) {
		if isHead {
			objects, err = p.first(ctx, headFiles)
		} else {
			objects, err = p.objects(ctx)
		}
		if err == nil {
			t.lake.remember(p, isHead, objects)
		}
		return objects, err
	}
	last := t.lake.recall(name)
	isPresumed = len(last) > 0 && t.Presumption.start(t, func(ctx context.Context) bool {
		// The cache is used meanwhile, so the right to read is presumed too. To find a named file is to read it.
		var fresh []objstore.Object
		var refusal error
		err := inParallel(ctx, 2-mem.Bit(p.isNamed(last)), func(ctx context.Context, i int) (err error) {
			if i == 0 {
				fresh, err = list(ctx)
			} else {
				refusal = t.ask(ctx, &File{Store: p.Store, Object: last[0]})
			}
			return err
		})
		if err == nil {
			t.checked.Store(name, fresh)
		}
		return err == nil && refusal == nil && slices.EqualFunc(fresh, last, objstore.Object.IsSame)
	})
	if isPresumed {
		t.access.allowedIn.Store(p.Store.ID(), true)
		return last, true, nil
	}
	defer t.askAhead(ctx)()
	objects, err = list(ctx)
	return objects, false, err
}

// remember keeps a remote listing for a later statement to presume. It need be no more than a guess.
func (l *Lake) remember(p *place, isHead bool, objects []objstore.Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.listings == nil || len(l.listings) >= rememberedListings {
		l.listings = map[listingName][]objstore.Object{}
	}
	if delete(l.listings, p.listingName(isHead)); p.Store.Remote() && len(objects) <= rememberedFiles {
		l.listings[p.listingName(isHead)] = objects
	}
}

func (l *Lake) recall(name listingName) []objstore.Object {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.listings[name]
}
