package schema

import (
	"slices"
	"testing"

	"github.com/mcpconform/mcpconform/internal/mcp/spec"
)

func TestBudgetRefusesOnlyLargeSchemasOnceSpent(t *testing.T) {
	large := map[string]any{"anyOf": slices.Repeat([]any{true}, largeSubschemas)}
	var b Budget
	if _, err := b.Compile(large, spec.V20251125); err != nil {
		t.Fatalf("with a full budget: %v", err)
	}
	b.spent.Store(maxEffort)
	if _, err := b.Compile(large, spec.V20251125); err == nil || err.Kind != TooComplex {
		t.Errorf("a large schema gave %v; want it refused", err)
	}
	if _, err := b.Compile(map[string]any{}, spec.V20251125); err != nil {
		t.Errorf("a small schema gave %v", err)
	}
}
