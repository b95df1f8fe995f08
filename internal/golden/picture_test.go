package golden

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
)

// dotted returns a PNG of 10×10 pixels, of which some are white.
func dotted(t *testing.T, dots int, level png.CompressionLevel) []byte {
	img := image.NewGray(image.Rect(0, 0, 10, 10))
	copy(img.Pix, bytes.Repeat([]byte{0xff}, dots))
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: level}).Encode(&out, img); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestImagesAreComparedByTheirPixels(t *testing.T) {
	want := dotted(t, 0, png.BestCompression)
	for _, c := range []struct {
		got           []byte
		within, words string
	}{
		{dotted(t, 0, png.NoCompression), "", ""},
		{dotted(t, 2, png.NoCompression), "2%", ""},
		{dotted(t, 3, png.NoCompression), "2%", "3 of 100 pixels differ"},
		{dotted(t, 1, png.NoCompression), "5", "1 of 100 pixels differ"},
		{encodePNG(image.NewGray(image.Rect(0, 0, 4, 5))), "100%", "the result has 4×5 pixels; want 10×10"},
		{[]byte(`<svg xmlns="x"/>`), "", "the result is image/svg+xml; want image/png"},
	} {
		within, _ := ParseTolerance(c.within)
		if got := compareImages(want, c.got, within).words; got != c.words {
			t.Errorf("got %q; want %q", got, c.words)
		}
	}
	if compareImages(want, want[:40], Tolerance{}).words == "" {
		t.Error("an image that is cut short passes")
	}
}

func TestALargeImageIsMadeSmallerForTheReport(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 1000, 400))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	pictures := pictureOf("result", encodePNG(noise))
	if len(pictures) != 1 || len(pictures[0].Data) > maxPictureBytes || pixels(pictures[0].Data).Bounds().Dx() != shrunkSide {
		t.Errorf("got %d pictures; want one, of half the size", len(pictures))
	}
}
