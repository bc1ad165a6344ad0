// Fasthttp is an HTTP/1.1 gateway for a folder of manifests. It shows how a
// proxy that is not built on net/http uses route.Gateway.Decide.
//
// Usage:
//
//	go run . -f DIR [--listen IP]
//
// It opens the port of every HTTP and HTTPS listener, and takes endpoints from
// the EndpointSlices in the folder.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/routeflag"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the draining
	os.Exit(run(ctx, os.Args[1:], os.Stderr))
}

// run returns the exit status: 1 if the gateway cannot start, 2 for a wrong call.
func run(ctx context.Context, args []string, stderr io.Writer) int {
	var paths []string
	var routing routeflag.Flags
	flags := flag.NewFlagSet("fasthttp", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Func("f", "serve the manifests in this file or `folder` (repeats)", func(path string) error {
		paths = append(paths, path)
		return nil
	})
	ip := flags.String("listen", "127.0.0.1", "open ports on this `IP`")
	drain := flags.Duration("drain", 10*time.Second, "on a signal, let requests finish for this long")
	routing.Register(flags)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case len(paths) == 0 || flags.NArg() > 0:
		fmt.Fprintln(stderr, "name the manifests with -f")
		flags.Usage()
		return 2
	}

	objects, err := route.Load(paths...)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	p := newProxy(routing, slog.New(slog.NewTextHandler(stderr, nil)))
	defer p.shutdown(*drain)
	err = p.start(objects, func(_ *route.Gateway, port int) (net.Listener, error) {
		return net.Listen("tcp", net.JoinHostPort(*ip, strconv.Itoa(port)))
	})
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	<-ctx.Done()
	return 0
}
