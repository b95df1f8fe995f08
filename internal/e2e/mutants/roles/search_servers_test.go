package roles

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mcpconform/mcpconform/internal/testkit/fake"
)

func hitLines(hits []hit) string {
	var out strings.Builder
	for _, h := range hits {
		fmt.Fprintf(&out, "%s:%d:%s\n", h.path, h.line, h.text)
	}
	return out.String()
}

func hitObjects(hits []hit) []any {
	objects := []any{}
	for _, h := range hits {
		objects = append(objects, fake.Object{"file": h.path, "line": h.line, "text": h.text})
	}
	return objects
}

// proseGrep answers as grep would.
func proseGrep(f *finder) fake.Behaviour {
	const signature = "grep pattern:string path:string maxResults?:integer"
	return serving(declare(signature, "Search file contents for a regular expression.", f.answerInProse))
}

func (f *finder) answerInProse(_ *fake.Request, a callArgs) fake.Object {
	hits, err := f.grep(a.text("path"), a.text("pattern"))
	switch {
	case err != nil:
		return fake.Failure(err.Error())
	case len(hits) == 0:
		return fake.Text("No matches found")
	}
	return fake.Text(hitLines(f.first(hits, a.number("maxResults", 0))))
}

// requiredLimitSearch does not say that it cut a list, since the client always asks for that.
func requiredLimitSearch(f *finder) fake.Behaviour {
	return serving(declare("grep pattern:string path:string maxResults:integer", "Search files.", f.answerInProse))
}

// offsetPagingSearch searches again for each page, and leaves the counting to the client.
func offsetPagingSearch(f *finder) fake.Behaviour {
	const signature = "grep pattern:string path:string offset?:integer"
	return serving(declare(signature, "Search file contents, 25 matches at a time.", func(_ *fake.Request, a callArgs) fake.Object {
		hits, err := f.grep(a.text("path"), a.text("pattern"))
		if err != nil {
			return fake.Failure(err.Error())
		}
		return fake.Text(hitLines(f.first(hits[min(a.number("offset", 0), len(hits)):], 25)))
	}))
}

// echoingSearch repeats the request, gives its payload twice, and tells of errors only in the payload.
func echoingSearch(f *finder) fake.Behaviour {
	const signature = "search_text query:string directory:string limit?:integer"
	return serving(declare(signature, "Find a literal string in the files of a directory.", func(_ *fake.Request, a callArgs) fake.Object {
		hits, err := f.grep(a.text("directory"), a.text("query"))
		shown := f.first(hits, a.number("limit", 100))
		data := fake.Object{"request": fake.Object(a), "ok": err == nil, "matches": hitObjects(shown), "truncated": len(shown) < len(hits)}
		result := asciiJSON(data)
		result["structuredContent"] = data
		return result
	}))
}

// cappedSearch shows 20 matches at most, and words the rest of its reply as it is told.
func cappedSearch(say func(pattern string, shown []hit, total int) fake.Object) fake.Behaviour {
	f := &finder{firstLineOnly: true, remembersFiles: true}
	return serving(declare("search_files text:string folder:string", "Search the content of files.", func(_ *fake.Request, a callArgs) fake.Object {
		hits, err := f.grep(a.text("folder"), a.text("text"))
		if err != nil {
			return fake.Failure(err.Error())
		}
		return say(a.text("text"), f.first(hits, 20), len(hits))
	}))
}

// withNote adds a note to a list that was cut.
func withNote(note string) func(string, []hit, int) fake.Object {
	return func(pattern string, shown []hit, total int) fake.Object {
		text := fmt.Sprintf("%q\n%s", pattern, hitLines(shown))
		if total > len(shown) {
			text += note
		}
		return fake.Text(text)
	}
}

// withCounts always has the same words, so that only its numbers tell of a cut.
func withCounts(_ string, shown []hit, total int) fake.Object {
	return fake.Text(fmt.Sprintf("Showing %d of %d matches\n%s", len(shown), total, hitLines(shown)))
}

