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
func classify(err error, doc *Document) *Error {
	placeOf := func(uri string) string { return doc.place(fragmentTokens(uri)) }
	twice := func(what, first, second string) *Error {
		first, second = min(first, second), max(first, second)
		return &Error{Invalid, placeOf("#"+second) + " repeats the " + what + " of " + placeOf("#"+first) + "; want each to be unique"}
	}

	switch err := err.(type) { //nolint:errorlint // The compiler does not wrap these.
	case *jsonschema.SchemaValidationError:
		if failure, ok := err.Err.(*jsonschema.ValidationError); ok { //nolint:errorlint // Nor this.
			return &Error{Invalid, explain(failure, doc.named(), fragmentTokens(err.URL))}
		}
	case *jsonschema.JSONPointerNotFoundError:
		return doc.unreachable(DanglingRef, err.URL)
	case *jsonschema.InvalidJsonPointerError:
		return doc.unreachable(DanglingRef, err.URL)
	case *jsonschema.AnchorNotFoundError:
		return doc.unreachable(DanglingRef, err.Reference)
	case *jsonschema.LoadURLError:
		for _, dialect := range doc.uses("$schema") {
			if address, _, _ := strings.Cut(dialect.uri, "#"); address == err.URL {
				return unknownDialect(doc.place(dialect.location()), dialect.uri)
			}
		}
		return doc.unreachable(ExternalRef, err.URL)
	case *fs.PathError: // A URI at json-schema.org that is not among the built-in meta-schemas.
		return doc.unreachable(ExternalRef, "https://json-schema.org"+path.Clean(strings.TrimPrefix(err.Path, "metaschemas")))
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
