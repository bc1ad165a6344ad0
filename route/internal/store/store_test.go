package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/stagetest"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

var route = api.Key{Group: api.GroupGateway, Kind: "HTTPRoute", Namespace: "shop", Name: "r"}

func reader(t *testing.T, assume bool, objects string) *store.Reader {
	s, _ := stagetest.Store(t, &incr.Engine{Once: true}, assume, objects)
	return new(s.Reader(nil))
}

func grant(namespace, from, to string) string {
	return fmt.Sprintf("ReferenceGrant/%s/g: {spec: {from: [{group: gateway.networking.k8s.io, %s}], to: [%s]}}\n", namespace, from, to)
}

func TestCheckReferenceGrant(t *testing.T) {
	const fromShop = "kind: HTTPRoute, namespace: shop"
	service := api.Key{Kind: "Service", Namespace: "pay", Name: "cart"}
	for _, test := range []struct {
		name, objects string
		want          bool
	}{
		{"no grant", "", false},
		{"the whole kind", grant("pay", fromShop, "{kind: Service}"), true},
		{"the name, among others", grant("pay", fromShop, "{kind: Secret}, {kind: Service, name: cart}"), true},
		{"another name", grant("pay", fromShop, "{kind: Service, name: other}"), false},
		{"another group", grant("pay", fromShop, "{group: x, kind: Service}"), false},
		{"from another kind", grant("pay", "kind: GRPCRoute, namespace: shop", "{kind: Service}"), false},
		{"from another namespace", grant("pay", "kind: HTTPRoute, namespace: other", "{kind: Service}"), false},
		{"in the route's own namespace", grant("shop", fromShop, "{kind: Service}"), false},
	} {
		f := reader(t, true, test.objects).CheckReferenceGrant(route, service)
		if (f == nil) != test.want || f != nil && f.Reason != status.RefNotPermitted {
			t.Errorf("%s: got %s", test.name, stagetest.Fault(f))
		}
	}
	if f := reader(t, false, "").CheckReferenceGrant(route, api.Key{Kind: "Service", Namespace: "shop"}); f != nil {
		t.Errorf("within a namespace: %v", f)
	}
}

func TestNamespaceAllowed(t *testing.T) {
	selecting := func(key, value string) api.AllowedNamespaces {
		return api.AllowedNamespaces{From: "Selector", Selector: &api.LabelSelector{MatchLabels: map[string]string{key: value}}}
	}
	const name = "kubernetes.io/metadata.name"
	for _, test := range []struct {
		allowed api.AllowedNamespaces
		guest   string
		assume  bool
		want    string
	}{
		{api.AllowedNamespaces{From: "All"}, "absent", false, "true []"},
		{api.AllowedNamespaces{From: "Same"}, "home", false, "true []"},
		{api.AllowedNamespaces{From: "Same"}, "team", false, "false []"},
		{api.AllowedNamespaces{From: "None"}, "home", false, "false []"},
		{selecting("tier", "web"), "team", true, "true []"},
		{selecting("tier", "db"), "team", false, "false []"},
		{selecting(name, "team"), "team", false, "true []"},
		{selecting(name, "absent"), "absent", false, "false []"},
		{selecting(name, "absent"), "absent", true, "true [Namespace/absent exists, with no label but its name]"},
	} {
		r := reader(t, test.assume, "Namespace/team: {metadata: {labels: {tier: web}}}")
		if got := fmt.Sprint(r.NamespaceAllowed(test.allowed, "home", test.guest), stagetest.Notes(r)); got != test.want {
			t.Errorf("%+v from %s: got %s, want %s", test.allowed, test.guest, got, test.want)
		}
	}
}

const certificates = `
Secret/shop/good: {stringData: {tls.crt: CERT, tls.key: KEY, ca.crt: CERT}}
Secret/shop/bad: {stringData: {tls.crt: CERT}}
Secret/pay/good: {stringData: {tls.crt: CERT, tls.key: KEY, ca.crt: CERT}}
ConfigMap/shop/good: {data: {ca.crt: CERT}}
ConfigMap/shop/bad: {data: {ca.crt: text}}
ClusterTrustBundle/good: {spec: {trustBundle: CERT}}`

func TestCertificate(t *testing.T) {
	for _, test := range []struct {
		ref    api.ObjectRef
		assume bool
		want   string
	}{
		{api.ObjectRef{Name: "good"}, false, "true ok"},
		{api.ObjectRef{Name: "bad"}, true, "false Invalid: Secret/shop/bad holds no PEM certificate in tls.crt with its key in tls.key"},
		{api.ObjectRef{Name: "absent"}, false, "false Invalid: Secret/shop/absent does not exist"},
		{api.ObjectRef{Name: "absent"}, true, "false ok"},
		{api.ObjectRef{Name: "good", Kind: "ConfigMap"}, false, "false Invalid: certificate good has the kind ConfigMap, not Secret"},
		{api.ObjectRef{Name: "good", Namespace: "pay"}, false, "false RefNotPermitted"},
	} {
		certificate, f := reader(t, test.assume, certificates).Certificate(route, test.ref, status.Invalid)
		if got := fmt.Sprintf("%v %s", certificate != nil, stagetest.Fault(f)); !strings.HasPrefix(got, test.want) {
			t.Errorf("%+v: got %s, want %s", test.ref, got, test.want)
		}
	}
}

