package clientfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// variableName matches a name that is safe to show. People also paste the token itself where its variable's name belongs.
var variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]{0,63}$`)

func isShowable(name string) bool { return variableName.MatchString(name) && !secret.Suspect(name) }

// passVariables reads env_vars, which names the variables that Codex passes on beside its usual ones.
func (r *reader) passVariables() error {
	malformed := errors.New(`env_vars is not a list of names; write env_vars = ["NAME"]`)
	items, isList := r.entry["env_vars"].([]any)
	if !isList && r.entry["env_vars"] != nil {
		return malformed
	}
	for _, item := range items {
		name := cmp.Or(jsonval.String(item), jsonval.String(item, "name"))
		if name == "" || strings.Contains(name, "=") {
			return malformed
		}
		if jsonval.String(item, "source") != "remote" {
			r.server.passed = append(r.server.passed, name)
			r.keepPrivate(name, os.Getenv(name), private)
		}
	}
	return nil
}

// headersFromVariables reads env_http_headers and bearer_token_env_var.
func (r *reader) headersFromVariables() error {
	headers, err := r.object("env_http_headers")
	if err != nil {
		return err
	}
	for _, header := range slices.Sorted(maps.Keys(headers)) {
		name := jsonval.String(headers[header])
		value := os.Getenv(name)
		if strings.TrimSpace(value) == "" || r.replacesHeader(header) {
			continue
		}
		r.keepPrivate(name, value, credential)
		err = r.setHeader("env_http_headers", header, value)
		if err != nil {
			return err
		}
	}
	if !r.given("bearer_token_env_var") || r.replacesHeader("Authorization") {
		return nil
	}
	name := jsonval.String(r.entry, "bearer_token_env_var")
	token, isSet := os.LookupEnv(name)
	switch {
	case !isSet && !isShowable(name):
		return errors.New("bearer_token_env_var names no variable that is set; it takes a variable's name without $, and not the token")
	case !isSet:
		return fmt.Errorf("bearer_token_env_var: the environment variable %s %w", name, ErrUnset)
	case strings.TrimSpace(token) == "":
		return fmt.Errorf("bearer_token_env_var: the environment variable %s is empty", name)
	}
	r.keepPrivate(name, token, credential)
	return r.setHeader("bearer_token_env_var", "Authorization", "Bearer "+strings.TrimSpace(token))
}

// setHeader replaces any header of the same name.
func (r *reader) setHeader(key, name, value string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		return r.badHeaderName(key)
	}
	r.server.Header = slices.DeleteFunc(r.server.Header, isHeader(name))
	return r.addHeader("the variable that "+key+" names", name, value)
}

func (r *reader) checkForCodex() {
	r.checkEnabled()
	beside, misplaced := "command", []string{"url", "bearer_token_env_var", "http_headers", "env_http_headers"}
	if r.isRemote() {
		beside, misplaced = "url", []string{"args", "env", "env_vars", "cwd"}
	}
	for _, key := range misplaced {
		if jsonval.Has(r.entry, key) {
			r.tell("refuses %s beside %s; remove it", key, beside)
		}
	}
	if jsonval.Has(r.entry, "bearer_token") {
		r.tell("refuses bearer_token; put the token in a variable, and name that in bearer_token_env_var")
	}
	var unset []string
	for header, name := range jsonval.Map(r.entry, "env_http_headers") {
		if r.isRemote() && strings.TrimSpace(os.Getenv(jsonval.String(name))) == "" && !r.replacesHeader(header) {
			unset = append(unset, "env_http_headers."+jsonval.Clip(header, maxName))
		}
	}
	if len(unset) > 0 {
		slices.Sort(unset)
		r.tell("leaves out the header of %s while the variable that it names is unset or empty; set that variable", some(unset))
	}
}
