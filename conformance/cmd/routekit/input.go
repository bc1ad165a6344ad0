package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/internal/bundle"
	"github.com/routekit/routekit/conformance/internal/inspect"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/routeflag"
)

// An input is the flags that say how to read and compile manifests.
type input struct {
	call *call

	paths              []string
	namespace, channel string
	vars               map[string]string
	env, strict        bool

	routing routeflag.Flags

	warnings []api.Problem // of all loads so far
}

var namespaceName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`)

func newInput(c *call, flags *flagSet) *input {
	in := &input{call: c, vars: map[string]string{}}
	flags.add("n, namespace", "NAME", `the namespace of objects that have none ("default")`, func(s string) error {
		if in.namespace = s; s != "" && !namespaceName.MatchString(s) {
			return errors.New("want at most 63 lower-case letters, digits and inner hyphens")
		}
		return nil
	})
	flags.bool(&in.strict, "strict", "assume nothing that is missing")
	flags.choice(&in.channel, "channel", "NAME", "allow the fields of", "standard", "experimental", "proposed")
	flags.add("var", "NAME=VALUE", "the value of ${NAME} in manifests; repeats", func(s string) error {
		name, value, ok := strings.Cut(s, "=")
		if !ok || name == "" {
			return errors.New("want NAME=VALUE")
		}
		in.vars[name] = value
		return nil
	})
	flags.bool(&in.env, "env", "take other ${NAME} values from the environment")
	flags.include(in.routing.Register)
	return in
}

// newFileInput is newInput with -f.
func newFileInput(c *call, flags *flagSet) *input {
	var in *input
	flags.add("f, filename", "PATH", "a file, a folder, or - for standard input; repeats", func(s string) error {
		in.paths = append(in.paths, s)
		return nil
	})
	in = newInput(c, flags)
	return in
}

func (in *input) loader() route.Loader {
	l := route.Loader{Channel: route.Channel(in.channel), Namespace: in.namespace, Stdin: in.call.stdin}
	l.Warn = func(p api.Problem) { in.warnings = append(in.warnings, p) }
	if len(in.vars) > 0 || in.env {
		l.Vars = func(name string) (string, bool) {
			if value, ok := in.vars[name]; ok || !in.env {
				return value, ok
			}
			return os.LookupEnv(name)
		}
	}
	return l
}

func (in *input) options() []route.Option { return in.routing.Options() }

// driver returns routekit's driver under these flags.
func (in *input) driver() *conformance.Routekit {
	return &conformance.Routekit{Loader: in.loader(), Options: in.options(), TrustedProxies: in.routing.TrustedProxies}
}

func (in *input) strictIfAsked(d conformance.Driver) conformance.Driver {
	return conformance.DriverFunc(func(ctx context.Context, q conformance.Query) conformance.Reply {
		if q.Load != nil && in.strict {
			q.Load = new(*q.Load)
			q.Load.Strict = true
		}
		return d.Ask(ctx, q)
	})
}

// table compiles the manifests of -f and args. If some are invalid, it returns
// a table of the rest along with an api.Problems.
func (in *input) table(args ...string) (*route.Table, error) {
	paths := append(slices.Clone(in.paths), args...)
	if len(paths) == 0 {
		return nil, usagef("name the manifests with -f PATH")
	}
	var percentDone atomic.Int64
	if !in.call.typing(paths) {
		defer term.Progress(in.call.stderr, func() string { return fmt.Sprintf("loading: %d%%", percentDone.Load()) })()
	}
	if len(paths) == 1 && strings.HasSuffix(paths[0], bundle.TestSuffix) {
		if f, err := conformance.ReadFile(paths[0]); err == nil {
			return in.tableOf(f.Load)
		}
	}
	return in.compile(false, func(l route.Loader) ([]api.Object, error) {
		l.Progress = func(done, total int) { percentDone.Store(100 * int64(done) / int64(max(total, 1))) }
		return l.Load(paths...)
	})
}

// typing reports whether someone types one of paths, whom progress would disturb.
func (c *call) typing(paths []string) bool {
	return slices.Contains(paths, "-") && term.IsTerminal(c.stdin)
}

// tableOf is like table for the manifests of a test file.
func (in *input) tableOf(l *conformance.Load) (*route.Table, error) {
	return in.compile(l.Strict, l.Objects)
}

func (in *input) compile(strict bool, load func(route.Loader) ([]api.Object, error)) (*route.Table, error) {
	objects, err := load(in.loader())
	if err != nil && !errors.As(err, new(api.Problems)) {
		return nil, unreadable(err)
	}
	return inspect.Compile(objects, strict || in.strict, in.options()...), err
}
