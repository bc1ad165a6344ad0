package conformance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/routekit/routekit/conformance/internal/child"
	"github.com/routekit/routekit/conformance/internal/lines"
)

// maxBreakdowns is how often in a row a Program may die or write junk.
const maxBreakdowns = 10

// A Program is a [Driver] that runs another program, in any language, and
// speaks the driver protocol on its standard input and output.
//
// The program starts with the first query. If it dies or writes anything but a
// reply, that query gets an Error, and the next one starts it again and repeats
// the last Load. After ten such breakdowns in a row, or one timeout, every query
// gets an Error. The caller must call Close.
type Program struct {
	Args    []string      // the program and its arguments
	Timeout time.Duration // for each reply; 10 seconds if zero
	Stderr  io.Writer     // gets the program's standard error; an Error quotes its end in any case

	process    *child.Process
	load       *Load // the last one
	breakdowns int
	givenUp    string
}

var errTimeout = errors.New("timed out")

// Ask implements [Driver].
func (p *Program) Ask(ctx context.Context, q Query) Reply {
	if p.givenUp != "" {
		return errorReply("the driver %s, and is not asked again", p.givenUp)
	}
	p.load = cmp.Or(q.Load, p.load)
	reply, err := p.ask(ctx, q)
	if err != nil {
		return errorReply("the driver %v", p.breakDown(err))
	}
	if q.Load == nil {
		p.breakdowns = 0
	}
	return reply
}

// ask returns errors that read on from "the driver".
func (p *Program) ask(ctx context.Context, q Query) (reply Reply, err error) {
	if p.process == nil {
		if p.process, err = child.Start(p.Args, p.Stderr); err != nil {
			return reply, fmt.Errorf("did not start: %w", err)
		}
		if q.Load == nil && p.load != nil {
			if reply, err = p.exchange(ctx, Query{Load: p.load}); err != nil || reply.Error != "" {
				return reply, cmp.Or(err, fmt.Errorf("could not load again after a restart: %s", reply.Error))
			}
		}
	}
	return p.exchange(ctx, q)
}

func (p *Program) exchange(ctx context.Context, q Query) (reply Reply, err error) {
	timeout := cmp.Or(p.Timeout, 10*time.Second)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout,
		fmt.Errorf("%w: no reply within the timeout of %v; does it end each reply with a newline, and flush it?", errTimeout, timeout))
	defer cancel()
	sent, _ := json.Marshal(q) // it holds strings, integers and truth values
	line, err := p.process.Exchange(ctx, sent)
	switch {
	case errors.Is(err, lines.ErrTooLong):
		return reply, fmt.Errorf("wrote too much: %w", err)
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return reply, fmt.Errorf("was stopped: %w", err)
	case err != nil:
		return reply, err
	case bytes.Equal(line, sent):
		return reply, errors.New("repeated the query instead of answering it")
	}
	if !isJSONObject(line) {
		return reply, fmt.Errorf("wrote %.200q, which is not a JSON object; logs belong on standard error", line)
	}
	if err := json.Unmarshal(line, &reply); err != nil {
		return reply, fmt.Errorf("wrote %.200q, which is not a JSON reply: %w", line, err)
	}
	return reply, nil
}

// breakDown ends the process after err, and adds to err what that reveals.
func (p *Program) breakDown(err error) error {
	if errors.Is(err, errTimeout) {
		p.givenUp = "timed out earlier"
	} else if p.breakdowns++; p.breakdowns == maxBreakdowns {
		p.givenUp = fmt.Sprintf("failed %d times in a row", maxBreakdowns)
	}
	process := p.process
	if process == nil {
		return err
	}
	p.process = nil
	if errors.Is(err, io.EOF) {
		exit, _ := process.Close() // its output has ended, so it has no more to say
		err = fmt.Errorf("ended without a reply (%s)", exit)
	} else {
		process.Kill()
	}
	if stderr := process.Stderr(); stderr != "" {
		return fmt.Errorf("%w\nits standard error ends with:\n%s", err, stderr)
	}
	return err
}

// Close ends the program and, on Unix, all that it started. It is an error if
// the program wrote more lines than it was sent.
func (p *Program) Close() error {
	if p.process == nil {
		return nil
	}
	_, err := p.process.Close()
	p.process = nil
	if err != nil {
		return fmt.Errorf("the driver %w", err)
	}
	return nil
}
