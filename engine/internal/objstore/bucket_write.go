package objstore

import (
	"context"
	"crypto/rand"
	"encoding/xml"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	firstPartBytes = 8 << 20
	partsPerSize   = 1000 // Parts then double, so that S3's 10,000 of them hold its largest object.
	partsInFlight  = 3
	abortTimeout   = 2 * time.Second
	writeIDHeader  = "X-Amz-Meta-Lakebook-Write"
)

// upload sends a small object in one PUT, and a large one in parts while it is still being written.
type upload struct {
	ctx       context.Context
	store     *bucketStore
	key       string
	overwrite bool
	writeID   string // Stored with the object, so that we know it for ours.
	pending   []byte
	uploadID  string
	parts     []*part
	senders   *errgroup.Group
	sending   context.Context // Ends when a part fails.
	cancel    context.CancelFunc
	ended     bool
}

type part struct {
	PartNumber int
	ETag       string
}

func (s *bucketStore) Create(ctx context.Context, key string, overwrite bool) (Writer, error) {
	if s.bucket == "" {
		return nil, sqlerr.New(sqlerr.BadURI, "cannot write to %s, which is not in a bucket", s.URI(key)).WithHint(uriForms)
	}
	// Commit is conditional too, but this fails sooner, and not every store honours conditions.
	if !overwrite {
		_, err := s.Stat(ctx, key)
		if err == nil {
			return nil, exists(s.URI(key))
		}
		if r := refusalIn(err); r.code == "NoSuchBucket" || r.status != http.StatusNotFound && r.code != "AccessDenied" {
			return nil, err
		}
	}
	u := &upload{store: s, key: key, overwrite: overwrite, writeID: rand.Text()}
	u.ctx, u.cancel = context.WithCancel(ctx)
	u.senders, u.sending = errgroup.WithContext(u.ctx)
	u.senders.SetLimit(partsInFlight)
	return u, nil
}

func (u *upload) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		size := firstPartBytes << (len(u.parts) / partsPerSize)
		if u.pending == nil && len(u.parts) > 0 {
			u.pending = make([]byte, 0, size)
		}
		n := min(len(rest), size-len(u.pending))
		u.pending, rest = append(u.pending, rest[:n]...), rest[n:]
		if len(u.pending) == size {
			if err := u.sendPart(); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

func (u *upload) sendPart() error {
	if u.sending.Err() != nil {
		return context.Cause(u.sending)
	}
	if u.uploadID == "" {
		_, reply, err := u.store.call(u.ctx, request{method: http.MethodPost, key: u.key,
			query: url.Values{"uploads": {""}}, header: http.Header{writeIDHeader: {u.writeID}}}, u.key)
		if err != nil {
			return err
		}
		if u.uploadID = elementText(reply, "UploadId"); u.uploadID == "" {
			return sqlerr.New(badResponse, "the store did not start the upload of %s", u.store.URI(u.key))
		}
	}
	next := &part{PartNumber: len(u.parts) + 1}
	r := request{method: http.MethodPut, key: u.key, body: u.pending,
		query: url.Values{"uploadId": {u.uploadID}, "partNumber": {strconv.Itoa(next.PartNumber)}}}
	u.parts, u.pending = append(u.parts, next), nil
	u.senders.Go(func() error {
		header, _, err := u.store.call(u.sending, r, u.key)
		next.ETag = header.Get("Etag")
		return err
	})
	return nil
}

func (u *upload) Stage() error {
	if len(u.pending) > 0 || len(u.parts) == 0 {
		if err := u.sendPart(); err != nil {
			return err
		}
	}
	return u.senders.Wait()
}

func (u *upload) Commit() error {
	r := request{method: http.MethodPut, key: u.key, body: u.pending, header: http.Header{writeIDHeader: {u.writeID}}}
	if u.uploadID != "" {
		if err := u.Stage(); err != nil {
			return err
		}
		manifest, err := xml.Marshal(struct {
			XMLName xml.Name `xml:"CompleteMultipartUpload"`
			Part    []*part
		}{Part: u.parts})
		if err != nil {
			return err
		}
		r = request{method: http.MethodPost, key: u.key, body: manifest, header: http.Header{}, query: url.Values{"uploadId": {u.uploadID}}}
	}
	if !u.overwrite {
		r.header.Set("If-None-Match", "*")
	}
	_, _, err := u.store.call(u.ctx, r, u.key)
	refused := refusalIn(err)
	taken := refused.status == http.StatusPreconditionFailed
	switch {
	case err == nil, (taken || refused.code == "NoSuchUpload") && u.landed():
		u.ended = true
		u.cancel()
		return nil
	case taken:
		return exists(u.store.URI(u.key))
	}
	return err
}

// landed reports whether an attempt whose reply was lost did store the object.
func (u *upload) landed() bool {
	_, header, err := u.store.probe(u.ctx, u.key)
	return err == nil && header.Get(writeIDHeader) == u.writeID
}

func (u *upload) Abort() {
	if u.ended {
		return
	}
	u.ended, u.pending = true, nil
	u.cancel()
	_ = u.senders.Wait()
	if u.uploadID != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), abortTimeout)
		defer cancel()
		// If this fails too, the parts stay out of sight until the bucket's lifecycle rule removes them.
		_, _, _ = u.store.call(ctx, request{method: http.MethodDelete, key: u.key, query: url.Values{"uploadId": {u.uploadID}}}, u.key)
	}
}
