package stamp

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/mattn/go-isatty"
)

// The statuses that a shell gives a command that has none of its own.
const (
	cannotRun = 126
	notFound  = 127
	signalled = 128 // plus the signal's number
)

// Run runs a command to its end and returns its status as a shell would. The error says why it
// could not be started. A signal to this process is passed on, and counts as a failure even if the
// command then exits with 0: its outputs may be partial.
func Run(command *exec.Cmd) (status int, err error) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	if err := command.Start(); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return notFound, err
	} else if err != nil {
		return cannotRun, err
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for {
		select {
		case received := <-signals:
			status = signalled + int(received.(syscall.Signal))
			// A terminal interrupts the command itself, and a second interrupt would cut its clean-up short.
			if received != os.Interrupt || !isatty.IsTerminal(os.Stdin.Fd()) {
				_ = command.Process.Signal(received) // it may have ended already
			}
		case err := <-done:
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				return statusOf(exit), nil
			} else if err != nil {
				return cannotRun, err
			}
			return status, nil
		}
	}
}

func statusOf(exit *exec.ExitError) int {
	if wait, ok := exit.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return signalled + int(wait.Signal())
	}
	return exit.ExitCode()
}
