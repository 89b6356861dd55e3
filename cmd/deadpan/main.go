// Command deadpan finds sarcasm in tweets, on Kafka topics and in archives.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// Exit statuses.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitPartial = 3 // finished, but rejected some input or missed a quality gate
)

// statusError is an error with an exit status other than exitFailed.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), exitUsage}
}

func partialErrorf(format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), exitPartial}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root, started := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	status := exitFailed
	if withStatus, ok := errors.AsType[statusError](err); ok {
		status = withStatus.status
	} else if !*started {
		status = exitUsage
	} else if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	_, _ = fmt.Fprintln(stderr, "deadpan:", err)
	if status == exitUsage {
		_, _ = fmt.Fprintf(stderr, "See '%s --help'.\n", command.CommandPath())
	}
	return status
}
