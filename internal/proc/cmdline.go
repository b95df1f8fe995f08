package proc

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
)

// This file writes command lines for Windows' cmd.exe. It builds everywhere, so that it is tested everywhere.

const (
	// maxCmdLine is the most characters that cmd reads.
	maxCmdLine = 8191
	// cmdSyntax is what cmd acts on outside quotes.
	cmdSyntax = "&|<>^()"
	// percentVariable holds a percent sign. Quotes do not stop cmd from expanding %NAME%, but it expands only once.
	percentVariable = "MCPCONFORM_PERCENT"
)

// isBatch reports whether Windows would hand a program to cmd. It ignores dots and spaces at the end of a name.
func isBatch(program string) bool {
	name := strings.ToLower(strings.TrimRight(program, ". "))
	return strings.HasSuffix(name, ".cmd") || strings.HasSuffix(name, ".bat")
}

// batchLine returns the line with which cmd runs a batch file, such as npx.cmd, so that the program
// to which that file passes %* gets args as they are. It needs percentVariable in the environment.
func batchLine(file string, args []string) (string, error) {
	words := []string{`"` + file + `"`}
	for i, arg := range args {
		word, err := batchWord(arg)
		if err != nil {
			// The argument is not shown, since it may be a secret.
			return "", fmt.Errorf("argument %d %w, which Windows cannot pass to the batch file %s as text; "+
				"name the program that this file runs, such as node and a script, or pass the value in a variable", i+1, err, file)
		}
		words = append(words, word)
	}
	return strings.ReplaceAll(strings.Join(words, " "), "%", "%"+percentVariable+"%"), nil
}

// batchWord quotes one argument for two readers: cmd, and then the program behind the batch file.
// The program reads \" as a quote in the text, but for cmd every quote starts or ends a quotation.
func batchWord(arg string) (string, error) {
	if strings.ContainsAny(arg, "\r\n") {
		return "", errors.New("has a line break")
	}
	parts := strings.Split(arg, `"`)
	if len(parts)%2 == 0 {
		return "", errors.New("has a double quote without a partner")
	}
	if arg != "" && !strings.ContainsFunc(arg, needsCmdQuotes) {
		return arg, nil
	}
	for i, part := range parts {
		if i%2 == 1 && strings.ContainsAny(part, cmdSyntax) {
			return "", fmt.Errorf("has one of %s between double quotes", cmdSyntax)
		}
		// A quote follows each part, and backslashes before a quote must be doubled.
		parts[i] += part[len(strings.TrimRight(part, `\`)):]
	}
	return `"` + strings.Join(parts, `\"`) + `"`, nil
}

func needsCmdQuotes(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(`_@+:./\-`, r)
}

// cmdLine returns the whole command line with which the program shell, a cmd, runs line.
// /d leaves out the user's AutoRun commands, /v:off keeps ! as text, and /s removes only the outer quotes.
func cmdLine(shell, line string) (string, error) {
	line = strings.TrimRight(line, "\r\n")
	if strings.ContainsAny(line, "\r\n") {
		return "", errors.New("cmd would run only the first line of the command; join its lines with &&")
	}
	whole := `"` + shell + `" /d /e:on /v:off /s /c "` + line + `"`
	length := len(utf16.Encode([]rune(whole)))
	if length > maxCmdLine {
		return "", fmt.Errorf("the command line has %d characters, and cmd takes at most %d", length, maxCmdLine)
	}
	return whole, nil
}
