package iceberg

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	requestFailed   sqlerr.Code = 29273
	catalogPatience             = time.Minute
)

// Catalog is a table's place in a REST catalog.
type Catalog struct {
	// Credential names the client's id and secret or, if there is no token endpoint, the token.
	Credential string

	endpoint, prefix, warehouse string
	tokenEndpoint, scope        string
	path                        []string // Namespaces, and then the table.
}

func (c *Catalog) String() string { return strings.Join(c.path, ".") + " in " + c.endpoint }

func isPlainURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil && u.RawQuery == ""
}

// grant is what an OAuth token is given for.
type grant struct{ endpoint, scope, id, secret string }

// conversation is the requests that load one table.
type conversation struct {
	*Catalog
	reader *Reader
	grant  grant
	token  string
}

func (r *Reader) loadFromCatalog(ctx context.Context, catalog *Catalog, keys Keys) (*Table, error) {
	c := conversation{Catalog: catalog, reader: r, grant: grant{catalog.tokenEndpoint, catalog.scope, keys.Catalog.AccessKey, keys.Catalog.SecretKey}}
	reply, err := c.loadTable(ctx)
	if err != nil {
		return nil, err
	}
	t := &Table{reader: r, name: catalog.String(), version: fmt.Sprint(catalog, keys.identity(), xxh3.Hash128(reply))}
	t.metadata, err = remember(r, memoKey{version: t.version}, func() (*metadata, int64, error) {
		var loaded struct{ Metadata json.RawMessage }
		if err := json.Unmarshal(reply, &loaded); err != nil {
			return nil, 0, err
		}
		m, err := parseMetadata(loaded.Metadata)
		return m, int64(len(reply)), err
	})
	if err != nil {
		return nil, damaged(t.name, err)
	}
	if !catalog.mayName(t.Location) {
		return nil, sqlerr.New(sqlerr.BadURI, "the catalog places %s at %s, which is not in S3", t.name, objstore.Redact(t.Location))
	}
	t.home, _, err = r.client.Resolve(t.Location, keys.Files)
	return t, err
}

// mayName keeps a catalog on another machine from sending us to local files, or our keys to a host.
func (c *Catalog) mayName(location string) bool {
	scheme, rest, hasScheme := strings.Cut(location, "://")
	if bucket, _, _ := strings.Cut(rest, "/"); hasScheme && strings.HasPrefix(scheme, "s3") {
		return !strings.Contains(bucket, ":")
	}
	u, err := url.Parse(c.endpoint)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) && (!hasScheme || scheme == "file")
}

func (c *conversation) loadTable(ctx context.Context) ([]byte, error) {
	prefix := c.prefix
	if prefix == "" {
		query := ""
		if c.warehouse != "" {
			query = "?warehouse=" + url.QueryEscape(c.warehouse)
		}
		config, err := c.get(ctx, "config"+query)
		if err != nil {
			return nil, err
		}
		prefix = cmp.Or(gjson.GetBytes(config, "overrides.prefix").Str, gjson.GetBytes(config, "defaults.prefix").Str)
	}
	last := len(c.path) - 1
	resource := "/namespaces/" + url.PathEscape(strings.Join(c.path[:last], "\x1f")) + "/tables/" + url.PathEscape(c.path[last])
	return c.get(ctx, strings.TrimPrefix(prefix+resource, "/"))
}

// get tries the last token first, and asks for another if that is refused.
func (c *conversation) get(ctx context.Context, resource string) ([]byte, error) {
	if c.token = c.grant.secret; c.tokenEndpoint == "" {
		return c.send(ctx, http.MethodGet, c.endpoint+"/v1/"+resource, "")
	}
	c.reader.mu.Lock()
	c.token = c.reader.tokens[c.grant]
	c.reader.mu.Unlock()
	if c.token != "" {
		if reply, err := c.send(ctx, http.MethodGet, c.endpoint+"/v1/"+resource, ""); !sqlerr.Is(err, sqlerr.NotAuthorized) {
			return reply, err
		}
	}
	if err := c.signIn(ctx); err != nil {
		return nil, err
	}
	return c.send(ctx, http.MethodGet, c.endpoint+"/v1/"+resource, "")
}

func (c *conversation) signIn(ctx context.Context) error {
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {c.grant.id}, "client_secret": {c.grant.secret},
		"scope": {cmp.Or(c.scope, "catalog")}}
	reply, err := c.send(ctx, http.MethodPost, c.tokenEndpoint, form.Encode())
	if err != nil {
		return err
	}
	if c.token = gjson.GetBytes(reply, "access_token").Str; c.token == "" {
		return sqlerr.New(sqlerr.NotAuthorized, "%s gave no access token", c.tokenEndpoint).WithHint("Check rest_auth_endpoint.")
	}
	c.reader.mu.Lock()
	defer c.reader.mu.Unlock()
	c.reader.tokens[c.grant] = c.token
	return nil
}

func (c *conversation) send(ctx context.Context, method, address, form string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, catalogPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, method, address, strings.NewReader(form))
	if err != nil {
		return nil, c.failed(ctx, address, err)
	}
	if form != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	} else if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.reader.client.Do(request)
	if err != nil {
		return nil, c.failed(ctx, address, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, c.refused(address, response.StatusCode, form != "")
	}
	reply, err := readLimited(response.Body)
	if err != nil {
		return nil, c.failed(ctx, address, err)
	}
	return reply, nil
}

func (c *conversation) failed(ctx context.Context, address string, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return sqlerr.New(requestFailed, "the request to %s failed: %v", address, err).WithHint("Check the catalog's endpoints.")
}

// refused does not quote the reply, which may repeat the secret.
func (c *conversation) refused(address string, status int, isSignIn bool) error {
	const tokenExpired = 419
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == tokenExpired, isSignIn && status == http.StatusBadRequest:
		return sqlerr.New(sqlerr.NotAuthorized, "the catalog refuses access to %s (HTTP %d from %s)", c.Catalog, status, address).
			WithHint("Check rest_authentication, and the credential that it names.")
	case status == http.StatusNotFound && !isSignIn:
		return sqlerr.New(sqlerr.ObjectNotFound, "there is no table %s (HTTP 404 from %s)", c.Catalog, address).
			WithHint("Check table_path and rest_catalog_prefix. Names are case-sensitive.")
	}
	return sqlerr.New(requestFailed, "%s answered with HTTP %d", address, status)
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is over the limit of %d MB", maxFileBytes>>20)
	}
	return data, err
}
