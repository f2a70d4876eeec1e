package s3server

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	algorithm       = "AWS4-HMAC-SHA256"
	unsignedPayload = "UNSIGNED-PAYLOAD"
	payloadHeader   = "X-Amz-Content-Sha256"
	allowedSkew     = 15 * time.Minute
)

// claim is what a request says about its signature.
type claim struct {
	credential, headers, signature, date, payload string
	lifetime                                      time.Duration
}

// readClaim takes the claim from the Authorization header or, out of query, from a presigned URL.
func readClaim(r *http.Request, query url.Values) claim {
	if signature := query.Get("X-Amz-Signature"); signature != "" {
		query.Del("X-Amz-Signature")
		seconds, _ := strconv.Atoi(query.Get("X-Amz-Expires"))
		return claim{query.Get("X-Amz-Credential"), query.Get("X-Amz-SignedHeaders"), signature,
			query.Get("X-Amz-Date"), unsignedPayload, time.Duration(seconds) * time.Second}
	}
	fields := map[string]string{}
	for field := range strings.SplitSeq(strings.TrimPrefix(r.Header.Get("Authorization"), algorithm), ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(field), "=")
		fields[name] = value
	}
	return claim{fields["Credential"], fields["SignedHeaders"], fields["Signature"],
		r.Header.Get("X-Amz-Date"), r.Header.Get(payloadHeader), allowedSkew}
}

// authenticate checks the signature. It shares no code with the SDK's signer, and like S3 it
// encodes the decoded path afresh, so a client that escapes a key wrongly is refused.
func (s *Server) authenticate(r *http.Request) *refusal {
	query := r.URL.Query()
	c := readClaim(r, query)
	scope := strings.Split(c.credential, "/") // Access key, day, region, service, terminator.
	signed, err := time.Parse("20060102T150405Z", c.date)
	switch {
	case c.signature == "" && s.options.Public && isRead(r):
		return nil
	case c.signature == "":
		return &refusal{http.StatusForbidden, "AccessDenied"}
	case len(scope) != 5 || err != nil:
		return &refusal{http.StatusBadRequest, "AuthorizationHeaderMalformed"}
	case scope[0] != s.AccessKey:
		return &refusal{http.StatusForbidden, "InvalidAccessKeyId"}
	case s.options.Region != "" && scope[2] != s.options.Region:
		return &refusal{http.StatusMovedPermanently, "PermanentRedirect"}
	case time.Since(signed) > c.lifetime || time.Until(signed) > allowedSkew:
		return &refusal{http.StatusForbidden, "RequestTimeTooSkewed"}
	}
	digest := sha256.Sum256([]byte(canonicalRequest(r, query, c)))
	text := strings.Join([]string{algorithm, c.date, strings.Join(scope[1:], "/"), hex.EncodeToString(digest[:])}, "\n")
	sum := []byte("AWS4" + s.SecretKey)
	for _, part := range append(scope[1:], text) {
		mac := hmac.New(sha256.New, sum)
		mac.Write([]byte(part))
		sum = mac.Sum(nil)
	}
	if !hmac.Equal([]byte(hex.EncodeToString(sum)), []byte(c.signature)) {
		return &refusal{http.StatusForbidden, "SignatureDoesNotMatch"}
	}
	return nil
}

func canonicalRequest(r *http.Request, query url.Values, c claim) string {
	var parameters []string
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range slices.Sorted(slices.Values(query[name])) {
			parameters = append(parameters, escape(name)+"="+escape(value))
		}
	}
	lines := []string{r.Method, strings.ReplaceAll(escape(r.URL.Path), "%2F", "/"), strings.Join(parameters, "&")}
	for name := range strings.SplitSeq(c.headers, ";") {
		value := strings.Join(r.Header.Values(name), ",")
		switch name {
		case "host":
			value = r.Host
		case "transfer-encoding":
			value = strings.Join(r.TransferEncoding, ",")
		}
		lines = append(lines, name+":"+strings.Join(strings.Fields(value), " "))
	}
	return strings.Join(append(lines, "", c.headers, c.payload), "\n")
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
