package golden

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// maxEchoes is how many ids of one value are also looked for in the rest of it.
const maxEchoes = 100

// Echoes returns a mask for each id in v that only its name or label gives away, such as a pid.
// A server may repeat it without either, as in "PID 4821 started. 4821 has ended".
func Echoes(v any) []Mask {
	var masks []Mask
	add := func(id string) {
		// 0 and 1 are everywhere, and a random id is masked for its look.
		m := Mask{idPlaceholder, id}
		if id != "0" && id != "1" && !Random(id) && len(masks) < maxEchoes && !slices.Contains(masks, m) {
			masks = append(masks, m)
		}
	}
	findIDs("", v, add)
	return masks
}

func findIDs(key string, v any, found func(id string)) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			findIDs(key, item, found)
		}
	case jsonval.Object:
		for _, name := range jsonval.SortedKeys(v) {
			findIDs(name, v[name], found)
		}
	case json.Number:
		if pidKey(snakeCase(key)) && !strings.HasPrefix(v.String(), "-") {
			found(v.String())
		}
	case string:
		switch inner := Unfold(v); {
		case inner != nil:
			findIDs("", inner, found)
		case IDKey(key) && opaqueID(v):
			found(v)
		case len(v) <= MaxText:
			for _, m := range labelled.FindAllStringSubmatch(v, maxEchoes) {
				found(m[0][len(m[1])+len(m[2]):])
			}
		}
	}
}
