package record

import "testing"

func TestQuestionsAreAsserted(t *testing.T) {
	sure := asks("elicitation/create", `{"message":"Sure?","mode":"form","_meta":{"trace":1}}`)
	yes := answers(`{"action":"accept"}`)
	for name, c := range map[string]conversation{
		"after the call, and their absence after the next": {
			[]string{call(1, "ask", `{}`), sure, yes, says(1, "ok"), call(2, "quiet", `{}`), says(2, "ok")},
			[]string{"asked elicitation\ngolden -varying ask-elicitation\n", `"message": "Sure?"`, "! asked elicitation"}, []string{"trace", `"form"`},
		},
		"with the ids in them": {
			[]string{
				call(1, "create", `{}`), says(1, `{"id":"job-471"}`),
				call(2, "undo", `{}`), asks("elicitation/create", `{"message":"Drop\njob-471?"}`), yes, says(2, "ok"),
				call(3, "get", `{"id":"job-471"}`), says(3, "gone"),
			},
			[]string{`Drop\n$id?`}, []string{"job-471"},
		},
		"once calls that overlap have all ended": {
			[]string{call(1, "ask", `{}`), call(2, "other", `{}`), sure, yes, says(2, "ok"), says(1, "ok")},
			[]string{"await bg1\ngolden -varying ask '{content}'\nasked elicitation\n"}, []string{"other-elicitation"},
		},
		"not if a call that is left out may have caused them": {
			[]string{call(1, "login", `{"password":"hunter2"}`), call(2, "other", `{}`), sure, yes, says(1, "ok"), says(2, "ok")},
			[]string{"asked -any elicitation"}, []string{"Sure?"},
		},
		"not those of a call that is left out": {
			[]string{call(1, "ask", `{}`), sure, `>{"id":"q","error":{"code":1}}`, says(1, "no"), call(2, "other", `{}`), says(2, "ok")},
			[]string{"call other"}, []string{"asked elicitation", "Sure?"},
		},
		"not while polling": {
			[]string{
				call(1, "status", `{}`), sure, yes, says(1, `{"status":"pending"}`),
				call(2, "status", `{}`), sure, yes, says(2, `{"status":"done"}`),
			},
			[]string{"poll -until", "asked -any elicitation"}, []string{"Sure?"},
		},
		"not roots that only a cancelled call needed": {
			[]string{
				call(1, "a", `{}`), asks("roots/list", `{}`), answers(`{"roots":[]}`),
				`>{"method":"notifications/cancelled","params":{"requestId":1}}`, call(2, "b", `{}`), says(2, "ok"),
			},
			[]string{"answer roots"}, []string{"asked roots"},
		},
		"roots once, and only in the era that was recorded": {
			[]string{asks("roots/list", `{}`), answers(`{"roots":[]}`), call(1, "a", `{}`), says(1, "ok"), call(2, "b", `{}`), says(2, "ok")},
			[]string{"[legacy] asked roots\n\ncall b\n"}, []string{"! asked"},
		},
	} {
		t.Run(name, c.check)
	}
}
