package golden

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // for image.Decode
	_ "image/jpeg"
	"image/png"
	"net/http"
	"regexp"
	"strings"
)

// Limits on images.
const (
	maxPixels       = 1 << 24 // a larger image is compared by its bytes
	maxPictureBytes = 1 << 20 // a larger one is made smaller for a report
	shrunkSide      = 500     // pixels, which fit into that even if they are noise
)

// Picture is an image that shows why a result differs from its golden.
type Picture struct {
	Label    string // "golden", "result" or "difference"
	MimeType string
	Data     []byte
}

var svgStart = regexp.MustCompile(`^\s*(<\?xml[^>]*>\s*)?(<!--(?s:.*?)-->\s*|<!DOCTYPE[^>]*>\s*)*<svg[\s>]`)

// imageType returns the MIME type and the file extension that the start of data shows, or "" if it is no image.
func imageType(data []byte) (mimeType, extension string) {
	mimeType = http.DetectContentType(data)
	switch mimeType {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return mimeType, strings.TrimPrefix(mimeType, "image/")
	}
	if svgStart.Match(data[:min(len(data), sniffLength)]) {
		return "image/svg+xml", "svg"
	}
	return "", ""
}

// sniffLength is how many bytes tell an image. Their base64 has no padding.
const sniffLength = 510

// decodeImage returns the image that text holds as base64, or nil.
func decodeImage(text string) []byte {
	start, _ := base64.StdEncoding.DecodeString(text[:min(len(text), sniffLength/3*4)]) // the whole is checked below
	if mimeType, _ := imageType(start); mimeType == "" {
		return nil
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil
	}
	return data
}

// pixels returns nil for an image that is damaged, too large, or of a format that is compared by its bytes.
func pixels(data []byte) image.Image {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || config.Width == 0 || config.Height > maxPixels/config.Width {
		return nil
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	return img
}

// imageDifference is how two images differ.
type imageDifference struct {
	words   string      // "" if they are alike
	changed image.Image // nil unless they can be compared pixel by pixel
}

// compareImages goes by pixels where it can, since encoders differ and often add the time.
func compareImages(want, got []byte, within Tolerance) imageDifference {
	mimeType, _ := imageType(want)
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) } // git may convert an SVG
	if bytes.Equal(want, got) || mimeType == "image/svg+xml" && bytes.Equal(unix(want), unix(got)) {
		return imageDifference{}
	}
	if gotType, _ := imageType(got); gotType != mimeType && mimeType != "" {
		return imageDifference{words: fmt.Sprintf("the result is %s; want %s", gotType, mimeType)}
	}
	a, b := pixels(want), pixels(got)
	if a == nil || b == nil {
		return imageDifference{words: fmt.Sprintf("the pixels cannot be read, and the result's %d bytes differ from the golden's %d", len(got), len(want))}
	}
	size := a.Bounds().Size()
	if other := b.Bounds().Size(); other != size {
		return imageDifference{words: fmt.Sprintf("the result has %d×%d pixels; want %d×%d", other.X, other.Y, size.X, size.Y)}
	}
	changed, count := markChanges(a, b)
	switch {
	case mimeType == "image/gif": // it may have more frames than the one that has been compared
		return imageDifference{fmt.Sprintf("the files differ, and so do %d pixels of their first frames", count), changed}
	case count == 0 || within.allowsShare(count, size.X*size.Y):
		return imageDifference{}
	}
	return imageDifference{fmt.Sprintf("%d of %d pixels differ", count, size.X*size.Y), changed}
}

// markChanges returns a pale copy of a, in which the pixels that differ in b are red, and counts those.
func markChanges(a, b image.Image) (changed *image.Paletted, count int) {
	palette := color.Palette{color.Gray{0xc0}, color.Gray{0xd5}, color.Gray{0xea}, color.Gray{0xff}, color.RGBA{0xe0, 0, 0, 0xff}}
	const red = 4
	size := a.Bounds().Size()
	changed = image.NewPaletted(image.Rectangle{Max: size}, palette)
	at := func(img image.Image, x, y int) color.Color {
		return color.RGBA64Model.Convert(img.At(img.Bounds().Min.X+x, img.Bounds().Min.Y+y))
	}
	for y := range size.Y {
		for x := range size.X {
			pixel := at(a, x, y)
			if pixel != at(b, x, y) {
				count++
				changed.SetColorIndex(x, y, red)
				continue
			}
			_, green, _, alpha := pixel.RGBA()
			changed.SetColorIndex(x, y, uint8((green+0xffff-alpha)>>14)) // its brightness on white, in four steps
		}
	}
	return changed, count
}

// pictureOf returns an image as a report can hold it, or nothing if it cannot.
func pictureOf(label string, data []byte) []Picture {
	if len(data) > maxPictureBytes {
		data = encodePNG(shrink(pixels(data)))
	}
	mimeType, _ := imageType(data)
	if mimeType == "" {
		return nil
	}
	return []Picture{{label, mimeType, data}}
}

func shrink(img image.Image) image.Image {
	if img == nil {
		return nil
	}
	bounds := img.Bounds()
	step := (max(bounds.Dx(), bounds.Dy()) + shrunkSide - 1) / shrunkSide
	small := image.NewNRGBA(image.Rect(0, 0, max(1, bounds.Dx()/step), max(1, bounds.Dy()/step)))
	for y := range small.Rect.Dy() {
		for x := range small.Rect.Dx() {
			small.Set(x, y, img.At(bounds.Min.X+x*step, bounds.Min.Y+y*step))
		}
	}
	return small
}

func encodePNG(img image.Image) []byte {
	var out bytes.Buffer
	if img == nil || png.Encode(&out, img) != nil {
		return nil
	}
	return out.Bytes()
}
