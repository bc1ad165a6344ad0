package child

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"

	"github.com/routekit/routekit/conformance/internal/lines"
)

// grace is how long a process gets to end by itself.
const grace = 2 * time.Second

// A Process is a running program. It must be ended with Close or Kill.
type Process struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	output  chan output
	stderr  tail
	drained chan struct{} // closed at the end of standard error
	killed  chan struct{}
}

type output struct {
	line []byte
	err  error
}

// Start starts a program. What it writes to standard error is copied to log,
// if that is not nil.
func Start(args []string, log io.Writer) (*Process, error) {
	if len(args) == 0 {
		return nil, errors.New("no program is named")
	}
	cmd := exec.Command(args[0], args[1:]...)
	isolate(cmd)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, stdin: stdin, output: make(chan output), drained: make(chan struct{}), killed: make(chan struct{})}
	p.stderr.log = log
	go p.read(stdout)
	go func() {
		defer close(p.drained)
		_, _ = io.Copy(&p.stderr, stderr) // fails only once the process is killed
	}()
	return p, nil
}

func (p *Process) read(stdout io.Reader) {
	defer close(p.output)
	for r := lines.NewReader(stdout); ; {
		line, err := r.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		select {
		case p.output <- output{line, err}:
		case <-p.killed:
			return
		}
	}
}

// Exchange writes a line and reads one. It returns [io.EOF] if the process has
// closed its output. After any error the process is of no further use.
func (p *Process) Exchange(ctx context.Context, line []byte) ([]byte, error) {
	select {
	case out, open := <-p.output:
		if open {
			return nil, out.unasked()
		}
	default:
	}
	// A process that does not read would block the write. One that has gone
	// fails it, which its output tells better.
	written := make(chan struct{})
	go func(done chan<- struct{}) {
		defer close(done)
		_, _ = p.stdin.Write(append(line, '\n'))
	}(written)
	var reply []byte
	for output := p.output; output != nil || written != nil; {
		select {
		case out, open := <-output:
			if !open {
				return nil, io.EOF
			}
			if out.err != nil {
				return nil, out.err
			}
			reply, output = out.line, nil
		case <-written:
			written = nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return reply, nil
}

func (out output) unasked() error {
	if out.err != nil {
		return fmt.Errorf("wrote what answers no query: %w", out.err)
	}
	return fmt.Errorf("wrote a line that answers no query: %.200q", out.line)
}

// Close ends the process's input and gives it a moment to leave before it is
// killed. It returns how the process ended, and an error if it had more to say.
func (p *Process) Close() (exit string, err error) {
	p.stdin.Close()
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	select {
	case out, open := <-p.output:
		if open {
			return p.Kill(), out.unasked()
		}
	case <-ctx.Done():
	}
	select {
	case <-p.drained:
	case <-ctx.Done():
	}
	return p.Kill(), nil
}

// Kill ends the process and those that it started, and returns how it ended.
func (p *Process) Kill() (exit string) {
	close(p.killed)
	kill(p.cmd.Process) // before Wait, while the process ID cannot have been reused
	select {
	case <-p.drained:
	case <-time.After(grace):
	}
	_ = p.cmd.Wait() // its error is the state below
	<-p.drained
	return p.cmd.ProcessState.String()
}

// Stderr returns the end of what the process wrote to standard error.
func (p *Process) Stderr() string {
	p.stderr.mu.Lock()
	defer p.stderr.mu.Unlock()
	return string(bytes.TrimSpace(p.stderr.last))
}

// A tail keeps the last bytes written to it.
type tail struct {
	log  io.Writer
	mu   sync.Mutex
	last []byte
}

const tailBytes = 2048

func (t *tail) Write(b []byte) (int, error) {
	if t.log != nil {
		_, _ = t.log.Write(b) // a broken log must not block the process
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, b...)
	t.last = t.last[max(0, len(t.last)-tailBytes):]
	return len(b), nil
}
