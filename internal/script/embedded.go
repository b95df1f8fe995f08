package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/suggest"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// filesVariable holds the texts of the embedded files, by name.
const filesVariable = "__embedded"

// filePrelude reads them.
const filePrelude = `
def file($name): $` + filesVariable + `[$name] // error("there is no embedded file \($name)");
def json($name): file($name) | fromjson;`

var fileCall = regexp.MustCompile(`(?:^|[^\w.$@])(file|json)\(\s*"([^"\\]+)"\s*\)`)

func embeddedName(f txtar.File) string { return strings.TrimPrefix(f.Name, "$WORK/") }

// embeddedTexts returns the value of filesVariable.
func (sc *Scenario) embeddedTexts() jsonval.Object {
	texts := jsonval.Object{}
	for _, f := range sc.archive.Files {
		texts[embeddedName(f)] = string(f.Data)
	}
	return texts
}

// embed adds an included file's files to the scenario's, which win.
func (l *linter) embed(files []txtar.File) {
	archive, have := l.scenario.archive, l.scenario.embeddedTexts()
	for _, f := range files {
		if have[embeddedName(f)] == nil {
			archive.Files = append(archive.Files, f)
		}
	}
}

// fileCalls checks the files that a program names.
func (l *linter) fileCalls(src string) error {
	for _, match := range fileCall.FindAllStringSubmatch(src, -1) {
		function, name := match[1], match[2]
		if strings.Contains(src, "def "+function) { // the program's own
			continue
		}
		files := l.scenario.archive.Files
		i := slices.IndexFunc(files, func(f txtar.File) bool { return embeddedName(f) == name })
		if i < 0 {
			return fmt.Errorf("there is no embedded file %s%s", name, suggest.Hint(name, jsonval.SortedKeys(l.scenario.embeddedTexts())))
		}
		if function != "json" {
			continue
		}
		if _, err := textfile.DecodeJSON(files[i].Data); err != nil {
			return fmt.Errorf("the embedded file %s is not JSON: %w", name, err)
		}
	}
	return nil
}
