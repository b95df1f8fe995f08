package search

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// maxExamples is how many paths a note names.
const maxExamples = 5

// A cause is why a search passed over a file or folder.
type cause int

const (
	isHidden cause = iota
	isIgnored
	isHiddenAndIgnored
	isFiltered
	isBinary
	isLink
	isFolder
	causes
)

// sentence has a place for the paths.
func (c cause) sentence() string {
	return [causes]string{
		isHidden:           "Passed over as hidden: %s. Set includeHidden to search there.",
		isIgnored:          "Passed over by .gitignore or another ignore file: %s. Set includeIgnored to search there.",
		isHiddenAndIgnored: "Passed over as both hidden and ignored: %s. Set includeHidden and includeIgnored to search there.",
		isFiltered:         `Passed over by filePattern: %s. It takes globs, such as "*.ts,*.tsx" or "**/lib/**".`,
		isBinary:           "Passed over as binary: %s. Give such a file as path to search it.",
		isLink:             "Passed over as symbolic links: %s. Give a link as path to follow it.",
		isFolder:           `Only files are listed, but the pattern fits folders: %s. Give one as path, with the pattern "*".`,
	}[c]
}

// omissions keeps what a search passed over, so that one that finds nothing can say where else to look.
type omissions struct {
	unwanted atomic.Bool // something has been found

	mu       sync.Mutex
	counts   [causes]int
	examples [causes][]string
}

// add takes a path from the start of the search. A folder's ends in a slash.
func (o *omissions) add(why cause, rel string) {
	if o.unwanted.Load() {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.counts[why]++
	at, _ := slices.BinarySearchFunc(o.examples[why], rel, nearerTheTop)
	if at < maxExamples {
		examples := slices.Insert(o.examples[why], at, rel)
		o.examples[why] = examples[:min(len(examples), maxExamples)]
	}
}

// nearerTheTop orders paths by depth, so that node_modules/ is named before a stray file far below.
func nearerTheTop(a, b string) int {
	depth := func(rel string) int { return strings.Count(strings.TrimSuffix(rel, "/"), "/") }
	if deeper := depth(a) - depth(b); deeper != 0 {
		return deeper
	}
	return strings.Compare(a, b)
}

func (o *omissions) explain(out findings) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for why := range causes {
		paths := strings.Join(o.examples[why], ", ")
		if more := o.counts[why] - len(o.examples[why]); more > 0 {
			paths += fmt.Sprintf(" and %d more", more)
		}
		if paths != "" {
			out.note(fmt.Sprintf(why.sentence(), validText(paths)))
		}
	}
}
