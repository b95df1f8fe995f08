package clientfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/secret"
)

// form is a way to refer to something outside the file. Notes show it in place of the reference, which may be a part of a secret.
type form string

const (
	plainVariable  form = "${NAME}"
	withDefault    form = "${NAME:-default}"
	envVariable    form = "${env:NAME}"
	envWithDefault form = "${env:NAME:-default}"
	bareVariable   form = "$NAME"
	bracedVariable form = "{env:NAME}"
	bracedFile     form = "{file:PATH}"
	fileContent    form = "${file:PATH}"
	input          form = "${input:ID}"
	workspace      form = "${workspaceFolder}"
	currentFolder  form = "${cwd}"
	claudeProject  form = "${CLAUDE_PROJECT_DIR}"
	userHome       form = "${userHome}"
	separator      form = "${pathSeparator}"
	tilde          form = "~"
)

var (
	anyReference = regexp.MustCompile(reference.String() + "|" + bracedReference.String())
	// meantVariable is a $NAME that stands apart, and so is hardly a part of a password.
	meantVariable = regexp.MustCompile(`(?:^|[\s=])\$([A-Z_][A-Z0-9_]+)(?:$|[\s/\\:])`)
	namedForms    = map[string]form{
		"workspaceFolder": workspace, "workspaceRoot": workspace, "workspaceFolderBasename": workspace, "cwd": currentFolder,
		"CLAUDE_PROJECT_DIR": claudeProject, "userHome": userHome, "pathSeparator": separator, "/": separator,
	}
	kindForms = map[string]form{"env": envVariable, "file": fileContent, "input": input}
)

// use is one reference in a value.
type use struct {
	form form
	name string
}

func usesIn(text string) (uses []use) {
	if startsAtHome(text) {
		uses = append(uses, use{form: tilde})
	}
	for _, match := range meantVariable.FindAllStringSubmatch(text, -1) {
		uses = append(uses, use{bareVariable, match[1]})
	}
	for _, match := range anyReference.FindAllStringSubmatch(text, -1) {
		kind, name, hasDefault, braced := match[1], match[3], match[4] != "", match[5]
		switch {
		case braced == "env":
			uses = append(uses, use{form: bracedVariable})
		case braced == "file":
			uses = append(uses, use{form: bracedFile})
		case kind == "env" && hasDefault:
			uses = append(uses, use{form: envWithDefault})
		case kindForms[kind] != "":
			uses = append(uses, use{form: kindForms[kind]})
		case kind != "":
		case hasDefault:
			uses = append(uses, use{withDefault, name})
		default:
			uses = append(uses, use{cmp.Or(namedForms[name], plainVariable), name})
		}
	}
	return uses
}

// checkReferences notes the references that the client does not fill in, once for each form and remedy.
func (r *reader) checkReferences() {
	type fault struct{ what, remedy string }
	var faults []fault
	keys := map[fault][]string{}
	inScript := false
	for _, f := range r.fields() {
		text := jsonval.String(f.value)
		if f.place == inCommand && (inScript || r.server.owner.usesShell) {
			continue
		}
		inScript = secret.PrecedesScript(text) && r.startsShell()
		for _, u := range usesIn(text) {
			what, remedy := r.judge(u, f.place)
			found := fault{what, remedy}
			known := keys[found]
			if what == "" || len(known) > 0 && known[len(known)-1] == f.key {
				continue
			}
			if known == nil {
				faults = append(faults, found)
			}
			keys[found] = append(known, f.key)
		}
	}
	for _, found := range faults {
		r.tell("%s in %s; %s", found.what, some(keys[found]), found.remedy)
	}
}

var shell = regexp.MustCompile(`(?i)(^|[/\\])((ba|z|da|k|fi)?sh|cmd|pwsh|powershell)(\.exe)?$`)

// startsShell reports whether the command has a shell in it, which will expand what the client does not.
func (r *reader) startsShell() bool {
	return slices.ContainsFunc(r.words(), func(f field) bool { return shell.MatchString(jsonval.String(f.value)) })
}

// judge says what the client does about a reference and how to mend that, or returns "" if all is well.
func (r *reader) judge(u use, in place) (what, remedy string) {
	owner := r.server.owner
	_, isSet := os.LookupEnv(u.name)
	switch {
	case u.form == tilde && slices.Contains(owner.keepsTilde, in):
		return "does not expand ~", r.remedy(u.form, in)
	case u.form == tilde:
		return "", ""
	case in == inCommand && u.name != "" && jsonval.Has(r.entry[r.dialect.env], u.name):
		return "", "" // the server fills it in itself, as mcp-remote does
	case u.form == claudeProject && owner == claudeCode && !r.isPlugin():
		return "sets CLAUDE_PROJECT_DIR only for the server, and so does not expand it", "write " + owner.project
	case u.form == bareVariable && owner == gemini && !isSet:
		return "would find no value here for the variable", "set it"
	case slices.Contains(owner.expands, u.form):
		return "", ""
	case owner.unproven:
		return fmt.Sprintf("does not say that it expands %s", u.form), r.remedy(u.form, in)
	}
	return fmt.Sprintf("does not expand %s", u.form), r.remedy(u.form, in)
}

// isPlugin reports whether the file is that of a plugin of Claude Code, which has references of its own.
func (r *reader) isPlugin() bool {
	_, err := os.Stat(filepath.Join(r.folder, ".claude-plugin", "plugin.json"))
	return err == nil
}

// remedy says how the client wants to be told what a reference means.
func (r *reader) remedy(f form, in place) string {
	owner := r.server.owner
	switch {
	case f == tilde || f == userHome:
		return "write " + cmp.Or(owner.home, "the full path")
	case f == workspace || f == currentFolder || f == claudeProject:
		return "write " + cmp.Or(owner.project, "the full path")
	case f == separator:
		return "write /"
	case f == envWithDefault && slices.Contains(owner.expands, withDefault):
		return "write " + string(withDefault)
	case f == fileContent && slices.Contains(owner.expands, bracedFile):
		return "write " + string(bracedFile)
	case f == bracedFile && slices.Contains(owner.expands, fileContent):
		return "write " + string(fileContent)
	case owner == codex && in == inEnv:
		return "write the value itself, or pass the variable on by naming it in env_vars"
	case owner == codex && in == inHeaders:
		return "name the variable in bearer_token_env_var or env_http_headers"
	}
	return "write " + cmp.Or(owner.variable, "the value itself")
}
