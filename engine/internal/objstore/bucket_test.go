package objstore_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/objstore/objstoretest"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

var impatient = objstore.Options{Patience: 500 * time.Millisecond}

// readFiles returns the content of all of a URI's files, end to end.
func readFiles(ctx context.Context, client *objstore.Client, uri string, credential objstore.Credential) (string, error) {
	location, err := client.Locate(uri, credential)
	if err != nil {
		return "", err
	}
	files, err := filesOf(ctx, location)
	if err != nil {
		return "", err
	}
	var all []byte
	for _, object := range files {
		data, err := objstore.ReadAll(ctx, location.Store, object, 1<<20)
		if err != nil {
			return "", err
		}
		all = append(all, data...)
	}
	return string(all), nil
}

func TestAwkwardKeysAreEscapedOnce(t *testing.T) {
	server, endpoint := objstoretest.Start(t, s3server.Options{PageSize: 1})
	client := objstoretest.Client(t, objstore.Options{}, endpoint)
	for _, key := range []string{"a b/x", "a+b/x", "a%20b/x", "10:15:00+02:00", "a?b=1/x", "a#b/x", "a//b/../x", "<&'é\">", "a,b"} {
		server.Put("lake", "keys/"+key, []byte(key))
		named := must(client.Locate(server.URL+"/lake/", objstore.Credential{})).Store.URI("keys/" + key)
		for _, uri := range []string{"s3://lake/keys/" + key, named} {
			if got, err := readFiles(t.Context(), client, uri, objstore.Credential{}); got != key && !strings.Contains(key, "..") || err != nil {
				t.Errorf("%s holds %q (%v)", uri, got, err)
			}
		}
	}
	want := "10:15:00+02:00<&'é\">a b/xa#b/xa%20b/xa+b/xa,ba?b=1/x"
	if got, err := readFiles(t.Context(), client, "s3://lake/keys/*", objstore.Credential{}); got != want {
		t.Errorf("the wildcard gives %q (%v), want %q", got, err, want)
	}
}

func TestEverythingSurvivesOneFaultInTen(t *testing.T) {
	server, store := startBucket(t, s3server.Options{PageSize: 7, PlainHTTP: true}, objstore.Options{Patience: 20 * time.Second})
	server.Intercept(objstoretest.Flaky(1, 0.1, objstoretest.Refusing(500, "InternalError"),
		objstoretest.Refusing(503, "SlowDown"), objstoretest.Reset, objstoretest.CutBody))
	data := noise(100_000)
	for i := range 150 {
		w := must(store.Create(t.Context(), fmt.Sprintf("%03d", i), false))
		must(w.Write(data[i:]))
		if i%2 == 0 {
			check(w.Stage())
		}
		check(w.Commit())
	}
	i := 0
	for _, object := range must(filesOf(t.Context(), objstore.Location{Store: store})) {
		if !bytes.Equal(must(objstore.ReadAll(t.Context(), store, object, 1<<20)), data[i:]) {
			t.Errorf("object %d is wrong", i)
		}
		i++
	}
	if i != 150 {
		t.Errorf("listed %d objects", i)
	}
}

func TestStalledBodyIsResumed(t *testing.T) {
	server, store := startBucket(t, s3server.Options{}, objstore.Options{Patience: 2 * time.Second})
	data := noise(100_000)
	server.Put("lake", "x", data)
	object := must(store.Stat(t.Context(), "x"))
	var resumed atomic.Bool
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasPrefix(r.Header.Get("Range"), "bytes=0-") {
			objstoretest.StallBody(w, r, next)
		}
		resumed.Store(true)
		next.ServeHTTP(w, r)
	})
	if got := must(io.ReadAll(must(store.Open(t.Context(), object, 0)))); !bytes.Equal(got, data) || !resumed.Load() {
		t.Errorf("read %d bytes; resumed: %v", len(got), resumed.Load())
	}
}

