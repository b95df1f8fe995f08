package record

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpconform/mcpconform/internal/golden"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
	"github.com/mcpconform/mcpconform/internal/text/quote"
	"github.com/mcpconform/mcpconform/internal/text/secret"
	"github.com/mcpconform/mcpconform/internal/text/textfile"
)

// Limits on one recording.
const (
	maxSteps = 20_000
	maxBytes = 128 << 20 // of messages
)

// recorder turns the messages of one conversation into a scenario.
type recorder struct {
	mu      sync.Mutex
	note    func(string)
	target  []string // the arguments with which a replay finds the server
	folders []golden.Mask
	hidden  []string // the secrets that were found in the conversation
	secrets *secret.Set
	file    *file
	stopped bool
	bytes   int

	server, revision     string
	modern, changesState bool
	readOnly             map[string]bool // by tool
	listed               map[string]bool // by method
	usedFolders          []string
	roots                string // the scenario's first command, which answers the server's requests for roots

	steps    int
	open     map[string]*step          // by request id
	asked    map[string]jsonval.Object // the server's requests, by id
	awaiting []*step                   // those that the client is to repeat with input
	latest   int                       // the highest number of an answered step
	series   map[string]*series        // by the call that is repeated
	ids      map[string]*id            // by value; nil if the client used the value before any reply did
	names    map[string]int            // how often a name has been given out
	changed  []*step

	taskRequests map[string]taskRequest // the open ones, by request id

	omitted   map[string]*step // the open requests that are left out, by request id
	questions questions
	prompts   []prompt               // for passwords, with nothing typed at them yet
	echoes    map[string]golden.Mask // the ids of earlier replies that a later one may repeat without a label
}

// The first blocks of the file.
const (
	headBlock = iota
	connectBlock
)

func newRecorder(dir string, server Server, note func(string)) *recorder {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	return &recorder{
		note: note, target: server.Target, secrets: server.Secrets, folders: append(golden.Folders(server.Cmd.Args), server.Folders...),
		file:     &file{dir: dir, blocks: make([]string, connectBlock+1)},
		readOnly: map[string]bool{}, listed: map[string]bool{}, open: map[string]*step{},
		asked: map[string]jsonval.Object{}, series: map[string]*series{}, ids: map[string]*id{}, names: map[string]int{},
		taskRequests: map[string]taskRequest{},
		omitted:      map[string]*step{}, echoes: map[string]golden.Mask{}, questions: questions{pending: map[string][]any{}, unsure: map[string]bool{}},
	}
}

func (r *recorder) redact(text string) string { return secret.RedactShapes(r.secrets.Redact(text)) }

func (r *recorder) fromClient(line []byte) { r.onLine(line, r.onClientMessage) }
func (r *recorder) fromServer(line []byte) { r.onLine(line, r.onServerMessage) }

func (r *recorder) onLine(line []byte, handle func(jsonval.Object)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped || len(line) > maxLine {
		return
	}
	defer func() { // no fault of the recording may end the conversation
		if fault := recover(); fault != nil {
			r.stop(fmt.Errorf("internal error: %v", fault))
		}
	}()
	r.bytes += len(line)
	if r.bytes > maxBytes || r.steps > maxSteps {
		r.stop(fmt.Errorf("one holds at most %d requests and %d MiB", maxSteps, maxBytes>>20))
		return
	}
	value, err := jsonval.Decode(line)
	if err != nil {
		return
	}
	batch, isBatch := value.([]any)
	if !isBatch {
		batch = []any{value}
	}
	for _, message := range batch {
		handle(jsonval.Map(jsonval.Canonical(message)))
	}
	if r.idle() {
		r.assertQuestions()
	}
	if len(r.changed) > 0 {
		if err := r.save(); err != nil {
			r.stop(err)
		}
	}
}

func (r *recorder) stop(why error) {
	r.stopped = true
	r.note("the recording has stopped, and the conversation goes on: " + why.Error())
}

