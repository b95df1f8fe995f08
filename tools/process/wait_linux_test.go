package process

import (
	"context"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkWaitingCalls reports the share of a core that calls take while they wait, from their third
// second on, and how soon beside them a prompt is seen that comes after 100 ms of work.
func BenchmarkWaitingCalls(b *testing.B) {
	for _, c := range []struct {
		name, command string
		calls         int
	}{
		{"none", "", 0},
		{"200 silent", "sleep 1000; true", 200},
		{"200 printing", "while sleep 1; do echo compiled; done", 200},
	} {
		b.Run(c.name, func(b *testing.B) {
			e := newEngine(nil)
			defer e.close()
			start := func(command string) *session {
				s, err := e.start(launch{command: command, shell: "/bin/sh"})
				if err != nil {
					b.Fatal(err)
				}
				return s
			}
			var calls sync.WaitGroup
			defer calls.Wait()
			ctx, cancel := context.WithCancel(b.Context())
			defer cancel()
			for range c.calls {
				s := start(c.command)
				calls.Go(func() { _, _ = s.await(ctx, time.Now().Add(maxWait), false) }) // it ends by being cancelled
			}
			time.Sleep(2 * time.Second)
			before := processorTime(b)
			for b.Loop() {
				time.Sleep(time.Second)
			}
			b.ReportMetric(100*(processorTime(b)-before).Seconds()/b.Elapsed().Seconds(), "%core")
			b.ReportMetric(promptDelay(b, start("while read a; do sleep 0.1; printf '> '; done")).Seconds()*1000, "ms/prompt")
		})
	}
}

// promptDelay returns the median time from a prompt to the end of the wait for it.
func promptDelay(b *testing.B, s *session) time.Duration {
	delays := make([]time.Duration, 11)
	for i := range delays {
		deadline := time.Now().Add(timeout)
		err := s.send(b.Context(), "\n", deadline)
		if err != nil {
			b.Fatal(err)
		}
		st, err := s.await(b.Context(), deadline, false)
		if err != nil || st.State != stateWaiting {
			b.Fatalf("got %+v, %v; want a prompt", st, err)
		}
		s.mu.Lock()
		delays[i] = time.Since(s.active)
		s.mu.Unlock()
	}
	slices.Sort(delays)
	return delays[len(delays)/2]
}
