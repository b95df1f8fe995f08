package register

import (
	"encoding/json"
	"math"
)

type schema = map[string]any

// rewrite applies edit to a schema and to each one in it. The schemas are
// constants, so one that is not JSON is a bug that the first test shows.
func rewrite(text string, edit func(schema)) json.RawMessage {
	var root schema
	err := json.Unmarshal([]byte(text), &root)
	if err != nil {
		panic(err)
	}
	visit(root, edit)
	data, _ := json.Marshal(root) // it has just been decoded
	return data
}

func visit(value any, edit func(schema)) {
	s, isSchema := value.(schema)
	if !isSchema {
		return
	}
	edit(s)
	visit(s["items"], edit)
	properties, _ := s["properties"].(schema)
	for _, property := range properties {
		visit(property, edit)
	}
}

// dropGuards removes what only guards the server against a call that no model would make, and
// defaults that go without saying. The refusal of such a call names the limit.
func dropGuards(s schema) {
	delete(s, "minLength")
	delete(s, "maxLength")
	if s["additionalProperties"] == false {
		delete(s, "additionalProperties")
	}
	for _, keyword := range []string{"minimum", "maximum"} {
		bound, _ := s[keyword].(float64)
		if bound == 0 || math.Abs(bound) >= math.MaxInt32 {
			delete(s, keyword)
		}
	}
	if s["default"] == false || s["default"] == 0.0 {
		delete(s, "default")
	}
}

// dropImpliedType is for output only, since some models need a type for every argument.
func dropImpliedType(s schema) {
	if s["enum"] != nil {
		delete(s, "type")
	}
}
