// Package peers tests the runner against MCP servers that others wrote. It also
// compares the reference server with other programs, and holds the benchmarks.
//
// A test that needs such a program skips unless MCPCONFORM_TEST_PEERS names the
// folder that .ci/install has filled.
package peers

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const (
	peersVar   = "MCPCONFORM_TEST_PEERS"
	enteredVar = "MCPCONFORM_TEST_UNSHARED" // stops a second attempt to enter a namespace
)

func TestMain(m *testing.M) {
	servers := crowdedServers()
	maps.Copy(servers, costlyServers())
	servers.Main()
	adapterMain()
	if os.Getenv(peersVar) != "" && os.Getenv(enteredVar) == "" && !onlyLoopback() {
		fmt.Fprintln(os.Stderr, "cannot enter a network namespace:", enterNamespace())
	}
	m.Run()
}

// enterNamespace starts the test binary again, in this process, in a network
// namespace with only loopback. It returns only if it cannot.
func enterNamespace() error {
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		return err
	}
	args := []string{"--net"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	args = append(args, "sh", "-c", `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"`, "sh")
	// There is no way back from Exec, so try with a command that does nothing.
	if out, err := exec.Command(unshare, append(args, "true")...).CombinedOutput(); err != nil {
		return errors.Join(err, errors.New(strings.TrimSpace(string(out))))
	}
	return syscall.Exec(unshare, slices.Concat([]string{unshare}, args, os.Args), append(os.Environ(), enteredVar+"=1"))
}

// onlyLoopback reports whether loopback is up, and no other interface is.
func onlyLoopback() bool {
	interfaces, err := net.Interfaces()
	up := slices.DeleteFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp == 0 })
	return err == nil && len(up) == 1 && up[0].Flags&net.FlagLoopback != 0
}

func needNamespace(t *testing.T) {
	t.Helper()
	if !onlyLoopback() {
		t.Skip("this server listens on every interface or calls out, so it runs only in a network namespace; that needs Linux, unshare, ip, and root or user namespaces")
	}
}

// installed returns the path of a file that .ci/install makes.
func installed(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv(peersVar)
	if dir == "" {
		t.Skip(peersVar + " is unset; it names the folder that .ci/install prints")
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil || !filepath.IsAbs(dir) {
		t.Fatalf("%s must be the absolute path of a folder that holds %s; run .ci/install", peersVar, name)
	}
	return path
}
