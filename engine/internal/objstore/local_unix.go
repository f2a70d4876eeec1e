//go:build unix

package objstore

import (
	"io/fs"
	"os"
	"syscall"
)

func fileIdentity(info fs.FileInfo) uint64 {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino
}

// openForReading skips os.Open's attempt to poll the file, which is most of its system calls.
func openForReading(path string) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		switch err {
		case nil:
			return os.NewFile(uintptr(fd), path), nil
		case syscall.EINTR:
		default:
			return nil, err
		}
	}
}
