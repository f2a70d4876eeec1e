package objstore

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/smithy-go/encoding/httpbinding"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const maxReplyBytes = 32 << 20 // Of a listing's page or other XML.

// bucketStore speaks S3's REST protocol. The AWS SDK finds the keys and signs; the requests
// themselves go straight to net/http, because a scan makes thousands of them.
type bucketStore struct {
	address
	client     *Client
	pool       *http.Client
	base       url.URL // Where requests go, before the bucket is added.
	id         string
	region     string // Until the server names another.
	credential Credential
	signature  string // A presigned URL's query, which is a secret.
}

func (s *bucketStore) ID() string   { return s.id }
func (s *bucketStore) Remote() bool { return true }

// BucketOf returns the name of a store's bucket, or "" if it is no bucket that can be listed.
func BucketOf(store Store) string {
	if s, ok := store.(*bucketStore); ok && s.signature == "" {
		return s.bucket
	}
	return ""
}

func (s *bucketStore) URI(key string) string {
	if strings.HasPrefix(s.shown, "http") {
		key = strings.ReplaceAll(key, "%", "%25")
	}
	return s.shown + key
}

func (s *bucketStore) Resolve(uri string) (Store, string, error) {
	scheme, rest, _ := strings.Cut(uri, "://")
	name, key, _ := strings.Cut(rest, "/")
	switch {
	case !isS3Scheme(scheme) || name == "":
		// A remote file may not send us, and our keys, to another host or to local files.
		if key, ok := strings.CutPrefix(uri, s.shown); ok {
			return s, key, nil
		}
		return nil, "", sqlerr.New(sqlerr.BadURI, "a file in %s refers to %s, which is outside that store", s.shown, Redact(uri))
	case name == s.bucket:
		return s, key, nil
	case plainName(strings.NewReplacer(".", "", "_", "").Replace(name)) == "":
		return nil, "", sqlerr.New(sqlerr.BadURI, "a file in %s refers to %s, which has no valid bucket", s.shown, Redact(uri))
	}
	sibling := *s
	sibling.bucket, sibling.shown, sibling.id = name, "s3://"+name+"/", s.base.String()+"/"+name
	sibling.virtual = s.virtual && !strings.Contains(name, ".")
	return &sibling, key, nil
}

// request is one call of the protocol.
type request struct {
	method string
	key    string
	query  url.Values
	header http.Header
	body   []byte
}

// send makes one attempt. A reply that is not a success comes back as a *refusal.
func (s *bucketStore) send(ctx context.Context, r request, limits deadlines) (*http.Response, error) {
	keys, err := s.client.keys(ctx, s.credential)
	if err != nil {
		return nil, err
	}
	region := s.region
	if learned, ok := s.client.regions.Load(s.id); ok {
		region = learned.(string)
	}
	if r.method != http.MethodGet {
		// An upload is silent until it ends, and its line may be slow.
		limits.body = s.client.patience
		limits.reply = limits.body + limits.body*time.Duration(len(r.body)>>20)/4
	}
	ctx, watched := watch(ctx, limits)
	call := s.httpRequest(r, region).WithContext(ctx)
	if keys.HasKeys() {
		digest := sha256.Sum256(r.body)
		payload := hex.EncodeToString(digest[:])
		call.Header.Set("X-Amz-Content-Sha256", payload)
		// A Signer caches by access key alone, so a shared one would outlive a change of secret.
		signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true })
		err = signer.SignHTTP(ctx, keys, call, payload, "s3", region, time.Now())
	}
	var response *http.Response
	if err == nil {
		meterOf(ctx).add(1, 0)
		response, err = s.pool.Do(call)
	}
	if err != nil {
		_ = watched.Close()
		return nil, err
	}
	watched.timer.Stop()
	watched.body, response.Body = response.Body, watched
	if response.StatusCode < 300 {
		return response, nil
	}
	refused := readRefusal(response)
	_ = watched.Close()
	if refused.region == region || refused.status > http.StatusBadRequest {
		refused.region = "" // The region is not what is wrong.
	} else if refused.region != "" {
		s.client.regions.Store(s.id, refused.region)
	}
	return nil, refused
}

func (s *bucketStore) httpRequest(r request, region string) *http.Request {
	target := s.base
	if region != s.region && isAWS(target.Host) {
		target.Host = awsHost(region)
	}
	if s.virtual {
		target.Host = s.bucket + "." + target.Host
	} else if s.bucket != "" {
		target.Path += "/" + s.bucket
	}
	target.Path += "/" + r.key
	target.RawPath = httpbinding.EscapePath(target.Path, false)
	target.RawQuery = s.signature + strings.ReplaceAll(r.query.Encode(), "+", "%20")
	call := &http.Request{Method: r.method, URL: &target, Header: make(http.Header, len(r.header)+4)}
	for name, values := range r.header {
		call.Header[name] = values
	}
	call.Header.Set("User-Agent", "lakebook")
	if len(r.body) > 0 {
		call.ContentLength = int64(len(r.body))
		call.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(r.body)), nil }
		call.Body, _ = call.GetBody()
	}
	return call
}

// call makes a request whose reply is small, until it succeeds or is hopeless. Errors name subject.
func (s *bucketStore) call(ctx context.Context, r request, subject string) (http.Header, string, error) {
	for tries := s.attempts(subject); ; {
		response, err := s.send(ctx, r, tries.deadlines())
		if err == nil {
			var reply string
			if reply, err = s.readReply(response, subject); err == nil {
				return response.Header, reply, nil
			}
		}
		if err := tries.retry(ctx, err); err != nil {
			return nil, "", err
		}
	}
}

func (s *bucketStore) readReply(response *http.Response, subject string) (string, error) {
	defer func() { _ = response.Body.Close() }()
	var reply strings.Builder
	reply.Grow(int(min(max(response.ContentLength, 0), 1<<20)))
	if _, err := io.Copy(&reply, io.LimitReader(response.Body, maxReplyBytes+1)); err != nil {
		return "", err
	}
	if reply.Len() > maxReplyBytes {
		return "", sqlerr.New(badResponse, "the store's reply about %s is over %d bytes long", s.URI(subject), maxReplyBytes)
	}
	// S3 can fail a slow call after it has sent status 200.
	if failure, _, ok := element(reply.String(), "Error"); ok {
		return "", &refusal{status: http.StatusInternalServerError, code: plainName(elementText(failure, "Code"))}
	}
	return reply.String(), nil
}

func (s *bucketStore) Delete(ctx context.Context, key string) error {
	_, _, err := s.call(ctx, request{method: http.MethodDelete, key: key}, key)
	if r := refusalIn(err); r.status == http.StatusNotFound && r.code != "NoSuchBucket" {
		return nil
	}
	return err
}
