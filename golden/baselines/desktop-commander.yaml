# npm @wonderwhy-er/desktop-commander 0.2.52.
version: 1
known:
  - scenario: search/bad-glob
    message: succeeded
    reason: A glob that cannot be read starts a search that finds nothing.
  - scenario: search/bad-regexp
    message: succeeded
    reason: A regular expression that cannot be compiled starts a search that finds nothing.
  - scenario: search/missing-path
    message: succeeded
    reason: A path that does not exist starts a search that finds nothing.
  - scenario: search/crlf
    message: what anchors find
    reason: A $ does not match before CRLF.
  - scenario: search/empty-page
    message: length 0
    reason: A page of length 0 is accepted, and names its own offset as the next.
  - scenario: search/exact-name
    message: is whole
    flaky: true
    reason: It stops soon after the first file of a name, and calls the search complete.
  - scenario: search/excel
    message: for a regexp
    reason: In a workbook, a regular expression is taken as plain text.
  - scenario: search/word
    message: for an entity
    reason: It searches the raw XML of each run, so it misses R&D.
  - scenario: search/office-complete
    message: on completion
    flaky: true
    reason: It calls a search complete before the rows from Office files are in.
  - scenario: search/filter-case
    message: in any case
    reason: In a search of contents, filePattern heeds case despite ignoreCase.
  - scenario: search/glob-keeps-filters
    message: hidden.txt
    reason: A glob brings back hidden and ignored files.
  - scenario: search/hangup
    message: whether the server exited
    reason: After a search, it outlives its stdin.
  - scenario: search/latin-1-context
    message: list of lines
    reason: It drops a context line that is not UTF-8.
  - scenario: search/latin-1-name
    message: undefined
    reason: A path that is not UTF-8 is reported as "undefined".
  - scenario: search/max-files
    message: limit of 4 is 9
    reason: A search for files ignores maxResults.
  - scenario: search/max-results
    message: limit of 2 is 6
    reason: It applies maxResults to each file, not to the search.
  - scenario: search/multibyte
    message: damaged texts
    flaky: true
    reason: A character that spans two reads of ripgrep's output becomes U+FFFD.
  - scenario: search/name-and-filter
    message: what fits both
    reason: It returns the files that fit the pattern or filePattern, not those that fit both.
  - scenario: search/name-literal
    message: the literal name
    reason: A search for files ignores literalSearch, and reads brackets as a glob.
  - scenario: search/name-regexp
    message: auth finds
    reason: A name is never matched as a regular expression, although the tool advertises that.
  - scenario: search/relative-glob
    message: admits
    reason: A glob with a slash is not read from the folder that is searched.
  - scenario: search/stop-running
    message: state of a stopped search
    flaky: true
    reason: It calls a stopped search complete.
  - scenario: search/whole-line
    message: text of the rows
    reason: A row holds only the part of the line that matched.
  - scenario: timeouts/search-partial
    message: search that timed out
    flaky: true
    reason: It calls a search that timed out complete.
  - scenario: timeouts/search-no-default
    message: state of an unfinished search
    flaky: true
    reason: A search of contents whose pattern ends like a file name is cut off after 1,500 ms.
  - scenario: process/busy-error-like
    message: after an error message
    flaky: true
    reason: A running command that prints an error message is called finished.
  - scenario: process/busy-prompt-like
    message: state of a busy program
    reason: A busy command whose last line looks like a prompt is called waiting.
  - scenario: process/closed-input
    rule: jsonrpc.response
    message: the server ended
    reason: Input for a command that has closed its stdin crashes the server.
  - scenario: process/exit-code
    message: the exit code is null
    reason: A start does not give the exit code of a command that has ended.
  - scenario: process/exit-on-input
    message: after the last input
    reason: An input that ends the program waits out its timeout, and the exit goes unreported.
  - scenario: process/fast-output
    message: output of a fast command
    flaky: true
    reason: On a busy machine, output written just before an exit is lost.
  - scenario: process/paging
    message: the second page
    reason: Reads of a finished command return the first page again and again.
  - scenario: process/prompt-coloured
    message: after a coloured prompt
    reason: A colour code after a prompt hides it.
  - scenario: process/prompt-silent
    message: of a silent reader
    reason: A program that reads without a prompt is never seen to wait.
  - scenario: process/prompt-wording
    message: after a question
    reason: Only prompts with certain characters are recognised.
  - scenario: process/read-once
    message: since the last read
    reason: The first line written after a read is skipped.
  - scenario: process/several-lines
    message: all three lines
    flaky: true
    reason: It answers at the first prompt, with lines of the input still to run.
  - scenario: process/split-character
    message: split character
    reason: A character that spans two writes becomes U+FFFD.
  - scenario: process/tail
    message: the last line
    reason: It counts an empty line after the final newline, so offset -1 gives nothing.
  - scenario: process/terminate-tree
    message: survived
    reason: It signals only the shell, whose children live on.
  - scenario: process/unaltered
    message: unaltered output
    reason: It removes output that equals the input or begins like a prompt.
  - scenario: timeouts/process-cancel-start
    message: survived
    reason: A cancelled start leaves its command running.
  - scenario: timeouts/process-hangup
    message: whether the server exited
    reason: With a command running, it outlives its stdin.
