package shape

import "github.com/mcpconform/mcpconform/internal/mcp/spec"

// Short names for the revisions, to keep each definition on one line.
const (
	mar25 = spec.V20250326
	jun25 = spec.V20250618
	nov25 = spec.V20251125
	jul26 = spec.V20260728
)

// Members that many definitions share.
var (
	anyObject = object{}
	strs      = arrayOf(str)
	role      = enum{"user", "assistant"}

	meta        = opt("_meta", anyObject).since(jun25)
	title       = opt("title", str).since(jun25)
	description = opt("description", str)

	icons = opt("icons", arrayOf(object{
		req("src", str),
		opt("mimeType", str),
		opt("sizes", strs),
		opt("theme", enum{"light", "dark"}),
	})).since(nov25)

	annotations = opt("annotations", object{
		opt("audience", arrayOf(role)),
		opt("priority", fraction),
		opt("lastModified", str).since(jun25),
	})
)

// What a server lists.
var (
	listed = object{req("name", str), title, description, icons, meta}

	resource         = listed.with(req("uri", str), opt("mimeType", str), opt("size", number), annotations)
	resourceTemplate = listed.with(req("uriTemplate", str), opt("mimeType", str), annotations)

	prompt = listed.with(opt("arguments", arrayOf(object{
		req("name", str), title, description, opt("required", boolean),
	})))

	tool = listed.with(
		req("inputSchema", objectSchema),
		opt("outputSchema", objectSchema).since(jun25).through(nov25),
		opt("outputSchema", object{dialect}).since(jul26),
		opt("annotations", object{
			opt("title", str),
			opt("readOnlyHint", boolean),
			opt("destructiveHint", boolean),
			opt("idempotentHint", boolean),
			opt("openWorldHint", boolean),
		}).since(mar25),
		opt("execution", object{opt("taskSupport", enum{"forbidden", "optional", "required"})}).only(nov25),
	)

	dialect      = opt("$schema", str).since(nov25)
	objectSchema = object{
		dialect,
		req("type", enum{"object"}),
		opt("properties", mapOf(anyObject)).through(nov25),
		opt("required", strs).through(nov25),
	}
)

// What tools, prompts and resources return.
var (
	resourceBody     = object{req("uri", str), opt("mimeType", str), meta}
	resourceContents = either{
		having("text", resourceBody.with(req("text", str))),
		having("blob", resourceBody.with(req("blob", base64Text{}))),
	}

	textContent  = object{req("text", str), annotations, meta}
	mediaContent = object{req("data", base64Text{}), req("mimeType", str), annotations, meta}
	contentBlock = unionBy("type",
		when("text", textContent),
		when("image", mediaContent),
		when("audio", mediaContent).since(mar25),
		when("resource_link", resource).since(jun25),
		when("resource", object{req("resource", resourceContents), annotations, meta}),
	)

	// From 2026-07-28 structuredContent may be any value.
	toolOutput = object{
		req("content", arrayOf(contentBlock)),
		opt("structuredContent", anyObject).since(jun25).through(nov25),
		opt("isError", boolean),
	}
)
