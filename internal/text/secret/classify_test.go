package secret

import (
	"strings"
	"testing"
)

func TestInheritedValues(t *testing.T) {
	const value = "hunter2-value"
	hides := func(name string) bool {
		return Find(Sources{Inherited: []string{name + "=" + value}}).Redact(value) == Hidden
	}
	for name := range strings.FieldsSeq(`DB_PASS DB_PASS_2 DB_PASS_PROD MYSQL_PWD GH_PAT GPG_PASSPHRASE PGPASSWORD SSHPASS REDIS_PW STRIPE_KEY APIKEY
		SECRET_KEY_BASE API_TOKENS NEXTAUTH_SECRET PAGERDUTY_TOKEN RSYNC_PASSWORD FACEBOOK_PAGE_TOKEN npm_config__auth dbPass`) {
		if !hides(name) {
			t.Errorf("%s is shown", name)
		}
	}
	for name := range strings.FieldsSeq(`PWD OLDPWD PATH KEYBOARD MONKEY max_tokens MAX_OUTPUT_TOKENS nextPageToken TOKENIZERS_PARALLELISM
		SSH_AUTH_SOCK SSH_ASKPASS GIT_AUTHOR_NAME BYPASS PASS_THROUGH PATTERN TOKEN_FILE PASSWORD_STORE_DIR`) {
		if hides(name) {
			t.Errorf("%s is hidden", name)
		}
	}
}

func TestSecretsInsideInheritedValues(t *testing.T) {
	// In each value, <> mark what is hidden.
	for _, marked := range []string{
		"postgres://app:<hunter2-url>@db/notes", "redis://:<hunter2-url>@db", "amqp://app:<hun@ter/2-url>@db:5672/a", "https://<0123456789abcdef0123>@errors.test/1",
		"postgres://postgres:<postgres>@db/postgres", "mysql://root:<pw>@db", "app:<hunter2-dsn>@tcp(db:3306)/notes", "jdbc:oracle:thin:app/<hunter2-ora>@db:1521",
		"jdbc:mysql://db/notes?user=app&password=<hunter2-jdbc>&ssl=true", "Server=db;Uid=app;Pwd=<hunter2 ado>;Encrypt=yes",
		"host=db password='<hunter2 pq>' dbname=notes", "AccountName=a;AccountKey=<aHVudGVyMg+/x==>;Suffix=b", `{"client_secret": "<hunter2-json>"}`,
		"-Xmx1g -Ddb.password=<hunter2-java> -Da=b", "<sk-hunter2hunter2hunter2>", "http://db:8080/pkg/@scope", "/usr/bin:/opt/token:/bin",
	} {
		value, want := unmark(marked)
		if got := Find(Sources{Inherited: []string{"ANY=" + value}}).Redact(value); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	set := Find(Sources{Inherited: []string{"URL=postgres://app:hunter2%21url@db", "DB_PASS=hunter2", "USE_TOKEN=true"}})
	if got, want := set.Redact("hunter2!url, hunter2, true"), "[redacted], [redacted], true"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

// unmark returns a text without its <> marks, and with what they enclose hidden.
func unmark(marked string) (text, hidden string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, ">", "<"), "<") {
		text += part
		if i%2 == 1 {
			part = Hidden
		}
		hidden += part
	}
	return text, hidden
}

func TestCommands(t *testing.T) {
	for _, marked := range []string{
		"sh|-c|API_TOKEN=<x> exec server -x", "bash|-lc|export A=1 DB_PASS='<two words>';server --api-key <hunter2>&& true",
		`sh|-c|proxy -H "Authorization: Bearer <hunter2-token>" --max-tokens 4096`, "ssh|host|API_TOKEN=<hunter2> server",
		"env|PASSWORD=<two words>|server", "server|--password=<two words>|--key|<hunter2>", "server|--header|X-Api-Key:<hunter2>",
		"server|db://me:<hunter2>@host", "server|<ghp_hunter2hunter2hunter2>",
		"sh|-c|API_TOKEN=$TOKEN server --password=${PASS} --token \"$(cat file)\"", "sh|-c|API_TOKEN= server",
		"server|--max-tokens|4096|--no-auth|main.js|--token-file|/run/token|--token-url|https://a.test/b", "server|--password|--verbose",
	} {
		text, want := unmark(marked)
		command := strings.Split(text, "|")
		set := Find(Sources{Command: command})
		if Suspect(command...) != (text != want) {
			t.Errorf("%s: Suspect is wrong", marked)
		}
		for i, word := range command {
			command[i] = set.Redact(word)
		}
		if got := strings.Join(command, "|"); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

func TestSuspect(t *testing.T) {
	t.Setenv("SOME_TOKEN", "from-the-environment")
	for text, want := range map[string]bool{
		"https://a.test/mcp?key=abcd": true, "https://abcd@a.test/mcp": true, "https://a.test/mcp?s=0a1b2c3d4e": true, "Authorization: Bearer abcd": true,
		"Bearer abcd1234efgh": true, "Cookie: a=b": true, "DB_PASS=abc": true, "X-Thing: from-the-environment": true,
		"https://a.test/mcp?project=notebooks": false, "https://a.test/mcp?key=${KEY}": false, "Authorization: Bearer ${TOKEN}": false,
		"Cookie: session=${SESSION}": false, "DB_PASS=$DB_PASS": false, "DB=$DATA/notes.db": false, "Accept: text/plain": false, "": false,
	} {
		if Suspect(text) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func TestRedactShapes(t *testing.T) {
	for _, marked := range []string{
		"user: ann\n  password: <correct horse>\nport: 1", "The password: <hunter2>, then more", `{"client_secret": "<a \" b>", "id": "c"}`,
		`{\"client_secret\":\"<hunter2>\"}`, "{'apiKey': '<hunter2>'}", `password = "<hunter2>"`, "API key: <hunter2>", "**Password:** <hunter2>",
		"STRIPE_KEY=<hunter2>\nPWD=/project\nOLDPWD=/", "token: <hunter2>, user: ann", "run --password <hunter2> now", "Authorization: Basic <aHVudGVyMg==>",
		"https://x-access-token:<hunter2>@a.test/b", "Cookie: <a=b; c=d>",
		"Password: \nnext line", `waiting (detected: "Password:") for "x"`, "password: str", "token = read_token(path)", "if password == other",
		"--- PASS: TestLogin", "max_tokens: 4096", "Next page token: second", "key: colour", "sort_key=name", "password: [redacted]", "token: $id",
	} {
		text, want := unmark(marked)
		if got := RedactShapes(text); got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
	if got, want := RedactShapes("<password>hunter2</password>"), "<password>[redacted]</password>"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}
