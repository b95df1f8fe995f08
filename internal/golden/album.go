package golden

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpconform/mcpconform/internal/text/jsonval"
)

// imagePrefix starts what a golden holds in place of an image: the name of a file beside it follows.
const imagePrefix = "$IMAGE:"

// imageFile matches the name of such a file, as in chart.1.png.
var imageFile = regexp.MustCompile(`^[^/\\]+\.\d+\.(png|jpeg|gif|webp|svg)$`)

// maxPictured is how many images of one golden a mismatch shows.
const maxPictured = 3

// imageFiles returns the files that a golden's JSON refers to.
func imageFiles(value any) (names []string) {
	walk(value, func(text string) {
		if name, ok := strings.CutPrefix(text, imagePrefix); ok && imageFile.MatchString(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	})
	return names
}

// walk visits the strings of v in the order in which they are written.
func walk(v any, visit func(string)) {
	switch v := v.(type) {
	case string:
		visit(v)
	case []any:
		for _, item := range v {
			walk(item, visit)
		}
	case jsonval.Object:
		for _, name := range jsonval.SortedKeys(v) {
			walk(v[name], visit)
		}
	}
}

// substitute replaces whole strings.
func substitute(v any, replacements map[string]string) any {
	return jsonval.Rewrite(v, func(leaf any) any {
		if text, ok := leaf.(string); ok && replacements[text] != "" {
			return replacements[text]
		}
		return leaf
	})
}

// album holds the images of one comparison. While the two values are masked and compared,
// a token stands for each image. Images that are alike have the same token, and no mask changes one.
type album struct {
	within Tolerance
	redact func(string) string
	images []albumImage
	wanted int // how many of them are the golden's
}

type albumImage struct {
	token string
	file  string // "" unless it is a golden's file
	data  []byte
}

// add returns the token of an image.
func (a *album) add(file string, data []byte) string {
	for _, img := range a.images {
		if bytes.Equal(img.data, data) {
			return img.token
		}
	}
	// Its digits are characters for private use, which are no part of any word, number or path.
	token := strings.Map(func(digit rune) rune { return '\ue000' + digit }, fmt.Sprintf("%04d", len(a.images)))
	a.images = append(a.images, albumImage{token, file, data})
	return token
}

// embedded returns the image that text holds. One that holds a secret stays text, so that the secret is hidden.
func (a *album) embedded(text string) []byte {
	data := decodeImage(text)
	if data == nil || a.redact(text) != text {
		return nil
	}
	return data
}

// takeGolden returns a golden's JSON with tokens for its images.
func (a *album) takeGolden(g content) any {
	tokens := map[string]string{}
	walk(g.value, func(text string) {
		name, isFile := strings.CutPrefix(text, imagePrefix)
		if data := g.images[name]; isFile && data != nil {
			tokens[text] = a.add(name, data)
		} else if data := a.embedded(text); data != nil {
			tokens[text] = a.add("", data)
		}
	})
	a.wanted = len(a.images)
	return substitute(g.value, tokens)
}

// takeResult returns a result with tokens for its images.
func (a *album) takeResult(value any) any {
	tokens := map[string]string{}
	walk(value, func(text string) {
		if data := a.embedded(text); data != nil && tokens[text] == "" {
			tokens[text] = a.match(data, len(tokens))
		}
	})
	return substitute(value, tokens)
}

// match returns the token of a golden's file that the result's nth image is like, or else one of its own.
func (a *album) match(data []byte, n int) string {
	for offset := range a.wanted {
		img := a.images[(n+offset)%a.wanted] // the one in the same place is the likeliest
		if img.file != "" && compareImages(img.data, data, a.within).words == "" {
			return img.token
		}
	}
	return a.add("", data)
}

// in returns the images whose tokens v holds.
func (a *album) in(v any) (images []albumImage) {
	unseen := map[string]albumImage{}
	for _, img := range a.images {
		unseen[img.token] = img
	}
	walk(v, func(text string) {
		if img, ok := unseen[text]; ok {
			images = append(images, img)
			delete(unseen, text)
		}
	})
	return images
}

// content returns v as the golden called base is stored.
func (a *album) content(base string, v any) content {
	references, files := map[string]string{}, map[string][]byte{}
	for i, img := range a.in(v) {
		_, extension := imageType(img.data)
		name := fmt.Sprintf("%s.%d.%s", base, i+1, extension)
		references[img.token], files[name] = imagePrefix+name, img.data
	}
	return content{substitute(v, references), files}
}

// readable returns v with a few words for each image, for a diff.
func (a *album) readable(v any) any {
	words := map[string]string{}
	for _, img := range a.images {
		mimeType, _ := imageType(img.data)
		sum := sha256.Sum256(img.data)
		words[img.token] = fmt.Sprintf("(%s, %d bytes, SHA-256 %x…)", mimeType, len(img.data), sum[:4])
	}
	return substitute(v, words)
}

// changes pairs the images that only want has with those that only actual has. It says how
// they differ, and shows them. show turns the name of an image's file into its path.
func (a *album) changes(want, actual any, show func(string) string) (words []string, pictures []Picture) {
	only := func(v, other any) []albumImage {
		others := a.in(other)
		return slices.DeleteFunc(a.in(v), func(img albumImage) bool {
			return slices.ContainsFunc(others, func(o albumImage) bool { return o.token == img.token })
		})
	}
	gone, came := only(want, actual), only(actual, want)
	for i := range min(max(len(gone), len(came)), maxPictured) {
		if i < len(gone) {
			pictures = append(pictures, pictureOf("golden", gone[i].data)...)
		}
		if i < len(came) {
			pictures = append(pictures, pictureOf("result", came[i].data)...)
		}
		if i >= len(gone) || i >= len(came) {
			continue
		}
		d := compareImages(gone[i].data, came[i].data, a.within)
		pictures = append(pictures, pictureOf("difference", encodePNG(d.changed))...)
		switch {
		case d.words == "":
			words = append(words, "an image is encoded in another way; --update stores it as a file, which is compared by its pixels")
		case gone[i].file == "":
			words = append(words, "in an image, "+d.words)
		default:
			words = append(words, show(gone[i].file)+": "+d.words)
		}
	}
	return words, pictures
}
