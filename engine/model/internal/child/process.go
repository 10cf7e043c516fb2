// Package child runs a model or a plugin as a long-lived process that speaks JSON Lines.
package child

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/sdk"
)

// exitGrace is how long a process has to end by itself once its input or output is closed.
const exitGrace = 2 * time.Second

// Options say what to start.
type Options struct {
	// Tools go with each request.
	Tools []json.RawMessage
	// Name is what messages call the process.
	Name string
	Args []string
	Dir  string
	// Env is added to this process's environment.
	Env []string
	// Tree ends the process's own children with it. Without it the process stays in the terminal's
	// job, so that it is suspended along with this one.
	Tree bool
	// Timeout is the longest wait for one answer.
	Timeout time.Duration
	// Table is where the suite sets the timeout, if not in [model].
	Table string
	// Stderr, if set, gets the process's standard error, which errors then do not quote.
	Stderr io.Writer
}

// Process is a running model. It serves one goroutine at a time. After any error it has ended, and
// gives that error again.
type Process struct {
	options        Options
	cmd            *exec.Cmd
	stdin, stdout  *os.File
	stderr         tail
	kill           func()
	lines          chan []byte
	readErr        error // set before lines is closed
	exited, closed chan struct{}
	closeOnce      sync.Once
	lastID         int64
	answered       int
	broken         error
}

// Start starts the process.
func Start(options Options) (*Process, error) {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer childOut.Close()

	p := &Process{
		options: options, cmd: exec.Command(options.Args[0], options.Args[1:]...), stdin: stdin, stdout: stdout,
		lines: make(chan []byte, 4), exited: make(chan struct{}), closed: make(chan struct{}),
	}
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = options.Dir, childIn, childOut, &p.stderr
	if options.Stderr != nil {
		p.cmd.Stderr = options.Stderr
	}
	// Without these, a Python script that forgets to flush hangs, and one on Windows garbles its text.
	p.cmd.Env = append(append(p.cmd.Environ(), "PYTHONUNBUFFERED=1", "PYTHONIOENCODING=utf-8"), options.Env...)
	p.cmd.WaitDelay = exitGrace / 4
	started := make(chan error)
	go p.supervise(started)
	if err := <-started; err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	go p.readLines()
	return p, nil
}

func (p *Process) supervise(started chan<- error) {
	// Linux ends the child with the thread that started it, so that thread must outlive it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	kill, err := start(p.cmd, p.options.Tree)
	p.kill = sync.OnceFunc(kill)
	if started <- err; err != nil {
		return
	}
	_ = p.cmd.Wait() // ProcessState has the outcome
	p.kill()
	close(p.exited)
}

func (p *Process) readLines() {
	defer close(p.lines)
	scanner := bufio.NewScanner(p.stdout)
	scanner.Buffer(make([]byte, 64<<10), reply.MaxBytes)
	for scanner.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		select {
		case p.lines <- bytes.Clone(line):
		case <-p.closed:
			return
		}
	}
	p.readErr = scanner.Err()
}

// Send writes to the process without waiting, since it may need its answers read before it reads on.
// A failed write shows as the process's end or silence.
func (p *Process) Send(lines []byte) {
	go func() { _, _ = p.stdin.Write(lines) }()
}

// Receive returns the next line that is not blank. A timeout of zero waits for good.
func (p *Process) Receive(ctx context.Context, timeout time.Duration) ([]byte, error) {
	var expired <-chan time.Time
	if timeout > 0 {
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		expired = timer.C
	}
	select {
	case line, ok := <-p.lines:
		if !ok {
			return nil, p.ended()
		}
		return line, nil
	case <-expired:
		return nil, p.Fail("gave no answer within %v. It must answer each line with a line, and flush its output; if it is only slow, raise timeout in %s",
			timeout, cmp.Or(p.options.Table, "[model]"))
	case <-ctx.Done():
		p.Kill()
		p.broken = ctx.Err()
		return nil, p.broken
	}
}

// ended explains why there are no more lines.
func (p *Process) ended() error {
	if errors.Is(p.readErr, bufio.ErrTooLong) {
		return p.Fail("sent a line of more than %d MiB, the limit for a reply. End each reply with a line break, and keep it shorter", reply.MaxBytes>>20)
	}
	const cure = "It must keep answering until its input ends"
	select {
	case <-p.exited:
		return p.Fail("exited (%v) after %d answers. %s", p.cmd.ProcessState, p.answered, cure)
	case <-time.After(exitGrace):
		return p.Fail("closed its output after %d answers. %s", p.answered, cure)
	}
}

// Fail ends the process, and returns a fatal error with what it last wrote to standard error.
func (p *Process) Fail(format string, args ...any) error {
	p.Kill()
	message := p.options.Name + " " + fmt.Sprintf(format, args...) + p.stderr.quote()
	p.broken = &sdk.Failure{Kind: sdk.Fatal, Err: errors.New(message)}
	return p.broken
}

// Kill ends the process at once.
func (p *Process) Kill() {
	p.kill()
	p.Close()
}

// Close ends the input, and kills the process if it does not then exit. It may be called again.
func (p *Process) Close() {
	p.closeOnce.Do(func() {
		// On Windows, closing waits for a blocked write, which only the kill releases.
		go p.stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(exitGrace):
			p.kill()
			<-p.exited
		}
		close(p.closed)
		go p.stdout.Close()
	})
}
