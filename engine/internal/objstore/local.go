package objstore

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// localStore is the file system. Its keys are absolute paths with forward slashes.
type localStore struct {
	client     *Client
	credential Credential // For the remote objects that a local file refers to.
}

func (c *Client) locateFile(path string, credential Credential) (Location, error) {
	if path == "" {
		return Location{}, sqlerr.New(sqlerr.BadURI, "the URI is empty").WithHint(uriForms)
	}
	path = filepath.ToSlash(path)
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return Location{}, readFailed(path, err)
	}
	key := filepath.ToSlash(absolute)
	if strings.HasSuffix(path, "/") && !strings.HasSuffix(key, "/") {
		key += "/"
	}
	return Location{localStore{c, credential}, key}, nil
}

// fileURIPath turns what follows file:// into a path.
func fileURIPath(rest string) string {
	if len(rest) > 1 && filepath.VolumeName(rest[1:]) != "" {
		return rest[1:]
	}
	return rest
}

func (localStore) URI(key string) string { return key }
func (localStore) ID() string            { return "file" }
func (localStore) Remote() bool          { return false }

func (s localStore) Resolve(uri string) (Store, string, error) {
	return s.client.Resolve(uri, s.credential)
}

// Resolve is Locate for a URI that a table format's metadata holds.
func (c *Client) Resolve(uri string, credential Credential) (Store, string, error) {
	if path, ok := strings.CutPrefix(uri, "file:/"); ok && !strings.HasPrefix(path, "/") {
		uri = "file:///" + path // As Hadoop writes it.
	}
	scheme, rest, _ := strings.Cut(uri, "://")
	if name, _, _ := strings.Cut(rest, "/"); !isS3Scheme(scheme) || c.isHost(name) {
		credential = Credential{} // A file does not get to say which hosts see the keys.
	}
	location, err := c.Locate(uri, credential)
	return location.Store, location.Key, err
}

func (localStore) Stat(_ context.Context, key string) (Object, error) {
	info, err := os.Stat(key)
	switch {
	case isAbsent(err) || err == nil && !info.Mode().IsRegular():
		return Object{}, notFound(key)
	case err != nil:
		return Object{}, readFailed(key, err)
	}
	return localObject(key, info), nil
}

func localObject(key string, info fs.FileInfo) Object {
	return Object{Key: key, Size: info.Size(), Modified: info.ModTime().UTC(), Version: localVersion(info)}
}

// localVersion has the identity and mode too, so that a replaced or withdrawn file never
// passes for the one that was cached.
func localVersion(info fs.FileInfo) string {
	version := make([]byte, 0, 64)
	for _, n := range [...]uint64{uint64(info.Size()), uint64(info.ModTime().UnixNano()), fileIdentity(info), uint64(info.Mode())} {
		version = append(strconv.AppendUint(version, n, 16), '-')
	}
	return string(version[:len(version)-1])
}

func (s localStore) ReadAt(ctx context.Context, object Object, buf []byte, offset int64) error {
	if err := checkRange(s, object, offset, int64(len(buf))); err != nil {
		return err
	}
	r, err := openLocal(ctx, object, offset)
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	_, err = io.ReadFull(r, buf)
	return err
}

func (s localStore) Open(ctx context.Context, object Object, offset int64) (io.ReadCloser, error) {
	if err := checkRange(s, object, offset, 0); err != nil {
		return nil, err
	}
	r, err := openLocal(ctx, object, offset)
	if err != nil {
		return nil, err
	}
	return r, nil
}

type localReader struct {
	ctx    context.Context
	file   *os.File
	object Object
	offset int64
}

// Holder is a Store in which many reads of one object cost less if it is held open.
type Holder interface {
	Hold(ctx context.Context, object Object) (Held, error)
}

// Held is an open object. It is safe for concurrent use.
type Held interface {
	// ReadAt is as the Store's.
	ReadAt(buf []byte, offset int64) error
	io.Closer
}

func (localStore) Hold(ctx context.Context, object Object) (Held, error) {
	r, err := openLocal(ctx, object, 0)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *localReader) ReadAt(buf []byte, offset int64) error {
	if err := checkRange(localStore{}, r.object, offset, int64(len(buf))); err != nil {
		return err
	}
	_, err := io.ReadFull(&localReader{r.ctx, r.file, r.object, offset}, buf)
	return err
}

func openLocal(ctx context.Context, object Object, offset int64) (*localReader, error) {
	file, err := openForReading(object.Key)
	switch {
	case isAbsent(err) && object.Version != "":
		return nil, changed(object.Key)
	case isAbsent(err):
		return nil, notFound(object.Key)
	case err != nil:
		return nil, readFailed(object.Key, err)
	}
	meterOf(ctx).add(1, 0)
	return &localReader{ctx, file, object, offset}, nil
}

// Read checks the version after reading, so that a write during the read is noticed too.
func (r *localReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if r.offset == r.object.Size {
		return 0, io.EOF
	}
	n, err := r.file.ReadAt(p[:min(int64(len(p)), r.object.Size-r.offset)], r.offset)
	var info fs.FileInfo
	if err == nil {
		info, err = r.file.Stat()
	}
	switch {
	case err == io.EOF || err == nil && r.object.Version != "" && localVersion(info) != r.object.Version:
		return 0, changed(r.object.Key)
	case err != nil:
		return 0, readFailed(r.object.Key, err)
	}
	r.offset += int64(n)
	meterOf(r.ctx).add(0, n)
	return n, nil
}

func (r *localReader) Close() error { return r.file.Close() }

func (localStore) Delete(_ context.Context, key string) error {
	if err := os.Remove(key); err != nil && !isAbsent(err) {
		return sqlerr.New(writeFailed, "cannot delete %s: %w", key, withoutPath(err))
	}
	return nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func readFailed(path string, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return sqlerr.New(forbidden, "cannot read %s: %w", path, withoutPath(err)).WithHint("Check its owner and permissions.")
	}
	return sqlerr.New(sqlerr.ExternalReadFailed, "cannot read %s: %w", path, withoutPath(err))
}

// withoutPath unwraps an error that would name the path a second time, or a temporary one.
func withoutPath(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}
