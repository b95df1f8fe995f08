package cli

import (
	"runtime/debug"
	"testing"
)

func TestTheModuleVersionComesBeforeTheCommit(t *testing.T) {
	for _, c := range []struct{ module, commit, modified, want string }{
		{"v1.2.3", "0123456789abcdef", "false", "v1.2.3"},
		{"(devel)", "0123456789abcdef", "false", "0123456789ab"},
		{"", "0123", "true", "0123+dirty"},
		{"", "", "", "(devel)"},
	} {
		info := &debug.BuildInfo{
			Main:     debug.Module{Version: c.module},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.commit}, {Key: "vcs.modified", Value: c.modified}},
		}
		if got := versionOf(info); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
