//go:build !linux

package index

// Other systems deliver events some time after the write, so every refresh walks.
type watch struct{}

func newWatch() *watch                                         { return nil }
func (*watch) begin()                                          {}
func (*watch) add(string)                                      {}
func (*watch) end()                                            {}
func (*watch) close()                                          {}
func (*watch) drain() (written map[string]bool, complete bool) { return nil, false }
