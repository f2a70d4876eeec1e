package mem

import "golang.org/x/sys/unix"

// adviseHugePages makes random access to a large array cheaper, and its first use too.
func adviseHugePages(array []byte) {
	_ = unix.Madvise(array, unix.MADV_HUGEPAGE) // It is only advice.
}
