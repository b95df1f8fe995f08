package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// standInGo builds, in no time, a file that says how it would have been built.
const standInGo = `#!/usr/bin/env bash
case "$*" in
"env GOHOSTOS") echo linux ;;
"env GOHOSTARCH") echo amd64 ;;
*)
	[[ $GOOS != "$BROKEN_OS" ]] || exit 1
	[[ $GOOS != windows ]] || exe=.exe
	echo "$GOOS $GOARCH cgo=$CGO_ENABLED" >"${*: -2:1}$(basename "${*: -1}")$exe"
esac
`

func releaseShell(t *testing.T) shell {
	needs(t, "bash", "tar", "zip", "sha256sum")
	bin := t.TempDir()
	write(t, filepath.Join(bin, "go"), standInGo)
	return shell{t, t.TempDir(), []string{"PATH=" + bin + ":" + os.Getenv("PATH")}}
}

func TestReleasePacksEveryTargetTheSameWayTwice(t *testing.T) {
	sh, script := releaseShell(t), checkout(t, ".ci/release")
	sh.run("bash", script, "-o", "first", "v1.2.3")
	sh.run("bash", "-c", `umask 077; TZ=Asia/Tokyo bash "$0" -o 'the second' v1.2.3`, script)
	sums := read(t, sh.dir, "first", "checksums.txt")
	if again := read(t, sh.dir, "the second", "checksums.txt"); again != sums || strings.Count(sums, "\n") != 6 {
		t.Errorf("want the same six archives twice; got\n%s\n%s", sums, again)
	}
	sh.dir = filepath.Join(sh.dir, "first")
	sh.run("sha256sum", "--check", "checksums.txt")
	const prefix = "mcpconform_1.2.3_"
	wantMatch(t, sh.run("tar", "--utc", "-tvf", prefix+"darwin_arm64.tar.gz"),
		`^(-rw-r--r-- 0/0 .* 2000-01-01 00:00 \S+/(LICENSE|README.md)\n){2}(-rwxr-xr-x 0/0 .* 2000-01-01 00:00 \S+/(conformance|server)\n){2}$`)
	wantMatch(t, sh.run("tar", "-xOf", prefix+"linux_amd64.tar.gz"), "linux amd64 cgo=0\nlinux amd64 cgo=1\n$")
	wantMatch(t, sh.run("tar", "-xOf", prefix+"linux_arm64.tar.gz"), "(linux arm64 cgo=0\n){2}$")
	wantMatch(t, sh.run("zip", "--show-files", prefix+"windows_amd64.zip"), `(?s)/LICENSE.*/README.md.*/conformance.exe.*/server.exe`)
}

func TestReleaseLeavesNothingHalfMade(t *testing.T) {
	sh := releaseShell(t)
	sh.env = append(sh.env, "BROKEN_OS=windows")
	write(t, filepath.Join(sh.dir, "used", "mine"), "")
	for args, want := range map[string]string{
		"-o out 1.2":                              "a VERSION like v1.2.3",
		"-o out v1.2.3 plan9/386":                 "no target plan9/386",
		"-o used v1.2.3":                          "is not empty",
		"-o out v1.2.3 linux/arm64 windows/arm64": "building windows/arm64",
	} {
		out, status := sh.try(append([]string{"bash", checkout(t, ".ci/release")}, strings.Fields(args)...)...)
		wantMatch(t, out, want)
		if left, _ := filepath.Glob(filepath.Join(sh.dir, "*", "*")); status == 0 || len(left) != 1 {
			t.Errorf("%s exited with %d, and left %q", args, status, left)
		}
	}
}
