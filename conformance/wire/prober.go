package wire

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/route/api"
)

const (
	// defaultSample is how often a query is sent unless it says otherwise. Once
	// would often miss a gateway that splits what it should send to one backend.
	defaultSample = 8
	maxSample     = 100_000

	// timeout limits each dial, handshake and exchange.
	timeout = 20 * time.Second
)

// A Prober sends queries to a running gateway, and is that gateway's backends.
// It is for one goroutine at a time. The caller must call Close.
type Prober struct {
	// Locate returns the address, as "host:port", at which a Gateway serves a
	// listener's port over "tcp" or "udp". It returns "" if the gateway has
	// opened nothing for that port, which counts as a refusal.
	Locate func(ctx context.Context, gateway api.Key, network string, port int) (address string, err error)

	// BackendIP is the local address of the echo servers, each of which has a
	// port of its own. The default is 127.0.0.1.
	BackendIP netip.Addr

	backends *backends
	gateways []api.Key
}

// StartBackends replaces the echo servers with one for each port of each Service
// among objects, and returns the EndpointSlices that lead to them. An outcome
// calls a backend by its name in objects, even if the gateway is given another.
func (p *Prober) StartBackends(objects []api.Object) ([]*api.EndpointSlice, error) {
	// The old servers close last, so that no new one gets a port that the
	// gateway still knows under another name.
	started, slices, err := startBackends(objects, cmp.Or(p.BackendIP, netip.AddrFrom4([4]byte{127, 0, 0, 1})))
	p.Close()
	if err != nil {
		return nil, fmt.Errorf("wire: starting the echo servers: %w", err)
	}
	p.backends = started
	for _, object := range objects {
		if _, ok := object.(*api.Gateway); ok {
			p.gateways = append(p.gateways, object.Key())
		}
	}
	return slices, nil
}

// Close stops the echo servers.
func (p *Prober) Close() {
	if p.backends != nil {
		p.backends.close()
	}
	p.backends, p.gateways = nil, nil
}

// Ask sends a request or a connection to the gateway, and replies with what was
// seen of it. Any other query is unsupported.
func (p *Prober) Ask(ctx context.Context, q conformance.Query) conformance.Reply {
	reply, err := p.ask(ctx, q)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return conformance.Reply{Error: err.Error()}
	}
	return reply
}

func (p *Prober) ask(ctx context.Context, q conformance.Query) (conformance.Reply, error) {
	r, c := q.Request, q.Connection
	sample := *cmp.Or(q.Sample, &conformance.Sample{Size: defaultSample})
	switch {
	case r == nil && c == nil:
		return conformance.Reply{Unsupported: "the wire shows only requests and connections"}, nil
	case r != nil && r.Source != "", c != nil && c.Source+c.Destination != "":
		return conformance.Reply{Unsupported: "a client on the wire cannot choose its addresses"}, nil
	case p.Locate == nil:
		return conformance.Reply{}, errors.New("wire: set Prober.Locate to say where the gateway listens")
	case p.backends == nil:
		return conformance.Reply{}, errors.New("wire: call StartBackends before the first query")
	case sample.Size < 1 || sample.Size > maxSample:
		return conformance.Reply{}, fmt.Errorf("the size of a sample must be between 1 and %d, not %d", maxSample, sample.Size)
	}
	// The name keeps late copies of one query's requests out of the next one's.
	t := &trial{name: rand.Text(), sample: sample, certificates: p.backends.certificates, arrivals: map[string][]arrival{}}
	p.backends.current.Store(t)
	defer p.backends.current.Store(nil)
	if r != nil {
		return p.request(ctx, t, r)
	}
	return p.connection(ctx, t, c)
}

// locate returns the address of a port of the named Gateway, or of the only one.
func (p *Prober) locate(ctx context.Context, gateway, network string, port int) (string, error) {
	if gateway == "" && len(p.gateways) == 1 {
		return p.Locate(ctx, p.gateways[0], network, port)
	}
	namespace, name, _ := strings.Cut(gateway, "/")
	for _, key := range p.gateways {
		if key.Namespace == namespace && key.Name == name {
			return p.Locate(ctx, key, network, port)
		}
	}
	if gateway == "" {
		return "", fmt.Errorf("the manifests hold %d Gateways, and the query names none", len(p.gateways))
	}
	return "", fmt.Errorf("the manifests hold no Gateway %s", gateway)
}
