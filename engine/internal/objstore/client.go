package objstore

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	defaultRegion   = "us-east-1"
	defaultPatience = 25 * time.Second
	idlePerHost     = 256 // Above any scan's requests in flight, so that connections are reused.
	maxRedirects    = 5
)

// Endpoint sends the requests for a host name to a private store.
type Endpoint struct {
	Host       string     // As URIs spell it. Empty means s3://bucket/key and every AWS host.
	URL        string     // Where requests go, path-style. Empty means https://Host.
	CA         []byte     // PEM certificates to trust in place of the system's.
	Region     string     // What requests are signed for, if the store minds.
	Buckets    []string   // If any, the endpoint takes only these.
	Credential Credential // Used when a statement names none.
}

// Options tunes a Client. The zero value is right for users.
type Options struct {
	// Patience is how long a request may go without progress, over all its attempts.
	Patience time.Duration
}

// Client holds what outlives a statement: endpoints, connections and buckets' regions.
// Making one costs nothing; configuration and certificates are loaded when first needed.
type Client struct {
	patience time.Duration

	mu        sync.Mutex
	endpoints []Endpoint
	pools     map[string]*http.Client // By the CA that they trust.
	regions   sync.Map                // A store's ID to the region that its server named.

	providersMu sync.Mutex
	providers   map[Credential]aws.CredentialsProvider
}

// New returns a client that has no endpoints but the environment's.
func New(options Options) *Client {
	return &Client{
		patience:  cmp.Or(options.Patience, defaultPatience),
		pools:     map[string]*http.Client{},
		providers: map[Credential]aws.CredentialsProvider{},
	}
}

// Close drops the idle connections.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, pool := range c.pools {
		pool.CloseIdleConnections()
	}
}

// SetEndpoint adds an endpoint, in place of any for the same host and buckets.
func (c *Client) SetEndpoint(e Endpoint) error {
	if e.URL == "" {
		e.URL = e.Host
	}
	if _, host, ok := strings.Cut(e.Host, "://"); ok {
		e.Host = host
	}
	e.Host = strings.ToLower(strings.TrimSuffix(e.Host, "/"))
	target, err := parseEndpointURL(e.URL)
	if err != nil {
		return err
	}
	e.URL = target.String()
	if _, err := c.pool(e.CA); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endpoints = append(slices.DeleteFunc(c.endpoints, func(old Endpoint) bool {
		return old.Host == e.Host && slices.Equal(old.Buckets, e.Buckets)
	}), e)
	return nil
}

// RemoveEndpoint removes the endpoints for a host, and reports whether there were any.
func (c *Client) RemoveEndpoint(host string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.endpoints)
	c.endpoints = slices.DeleteFunc(c.endpoints, func(e Endpoint) bool { return strings.EqualFold(e.Host, host) })
	return len(c.endpoints) < before
}

// Endpoints returns those that were set, oldest first.
func (c *Client) Endpoints() []Endpoint {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.endpoints)
}

// endpointFor finds where a bucket's requests go; host is empty for s3://bucket/key.
// The newest endpoint that fits wins, and the environment's comes last.
func (c *Client) endpointFor(host, bucket string) (Endpoint, bool) {
	endpoints := c.Endpoints()
	if target := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")); target != "" {
		endpoints = slices.Insert(endpoints, 0, Endpoint{URL: target})
	}
	for _, e := range slices.Backward(endpoints) {
		if len(e.Buckets) > 0 && bucket != "" && !slices.Contains(e.Buckets, bucket) {
			continue
		}
		_, target, _ := strings.Cut(e.URL, "://")
		target, _, _ = strings.Cut(target, "/")
		if host == e.Host || strings.EqualFold(host, target) || e.Host == "" && isAWS(host) {
			return e, true
		}
	}
	return Endpoint{}, false
}

func parseEndpointURL(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(strings.TrimSuffix(text, "/"))
	if err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, sqlerr.New(sqlerr.BadURI, "%s is not an endpoint's address", Redact(text)).
			WithHint("Write it as https://host[:port] or http://host[:port].")
	}
	return u, nil
}

// pool returns the connections that trust ca or, if it is empty, AWS_CA_BUNDLE or the system's roots.
func (c *Client) pool(ca []byte) (*http.Client, error) {
	if bundle := os.Getenv("AWS_CA_BUNDLE"); len(ca) == 0 && bundle != "" {
		var err error
		if ca, err = os.ReadFile(bundle); err != nil {
			return nil, sqlerr.New(untrustedCertificate, "cannot read AWS_CA_BUNDLE: %w", err)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if pool, ok := c.pools[string(ca)]; ok {
		return pool, nil
	}
	security := &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(0)}
	if len(ca) > 0 {
		if security.RootCAs = x509.NewCertPool(); !security.RootCAs.AppendCertsFromPEM(ca) {
			return nil, sqlerr.New(untrustedCertificate, "the CA file holds no certificate").
				WithHint("It must be PEM text, starting with -----BEGIN CERTIFICATE-----.")
		}
	}
	pool := &http.Client{CheckRedirect: followIfUnsigned, Transport: &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            (&net.Dialer{Timeout: max(c.patience/10, time.Second)}).DialContext,
		TLSClientConfig:        security,
		TLSHandshakeTimeout:    c.patience,
		MaxIdleConnsPerHost:    idlePerHost,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: 1 << 20,
		DisableCompression:     true, // Content-Encoding describes the stored bytes, which we want as they are.
	}}
	c.pools[string(ca)] = pool
	return pool, nil
}

// Do sends a request to a service that is not a store, trusting the CA of its host's endpoint if it has one.
func (c *Client) Do(request *http.Request) (*http.Response, error) {
	endpoint, _ := c.endpointFor(strings.ToLower(request.URL.Host), "")
	pool, err := c.pool(endpoint.CA)
	if err != nil {
		return nil, err
	}
	meterOf(request.Context()).add(1, 0)
	return pool.Do(request)
}

// followIfUnsigned follows a web server's redirects. A signed request is instead signed
// anew for the region that the reply names.
func followIfUnsigned(next *http.Request, via []*http.Request) error {
	first := via[0]
	switch {
	case first.Header.Get("Authorization") != "" || first.Method != http.MethodGet || len(via) > maxRedirects:
		return http.ErrUseLastResponse
	case first.URL.Scheme == "https" && next.URL.Scheme != "https":
		return errInsecureRedirect
	}
	next.Header.Del("Referer") // It would hand a presigned URL to another host.
	return nil
}

var errInsecureRedirect = errors.New("it redirects from https to http")
