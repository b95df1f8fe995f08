package search

import (
	"encoding/json"
	"iter"
	"strconv"

	"github.com/mcpconform/mcpconform/internal/text/quote"
)

// maxPageBytes bounds the weight of a page's rows.
const maxPageBytes = 2 << 20

// page is a run of rows and the status at the moment they were read.
type page struct {
	status
	NextOffset *int     `json:"nextOffset,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	Notes      []string `json:"notes,omitempty"`

	pattern, path        string   // of the query
	blocks               []stored // from the one that holds the first row
	first, count, weight int
}

// fit makes the page as long as length, the rows at hand and maxWeight allow.
func (p *page) fit(length, maxWeight int) {
	p.weight = 0
	p.count = length
	count := 0
	for r := range p.rows() {
		p.weight += r.weight()
		if p.weight > maxWeight && count > 0 {
			break
		}
		count++
	}
	p.count = count
	p.NextOffset = nil
	if next := p.first + count; next < p.TotalRows || p.State == stateRunning {
		p.NextOffset = &next
	}
}

func (p *page) rows() iter.Seq[*row] {
	return func(yield func(*row) bool) {
		for _, b := range p.blocks {
			i := b.first
			for r := range b.all() {
				r.moved = r.moved || i == p.first
				if i-p.first >= p.count || (i >= p.first && !yield(r)) {
					return
				}
				i++
			}
		}
	}
}

// encode writes the rows by hand, as reflection would take longer than the search.
func (p *page) encode() ([]byte, error) {
	head, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	data := make([]byte, 0, len(head)+p.weight*17/16+64)
	data = append(append(data, head[:len(head)-1]...), `,"rows":[`...)
	var where []byte
	for r := range p.rows() {
		if where != nil {
			data = append(data, ',')
		}
		if r.moved {
			where = quote.Append(append(where[:0], `{"file":`...), r.file)
			if len(r.part) > 0 {
				where = quote.Append(append(where, `,"part":`...), r.part)
			}
		}
		data = append(data, where...)
		if r.kind == kindFile {
			data = append(data, `,"kind":"file"}`...)
			continue
		}
		data = strconv.AppendInt(append(data, `,"line":`...), int64(r.line), 10)
		data = quote.Append(append(data, `,"text":`...), r.text)
		if r.kind == kindMatch {
			data = append(data, `,"kind":"match"}`...)
		} else {
			data = append(data, `,"kind":"context"}`...)
		}
	}
	return append(data, "]}"...), nil
}
