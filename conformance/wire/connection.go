package wire

// A connection's probe sends one line or datagram, and the echo server that gets
// it replies with its own name. Anything else that comes back is a refusal.

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/routekit/routekit/conformance"
)

const (
	// udpSilence is how long a gateway must be silent to have dropped datagrams.
	udpSilence = time.Second

	// Datagrams go out in small bursts, because one that a full buffer loses
	// would count as dropped by its route.
	udpBurst = 16
	udpPause = 25 * time.Millisecond
)

func (p *Prober) connection(ctx context.Context, t *trial, c *conformance.Connection) (reply conformance.Reply, err error) {
	if _, err := c.Parse(); err != nil {
		return reply, err
	}
	network := "tcp"
	if c.Protocol == "UDP" {
		network = "udp"
	}
	if t.address, err = p.locate(ctx, c.Gateway, network, c.Port); err != nil {
		return reply, err
	}
	var results []result
	switch c.Protocol {
	case "UDP":
		results, err = t.sendDatagrams(ctx)
	case "TLS":
		results, err = t.run(ctx, func() client { return lineClient{t, t.tlsConfig(c.SNI)} })
	default:
		results, err = t.run(ctx, func() client { return lineClient{t, nil} })
	}
	if err != nil {
		return reply, err
	}
	return t.reply(results, outcomeOf(results)), nil
}

// A lineClient opens a connection for each probe, since a gateway picks a
// backend once for each.
type lineClient struct {
	trial *trial
	tls   *tls.Config // nil for plain TCP
}

func (c lineClient) send(ctx context.Context, _ string) (result, error) {
	conn, err := c.trial.connect(ctx, c.tls)
	if err != nil {
		return result{}, err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(timeout))
	if _, err := io.WriteString(conn, probeLine); err != nil {
		return result{}, refusal(err)
	}
	return readEcho(conn)
}

func (lineClient) close() {}

func readEcho(r io.Reader) (result, error) {
	line, err := bufio.NewReaderSize(r, 1024).ReadSlice('\n')
	if err != nil {
		return result{}, refusal(err)
	}
	name, ok := strings.CutPrefix(string(line), echoPrefix)
	if !ok {
		return result{}, errRefused
	}
	return result{backend: strings.TrimSpace(name)}, nil
}

// sendDatagrams sends each probe from a port of its own, which makes it a flow.
// None is sent twice, since that could give a dropped flow a second draw.
func (t *trial) sendDatagrams(ctx context.Context) ([]result, error) {
	ctx, closeAll := context.WithCancel(ctx)
	defer closeAll()
	results := make([]result, t.sample.Size)
	var waiting sync.WaitGroup
	for i := range results {
		conn, err := t.dial(ctx, "udp")
		if errors.Is(err, errRefused) {
			continue
		} else if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(conn, probeLine); err != nil {
			return nil, err
		}
		waiting.Go(func() {
			results[i], _ = readEcho(conn) // it has no deadline, so each error is a refusal
			t.events.Add(1)
		})
		if (i+1)%udpBurst == 0 {
			time.Sleep(udpPause)
		}
	}
	done := make(chan struct{})
	go func() { waiting.Wait(); close(done) }()
	t.settle(ctx, udpSilence, done)
	closeAll()
	<-done
	return results, nil
}
