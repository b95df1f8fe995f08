package websearch

import (
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
)

const (
	plainVariables = `HOME PATH USER SHELL LANG TERM TMPDIR XDG_CONFIG_HOME CLAUDE_CONFIG_DIR
		NO_PROXY no_proxy NODE_EXTRA_CA_CERTS CLAUDE_CODE_CERT_STORE CLAUDE_CODE_CLIENT_CERT CLAUDE_CODE_CLIENT_KEY
		DISABLE_TELEMETRY DO_NOT_TRACK DISABLE_ERROR_REPORTING DISABLE_GROWTHBOOK DISABLE_FEEDBACK_COMMAND DISABLE_BUG_COMMAND
		CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY DISABLE_AUTOUPDATER DISABLE_UPDATES
		ANTHROPIC_DEFAULT_FABLE_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_DEFAULT_HAIKU_MODEL
		CLAUDE_CODE_USE_VERTEX AWS_REGION AWS_DEFAULT_REGION AWS_PROFILE
		CLOUD_ML_REGION ANTHROPIC_VERTEX_PROJECT_ID GOOGLE_APPLICATION_CREDENTIALS CLAUDE_CODE_SKIP_VERTEX_AUTH`
	windowsVariables = ` SystemRoot SystemDrive windir ComSpec PATHEXT USERPROFILE USERNAME HOMEDRIVE HOMEPATH
		APPDATA LOCALAPPDATA ProgramData ProgramFiles TEMP TMP CLAUDE_CODE_GIT_BASH_PATH`
	addressVariables = `ANTHROPIC_BASE_URL ANTHROPIC_VERTEX_BASE_URL HTTP_PROXY HTTPS_PROXY http_proxy https_proxy`
	secretVariables  = `CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_CLIENT_KEY_PASSPHRASE`

	// A shorter password may be an ordinary word, so it is hidden only inside its address.
	distinctPassword = 8
)

// A provider is a cloud that serves the models. A user may hold its credentials for other
// work, so they are passed on only if one of its switches is set.
type provider struct{ switches, plain, addresses, secret string }

func providers() []provider {
	return []provider{{
		switches: `CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_MANTLE CLAUDE_CODE_USE_ANTHROPIC_AWS`,
		plain: `AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE AWS_CA_BUNDLE AWS_ROLE_ARN AWS_ROLE_SESSION_NAME AWS_WEB_IDENTITY_TOKEN_FILE
			AWS_CONTAINER_CREDENTIALS_RELATIVE_URI AWS_CONTAINER_CREDENTIALS_FULL_URI AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE
			ANTHROPIC_AWS_WORKSPACE_ID ANTHROPIC_BEDROCK_REGION_PREFIX ANTHROPIC_BEDROCK_SERVICE_TIER
			CLAUDE_CODE_SKIP_BEDROCK_AUTH CLAUDE_CODE_SKIP_MANTLE_AUTH CLAUDE_CODE_SKIP_ANTHROPIC_AWS_AUTH`,
		addresses: `ANTHROPIC_AWS_BASE_URL ANTHROPIC_BEDROCK_BASE_URL ANTHROPIC_BEDROCK_MANTLE_BASE_URL`,
		secret:    `AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_CONTAINER_AUTHORIZATION_TOKEN AWS_BEARER_TOKEN_BEDROCK ANTHROPIC_AWS_API_KEY`,
	}, {
		switches:  `CLAUDE_CODE_USE_FOUNDRY`,
		plain:     `ANTHROPIC_FOUNDRY_RESOURCE CLAUDE_CODE_SKIP_FOUNDRY_AUTH AZURE_TENANT_ID AZURE_CLIENT_ID AZURE_CLIENT_CERTIFICATE_PATH AZURE_FEDERATED_TOKEN_FILE AZURE_CONFIG_DIR`,
		addresses: `ANTHROPIC_FOUNDRY_BASE_URL`,
		secret:    `ANTHROPIC_FOUNDRY_API_KEY ANTHROPIC_FOUNDRY_AUTH_TOKEN AZURE_CLIENT_SECRET`,
	}}
}

func (p provider) isChosen() bool {
	return slices.ContainsFunc(strings.Fields(p.switches), func(name string) bool {
		return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(variable(name)))
	})
}

// childEnvironment returns the CLI's whole environment, and the credentials in it.
func childEnvironment() (env []string, hidden secrets) {
	// Without the last two, "@path" in a query, or the CLI's notes on the user's projects, would come before a model that can fetch URLs.
	env = []string{"NO_COLOR=1", "FORCE_COLOR=0", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1"}
	pass := func(names string) (values []string) {
		for name := range strings.FieldsSeq(names) {
			if name, value := lookUp(name); value != "" {
				env = append(env, name+"="+value)
				values = append(values, value)
			}
		}
		return values
	}
	pass(plainVariables)
	if runtime.GOOS == "windows" {
		pass(windowsVariables)
	}
	values := pass(secretVariables)
	// The CLI prefers a key to a subscription, and a key is billed by use.
	if variable("CLAUDE_BRIDGE_USE_API_KEY") == "1" {
		values = append(values, pass("ANTHROPIC_API_KEY")...)
	}
	addresses := pass(addressVariables)
	for _, p := range providers() {
		pass(p.switches)
		if p.isChosen() {
			pass(p.plain)
			addresses = append(addresses, pass(p.addresses)...)
			values = append(values, pass(p.secret)...)
		}
	}
	for _, address := range addresses {
		values = append(values, credentialsIn(address)...)
	}
	return env, newSecrets(values)
}

// lookUp returns a variable under the name that the server was given. Windows ignores the case of
// names, so there https_proxy finds HTTPS_PROXY, and would take its place.
func lookUp(name string) (spelled, value string) {
	if runtime.GOOS == "windows" {
		for _, entry := range os.Environ() {
			spelled, value, _ = strings.Cut(entry, "=")
			if strings.EqualFold(spelled, name) {
				return spelled, value
			}
		}
	}
	return name, os.Getenv(name)
}

// credentialsIn reads the address by hand, since proxies are often written in ways that net/url refuses.
func credentialsIn(address string) []string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	at := strings.LastIndexByte(address, '@')
	if at < 0 {
		return nil
	}
	var found []string
	password := address[:at] // a name alone is a token
	if _, after, ok := strings.Cut(password, ":"); ok {
		found = append(found, address[:at])
		password = after
	}
	if len(password) >= distinctPassword {
		decoded, _ := url.PathUnescape(password) // empty if it is not encoded
		found = append(found, password, decoded)
	}
	return found
}
