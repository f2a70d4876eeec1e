package objstore

import (
	"context"
	"errors"
	"html"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (s *bucketStore) List(ctx context.Context, what Listing) iter.Seq2[Page, error] {
	return func(yield func(Page, error) bool) {
		if s.bucket == "" {
			yield(Page{}, notFound(s.URI(strings.TrimSuffix(what.Prefix, "/")))) // A bare URL has nothing below it.
			return
		}
		query := url.Values{"list-type": {"2"}, "encoding-type": {"url"}, "prefix": {what.Prefix}}
		if what.Shallow {
			query.Set("delimiter", "/")
		}
		if what.StartAfter != "" {
			query.Set("start-after", what.StartAfter)
		}
		if what.FirstPage > 0 {
			query.Set("max-keys", strconv.Itoa(what.FirstPage))
		}
		for {
			_, reply, err := s.call(ctx, request{method: http.MethodGet, query: query}, what.Prefix)
			if err != nil {
				yield(Page{}, err)
				return
			}
			page, token, err := parseListing(reply)
			if err == nil && token != "" && token == query.Get("continuation-token") {
				err = errors.New("it repeats a page")
			}
			if err != nil {
				yield(Page{}, sqlerr.New(badResponse, "cannot list %s: %w", s.URI(what.Prefix), err).
					WithHint("Check that the address is that of an S3 service, and not of its web console."))
				return
			}
			if !yield(page, nil) || token == "" {
				return
			}
			query.Del("max-keys")
			query.Set("continuation-token", token)
		}
	}
}

// parseListing reads a ListObjectsV2 reply, and returns the token of the next page, if any.
// It picks out elements by name, since encoding/xml would take longer than the request.
func parseListing(reply string) (page Page, token string, err error) {
	if !strings.Contains(reply, "</ListBucketResult>") {
		return page, "", errors.New("the reply is not a listing")
	}
	decode := func(key string) (string, error) { return key, nil }
	if elementText(reply, "EncodingType") == "url" {
		decode = url.QueryUnescape
	}
	page.Objects = make([]Object, 0, strings.Count(reply, "<Contents>"))
	for entry, rest, ok := element(reply, "Contents"); ok; entry, rest, ok = element(rest, "Contents") {
		// The strings are copied so that a kept Object does not hold on to the whole reply.
		key, keyErr := decode(elementText(entry, "Key"))
		size, sizeErr := strconv.ParseInt(elementText(entry, "Size"), 10, 64)
		if keyErr != nil || sizeErr != nil || key == "" || size < 0 {
			return page, "", errors.New("an entry has no valid key or size")
		}
		modified, _ := time.Parse(time.RFC3339, elementText(entry, "LastModified")) // Only ever shown.
		version := versionOf(elementText(entry, "ETag"), modified, size)
		page.Objects = append(page.Objects, Object{strings.Clone(key), size, version, modified})
	}
	for entry, rest, ok := element(reply, "CommonPrefixes"); ok; entry, rest, ok = element(rest, "CommonPrefixes") {
		folder, err := decode(elementText(entry, "Prefix"))
		if err != nil {
			return page, "", errors.New("a folder has no valid name")
		}
		page.Folders = append(page.Folders, strings.Clone(folder))
	}
	// Not every store sorts by bytes.
	slices.SortFunc(page.Objects, func(a, b Object) int { return strings.Compare(a.Key, b.Key) })
	slices.Sort(page.Folders)
	if elementText(reply, "IsTruncated") != "true" {
		return page, "", nil
	}
	if token = elementText(reply, "NextContinuationToken"); token == "" {
		return page, "", errors.New("the listing is cut short, with no token to go on from")
	}
	return page, token, nil
}

// versionOf quotes an ETag, as listings and headers do not agree on that. A web server that
// gives no strong ETag gets a version from the time and size, which is not in quotes.
func versionOf(etag string, modified time.Time, size int64) string {
	if etag == "" || strings.HasPrefix(etag, "W/") {
		return strconv.FormatInt(modified.Unix(), 36) + "-" + strconv.FormatInt(size, 36)
	}
	return `"` + strings.Trim(etag, `"`) + `"`
}

// element returns the content of the first XML element with the name, and what follows it.
func element(xml, name string) (content, rest string, ok bool) {
	if _, rest, ok = strings.Cut(xml, "<"+name+">"); !ok {
		return "", "", false
	}
	return strings.Cut(rest, "</"+name+">")
}

func elementText(xml, name string) string {
	content, _, ok := element(xml, name)
	if !ok {
		return ""
	}
	return html.UnescapeString(content)
}
