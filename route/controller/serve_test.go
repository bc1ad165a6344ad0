package controller

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/crd"
	"github.com/routekit/routekit/route/proxy"
	"github.com/routekit/routekit/target"
)

func TestEveryKindThatRoutekitReadsIsWatched(t *testing.T) {
	watched := (&Config{Knative: true}).watchedKinds()
	for _, kind := range crd.Kinds {
		if kind.Kind != "XMesh" && !slices.Contains(watched, kind.GroupKind) {
			t.Errorf("kinds.go lacks %v", kind.GroupKind)
		}
	}
}

func TestBadConfigIsRefused(t *testing.T) {
	mgr, err := manager.New(&rest.Config{Host: "127.0.0.1:1"}, manager.Options{}) // never started
	if err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*Config){
		"Config.Name":           func(c *Config) { c.Name = "gateway" },
		"Config.LeaseNamespace": func(c *Config) { c.LeaseNamespace = "" },
		"Config.Serve":          func(c *Config) { c.Serve = nil },
		"Config.Namespaces":     func(c *Config) { c.Namespaces = []string{"shop", ""} },
		"Config.Kinds":          func(c *Config) { c.Kinds = []api.GroupKind{{Group: "example.com/v1", Kind: "Limit"}} },
		"Config.DNS":            func(c *Config) { c.DNS = &route.DNSOptions{Strategy: "nearest"} },
		"ReadyConfig.Timeout":   func(c *Config) { c.Ready = &ReadyConfig{Timeout: -time.Second} },
	} {
		config := Config{Name: "example.com/test", LeaseNamespace: "system", Serve: func(*route.Table) error { return nil }}
		spoil(&config)
		if _, err := Add(mgr, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
	new(Controller).Recompile(gatewayKey)
}

func TestStatusAndEndpointsCompileNothing(t *testing.T) {
	r := newRig(t, Config{})
	r.apply(httpRoute(1, toCart))
	before := r.tables
	r.apply(httpRoute(1, toCart) + "status: {parents: []}")
	r.apply(endpoints("a", `{addresses: [10.0.0.1]}`))
	if r.tables != before {
		t.Errorf("%d tables were served", r.tables-before)
	}
	compiled := r.served.table.Route(routeKey)
	if address, _ := r.config.State.Pick(&compiled.Rules[0].Backends[0], nil, nil); address != "10.0.0.1:8080" {
		t.Errorf("the backend is at %q", address)
	}
	if stored := r.stored(routeKey).(*api.HTTPRoute); stored == compiled.Object || &stored.Spec.Rules[0] != &compiled.Object.(*api.HTTPRoute).Spec.Rules[0] {
		t.Error("the store should have the new version, and share its rules with the table")
	}
}

func TestNewListDeletesWhatItLacks(t *testing.T) {
	r := newRig(t, Config{})
	r.apply(httpRoute(1, toCart))
	f, _ := r.decode(httpRoute(1, toCart))

	f.stream.namespace = "other"
	_ = f.Replace(nil, "90")
	if r.step(); r.served.table.Route(routeKey) == nil {
		t.Fatal("another namespace's list deleted the route")
	}
	f.stream.namespace = "shop"
	_ = f.Replace(nil, "99")
	if r.step(); r.served.table.Route(routeKey) != nil || r.stored(routeKey) != nil {
		t.Error("the route is still there")
	}
	if got := r.served.changed[f.stream.String()]; got != "99" {
		t.Errorf("the deletion has the mark %q", got)
	}
}

func TestUnreadableObjectKeepsItsLastVersion(t *testing.T) {
	r := newRig(t, Config{})
	r.apply(httpRoute(1, toCart))
	broken := httpRoute(2, `{backendRefs: 7}`)
	r.apply(broken)
	f, u := r.decode(broken)
	_ = f.Replace([]any{u}, "99")
	r.step()
	if got := r.served.table.Route(routeKey); got == nil || got.Object.Meta().Generation != 1 {
		t.Errorf("the table has %v", got)
	}
}

func TestRecompileFromObserveJoinsItsBatch(t *testing.T) {
	var r *rig
	address := "192.0.2.1"
	r = newRig(t, Config{
		Options: []route.Option{route.WithAddresses(func(*api.Gateway) ([]api.Address, error) { return []api.Address{{Value: address}}, nil })},
		Observe: func(changes map[api.Key]api.Object) {
			if changes[routeKey] != nil {
				address = "192.0.2.2"
				r.Recompile(gatewayKey)
			}
		},
	})
	r.apply(httpRoute(1, toCart))
	if got := r.served.table.Gateway("shop", "edge").Addresses; got[0].Value != "192.0.2.2" {
		t.Errorf("the addresses are %v", got)
	}
}

func TestOnlyUsableDataIsKept(t *testing.T) {
	r := newRig(t, Config{Knative: true, KeepData: func(_ api.Key, labels map[string]string) bool { return labels["keep"] != "" }})
	const data = `data: {tls.crt: YQ==, tls.key: YQ==, ca.crt: YQ==, password: YQ==}`
	for _, test := range []struct{ kind, namespace, labels, want string }{
		{"Secret", "shop", "", "[ca.crt tls.crt tls.key]"},
		{"Secret", "shop", "keep: x", "[ca.crt password tls.crt tls.key]"},
		{"Secret", "knative-serving", "", "[ca.crt tls.crt tls.key]"},
		{"ConfigMap", "shop", "", "[ca.crt]"},
		{"ConfigMap", "knative-serving", "", "[ca.crt password tls.crt tls.key]"},
	} {
		r.apply(fmt.Sprintf(`{apiVersion: v1, kind: %s, metadata: {name: x, namespace: %s, labels: {%s}}, %s}`, test.kind, test.namespace, test.labels, data))
		var entries []string
		switch o := r.stored(api.Key{Kind: test.kind, Namespace: test.namespace, Name: "x"}).(type) {
		case *api.Secret:
			entries = slices.Sorted(maps.Keys(o.Data))
		case *api.ConfigMap:
			entries = slices.Sorted(maps.Keys(o.Data))
		}
		if fmt.Sprint(entries) != test.want {
			t.Errorf("%v: kept %v", test, entries)
		}
	}
}

func TestServeErrorShowsInProgrammed(t *testing.T) {
	busy := func(network string, port int) error {
		return &proxy.ListenError{Gateway: gatewayKey, Network: network, Port: port, Err: errors.New("busy")}
	}
	r := newRig(t, Config{})
	for _, test := range []struct {
		err  error
		want string
	}{
		{errors.New("busy"), "[edge http udp extra more]"},
		{busy("tcp", 80), "[edge http]"},
		{busy("tcp", 81), "[extra more]"},
		{fmt.Errorf("updating: %w", errors.Join(busy("udp", 80), busy("tcp", 81))), "[edge udp extra more]"},
		{errors.Join(busy("tcp", 81), errors.New("busy")), "[edge http udp extra more]"},
		{nil, "[]"}, // and so the table's own status was never changed
	} {
		r.serveErr = test.err
		r.serve()
		var failed []string
		note := func(name string, conditions api.Conditions, listeners []api.ListenerStatus) {
			for _, l := range append([]api.ListenerStatus{{Name: name, Conditions: conditions}}, listeners...) {
				if c := l.Conditions.Get("Programmed"); c.Status != "True" {
					if failed = append(failed, l.Name); !strings.Contains(c.Message, "busy") {
						t.Errorf("%v: %s has the message %q", test.err, l.Name, c.Message)
					}
				}
			}
		}
		gateway, set := r.served.status(r.stored(gatewayKey)).(*api.GatewayStatus), r.served.status(r.stored(setKey)).(*api.ListenerSetStatus)
		note("edge", gateway.Conditions, gateway.Listeners)
		note("extra", set.Conditions, set.Listeners)
		if fmt.Sprint(failed) != test.want || (r.retry == nil) != (test.err == nil) {
			t.Errorf("%v: not programmed are %v, want %s; retry is %v", test.err, failed, test.want, r.retry)
		}
	}
}

func TestSelectorsSlicesAreFiledUnderItsXBackend(t *testing.T) {
	service := func(controller string) string {
		return `{apiVersion: v1, kind: Service, metadata: {name: cart, namespace: shop, annotations: {routekit/controller: ` + controller + `},
  ownerReferences: [{apiVersion: gateway.networking.x-k8s.io/v1alpha1, kind: XBackend, name: pods, uid: u}]}}`
	}
	r := newRig(t, Config{})
	port := target.ServicePort{Namespace: "shop", Service: "XBackend.gateway.networking.x-k8s.io/pods"}
	for _, step := range []struct{ manifest, want string }{
		{endpoints("a", `{addresses: [10.0.0.1]}`), "[]"},
		{service("example.com/other"), "[]"},
		{service("example.com/test"), "[10.0.0.1:8080]"},
		{endpoints("b", `{addresses: [10.0.0.2]}`), "[10.0.0.1:8080 10.0.0.2:8080]"},
		{endpoints("a", ""), "[10.0.0.2:8080]"},
	} {
		if r.apply(step.manifest); fmt.Sprint(r.config.State.Endpoints.Ready(port)) != step.want {
			t.Errorf("after %s\ngot %v, want %s", step.manifest, r.config.State.Endpoints.Ready(port), step.want)
		}
	}
}
