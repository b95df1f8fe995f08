package target

// Command returns the words that started the server, if the runner did.
func (s *Server) Command() []string { return s.target.Command }
