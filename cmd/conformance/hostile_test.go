package main

import (
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

const (
	// BADBYTES becomes invalid UTF-8 on the wire.
	poison = "::stop-commands::x ##[error]x </script><img src=x onerror=pwn()>]]>\x1b[2J\x1b]0;x\a\u009b\u202e\x00\uffff" +
		"\n\n  ::error::x\r::error::x\u2028[x](javascript:x) ``` BADBYTES"
	// hostileToken is what hostile.txtar gives the server.
	hostileToken = "Zq7/Xw9+Kp2&Vr5=Jm8?Hd3~Bn6_Tc4"
)

// hostile puts poison, and the token that it was given, wherever a server can put text.
func hostile(s *fake.Server) {
	s.Name = poison
	s.Tools = append(s.Tools, fake.Tool{Name: poison, Description: poison})
	fake.All(
		fake.Respell(`"version":"1.0"`, `"version":"</title><img src=x>\u001b[1m"`),
		fake.Respell("BADBYTES", "\xff\xc0"),
		fake.OnTool("echo", func(r *fake.Reply) {
			token := os.Getenv("API_TOKEN")
			if r.Request.HTTP != nil {
				token = strings.TrimPrefix(r.Request.HTTP.Header.Get("Authorization"), "Bearer ")
				r.Header.Set("Mcp-Echo", token)
			}
			text := poison + echoes(token)
			if r.Request.Param("arguments", "text") == "die" {
				fake.Exit(1, strings.ReplaceAll(text, "BADBYTES", "\xff"))(r)
			}
			// With so many, every limit on length cuts one of them.
			text += strings.Repeat(" "+token, 300)
			data, err := json.Marshal(fake.Object{"jsonrpc": "2.0", "id": r.Request.Message["id"], "result": fake.Text(text)})
			must(err)
			r.Frames = []fake.Frame{{Text: string(data)}}
		}),
	)(s)
}

func echoes(token string) string {
	encode := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	return fmt.Sprintf(" token %s %s %s %s %s %.20s...", token, url.QueryEscape(token), encode(token), encode("Bearer "+token), encode("x:"+token), token)
}

var (
	actsInALog = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{2028}-\x{202e}\x{ffff}]|##\[|(?m:^\s*::.*)`)
	ownCommand = regexp.MustCompile(`(?m)^::(error|warning) (file=[^:,]+,line=\d+,)?title=[^:,]+::`)
	ownSummary = regexp.MustCompile(`(?m)^<(p|details)>.*</(p|details)>$`)
)

func harmless(ts *testscript.TestScript, files []string) {
	for _, file := range files {
		text := ts.ReadFile(file)
		refuse := func(bad bool, why string) {
			if bad {
				ts.Fatalf("%s %s", file, why)
			}
		}
		refuse(!strings.Contains(text, "stop-commands"), "has nothing of the server's")
		refuse(!utf8.ValidString(text), "is not UTF-8")
		acts := actsInALog.FindString(ownCommand.ReplaceAllString(text, "annotation "))
		refuse(acts != "", fmt.Sprintf("holds %q", acts))
		for _, form := range strings.Fields(echoes(hostileToken))[1:] {
			// The first characters of base64 may stand for what precedes the token.
			for i := len(form) / 4; i+8 <= len(form); i++ {
				refuse(strings.Contains(text, form[i:i+8]), "holds a part of the token: "+form[i:i+8])
			}
		}
		refuse(strings.Contains(text, hostileToken[:4]), "holds the start of the token")
		switch filepath.Ext(file) {
		case ".json":
			refuse(!json.Valid([]byte(text)), "is not JSON")
		case ".xml":
			ts.Check(xml.Unmarshal([]byte(text), new(struct{})))
			refuse(strings.Contains(text, "<img"), "holds markup")
		case ".html":
			refuse(strings.Contains(text, "<img") || strings.Count(text, "</script>") != 1, "holds markup")
		case ".md":
			refuse(strings.Contains(text, "<img"), "holds markup")
			refuse(strings.Contains(ownSummary.ReplaceAllString(text, ""), "javascript:"), "has the server's text where Markdown applies")
		}
	}
}
