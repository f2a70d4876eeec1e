//go:build integration

package integration

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

// fault handles a request in the store's place. It may pass it on.
type fault = s3server.Interceptor

// proxy stands before MinIO, and misbehaves as it is told to.
type proxy struct {
	*httptest.Server
	fault atomic.Pointer[fault]
}

func (u *user) startProxy(store minio) *proxy {
	target, err := url.Parse(store.url)
	u.must(err)
	forward, p := httputil.NewSingleHostReverseProxy(target), &proxy{}
	forward.ErrorLog = log.New(io.Discard, "", 0)
	p.inject(passOn)
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*p.fault.Load())(w, r, forward) }))
	u.Cleanup(p.Close)
	return p
}

func (p *proxy) inject(f fault) { p.fault.Store(&f) }

func passOn(w http.ResponseWriter, r *http.Request, store http.Handler) { store.ServeHTTP(w, r) }

func refuse(status int, code string) fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { s3server.Refuse(w, status, code) }
}

func reset(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// staySilent aborts in the end, since to return would send a 200 that the client might still read.
func staySilent(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	<-r.Context().Done()
	panic(http.ErrAbortHandler)
}

// halfThen sends half of the store's reply before another fault takes over.
func halfThen(next fault) fault {
	return func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		reply := httptest.NewRecorder()
		store.ServeHTTP(reply, r)
		for name, values := range reply.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Next(reply.Body.Len() / 2))
		_ = http.NewResponseController(w).Flush()
		next(w, r, store)
	}
}

// redirect says that the bucket is in a region other than the one that the request is signed for.
func redirect(w http.ResponseWriter, r *http.Request, _ http.Handler) {
	region := "eu-west-2"
	if strings.Contains(r.Header.Get("Authorization"), region) {
		region = "eu-west-3"
	}
	w.Header().Set("X-Amz-Bucket-Region", region)
	s3server.Refuse(w, http.StatusMovedPermanently, "PermanentRedirect")
}

// change makes a request of MinIO itself. It may be called from any goroutine.
func (u *user) change(store minio, method, path, body string) {
	const unsigned = "UNSIGNED-PAYLOAD"
	request, err := http.NewRequest(method, store.url+path, strings.NewReader(body))
	if err == nil {
		request.Header.Set("X-Amz-Content-Sha256", unsigned)
		keys := aws.Credentials{AccessKeyID: store.accessKey, SecretAccessKey: store.secretKey}
		err = v4.NewSigner().SignHTTP(u.Context(), keys, request, unsigned, "s3", "us-east-1", time.Now())
	}
	var response *http.Response
	if err == nil {
		response, err = http.DefaultClient.Do(request)
	}
	if err != nil {
		u.Errorf("%s %s: %v", method, path, err)
	} else if _ = response.Body.Close(); response.StatusCode >= http.StatusMultipleChoices {
		u.Errorf("%s %s: %s", method, path, response.Status)
	}
}