func TestChangeIsNoticedWhenTheStoreIgnoresIfMatch(t *testing.T) {
	server, endpoint := objstoretest.Start(t, s3server.Options{Public: true})
	store := must(objstoretest.Client(t, impatient, endpoint).Locate("s3://lake/", objstore.Credential{Anonymous: true})).Store
	server.Put("lake", "x", []byte("old"))
	object := must(store.Stat(t.Context(), "x"))
	server.Put("lake", "x", []byte("new"))
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Header.Del("If-Match")
		next.ServeHTTP(w, r)
	})
	if _, err := objstore.ReadAll(t.Context(), store, object, 3); !errors.Is(err, objstore.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestAnOversizedListingIsRefused(t *testing.T) {
	server, store := startBucket(t, s3server.Options{}, impatient)
	server.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = w.Write([]byte("<ListBucketResult>" + strings.Repeat(" ", 33<<20)))
	})
	var err error
	for _, err = range store.List(t.Context(), objstore.Listing{}) {
	}
	if err == nil || !strings.Contains(err.Error(), "bytes long") {
		t.Errorf("got %v", err)
	}
}

func TestRegionIsLearnedOnce(t *testing.T) {
	server, store := startBucket(t, s3server.Options{Region: "eu-north-1"}, objstore.Options{})
	server.Put("lake", "x", []byte("x"))
	var meter objstore.Meter
	ctx := objstore.WithMeter(t.Context(), &meter)
	must(store.Stat(ctx, "x"))
	must(store.Stat(ctx, "x"))
	if got := meter.Requests.Load(); got != 3 {
		t.Errorf("made %d requests, want one redirected and two answered", got)
	}
}

func TestEachRequestIsSignedWithTheSecretGiven(t *testing.T) {
	server, endpoint := objstoretest.Start(t, s3server.Options{})
	server.Put("lake", "x", []byte("x"))
	client := objstoretest.Client(t, objstore.Options{}, endpoint)
	for _, secret := range []string{"wrong", server.SecretKey, "wrong"} {
		_, err := readFiles(t.Context(), client, "s3://lake/x", objstore.Credential{AccessKey: server.AccessKey, SecretKey: secret})
		if (err == nil) != (secret == server.SecretKey) {
			t.Errorf("with the secret %q: %v", secret, err)
		}
	}
}

func TestAbortedUploadLeavesNoParts(t *testing.T) {
	server, store := startBucket(t, s3server.Options{}, objstore.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	w := must(store.Create(ctx, "x", false))
	check(w.Stage())
	cancel()
	if w.Abort(); server.Uploads() != 0 {
		t.Error("the upload is still open")
	}
}

func TestFailuresAreExplainedWithoutSecrets(t *testing.T) {
	const secret = "planted-secret"
	closed, _ := objstoretest.Start(t, s3server.Options{})
	closed.Close()
	silent := objstoretest.Silence
	console := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _, _ = io.WriteString(w, "<html>") }
	for name, c := range map[string]struct {
		uri    string
		change func(*objstore.Endpoint)
		fault  s3server.Interceptor
		code   sqlerr.Code
		says   string
	}{
		"wrong secret": {change: func(e *objstore.Endpoint) { e.Credential.SecretKey = secret }, code: 20401, says: "access key and secret"},
		"no keys":      {change: func(e *objstore.Endpoint) { e.Credential.Anonymous = true }, code: 20401, says: "No credential"},
		"unknown CA":   {change: func(e *objstore.Endpoint) { e.CA = closed.CA }, code: 29024, says: "--ca"},
		"wrong name":   {change: func(e *objstore.Endpoint) { e.URL = strings.Replace(e.URL, "127.0.0.1", "localhost", 1) }, code: 24263, says: "localhost"},
		"nobody there": {change: func(e *objstore.Endpoint) { e.URL = closed.URL }, code: 12541, says: "s3://lake/t/"},
		"no bucket":    {uri: "s3://lace/t/*", code: 20404, says: "bucket lace does not exist"},
		"expired":      {fault: objstoretest.Refusing(400, "ExpiredToken"), code: 20401, says: "expired"},
		"forbidden":    {fault: objstoretest.Refusing(403, "AccessDenied"), code: 20403, says: "s3:ListBucket"},
		"outage":       {fault: objstoretest.Refusing(503, "SlowDown"), code: 29273, says: "SlowDown"},
		"silence":      {fault: silent, code: 29273, says: "fell silent"},
		"not S3":       {fault: console, code: 20026, says: "not a listing"},
		"password":     {uri: "https://me:" + secret + "/x@host/lake/x", code: 20011, says: "https://host/lake/x"},
		"presigned":    {uri: closed.URL + "/lake/x?X-Amz-Signature=" + secret, code: 12541, says: "/lake/x"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, endpoint := objstoretest.Start(t, s3server.Options{})
			server.CreateBucket("lake")
			server.Intercept(c.fault)
			if c.change != nil {
				c.change(&endpoint)
			}
			if c.uri == "" {
				c.uri = "s3://lake/t/*"
			}
			_, err := readFiles(t.Context(), objstoretest.Client(t, objstore.Options{Patience: 2 * time.Second}, endpoint), c.uri, objstore.Credential{})
			if text := fmt.Sprint(err, endpoint); !sqlerr.Is(err, c.code) || !strings.Contains(err.Error(), c.says) || strings.Contains(text, secret) {
				t.Errorf("got %v, want %v with %q", err, c.code, c.says)
			}
		})
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	server, store := startBucket(t, s3server.Options{}, objstore.Options{Patience: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	server.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		cancel()
		objstoretest.Silence(w, r, next)
	})
	if _, err := store.Stat(ctx, "x"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPresignedURL(t *testing.T) {
	server, endpoint := objstoretest.Start(t, s3server.Options{})
	server.Put("lake", "a b.csv", []byte("content"))
	request := must(http.NewRequest(http.MethodGet, server.URL+"/lake/a%20b.csv?X-Amz-Expires=600", nil))
	keys := aws.Credentials{AccessKeyID: server.AccessKey, SecretAccessKey: server.SecretKey}
	uri, _, err := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true }).
		PresignHTTP(t.Context(), keys, request, "UNSIGNED-PAYLOAD", "s3", "us-east-1", time.Now())
	check(err)
	if got, err := readFiles(t.Context(), objstoretest.Client(t, impatient, endpoint), uri, objstore.Credential{}); got != "content" {
		t.Errorf("read %q (%v)", got, err)
	}
}

