package objstore

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const uriForms = "Write https://host/bucket/key, s3://bucket/key or a local path."

// LocateAll resolves a comma-separated list of URIs.
func (c *Client) LocateAll(list string, credential Credential) ([]Location, error) {
	uris := SplitURIs(list)
	if len(uris) == 0 {
		return nil, sqlerr.New(sqlerr.BadURI, "the list of URIs is empty").WithHint(uriForms)
	}
	locations := make([]Location, len(uris))
	for i, uri := range uris {
		var err error
		if locations[i], err = c.Locate(uri, credential); err != nil {
			return nil, err
		}
	}
	return locations, nil
}

// SplitURIs splits a list at its commas. After a URI with a scheme, a comma belongs to the
// key unless another scheme, a space or an absolute path follows it.
func SplitURIs(list string) []string {
	var uris []string
	for part := range strings.SplitSeq(list, ",") {
		uri, last := strings.TrimSpace(part), len(uris)-1
		switch {
		case uri == "":
		case last >= 0 && strings.Contains(uris[last], "://") && part[0] == uri[0] && uri[0] != '/' && !strings.Contains(uri, "://"):
			uris[last] += "," + uri
		default:
			uris = append(uris, uri)
		}
	}
	return uris
}

// Locate resolves one URI. It makes no request. The path of an http or https URI is
// percent-decoded once; keys after s3:// and local paths are taken as written.
func (c *Client) Locate(uri string, credential Credential) (Location, error) {
	uri = strings.TrimSpace(uri)
	scheme, rest, ok := strings.Cut(uri, "://")
	if !ok {
		return c.locateFile(uri, credential)
	}
	host, key, _ := strings.Cut(rest, "/")
	scheme = strings.ToLower(scheme)
	switch {
	case scheme == "file":
		return c.locateFile(fileURIPath(rest), credential)
	case strings.Contains(host, "@") || hasPassword(host) && strings.Contains(key, "@"):
		return Location{}, sqlerr.New(sqlerr.BadURI, "%s has a user name or password in it", Redact(uri)).
			WithHint("Put the keys in a credential, with %%credential.")
	case host == "" || hasPassword(host) || strings.ContainsAny(host, "*?# %\\"):
		return Location{}, sqlerr.New(sqlerr.BadURI, "%s has no valid host or bucket", Redact(uri)).WithHint(uriForms)
	}
	switch {
	case scheme == "public":
		return c.locateURL("https", host, key, Credential{Anonymous: true})
	case scheme == "http" || scheme == "https":
		return c.locateURL(scheme, host, key, credential)
	case !isS3Scheme(scheme):
		return Location{}, sqlerr.New(unsupportedStore, "%s is in a kind of store that is not supported", Redact(uri)).WithHint(uriForms)
	case c.isHost(host):
		return c.locateAt(address{scheme: "https", host: strings.ToLower(host), shown: "s3://" + host + "/"}, key, credential)
	}
	store, err := c.bucket(address{scheme: "https", bucket: host, shown: "s3://" + host + "/"}, credential)
	return Location{store, key}, err
}

func isS3Scheme(scheme string) bool { return scheme == "s3" || scheme == "s3a" || scheme == "s3n" }

// isHost reports whether what follows s3:// is a host, as in Oracle, and not a bucket.
func (c *Client) isHost(name string) bool {
	name = strings.ToLower(name)
	_, configured := c.endpointFor(name, "")
	_, _, known := splitVirtualHost(name)
	return configured || known || strings.Contains(name, ":")
}

// address is a bucket as a URI spells it.
type address struct {
	scheme  string
	host    string // Without the bucket. Empty for s3://bucket/key.
	bucket  string
	virtual bool   // The bucket is the first part of the host name.
	shown   string // The URI up to the key.
}

func (c *Client) locateURL(scheme, host, rest string, credential Credential) (Location, error) {
	at := address{scheme: scheme, host: strings.ToLower(host), shown: scheme + "://" + host + "/"}
	rest, signature := cutSignature(rest)
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	if signature != "" {
		return c.locateWeb(at, rest, signature)
	}
	return c.locateAt(at, rest, credential)
}

// locateAt finds the bucket in the host name or else in the first part of the path.
func (c *Client) locateAt(at address, rest string, credential Credential) (Location, error) {
	bucket, service, known := splitVirtualHost(at.host)
	if bucket != "" {
		at.host, at.bucket, at.virtual = service, bucket, true
	} else {
		_, configured := c.endpointFor(at.host, "")
		if !known && !configured && !strings.Contains(rest, "/") && path.Ext(rest) != "" {
			return c.locateWeb(at, rest, "")
		}
		at.bucket, rest, _ = strings.Cut(rest, "/")
		if at.bucket == "" || strings.ContainsAny(at.bucket, "*?") {
			return Location{}, sqlerr.New(sqlerr.BadURI, "%s%s names no bucket", at.shown, at.bucket).WithHint(uriForms)
		}
		at.shown += at.bucket + "/"
	}
	store, err := c.bucket(at, credential)
	return Location{store, rest}, err
}

