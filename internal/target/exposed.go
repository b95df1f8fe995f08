package target

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
)

// Exposed reports whether a server that the runner started for a loopback URL
// listens on every interface. Only Linux tells, and it is read, not probed, so
// that no other address is contacted.
func (s *Server) Exposed() (exposed, known bool) {
	u := s.target.URL
	if u == nil || len(s.target.Command) == 0 || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return false, false
	}
	port, _ := strconv.Atoi(wire.Port(u)) // the server has been reached there
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		data, _ := os.ReadFile(table) // without it, nothing is known
		for line := range strings.Lines(string(data)) {
			const listening = "0A"
			fields := strings.Fields(line)
			if len(fields) < 4 || fields[3] != listening {
				continue
			}
			if address, ours := strings.CutSuffix(fields[1], fmt.Sprintf(":%04X", port)); ours {
				exposed, known = exposed || strings.Trim(address, "0") == "", true
			}
		}
	}
	return exposed, known
}
