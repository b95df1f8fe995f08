package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// clientFor takes the first way to a client id that is open, in the specification's order.
func (s *Site) clientFor(ctx context.Context, issuer Issuer, opts LoginOptions, redirect string, scopes []string) (client, error) {
	switch {
	case opts.ClientID != "":
		return newClient(opts.ClientID, opts.ClientSecret, issuer), nil
	case opts.MetadataURL != "" && issuer.TakesURLs:
		return newClient(opts.MetadataURL, "", issuer), nil
	case issuer.Register != "":
		return s.register(ctx, issuer, redirect, scopes)
	case issuer.TakesURLs:
		return client{}, fmt.Errorf("the issuer %s does not register clients; give --oauth-client-metadata URL, or --oauth-client-id for a client that it knows", issuer.Issuer)
	}
	return client{}, fmt.Errorf("the issuer %s does not register clients; register one there with the redirect address http://127.0.0.1:PORT%s, and give --oauth-client-id and --port", issuer.Issuer, callbackPath)
}

// register makes a new client for each login, since an earlier one may have lapsed or have another port.
func (s *Site) register(ctx context.Context, issuer Issuer, redirect string, scopes []string) (client, error) {
	grants := []any{"authorization_code"}
	if len(issuer.Grants) == 0 || slices.Contains(issuer.Grants, "refresh_token") {
		grants = append(grants, "refresh_token")
	}
	request := jsonval.Object{
		"client_name": "mcpconform", "application_type": "native", "redirect_uris": []any{redirect},
		"grant_types": grants, "response_types": []any{"code"}, "token_endpoint_auth_method": methodToRegister(issuer),
	}
	// Some issuers give a client only the scopes that it has registered, and others refuse to register those of a resource.
	if len(scopes) > 0 {
		request["scope"] = strings.Join(scopes, " ")
		c, err := s.sendRegistration(ctx, issuer, request)
		if _, refused := errors.AsType[*refusal](err); !refused {
			return c, err
		}
		delete(request, "scope")
	}
	return s.sendRegistration(ctx, issuer, request)
}

// methodToRegister prefers a secret in the form to one in the header, where the Python SDK's issuer does not find the client's id.
func methodToRegister(issuer Issuer) string {
	switch {
	case len(issuer.AuthMethods) == 0 || slices.Contains(issuer.AuthMethods, "none"):
		return "none"
	case slices.Contains(issuer.AuthMethods, "client_secret_post"):
		return "client_secret_post"
	}
	return "client_secret_basic"
}

func (s *Site) sendRegistration(ctx context.Context, issuer Issuer, request jsonval.Object) (client, error) {
	resp, err := s.send(ctx, http.MethodPost, issuer.Register, nil, jsonval.Encode(request))
	if err != nil {
		return client{}, fmt.Errorf("cannot register at %s: %w", issuer.Register, withoutURL(err))
	}
	defer resp.Body.Close()
	var reply struct {
		ID          string `json:"client_id"`
		Secret      string `json:"client_secret"`
		Method      string `json:"token_endpoint_auth_method"`
		Error       string `json:"error"`
		Description string `json:"error_description"`
	}
	if decodeBody(resp, &reply) != nil || resp.StatusCode >= 300 || reply.ID == "" {
		reason := reasonOf(cmp.Or(reply.Error, fmt.Sprint("HTTP ", resp.StatusCode)), reply.Description)
		return client{}, fmt.Errorf("cannot register at %s: %w; if you have a client there, give --oauth-client-id", issuer.Register, &refusal{reason})
	}
	s.Secrets.Add(reply.Secret)
	asked := jsonval.String(request, "token_endpoint_auth_method")
	// An issuer that lists no methods, and gives a secret unasked, means it to be used in the default way.
	if reply.Method == "" && len(issuer.AuthMethods) == 0 {
		return newClient(reply.ID, reply.Secret, issuer), nil
	}
	c := client{ID: reply.ID, Secret: reply.Secret, Method: cmp.Or(reply.Method, asked)}
	if c.Method == "none" {
		c.Secret = ""
	}
	return c, nil
}