// waiting reports whether a request may still be unanswered.
func (r *recorder) waiting() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A task is only ever answered when the client asks.
	isRequest := func(key string) bool { return !strings.HasPrefix(key, taskPrefix) }
	return r.stopped || len(r.taskRequests) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(r.open)), isRequest)
}

func (r *recorder) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.stopped && r.file.saved != nil {
		r.assertQuestions()
		if err := r.save(); err != nil {
			r.stop(err)
		}
	}
	r.stopped = true
}

// save writes in an order that leaves every golden of the scenario in place at any moment.
func (r *recorder) save() error {
	changed, first := r.changed, r.file.saved == nil
	r.changed = nil
	if first {
		if err := r.file.reserveName(cmp.Or(slug(r.redact(r.server)), "recording")); err != nil {
			return err
		}
	}
	var rewritten []*step
	for _, s := range changed {
		s.queued = false
		s.render(r.file)
		switch {
		case s.value == nil:
		case s.written == nil:
			s.written = golden.Steady(s.value, r.masks(s), r.secrets.Redact)
			if err := os.WriteFile(r.file.golden(s.name), s.written, 0o666); err != nil {
				return err
			}
			continue
		}
		rewritten = append(rewritten, s)
	}
	r.renderHead()
	if err := r.file.save(); err != nil {
		return err
	}
	if first {
		r.note("recording to " + r.file.path() + "; replay with: " + r.replay(r.file.dir))
	}
	for _, s := range rewritten {
		if err := r.rewriteGolden(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) rewriteGolden(s *step) error {
	switch {
	case s.written == nil:
		return nil
	case s.value == nil:
		s.written = nil
		return os.Remove(r.file.golden(s.name))
	}
	data := golden.Steady(s.value, r.masks(s), r.secrets.Redact)
	if slices.Equal(data, s.written) {
		return nil
	}
	s.written = data
	return textfile.Write(r.file.golden(s.name), data)
}

func (r *recorder) replay(dir string) string {
	words := []string{"conformance", "run", dir}
	for _, word := range r.target {
		words = append(words, r.redact(word))
	}
	return oneLine(quote.Command(words...))
}

func (r *recorder) renderHead() {
	if r.file.blocks[headBlock] == "" || r.changesState && !strings.Contains(r.file.blocks[headBlock], "\n# needs:") {
		// The file is for sharing, so it names no folder of this machine.
		line := r.replay("DIR")
		for _, m := range golden.LongestFirst(r.folders) {
			line = golden.ReplacePath(line, jsonval.String(m.Value), m.Name)
		}
		head := "# " + oneLine(r.redact(cmp.Or(r.server, "The server"))) + " answers as it did when this was recorded.\n" +
			"# Replay, with DIR as this file's folder: " + line + "\n"
		if r.changesState {
			head += "# It changes what the server stores, so a second revision would not start from the same state.\n# needs: era:" + r.era() + "\n"
		}
		r.file.set(headBlock, head+"\n")
	}
	lines := "connect\n"
	for _, name := range r.usedFolders {
		lines += "let -folder " + name + "\n"
	}
	r.file.set(connectBlock, r.roots+lines)
}

func (r *recorder) era() string {
	if r.modern {
		return "modern"
	}
	return "legacy"
}

var notInFileName = regexp.MustCompile(`[^a-z0-9_]+`)

// slug makes text safe as a file's name.
func slug(text string) string {
	text = notInFileName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(text[:min(len(text), 48)], "-")
}

var control = regexp.MustCompile(`[\pC\p{Zl}\p{Zp}]`)

// oneLine keeps a peer's text from ending a comment and starting a command.
func oneLine(text string) string { return control.ReplaceAllString(text, " ") }

// unique numbers a name from its second use on.
func (r *recorder) unique(name, separator string) string {
	for base := name; ; {
		r.names[separator+base]++
		if n := r.names[separator+base]; n > 1 {
			name = fmt.Sprint(base, separator, n)
		}
		if name == base {
			return name
		}
		if r.names[separator+name] == 0 {
			r.names[separator+name]++
			return name
		}
	}
}
