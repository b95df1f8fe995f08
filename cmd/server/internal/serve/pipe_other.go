//go:build !linux

package serve

import "io"

func widenPipe(io.Writer) {}
