# Words for the conditions in the table. recognise.go and attribute.go describe their inputs.

def legacy: .revision < "2026";
def draft7: .["$schema"] == "http://json-schema.org/draft-07/schema#";
def draft2020: .["$schema"] == "https://json-schema.org/draft/2020-12/schema";
def takesNothing: . == {type: "object", properties: {}};
def everyTool(holds): (.tools | length > 0) and all(.tools[]; holds);

# The TypeScript SDKs write a result before jsonrpc and id, but an error after them.
def resultFirst: .greeting | startswith("{\"result\":{") and test(",\"jsonrpc\":\"2.0\",\"id\":\\d+}$");
def resultLast($first): .greeting | test("^{\"jsonrpc\":\"2.0\",\"id\":\\d+,\"result\":{" + $first);

# These take the text of an answer.
def refusal($code; $wording): test("^{\"jsonrpc\":\"2.0\",\"id\":\\d+,\"error\":{\"code\":") and (fromjson.error | .code == $code and (.message | test($wording)));
def zod3Refusal: refusal(-32603; "(?s)^\\[\n.*\"Expected string, received number\"");
def zod4Refusal: refusal(-32603; "(?s)^\\[\n.*\"Invalid input: expected string, received number\"");

# These take a finding.
def gotError($code; $wording): .received.error | .code == $code and (.message | test($wording));
def gotToolError($text): .received.result | .isError == true and .content == [{type: "text", text: $text}];
def gotResult: .received.result != null;
def gotNothing: .sent != null and .text == null and .status == null;
def ignoredText: .sent == null and .text == null and (.message | contains("got no reply"));
def roundedID: .sent.id == 9007199254740993 and .received.id == 9007199254740992;
def zodRefusedLevel: gotError(-32603; "(?s)^\\[\n.*\"params\",\\s+\"level\"");

# A server that pages, or gives less for a cursor than without one, has read the cursor itself.
def ignoredCursor:
  gotResult and .received.result.nextCursor == null
  and (.sent.method != "tools/list" or (.received.result.tools | length) == .toolCount);

# McpServer declares listChanged for each list that it serves itself.
def mcpServerIgnoredCursor: ignoredCursor and .capabilities[.sent.method | split("/")[0]].listChanged != null;

# A server that invites the page with CORS, or refuses its first request and not a later one, has a check of its own.
def servedForeignOrigin:
  .status == 200 and .headers["access-control-allow-origin"] == null
  and (.sent.method == "initialize" or .sent.method == "server/discover");

def sdkStream: .headers["cache-control"] | startswith("no-cache");
