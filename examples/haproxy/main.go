// Haproxy translates Gateway API manifests into HAProxy's configuration and maps. It
// shows how a data plane that is not written in Go uses package route/dataplane.
//
// Usage:
//
//	go run ./examples/haproxy -f DIR [-o DIR] [--serve] [--listen IP]
//
// This file compiles the manifests, and lacks.go tells the compiler what HAProxy
// cannot do. All the other files see only the export, and know no Gateway API.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
	"github.com/routekit/routekit/route/routeflag"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stderr))
}

// A job is what the flags ask for.
type job struct {
	paths        []string
	out, gateway string
	serve        bool
	ip           netip.Addr
	routing      routeflag.Flags
}

// run returns the exit status: 1 if the job fails, 2 for a wrong call.
func run(ctx context.Context, args []string, stderr io.Writer) int {
	var j job
	flags := flag.NewFlagSet("haproxy", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Func("f", "translate the manifests in this file or `folder` (repeats)", func(path string) error {
		j.paths = append(j.paths, path)
		return nil
	})
	flags.StringVar(&j.out, "o", "", "write the configuration into this `folder`")
	flags.BoolVar(&j.serve, "serve", false, "run HAProxy on the configuration")
	flags.StringVar(&j.gateway, "gateway", "", "translate only the Gateway `namespace/name`")
	flags.TextVar(&j.ip, "listen", netip.MustParseAddr("127.0.0.1"), "open ports on this `IP`")
	j.routing.Register(flags)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case len(j.paths) == 0 || flags.NArg() > 0 || j.out == "" && !j.serve || !j.ip.IsValid():
		fmt.Fprintln(stderr, "name the manifests with -f, and give -o, --serve or both")
		flags.Usage()
		return 2
	case len(j.routing.TrustedProxies) > 0:
		fmt.Fprintln(stderr, "this translator does not support --trusted-proxy")
		return 2
	}
	if err := j.do(ctx, stderr); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

func (j *job) do(ctx context.Context, stderr io.Writer) error {
	t, err := j.translate(stderr)
	if err != nil {
		return err
	}
	if j.out == "" {
		if j.out, err = os.MkdirTemp("", "haproxy"); err != nil {
			return err
		}
		defer os.RemoveAll(j.out)
	}
	if err := t.write(j.out); err != nil || !j.serve {
		return err
	}
	cmd, err := haproxy(ctx, j.out)
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = stderr, stderr
	if err := cmd.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("HAProxy stopped: %w", err)
	}
	return nil
}

func (j *job) translate(stderr io.Writer) (*translator, error) {
	objects, err := route.Load(j.paths...)
	if err != nil {
		return nil, err
	}
	table := route.Compile(objects, append(j.routing.Options(), withinHAProxy)...)
	for _, problem := range table.Problems() {
		fmt.Fprintln(stderr, problem.String())
	}
	var state route.State
	for _, object := range objects {
		if slice, ok := object.(*api.EndpointSlice); ok {
			state.PutEndpoints(slice)
		}
	}

	t := newTranslator(func(b *dataplane.Backend) []string { return b.Ready(&state) })
	owners := map[int]string{}
	for _, g := range table.Gateways() {
		name := g.Namespace + "/" + g.Name
		if j.gateway != "" && j.gateway != name {
			continue
		}
		err := t.add(dataplane.Export(g), func(port int) (string, error) {
			if owner := owners[port]; owner != "" {
				return "", fmt.Errorf("port %d also belongs to %s, so choose one with --gateway", port, owner)
			}
			owners[port] = name
			return netip.AddrPortFrom(j.ip.WithZone(""), uint16(port)).String(), nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, warning := range t.warnings {
		fmt.Fprintln(stderr, "warning:", warning)
	}
	if len(owners) == 0 {
		return nil, errors.New("found no Gateway with a listener that HAProxy can serve")
	}
	return t, nil
}

var errNoHAProxy = errors.New("HAProxy is not installed; on Debian or Ubuntu, run: sudo apt-get install haproxy")

// haproxy returns the command that serves a folder until ctx is done.
func haproxy(ctx context.Context, dir string) (*exec.Cmd, error) {
	for _, name := range []string{"haproxy", "/usr/sbin/haproxy"} {
		if path, err := exec.LookPath(name); err == nil {
			return exec.CommandContext(ctx, path, "-db", "-C", dir, "-f", configFile), nil
		}
	}
	return nil, errNoHAProxy
}
