package quote

import (
	"os"
	"regexp"
	"runtime"
	"strings"
)

// Command returns a command as a line for the shell from which the user seems to have started this program.
func Command(words ...string) string { return usersShell(runtime.GOOS, os.Getenv)(words...) }

// usersShell goes by the variables that Git Bash and cmd set. PowerShell sets none of its own.
func usersShell(goos string, getenv func(string) string) func(words ...string) string {
	switch {
	case goos != "windows" || getenv("MSYSTEM") != "":
		return Shell
	case getenv("PROMPT") != "":
		return forCmd
	}
	return forPowerShell
}

var (
	plainWord = regexp.MustCompile(`^[\w+=:./\\-]+$`)
	// PowerShell splits a word such as -Dname.x=1 at its dot or colon.
	splitOption = regexp.MustCompile(`^-[^-].*[.:]`)
	// Between double quotes, one of the shells would act on these. A $ at the end is text, as in a rerun's pattern.
	activeInQuotes  = regexp.MustCompile("[\"“”„`%!\r\n]|\\$.|\\\\$")
	beforeQuote     = regexp.MustCompile(`(\\*)"`)
	cmdSpecial      = regexp.MustCompile(`["&|<>^()%!]`)
	powerShellQuote = regexp.MustCompile(`['‘’‚‛]`)
)

// windowsLine writes a word so that both cmd and PowerShell read it, if that can be done, and otherwise as hard does.
// So most lines work even if the guess at the shell is wrong.
func windowsLine(words []string, hard func(word string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word) && !splitOption.MatchString(word):
			quoted[i] = word
		case activeInQuotes.MatchString(word):
			quoted[i] = hard(word)
		default:
			quoted[i] = `"` + word + `"`
		}
	}
	return strings.Join(quoted, " ")
}

// forCmd quotes a hard word for the program, and then hides all of that from cmd behind carets.
func forCmd(words ...string) string {
	return windowsLine(words, func(word string) string {
		trailing := word[len(strings.TrimRight(word, `\`)):]
		word = `"` + beforeQuote.ReplaceAllString(word, `$1$1\"`) + trailing + `"`
		return strings.NewReplacer("\r", "", "\n", "^\n\n").Replace(cmdSpecial.ReplaceAllString(word, "^$0"))
	})
}

func forPowerShell(words ...string) string {
	return windowsLine(words, func(word string) string { return "'" + powerShellQuote.ReplaceAllString(word, "$0$0") + "'" })
}
