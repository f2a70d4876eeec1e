package lake

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	fullPage      = 1000 // A page of a listing that is this long is probably not the last.
	listingShards = 16
)

// place is one of a table's URIs.
type place struct {
	objstore.Location
	pattern *regexp.Regexp // With the option regexuri, what keys must match as well.
}

func locate(client *objstore.Client, uris string, options format.Options, credential objstore.Credential) ([]place, error) {
	isRegexp, err := options.Bool("regexuri")
	if err != nil {
		return nil, err
	}
	locations, err := client.LocateAll(uris, credential)
	places := make([]place, len(locations))
	for i, location := range locations {
		if places[i].Location = location; !isRegexp {
			continue
		}
		literal := location.Key
		if special := strings.IndexAny(literal, `*?+[({|\^$`); special >= 0 {
			literal = literal[:special]
		}
		root := literal[:strings.LastIndexByte(literal, '/')+1]
		places[i].Key = root + "*"
		places[i].pattern, err = regexp.Compile("^" + regexp.QuoteMeta(root) + "(?:" + location.Key[len(root):] + ")$")
		if err != nil {
			return nil, sqlerr.New(sqlerr.BadURI, "%s is not a regular expression: %w", location, err)
		}
	}
	return places, err
}

// isNamed reports whether some of the place's files are the one that its URI names outright.
func (p *place) isNamed(objects []objstore.Object) bool {
	return len(objects) == 1 && objects[0].Key == p.Key
}

func (p *place) selects(object objstore.Object) bool {
	return p.Selects(object) && (p.pattern == nil || p.pattern.MatchString(object.Key))
}

// folderOf returns the folders between the root and a file, each with a slash after it.
func (p *place) folderOf(key string) string {
	below, ok := strings.CutPrefix(key, p.Root())
	if !ok {
		return ""
	}
	return below[:strings.LastIndexByte(below, '/')+1]
}

// first returns some of the place's first files, from as short a listing as has any. If there are
// fewer than most, they may be all.
func (p *place) first(ctx context.Context, most int) ([]objstore.Object, error) {
	if object, ok, err := p.Named(ctx); ok || err != nil {
		return []objstore.Object{object}, err
	}
	for page, err := range p.Store.List(ctx, objstore.Listing{Prefix: p.ListPrefix(), FirstPage: most}) {
		if objects := p.appendSelected(nil, page.Objects); err != nil || len(objects) > 0 {
			return objects[:min(len(objects), most)], err
		}
	}
	return nil, nil
}

func (p *place) isEmpty() error {
	return sqlerr.New(sqlerr.ObjectNotFound, "no file matches %s", p.Location).
		WithHint("See what is there with %%ls. Empty files, and names that start with _ or a dot, are skipped.")
}

// objects returns all of the place's files, in key order.
func (p *place) objects(ctx context.Context) ([]objstore.Object, error) {
	if object, ok, err := p.Named(ctx); ok || err != nil {
		return []objstore.Object{object}, err
	}
	return p.objectsBelow(ctx, p.ListPrefix())
}

// objectsBelow lists a prefix. Pages come one after another, so a long remote listing is cut at
// folders into shards, which are listed together.
func (p *place) objectsBelow(ctx context.Context, prefix string) (objects []objstore.Object, err error) {
	mayShard := p.Store.Remote()
	for page, err := range p.Store.List(ctx, objstore.Listing{Prefix: prefix}) {
		if err != nil {
			return nil, err
		}
		if objects = p.appendSelected(objects, page.Objects); !mayShard || len(page.Objects) < fullPage {
			continue
		}
		cuts, err := p.cutsAfter(ctx, prefix, page.Objects[len(page.Objects)-1].Key)
		if err != nil {
			return nil, err
		}
		if mayShard = false; len(cuts) > 1 {
			rest, err := p.listShards(ctx, prefix, cuts)
			return append(objects, rest...), err
		}
	}
	return objects, nil
}

func (p *place) appendSelected(selected, objects []objstore.Object) []objstore.Object {
	selected = slices.Grow(selected, len(objects))
	for _, object := range objects {
		if p.selects(object) {
			selected = append(selected, object)
		}
	}
	return selected
}

// cutsAfter returns start, and then some of the folders that follow it, ascending.
func (p *place) cutsAfter(ctx context.Context, prefix, start string) ([]string, error) {
	const deepest = 3
	cuts, level := []string{start}, []string{prefix}
	for depth := 0; depth < deepest && len(level) > 0 && len(cuts) < listingShards/2; depth++ {
		children := make([][]string, len(level))
		err := inParallel(ctx, len(level), func(ctx context.Context, i int) error {
			for page, err := range p.Store.List(ctx, objstore.Listing{Prefix: level[i], Shallow: true}) {
				children[i] = page.Folders
				return err
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		level = slices.DeleteFunc(slices.Concat(children...), func(folder string) bool {
			return folder < start && !strings.HasPrefix(start, folder)
		})
		for _, folder := range level {
			if folder > start {
				cuts = append(cuts, folder)
			}
		}
	}
	slices.Sort(cuts)
	var spaced []string
	for run := range slices.Chunk(cuts, (len(cuts)+listingShards-1)/listingShards) {
		spaced = append(spaced, run[0])
	}
	return spaced, nil
}

// listShards lists the keys after each cut, up to the next.
func (p *place) listShards(ctx context.Context, prefix string, cuts []string) ([]objstore.Object, error) {
	shards := make([][]objstore.Object, len(cuts))
	err := inParallel(ctx, len(cuts), func(ctx context.Context, i int) error {
		// Some stores pass over a whole folder when told to start after it, so start just before.
		for page, err := range p.Store.List(ctx, objstore.Listing{Prefix: prefix, StartAfter: strings.TrimSuffix(cuts[i], "/")}) {
			if err != nil {
				return err
			}
			for _, object := range page.Objects {
				if i+1 < len(cuts) && object.Key > cuts[i+1] {
					return nil
				}
				if object.Key > cuts[i] && p.selects(object) {
					shards[i] = append(shards[i], object)
				}
			}
		}
		return nil
	})
	return slices.Concat(shards...), err
}
