package wire

import (
	"bytes"
	"strconv"
	"time"
)

// StreamEvent holds the fields of a server-sent event, apart from its data.
type StreamEvent struct {
	Name     string // "" when unnamed, which means "message"
	ID       string
	HasID    bool
	Retry    time.Duration
	HasRetry bool
}

// streamParser splits bytes into server-sent events by the HTML standard's rules.
type streamParser struct {
	line    []byte // the line being read
	raw     []byte // the fields since the last blank line, for a report
	data    []byte
	event   StreamEvent
	started bool // the first line, which may begin with a byte order mark, is past
	afterCR bool // a LF that comes next belongs to the same line end
}

// feed calls emit for each event that chunk completes.
func (p *streamParser) feed(chunk []byte, emit func(data []byte, event StreamEvent)) {
	for len(chunk) > 0 {
		if p.afterCR && chunk[0] == '\n' {
			chunk = chunk[1:]
		}
		p.afterCR = false
		i := bytes.IndexAny(chunk, "\r\n")
		if i < 0 {
			p.line = append(p.line, chunk...)
			return
		}
		p.line = append(p.line, chunk[:i]...)
		p.afterCR, chunk = chunk[i] == '\r', chunk[i+1:]
		p.endLine(emit)
	}
}

func (p *streamParser) endLine(emit func([]byte, StreamEvent)) {
	line := p.line
	p.line = p.line[:0]
	if !p.started {
		p.started, line = true, bytes.TrimPrefix(line, []byte("\ufeff"))
	}
	if len(line) == 0 {
		if p.data != nil || p.event != (StreamEvent{}) {
			emit(bytes.TrimSuffix(p.data, []byte{'\n'}), p.event)
			p.raw = nil
		}
		p.data, p.event = nil, StreamEvent{}
		return
	}
	if line[0] == ':' {
		return
	}
	p.raw = append(append(p.raw, line...), '\n')
	field, value, _ := bytes.Cut(line, []byte{':'})
	value = bytes.TrimPrefix(value, []byte{' '})
	switch string(field) {
	case "data":
		p.data = append(append(p.data, value...), '\n')
	case "event":
		p.event.Name = string(value)
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			p.event.ID, p.event.HasID = string(value), true
		}
	case "retry":
		if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
			p.event.Retry, p.event.HasRetry = time.Duration(ms)*time.Millisecond, true
		}
	}
}

// unfinished returns what has been read but not delivered as an event.
func (p *streamParser) unfinished() []byte {
	if len(p.line) > 0 && p.line[0] == ':' {
		return bytes.Clone(p.raw)
	}
	return append(bytes.Clone(p.raw), p.line...)
}

func (p *streamParser) size() int { return len(p.raw) + len(p.line) }

func (p *streamParser) memory() int { return cap(p.raw) + cap(p.line) + cap(p.data) }
