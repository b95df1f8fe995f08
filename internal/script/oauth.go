package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/mcp/auth"
	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

func tokenCommand() *command {
	return &command{
		name: "token", params: []param{oneOf("KIND", auth.Own, auth.Altered, auth.Unsigned, auth.Expired, auth.Foreign, auth.Narrow)},
		doc: "Get a [token to test the server with](authorization.md#what-is-checked): the user's `own`, or one that is `altered`, `unsigned`, `expired`, `foreign` or `narrow`. " +
			"`.` becomes `{token, expiresIn, lacks}`, with the seconds that it has left, if known, and the scopes that a narrow one lacks. " +
			"The scenario is skipped if there is no such token to be had.",
		run: (*state).token,
	}
}

func (s *state) token(in invocation) error {
	if s.env.Facts.Transport == spec.Stdio {
		return errNeedsHTTP
	}
	variant, err := s.session.Identity.Variant(s.ctx, in.get("KIND"))
	if _, isTrouble := errors.AsType[*auth.Error](err); isTrouble {
		return err
	}
	if err != nil {
		return skip(err.Error())
	}
	result := jsonval.Object{"token": variant.Value, "lacks": texts(variant.Lacks)}
	if !variant.Expires.IsZero() {
		result["expiresIn"] = int(time.Until(variant.Expires).Seconds())
	}
	s.setResult(result)
	return nil
}

func texts(items []string) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}

func issuerCommand() *command {
	return &command{
		name: "issuer", params: []param{arg("JQ", program)},
		doc: "Read the metadata of an authorization server: the first in the array JQ that the runner [may contact](authorization.md#who-gets-credentials). " +
			"`.` becomes `{issuer, address, metadata, misses, garbled}`; `misses` describes the addresses that lack it, and `garbled` says that one of them had something else. " +
			"The scenario is skipped if none may be contacted, or can be.",
		run: (*state).issuer,
	}
}

func (s *state) issuer(in invocation) error {
	if s.env.Facts.Transport == spec.Stdio {
		return errNeedsHTTP
	}
	value, err := s.eval(in.get("JQ"))
	if err != nil {
		return err
	}
	site, issuers := s.session.Server.Site(), jsonval.Array(value)
	i := slices.IndexFunc(issuers, func(issuer any) bool { return site.Allows(jsonval.String(issuer)) })
	if i < 0 {
		return skip(fmt.Sprintf("the runner contacts an issuer on another origin only if --oauth-issuer names it, and this server's are %s", jsonval.Show(value)))
	}
	found := site.LookUpIssuer(s.ctx, jsonval.String(issuers[i]))
	if found.Document == nil && found.Unread {
		return skip("the issuer's metadata could not be read: " + strings.Join(found.Misses, "; "))
	}
	result := jsonval.Object{"issuer": issuers[i], "address": found.Address, "misses": texts(found.Misses), "garbled": found.Garbled}
	if found.Document != nil {
		result["metadata"] = found.Document
	}
	s.sent, s.received = nil, nil // the issuer's answers are no part of the conversation
	s.setResult(result)
	return nil
}
