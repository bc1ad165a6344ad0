package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/internal/bundle"
	"github.com/routekit/routekit/conformance/internal/child"
	"github.com/routekit/routekit/conformance/internal/safe"
	"github.com/routekit/routekit/conformance/internal/term"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var testCommand = &command{
	name: "test", args: "FILE...",
	summary: "Run test files, or test another implementation",
	about: `A folder stands for the *.test.yaml files under it. A test file looks like this:

  manifests: [../deploy]
  tests:
  - name: gold users get the canary
    request: {url: "http://shop.example.com/cart", headers: {Cookie: tier=gold}}
    expect: {backend: "default/canary:80"}

With --driver and no files, it runs the built-in suite.`,
	examples: `routekit test tests/ --coverage
routekit test shop.test.yaml --run canary -o junit > report.xml
routekit test --driver 'python3 driver.py' --level spec`,
	formats: []string{"junit"},
	setUp: func(c *call, flags *flagSet) func([]string) error {
		t := &tester{call: c}
		flags.add("run", "REGEXP", "only the tests whose name matches", func(s string) (err error) {
			t.pattern, err = regexp.Compile(s)
			return err
		})
		flags.list(&t.levels, "level", "LEVEL,...", "only these of spec, choice and proposal")
		flags.list(&t.features, "feature", "NAME,...", "only these features")
		flags.list(&t.withoutFeatures, "skip-feature", "NAME,...", "all but these features")
		flags.bool(&t.coverage, "coverage", "list the rules that no test reaches")
		flags.bool(&t.verbose, "v, verbose", "list every test, and show the driver's standard error")
		flags.bool(&t.suite, "suite", "run the built-in suite")
		flags.add("driver", "COMMAND", "test this program, which the shell runs", func(s string) error {
			if strings.TrimSpace(s) == "" {
				return errors.New("want a command")
			}
			t.program.Args = child.Shell(s)
			return nil
		})
		flags.add("timeout", "DURATION", "how long the driver may take over a reply (10s)", func(s string) (err error) {
			if t.program.Timeout, err = time.ParseDuration(s); err != nil || t.program.Timeout <= 0 {
				return errors.New("want a duration such as 30s")
			}
			return nil
		})
		t.input = newFileInput(c, flags)
		return t.run
	},
}

type tester struct {
	*call
	input                             *input
	program                           conformance.Program
	pattern                           *regexp.Regexp
	levels, features, withoutFeatures []string
	coverage, verbose, suite          bool

	report testReport
}

func (t *tester) external() bool { return t.program.Args != nil }

func (t *tester) run(args []string) error {
	if in := t.input; t.external() && (in.namespace+in.channel != "" || in.loader().Vars != nil || in.options() != nil || in.routing.TrustedProxies != nil) {
		return usagef("a driver reads the manifests itself, so --strict is the only flag about them that goes with --driver")
	}
	files, err := t.read(append(args, t.input.paths...))
	if err != nil {
		return err
	}
	if len(files) > 0 {
		// A file that did not parse may hold what was asked for.
		if files, err = t.narrow(files); err != nil && t.report.Failed == 0 {
			return usageError{err}
		}
	}
	if err := t.runFiles(files); err != nil {
		return err
	}
	if err := t.print(); err != nil {
		return err
	}
	if t.report.Failed > 0 {
		return errFindings
	}
	return nil
}

// read returns the test files that are valid, and reports the others as failures.
func (t *tester) read(paths []string) (files []*conformance.File, err error) {
	switch {
	case t.suite && len(paths) > 0:
		return nil, usagef("--suite takes no files")
	case len(paths) == 0 && !t.suite && !t.external():
		return nil, usagef("name a test file or a folder, or run the built-in suite with --suite")
	case len(paths) == 0:
		t.suite = true
		return conformance.Suite()
	}
	if !t.typing(paths) {
		defer term.Progress(t.stderr, func() string { return "reading the tests" })()
	}
	names, err := bundle.FindTests(paths)
	if err != nil {
		return nil, unreadable(err)
	}
	for _, name := range names {
		f, err := conformance.ReadFile(name)
		if problems, ok := errors.AsType[api.Problems](err); ok {
			t.report.addFault(name, "invalid test file", problems)
			t.report.Problems = append(t.report.Problems, problems...)
		} else if err != nil {
			return nil, unreadable(err)
		} else {
			files = append(files, f)
		}
	}
	return files, nil
}

func (t *tester) narrow(files []*conformance.File) ([]*conformance.File, error) {
	var levels []conformance.Level
	for _, level := range t.levels {
		levels = append(levels, conformance.Level(level))
	}
	files, err := conformance.Select(files,
		conformance.Levels(levels...), conformance.Features(t.features...), conformance.WithoutFeatures(t.withoutFeatures...))
	if err != nil || t.pattern == nil {
		return files, err
	}
	for _, f := range files {
		f.Tests = slices.DeleteFunc(f.Tests, func(test conformance.Test) bool { return !t.pattern.MatchString(test.Name) })
	}
	if files = slices.DeleteFunc(files, func(f *conformance.File) bool { return len(f.Tests) == 0 }); len(files) == 0 {
		return nil, fmt.Errorf("no test has a name that matches %q", t.pattern)
	}
	return files, nil
}

func (t *tester) runFiles(files []*conformance.File) error {
	ctx, driver := context.Background(), t.input.strictIfAsked(t.input.driver())
	if t.external() {
		// The program has a process group of its own, which Ctrl-C does not reach.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		driver = t.input.strictIfAsked(&t.program)
		if t.verbose {
			t.program.Stderr = safe.Writer{W: t.stderr}
		}
		defer func() {
			if err := t.program.Close(); err != nil {
				t.report.addFault("driver", "extra output", err)
			}
		}()
	}
	var done atomic.Int64
	total := 0
	for _, f := range files {
		total += len(f.Tests)
	}
	defer term.Progress(t.stderr, func() string { return fmt.Sprintf("testing: %d of %d", done.Load(), total) })()
	for _, f := range files {
		// No driver tells the lines of rules, and another's has no warnings.
		table := sync.OnceValue(func() *route.Table { return t.tableOf(f) })
		if t.coverage {
			t.report.cover(table())
		} else if t.external() && !t.suite {
			table()
		}
		for result := range f.Run(ctx, driver) {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			t.report.add(f, result, table)
			done.Add(1)
		}
	}
	if t.suite { // which uses the proposals on purpose
		t.input.warnings = nil
	}
	t.report.Problems = sortProblems(append(t.report.Problems, t.input.warnings...))
	return nil
}

// tableOf compiles what it can of a file's manifests. The driver judges them.
func (t *tester) tableOf(f *conformance.File) *route.Table {
	if table, _ := t.input.tableOf(f.Load); table != nil {
		return table
	}
	return route.Compile(nil)
}
