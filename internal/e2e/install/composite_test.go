package install

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

const actionPath = ".github/actions/conformance"

// A composite is as much of an action.yml as ours uses.
type composite struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	ID, If, Uses, Shell, Run string
	Dir                      string `yaml:"working-directory"`
	Env, With                map[string]string
}

// A job runs the Action as GitHub's runner would.
type job struct {
	t               *testing.T
	workspace, temp string
}

type outcome struct {
	log     string
	status  int
	outputs map[string]string
}

func (j job) use(with map[string]string) (o outcome) {
	t := j.t
	t.Helper()
	var action composite
	must(t, yaml.Unmarshal([]byte(read(t, checkout(t, actionPath), "action.yml")), &action))
	values := map[string]string{}
	for name, input := range action.Inputs {
		values["inputs."+name] = input.Default
	}
	for name, value := range with {
		if _, ok := action.Inputs[name]; !ok {
			t.Fatalf("the Action has no input %s", name)
		}
		values["inputs."+name] = value
	}
	expand := func(text string) string {
		return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(expression string) string {
			value, ok := values[strings.Trim(expression, "${} ")]
			if !ok {
				t.Fatalf("%s has no value", expression)
			}
			return value
		})
	}
	for _, s := range action.Runs.Steps {
		if o.status != 0 || s.If != "" && values[s.If] == "" {
			continue
		}
		if s.Shell != "bash" || strings.Contains(s.Run, "${{") {
			t.Fatalf("want a bash step with no expression in its script; got %+v", s)
		}
		outputs := filepath.Join(t.TempDir(), "output")
		write(t, outputs, "")
		sh := shell{t, filepath.Join(j.workspace, expand(s.Dir)), []string{
			"GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH=" + checkout(t, actionPath), "GITHUB_WORKSPACE=" + j.workspace,
			"GITHUB_OUTPUT=" + outputs, "GITHUB_STEP_SUMMARY=" + filepath.Join(j.temp, "summary"), "RUNNER_TEMP=" + j.temp,
		}}
		for name, value := range s.Env {
			sh.env = append(sh.env, name+"="+expand(value))
		}
		o.log, o.status = sh.try("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
		for line := range strings.Lines(read(t, outputs)) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			values["steps."+s.ID+".outputs."+name] = value
		}
	}
	if _, ok := values["steps.judge.outputs.status"]; !ok {
		t.Fatalf("the Action ended early:\n%s", o.log)
	}
	o.outputs = map[string]string{}
	for name, output := range action.Outputs {
		o.outputs[name] = expand(output.Value)
	}
	return o
}

// usesOfTheAction returns the inputs of each step in a workflow's job that uses the Action.
func usesOfTheAction(t *testing.T, workflow, job string) (uses []map[string]string) {
	t.Helper()
	var w struct {
		Jobs map[string]struct{ Steps []step }
	}
	must(t, yaml.Unmarshal([]byte(workflow), &w))
	for _, s := range w.Jobs[job].Steps {
		if s.Uses == published {
			uses = append(uses, s.With)
		}
	}
	if uses == nil {
		t.Fatalf("the job %s does not use %s", job, published)
	}
	return uses
}
