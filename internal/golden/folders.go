package golden

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Folders names the folders that differ between two starts of a command: $ROOT, $ROOT2 and so on
// for those in its arguments, then $CWD, $HOME and $TMP. One behind a symlink comes in both spellings.
func Folders(command []string) []Mask {
	var masks []Mask
	add := func(name, dir string) {
		dir, err := filepath.Abs(dir)
		if err != nil || dir == filepath.Dir(dir) { // every path starts with the root
			return
		}
		masks = append(masks, Mask{name, dir})
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir {
			masks = append(masks, Mask{name, resolved})
		}
	}
	roots := 0
	for _, word := range command[min(1, len(command)):] {
		if _, value, joined := strings.Cut(word, "="); joined && !filepath.IsAbs(word) {
			word = value
		}
		// A folder that the server has yet to make counts too, or the numbers would shift between starts.
		info, err := os.Stat(word)
		if err == nil && info.IsDir() || err != nil && filepath.IsAbs(word) && filepath.Ext(word) == "" {
			name := "$ROOT"
			roots++
			if roots > 1 {
				name += strconv.Itoa(roots)
			}
			add(name, word)
		}
	}
	add("$CWD", ".")
	if home, err := os.UserHomeDir(); err == nil {
		add("$HOME", home)
	}
	add("$TMP", os.TempDir())
	return masks
}
