package profile

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/proc"
	"github.com/mcpconform/mcpconform/internal/textfile"
)

// maxSetupLog is how much of a failed set-up command's output is shown.
const maxSetupLog = 2000

// folderVariable matches whole names only, which leaves $DATABASE_URL alone.
var folderVariable = regexp.MustCompile(`\$(WORK|DATA)\b|\$\{(WORK|DATA)\}`)

// Prepare makes the profile's files in data, runs its set-up command for at
// most patience, and returns the environment that confines a server to the two
// folders.
func (p *Profile) Prepare(ctx context.Context, work, data string, patience time.Duration) ([]string, error) {
	if p == nil {
		return nil, nil
	}
	expand := func(text string) string {
		return folderVariable.ReplaceAllStringFunc(text, func(variable string) string {
			if strings.Contains(variable, "WORK") {
				return work
			}
			return data
		})
	}
	var env []string
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		env = append(env, name+"="+expand(p.Env[name]))
	}
	if err := os.MkdirAll(data, 0o700); err != nil {
		return nil, err
	}
	for name, content := range p.Files {
		if err := textfile.Write(filepath.Join(data, name), []byte(expand(content))); err != nil {
			return nil, err
		}
	}
	if len(p.Setup) == 0 {
		return env, nil
	}
	args := slices.Clone(p.Setup)
	for i := range args {
		args[i] = expand(args[i])
	}
	if err := runSetup(ctx, args, env, filepath.Join(data, "setup.log"), patience); err != nil {
		return nil, fmt.Errorf("profile %s: setup: %w", p.Name, err)
	}
	return env, nil
}

func runSetup(ctx context.Context, args, env []string, logPath string, patience time.Duration) error {
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), log, log
	group, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	defer group.Stop(time.Second)
	select {
	case <-group.Done():
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return fmt.Errorf("%s did not finish within %v (--start-timeout)", args[0], patience)
	}
	if group.State().Success() {
		return nil
	}
	output, _ := textfile.Read(logPath) // the status alone will do
	return fmt.Errorf("%s ended (%v): %s", args[0], group.State(), output[max(0, len(output)-maxSetupLog):])
}
