//go:build !cgo

package parse

import "errors"

const haveTreeSitter = false

type treeParser struct{}

func (*treeParser) parse(string, []byte) ([]Symbol, error) { return nil, errors.ErrUnsupported }

func (*treeParser) close() {}
