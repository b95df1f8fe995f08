//go:build cgo

package parse

import (
	"cmp"
	"context"
	"fmt"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

const (
	haveTreeSitter = true
	// timeLimit bounds all the parses of one file.
	timeLimit = 10 * time.Second
)

// A grammar parses a language, and visit reads one node at the level of declarations.
type grammar struct {
	language string
	syntax   *sitter.Language
	visit    func(*walker, *sitter.Node, scope)
}

func grammarOf(language string) grammar {
	switch language {
	case langTypeScript:
		return grammar{language, typescript.GetLanguage(), (*walker).script}
	case langTSX:
		return grammar{language, tsx.GetLanguage(), (*walker).script}
	case langJavaScript:
		return grammar{language, javascript.GetLanguage(), (*walker).script}
	case langPython:
		return grammar{language, python.GetLanguage(), (*walker).python}
	case langJava:
		return grammar{language, java.GetLanguage(), (*walker).java}
	case langCSharp:
		return grammar{language, csharp.GetLanguage(), (*walker).csharp}
	case langC:
		return grammar{language, c.GetLanguage(), (*walker).c}
	case langCPP:
		return grammar{language, cpp.GetLanguage(), (*walker).c}
	case langRuby:
		return grammar{language, ruby.GetLanguage(), (*walker).ruby}
	case langPHP:
		return grammar{language, php.GetLanguage(), (*walker).php}
	case langKotlin:
		return grammar{language, kotlin.GetLanguage(), (*walker).kotlin}
	default:
		return grammar{language, rust.GetLanguage(), (*walker).rust}
	}
}

type treeParser struct {
	parser *sitter.Parser
	limit  time.Duration // timeLimit, if zero
	spent  time.Duration // on the current file
}

func (p *treeParser) parse(language string, source []byte) ([]Symbol, error) {
	g := grammarOf(language)
	p.spent = 0
	if language == langC || language == langCPP {
		return p.parseC(g, source)
	}
	if language == langKotlin {
		source = simplifyKotlin(source)
	}
	tree, err := p.tree(g, source)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	symbols := symbolsOf(g, tree.RootNode(), source)
	if !tree.RootNode().HasError() {
		return symbols, nil
	}
	// An open bracket swallows the declarations after it.
	if mended, changed := balance(tree.RootNode(), source); changed {
		more, clean, err := p.read(g, mended)
		switch {
		case err != nil:
			return symbols, nil
		case clean:
			return more, nil
		case len(more) >= len(symbols):
			symbols = more
		}
	}
	return p.parseWithoutBadStatement(g, tree.RootNode(), source, symbols), nil
}

// read returns the symbols of source, and whether it is free of errors.
func (p *treeParser) read(g grammar, source []byte) (symbols []Symbol, clean bool, err error) {
	tree, err := p.tree(g, source)
	if err != nil {
		return nil, false, err
	}
	defer tree.Close()
	return symbolsOf(g, tree.RootNode(), source), !tree.RootNode().HasError(), nil
}

func (p *treeParser) tree(g grammar, source []byte) (*sitter.Tree, error) {
	if p.parser == nil {
		p.parser = sitter.NewParser()
	}
	limit := cmp.Or(p.limit, timeLimit)
	start := time.Now()
	p.parser.SetLanguage(g.syntax)
	// The library's "operations" are microseconds. Its cancellation by context can hit the next parse.
	p.parser.SetOperationLimit(max(1, int((limit - p.spent).Microseconds())))
	tree, err := p.parser.ParseCtx(context.Background(), nil, source)
	p.spent += time.Since(start)
	if err != nil {
		p.close() // or it would resume this file when given the next
		return nil, fmt.Errorf("not parsed within %v: %w", limit, err)
	}
	return tree, nil
}

func (p *treeParser) close() {
	if p.parser != nil {
		p.parser.Close()
		p.parser = nil
	}
}
