//go:build !unix

package index

import "os"

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	modified := info.ModTime().UnixNano()
	return stamp{size: info.Size(), modified: modified, changed: modified}
}
