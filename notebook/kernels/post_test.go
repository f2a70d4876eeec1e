package kernels

import (
	"errors"
	"strconv"
	"testing"

	"github.com/lakebook/lakebook/kernel/wire"
)

func TestKeptOutputIsBoundedAndEndsWithTheNewest(t *testing.T) {
	k := &Kernel{}
	for i := range 3 * maxAway {
		keeper := k.Attach("keeper")
		k.Attach(strconv.Itoa(i)).Detach()
		keeper.Detach()
	}
	if len(k.office.boxes) > maxAway {
		t.Errorf("%d mailboxes are kept", len(k.office.boxes))
	}
	const sent = 200
	content := make([]byte, 1<<20)
	for i := range sent {
		k.office.deliver(wire.Message{Channel: wire.IOPub, Header: wire.Header{ID: strconv.Itoa(i + 1)}, Content: content})
	}

	// A write that fails must not cost its message.
	var refused, first string
	_ = k.Attach("keeper").Forward(func(m wire.Message) error {
		refused = m.Header.ID
		return errors.New("gone")
	})
	kept := 0
	_ = k.Attach("keeper").Forward(func(m wire.Message) error {
		if kept++; kept == 1 {
			first = m.Header.ID
		}
		if m.Header.ID == strconv.Itoa(sent) {
			return errors.New("enough")
		}
		return nil
	})
	if first != refused || kept*len(content) > maxMailboxBytes {
		t.Errorf("%d messages were kept from %s on; the write of %s had failed", kept, first, refused)
	}
}
