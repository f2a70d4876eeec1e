package lake

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// folders is the inventory of a table whose files are whatever its URIs match.
type folders struct {
	places []place
	paths  *pathReader     // Nil if no column comes from paths.
	known  map[string]bool // If not nil, the only partitions that count.

	head       []File // The first few, if they were asked for before the rest.
	everything []File
	isListed   bool
	listings   sync.Map // Of listingKey to objstore.Page: no prefix is listed twice.
}

type listingKey struct {
	place   *place
	prefix  string
	shallow bool
}

func (f *folders) Files(ctx context.Context, filter source.Filter) (listing Listing, err error) {
	if f.isListed || !f.prunesListing(filter) {
		listing.Files, err = f.all(ctx)
		return listing, err
	}
	for i := range f.places {
		if err := f.descend(ctx, &f.places[i], filter, &listing); err != nil {
			return Listing{}, err
		}
	}
	listing.Files = f.withoutRepeats(listing.Files)
	return listing, nil
}

func (f *folders) prunesListing(filter source.Filter) bool {
	return f.paths != nil && f.paths.Strict && f.paths.depthOf(filter) > 0
}

func (f *folders) all(ctx context.Context) ([]File, error) {
	if f.isListed {
		return f.everything, nil
	}
	found := make([][]File, len(f.places))
	err := inParallel(ctx, len(f.places), func(ctx context.Context, i int) error {
		objects, err := f.places[i].objects(ctx)
		if err == nil {
			found[i], err = f.appendFiles(nil, &f.places[i], objects)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return f.complete(found), nil
}

// complete takes all the files of each place.
func (f *folders) complete(found [][]File) []File {
	if n := len(f.head); n > 0 { // The statement has seen these already, and may have read them.
		found[0] = slices.DeleteFunc(found[0], func(file File) bool { return file.Key <= f.head[n-1].Key })
		found[0] = slices.Concat(f.head, found[0])
	}
	f.everything, f.isListed = f.withoutRepeats(append(found[0], slices.Concat(found[1:]...)...)), true
	return f.everything
}

// withoutRepeats keeps one of a file that several URIs match.
func (f *folders) withoutRepeats(files []File) []File {
	if len(f.places) == 1 {
		return files
	}
	seen := make(map[[2]string]bool, len(files))
	return slices.DeleteFunc(files, func(file File) bool {
		name := [2]string{file.Store.ID(), file.Key}
		defer func() { seen[name] = true }()
		return seen[name]
	})
}

func (f *folders) appendFiles(files []File, p *place, objects []objstore.Object) (_ []File, err error) {
	files = slices.Grow(files, len(objects))
	file, folder := File{Store: p.Store}, "?"
	for _, object := range objects {
		if file.Object, file.isProbed = object, object.Key == p.Key && !p.HasWildcard(); f.paths != nil {
			if in := f.paths.folderOf(p, object.Key); in != folder {
				folder = in
				if file.Partition, file.Constants, err = f.paths.read(&file, folder); err != nil {
					return nil, err
				}
			}
		}
		if f.known == nil || f.known[file.Partition] {
			files = append(files, file)
		}
	}
	return files, nil
}

// branch is a folder that the filter has not ruled out, with the values that lead to it.
type branch struct {
	prefix string
	values map[int]types.Value
}

// descend lists a table with a strict order one level of folders at a time, for as long as the
// filter can rule some out, and then lists what is below those that are left.
func (f *folders) descend(ctx context.Context, p *place, filter source.Filter, listing *Listing) error {
	branches := []branch{{prefix: p.Root()}}
	for level := range f.paths.depthOf(filter) {
		if len(branches) > requestsInFlight { // Listing all that is below them is now cheaper.
			break
		}
		children := make([][]branch, len(branches))
		others := make([]int, len(branches))
		err := inParallel(ctx, len(branches), func(ctx context.Context, i int) (err error) {
			children[i], others[i], err = f.children(ctx, p, branches[i], level, filter)
			return err
		})
		if err != nil {
			return err
		}
		branches = slices.Concat(children...)
		for _, count := range others {
			listing.OtherFiles, listing.OtherPartitions = listing.OtherFiles+count, listing.OtherPartitions+count
		}
	}
	pages := make([]objstore.Page, len(branches))
	err := inParallel(ctx, len(branches), func(ctx context.Context, i int) (err error) {
		pages[i], err = f.once(listingKey{p, branches[i].prefix, false}, func() (page objstore.Page, err error) {
			page.Objects, err = p.objectsBelow(ctx, branches[i].prefix)
			return page, err
		})
		return err
	})
	for i := 0; i < len(pages) && err == nil; i++ {
		listing.Files, err = f.appendFiles(listing.Files, p, pages[i].Objects)
	}
	return err
}

func (f *folders) once(key listingKey, list func() (objstore.Page, error)) (objstore.Page, error) {
	if page, ok := f.listings.Load(key); ok {
		return page.(objstore.Page), nil
	}
	page, err := list()
	if err == nil {
		f.listings.Store(key, page)
	}
	return page, err
}

// children returns the folders in a branch that the filter allows, and how many it does not.
func (f *folders) children(ctx context.Context, p *place, parent branch, level int, filter source.Filter) (kept []branch, others int, err error) {
	column := f.paths.positions[level]
	page, err := f.shallow(ctx, p, parent.prefix, spellings(filter, column))
	if err != nil {
		return nil, 0, err
	}
	if stray := p.appendSelected(nil, page.Objects); len(stray) > 0 {
		return nil, 0, f.paths.outOfOrder(p.Store.URI(stray[0].Key))
	}
	for _, folder := range page.Folders {
		name := folder[len(parent.prefix) : len(folder)-1]
		if objstore.Hidden(name) {
			continue
		}
		key, text, ok := cutKey(name)
		if !ok || !strings.EqualFold(key, f.paths.Columns[level].Name) {
			if p.Key != p.Root()+"*" && p.HasWildcard() && !strings.HasPrefix(folder, p.Prefix()) {
				continue // The table has no file there.
			}
			return nil, 0, f.paths.outOfOrder(p.Store.URI(folder))
		}
		child := branch{folder, map[int]types.Value{}}
		maps.Copy(child.values, parent.values)
		if child.values[column], err = f.paths.value(column, text, p.Store.URI(folder)); err != nil {
			return nil, 0, err
		}
		if excludes(filter, among(child.values)) {
			others++
		} else {
			kept = append(kept, child)
		}
	}
	return kept, others, nil
}

// shallow lists what is directly in a folder. If that takes many pages, and the wanted values
// have known starts, it lists only the folders that start so.
func (f *folders) shallow(ctx context.Context, p *place, folder string, starts []string) (objstore.Page, error) {
	list := func(prefix string, firstPageOnly bool) (all objstore.Page, err error) {
		for page, err := range p.Store.List(ctx, objstore.Listing{Prefix: prefix, Shallow: true}) {
			all.Objects, all.Folders = append(all.Objects, page.Objects...), append(all.Folders, page.Folders...)
			if err != nil || firstPageOnly && len(all.Folders) >= fullPage {
				return all, err
			}
		}
		return all, nil
	}
	return f.once(listingKey{p, folder + "/" + strings.Join(starts, "/"), true}, func() (objstore.Page, error) {
		page, err := list(folder, starts != nil)
		if err != nil || starts == nil || len(page.Folders) < fullPage {
			return page, err
		}
		key, _, _ := strings.Cut(page.Folders[fullPage/2][len(folder):], "=")
		for _, start := range starts {
			more, err := list(folder+key+"="+start, false)
			if err != nil {
				return page, err
			}
			page.Folders = append(page.Folders, more.Folders...)
		}
		slices.Sort(page.Folders)
		page.Folders = slices.Compact(page.Folders)
		return page, nil
	})
}

// spellings returns texts with which the folders of all of a column's wanted values start, or nil.
func spellings(filter source.Filter, column int) (starts []string) {
	const mostValues = 8
	const unescaped = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	for _, domain := range filter.Domains {
		if domain.Column != column || len(domain.Values) == 0 || len(domain.Values) > mostValues {
			continue
		}
		for _, value := range domain.Values {
			plain := value.Text[:len(value.Text)-len(strings.TrimLeft(value.Text, unescaped))]
			switch n, isWhole := value.Exact.Int64(0); {
			case plain != "":
				starts = append(starts, plain)
			case value.Kind == types.Number && isWhole && n >= 0:
				starts = append(starts, value.Exact.String(), "0") // It may be padded with zeros.
			default:
				return nil
			}
		}
		slices.Sort(starts)
		return slices.Compact(starts)
	}
	return nil
}
