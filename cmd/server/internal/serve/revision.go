package serve

import (
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
)

// modern is the one revision that has no handshake.
const modern = mcp.ProtocolVersion20260728

// revisions is our own list, so that a newer mcp-go cannot promise a revision
// that these transports do not speak.
func revisions() []string {
	return []string{
		modern,
		mcp.ProtocolVersion20251125,
		mcp.ProtocolVersion20250618,
		mcp.ProtocolVersion20250326,
		mcp.ProtocolVersion20241105,
	}
}

func isLegacy(revision string) bool {
	return revision != modern && slices.Contains(revisions(), revision)
}

func unsupportedRevision(requested string) *rpcError {
	e := refuse(mcp.UNSUPPORTED_PROTOCOL_VERSION, "Unsupported protocol version")
	e.Data = struct {
		Supported []string `json:"supported"`
		Requested string   `json:"requested"`
	}{revisions(), requested}
	return e
}

// claimsModern reports whether a message names, in its own metadata, anything
// but a revision with a handshake.
func (m message) claimsModern() bool {
	version, _ := m.meta.text(mcp.MetaKeyProtocolVersion)
	return m.meta[mcp.MetaKeyProtocolVersion] != nil && !isLegacy(version)
}

// revisionOf picks the revision that governs a request, given the one that its
// connection negotiated, if any. It is empty for what may precede a handshake.
func revisionOf(m message, negotiated string) (string, *rpcError) {
	switch {
	case m.claimsModern():
	case m.method == string(mcp.MethodInitialize):
		return negotiated, checkInitialize(m, negotiated)
	case negotiated != "", m.method == string(mcp.MethodPing):
		return negotiated, nil
	}
	return modern, checkModernMeta(m.meta)
}

func checkInitialize(m message, negotiated string) *rpcError {
	if negotiated != "" {
		return fail(mcp.INVALID_REQUEST, "this connection is already initialized")
	}
	if _, ok := m.params.text("protocolVersion"); !ok {
		return fail(mcp.INVALID_PARAMS, "protocolVersion must be a string")
	}
	if asObject(m.params["capabilities"]) == nil {
		return fail(mcp.INVALID_PARAMS, "capabilities must be an object")
	}
	if !isImplementation(asObject(m.params["clientInfo"])) {
		return fail(mcp.INVALID_PARAMS, "clientInfo must have a name and a version")
	}
	return nil
}

func checkModernMeta(meta object) *rpcError {
	version, ok := meta.text(mcp.MetaKeyProtocolVersion)
	level, _ := meta.text(mcp.MetaKeyLogLevel)
	switch {
	case !ok:
		return refuse(mcp.INVALID_PARAMS, "_meta needs the string %s, unless the connection opens with initialize", mcp.MetaKeyProtocolVersion)
	case isLegacy(version):
		return refuse(mcp.INVALID_PARAMS, "revision %s opens with initialize; only %s is chosen in _meta", version, modern)
	case version != modern:
		return unsupportedRevision(version)
	case asObject(meta[mcp.MetaKeyClientCapabilities]) == nil:
		return refuse(mcp.INVALID_PARAMS, "_meta needs the object %s", mcp.MetaKeyClientCapabilities)
	case meta.has(mcp.MetaKeyClientInfo) && !isImplementation(asObject(meta[mcp.MetaKeyClientInfo])):
		return refuse(mcp.INVALID_PARAMS, "%s must have a name and a version", mcp.MetaKeyClientInfo)
	case meta.has(mcp.MetaKeyLogLevel) && !mcp.LoggingLevel(level).ShouldSendTo(mcp.LoggingLevelDebug):
		return refuse(mcp.INVALID_PARAMS, "%s is not a log level", mcp.MetaKeyLogLevel)
	}
	return nil
}

func isImplementation(o object) bool {
	_, named := o.text("name")
	_, versioned := o.text("version")
	return named && versioned
}
