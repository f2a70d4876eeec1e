// Package samplelake generates the lake that the walkthroughs use, and serves it from an S3
// server inside the process.
//
// Bronze is raw customer interactions in 20 Parquet files. Silver is the cleaned rows, an
// Iceberg table with a partition for each of 730 days. Gold is an Iceberg table with a row a
// day. Every row follows from its id, so the lake is the same on every machine. It is
// generated once, into one archive in the user's cache folder.
package samplelake

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/lakebook/lakebook/notebooks/samplelake/s3server"
)

// Where the lake's tables are, once its buckets are sent to [Lake.URL].
const (
	Host       = "s3.us-east-1.amazonaws.com"
	BronzeURI  = "https://" + Host + "/" + bronzeFolder + "/"
	SilverURI  = "https://" + Host + "/" + silverFolder + "/"
	GoldURI    = "https://" + Host + "/" + goldFolder + "/"
	ScratchURI = "https://" + Host + "/" + scratchBucket + "/" // Empty, for exports.
)

const (
	bronzeFolder  = "lb-bronze/customer/interactions"
	silverFolder  = "lb-silver/customer/interactions"
	goldFolder    = "lb-gold/customer/executive_dashboard"
	scratchBucket = "lb-scratch"

	bronzeFiles = 20
	defaultRows = 100_000
	fullRows    = 2_556_520

	edition = 1 // Part of the archive's name. Raise it when the generator's output changes.
)

// Options chooses a lake. The zero value is the default one.
type Options struct {
	Full     bool   // 2,556,520 rows in place of 100,000.
	Rows     int    // Any other size.
	CacheDir string // In place of the user's cache folder.
	// Progress, if set, is called while a lake is generated, from one goroutine at a time.
	Progress func(done float64)
}

// Lake is a running sample lake. What is written to it lasts until Close.
type Lake struct {
	*s3server.Server
	Buckets []string
	Rows    int // In Bronze.

	archive *os.File
}

// Start serves the lake, generating it first if it is not in the cache.
func Start(ctx context.Context, options Options) (*Lake, error) {
	rows := cmp.Or(options.Rows, defaultRows)
	if options.Full {
		rows = fullRows
	}
	if options.CacheDir == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("there is no folder to keep the sample lake in: %w", err)
		}
		options.CacheDir = filepath.Join(dir, "lakebook")
	}
	path := filepath.Join(options.CacheDir, fmt.Sprintf("sample-lake-%d-%d.zip", edition, rows))
	archive, index, err := openArchive(path)
	if err != nil {
		if err = createArchive(ctx, path, rows, options.Progress); err == nil {
			archive, index, err = openArchive(path)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot generate the sample lake in %s: %w", options.CacheDir, err)
		}
	}
	lake := &Lake{Buckets: []string{"lb-bronze", "lb-silver", "lb-gold", scratchBucket}, Rows: rows, archive: archive}
	if lake.Server, err = s3server.Start(s3server.Options{}); err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	lake.CreateBucket(scratchBucket)
	for _, entry := range index.File {
		offset, err := entry.DataOffset()
		if err != nil {
			lake.Close()
			return nil, fmt.Errorf("%s is damaged; delete it to have it made again: %w", path, err)
		}
		bucket, key, _ := strings.Cut(entry.Name, "/")
		lake.Mount(bucket, key, io.NewSectionReader(archive, offset, int64(entry.UncompressedSize64)), entry.Comment, published())
	}
	return lake, nil
}

// Close stops the server.
func (l *Lake) Close() {
	l.Server.Close()
	_ = l.archive.Close() // It was only read.
}

// published is when the lake claims to have been written: just after its last event.
func published() time.Time { return dayOf(days).Add(2 * time.Hour) }

func openArchive(path string) (*os.File, *zip.Reader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	index, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, index, nil
}

// createArchive holds a lock, so that kernels that start together generate one lake between them.
func createArchive(ctx context.Context, path string, rows int, progress func(float64)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if archive, _, err := openArchive(path); err == nil {
		return archive.Close()
	}
	file, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	archive := zip.NewWriter(file)
	err = generate(ctx, rows, progress, func(name string, data []byte) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Comment: s3server.ETag(data), Method: zip.Store})
		if err == nil {
			_, err = entry.Write(data)
		}
		return err
	})
	if err := errors.Join(err, archive.Close(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
