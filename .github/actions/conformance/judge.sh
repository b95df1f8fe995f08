#!/usr/bin/env bash
# Turns the Action's inputs into one command of the runner. It keeps to bash 3.2, which macOS has.
set -euo pipefail

finish() {
	echo "status=$1" >>"$GITHUB_OUTPUT"
	exit "$1"
}

refuse() {
	echo "::error::$*"
	finish 2
}

flag() { [[ -z $2 ]] || argv+=("--$1=$2"); }

# words INPUT TEXT adds the words of TEXT. Unlike eval, xargs reads quotes and runs nothing in them.
words() {
	local word
	[[ $2 == *[![:space:]]* ]] || return 0
	xargs printf '%s\0' <<<"$2" >/dev/null 2>&1 || refuse "the input $1 has a quote that is not closed on its line"
	while IFS= read -r -d '' word; do
		argv+=("$word")
	done < <(xargs printf '%s\0' <<<"$2")
}

# reports PATTERNS adds the files that each line matches.
reports() {
	local pattern file IFS=
	while read -r pattern; do
		for file in $pattern; do
			[[ -e $file ]] || refuse "a line of the input merge matches no file; did the runs write and upload their JSON reports?"
			[[ $file != -* ]] || file=./$file
			argv+=("$file")
		done
	done <<<"$1"
}

if [[ -n $MCPCONFORM_ACTION_MERGE ]]; then
	[[ -z $MCPCONFORM_ACTION_COMMAND$MCPCONFORM_ACTION_URL$MCPCONFORM_ACTION_CONFIG$MCPCONFORM_ACTION_SERVER$MCPCONFORM_ACTION_PATHS$MCPCONFORM_ACTION_SHARD ]] ||
		refuse "merge runs no server, so it cannot go with command, url, config, server, paths or shard"
	argv=(report)
	reports "$MCPCONFORM_ACTION_MERGE"
else
	argv=(run)
	words paths "$MCPCONFORM_ACTION_PATHS"
	flag url "$MCPCONFORM_ACTION_URL"
	flag config "$MCPCONFORM_ACTION_CONFIG"
	flag server "$MCPCONFORM_ACTION_SERVER"
	flag shard "$MCPCONFORM_ACTION_SHARD"
fi
flag json "$MCPCONFORM_ACTION_JSON"
flag junit "$MCPCONFORM_ACTION_JUNIT"
flag html "$MCPCONFORM_ACTION_HTML"
words args "$MCPCONFORM_ACTION_ARGS"
if [[ -n $MCPCONFORM_ACTION_COMMAND ]]; then
	argv+=(--)
	words command "$MCPCONFORM_ACTION_COMMAND"
fi

# The server inherits the environment, and a header in args is not for it to see.
program=$MCPCONFORM_ACTION_PROGRAM
unset "${!MCPCONFORM_ACTION_@}"

status=0
"$program" "${argv[@]}" || status=$?
finish "$status"