func TestCACertificates(t *testing.T) {
	ref := func(kind, namespace, name string) api.ObjectRef {
		return api.ObjectRef{Kind: kind, Namespace: namespace, Name: name}
	}
	good := ref("ConfigMap", "shop", "good")
	for _, test := range []struct {
		refs                  []api.ObjectRef
		assume                bool
		unresolved, noneValid string
	}{
		{[]api.ObjectRef{good, ref("Secret", "shop", "good")}, false, "ok", "ok"},
		{[]api.ObjectRef{good, ref("ConfigMap", "shop", "bad")}, false, "InvalidCACertificateRef: ConfigMap/shop/bad holds no", "ok"},
		{[]api.ObjectRef{ref("Secret", "shop", "absent")}, false, "InvalidCACertificateRef: Secret/shop/absent does not", "NoValidCACertificate"},
		{[]api.ObjectRef{ref("Secret", "shop", "absent")}, true, "ok", "ok"},
		{[]api.ObjectRef{ref("Service", "shop", "good")}, true, "InvalidKind", "NoValidCACertificate"},
		{[]api.ObjectRef{ref("Secret", "pay", "good")}, true, "RefNotPermitted", "NoValidCACertificate"},
		{[]api.ObjectRef{{Group: api.GroupCertificates, Kind: "ClusterTrustBundle", Name: "good"}}, false, "ok", "ok"},
		{[]api.ObjectRef{{Group: api.GroupCertificates, Kind: "ClusterTrustBundle", Namespace: "shop", Name: "good"}}, false, "InvalidCACertificateRef", "NoValidCACertificate"},
		{nil, false, "ok", "NoValidCACertificate"},
	} {
		cas := reader(t, test.assume, certificates).CACertificates(route, test.refs, status.InvalidKind)
		unresolved, noneValid := stagetest.Fault(cas.Unresolved), stagetest.Fault(cas.NoneValid)
		if !strings.HasPrefix(unresolved, test.unresolved) || !strings.HasPrefix(noneValid, test.noneValid) {
			t.Errorf("%v: got %s and %s, want %s and %s", test.refs, unresolved, noneValid, test.unresolved, test.noneValid)
		}
	}
}

func TestNotesKnowTheirRule(t *testing.T) {
	r := reader(t, true, "")
	r.Assume(route, "is first")
	r.Rule = 2
	r.Assume(route, "is second")
	r.ForceHTTPS(stagetest.Objects(t, "HTTPRoute/shop/r: {}")[0])
	r.ForceHTTPS(stagetest.Objects(t, "HTTPRoute/shop/r: {metadata: {annotations: {ingress.kubernetes.io/force-ssl-redirect: sure}}}")[0])
	got := fmt.Sprint(r.Notes.Assumed, r.AssumedSince(1), len(r.Notes.Warnings), *r.Notes.Warnings[0].Rule)
	if want := "[{-1 HTTPRoute/shop/r is first} {2 HTTPRoute/shop/r is second}] [HTTPRoute/shop/r is second] 1 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAReaderDependsOnAnswersAndNotOnObjects(t *testing.T) {
	var e incr.Engine
	s, _ := stagetest.Store(t, &e, false, "")
	selector := api.AllowedNamespaces{From: "Selector", Selector: &api.LabelSelector{MatchLabels: map[string]string{"tier": "web"}}}
	service := api.Key{Kind: "Service", Namespace: "pay", Name: "cart"}
	runs := 0
	incr.NewStage(&e, func(task *incr.Task, _ int) {
		r := s.Reader(task)
		runs++
		_, _, _ = r.CheckReferenceGrant(route, service), r.Service(service), r.NamespaceAllowed(selector, "home", "shop")
	}).Schedule(0)
	e.Run()
	permit := grant("pay", "kind: HTTPRoute, namespace: shop", "{kind: Service}")
	for _, step := range []struct {
		object string
		runs   int
	}{
		{permit, 1},
		{strings.Replace(permit, "/g:", "/second:", 1), 0},
		{grant("pay", "kind: HTTPRoute, namespace: other", "{kind: Service}"), 0},
		{"Service/pay/cart: {spec: {ports: [{port: 80}]}}", 1},
		{"Service/pay/cart: {metadata: {labels: {a: b}}, spec: {ports: [{port: 80}]}}", 0},
		{"Namespace/shop: {metadata: {labels: {tier: web}}}", 1},
		{"Namespace/shop: {metadata: {labels: {tier: web, a: b}}}", 0},
		{"Namespace/shop: {}", 1},
	} {
		object := stagetest.Objects(t, step.object)[0]
		runs = 0
		s.Objects.Set(object.Key(), object)
		if e.Run(); runs != step.runs {
			t.Errorf("%s ran the task %d times, want %d", step.object, runs, step.runs)
		}
	}
}

func ExampleReader_CheckReferenceGrant() {
	r := store.New(new(incr.Engine), false).Reader(nil)
	fmt.Println(r.CheckReferenceGrant(route, api.Key{Kind: "Service", Namespace: "pay", Name: "cart"}))
	// Output: no ReferenceGrant in namespace pay lets HTTPRoutes of namespace shop refer to Service/pay/cart
}
