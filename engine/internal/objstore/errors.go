package objstore

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// AlreadyExists is the number of an error that has ErrExists in its chain.
const AlreadyExists sqlerr.Code = 20412

const (
	unreachable          sqlerr.Code = 12541
	unsupportedStore     sqlerr.Code = 20006
	badResponse          sqlerr.Code = 20026
	forbidden            sqlerr.Code = 20403
	certificateName      sqlerr.Code = 24263
	untrustedCertificate sqlerr.Code = 29024
	requestFailed        sqlerr.Code = 29273
	writeFailed          sqlerr.Code = 29285
)

func changed(uri string) error {
	return sqlerr.New(sqlerr.ExternalReadFailed, "%s %w", uri, ErrChanged).
		WithHint("It was replaced or deleted after it was listed. Run the statement again.")
}

func exists(uri string) error {
	return sqlerr.New(AlreadyExists, "%s %w", uri, ErrExists).WithHint("Choose another name, or ask to overwrite it.")
}

func notFound(uri string) error {
	return sqlerr.New(sqlerr.ObjectNotFound, "object not found: %s", uri).WithHint("%%ls shows what a folder holds.")
}

func tooLarge(uri string, size, limit int64) error {
	return sqlerr.New(sqlerr.ExternalReadFailed, "%s has %d bytes, and the limit for such a file is %d", uri, size, limit)
}

// checkRange refuses a read that a damaged file's offsets send outside it.
func checkRange(store Store, object Object, offset, length int64) error {
	if offset < 0 || length < 0 || offset > object.Size-length {
		return sqlerr.New(sqlerr.ExternalReadFailed, "%s is damaged: it has %d bytes, and refers to %d at offset %d",
			store.URI(object.Key), object.Size, length, offset)
	}
	return nil
}

// refusal is an HTTP reply that is not a success. The server's own message is left out,
// since some quote the request, token and all.
type refusal struct {
	status int
	code   string // S3's name for the cause.
	region string // Where the bucket is, if the server said.
}

func readRefusal(response *http.Response) *refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 16<<10)) // The status is enough without it.
	region := cmp.Or(response.Header.Get("X-Amz-Bucket-Region"), elementText(string(body), "Region"))
	return &refusal{response.StatusCode, plainName(elementText(string(body), "Code")), plainName(region)}
}

// plainName returns the text if it is a short word, safe in a message or a host name.
func plainName(text string) string {
	odd := func(r rune) bool {
		return r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	if len(text) > 64 || strings.ContainsFunc(text, odd) {
		return ""
	}
	return text
}

func (r *refusal) Error() string {
	return fmt.Sprintf("HTTP %d %s", r.status, cmp.Or(r.code, http.StatusText(r.status)))
}

func (r *refusal) passing() bool {
	return r.status >= 500 && r.status != http.StatusNotImplemented || r.status == http.StatusTooManyRequests ||
		r.status == http.StatusRequestTimeout || r.code == "RequestTimeout" || r.code == "ConditionalRequestConflict"
}

func (r *refusal) keysExpired() bool {
	return r.code == "ExpiredToken" || r.code == "TokenRefreshRequired"
}

// refusalIn returns the reply that caused err, or the zero refusal.
func refusalIn(err error) refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return *r
	}
	return refusal{}
}

// explain turns the last fault of a request into the error that the user sees.
func (s *bucketStore) explain(fault error, key string) error {
	uri := s.URI(key)
	if wrapper, ok := errors.AsType[*url.Error](fault); ok {
		fault = wrapper.Err // The wrapper quotes the URL, with any signature.
	}
	if r, ok := errors.AsType[*refusal](fault); ok {
		return s.explainRefusal(r, uri)
	}
	if _, ok := errors.AsType[x509.HostnameError](fault); ok {
		return sqlerr.New(certificateName, "cannot reach %s: %w", uri, fault).
			WithHint("Use a host name that the store's certificate has, in the URI or with %%endpoint.")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](fault); ok {
		return sqlerr.New(untrustedCertificate, "cannot reach %s: %w", uri, fault).
			WithHint("If the store has its own CA, name its PEM file with %%endpoint --ca or AWS_CA_BUNDLE.")
	}
	if errors.Is(fault, http.ErrSchemeMismatch) {
		return sqlerr.New(requestFailed, "cannot reach %s: %s does not speak TLS", uri, s.base.Host).
			WithHint("If it is meant to be unencrypted, write http:// in its address.")
	}
	if isDialFault(fault) {
		return sqlerr.New(unreachable, "cannot reach %s: %w", uri, fault).
			WithHint("Check the address %s, and that the store is running. %%endpoint sends a host name elsewhere.", s.base.Host)
	}
	return sqlerr.New(requestFailed, "request for %s failed: %w", uri, fault).
		WithHint("Check the store and the network, and run the statement again.")
}

func (s *bucketStore) explainRefusal(r *refusal, uri string) error {
	fail := func(code sqlerr.Code, what, hint string) error {
		return sqlerr.New(code, "%s: %s (%w)", what, uri, r).WithHint("%s", hint)
	}
	denied := r.status == http.StatusUnauthorized || r.status == http.StatusForbidden
	switch {
	case r.code == "NoSuchBucket":
		return fail(sqlerr.ObjectNotFound, "bucket "+s.bucket+" does not exist", "Check its name, and that "+s.base.Host+" is the right store.")
	case r.status == http.StatusNotFound:
		return fail(sqlerr.ObjectNotFound, "object not found", "%ls shows what a folder holds.")
	case denied && s.signature != "":
		return fail(sqlerr.NotAuthorized, "authorization failed", "The presigned URL has expired or was altered. Get a new one.")
	case r.keysExpired():
		return fail(sqlerr.NotAuthorized, "authorization failed", "The credential has expired. Renew it with %credential or DBMS_CLOUD.UPDATE_CREDENTIAL.")
	case r.code == "RequestTimeTooSkewed":
		return fail(sqlerr.NotAuthorized, "authorization failed", "This machine's clock and the store's differ. Set the one that is wrong.")
	case r.code == "SignatureDoesNotMatch" || r.code == "InvalidAccessKeyId" || r.code == "InvalidToken":
		return fail(sqlerr.NotAuthorized, "authorization failed", "Check the credential's access key and secret; %credential or DBMS_CLOUD.UPDATE_CREDENTIAL changes them.")
	case denied && (s.credential.Anonymous || s.credential == Credential{}):
		return fail(sqlerr.NotAuthorized, "authorization failed", "No credential was named. Make one with %credential, and name it in the statement.")
	case denied:
		return fail(forbidden, "request forbidden", "The credential lacks the right. Reading needs s3:ListBucket and s3:GetObject, and writing s3:PutObject.")
	case r.passing():
		return fail(requestFailed, "the store kept failing", "Run the statement again when the store has recovered.")
	}
	return fail(badResponse, "the store refused the request", "Check that the address is that of an S3 service, and whether it wants https://.")
}

func isDialFault(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

// IsRefusal reports whether err says that the credential may not do what was asked.
func IsRefusal(err error) bool {
	return sqlerr.Is(err, forbidden) || sqlerr.Is(err, sqlerr.NotAuthorized)
}
