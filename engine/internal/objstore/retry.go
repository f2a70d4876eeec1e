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

// stallLimit is how long the next attempt may be silent. It starts short, to get past a
// dead connection quickly, and grows, so that a store that is only slow can answer.
func (a *attempts) stallLimit() time.Duration { return a.store.client.patience / 10 << (a.stalls / 2) }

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
	return fmt.Sprintf("the store sent nothing for %v", time.Duration(s))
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
func watch(ctx context.Context, limit time.Duration) (context.Context, *watchedBody) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(limit, func() { cancel(stalled(limit)) })
	return ctx, &watchedBody{body: http.NoBody, limit: limit, timer: timer, cancel: cancel}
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
