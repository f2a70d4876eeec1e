package objstore

import (
	"io/fs"
	"os"
	"syscall"
)

func fileIdentity(info fs.FileInfo) uint64 {
	return uint64(info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}

func openForReading(path string) (*os.File, error) { return os.Open(path) }
