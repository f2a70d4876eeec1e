package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lakebook/lakebook/magics"
)

const (
	chunkBytes   = 4 << 10 // What a transform.Reader returns at most, so that a full chunk means "more to come".
	maxStepBytes = 64 << 20
)

// errExit means that the script has asked to end.
var errExit = errors.New("exit")

func isExit(text string) bool {
	word := strings.TrimRight(strings.TrimSpace(text), "; \t")
	return strings.EqualFold(word, "exit") || strings.EqualFold(word, "quit")
}

func (s *shell) runScript(ctx context.Context, script io.Reader) error {
	// Windows editors mark their files, and PowerShell writes UTF-16.
	script = transform.NewReader(script, unicode.BOMOverride(transform.Nop))
	var scanner magics.Scanner
	var unfed []byte
	chunk := make([]byte, chunkBytes)
	for ended := false; !ended; {
		n, err := script.Read(chunk)
		if ended = errors.Is(err, io.EOF); err != nil && !ended {
			return err
		}
		unfed = append(unfed, chunk[:n]...)
		if len(unfed)+len(scanner.Pending()) > maxStepBytes {
			return fmt.Errorf("a statement or line is longer than the limit of %d MB", maxStepBytes>>20)
		}
		lines := len(unfed)
		if ended {
			scanner.End()
		} else if at := bytes.LastIndexByte(chunk[:n], '\n'); at >= 0 {
			lines -= n - at - 1
		} else {
			continue
		}
		scanner.Feed(string(unfed[:lines]))
		unfed = append(unfed[:0], unfed[lines:]...)
		scanner.Waiting = n < len(chunk) && len(unfed) == 0
		if err := s.runReady(ctx, &scanner); errors.Is(err, errExit) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *shell) runReady(ctx context.Context, scanner *magics.Scanner) error {
	for step, ready := scanner.Next(); ready; step, ready = scanner.Next() {
		if isExit(step.Text) {
			return errExit
		}
		succeeded, err := s.run(ctx, step)
		s.failed = s.failed || !succeeded
		if err != nil {
			return err
		}
		if !succeeded && (!s.KeepGoing || ctx.Err() != nil) {
			return ErrFailed
		}
	}
	return nil
}
