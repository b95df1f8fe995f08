package process

import "github.com/mcpconform/mcpconform/internal/proc"

// guard has nothing to do here, since Windows ends the commands' jobs when the server dies.
type guard struct{}

func newGuard(proc.Tag) *guard { return &guard{} }

func (*guard) add(int)  {}
func (*guard) drop(int) {}
func (*guard) dismiss() {}
