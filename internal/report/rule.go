package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mcpconform/mcpconform/internal/spec"
)

// Explain writes all that the catalogue says of a rule.
func Explain(out io.Writer, r *spec.Rule) {
	t := Text{Out: out}
	t.printf("%s  %s  %s\n", r.ID, r.Level, r.Asks)
	t.field("why", r.Why)
	t.field("holds in", scope(r))
	t.field("unchecked", r.Unseen)
	t.field("spec", r.URL(""))
}

func scope(r *spec.Rule) string {
	revs := r.Revisions()
	text := fmt.Sprintf("%s to %s", revs[0], revs[len(revs)-1])
	switch len(revs) {
	case 1:
		text = string(revs[0])
	case len(spec.Revisions()):
		text = "all revisions"
	}
	var transports []string
	for _, t := range r.Over {
		transports = append(transports, string(t))
	}
	if transports != nil {
		text += ", over " + strings.Join(transports, " and ")
	}
	return text
}
