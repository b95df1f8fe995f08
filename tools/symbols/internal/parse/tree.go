//go:build cgo

package parse

import (
	"context"
	"fmt"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

const (
	haveTreeSitter = true
	// timeLimit bounds one parse. A file with unbalanced brackets gets two.
	timeLimit = 10 * time.Second
)

// A grammar parses a language, and visit reads one node at the level of declarations.
type grammar struct {
	syntax *sitter.Language
	visit  func(*walker, *sitter.Node, scope)
}

func grammarOf(language string) grammar {
	switch language {
	case langTypeScript:
		return grammar{typescript.GetLanguage(), (*walker).script}
	case langTSX:
		return grammar{tsx.GetLanguage(), (*walker).script}
	case langJavaScript:
		return grammar{javascript.GetLanguage(), (*walker).script}
	case langPython:
		return grammar{python.GetLanguage(), (*walker).python}
	case langJava:
		return grammar{java.GetLanguage(), (*walker).java}
	case langCSharp:
		return grammar{csharp.GetLanguage(), (*walker).csharp}
	default:
		return grammar{rust.GetLanguage(), (*walker).rust}
	}
}

type treeParser struct {
	parser *sitter.Parser
	limit  time.Duration
}

func (p *treeParser) parse(language string, source []byte) ([]Symbol, error) {
	g := grammarOf(language)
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
	source, changed := balance(tree.RootNode(), source)
	if !changed {
		return symbols, nil
	}
	if mended, err := p.tree(g, source); err == nil {
		defer mended.Close()
		if more := symbolsOf(g, mended.RootNode(), source); len(more) >= len(symbols) || !mended.RootNode().HasError() {
			return more, nil
		}
	}
	return symbols, nil
}

func (p *treeParser) tree(g grammar, source []byte) (*sitter.Tree, error) {
	if p.parser == nil {
		p.parser = sitter.NewParser()
	}
	if p.limit == 0 {
		p.limit = timeLimit
	}
	p.parser.SetLanguage(g.syntax)
	// The library's "operations" are microseconds. Its cancellation by context can hit the next parse.
	p.parser.SetOperationLimit(int(p.limit.Microseconds()))
	tree, err := p.parser.ParseCtx(context.Background(), nil, source)
	if err != nil {
		p.close() // or it would resume this file when given the next
		return nil, fmt.Errorf("not parsed within %v: %w", p.limit, err)
	}
	return tree, nil
}

func (p *treeParser) close() {
	if p.parser != nil {
		p.parser.Close()
		p.parser = nil
	}
}