// withOwnCount counts only what it shows, and so hides a cut.
func withOwnCount(_ string, shown []hit, _ int) fake.Object {
	took := time.Now().Nanosecond()%900 + 1
	return fake.Text(fmt.Sprintf("Found %d %s in %dms\n%s", len(shown), plural(len(shown), "match", "matches"), took, hitLines(shown)))
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// sizeCappedSearch passes over large files, and says so in German.
func sizeCappedSearch() fake.Behaviour {
	capped := &finder{fault: skipsLargeFiles}
	return serving(declare("search_files text:string folder:string", "Search the content of files.", func(_ *fake.Request, a callArgs) fake.Object {
		hits, err := capped.grep(a.text("folder"), a.text("text"))
		if err != nil {
			return fake.Failure(err.Error())
		}
		text := fmt.Sprintf("%d Treffer\n%s", len(hits), hitLines(hits))
		paths, _ := capped.files(a.text("folder")) // it has just been listed
		for _, path := range paths {
			info, err := os.Stat(path)
			if err == nil && info.Size() > largeFile {
				return fake.Text(text + "Sehr große Dateien wurden übergangen.")
			}
		}
		return fake.Text(text)
	}))
}

// excerptSearch groups its results by file, and shows only what is close to each match.
func excerptSearch(f *finder) fake.Behaviour {
	return serving(declare("search_code query:string", "Search the text of the project's files.", func(_ *fake.Request, a callArgs) fake.Object {
		root, query := os.Getenv("SEARCH_ROOT"), a.text("query")
		hits, err := f.grep(root, query)
		if err != nil {
			return fake.Failure(err.Error())
		}
		var out strings.Builder
		fmt.Fprintf(&out, "# Results for `%s`\n", query)
		for i, h := range hits {
			if i == 0 || hits[i-1].path != h.path {
				fmt.Fprintf(&out, "\n## %s\n", h.path[len(root)+1:])
			}
			start := strings.Index(h.text, query)
			excerpt := h.text[max(0, start-4):min(len(h.text), start+len(query)+4)]
			fmt.Fprintf(&out, "- L%d: …%s…\n", h.line, strings.ToValidUTF8(excerpt, ""))
		}
		return fake.Text(out.String())
	}))
}

// fileLister gives the names of the files that match, and none of their lines.
func fileLister(f *finder) fake.Behaviour {
	const signature = "grep_files regex:string root:string max?:integer"
	return serving(declare(signature, "List the files whose contents match a regex.", func(_ *fake.Request, a callArgs) fake.Object {
		hits, err := f.grep(a.text("root"), a.text("regex"))
		if err != nil {
			return fake.Text("Erreur : recherche impossible")
		}
		blocks := []any{}
		for _, h := range f.first(hits, a.number("max", 0)) {
			blocks = append(blocks, fake.Object{"type": "text", "text": h.path})
		}
		return fake.Object{"content": blocks}
	}))
}

// globFinder gives whole paths, one a line.
func globFinder(f *finder) fake.Behaviour {
	const signature = "find_files pattern:string path:string limit?:integer"
	return serving(declare(signature, "Find files whose names match a glob.", func(_ *fake.Request, a callArgs) fake.Object {
		glob := a.text("pattern")
		hits, err := f.named(a.text("path"), func(name string) bool {
			matched, _ := filepath.Match(glob, name) // a bad glob matches nothing
			return matched
		})
		if err != nil {
			return fake.Failure(err.Error())
		}
		text := "Files matching " + glob + ":"
		for _, h := range f.first(hits, a.number("limit", 0)) {
			text += "\n" + h.path
		}
		return fake.Text(text)
	}))
}

// substringFinder gives each file's name and its path, in JSON.
func substringFinder(f *finder) fake.Behaviour {
	const description = "Find files by name. Matches any part of the file name, in any case."
	return serving(declare("locate name:string dir:string", description, func(_ *fake.Request, a callArgs) fake.Object {
		hits, err := f.named(a.text("dir"), func(name string) bool {
			return strings.Contains(strings.ToLower(name), strings.ToLower(a.text("name")))
		})
		if err != nil {
			return fake.Failure("cannot list the folder")
		}
		files := []any{}
		for _, h := range hits {
			files = append(files, fake.Object{"name": filepath.Base(h.path), "path": h.path})
		}
		return fake.Data(fake.Object{"files": files, "count": len(files)})
	}))
}

// switchedSearch looks at the names of files, unless it is told to look at their text.
func switchedSearch(f *finder) fake.Behaviour {
	const signature = "search_files pattern:string path:string content_search?:boolean"
	return serving(declare(signature, "Search for files by name or content.", func(r *fake.Request, a callArgs) fake.Object {
		if a["content_search"] == true {
			return f.answerInProse(r, a)
		}
		hits, err := f.named(a.text("path"), func(name string) bool { return strings.Contains(name, a.text("pattern")) })
		if err != nil {
			return fake.Failure(err.Error())
		}
		return fake.Text(hitLines(hits))
	}))
}

// selfPagingSearch searches again for each page.
func selfPagingSearch(f *finder) fake.Behaviour {
	const signature = "search pattern:string path:string cursor?:string"
	return serving(declare(signature, "Search file contents. Pass nextCursor to get the next page.", func(_ *fake.Request, a callArgs) fake.Object {
		hits, err := f.grep(a.text("path"), a.text("pattern"))
		if err != nil {
			return fake.Failure(err.Error())
		}
		start := min(placeOf(a.text("cursor")), len(hits))
		end := min(start+7, len(hits))
		data := fake.Object{"results": hitObjects(hits[start:end])}
		if end < len(hits) {
			data["nextCursor"] = cursorAt(end)
		}
		return fake.Data(data)
	}))
}

func cursorAt(place int) string {
	return base64.StdEncoding.EncodeToString([]byte(strconv.Itoa(place)))
}

// placeOf returns 0 for anything that is not a cursor.
func placeOf(cursor string) int {
	digits, _ := base64.StdEncoding.DecodeString(cursor)
	place, _ := strconv.Atoi(string(digits))
	return place
}