// locateWeb gives a URL that can only be fetched as it is.
func (c *Client) locateWeb(at address, key, signature string) (Location, error) {
	store, err := c.bucket(at, Credential{Anonymous: true})
	if err != nil {
		return Location{}, err
	}
	store.signature = signature
	return Location{store, key}, nil
}

// bucket applies the endpoints to an address.
func (c *Client) bucket(at address, credential Credential) (*bucketStore, error) {
	s := &bucketStore{client: c, address: at, credential: credential, base: url.URL{Scheme: at.scheme, Host: at.host}}
	s.region = cmp.Or(regionOf(at.host), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), defaultRegion)
	endpoint, configured := c.endpointFor(at.host, at.bucket)
	switch {
	case configured:
		target, err := parseEndpointURL(endpoint.URL)
		if err != nil {
			return nil, err
		}
		s.base, s.virtual = *target, false
		s.region, s.credential = cmp.Or(endpoint.Region, s.region), cmp.Or(credential, endpoint.Credential)
	case at.host == "":
		// A dot in the bucket's name would not fit AWS's wildcard certificate.
		s.base.Host, s.virtual = awsHost(s.region), !strings.Contains(at.bucket, ".")
	case credential == Credential{} && (!isAWS(at.host) || at.scheme != "https"):
		s.credential.Anonymous = true
	}
	s.id = s.base.String() + "/" + at.bucket
	var err error
	s.pool, err = c.pool(endpoint.CA)
	return s, err
}

// splitVirtualHost parts the host name of a well-known service from the bucket before it, if any.
func splitVirtualHost(host string) (bucket, service string, known bool) {
	if bucket, ok := strings.CutSuffix(host, "storage.googleapis.com"); ok && (bucket == "" || bucket[len(bucket)-1] == '.') {
		return strings.TrimSuffix(bucket, "."), "storage.googleapis.com", true
	}
	if strings.HasSuffix(host, ".r2.cloudflarestorage.com") || strings.HasSuffix(host, ".oraclecloud.com") {
		return "", host, true
	}
	if !isAWS(host) && !strings.HasSuffix(host, ".wasabisys.com") && !strings.HasSuffix(host, ".backblazeb2.com") {
		return "", host, false
	}
	start := max(strings.LastIndex(host, ".s3."), strings.LastIndex(host, ".s3-"))
	return host[:max(start, 0)], host[start+1:], true
}

func isAWS(host string) bool {
	return strings.HasSuffix(host, ".amazonaws.com") || strings.HasSuffix(host, ".amazonaws.com.cn")
}

func awsHost(region string) string {
	if strings.HasPrefix(region, "cn-") {
		return "s3." + region + ".amazonaws.com.cn"
	}
	return "s3." + region + ".amazonaws.com"
}

// regionOf finds a region such as eu-west-1 in a well-known service's host name.
func regionOf(host string) string {
	if _, _, known := splitVirtualHost(host); !known {
		return ""
	}
	for label := range strings.SplitSeq(host, ".") {
		label = strings.TrimPrefix(label, "s3-")
		if strings.Count(label, "-") >= 2 && strings.ContainsAny(label[len(label)-1:], "0123456789") {
			return label
		}
	}
	return ""
}

// cutSignature parts a presigned URL from its query. Any other ? is a wildcard.
func cutSignature(text string) (before, query string) {
	before, query, _ = strings.Cut(text, "?")
	for parameter := range strings.SplitSeq(strings.ToLower(query), "&") {
		name, _, ok := strings.Cut(parameter, "=")
		if ok && (name == "sig" || strings.HasSuffix(name, "signature") || strings.HasSuffix(name, "token") || strings.HasPrefix(name, "x-amz-")) {
			return before, query
		}
	}
	return text, ""
}

// Redact returns a list of URIs without their passwords and signatures, fit to be shown.
func Redact(list string) string {
	uris, changed := SplitURIs(list), false
	for i, uri := range uris {
		scheme, rest, ok := strings.Cut(uri, "://")
		if !ok {
			continue
		}
		rest, _ = cutSignature(rest)
		// A secret key can hold slashes, so a password runs to the last @.
		if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, "@") || hasPassword(host) {
			rest = rest[strings.LastIndexByte(rest, '@')+1:]
		}
		uris[i] = scheme + "://" + rest
		changed = changed || uris[i] != uri
	}
	if !changed {
		return list
	}
	return strings.Join(uris, ",")
}

// hasPassword reports whether what follows a host's colon is not a port.
func hasPassword(host string) bool {
	colon := strings.LastIndexByte(host, ':')
	return colon >= 0 && !strings.HasSuffix(host, "]") && strings.Trim(host[colon+1:], "0123456789") != ""
}
