package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"
)

// untilSignalled returns a context that ends at a signal that would otherwise kill
// the server before it has ended its commands.
func untilSignalled() context.Context {
	// A write to a client that has died then fails, instead of killing the server.
	// Ignoring the signal would do that too, but commands would inherit it.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		received := <-signals
		signal.Stop(signals) // a second signal does not wait for calls in flight
		if received == syscall.SIGQUIT {
			// Every Go program lists its goroutines on this signal.
			fmt.Fprint(os.Stderr, "SIGQUIT: quit\n\n")
			_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 2) // stderr may be closed
		}
	}()
	return ctx
}
