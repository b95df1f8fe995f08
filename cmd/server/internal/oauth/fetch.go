package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"
)

const (
	maxDocument  = 1 << 20
	maxRedirects = 5
)

// fetchKeys returns at least one key. It reads the metadata each time, since the keys may move.
func (i *Issuer) fetchKeys(ctx context.Context) ([]jose.JSONWebKey, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	address, err := i.findKeys(ctx)
	if err != nil {
		return nil, err
	}
	// One by one, so that a key of an unknown kind does not spoil the others.
	var set struct{ Keys []json.RawMessage }
	err = i.getJSON(ctx, address, &set)
	if err != nil {
		return nil, err
	}
	var keys []jose.JSONWebKey
	for _, data := range set.Keys {
		var key jose.JSONWebKey
		err := key.UnmarshalJSON(data)
		if err == nil && key.IsPublic() && (key.Use == "" || key.Use == "sig") {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s has no public key for signatures", address)
	}
	return keys, nil
}

// findKeys returns the jwks_uri of the first metadata that has one.
func (i *Issuer) findKeys(ctx context.Context) (string, error) {
	var failures []error
	for _, address := range i.metadataAddresses() {
		var metadata struct {
			Issuer string `json:"issuer"`
			Keys   string `json:"jwks_uri"`
		}
		err := i.getJSON(ctx, address, &metadata)
		switch {
		case err != nil:
		case metadata.Issuer != i.id:
			err = fmt.Errorf("%s names the issuer %q, not %q", address, metadata.Issuer, i.id)
		case metadata.Keys == "":
			err = fmt.Errorf("%s has no jwks_uri", address)
		default:
			return metadata.Keys, nil
		}
		failures = append(failures, err)
	}
	return "", errors.Join(failures...)
}

// metadataAddresses lists the places of RFC 8414 and of OpenID Connect Discovery, in the order that MCP prescribes.
func (i *Issuer) metadataAddresses() []string {
	origin := i.url.Scheme + "://" + i.url.Host
	path := strings.TrimSuffix(i.url.EscapedPath(), "/")
	return slices.Compact([]string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	})
}

func (i *Issuer) getJSON(ctx context.Context, address string, document any) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	err = i.checkAddress(req.URL)
	if err != nil {
		return err
	}
	resp, err := i.client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered with status %d", req.URL, resp.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxDocument+1))
	if err != nil {
		return fmt.Errorf("reading %s: %w", req.URL, err)
	}
	if len(data) > maxDocument {
		return fmt.Errorf("%s is larger than %d bytes", req.URL, maxDocument)
	}
	err = json.Unmarshal(data, document)
	if err != nil {
		return fmt.Errorf("reading %s: %w", req.URL, err)
	}
	return nil
}

// checkAddress refuses to fetch keys by a way less safe than the issuer's own address.
func (i *Issuer) checkAddress(u *url.URL) error {
	if u.Scheme == "https" || (i.url.Scheme == "http" && Secure(u)) {
		return nil
	}
	return fmt.Errorf("the issuer points at %s, which does not use https", u)
}

func (i *Issuer) checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	return i.checkAddress(req.URL)
}
