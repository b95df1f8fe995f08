package exercise

import (
	"encoding/base64"
	"encoding/binary"
	"image/png"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

// The fixtures are tested over every transport in cmd/server/internal/serve.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestMediaAreRealFiles(t *testing.T) {
	if _, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(pixel()))); err != nil {
		t.Error(err)
	}
	wav, err := base64.StdEncoding.DecodeString(silentWAV())
	if err != nil {
		t.Fatal(err)
	}
	size := func(at int) int { return int(binary.LittleEndian.Uint32(wav[at:])) }
	if string(wav[36:40]) != "data" || size(4) != len(wav)-8 || size(40) != len(wav)-44 {
		t.Errorf("the chunks of % x do not add up to %d bytes", wav[:44], len(wav))
	}
}
