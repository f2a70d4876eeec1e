package objstore

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	// With one request in ten failing, twelve failures in a row come once in 10^12 requests.
	maxAttempts = 12
	// An address that takes no connection is most likely wrong, and the user is waiting.
	maxDialAttempts = 3
)

// attempts decides whether and when one request is tried again.
type attempts struct {
	store         *bucketStore
	key           string
	began         time.Time // When the request last made progress.
	failures      int
	dialFailures  int
	stalls        int
	keysRefreshed bool
}

func (s *bucketStore) attempts(key string) attempts {
	return attempts{store: s, key: key, began: time.Now()}
}

// deadlines is how long an attempt may be silent: before its reply starts, and then within it.
type deadlines struct{ reply, body time.Duration }

// deadlines start short, to get past a dead connection quickly, and grow, so that a store that
// is only slow can answer.
func (a *attempts) deadlines() deadlines {
	patience := a.store.client.patience
	return deadlines{patience / 6 << min(a.stalls, 2), patience / 10 << (a.stalls / 2)}
}

// retry waits for the next attempt's turn, or returns the final error.
func (a *attempts) retry(ctx context.Context, fault error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, final := errors.AsType[*sqlerr.Error](fault); final {
		return fault
	}
	a.failures++
	patience := a.store.client.patience
	if !a.worthRetrying(fault) || a.failures >= maxAttempts || time.Since(a.began) >= patience {
		return a.store.explain(fault, a.key)
	}
	pause := min(patience/3000<<a.failures, patience/20)
	select {
	case <-time.After(pause/2 + rand.N(pause/2+1)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *attempts) worthRetrying(fault error) bool {
	if r, ok := errors.AsType[*refusal](fault); ok {
		if r.keysExpired() || r.status == http.StatusForbidden {
			a.store.client.forgetKeys(a.store.credential)
		}
		if r.keysExpired() && !a.keysRefreshed {
			a.keysRefreshed = true
			return true
		}
		return r.passing() || r.region != ""
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](fault); ok {
		return false
	}
	if _, ok := errors.AsType[stalled](fault); ok {
		a.stalls++
	}
	if isDialFault(fault) {
		a.dialFailures++
	}
	return a.dialFailures < maxDialAttempts && !errors.Is(fault, http.ErrSchemeMismatch) && !errors.Is(fault, errInsecureRedirect)
}

// stalled is the fault of an attempt that was silent for so long.
type stalled time.Duration

func (s stalled) Error() string {
	return fmt.Sprintf("the store fell silent, and the last attempt was given up after %v", time.Duration(s).Round(100*time.Millisecond))
}

// watchedBody ends a request when a read waits too long. The time between reads is the
// caller's, and does not count.
type watchedBody struct {
	body   io.ReadCloser
	limit  time.Duration
	timer  *time.Timer
	cancel context.CancelCauseFunc
}

// watch starts the clock for a reply. The request must use the returned context.
func watch(ctx context.Context, limits deadlines) (context.Context, *watchedBody) {
	ctx, cancel := context.WithCancelCause(ctx)
	began := time.Now()
	timer := time.AfterFunc(limits.reply, func() { cancel(stalled(time.Since(began))) })
	return ctx, &watchedBody{body: http.NoBody, limit: limits.body, timer: timer, cancel: cancel}
}

func (w *watchedBody) Read(p []byte) (int, error) {
	w.timer.Reset(w.limit)
	defer w.timer.Stop()
	return w.body.Read(p)
}

func (w *watchedBody) Close() error {
	w.timer.Stop()
	defer w.cancel(nil)
	return w.body.Close()
}
