package main

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/wire"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
	"github.com/routekit/routekit/route/feature"
)

var (
	level     = flag.String("level", "", "in place of the tests, run the suite's cases of this `level` through HAProxy")
	onlyFiles = flag.String("files", "", "with -level, run only the files that match this `regexp`")
)

// TestMain is also "make conformance-haproxy", which must end with its own last line.
func TestMain(m *testing.M) {
	if flag.Parse(); *level == "" {
		os.Exit(m.Run())
	}
	tally, err := runSuite(conformance.Level(*level), *onlyFiles)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	tooFew := 100*tally.Passed < 85*(tally.Passed+tally.Failed+tally.Skipped)
	if tooFew {
		fmt.Println("FAIL: fewer than 85% of the cases passed")
	}
	if fmt.Println(tally); tooFew || tally.Failed > 0 || tally.Passed == 0 {
		os.Exit(1)
	}
}

func runSuite(level conformance.Level, pattern string) (tally conformance.Tally, err error) {
	if _, err := haproxy(context.Background(), ""); err != nil {
		return tally, err
	}
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return tally, err
	}
	files, err := conformance.Suite()
	if err == nil {
		files, err = conformance.Select(files, conformance.Levels(level))
	}
	if err != nil {
		return tally, err
	}
	d := new(driver)
	if d.dir, err = os.MkdirTemp("", "haproxy"); err != nil {
		return tally, err
	}
	defer os.RemoveAll(d.dir)
	defer d.close()
	skips := map[string]int{}
	for _, f := range files {
		if !wanted.MatchString(f.Name) {
			continue
		}
		for r := range f.Run(context.Background(), d) {
			if tally.Add(r); r.Err != nil {
				fmt.Printf("FAIL %s:%d: %s: %s\n%v\n", f.Name, r.Test.Line, r.Test.Name, r.Test.Query, r.Err)
			} else if r.Skip != "" {
				fmt.Printf("skip %s:%d: %s: %s\n", f.Name, r.Test.Line, r.Test.Name, r.Skip)
				skips[r.Skip]++
			}
		}
	}
	fmt.Println()
	for _, reason := range slices.Sorted(maps.Keys(skips)) {
		fmt.Printf("%4d skipped: %s\n", skips[reason], reason)
	}
	return tally, nil
}

// A driver asks HAProxy about traffic, and the compiler about status.
type driver struct {
	dir    string
	rig    *rig
	prober wire.Prober

	load         conformance.Query
	full, within conformance.Routekit // without and with what HAProxy lacks
}

func (d *driver) Ask(ctx context.Context, q conformance.Query) conformance.Reply {
	if q.Load != nil {
		if !q.Load.Strict {
			return conformance.Reply{Unsupported: "a real gateway assumes nothing"}
		}
		if err := d.start(q.Load); err != nil {
			return conformance.Reply{Error: err.Error()}
		}
		d.load, d.within.Options = q, []route.Option{withinHAProxy}
		d.full.Ask(ctx, q)
		return d.within.Ask(ctx, q)
	}
	predicted := d.within.Ask(ctx, q)
	if why := d.lacking(ctx, q, predicted); why != "" {
		return conformance.Reply{Unsupported: why}
	}
	if q.Request == nil && q.Connection == nil {
		return predicted
	}
	reply := d.prober.Ask(ctx, q)
	if err := d.rig.check(); err != nil {
		return conformance.Reply{Error: err.Error()}
	}
	return reply
}

// lacking names the feature without which the compiler gives another answer, if there
// is one. So no list of cases is skipped, and nothing that HAProxy does can cause a skip.
func (d *driver) lacking(ctx context.Context, q conformance.Query, predicted conformance.Reply) string {
	if q.Connection != nil && q.Connection.Protocol == "UDP" { // a refusal would pass for nothing
		return lacks[feature.UDPRoute]
	}
	full := d.full.Ask(ctx, q)
	if reflect.DeepEqual(full, predicted) {
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(lacks)) {
		without := conformance.Routekit{Options: []route.Option{route.WithoutFeatures(name)}}
		if without.Ask(ctx, d.load); !reflect.DeepEqual(full, without.Ask(ctx, q)) {
			return lacks[name]
		}
	}
	return ""
}

func (d *driver) start(l *conformance.Load) error {
	d.close()
	objects, err := l.Objects(route.Loader{})
	if err != nil {
		return err
	}
	echoes, err := d.prober.StartBackends(objects)
	if err != nil {
		return err
	}
	var state route.State
	for _, slice := range echoes {
		state.PutEndpoints(slice)
	}
	d.prober.Locate = func(_ context.Context, gateway api.Key, _ string, port int) (string, error) {
		return d.rig.addresses[gatewayPort{gateway.Namespace + "/" + gateway.Name, port}], nil
	}
	d.rig, err = startRig(d.dir, exportAll(objects), func(b *dataplane.Backend) []string {
		if b.Endpoints == nil { // nothing leaves loopback
			return nil
		}
		return b.Ready(&state)
	})
	return err
}

func (d *driver) close() {
	d.rig.stop()
	d.prober.Close()
}
