package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	fetchGap     = time.Second      // between fetches, so that made-up tokens cannot flood the issuer
	fetchTimeout = 10 * time.Second // for the metadata and the keys together
	keysFresh    = 5 * time.Minute  // then they are fetched again, since one may have been withdrawn
	keysUsable   = time.Hour        // if that keeps failing
)

// An Issuer is an authorization server, and what is known of its keys.
type Issuer struct {
	id     string
	url    *url.URL
	client *http.Client
	warn   func(error)

	turn  chan struct{} // held while fetching. Tokens with a known key do not wait for it
	state atomic.Pointer[keyState]
}

// keyState is what the fetches so far have found. It is replaced, never changed.
type keyState struct {
	keys    []jose.JSONWebKey
	fetched time.Time // when the fetch that brought the keys began
	tried   time.Time // when the last fetch began
	err     error     // why the last fetch failed
}

// NewIssuer sends no request yet. warn is told why the keys cannot be fetched, once for each run of failures.
func NewIssuer(id string, transport http.RoundTripper, warn func(error)) (*Issuer, error) {
	u, err := ParseURL(id)
	if err != nil {
		return nil, err
	}
	if !Secure(u) {
		return nil, errors.New("it must use https, unless it is on loopback")
	}
	i := &Issuer{id: id, url: u, warn: warn, turn: make(chan struct{}, 1)}
	i.client = &http.Client{Transport: transport, CheckRedirect: i.checkRedirect}
	i.state.Store(&keyState{})
	return i, nil
}

// ID returns the issuer's identifier, exactly as it was given.
func (i *Issuer) ID() string { return i.id }

// Prefetch gets the keys before a token needs them, so that a wrong setting shows at once.
func (i *Issuer) Prefetch(ctx context.Context) { i.refresh(ctx) }

// knownKeys returns the keys that are still trusted, which may be none.
func (i *Issuer) knownKeys(ctx context.Context) []jose.JSONWebKey {
	state := i.state.Load()
	if state.keys != nil && time.Since(state.tried) >= keysFresh {
		state = i.refresh(ctx)
	}
	if time.Since(state.fetched) >= keysUsable {
		return nil
	}
	return state.keys
}

// refresh returns the outcome of a fetch that began no earlier than the call. Callers that wait together share one.
func (i *Issuer) refresh(ctx context.Context) *keyState {
	asked := time.Now()
	select {
	case i.turn <- struct{}{}:
		defer func() { <-i.turn }()
	case <-ctx.Done():
		return &keyState{err: ctx.Err()}
	}
	last := i.state.Load()
	if !last.tried.Before(asked) {
		return last
	}
	select {
	case <-time.After(time.Until(last.tried.Add(fetchGap))):
	case <-ctx.Done():
		return &keyState{err: ctx.Err()}
	}

	began := time.Now()
	keys, err := i.fetchKeys(ctx)
	if ctx.Err() != nil {
		// The caller has left, which says nothing of the issuer. The gap must hold all the same.
		<-time.After(time.Until(began.Add(fetchGap)))
		return &keyState{err: ctx.Err()}
	}
	next := &keyState{keys: keys, fetched: began, tried: began}
	if err != nil {
		next = &keyState{keys: last.keys, fetched: last.fetched, tried: began, err: err}
		if last.err == nil {
			i.warn(err)
		}
	}
	i.state.Store(next)
	return next
}
