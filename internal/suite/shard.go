package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpconform/mcpconform/internal/report"
)

// split narrows the selection to the configured shard. A scenario's shard depends
// on its name alone, so adding one moves no other.
func (p *Plan) split() error {
	cfg := p.settings
	if cfg.Shard == "" {
		return nil
	}
	before, after, _ := strings.Cut(cfg.Shard, "/")
	index, _ := strconv.Atoi(before) // 0 if it is no number
	count, _ := strconv.Atoi(after)
	if index < 1 || index > count || count > report.MaxShards {
		return fmt.Errorf("--shard is %q; want I/N, such as 2/3, with I from 1 to N and N at most %d", cfg.Shard, report.MaxShards)
	}
	var names []string
	for _, s := range p.Selected {
		names = append(names, s.Name)
	}
	p.shard = &report.Shard{Index: index, Count: count, Plan: report.Digest(names, cfg.Revision, cfg.Strict, cfg.Call, cfg.CallReadOnly, cfg.Clients)}
	p.Selected = slices.DeleteFunc(p.Selected, func(s *Scenario) bool {
		sum := sha256.Sum256([]byte(s.Name))
		s.elsewhere = int(binary.BigEndian.Uint32(sum[:])%uint32(count)) != index-1
		return s.elsewhere
	})
	return nil
}
