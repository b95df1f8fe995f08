package serve

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// mcp-go takes any base64 for a cursor, so ours carry a checksum. It has no
// key: a cursor guards no secret and should outlive the process.
func checksum(method, cursor string) string {
	sum := sha256.Sum256([]byte(method + "\x00" + cursor))
	return hex.EncodeToString(sum[:8])
}

func sealCursor(method string, result object) {
	if cursor, ok := result.text("nextCursor"); ok {
		result["nextCursor"] = encode(checksum(method, cursor) + "-" + cursor)
	}
}

// openCursor replaces a list request's cursor with the one that mcp-go issued.
// Null and the empty string, which some clients send at first, mean the start.
func openCursor(method string, params object) *rpcError {
	if !isList(method) || !params.has("cursor") || string(params["cursor"]) == `""` {
		return nil
	}
	sealed, _ := params.text("cursor")
	sum, cursor, _ := strings.Cut(sealed, "-")
	if sum != checksum(method, cursor) {
		return fail(mcp.INVALID_PARAMS, "the cursor is not one that %s returned", method)
	}
	params["cursor"] = encode(cursor)
	return nil
}

func isList(method string) bool {
	switch mcp.MCPMethod(method) {
	case mcp.MethodToolsList, mcp.MethodPromptsList, mcp.MethodResourcesList, mcp.MethodResourcesTemplatesList:
		return true
	}
	return false
}
