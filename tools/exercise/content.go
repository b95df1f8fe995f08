package exercise

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const mirroredInput = `{"type": "object", "additionalProperties": false, "properties": {
	"region": {"type": "string", "maxLength": 200, "x-mcp-header": "Region", "description": "Any text. Also sent as the header Mcp-Param-Region."},
	"level": {"type": "integer", "minimum": -2147483647, "maximum": 2147483647, "description": "Any number. Sent in the body only."}}}`

// contentTools answer at once, one for each kind of content.
func contentTools() []tool {
	picture := mcp.NewImageContent(pixel(), "image/png")
	return []tool{
		{
			name: "test_simple_text", description: "Return one block of text.",
			handler: fixedResult(mcp.NewTextContent("One block of plain text.")),
		},
		{
			name: "test_image_content", description: "Return a PNG of one pixel.",
			handler: fixedResult(picture),
		},
		{
			name: "test_audio_content", description: "Return 10 ms of silence as WAV.",
			handler: fixedResult(mcp.NewAudioContent(silentWAV(), "audio/wav")),
		},
		{
			name: "test_embedded_resource", description: "Return a text resource within the result.",
			handler: fixedResult(embedded("test://embedded-resource")),
		},
		{
			name: "test_multiple_content_types", description: "Return text, an image and a resource in one result.",
			handler: fixedResult(mcp.NewTextContent("An image and a resource follow."), picture, embedded("test://mixed-content-resource")),
		},
		{
			name: "test_error_handling", description: "Fail, with an error that a model can read.",
			handler: func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return mcp.NewToolResultError("This tool fails on every call, as it is meant to."), nil
			},
		},
		{
			name: "test_x_mcp_header", description: "Echo two arguments, one of which a header mirrors over HTTP.", input: mirroredInput,
			handler: func(_ context.Context, req mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return mcp.NewToolResultText(fmt.Sprintf("region %q, level %d", req.GetString("region", ""), req.GetInt("level", 0))), nil
			},
		},
	}
}

func fixedResult(content ...mcp.Content) server.ToolHandlerFunc {
	return func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: content}, nil
	}
}

func embedded(uri string) mcp.EmbeddedResource {
	return mcp.NewEmbeddedResource(mcp.TextResourceContents{URI: uri, MIMEType: "text/plain", Text: "Text that travels within a result."})
}

// pixel is a PNG in Base64.
func pixel() string {
	var b bytes.Buffer
	_ = png.Encode(&b, image.NewGray(image.Rect(0, 0, 1, 1))) // a buffer takes every write
	return base64.StdEncoding.EncodeToString(b.Bytes())
}

// silentWAV is a WAV file in Base64: 16-bit mono PCM.
func silentWAV() string {
	const rate, sampleBytes, dataBytes = 8000, 2, 160
	le := binary.LittleEndian
	b := le.AppendUint32([]byte("RIFF"), 36+dataBytes)
	b = le.AppendUint32(append(b, "WAVEfmt "...), 16)
	b = le.AppendUint16(le.AppendUint16(b, 1), 1) // PCM, one channel
	b = le.AppendUint32(le.AppendUint32(b, rate), rate*sampleBytes)
	b = le.AppendUint16(le.AppendUint16(b, sampleBytes), 8*sampleBytes)
	b = le.AppendUint32(append(b, "data"...), dataBytes)
	return base64.StdEncoding.EncodeToString(append(b, make([]byte, dataBytes)...))
}
