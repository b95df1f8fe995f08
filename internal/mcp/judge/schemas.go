package judge

import (
	"crypto/sha256"
	"sync"
	"sync/atomic"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// Schemas remembers what is wrong with each schema, since many conversations list the same
// tools, and compiling is most of the judge's work. The zero value is ready, and safe for concurrent use.
type Schemas struct {
	faults  sync.Map // It maps a schemaKey to a *schema.Error.
	budget  schema.Budget
	stopped atomic.Bool
}

// Stop leaves later schemas unchecked, so that an interrupted run need not wait for them.
func (s *Schemas) Stop() { s.stopped.Store(true) }

type schemaKey struct {
	rev spec.Revision
	sum [sha256.Size]byte
}

// fault returns nil for a schema that can be used.
func (s *Schemas) fault(doc jsonval.Object, rev spec.Revision) *schema.Error {
	if s.stopped.Load() {
		return nil
	}
	key := schemaKey{rev, sha256.Sum256(jsonval.Encode(doc))}
	if known, ok := s.faults.Load(key); ok {
		return known.(*schema.Error)
	}
	_, err := s.budget.Compile(doc, rev)
	s.faults.Store(key, err)
	return err
}
