package record

import "testing"

func TestSecretsStayOut(t *testing.T) {
	elicits := func(params, content string) []string {
		return []string{
			call(1, "enter", `{}`), asks("elicitation/create", params), answers(`{"action":"accept","content":` + content + `}`), says(1, "ok"),
			call(2, "echo", `{}`), says(2, "ann said hunter2 and 90210"),
		}
	}
	types := func(output string) []string {
		return []string{
			call(1, "start_process", `{"command":"login"}`), says(1, output),
			call(2, "interact_with_process", `{"pid":4821,"input":"hunter2\n"}`), says(2, "got hunter2"),
			call(3, "interact_with_process", `{"pid":4821,"input":"history"}`), says(3, "got hunter2"),
		}
	}
	typed := []string{"interact_with_process, which was given a secret", `input: "history"`, "got [redacted]"}
	for name, c := range map[string]conversation{
		"in the text of a reply": {
			[]string{
				call(1, "read", `{}`), says(1, "user: ann\npassword: hunter2 swordfish\nThe file has {\"client_secret\": \"s3cr3t-value\", \"port\": 80}"),
				call(2, "log", `{}`), says(2, "tried s3cr3t-value"),
			},
			[]string{"user: ann", `\"port\": 80`, "tried [redacted]"}, []string{"hunter2", "swordfish", "s3cr3t"},
		},
		"in the text of an argument": {
			[]string{call(1, "write", `{"content":"db:\n  password: hunter2-long\n"}`), says(1, "ok"), call(2, "log", `{}`), says(2, "tried hunter2-long")},
			[]string{"write, which was given a secret"}, []string{"hunter2"},
		},
		"as a number": {
			[]string{call(1, "enter", `{"passcode":90210}`), says(1, "ok"), call(2, "show", `{}`), says(2, `{"password":31337}`)},
			[]string{"enter, which was given a secret"}, []string{"90210", "31337"},
		},
		"names that only sound like one": {
			[]string{call(1, "list", `{"max_tokens":"4096","key":"colour","code":"password: str"}`), says(1, `{"nextPageToken":"second","PWD":"/project","KEYBOARD":"dvorak"}`)},
			[]string{"call list", "second", "/project", "dvorak"}, []string{`"[redacted]"`},
		},
		"typed after prose":  {types("PID 4821\n[sudo] password for ann: \nProcess 4821 is waiting for input"), typed, []string{"hunter2"}},
		"typed after JSON":   {types(`{"pid":4821,"output":"Enter passphrase for key 'id': "}`), typed, []string{"hunter2"}},
		"typed after colour": {types("PID 4821\n\x1b[1mPassword:\x1b[0m "), typed, []string{"hunter2"}},
		"typed at another prompt": {
			types("PID 4821\nPassword changed.\nName: "), []string{`input: "hunter2\n"`}, []string{"Left out"},
		},
		"typed twice, with another process between": {
			[]string{
				call(1, "start_process", `{}`), says(1, "PID 4821\nNew password: "),
				call(2, "interact_with_process", `{"pid":77,"input":"1+1"}`), says(2, "2"),
				call(3, "interact_with_process", `{"pid":4821,"input":"abc"}`), says(3, "Retype new password: "),
				call(4, "interact_with_process", `{"pid":4821,"input":"abd"}`), says(4, "They differ."),
			},
			[]string{`"1+1"`}, []string{"abc", "abd"},
		},
		"elicited by the message": {
			elicits(`{"message":"Enter your password"}`, `{"value":"hunter2"}`), []string{"was given a secret as input"}, []string{"hunter2"},
		},
		"elicited by a field's title": {
			elicits(`{"message":"Sign in","requestedSchema":{"properties":{"a":{"title":"Name"},"b":{"title":"Your PIN"}}}}`, `{"a":"ann","b":90210}`),
			[]string{"was given a secret as input", "ann said"}, []string{"90210"},
		},
		"a question about a password": {
			elicits(`{"message":"Reset the password?","requestedSchema":{"properties":{"when":{"enum":["today"]}}}}`, `{"sure":true,"when":"today"}`),
			[]string{"call enter"}, []string{"Left out"},
		},
	} {
		t.Run(name, c.check)
	}
}
