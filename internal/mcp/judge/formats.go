package judge

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpconform/mcpconform/internal/mcp/wire"
	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

var (
	uriScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
	// Braces and letters outside ASCII are let through: clients take them, and only the spaces and controls break.
	uriMisfit = regexp.MustCompile(`[\x00-\x20\x7f"<>]`)
	mediaType = regexp.MustCompile(`^[\w!#$&^.+-]+/[\w!#$&^.+-]+\s*(;.*)?$`)
)

func (j *Judge) checkURI(ev evidence, value any) {
	switch uri, isString := value.(string); {
	case !isString:
	case !uriScheme.MatchString(uri):
		j.report("resources.uri", ev, "the URI %s has no scheme", jsonval.Show(uri))
	case uriMisfit.MatchString(uri):
		j.report("resources.uri", ev, "the URI %s has a character that must be percent-encoded", jsonval.Show(uri))
	}
}

func (j *Judge) checkTemplate(ev evidence, value any) {
	template, isString := value.(string)
	if !isString {
		return
	}
	// An erratum to RFC 6570 allows the apostrophe, which the library still refuses.
	if _, err := uritemplate.New(strings.ReplaceAll(template, "'", "%27")); err != nil {
		j.report("resources.template", ev, "%s is not a URI template of RFC 6570", jsonval.Show(template))
	}
}

// checkImplementation looks at how a server describes itself.
func (j *Judge) checkImplementation(ev evidence, info any) {
	j.checkLink(ev, "websiteUrl", jsonval.Get(info, "websiteUrl"))
	j.checkIcons(ev, info)
}

func (j *Judge) checkIcons(ev evidence, owner any) {
	for _, icon := range jsonval.Array(owner, "icons") {
		j.checkLink(ev, "the src of an icon", jsonval.Get(icon, "src"))
	}
}

func (j *Judge) checkLink(ev evidence, label string, value any) {
	uri, isString := value.(string)
	if isString && (!uriScheme.MatchString(uri) || uriMisfit.MatchString(uri)) {
		j.report("message.uri", ev.because(label), "%s is %s, which is not a URI", label, jsonval.Show(uri))
	}
}

var isoDate = regexp.MustCompile(`^\d{4}-?\d\d-?\d\d(T\d\d|$)`)

func (j *Judge) checkLastModified(ev evidence, owner any) {
	text, isString := jsonval.Get(owner, "annotations", "lastModified").(string)
	if isString && !isoDate.MatchString(text) {
		j.report("content.last-modified", ev, "lastModified is %s, which is not a time in ISO 8601", jsonval.Show(text))
	}
}

// checkMediaType chooses between two rules, since only the page on prompts requires a valid type.
func (j *Judge) checkMediaType(ev evidence, method string, block any) {
	media, isString := jsonval.Get(block, "mimeType").(string)
	if !isString || mediaType.MatchString(media) {
		return
	}
	rule := "client.mime-type"
	if method == "prompts/get" {
		rule = "content.mime-type"
	}
	j.report(rule, ev, "the mimeType of an %s block is %s", jsonval.String(block, "type"), jsonval.Show(media))
}

// escape matches one escape in JSON text, and takes a whole surrogate pair as one. Its group is half a pair.
var escape = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

// checkSurrogates reads the frame's bytes, since decoding replaces half a pair.
func (j *Judge) checkSurrogates(e *wire.Event) {
	if !bytes.Contains(e.Data, []byte(`\ud`)) && !bytes.Contains(e.Data, []byte(`\uD`)) {
		return
	}
	for rest := e.Data; ; {
		at := escape.FindSubmatchIndex(rest)
		if at == nil {
			return
		}
		if at[2] >= 0 {
			j.report("client.surrogate", j.inReplyForModel(e), "a string holds %s, which is half of a surrogate pair", rest[at[2]:at[3]])
			return
		}
		rest = rest[at[1]:]
	}
}
