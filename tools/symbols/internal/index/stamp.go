package index

import (
	"cmp"
	"os"
	"path/filepath"
	"time"
)

// A stamp changes when its file does. The zero stamp matches no file, so that file is read again.
type stamp struct {
	size, modified, changed, inode int64
}

func (s stamp) isCurrent(path string) bool { return s != stamp{} && s == stampOf(path) }

// racy reports whether another write could still fall in the same tick of the
// file system's clock, and so leave the stamp as it is.
func (s stamp) racy(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second // as on FAT
	}
	return now.Sub(time.Unix(0, s.changed)).Abs() < tick
}

// settledStamp is zero for a racy file, which the next walk then reads again.
func settledStamp(path string) stamp {
	now := time.Now()
	if s := stampOf(path); !s.racy(now) {
		return s
	}
	return stamp{}
}

// ruleFiles are the files outside the watched folders that decide which files are ignored. No event
// reports a change in them, so their stamps are compared.
type ruleFiles struct {
	stamps map[string]stamp // zero for an absent file
	places map[string]int64 // the inodes of folders, whose stamps change too often
	racy   bool
}

func ignoreFileNames() []string { return []string{".gitignore", ".ignore", ".rgignore"} }

func outerRuleFiles(root string) ruleFiles {
	r := ruleFiles{stamps: map[string]stamp{}, places: map[string]int64{root: stampOf(root).inode}}
	for dir, last := root, ""; dir != last; dir, last = filepath.Dir(dir), dir {
		for _, name := range ignoreFileNames() {
			r.add(filepath.Join(dir, name))
		}
		for _, name := range []string{".git", ".jj"} {
			r.places[filepath.Join(dir, name)] = stampOf(filepath.Join(dir, name)).inode
		}
		r.addRepository(dir)
	}
	home, _ := os.UserHomeDir() // without one, these files are absent
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	r.add(filepath.Join(home, ".gitconfig"))
	r.add(filepath.Join(config, "git", "config"))
	r.add(filepath.Join(config, "git", "ignore"))
	return r
}

func (r *ruleFiles) add(path string) {
	now := time.Now()
	s := stampOf(path)
	r.stamps[path] = s
	r.racy = r.racy || s.racy(now)
}

func (r *ruleFiles) addRepository(dir string) {
	if git := filepath.Join(dir, ".git"); stampOf(git) != (stamp{}) {
		r.add(filepath.Join(git, "info", "exclude"))
	}
}

func (r *ruleFiles) unchanged() bool {
	for path, s := range r.stamps {
		if stampOf(path) != s {
			return false
		}
	}
	for path, inode := range r.places {
		if stampOf(path).inode != inode {
			return false
		}
	}
	return !r.racy
}
