package record

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpconform/mcpconform/internal/script"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

func call(id int, tool, args string) string {
	return fmt.Sprintf(`>{"id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, args)
}

func says(id int, text string) string {
	return fmt.Sprintf(`<{"id":%d,"result":{"content":[{"type":"text","text":%s}]}}`, id, jsonval.Encode(text))
}

// asks is a legacy server's question, and answers is the client's result for it.
func asks(method, params string) string {
	return fmt.Sprintf(`<{"id":"q","method":%q,"params":%s}`, method, params)
}

func answers(result string) string { return `>{"id":"q","result":` + result + `}` }

// play feeds lines to a recorder, and after each one requires a valid scenario with all its goldens.
// It returns the scenario followed by those.
func play(t *testing.T, command []string, lines ...string) (all string) {
	t.Helper()
	server := Server{
		Cmd: &exec.Cmd{Args: command}, Target: append([]string{"--"}, command...),
		Secrets: secret.Find(secret.Sources{Command: command, Inherited: os.Environ()}),
	}
	r := newRecorder(t.TempDir(), server, func(note string) {
		if !strings.HasPrefix(note, "recording to") {
			t.Error(note)
		}
	})
	for _, line := range lines {
		if line[0] == '>' {
			r.fromClient([]byte(line[1:]))
		} else {
			r.fromServer([]byte(line[1:]))
		}
		if r.file.saved == nil {
			continue
		}
		data, err := os.ReadFile(r.file.path())
		if err != nil {
			t.Fatal(err)
		}
		scenario, err := script.Parse("recorded", "recorded", data, script.Library{})
		if err != nil {
			t.Fatalf("%v in\n%s", err, data)
		}
		all = string(data)
		for _, name := range scenario.Goldens {
			golden, err := os.ReadFile(r.file.golden(name))
			if err != nil {
				t.Fatal(err)
			}
			all += string(golden)
		}
	}
	return all
}

// conversation is some messages, and what their recording must and must not hold.
type conversation struct{ lines, want, not []string }

func (c conversation) check(t *testing.T) {
	got := play(t, []string{"server", "--api-key", "from-a-flag"}, c.lines...)
	for _, want := range c.want {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
	for _, not := range c.not {
		if strings.Contains(got, not) {
			t.Errorf("want no %q in\n%s", not, got)
		}
	}
}

func TestConversations(t *testing.T) {
	t.Setenv("SERVICE_TOKEN", "from-the-environment")
	temp := filepath.Join(os.TempDir(), "tmp.ausNxL", "out.txt")
	for name, c := range map[string]conversation{
		"a pid in prose": {
			[]string{call(1, "start", `{}`), says(1, "Started with PID 48213"), call(2, "kill", `{"pid":48213}`), says(2, "48213 is gone")},
			[]string{`let pid .content[0].text ~ 'Started with PID (`, `{pid: ($pid | tonumber)}`, "$pid is gone"}, []string{"48213"},
		},
		"a pid that is repeated but never sent back": {
			[]string{call(1, "start", `{}`), says(1, "Started with PID 48213. Process 48213 runs."), call(2, "news", `{}`), says(2, "48213 is gone")},
			[]string{"Process $ID runs", "$ID is gone"}, []string{"48213"},
		},
		"the second id in JSON text": {
			[]string{call(1, "all", `{}`), says(1, `[{"id":"a-17"},{"id":"a-18"}]`), call(2, "open", `{"uri":"note://a-18"}`), says(2, "ok")},
			[]string{`let id '(.content[0].text | fromjson)[1].id'`, `"note://\($id)"`}, []string{"a-18"},
		},
		"words, small numbers and echoes": {
			[]string{
				call(1, "a", `{"id":"mine-123"}`), says(1, `{"id":"mine-123","rows":[{"id":2,"name":"otter"}]}`),
				call(2, "b", `{"id":"mine-123","rowId":2,"name":"otter"}`), says(2, "ok"),
			},
			[]string{`{id: "mine-123", name: "otter", rowId: 2}`}, []string{"let "},
		},
		"ids from a counter": {
			[]string{
				call(1, "createNote", `{}`), says(1, `{"id":12,"count":12,"at":"2026-12-01T12:00:00Z"}`),
				call(2, "get", `{"id":12,"limit":12,"query":"12"}`), says(2, "Note 12"),
			},
			[]string{`{id: $id, limit: 12, query: "12"}`, `"count": 12`, `"id": "$id"`, `"$TIME(iso)"`, "Note $id"}, nil,
		},
		"a new id without digits": {
			[]string{call(1, "add_note", `{}`), says(1, "Saved with ID: whgzkypb"), call(2, "open", `{"uri":"note://whgzkypb"}`), says(2, "ok")},
			[]string{`"note://\($id)"`}, []string{"whgzkypb"},
		},
		"a temporary file": {
			[]string{call(1, "export", `{}`), says(1, "Wrote "+temp+"."), call(2, "read", `{"path":`+jsonval.Key(temp)+`}`), says(2, "ok")},
			[]string{"let -folder TMP", "split($TMP + ", `\($id)`}, []string{"ausNxL"},
		},
		"a question that the client refused": {
			[]string{
				call(1, "ask", `{}`), `<{"id":1,"method":"sampling/createMessage"}`, `>{"id":1,"error":{"code":-1}}`, says(1, "no"),
				call(2, "other", `{}`), says(2, "ok"),
			},
			[]string{"ask, which asked for input that the client refused"}, []string{"call ask"},
		},
		"a secret that a reply repeats": {
			[]string{call(1, "whoami", `{}`), says(1, `{"apiKey":"correcthorse","hint":"use correcthorse"}`), call(2, "help", `{}`), says(2, "try correcthorse")},
			[]string{"try [redacted]"}, []string{"correcthorse"},
		},
		"a token that the server handed out": {
			[]string{call(1, "enter", `{}`), says(1, `{"token":"t0k3n-4711"}`), call(2, "open", `{"uri":"note://a?t=t0k3n-4711"}`), says(2, "ok")},
			[]string{`"note://a?t=\($id)"`}, []string{"t0k3n"},
		},
		"a state that the client changes": {
			[]string{
				call(1, "add_task", `{}`), says(1, `{"id":1,"status":"pending","title":"new"}`),
				call(2, "get_task", `{"id":1}`), says(2, `{"status":"pending","title":"before"}`),
				call(3, "complete_task", `{"id":1}`), says(3, "ok"), call(4, "get_task", `{"id":1}`), says(4, `{"status":"done","title":"after"}`),
			},
			[]string{`"new"`, `"before"`, `"after"`}, []string{"No golden"},
		},
		"polling": {
			[]string{
				call(1, "start", `{}`), says(1, `{"jobId":"j-771","status":"queued"}`),
				call(2, "status", `{"jobId":"j-771"}`), says(2, `{"status":"running"}`),
				call(3, "status", `{"jobId":"j-771"}`), says(3, `{"status":"done","sum":42}`),
			},
			[]string{`poll -until '.data.status == "done"' status '{jobId: $jobId}'`, `"sum": 42`}, []string{"call status", "queued", "running"},
		},
		"paging that stops early": {
			[]string{
				call(1, "find", `{}`), says(1, `{"id":"s-771","state":"running","hits":["a"],"nextOffset":1}`),
				call(2, "more", `{"id":"s-771","offset":1}`), says(2, `{"state":"running","hits":[],"nextOffset":1}`),
				call(3, "more", `{"id":"s-771","offset":1}`), says(3, `{"state":"running","hits":["b"],"nextOffset":2}`),
			},
			[]string{`collect -until '$n + (.data.hits | length) >= 2' .data.hits more '{id: $id, offset: $n}'`, "\"a\",\n  \"b\""}, []string{"call more"},
		},
		"ids from lines that are folded": {
			[]string{
				call(1, "find", `{}`), says(1, `{"id":"s-771","state":"running","hits":[{"id":"h-100"}],"nextOffset":1}`),
				call(2, "more", `{"id":"s-771","offset":1}`), says(2, `{"state":"complete","hits":[{"id":"h-200"}]}`),
				call(3, "status", `{"id":"h-200"}`), says(3, `{"status":"running","fileId":"f-300"}`),
				call(4, "status", `{"id":"h-200"}`), says(4, `{"status":"done","fileId":"f-300"}`),
				call(5, "open", `{"id":"f-300"}`), says(5, "ok"),
			},
			[]string{"let id2 .[1].id", "open '{id: $fileId}'"}, []string{"h-200", "f-300"},
		},
		"overtaken, cancelled and unanswered": {
			[]string{
				call(1, "wait", `{}`), call(2, "slow", `{}`), call(3, "lost", `{}`), `>{"method":"notifications/cancelled","params":{"requestId":2}}`,
				call(4, "release", `{}`), says(4, "ok"), says(2, "late"), `<{"id":1,"error":{"code":1,"message":"released"}}`,
			},
			[]string{"call -bg bg1 wait", "! await bg1", "slow, which was cancelled", "lost, which got no answer"}, []string{"late"},
		},
		"a legacy server's question": {
			[]string{call(1, "ask", `{}`), `<{"id":1,"method":"elicitation/create","params":{"message":"Sure?"}}`, `>{"id":1,"result":{"action":"accept"}}`, says(1, "ok")},
			[]string{"answer elicitation '{action: \"accept\"}'\ncall ask\n"}, nil,
		},
		"a modern server's question": {
			[]string{
				call(1, "ask", `{}`), `<{"id":1,"result":{"resultType":"input_required","requestState":"opaque","inputRequests":{"q":{"method":"elicitation/create"}}}}`,
				`>{"id":2,"method":"tools/call","params":{"name":"ask","arguments":{},"requestState":"opaque","inputResponses":{"q":{"action":"accept"}}}}`, says(2, "ok"),
			},
			[]string{"answer elicitation '{action: \"accept\"}'\ncall ask\n"}, []string{"opaque", "Left out"},
		},
		"secrets": {
			[]string{
				call(1, "login", `{"user":{"password":"hunter2"}}`), says(1, "ok"), call(2, "whoami", `{"key":"colour"}`),
				says(2, "hunter2 from-the-environment from-a-flag Bearer abcdefghijkl postgres://me:swordfish@db"),
			},
			[]string{"login, which was given a secret", `{key: "colour"}`}, []string{"hunter2", "from-the-environment", "from-a-flag", "abcdefghijkl", "swordfish"},
		},
		"names that try to be commands": {
			[]string{
				`>{"id":0,"method":"initialize"}`, `<{"id":0,"result":{"serverInfo":{"name":"../x\nexec false"}}}`,
				call(1, "a\nexec false", `{}`), says(1, "ok"), call(2, "../it's", `{"a b":"\\($x)\n"}`), says(2, "ok"),
			},
			[]string{`call '../it''s' '{"a b": "\\($x)\n"}'`}, []string{"\nexec"},
		},
	} {
		t.Run(name, c.check)
	}
}

func TestFileFollowsItsBlocksPastEveryLimit(t *testing.T) {
	f := &file{dir: t.TempDir()}
	if err := f.reserveName("long"); err != nil {
		t.Fatal(err)
	}
	for i := range 40 {
		f.set(f.add(), strings.Repeat("x", 300*i*i%20_000)+"\n")
		f.set(i/2, strings.Repeat("y", 11_000+i)+"\n")
		f.set(max(0, i-1), strings.Repeat("z", 9_000)+"\n")
		if err := f.save(); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(filepath.Join(f.dir, "long-001.txtar")); err != nil || string(got) != strings.Join(f.blocks, "") {
			t.Fatalf("after %d blocks the file differs from them (%v)", i+1, err)
		}
	}
}
