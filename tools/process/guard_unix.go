//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
)

// guardScript notes process groups until its input ends, which is when the server has died. It then kills
// them, and all that carries the tag $1. It looks more than once, since a process may fork meanwhile.
const guardScript = `groups=' '
while read -r change id; do
	case $change:$groups in
	add:*) groups="$groups$id " ;;
	drop:*" $id "*) groups="${groups%% "$id" *} ${groups#* "$id" }" ;;
	esac
done
for id in $groups; do kill -s KILL -- "-$id"; done
for pass in 1 2 3 4 5; do
	for file in $(grep -l -s -F -e "$1" /proc/[0-9]*/environ); do
		file=${file#/proc/}
		kill -s KILL "${file%/environ}"
	done
done`

// How long the guard stays after the last process group has ended, which spares a burst of commands a
// new one each, and how often it is then asked whether processes outside the groups still need it.
const (
	guardLinger  = 100 * time.Millisecond
	guardRecheck = 5 * time.Second
)

// guard keeps a small process that ends the commands if the server dies without doing so, as on SIGKILL.
// That process runs only while there is something to end. It is a last resort, so commands run without it if it fails.
type guard struct {
	tag proc.Tag

	mu     sync.Mutex
	groups int
	cmd    *exec.Cmd // nil while it does not run
	orders *os.File
	idle   *time.Timer
}

func newGuard(tag proc.Tag) *guard { return &guard{tag: tag} }

func (g *guard) add(group int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.groups++
	if g.cmd == nil {
		g.start()
	}
	g.order("add", group)
}

func (g *guard) drop(group int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.groups--
	g.order("drop", group)
	if g.groups == 0 && g.cmd != nil {
		g.idle.Reset(guardLinger)
	}
}

func (g *guard) start() {
	stdin, orders, err := os.Pipe()
	if err != nil {
		return
	}
	defer stdin.Close()
	cmd := exec.Command("/bin/sh", "-c", guardScript, "mcpconform-guard", g.tag.Env())
	cmd.Stdin = stdin
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of a signal to the server's group
	if cmd.Start() != nil {
		orders.Close()
		return
	}
	g.cmd = cmd
	g.orders = orders
	g.idle = time.AfterFunc(guardRecheck, g.stopIfIdle)
}

func (g *guard) order(change string, group int) {
	if g.cmd != nil {
		_ = g.orders.SetWriteDeadline(time.Now().Add(time.Second)) // somebody may have stopped or killed it
		_, _ = fmt.Fprintln(g.orders, change, group)
	}
}

func (g *guard) stopIfIdle() {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.groups > 0 || g.cmd == nil:
	case len(g.tag.Members()) > 0:
		g.idle.Reset(guardRecheck)
	default:
		g.stop()
	}
}

// dismiss ends the guard's process without letting it act.
func (g *guard) dismiss() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cmd != nil {
		g.stop()
	}
}

func (g *guard) stop() {
	g.idle.Stop()
	_ = g.cmd.Process.Kill() // it may have been killed already
	_ = g.cmd.Wait()
	g.orders.Close()
	g.cmd = nil
}
