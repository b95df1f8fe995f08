package paging

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/role/reply"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// A name proves little: an offset may count bytes, and the longest array of a reply may hold
// something beside the items. So what was guessed is tried, before any law is judged by it.

var (
	usualList = regexp.MustCompile(`^(items|results|data|rows|records|entries|edges|hits|values?|list)$`)
	// plainLimit matches the names that can only mean the size of a page.
	plainLimit = regexp.MustCompile(`limit|page|^(max|num|n)(results|items|matches|count)$`)
)

// findItems finds the array that holds the items. Of several, it is the one that a smaller or later page changes.
func (p *Pager) findItems(ctx context.Context) error {
	if p.op.Reads("items") {
		return nil
	}
	first, err := p.Fetch(ctx, nil, p.size)
	if err != nil {
		return err
	}
	arrays := first.Reply.Arrays()
	if p.known != nil {
		arrays = slices.DeleteFunc(arrays, func(path []string) bool {
			return len(reply.Markers(string(jsonval.Encode(jsonval.Get(first.Reply.Data, path...))))) == 0
		})
	}
	if len(arrays) == 0 && p.known != nil {
		return nil // the markers themselves are the items
	}
	if len(arrays) == 0 {
		return p.cannot("its reply, %s, holds no JSON array; if it has items, bind it under roles.paging, with items and next", jsonval.Show(first.Reply.Text))
	}
	changed, err := p.changingArrays(ctx, first, arrays)
	if err != nil {
		return err
	}
	if len(changed) > 1 {
		return p.cannot("its items could be in %s or in %s; bind it under roles.paging, with items", strings.Join(changed[0], "."), strings.Join(changed[1], "."))
	}
	p.path = append(changed, arrays[0])[0]
	p.hasPath = true
	items := jsonval.Array(first.Reply.Data, p.path...)
	p.sample = jsonval.At(items, "/0")
	_, saysMore := first.Reply.More()
	_, hasNext := first.Reply.Field("nextcursor nextpagetoken nexttoken nextoffset nextpage")
	if len(changed) == 0 && p.op.Guessed && !saysMore && !hasNext && len(items) >= minItems {
		return p.cannot("nothing in its reply changes with %s, or it has too few items; if it does page, bind it under roles.paging", p.position.Name())
	}
	return nil
}

// changingArrays returns the arrays that are likeliest to hold the items, of those that another page changes.
func (p *Pager) changingArrays(ctx context.Context, first *Page, arrays [][]string) ([][]string, error) {
	type probe struct {
		at   any
		size int
	}
	var probes []probe
	if p.size > 0 {
		probes = append(probes, probe{nil, p.small})
	}
	if cursor := p.nextCursor(first); p.style == byCursor && cursor != nil {
		probes = append(probes, probe{cursor, p.size})
	} else if p.style != byCursor {
		probes = append(probes, probe{p.first + 2, p.size})
	}
	for _, probe := range probes {
		other, err := p.Fetch(ctx, probe.at, probe.size)
		if ignoreUnfit(err) != nil {
			return nil, err
		}
		if err != nil || other.Reply.Failed && probe.at == nil {
			continue
		}
		changed := slices.DeleteFunc(slices.Clone(arrays), func(path []string) bool {
			return slices.Equal(p.keys(jsonval.Array(first.Reply.Data, path...)), p.keys(jsonval.Array(other.Reply.Data, path...)))
		})
		changed = preferring(changed, func(path []string) bool {
			return probe.at == nil && len(jsonval.Array(other.Reply.Data, path...)) == probe.size
		})
		changed = preferring(changed, p.isNamedForItems)
		changed = preferring(changed, func(path []string) bool {
			return probe.at == nil && len(jsonval.Array(other.Reply.Data, path...)) == probe.size && slices.Equal(path, changed[0])
		})
		if len(changed) > 0 {
			return changed, nil
		}
	}
	return nil, nil
}

func (p *Pager) isNamedForItems(path []string) bool {
	if len(path) == 0 {
		return true
	}
	name := reply.Plain(path[len(path)-1])
	return usualList.MatchString(name) || strings.Contains(reply.Plain(p.op.Tool), name)
}

// preferring returns the paths that are better, or all if none is.
func preferring(paths [][]string, isBetter func([]string) bool) [][]string {
	better := slices.DeleteFunc(slices.Clone(paths), func(path []string) bool { return !isBetter(path) })
	if len(better) == 0 {
		return paths
	}
	return better
}

// checkArguments learns what tells the items apart, and then whether the limit and the offset count items.
func (p *Pager) checkArguments(ctx context.Context) error {
	first, err := p.Fetch(ctx, nil, p.size)
	if err != nil {
		return err
	}
	again, err := p.Fetch(ctx, nil, p.size)
	if err != nil || len(first.Items) < minItems {
		return err
	}
	p.sharedIDs = haveSharedIDs(first.Items)
	p.learnFresh(first.Items, again.Items)
	p.learnVolatile(first.Items, again.Items)
	if err := p.checkLimit(ctx, first); err != nil || p.style != byOffset {
		return err
	}
	return ignoreUnfit(p.checkOffset(ctx, first, jsonval.Equal(first.Items, again.Items)))
}

func (p *Pager) checkLimit(ctx context.Context, first *Page) error {
	name := p.op.Carrier(ctx, "limit").Name()
	if !p.op.Guessed || p.small == p.size || plainLimit.MatchString(reply.Plain(name)) {
		return nil
	}
	small, err := p.Fetch(ctx, nil, p.small)
	if err != nil {
		return err
	}
	isPart := len(small.Items) < len(first.Items) && len(surplus(p.keys(small.Items), p.keys(first.Items))) == 0
	if !isPart && len(first.Items) > p.small {
		return p.cannot("%s does not seem to be the size of a page; bind it under roles.paging, with or without $limit", name)
	}
	return nil
}

// checkOffset asks for the page that begins one item later. isSteady is whether equal requests give equal items.
func (p *Pager) checkOffset(ctx context.Context, first *Page, isSteady bool) error {
	later, err := p.Fetch(ctx, p.first+1, p.size)
	if err != nil || len(later.Items) == 0 {
		return err
	}
	isSame := slices.Equal(p.keys(first.Items), p.keys(later.Items))
	if !isSame {
		p.learnVolatile(first.Items[1:], later.Items)
	}
	keys := p.keys(first.Items)
	changesItems := isSame && !jsonval.Equal(first.Items, later.Items)
	if p.op.Guessed && isSteady && (changesItems || !slices.Contains(keys, p.key(later.Items[0]))) {
		return p.cannot("%s does not seem to count its items; if it does page, bind it under roles.paging, with next", p.position.Name())
	}
	if _, stated := p.statedFirst(); stated || !isSame {
		return nil
	}
	// Where offsets count from 1, 0 is often taken for 1.
	later, err = p.Fetch(ctx, 2, p.size)
	if err == nil && len(later.Items) > 0 && keys[0] != keys[1] && p.key(later.Items[0]) == keys[1] {
		p.first = 1
	}
	return err
}
