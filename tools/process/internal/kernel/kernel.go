// Package kernel asks the operating system whether a tree of processes is blocked on its input. Only
// Linux gives an answer; elsewhere the verdict is Unknown.
package kernel

// Verdict says whether the processes wait for input, as far as the kernel shows.
type Verdict int

// The verdicts, from the least to the most sure that input is wanted.
const (
	Busy      Verdict = iota // nothing reads the input, or what does is at work
	Unknown                  // some process cannot be looked into, or one thread reads while another computes
	Listening                // an event loop watches the input, and has a timer, a child or a socket to wait for too
	Timed                    // a main thread waits for the input alone, but only for a time
	Idle                     // an event loop or a thread watches the input, with nothing else in sight
	Blocked                  // nothing can go on until input comes
)

// Reading is the outcome of a probe.
type Reading struct {
	Verdict Verdict
	Reader  []string // the command line of the process that reads
}
