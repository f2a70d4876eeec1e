package heap

import "syscall"

// growWithHugePages returns size bytes of advised heap, or nil if it cannot.
func growWithHugePages(size int) []byte {
	if hugePageMode() != "always [madvise] never\n" {
		return nil
	}
	// The runtime dies if it is refused memory, so find out first.
	trial, err := syscall.Mmap(-1, 0, 2*size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil || syscall.Munmap(trial) != nil {
		return nil
	}
	advised := make([]byte, size)
	_ = syscall.Madvise(advised, syscall.MADV_HUGEPAGE) // It is only advice.
	return advised
}

func hugePageMode() string {
	fd, err := syscall.Open("/sys/kernel/mm/transparent_hugepage/enabled", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = syscall.Close(fd) }()
	var text [64]byte
	n, _ := syscall.Read(fd, text[:])
	return string(text[:max(n, 0)])
}
