// Gateway serves the Gateways in a folder of manifests, without a cluster.
//
// Usage:
//
//	go run . -f DIR [--address IP]
//	go run . --demo
//
// It opens every listener's port, takes endpoints from the EndpointSlices in
// the folder, and reloads when files change. While they are broken, the last
// good table stays in force.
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
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/routeflag"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the draining
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run returns the exit status: 1 if the gateway cannot start, 2 for a wrong call.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c, err := parseFlags(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	log := slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: c.level}))
	if c.demo {
		err = serveDemo(ctx, c, log, stdout)
	} else {
		err = serve(ctx, c, log, func() {})
	}
	if err != nil {
		logError(log, "cannot start", err)
		return 1
	}
	return 0
}

type config struct {
	paths       []string
	addresses   []string
	gateways    []string // as namespace/name; none means all
	routing     routeflag.Flags
	trusted     trustedPeers
	sessionKeys string
	level       slog.Level
	drain       time.Duration
	poll        time.Duration
	demo        bool

	listen func(ctx context.Context, network, address string) (net.Listener, error)
}

// parseFlags reports a wrong call to stderr.
func parseFlags(args []string, stderr io.Writer) (config, error) {
	c := config{listen: new(net.ListenConfig).Listen}
	flags := flag.NewFlagSet("gateway", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Func("f", "serve the manifests in this file or `folder` (repeats)", appendTo(&c.paths))
	c.routing.Register(flags)
	address := flags.Lookup("address")
	address.Value = addressFlag{named: address.Value, local: &c.addresses}
	address.Usage = "open ports on this `IP` (default 127.0.0.1), or with NAME=CIDR give a NamedAddress an address (repeats)"
	flags.Func("gateway", "serve only the Gateway with this `namespace/name` (repeats)", appendTo(&c.gateways))
	flags.Func("proxy-protocol", "require a PROXY header from peers in this `CIDR` (repeats)", func(s string) error {
		prefix, err := match.ParsePrefix(s)
		c.trusted = append(c.trusted, prefix)
		return err
	})
	flags.StringVar(&c.sessionKeys, "session-keys", "", "seal sessions with the keys in this `file`, one a line, the newest first")
	flags.TextVar(&c.level, "log-level", slog.LevelInfo, "log from this `level` up: debug, info, warn or error")
	flags.DurationVar(&c.drain, "drain", 10*time.Second, "on a signal, let traffic finish for this long")
	flags.DurationVar(&c.poll, "poll", 5*time.Second, "how often to look for changes that sent no event, and to retry ports")
	flags.BoolVar(&c.demo, "demo", false, "serve built-in routes and backends on loopback, and print requests to try")
	if err := flags.Parse(args); err != nil {
		return c, err
	}
	if err := c.check(flags.Args()); err != nil {
		fmt.Fprintln(stderr, err)
		flags.Usage()
		return c, err
	}
	if len(c.addresses) == 0 {
		c.addresses = []string{loopback}
	}
	return c, nil
}

func (c *config) check(extra []string) error {
	switch {
	case len(extra) > 0:
		return fmt.Errorf("unexpected argument %q: name manifests with -f", extra[0])
	case c.demo == (len(c.paths) > 0):
		return errors.New("give either -f or --demo")
	case c.demo && len(c.addresses) > 0:
		return errors.New("the demo stays on loopback, and takes no --address")
	case slices.Contains(c.paths, "-"):
		return errors.New("standard input cannot be reloaded: give -f a file or folder")
	}
	return nil
}

// An addressFlag is --address, which has two uses. With "=" it means what it
// does in the routekit command.
type addressFlag struct {
	named flag.Value
	local *[]string
}

func (a addressFlag) String() string { return "" }

func (a addressFlag) Set(s string) error {
	if strings.Contains(s, "=") {
		return a.named.Set(s)
	}
	return appendTo(a.local)(s)
}

func appendTo(list *[]string) func(string) error {
	return func(s string) error {
		*list = append(*list, s)
		return nil
	}
}
