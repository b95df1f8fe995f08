package fake

import "time"

const (
	mirroringTool = "test_x_mcp_header"
	askingPrompt  = "test_input_required_result_prompt"
	someBytes     = "AAEC" // in base64

	// workTime leaves a cancellation the time to overtake a response. Nothing depends on which wins.
	workTime = 10 * time.Millisecond
)

func fixture(name string, call func(*Request, Object) Object) Tool {
	return Tool{Name: name, Description: "A fixture for conformance tests.", Call: call}
}

// fixtures are the test_* tools that need nothing from the client.
func fixtures() []Tool {
	mirroring := fixture(mirroringTool, says("routed"))
	mirroring.Extra = Object{"inputSchema": Object{"type": "object", "properties": Object{"region": Object{"type": "string", "x-mcp-header": "Region"}}}}
	return []Tool{
		fixture("test_simple_text", says("some text")),
		fixture("test_image_content", blocks("image")),
		fixture("test_audio_content", blocks("audio")),
		fixture("test_embedded_resource", blocks("resource")),
		fixture("test_multiple_content_types", blocks("text", "image", "resource")),
		fixture("test_error_handling", func(*Request, Object) Object { return Failure("failed, as it should") }),
		fixture("test_reconnection", says("resumed")),
		fixture("test_tool_with_progress", slowProgress),
		fixture("test_tool_with_logging", logs),
		fixture("test_trigger_tool_change", changes("tools")),
		fixture("test_trigger_prompt_change", changes("prompts")),
		mirroring,
	}
}

// blocks returns content of these kinds, or text where the client could not take one.
func blocks(kinds ...string) func(*Request, Object) Object {
	return func(r *Request, _ Object) Object {
		var content []any
		for _, kind := range kinds {
			block := textBlock("some text")
			switch {
			case kind == "image":
				block = Object{"type": kind, "data": someBytes, "mimeType": "image/png"}
			case kind == "audio" && r.Revision() != "2024-11-05":
				block = Object{"type": kind, "data": someBytes, "mimeType": "audio/wav"}
			case kind == "resource" && r.serves("resources"):
				block = Object{"type": kind, "resource": Object{"uri": "test://static-text", "text": "note text"}}
			}
			content = append(content, block)
		}
		return Object{"content": content}
	}
}

func slowProgress(r *Request, args Object) Object {
	result := progress(r, args)
	select {
	case <-time.After(workTime):
	case <-r.ctx.Done():
	}
	return result
}

func logs(r *Request, _ Object) Object {
	r.log("info", "started")
	r.log("emergency", "finished")
	return Text("logged")
}

func changes(list string) func(*Request, Object) Object {
	return func(r *Request, _ Object) Object {
		r.announce(list)
		return Text("announced")
	}
}
