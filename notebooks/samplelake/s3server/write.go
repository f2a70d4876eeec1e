package s3server

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"io"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
)

const (
	capacity     = 1 << 30 // The server shares its process with a kernel, which must not run out of memory.
	minPartBytes = 5 << 20
)

type upload struct {
	bucket *bucket
	key    string
	header http.Header
	parts  map[int][]byte
}

func (s *Server) write(w http.ResponseWriter, r *http.Request, b *bucket, key string) *refusal {
	body, refused := s.readBody(r)
	if refused != nil {
		return refused
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	query := r.URL.Query()
	switch {
	case query.Has("uploadId"):
		return s.continueUpload(w, r, b, key, body)
	case r.Method == http.MethodPost && query.Has("uploads"):
		id := rand.Text()
		s.uploads[id] = &upload{b, key, storedHeader(r), map[int][]byte{}}
		reply(w, struct {
			XMLName               xml.Name `xml:"InitiateMultipartUploadResult"`
			Bucket, Key, UploadId string
		}{Bucket: b.name, Key: key, UploadId: id})
	case r.Method == http.MethodPut:
		return s.store(w, r, b, key, newObject(body, storedHeader(r)))
	case r.Method == http.MethodDelete:
		s.replace(b, key, nil)
		w.WriteHeader(http.StatusNoContent)
	default:
		return &refusal{http.StatusNotImplemented, "NotImplemented"}
	}
	return nil
}

// readBody returns the content of a write, checked against the digest that was signed.
func (s *Server) readBody(r *http.Request) ([]byte, *refusal) {
	var content io.Reader = r.Body
	payload := r.Header.Get(payloadHeader)
	if strings.HasPrefix(payload, "STREAMING-") {
		content = httputil.NewChunkedReader(content) // aws-chunked has HTTP's own framing.
	}
	s.mu.Lock()
	room := max(capacity-s.held, 1<<20)
	s.mu.Unlock()
	body, err := io.ReadAll(io.LimitReader(content, room+1))
	digest := sha256.Sum256(body)
	switch {
	case err != nil:
		return nil, &refusal{http.StatusBadRequest, "IncompleteBody"}
	case int64(len(body)) > room:
		return nil, &refusal{http.StatusBadRequest, "QuotaExceeded"}
	case len(payload) == 2*len(digest) && payload != hex.EncodeToString(digest[:]):
		return nil, &refusal{http.StatusBadRequest, "XAmzContentSHA256Mismatch"}
	}
	return body, nil
}

func storedHeader(r *http.Request) http.Header {
	header := http.Header{}
	for name, values := range r.Header {
		if strings.HasPrefix(name, "X-Amz-Meta-") {
			header[name] = values
		}
	}
	return header
}

func (s *Server) store(w http.ResponseWriter, r *http.Request, b *bucket, key string, o *object) *refusal {
	if r.Header.Get("If-None-Match") == "*" && b.objects[key] != nil {
		return &refusal{http.StatusPreconditionFailed, "PreconditionFailed"}
	}
	s.replace(b, key, o)
	w.Header().Set("Etag", o.etag)
	return nil
}

func (s *Server) continueUpload(w http.ResponseWriter, r *http.Request, b *bucket, key string, body []byte) *refusal {
	id := r.URL.Query().Get("uploadId")
	u := s.uploads[id]
	if u == nil || u.bucket != b || u.key != key {
		return &refusal{http.StatusNotFound, "NoSuchUpload"}
	}
	switch r.Method {
	case http.MethodPut:
		number, err := strconv.Atoi(r.URL.Query().Get("partNumber"))
		if err != nil {
			return &refusal{http.StatusBadRequest, "InvalidArgument"}
		}
		s.held += int64(len(body) - len(u.parts[number]))
		u.parts[number] = body
		w.Header().Set("Etag", ETag(body))
		return nil
	case http.MethodPost:
		if refused := s.complete(w, r, u, body); refused != nil {
			return refused
		}
	default:
		w.WriteHeader(http.StatusNoContent)
	}
	for _, part := range u.parts {
		s.held -= int64(len(part))
	}
	delete(s.uploads, id)
	return nil
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request, u *upload, body []byte) *refusal {
	var manifest struct {
		Part []struct {
			PartNumber int
			ETag       string
		}
	}
	if xml.Unmarshal(body, &manifest) != nil || len(manifest.Part) == 0 {
		return &refusal{http.StatusBadRequest, "MalformedXML"}
	}
	var data []byte
	for i, listed := range manifest.Part {
		part, ok := u.parts[listed.PartNumber]
		switch {
		case !ok || listed.ETag != ETag(part) || i > 0 && listed.PartNumber <= manifest.Part[i-1].PartNumber:
			return &refusal{http.StatusBadRequest, "InvalidPart"}
		case len(part) < minPartBytes && i < len(manifest.Part)-1:
			return &refusal{http.StatusBadRequest, "EntityTooSmall"}
		}
		data = append(data, part...)
	}
	o := newObject(data, u.header)
	if refused := s.store(w, r, u.bucket, u.key, o); refused != nil {
		return refused
	}
	reply(w, struct {
		XMLName           xml.Name `xml:"CompleteMultipartUploadResult"`
		Bucket, Key, ETag string
	}{Bucket: u.bucket.name, Key: u.key, ETag: o.etag})
	return nil
}
