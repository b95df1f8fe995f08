package jsonval

// What Go allocates for each part of a value, roughly, in bytes.
const (
	objectSize = 336 // a map has room for eight members from the start
	arraySize  = 64
	itemSize   = 40
	keySize    = 24
)

// DecodedSize estimates the memory that Decode's result would take, without
// taking any. That can be a hundred times the length of data.
func DecodedSize(data []byte) int {
	size := len(data)
	inString := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{':
			size += objectSize
		case c == '[':
			size += arraySize
		case c == ',':
			size += itemSize
		case c == ':':
			size += keySize
		}
	}
	return size
}
