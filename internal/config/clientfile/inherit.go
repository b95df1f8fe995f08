package clientfile

import (
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// The variables that the TypeScript SDK and Codex pass on to a server.
const (
	sdkUnix      = "HOME LOGNAME PATH SHELL TERM USER"
	sdkWindows   = "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"
	codexUnix    = sdkUnix + " LANG LC_ALL TMPDIR TZ __CF_USER_TEXT_ENCODING"
	codexWindows = "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT POWERSHELL PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 " +
		"PWSH SHELL SYSTEMDRIVE SYSTEMROOT TEMP TMP TMPDIR USERDOMAIN USERNAME USERPROFILE WINDIR"
	codexCertificates = " BUNDLE_SSL_CA_CERT CARGO_HTTP_CAINFO CODEX_CA_CERTIFICATE CURL_CA_BUNDLE GIT_SSL_CAINFO NODE_EXTRA_CA_CERTS " +
		"NPM_CONFIG_CAFILE npm_config_cafile PIP_CERT REQUESTS_CA_BUNDLE SSL_CERT_FILE"
)

// Gemini CLI holds back a variable whose name or value suggests a credential.
var (
	geminiSecretName = regexp.MustCompile(`(?i)TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT|` +
		`^(AWS_DEFAULT_REGION|AZURE_(CLIENT|TENANT)_ID|CLIENT_ID|CONNECTION_STRING|DATABASE_URL|DB_URI|FIREBASE_PROJECT_ID|` +
		`GOOGLE_CLOUD_(ACCOUNT|PROJECT)|SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID)$`)
	geminiSecretValue = regexp.MustCompile(`(?i)-----BEGIN (CERTIFICATE|(EC|OPENSSH|PGP|RSA) PRIVATE KEY)-----|(ftp|https?|smtp)://[^:\s]+:[^@\s]+@|` +
		`(gh[oprsu]|github_pat)_\w{36}|AIzaSy[\w-]{33}|AKIA[[:alnum:]]{16}|eyJ[\w-]*\.[\w-]*\.|[rs]k_(live|test)_[[:alnum:]]{24}|xox[abpr]-[[:alnum:]-]`)
)

func passesAll(_, _ string) bool { return true }

func claudeCodePasses(name, _ string) bool { return !strings.HasPrefix(name, "OTEL_") }

func sdkPasses(name, _ string) bool { return isListed(name, sdkUnix, sdkWindows) }

func codexPasses(name, _ string) bool {
	return isListed(name, codexUnix+codexCertificates, codexWindows+codexCertificates)
}

func geminiPasses(name, value string) bool {
	switch {
	case strings.HasPrefix(name, "GEMINI_CLI_"):
		return true
	case geminiSecretValue.MatchString(value):
		return false
	}
	return strings.HasPrefix(name, "GIT_CONFIG_") || !geminiSecretName.MatchString(name)
}

func isListed(name, unix, windows string) bool {
	if runtime.GOOS == "windows" {
		return hasName(strings.Fields(windows), name)
	}
	return hasName(strings.Fields(unix), name)
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool {
		return other == name || runtime.GOOS == "windows" && strings.EqualFold(other, name)
	})
}

// Inheritance is the part of the runner's environment that a server would get from its client.
type Inheritance struct {
	From     string   // the client, or the SDK whose rule stands in for one that is not known
	Withheld []string // the names of the variables that it would not get
	Key      string   // the key of the entry that would give it one of those
}

// Inheritance says what the server would inherit from the client that owns its file.
func (s *Server) Inheritance() Inheritance {
	in := Inheritance{From: "a client on the TypeScript SDK", Key: "env"}
	passes := sdkPasses
	if s.owner != nil && s.owner.inherits != nil {
		in.From = s.owner.name
		passes = s.owner.inherits
	}
	if s.owner == codex {
		in.Key = "env_vars"
	}
	// PWD is there also when the runner has none, since Go sets it for a command in another folder.
	for _, entry := range append(os.Environ(), "PWD=") {
		name, value, _ := strings.Cut(entry, "=")
		if name != "" && !passes(name, value) && !hasName(s.passed, name) {
			in.Withheld = append(in.Withheld, name)
		}
	}
	slices.Sort(in.Withheld)
	in.Withheld = slices.Compact(in.Withheld)
	return in
}

// addClientsVariables gives the server what its client sets for every server, unless the entry removes it.
func (r *reader) addClientsVariables() error {
	if r.server.owner == nil {
		return nil
	}
	for _, entry := range r.server.owner.sets {
		name, _, _ := strings.Cut(entry, "=")
		entry, err := r.expand(entry, public)
		if err != nil {
			return err
		}
		if !slices.Contains(r.server.Unset, name) {
			r.server.Added = append(r.server.Added, entry)
		}
	}
	return nil
}
