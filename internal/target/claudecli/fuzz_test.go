package claudecli

import (
	"reflect"
	"strings"
	"testing"
)

func FuzzFlagsSurviveRespelling(f *testing.F) {
	f.Add("-p\n--model\n--verbose\n--allowedTools\nA B\nC\n--resume\n--add-dir=a\nhello\n--\n-x")
	f.Fuzz(func(t *testing.T, lines string) {
		given, rest, err := parse(strings.Split(lines, "\n"))
		if err != nil {
			return
		}
		var args []string
		for name, values := range given {
			if len(values) == 0 && documented()["--"+name] == several {
				args = append(args, "--"+name+"=")
			} else if len(values) == 0 {
				args = append(args, "--"+name)
			}
			for _, value := range values {
				args = append(args, "--"+name+"="+value)
			}
		}
		again, restAgain, err := parse(append(append(args, "--"), rest...))
		if err != nil || !reflect.DeepEqual(given, again) || !reflect.DeepEqual(rest, restAgain) {
			t.Errorf("%q %q reads as %q %q (%v)", given, rest, again, restAgain, err)
		}
	})
}
