package parse

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
)

type goParser struct {
	outline []byte // reused from file to file
}

func (p *goParser) parse(source []byte) []Symbol {
	p.outline = appendOutline(p.outline[:0], source, false)
	if symbols, ok := goSymbols(p.outline, 0); ok {
		return symbols
	}
	// After an error go/parser may drop the rest of the file, so it gets one declaration at a time.
	p.outline = appendOutline(p.outline[:0], source, true)
	var symbols []Symbol
	for rest, line := p.outline, 0; len(rest) > 0; {
		piece := rest[:nextGoDeclaration(rest)]
		found, _ := goSymbols(append([]byte("package p;"), bytes.TrimRight(piece, " \t\n")...), line)
		symbols = append(symbols, found...)
		line += bytes.Count(piece, []byte("\n"))
		rest = rest[len(piece):]
	}
	return symbols
}

// nextGoDeclaration finds the first line after the first that starts a declaration, or the end.
func nextGoDeclaration(text []byte) int {
	for i, c := range text {
		if c == '\n' && startsGoDeclaration(text[i+1:]) {
			return i + 1
		}
	}
	return len(text)
}

// goSymbols reads text that has linesBefore lines above it, and says whether it was free of errors.
func goSymbols(text []byte, linesBefore int) ([]Symbol, bool) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution|parser.AllErrors)
	g := goFile{lines: files.File(file.FileStart), linesBefore: linesBefore}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			g.function(decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				g.spec(spec)
			}
		}
	}
	return g.symbols, err == nil
}

type goFile struct {
	lines       *token.File
	linesBefore int
	symbols     []Symbol
}

func (g *goFile) add(owner string, name *ast.Ident, kind Kind, node ast.Node) {
	if name.Name == "_" {
		return
	}
	s := Symbol{Name: name.Name, Kind: kind, Exported: name.IsExported()}
	if owner != "" {
		s.Name = owner + "." + s.Name
		s.Exported = s.Exported && token.IsExported(owner)
	}
	s.StartLine = g.linesBefore + g.lines.Line(node.Pos())
	s.EndLine = max(s.StartLine, g.linesBefore+g.lines.Line(node.End()))
	g.symbols = append(g.symbols, s)
}

func (g *goFile) function(decl *ast.FuncDecl) {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		g.add("", decl.Name, Function, decl)
		return
	}
	g.add(receiverName(decl.Recv.List[0].Type), decl.Name, Method, decl)
}

func receiverName(expr ast.Expr) string {
	for {
		switch e := expr.(type) {
		case *ast.Ident:
			return e.Name
		case *ast.StarExpr:
			expr = e.X
		case *ast.ParenExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.IndexListExpr:
			expr = e.X
		default:
			return ""
		}
	}
}

func (g *goFile) spec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			g.add("", name, Variable, spec)
		}
	case *ast.TypeSpec:
		switch t := spec.Type.(type) {
		case *ast.StructType:
			g.add("", spec.Name, Class, spec)
		case *ast.InterfaceType:
			g.add("", spec.Name, Interface, spec)
			for _, method := range t.Methods.List {
				if len(method.Names) > 0 && spec.Name.Name != "_" {
					g.add(spec.Name.Name, method.Names[0], Method, method)
				}
			}
		default:
			g.add("", spec.Name, Type, spec)
		}
	}
}
