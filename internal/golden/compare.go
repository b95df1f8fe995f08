package golden

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxDiffInput bounds the lines compared for a diff, which is for reading.
const maxDiffInput = 200_000

// result is a value that Check was given, and how to compare it.
type result struct {
	value    any
	masks    []Mask
	paths    respelling // which value and masks have been through
	varying  bool
	likeness Likeness
	store    *Store
}

func (s *Store) newResult(value any, masks []Mask) result {
	r := result{store: s}
	r.paths, r.masks = newRespelling(masks)
	if loose, ok := value.(Loose); ok {
		value, r.likeness = loose.Value, loose.Likeness
	}
	if varying, ok := value.(Varying); ok {
		value, r.varying = varying.Value, true
	}
	r.value = r.paths.value(jsonval.Canonical(value))
	return r
}

// mask puts placeholders into got. Where that is open to doubt, it follows the golden want.
func (r result) mask(want, got any) any {
	if r.varying {
		return r.store.redactAll(jsonval.Canonical(r.store.steady(want, got, r.masks)))
	}
	return r.store.redactAll(applyMasksLike(want, got, r.masks))
}

// fit returns got as the golden want would have it.
func (r result) fit(want, got any) (any, error) {
	got, err := r.likeness.align(want, got, r.mask)
	return r.mask(want, got), err
}

// comparison is a golden and a result, in the same form.
type comparison struct {
	want, actual any
	equal        bool
	album        *album
}

// compare takes the golden as it is, and if that fails, with its paths spelled as those of the result.
func (r result) compare(g content) (comparison, error) {
	c, err := r.compareAsWritten(g)
	if c.equal || err != nil {
		return c, err
	}
	respelled := r.paths.golden(g.value, r.masks)
	if jsonval.Equal(respelled, g.value) {
		return c, nil
	}
	second, err := r.compareAsWritten(content{respelled, g.images})
	if second.equal {
		return second, err
	}
	return c, nil // a diff shows the golden as its file has it
}

func (r result) compareAsWritten(g content) (comparison, error) {
	c := comparison{album: &album{within: r.likeness.Within, redact: r.store.redact}}
	c.want = c.album.takeGolden(g)
	var err error
	c.actual, err = r.fit(c.want, c.album.takeResult(r.value))
	c.equal = cmp.Equal(c.want, c.actual)
	if c.equal || err != nil || len(c.album.images) == 0 || len(g.images) > 0 {
		return c, err
	}
	// A recording, or an older golden, has its images inside, where masks may have changed them.
	inside, err := r.fit(g.value, r.value)
	c.equal = cmp.Equal(g.value, inside)
	return c, err
}

// content returns the result as a new golden called base. The old one, which may be empty, lends its placeholders.
func (r result) content(base string, old comparison) (content, error) {
	a := &album{redact: r.store.redact}
	value := a.takeResult(r.value)
	value, err := Likeness{Unordered: r.likeness.Unordered}.align(old.want, value, r.mask)
	if !r.varying {
		old.want = nil
	}
	return a.content(base, r.mask(old.want, value)), err
}

// diff shows the two values, under these names.
func (c comparison) diff(wantName, actualName string) string {
	var want []byte
	if c.want != nil {
		want = format(c.album.readable(c.want))
	}
	return difference(wantName, want, actualName, format(c.album.readable(c.actual)))
}

// looksAlike reports whether the two values look the same on a screen, where a diff would only puzzle its reader.
func (c comparison) looksAlike() bool {
	look := func(v any) string { return strings.ReplaceAll(norm.NFC.String(string(format(v))), "\u00a0", " ") }
	return look(c.want) == look(c.actual)
}

// wouldVary reports whether a comparison that failed would not have, had both sides been Varying.
func (r result) wouldVary(c comparison) bool {
	if r.varying {
		return false
	}
	r.varying, r.masks = true, nil
	want := r.mask(nil, c.want)
	actual, err := r.fit(want, c.actual)
	// Varying also spreads out JSON in a string and hides secrets, which are other differences.
	text := format(want)
	hasPlaceholder := slices.ContainsFunc([]string{"$ID", "$TIME", "$DURATION"}, func(p string) bool { return bytes.Contains(text, []byte(p)) })
	return err == nil && hasPlaceholder && cmp.Equal(want, actual)
}

// Diff shows how got differs from want, line by line.
func Diff(want, got any) string { return difference("want", format(want), "got", format(got)) }

func format(v any) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, jsonval.Encode(v), "", "  ") // the input is JSON
	return append(out.Bytes(), '\n')
}

func difference(oldName string, old []byte, newName string, updated []byte) string {
	if bytes.Count(old, []byte{'\n'})+bytes.Count(updated, []byte{'\n'}) > maxDiffInput {
		return fmt.Sprintf("(more than %d lines: too long to compare here)", maxDiffInput)
	}
	_, text, _ := strings.Cut(string(diff.Diff(oldName, old, newName, updated)), "\n")
	return strings.TrimSuffix(text, "\n")
}
