package draft

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcpconform/mcpconform/internal/role"
	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/schema"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

const (
	commandNames = "command cmd commandline shellcommand cmdline script"
	workdirNames = "cwd workdir workingdirectory workingdir directory dir"
	timeoutNames = "timeout wait waittime yieldtime maxwait timelimit"
)

func (t *tool) runsCommands() bool {
	if t.argument("string", commandNames) == nil || t.takesHandle() || t.named("block unblock allow add remove validate check classify") {
		return false
	}
	return t.says(`shell|bash|terminal|process|command|\bexec|\brun\b`) && !t.named("redis sql kubectl docker adb ssh browser javascript js")
}

func (t *tool) followsCommand() bool {
	return t.takesHandle() && !t.named("search") && t.says(`process|command|terminal|shell|session|job|output|input|stdin|repl`)
}

func (d *Draft) guessProcess() {
	read := best(d.tools, guessRead)
	var start *guess
	if read != nil {
		start = best(d.tools, func(t *tool) *guess {
			background := t.argument("boolean", "background runinbackground isbackground async detach detached")
			if background == nil && !t.named("start spawn launch background session open create") {
				return nil
			}
			return guessCommand("start", t, background)
		})
	}
	run := best(d.tools, func(t *tool) *guess {
		if start != nil && t == start.tool && !slices.Contains(slices.Collect(maps.Values(start.values)), "true") {
			return nil
		}
		return guessCommand("run", t, nil)
	})
	if start == nil && run != nil && read != nil {
		start, run = guessCommand("start", run.tool, nil).finish(), nil
	}
	d.add(run)
	if start == nil {
		return
	}
	input := best(d.tools, guessInput)
	stop := best(d.tools, guessStop)
	if stop != nil && reply.Plain(stop.tool.handle().Name()) != reply.Plain(read.tool.handle().Name()) {
		stop.disabled = true // the number of a job could be taken for that of any process
		stop.comment("It takes %s, but read takes %s. Remove the # only if those are the same id.", stop.tool.handle().Name(), read.tool.handle().Name())
	}
	d.add(start, input, read, stop)
	for _, g := range []*guess{start, input, read} {
		if g != nil {
			g.guessWaiting()
		}
	}
}

// guessCommand sets the argument background, which may be nil, to true.
func guessCommand(name string, t *tool, background *schema.Property) *guess {
	if !t.runsCommands() {
		return nil
	}
	g := newGuess(role.Process, name, t)
	command, rest := t.argument("string", commandNames), t.argument("string", "args arguments argv")
	switch {
	case isArray(*command):
		g.set(command, `$command | splits(" ")`)
	case rest != nil && isArray(*rest):
		g.set(command, `($command | split(" ")[0])`).set(rest, `$command | split(" ")[1:][]`)
		if !rest.Required {
			g.comment("The command is split at its spaces. If %s takes a whole shell command, give it $command and leave out %s.", command.Name(), rest.Name())
		}
	default:
		g.set(command, "$command")
	}
	return g.set(background, "true").set(t.argument("string", workdirNames), "$dir").setSeconds(timeoutNames)
}

func guessRead(t *tool) *guess {
	if !t.followsCommand() || !t.named("read output poll log logs tail status wait check get") || t.named("write send input kill stop") {
		return nil
	}
	g := newGuess(role.Process, "read", t).set(t.handle(), "$handle").setSeconds(timeoutNames)
	if !t.named("read output log logs poll tail") {
		g.comment("This tool may give only a status. The role needs one that gives the output.")
		g.doubts += 3
	}
	if position, variable := t.position(); variable != "$page" {
		g.set(position, variable)
	}
	return g
}

func guessInput(t *tool) *guess {
	text := t.argument("string", "input text stdin data line keys chars content command")
	if !t.followsCommand() || text == nil || !t.named("input send write interact stdin type") {
		return nil
	}
	return newGuess(role.Process, "input", t).set(t.handle(), "$handle").set(text, "$text").setSeconds(timeoutNames)
}

func guessStop(t *tool) *guess {
	if !t.followsCommand() || !t.named("stop kill terminate cancel close end abort") {
		return nil
	}
	g := newGuess(role.Process, "stop", t).set(t.handle(), "$handle")
	if t.named("kill") {
		g.doubts++ // where there is another, this one may be for any process of the machine
	}
	return g
}

// guessWaiting binds waiting only from an output schema. Prose could say "not waiting", or quote the command.
func (g *guess) guessWaiting() {
	for _, p := range schema.Root(g.tool.definition["outputSchema"]).Members() {
		member := ".data" + jsonval.PathStep(p.Name())
		if p.Schema["type"] == "boolean" && matches(`^(is_?)?(waiting|awaiting|needs_?input|at_?prompt)`, p.Name()) {
			g.extra = append(g.extra, [2]string{"waiting", member})
			return
		}
		for _, value := range jsonval.Array(p.Schema, "enum") {
			if matches(`^a?waiting`, jsonval.String(value)) {
				g.extra = append(g.extra, [2]string{"waiting", member + " == " + string(jsonval.Encode(value))})
				return
			}
		}
	}
	if g.name == "start" {
		g.comment(`If its replies say that a command waits for input, add to start, input and read something like  waiting: '.text | test("waiting for input")'`)
	}
}

func guessSlow(t *tool) *guess {
	if !t.named("sleep slow wait delay long") || t.takesHandle() || t.runsCommands() {
		return nil
	}
	p, jq := t.seconds("seconds duration delay sleep time wait ms milliseconds")
	if p == nil {
		return nil
	}
	g := newGuess(role.Timeouts, "slow", t).set(p, cmp.Or(jq, "$seconds"))
	if jq == "" {
		g.comment("The unit of %s is not stated. For milliseconds, write ($seconds * 1000).", p.Name())
	}
	return g
}
