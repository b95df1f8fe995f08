package profile

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/target"
	"github.com/mcpconform/mcpconform/internal/target/claudecli"
	"github.com/mcpconform/mcpconform/internal/text/quote"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// maxSetupLog is how much of a failed set-up command's output is shown.
const maxSetupLog = 2000

// folderVariable matches whole names only, which leaves $DATABASE_URL alone.
var folderVariable = regexp.MustCompile(`\$(WORK|DATA|CLI|USER_HOME)\b|\$\{(WORK|DATA|CLI|USER_HOME)\}`)

// serverWord stands for the server's command in a set-up command.
const serverWord = "$SERVER"

// Folders are where a confined server may work.
type Folders struct {
	Work    string // $WORK: the files that a scenario gives it
	Data    string // $DATA: its own files, such as its database
	Scratch string // the runner's folder for the whole run, which holds the other two
}

// scenarioFolder matches those of the variables that stand for something without a profile too.
var scenarioFolder = regexp.MustCompile(`\$(WORK|DATA)\b|\$\{(WORK|DATA)\}`)

// NamesFolder reports whether text has $WORK or $DATA in it.
func NamesFolder(text string) bool { return scenarioFolder.MatchString(text) }

// NeedsProfile reports whether text has a variable in it that only a profile fills in.
func NeedsProfile(text string) bool {
	return folderVariable.MatchString(scenarioFolder.ReplaceAllLiteralString(text, ""))
}

func (f Folders) fillAll(texts []string) []string {
	values := map[string]string{"WORK": f.Work, "DATA": f.Data}
	var filled []string
	for _, text := range texts {
		filled = append(filled, scenarioFolder.ReplaceAllStringFunc(text, func(variable string) string { return fill(variable, values) }))
	}
	return filled
}

// Confines reports whether the profile does anything to a server as it starts.
func (p *Profile) Confines() bool {
	return p != nil && (len(p.Env) > 0 || len(p.Args) > 0 || p.Dir != "")
}

// Confine makes the profile's files in the data folder, runs its set-up command,
// and returns the target as it must be started to keep to the folders.
func (p *Profile) Confine(ctx context.Context, t target.Target, folders Folders) (*target.Target, error) {
	data := folders.Data
	if err := os.MkdirAll(data, 0o700); err != nil {
		return nil, err
	}
	t.Env = folders.fillAll(t.Env)
	if t.FillsCommand {
		t.Command = folders.fillAll(t.Command)
	}
	if p == nil {
		return &t, nil
	}
	home, _ := os.UserHomeDir() // without one, there is no cache to find in it
	values := map[string]string{"USER_HOME": home, "WORK": folders.Work, "DATA": data, "CLI": claudecli.In(data).Program()}
	expand := func(text string) string { return fill(text, values) }
	var env []string
	if p.usesStandIn() {
		path, err := p.installStandIn(folders)
		if err != nil {
			return nil, err
		}
		env = append(env, path)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		env = append(env, name+"="+expand(p.Env[name]))
	}
	t.Env = slices.Concat(env, t.Env) // the user's come last, and so win
	if p.Dir != "" {
		t.MoveTo(expand(p.Dir))
	}
	program := t.Command // without the profile's arguments, for a set-up command to add its own
	for _, word := range p.Args {
		if len(program) > 0 {
			t.Command = append(slices.Clone(t.Command), expand(word))
		}
	}
	for name, content := range p.Files {
		if err := textfile.Write(filepath.Join(data, name), []byte(fill(content, spelledFor(name, values)))); err != nil {
			return nil, err
		}
	}
	if len(p.Setup) == 0 {
		return &t, nil
	}
	var args []string
	for _, word := range p.Setup {
		switch {
		case word != serverWord:
			args = append(args, expand(word))
		case len(t.Command) == 0:
			return nil, fmt.Errorf("profile %s: its setup runs the server's command, so give -- COMMAND", p.Name)
		default:
			args = append(args, program...)
		}
	}
	if err := runSetup(ctx, args, &t, filepath.Join(data, "setup.log")); err != nil {
		return nil, fmt.Errorf("profile %s: setup: %w", p.Name, err)
	}
	return &t, nil
}

func fill(text string, values map[string]string) string {
	return folderVariable.ReplaceAllStringFunc(text, func(variable string) string { return values[strings.Trim(variable, "${}")] })
}

// spelledFor returns values as the named file must hold them: in JSON, a path can only stand inside a string.
func spelledFor(file string, values map[string]string) map[string]string {
	if !strings.EqualFold(filepath.Ext(file), ".json") {
		return values
	}
	escaped := map[string]string{}
	for name, value := range values {
		quoted := quote.Append(nil, value)
		escaped[name] = string(quoted[1 : len(quoted)-1])
	}
	return escaped
}

func runSetup(ctx context.Context, args []string, t *target.Target, logPath string) error {
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := t.Cmd(args)
	cmd.Stdout, cmd.Stderr = log, log
	group, err := proc.Start(cmd)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", args[0], proc.Explain(cmd, err))
	}
	defer group.Stop(time.Second)
	select {
	case <-group.Done():
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(t.StartTimeout):
		return fmt.Errorf("%s did not finish within %v (--start-timeout)", args[0], t.StartTimeout)
	}
	if group.State().Success() {
		return nil
	}
	output, _ := textfile.Read(logPath) // the status alone will do
	return fmt.Errorf("%s ended (%v): %s", args[0], group.State(), output[max(0, len(output)-maxSetupLog):])
}
