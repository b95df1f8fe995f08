package schema

import (
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpconform/mcpconform/internal/mcp/spec/shape/phrase"
)

// classify turns the compiler's error into ours.
func classify(err error, doc any, l *links) *Error {
	whole := subject{doc, "the schema"}
	placeOf := func(uri string) string { return whole.place(fragmentTokens(uri)) }
	twice := func(what, first, second string) *Error {
		first, second = min(first, second), max(first, second)
		return &Error{Invalid, placeOf("#"+second) + " repeats the " + what + " of " + placeOf("#"+first) + "; want each to be unique"}
	}
	unreachable := func(k Kind, target string) *Error {
		if dangling := l.firstDangling(doc); dangling != nil {
			return dangling
		}
		return l.blame(k, target, doc)
	}

	switch err := err.(type) { //nolint:errorlint // The compiler does not wrap these.
	case *jsonschema.SchemaValidationError:
		if failure, ok := err.Err.(*jsonschema.ValidationError); ok { //nolint:errorlint // Nor this.
			return &Error{Invalid, explain(failure, whole, fragmentTokens(err.URL))}
		}
	case *jsonschema.JSONPointerNotFoundError:
		return unreachable(DanglingRef, err.URL)
	case *jsonschema.InvalidJsonPointerError:
		return unreachable(DanglingRef, err.URL)
	case *jsonschema.AnchorNotFoundError:
		return unreachable(DanglingRef, err.Reference)
	case *jsonschema.LoadURLError:
		for _, d := range l.dialects {
			if document, _, _ := strings.Cut(d.uri, "#"); document == err.URL {
				return unknownDialect(whole.place(d.at), d.uri)
			}
		}
		return unreachable(ExternalRef, err.URL)
	case *fs.PathError: // A URI at json-schema.org that is not among the built-in meta-schemas.
		return unreachable(ExternalRef, "https://json-schema.org"+path.Clean(strings.TrimPrefix(err.Path, "metaschemas")))
	case *jsonschema.InvalidMetaSchemaURLError:
		return &Error{Invalid, placeOf(err.URL) + " has a $schema that is not a URI"}
	case *jsonschema.ParseIDError:
		return &Error{Invalid, placeOf(err.URL) + " has an $id that is not a URI reference"}
	case *jsonschema.ParseAnchorError:
		return &Error{Invalid, placeOf(err.URL) + " has an $id whose fragment does not decode"}
	case *jsonschema.ParseURLError:
		return &Error{Invalid, "the schema refers to " + phrase.Value(err.URL) + "; want a URI reference"}
	case *jsonschema.InvalidRegexError:
		return &Error{Invalid, placeOf(err.URL) + " has " + phrase.Value(err.Regex) + "; want " + wantPattern(err.Err)}
	case *jsonschema.DuplicateIDError:
		return twice("$id", err.Ptr1, err.Ptr2)
	case *jsonschema.DuplicateAnchorError:
		return twice("anchor", err.Ptr1, err.Ptr2)
	}
	return &Error{Invalid, "the schema does not compile: " + strconv.Quote(err.Error())}
}

func fragmentTokens(uri string) []string {
	_, fragment, _ := strings.Cut(uri, "#")
	return pointerTokens(fragment)
}
