package engine

import (
	"errors"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestDefaultMemoryLimitIsHalfOfTheMachineOrTheContainer(t *testing.T) {
	unknown := func() (uint64, error) { return 0, errors.ErrUnsupported }
	for want, got := range map[int64]int64{
		8 << 30: safeShare(memlimit.Limit(16<<30), unknown),
		1 << 30: safeShare(memlimit.Limit(16<<30), memlimit.Limit(2<<30)),
		3 << 30: safeShare(memlimit.Limit(6<<30), memlimit.Limit(64<<30)),
		2 << 30: safeShare(unknown, unknown),
	} {
		if got != want {
			t.Errorf("got %d MB, want %d", got>>20, want>>20)
		}
	}
}
