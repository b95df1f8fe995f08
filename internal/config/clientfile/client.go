package clientfile

// client is what is known of one client's way with its file. Each fact has its source in
// docs/configuration.md. A field that is left empty claims nothing.
type client struct {
	name     string
	sections []string // the keys under which it looks for servers
	refuses  []habit  // what keeps it from reading the file

	types     []string          // the values of type that it knows
	needsType [2]string         // the type without which it takes no command, and no url
	localOnly bool              // it takes no url
	wantsText bool              // it takes no number or boolean in args, env or headers
	lacks     map[string]string // keys that other clients have, and what to do instead

	expands    []form
	unproven   bool    // expands is only what its manual lists
	usesShell  bool    // a shell reads the command, and may expand more
	keepsTilde []place // where it leaves ~ as it is
	// How it spells a variable, the home folder and the project folder.
	variable, home, project string

	roams    string // where it starts a server that belongs to no project
	sets     []string
	inherits func(name, value string) bool // which of its own variables it passes on

	checks func(*reader) // for what is peculiar to it
}

const (
	writeURL      = "write url"
	writeEnv      = "write env"
	writeHeaders  = "write headers"
	changeFolder  = "use full paths, or a script that changes the folder"
	moveVariables = "move its variables to env"
	whereItIsUsed = "in whichever folder you use it in"
)

var claudeDesktop = &client{
	name: "Claude Desktop", sections: []string{"mcpServers"}, refuses: []habit{comment, lastComma, byteOrderMark},
	localOnly:  true,
	keepsTilde: []place{inCommand, inEnv},
	roams:      "in a folder that you cannot count on",
}

var claudeCode = &client{
	name: "Claude Code", sections: []string{"mcpServers"}, refuses: []habit{comment, lastComma},
	types: []string{"stdio", "http", "streamable-http", "sse", "ws"}, needsType: [2]string{"", "http"},
	lacks:   map[string]string{"cwd": changeFolder, "httpUrl": writeURL, "serverUrl": writeURL, "environment": writeEnv},
	expands: []form{plainVariable, withDefault, claudeProject}, unproven: true, keepsTilde: []place{inCommand},
	variable: "${NAME}", home: "${HOME}", project: "${CLAUDE_PROJECT_DIR:-.}",
	roams: whereItIsUsed, sets: []string{"CLAUDECODE=1", "CLAUDE_PROJECT_DIR=${CLAUDE_PROJECT_DIR}"}, inherits: claudeCodePasses,
	checks: (*reader).checkForClaudeCode,
}

var cursor = &client{
	name: "Cursor", sections: []string{"mcpServers"},
	lacks:   map[string]string{"httpUrl": writeURL, "serverUrl": writeURL, "environment": writeEnv},
	expands: []form{envVariable, workspace, userHome, separator}, unproven: true,
	variable: "${env:NAME}", home: "${userHome}", project: "${workspaceFolder}",
}

var vsCode = &client{
	name: "VS Code", sections: []string{"servers", "mcp.servers"},
	lacks:   map[string]string{"httpUrl": writeURL, "serverUrl": writeURL, "environment": writeEnv},
	expands: []form{envVariable, input, workspace, currentFolder, userHome, separator}, keepsTilde: []place{inEnv},
	variable: "${env:NAME}", home: "${userHome}", project: "${workspaceFolder}",
	inherits: passesAll,
}

var windsurf = &client{
	name: "Windsurf", sections: []string{"mcpServers"},
	lacks:   map[string]string{"httpUrl": "write serverUrl", "environment": writeEnv},
	expands: []form{envVariable, fileContent}, unproven: true,
	variable: "${env:NAME}",
}

var gemini = &client{
	name: "Gemini CLI", sections: []string{"mcpServers"}, refuses: []habit{lastComma, byteOrderMark},
	types: []string{"stdio", "http", "sse"}, wantsText: true,
	lacks:   map[string]string{"serverUrl": writeURL, "envFile": moveVariables, "environment": writeEnv},
	expands: []form{bareVariable, plainVariable, withDefault}, keepsTilde: []place{inCommand, inEnv, inCwd},
	variable: "${NAME}", home: "${HOME}",
	roams: whereItIsUsed, sets: []string{"GEMINI_CLI=1"}, inherits: geminiPasses,
	checks: (*reader).checkForGemini,
}

var codex = &client{
	name: "Codex", sections: []string{"mcp_servers"},
	wantsText: true,
	lacks: map[string]string{
		"httpUrl": writeURL, "serverUrl": writeURL, "headers": "write http_headers", "envFile": moveVariables, "environment": writeEnv,
		"disabled": "write enabled = false to switch a server off",
	},
	keepsTilde: []place{inCommand, inEnv},
	roams:      whereItIsUsed, inherits: codexPasses,
	checks: (*reader).checkForCodex,
}

var zed = &client{
	name: "Zed", sections: []string{"context_servers"},
	wantsText: true,
	lacks: map[string]string{
		"httpUrl": writeURL, "serverUrl": writeURL, "http_headers": writeHeaders, "cwd": changeFolder, "envFile": moveVariables, "environment": writeEnv,
	},
	usesShell: true, keepsTilde: []place{inEnv},
	inherits: passesAll,
	checks:   (*reader).checkEnabled,
}

var opencode = &client{
	name: "opencode", sections: []string{"mcp", "mcp.servers"},
	types: []string{"local", "remote"}, needsType: [2]string{"local", "remote"}, wantsText: true,
	lacks: map[string]string{
		"httpUrl": writeURL, "serverUrl": writeURL, "args": "move the arguments into the list in command",
		"env": "write environment", "envFile": "move its variables to environment",
	},
	expands: []form{bracedVariable, bracedFile}, keepsTilde: []place{inCommand, inEnv, inCwd},
	variable: "{env:NAME}", home: "{env:HOME}",
	roams: whereItIsUsed, inherits: passesAll,
	checks: (*reader).checkForOpencode,
}
