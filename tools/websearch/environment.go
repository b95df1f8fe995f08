package websearch

import (
	"net/url"
	"os"
	"runtime"
	"strings"
)

const (
	plainVariables = `HOME PATH USER SHELL LANG TERM TMPDIR XDG_CONFIG_HOME CLAUDE_CONFIG_DIR
		CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX AWS_REGION AWS_DEFAULT_REGION AWS_PROFILE
		CLOUD_ML_REGION ANTHROPIC_VERTEX_PROJECT_ID GOOGLE_APPLICATION_CREDENTIALS
		NO_PROXY no_proxy NODE_EXTRA_CA_CERTS CLAUDE_CODE_CERT_STORE CLAUDE_CODE_CLIENT_CERT CLAUDE_CODE_CLIENT_KEY`
	windowsVariables = ` SystemRoot SystemDrive windir ComSpec PATHEXT USERPROFILE USERNAME HOMEDRIVE HOMEPATH
		APPDATA LOCALAPPDATA ProgramData ProgramFiles TEMP TMP CLAUDE_CODE_GIT_BASH_PATH`
	addressVariables = `ANTHROPIC_BASE_URL HTTP_PROXY HTTPS_PROXY http_proxy https_proxy`
	secretVariables  = `CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_CLIENT_KEY_PASSPHRASE`

	// A shorter password may be an ordinary word, so it is hidden only inside its address.
	distinctPassword = 8
)

// childEnvironment returns the CLI's whole environment, and the credentials in it.
func childEnvironment() (env []string, hidden secrets) {
	// Without the last, "@path" in a query would put a local file before a model that can fetch URLs.
	env = []string{"NO_COLOR=1", "FORCE_COLOR=0", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1"}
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
	for _, address := range pass(addressVariables) {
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
