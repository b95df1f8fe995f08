package proc

import (
	"bufio"
	"io"
	"runtime"
	"strings"
	"testing"
)

func TestAnOrphanIsSeenAndEnded(t *testing.T) {
	cmd, in, out, started := piped(t, "abandon")
	group, err := Start(cmd)
	must(t, err)
	started()
	lines := bufio.NewReader(out)
	_, err = lines.ReadString('\n')
	must(t, err)
	<-group.Done()

	names, seen := group.Survivors()
	if seen != (runtime.GOOS == "linux" || runtime.GOOS == "windows") {
		t.Errorf("on %s, the survivors are said to be seen: %v", runtime.GOOS, seen)
	}
	if seen && (len(names) != 1 || !strings.HasPrefix(names[0], "proc.test")) || !group.LeftAny() {
		t.Errorf("the survivors are %q; want the orphan", names)
	}
	group.Stop(0)
	if names, _ := group.Survivors(); len(names) > 0 {
		t.Errorf("%q outlived Stop", names)
	}
	in.Close()
	text, err := io.ReadAll(lines)
	must(t, err)
	if len(text) > 0 {
		t.Errorf("the orphan was not killed, and printed %q", text)
	}
}
