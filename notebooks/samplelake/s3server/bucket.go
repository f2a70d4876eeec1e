package s3server

import (
	"bytes"
	"crypto/md5"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

type object struct {
	content  io.ReaderAt
	size     int64
	held     int64 // How much of it is in memory.
	etag     string
	modified time.Time
	header   http.Header
}

type bucket struct {
	name    string
	objects map[string]*object
	keys    []string // Sorted, or nil after a change.
}

// ETag returns the tag that S3 gives an object written in one piece.
func ETag(data []byte) string { return fmt.Sprintf(`"%x"`, md5.Sum(data)) }

func newObject(data []byte, header http.Header) *object {
	size := int64(len(data))
	return &object{bytes.NewReader(data), size, size, ETag(data), time.Now().Truncate(time.Second), header}
}

// CreateBucket makes a bucket, if it is not there.
func (s *Server) CreateBucket(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bucket(name)
}

// Put stores an object, making its bucket if need be.
func (s *Server) Put(bucket, key string, data []byte) {
	s.set(bucket, key, newObject(data, nil))
}

// Mount is Put for content that stays where it is.
func (s *Server) Mount(bucket, key string, content *io.SectionReader, etag string, modified time.Time) {
	s.set(bucket, key, &object{content: content, size: content.Size(), etag: etag, modified: modified})
}

// Delete removes an object.
func (s *Server) Delete(bucket, key string) { s.set(bucket, key, nil) }

// Keys returns the names of a bucket's objects, in order.
func (s *Server) Keys(bucket string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bucket(bucket).sortedKeys())
}

// Uploads returns how many multipart uploads are neither completed nor aborted.
func (s *Server) Uploads() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.uploads)
}

func (s *Server) set(bucket, key string, o *object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replace(s.bucket(bucket), key, o)
}

// bucket and replace need s.mu.
func (s *Server) bucket(name string) *bucket {
	if s.buckets[name] == nil {
		s.buckets[name] = &bucket{name: name, objects: map[string]*object{}}
	}
	return s.buckets[name]
}

func (s *Server) replace(b *bucket, key string, o *object) {
	if old := b.objects[key]; old != nil {
		s.held -= old.held
		delete(b.objects, key)
	}
	if b.keys = nil; o != nil {
		s.held += o.held
		b.objects[key] = o
	}
}

func (b *bucket) sortedKeys() []string {
	if b.keys == nil {
		b.keys = slices.Sorted(maps.Keys(b.objects))
	}
	return b.keys
}

type listing struct {
	XMLName               xml.Name `xml:"http://s3.amazonaws.com/doc/2006-03-01/ ListBucketResult"`
	Name, Prefix          string
	KeyCount, MaxKeys     int
	EncodingType          string `xml:",omitempty"`
	IsTruncated           bool
	NextContinuationToken string `xml:",omitempty"`
	Contents              []listedObject
	CommonPrefixes        []struct{ Prefix string }
}

type listedObject struct {
	Key, LastModified, ETag string
	Size                    int64
}

// tokenMark encodes as "+/+/", so that every token needs escaping, as S3's may.
const tokenMark = "\xfb\xff\xbf"

func (s *Server) list(w http.ResponseWriter, b *bucket, query url.Values) *refusal {
	prefix, delimiter := query.Get("prefix"), query.Get("delimiter")
	from := max(prefix, query.Get("start-after")+"\x00")
	if token := query.Get("continuation-token"); token != "" {
		marked, err := base64.StdEncoding.DecodeString(token)
		var ok bool
		if from, ok = strings.CutPrefix(string(marked), tokenMark); err != nil || !ok {
			return &refusal{http.StatusBadRequest, "InvalidArgument"}
		}
	}
	page := listing{Name: b.name, MaxKeys: s.options.PageSize, EncodingType: query.Get("encoding-type")}
	if most, err := strconv.Atoi(query.Get("max-keys")); err == nil {
		page.MaxKeys = min(page.MaxKeys, most)
	}
	encode := func(key string) string {
		if page.EncodingType == "url" {
			return strings.ReplaceAll(url.QueryEscape(key), "%2F", "/")
		}
		return key
	}
	page.Prefix = encode(prefix)

	s.mu.Lock()
	s.counts.Lists++
	keys := b.sortedKeys()
	for i, _ := slices.BinarySearch(keys, from); i < len(keys) && strings.HasPrefix(keys[i], prefix); page.KeyCount++ {
		key := keys[i]
		if page.KeyCount >= page.MaxKeys {
			page.IsTruncated, page.NextContinuationToken = true, base64.StdEncoding.EncodeToString([]byte(tokenMark+key))
			break
		}
		if name, _, deeper := strings.Cut(key[len(prefix):], delimiter); deeper && delimiter != "" {
			folder := prefix + name + delimiter
			page.CommonPrefixes = append(page.CommonPrefixes, struct{ Prefix string }{encode(folder)})
			i, _ = slices.BinarySearch(keys, folder+"\xff")
			continue
		}
		o := b.objects[key]
		page.Contents = append(page.Contents, listedObject{encode(key), o.modified.UTC().Format("2006-01-02T15:04:05.000Z"), o.etag, o.size})
		i++
	}
	s.mu.Unlock()
	reply(w, page)
	return nil
}
