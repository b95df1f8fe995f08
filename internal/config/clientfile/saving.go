package clientfile

import (
	"bytes"
	"io"
	"os"
	"slices"
)

// habit is a way of saving JSON that some clients refuse.
type habit int

const (
	comment habit = iota
	lastComma
	byteOrderMark
)

// checkSaving notes the habits in a file that its client refuses. plain is data with spaces for comments and last commas.
func (r *reader) checkSaving(data, plain []byte) {
	refuses := func(h habit) bool { return slices.Contains(r.server.owner.refuses, h) }
	lines := firstHabits(data, plain)
	if lines[comment] > 0 && refuses(comment) {
		r.tell("cannot read a file with comments; remove them, from line %d on", lines[comment])
	}
	if lines[lastComma] > 0 && refuses(lastComma) {
		r.tell("cannot read a file with a comma after the last item; remove the one in line %d, and any others", lines[lastComma])
	}
	if refuses(byteOrderMark) && startsWithMark(r.file) {
		r.tell("cannot read a file that starts with a byte order mark; save it as UTF-8 without one")
	}
}

// firstHabits returns the lines of the first comment and of the first last comma.
func firstHabits(data, plain []byte) map[habit]int {
	lines := map[habit]int{}
	for i := 0; i < min(len(data), len(plain)); i++ {
		if data[i] == plain[i] {
			continue
		}
		found, length := lastComma, 1
		if data[i] == '/' {
			found, length = comment, commentLength(data[i:])
		}
		if lines[found] == 0 {
			lines[found] = 1 + bytes.Count(data[:i], []byte("\n"))
		}
		i += length - 1
	}
	return lines
}

func commentLength(rest []byte) int {
	end := []byte("\n")
	if bytes.HasPrefix(rest, []byte("/*")) {
		end = []byte("*/")
	}
	inside, _, _ := bytes.Cut(rest[min(2, len(rest)):], end)
	return 2 + len(inside) + len(end)
}

// startsWithMark looks at the file again, since the text that was read has lost its mark.
func startsWithMark(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // a pipe cannot be read twice
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 2)
	_, err = io.ReadFull(f, start)
	return err == nil && slices.Contains([]string{"\xef\xbb", "\xff\xfe", "\xfe\xff"}, string(start))
}