func TestEnvironmentKeysGoOnlyToConfiguredEndpoints(t *testing.T) {
	server, _ := objstoretest.Start(t, s3server.Options{})
	server.Put("lake", "x", []byte("private"))
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "ca.pem"), server.CA, 0o600))
	check(os.WriteFile(filepath.Join(dir, "keys"), fmt.Appendf(nil, "[work]\naws_access_key_id=%s\naws_secret_access_key=%s\n", server.AccessKey, server.SecretKey), 0o600))
	for name, value := range map[string]string{"AWS_ENDPOINT_URL_S3": server.URL, "AWS_CA_BUNDLE": filepath.Join(dir, "ca.pem"),
		"AWS_SHARED_CREDENTIALS_FILE": filepath.Join(dir, "keys"), "AWS_CONFIG_FILE": filepath.Join(dir, "none"),
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": "", "AWS_ACCESS_KEY_ID": "", "AWS_SESSION_TOKEN": ""} {
		t.Setenv(name, value)
	}
	client := objstore.New(objstore.Options{})
	defer client.Close()
	if _, err := readFiles(t.Context(), client, "s3://lake/x", objstore.Credential{}); !strings.Contains(fmt.Sprint(err), "No credential") {
		t.Errorf("with no keys anywhere: %v", err)
	}
	if got, err := readFiles(t.Context(), client, "s3://lake/x", objstore.Credential{Profile: "work"}); got != "private" {
		t.Errorf("with a profile: %v", err)
	}
	t.Setenv("AWS_ACCESS_KEY_ID", server.AccessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", server.SecretKey)
	if got, err := readFiles(t.Context(), client, "s3://lake/x", objstore.Credential{}); got != "private" {
		t.Errorf("with the environment's keys: %v", err)
	}

	// A plain web server, which also knows nothing of ranges or versions.
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "signed: "+r.Header.Get("Authorization"))
	}))
	defer web.Close()
	for _, path := range []string{"/data.csv", "/some/folder/data.csv"} {
		if got, err := readFiles(t.Context(), client, web.URL+path, objstore.Credential{}); got != "signed: " {
			t.Errorf("another host answered %q (%v)", got, err)
		}
	}
}
