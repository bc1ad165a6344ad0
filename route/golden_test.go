package route_test

import (
	"flag"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var update = flag.Bool("update", false, "rewrite the .golden files")

// golden compiles each manifest in a folder, and compares what write says of it
// with the .golden file beside it. A line "# assume" assumes what is missing.
func golden(t *testing.T, folder string, write func(w *strings.Builder, manifest string, objects []api.Object, table *route.Table)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.yaml"))
	if len(paths) == 0 {
		t.Fatal("no manifests in ", folder)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			objects, err := route.Parse(filepath.Base(path), data)
			if err != nil {
				t.Fatal(err)
			}
			var opts []route.Option
			if strings.Contains(string(data), "# assume") {
				opts = append(opts, route.AssumeMissing())
			}
			var got strings.Builder
			write(&got, string(data), objects, route.Compile(objects, opts...))

			path = strings.TrimSuffix(path, ".yaml") + ".golden"
			if *update {
				if err := os.WriteFile(path, []byte(got.String()), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			want, _ := os.ReadFile(path)
			if diff := cmp.Diff(string(want), got.String()); diff != "" {
				t.Errorf("%s (-want +got):\n%s", path, diff)
			}
		})
	}
}

func TestStatusAndProblems(t *testing.T) {
	golden(t, "status", func(w *strings.Builder, _ string, objects []api.Object, table *route.Table) {
		for _, object := range objects {
			if status := table.Status(object.Key()); status != nil {
				fmt.Fprintln(w, object.Key())
				writeStatus(w, status)
			}
			if r := table.Route(object.Key()); r != nil {
				for _, p := range r.Parents() {
					fmt.Fprintf(w, "  serves %q through %s\n", p.Hostnames, p.Ref.Name)
				}
			}
		}
		for _, p := range table.Problems() {
			fmt.Fprintln(w, p.Severity, p.Code, p)
		}
		for _, text := range table.Assumptions() {
			fmt.Fprintln(w, "assumed:", text)
		}
	})
}

func writeStatus(w *strings.Builder, status api.Status) {
	line := func(subject string, conditions api.Conditions) {
		fmt.Fprintf(w, "  %s:", subject)
		for _, c := range conditions {
			if c.Status != "True" || c.Reason != c.Type {
				fmt.Fprintf(w, " %s=%s/%s", c.Type, c.Status, c.Reason)
			} else {
				fmt.Fprintf(w, " %s", c.Type)
			}
		}
		fmt.Fprintln(w)
	}
	listeners := func(list []api.ListenerStatus) {
		for _, l := range list {
			var kinds []string
			for _, k := range l.SupportedKinds {
				kinds = append(kinds, k.Kind)
			}
			line(fmt.Sprint(l.Name, " ", kinds, " ", l.AttachedRoutes), l.Conditions)
		}
	}
	switch s := status.(type) {
	case *api.GatewayStatus:
		line(fmt.Sprint(*s.AttachedListenerSets, " sets"), s.Conditions)
		listeners(s.Listeners)
	case *api.ListenerSetStatus:
		line("set", s.Conditions)
		listeners(s.Listeners)
	case *api.RouteStatus:
		for _, p := range s.Parents {
			line(p.ParentRef.Name, p.Conditions)
		}
	case *api.PolicyStatus:
		for _, a := range s.Ancestors {
			line(a.AncestorRef.Kind+" "+a.AncestorRef.Name, a.Conditions)
		}
	}
}

var explainLine = regexp.MustCompile(`(?m)^# explain (\S+)(.*)$`)

// Each line "# explain URL [header value]..." is asked of default/edge. The host
// of a tcp:// URL is the connection's source.
func TestExplain(t *testing.T) {
	golden(t, "explain", func(w *strings.Builder, manifest string, _ []api.Object, table *route.Table) {
		g := table.Gateway("default", "edge")
		for _, m := range explainLine.FindAllStringSubmatch(manifest, -1) {
			u, _ := url.Parse(m[1])
			port, _ := strconv.Atoi(u.Port())
			e := g.Explain(port, request(m[1], strings.Fields(m[2])...))
			if u.Scheme != "http" {
				source, _ := netip.ParseAddr(u.Hostname())
				e = g.ExplainConn(port, &match.Conn{Protocol: strings.ToUpper(u.Scheme), Source: source, SNI: u.Hostname()})
			}
			fmt.Fprintln(w, strings.TrimSpace(m[1]+m[2]+" "+e.Reason))
			for _, c := range e.Candidates {
				text := fmt.Sprintf("%s %s:%d %s[%d][%d] %s | %s %s", c.Result, c.File, c.Line, c.Route, c.Rule, c.Match, c.Pattern, c.Criterion, c.Reason)
				fmt.Fprintln(w, " ", strings.TrimRight(text, " |"))
			}
		}
	})
}
