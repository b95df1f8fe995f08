package websearch

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
)

const (
	maxMessage = 16 << 20
	maxOutput  = 256 << 20
)

// ansi matches control sequences and operating system commands. Neither can stand raw in JSON.
var ansi = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])`)

func stripANSI(text []byte) []byte {
	if bytes.IndexByte(text, 0x1b) < 0 {
		return text
	}
	return ansi.ReplaceAll(text, nil)
}

// An output finds the CLI's messages in its stdout. Only settled may be used while read runs.
type output struct {
	transcript
	settled  chan struct{} // closed when there is nothing more to wait for
	noise    head          // what was not a message
	open     []byte        // a JSON value that goes on in later lines
	skipped  bool          // a message was over maxMessage
	overflow bool          // the whole was over maxOutput
}

func newOutput() *output { return &output{settled: make(chan struct{})} }

func (o *output) read(from io.Reader) {
	limited := &io.LimitedReader{R: from, N: maxOutput}
	chunk := make([]byte, 64<<10)
	var line []byte
	for o.result == nil {
		n, err := limited.Read(chunk)
		for part := range bytes.Lines(chunk[:n]) {
			if len(line) <= maxMessage {
				line = append(line, part...)
			}
			if bytes.HasSuffix(part, []byte("\n")) || n < len(chunk) && o.closes(line) {
				o.take(line)
				line = line[:0]
			}
		}
		if err != nil {
			o.take(line)
			break
		}
	}
	o.abandon()
	o.overflow = limited.N == 0
	if o.result != nil || o.overflow {
		close(o.settled)
	}
	_, _ = io.Copy(io.Discard, from) // a full pipe would keep the child from exiting
}

// closes reports whether an unended line finishes a value. A process that lingers may never end the line.
func (o *output) closes(line []byte) bool {
	end := bytes.TrimSpace(stripANSI(line[max(0, len(line)-64):]))
	if !bytes.HasSuffix(end, []byte("}")) && !bytes.HasSuffix(end, []byte("]")) || len(line) > maxMessage {
		return false
	}
	line = stripANSI(line)
	if o.open != nil && len(line) == 1 {
		return true
	}
	return o.open == nil && json.Valid(line)
}

func (o *output) take(line []byte) {
	if len(line)+len(o.open) > maxMessage {
		o.skipped = true
		o.open = nil // most likely a fetched page, which the answer can do without
		return
	}
	o.line(stripANSI(line))
}

// line relies on pretty-printers to indent all but the first and last line of a value.
func (o *output) line(line []byte) {
	if o.open != nil && !bytes.HasPrefix(line, []byte("{")) {
		o.open = append(o.open, line...)
		if bytes.HasPrefix(line, []byte("}")) || bytes.HasPrefix(line, []byte("]")) {
			o.abandon()
		}
		return
	}
	o.abandon()
	line = bytes.TrimLeft(line, " \t\r\ufeff")
	if rest, unfinished := o.values(line); unfinished {
		o.open = bytes.Clone(rest)
	} else {
		o.addNoise(rest)
	}
}

// abandon takes what it can from the open value.
func (o *output) abandon() {
	rest, _ := o.values(o.open)
	o.addNoise(rest)
	o.open = nil
}

func (o *output) addNoise(text []byte) {
	if len(bytes.TrimSpace(text)) > 0 {
		_, _ = o.noise.Write(text) // it cannot fail
	}
}

// values takes the messages, and arrays of them, that text starts with.
func (o *output) values(text []byte) (rest []byte, unfinished bool) {
	for len(text) > 0 && (text[0] == '{' || text[0] == '[') {
		decoder := json.NewDecoder(bytes.NewReader(text))
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return text, errors.Is(err, io.ErrUnexpectedEOF)
		}
		var list []json.RawMessage
		if value[0] == '{' || json.Unmarshal(value, &list) != nil {
			list = []json.RawMessage{value}
		}
		for _, raw := range list {
			var m message
			_ = json.Unmarshal(raw, &m) // a field of another shape is left zero, and the rest still count
			if m.Type == "" {
				o.addNoise(raw)
			}
			o.add(&m)
		}
		text = bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n,")
	}
	return text, false
}
