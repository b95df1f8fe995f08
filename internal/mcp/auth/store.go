package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

const loginVersion = 1

// login is what is kept of a sign-in. Its tokens go only to this server, and to these endpoints.
type login struct {
	Version  int      `json:"version"`
	Server   string   `json:"server"`
	Issuer   string   `json:"issuer"`
	Resource string   `json:"resource"`
	TokenURL string   `json:"tokenEndpoint"`
	Revoke   string   `json:"revocationEndpoint,omitempty"`
	Client   client   `json:"client"`
	Scopes   []string `json:"scopes,omitempty"` // those that were asked for
	Access   token    `json:"accessToken"`
	Earlier  token    `json:"earlierToken,omitzero"` // one that has been replaced, to test the server with once it has expired
	Refresh  string   `json:"refreshToken,omitempty"`
}

func loginFolder() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "mcpconform", "logins"), err
}

func (s *Site) loginFile(name string) (string, error) {
	folder, err := loginFolder()
	key := sha256.Sum256([]byte(Canonical(s.URL) + "\n" + name))
	return filepath.Join(folder, fmt.Sprintf("%x.json", key[:16])), err
}

// readLogin returns nil if the identity has not signed in.
func (s *Site) readLogin(name string) (*login, error) {
	file, err := s.loginFile(name)
	if err != nil {
		return nil, nil // without a home, nothing can have been stored
	}
	data, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	stored := &login{}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the stored login: %w", err)
	case json.Unmarshal(data, stored) != nil || stored.Server != Canonical(s.URL):
		return nil, fmt.Errorf("the stored login %s is damaged; run: %s", file, s.loginLine(name, nil))
	case stored.Version > loginVersion:
		return nil, fmt.Errorf("the stored login %s is from a later mcpconform; upgrade this one", file)
	}
	s.hideClient(stored.Client)
	for _, value := range []string{stored.Access.Value, stored.Earlier.Value, stored.Refresh} {
		s.Secrets.Add(value)
	}
	return stored, nil
}

// lockLogins makes the folder, and keeps other runners out of it: a refresh token may be good for one use only.
func lockLogins() (unlock func(), err error) {
	folder, err := loginFolder()
	if err == nil {
		err = errors.Join(os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep logins: %w", err)
	}
	return lockedfile.MutexAt(filepath.Join(filepath.Dir(folder), "logins.lock")).Lock()
}

// writeLogin needs the lock held.
func (s *Site) writeLogin(name string, stored *login) error {
	file, err := s.loginFile(name)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	return textfile.WritePrivate(file, append(data, '\n'))
}

// storedLogin is the source of a user who has signed in.
type storedLogin struct {
	site *Site
	name string
}

func (l *storedLogin) obtain(ctx context.Context, stale string) (token, error) {
	unlock, err := lockLogins()
	if err != nil {
		return token{}, err
	}
	defer unlock()
	again := "run: " + l.site.loginLine(l.name, nil)
	stored, err := l.site.readLogin(l.name)
	switch {
	case err != nil:
		return token{}, err
	case stored == nil:
		return token{}, errors.New("the login has been forgotten; " + again)
	case stored.Access.Value != stale && stored.Access.isFresh(): // another runner has refreshed it
		return stored.Access, nil
	case stored.Refresh == "":
		return token{}, errors.New("the login has expired or was refused, and the issuer gave no refresh token; " + again)
	}
	// Once the issuer has rotated the refresh token, the new one must be kept whatever becomes of the run.
	params := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {stored.Refresh}, "resource": {stored.Resource}}
	granted, err := l.site.grant(context.WithoutCancel(ctx), stored.TokenURL, stored.Client, nil, params)
	if _, refused := errors.AsType[*refusal](err); refused {
		return token{}, fmt.Errorf("the login has expired, and %w; %s", err, again)
	}
	if err != nil {
		return token{}, fmt.Errorf("cannot refresh the login at %s: %w", stored.Issuer, err)
	}
	stored.Earlier = stored.Access
	stored.Access = tokenOf(granted, stored.Access.Scopes)
	stored.Refresh = cmp.Or(granted.RefreshToken, stored.Refresh)
	return stored.Access, l.site.writeLogin(l.name, stored)
}

// Logout forgets an identity's login, and asks the issuer to revoke it. It says what came of that.
func (s *Site) Logout(ctx context.Context, name string) (string, error) {
	unlock, err := lockLogins()
	if err != nil {
		return "", err
	}
	defer unlock()
	stored, _ := s.readLogin(name) // a damaged one is forgotten too
	file, err := s.loginFile(name)
	if err == nil {
		err = os.Remove(file)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "there is no login for " + Canonical(s.URL), nil
	case err != nil:
		return "", err
	case stored == nil || !s.revoke(ctx, stored):
		return "forgot the login for " + Canonical(s.URL) + "; the issuer has not revoked its tokens, so they last until they expire", nil
	}
	return "forgot the login for " + Canonical(s.URL) + ", and the issuer has revoked it", nil
}

func (s *Site) revoke(ctx context.Context, stored *login) bool {
	c := stored.Client
	form := url.Values{"token": {cmp.Or(stored.Refresh, stored.Access.Value)}, "client_id": {c.ID}}
	if c.Method == "client_secret_post" {
		form.Set("client_secret", c.Secret)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, stored.Revoke, strings.NewReader(form.Encode()))
	if err != nil || stored.Revoke == "" {
		return false
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if c.Method == "client_secret_basic" {
		req.SetBasicAuth(url.QueryEscape(c.ID), url.QueryEscape(c.Secret))
	}
	resp, err := s.client().Do(req)
	if err != nil {
		return false
	}
	resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

// ForgetAll removes every stored login, without telling the issuers.
func ForgetAll() error {
	folder, err := loginFolder()
	if err != nil {
		return err
	}
	return os.RemoveAll(folder)
}
