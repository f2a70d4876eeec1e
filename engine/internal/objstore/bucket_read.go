package objstore

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (s *bucketStore) Stat(ctx context.Context, key string) (Object, error) {
	object, _, err := s.probe(ctx, key)
	return object, err
}

// probe asks for an object's first byte. Unlike HEAD, that works on a presigned URL, and a
// refusal comes with its cause.
func (s *bucketStore) probe(ctx context.Context, key string) (Object, http.Header, error) {
	r := request{method: http.MethodGet, key: key, header: http.Header{"Range": {"bytes=0-0"}}}
	for tries := s.attempts(key); ; {
		response, err := s.send(ctx, r, tries.deadlines())
		if refusalIn(err).status == http.StatusRequestedRangeNotSatisfiable && r.header != nil {
			r.header = nil // The object is empty.
			continue
		}
		if err == nil {
			_, _ = io.CopyN(io.Discard, response.Body, 2) // Reading to the end keeps the connection.
			_ = response.Body.Close()
			object, _, err := s.describe(response, key)
			return object, response.Header, err
		}
		if err := tries.retry(ctx, err); err != nil {
			return Object{}, nil, err
		}
	}
}

// describe returns the object that a reply to GET is part of, and where in it the body starts.
func (s *bucketStore) describe(response *http.Response, key string) (object Object, start int64, err error) {
	object = Object{Key: key, Size: response.ContentLength}
	if response.StatusCode == http.StatusPartialContent {
		span, total, _ := strings.Cut(strings.TrimPrefix(response.Header.Get("Content-Range"), "bytes "), "/")
		first, _, _ := strings.Cut(span, "-")
		if start, err = strconv.ParseInt(first, 10, 64); err == nil {
			object.Size, err = strconv.ParseInt(total, 10, 64)
		}
	}
	if err != nil || object.Size < 0 || start < 0 {
		return object, 0, sqlerr.New(badResponse, "the server does not say how long %s is", s.URI(key)).
			WithHint("Download the file, and read the copy.")
	}
	object.Modified, _ = http.ParseTime(response.Header.Get("Last-Modified"))
	object.Version = versionOf(response.Header.Get("Etag"), object.Modified, object.Size)
	return object, start, nil
}

func (s *bucketStore) ReadAt(ctx context.Context, object Object, buf []byte, offset int64) error {
	if err := checkRange(s, object, offset, int64(len(buf))); err != nil {
		return err
	}
	r := rangeReader{ctx: ctx, store: s, object: object, offset: offset, end: offset + int64(len(buf))}
	defer r.hangUp()
	_, err := io.ReadFull(&r, buf)
	return err
}

func (s *bucketStore) Open(ctx context.Context, object Object, offset int64) (io.ReadCloser, error) {
	if err := checkRange(s, object, offset, 0); err != nil {
		return nil, err
	}
	return &rangeReader{ctx: ctx, store: s, object: object, offset: offset, end: object.Size}, nil
}

// rangeReader streams a range of one version of an object. When a body is cut or stalls,
// it asks for the rest.
type rangeReader struct {
	ctx         context.Context
	store       *bucketStore
	object      Object
	offset, end int64
	body        io.ReadCloser
}

func (r *rangeReader) Read(p []byte) (int, error) {
	if r.offset == r.end {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), r.end-r.offset)]
	for tries := r.store.attempts(r.object.Key); ; {
		var n int
		err := r.connect(&tries)
		if err == nil {
			n, err = r.body.Read(p)
		}
		r.offset += int64(n)
		meterOf(r.ctx).add(0, n)
		if err != nil {
			r.hangUp()
		}
		if n > 0 || err == nil {
			return n, nil
		}
		if err == io.EOF {
			err = io.ErrUnexpectedEOF
		}
		if err := tries.retry(r.ctx, err); err != nil {
			return 0, err
		}
	}
}

func (r *rangeReader) connect(tries *attempts) error {
	if r.body != nil {
		return nil
	}
	key := r.object.Key
	header := http.Header{"Range": {"bytes=" + strconv.FormatInt(r.offset, 10) + "-" + strconv.FormatInt(r.end-1, 10)}}
	if strings.HasPrefix(r.object.Version, `"`) {
		header["If-Match"] = []string{r.object.Version}
	}
	response, err := r.store.send(r.ctx, request{method: http.MethodGet, key: key, header: header}, tries.deadlines())
	switch refusalIn(err).status {
	case http.StatusPreconditionFailed, http.StatusRequestedRangeNotSatisfiable:
		return changed(r.store.URI(key))
	case http.StatusNotFound:
		if r.object.Version != "" {
			return changed(r.store.URI(key))
		}
	}
	if err != nil {
		return err
	}
	r.body = response.Body
	// Some stores ignore If-Match, and some web servers ignore Range.
	served, start, err := r.store.describe(response, key)
	switch {
	case err != nil:
		return err
	case served.Size != r.object.Size || r.object.Version != "" && served.Version != r.object.Version:
		return changed(r.store.URI(key))
	case start > r.offset:
		return sqlerr.New(badResponse, "the server sent the wrong part of %s", r.store.URI(key))
	}
	_, err = io.CopyN(io.Discard, r.body, r.offset-start)
	return err
}

func (r *rangeReader) hangUp() {
	if r.body != nil {
		_ = r.body.Close()
		r.body = nil
	}
}

func (r *rangeReader) Close() error {
	r.hangUp()
	return nil
}
