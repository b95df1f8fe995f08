package parse

import (
	"path/filepath"
	"strings"
)

const (
	langGo         = "Go"
	langTypeScript = "TypeScript"
	langTSX        = "TSX"
	langJavaScript = "JavaScript"
	langPython     = "Python"
	langJava       = "Java"
	langCSharp     = "C#"
	langRust       = "Rust"
	langC          = "C"
	langCPP        = "C++"
	langRuby       = "Ruby"
	langPHP        = "PHP"
	langKotlin     = "Kotlin"
)

// Languages names those that this build can parse, in a fixed order.
func Languages() []string {
	if !haveTreeSitter {
		return []string{langGo}
	}
	return []string{langGo, langTypeScript, langTSX, langJavaScript, langPython, langJava, langCSharp, langRust, langC, langCPP, langRuby, langPHP, langKotlin}
}

// Language names the language of a file name, or gives "" if it is none that the
// server knows. supported is false for one that this build cannot parse.
func Language(name string) (language string, supported bool) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".go":
		return langGo, true
	case ".ts", ".mts", ".cts":
		return langTypeScript, haveTreeSitter
	case ".tsx":
		return langTSX, haveTreeSitter
	case ".js", ".jsx", ".mjs", ".cjs":
		return langJavaScript, haveTreeSitter
	case ".py", ".pyi":
		return langPython, haveTreeSitter
	case ".java":
		return langJava, haveTreeSitter
	case ".cs":
		return langCSharp, haveTreeSitter
	case ".rs":
		return langRust, haveTreeSitter
	case ".c":
		return langC, haveTreeSitter
	case ".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tcc", ".inl": // C++'s grammar reads C's headers too
		return langCPP, haveTreeSitter
	case ".rb", ".rake":
		return langRuby, haveTreeSitter
	case ".php", ".phtml":
		return langPHP, haveTreeSitter
	case ".kt", ".kts":
		return langKotlin, haveTreeSitter
	}
	return "", false
}

// foreignLanguages names, by extension, the languages that no build can parse.
var foreignLanguages = map[string]string{
	".adb": "Ada", ".ads": "Ada", ".asm": "assembly", ".s": "assembly", ".astro": "Astro", ".clj": "Clojure", ".cljs": "Clojure", ".cljc": "Clojure",
	".cob": "COBOL", ".cbl": "COBOL", ".coffee": "CoffeeScript", ".cr": "Crystal", ".cu": "CUDA", ".cuh": "CUDA", ".pyx": "Cython", ".dart": "Dart",
	".ex": "Elixir", ".exs": "Elixir", ".elm": "Elm", ".erl": "Erlang", ".hrl": "Erlang", ".fs": "F#", ".fsx": "F#",
	".f": "Fortran", ".f90": "Fortran", ".f95": "Fortran", ".gd": "GDScript", ".gleam": "Gleam", ".graphql": "GraphQL", ".groovy": "Groovy",
	".hs": "Haskell", ".hx": "Haxe", ".jl": "Julia", ".ipynb": "Jupyter", ".el": "Lisp", ".lisp": "Lisp", ".lua": "Lua", ".nim": "Nim", ".nix": "Nix",
	".m": "Objective-C or MATLAB", ".mm": "Objective-C++", ".ml": "OCaml", ".mli": "OCaml", ".pas": "Pascal", ".pl": "Perl", ".pm": "Perl",
	".ps1": "PowerShell", ".psm1": "PowerShell", ".proto": "Protobuf", ".r": "R", ".rkt": "Racket", ".scala": "Scala", ".sc": "Scala", ".scm": "Scheme",
	".sh": "shell", ".bash": "shell", ".zsh": "shell", ".fish": "shell", ".sol": "Solidity", ".sql": "SQL", ".svelte": "Svelte", ".swift": "Swift",
	".tcl": "Tcl", ".tf": "Terraform", ".v": "Verilog", ".sv": "Verilog", ".vhd": "VHDL", ".vim": "Vim script", ".vb": "Visual Basic", ".vue": "Vue", ".zig": "Zig",
}

// ForeignLanguage names the language of a source file that no build can parse, or gives "".
func ForeignLanguage(name string) string {
	return foreignLanguages[strings.ToLower(filepath.Ext(name))]
}
