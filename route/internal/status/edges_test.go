package status_test

import (
	"fmt"
	"testing"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/stagetest"
	"github.com/routekit/routekit/route/internal/status"
)

func TestPartsBesideConditions(t *testing.T) {
	kind := status.ListenerSet(status.Parent{Listeners: []status.Listener{{Kinds: []string{"TCPRoute"}}}}).Listeners[0].SupportedKinds[0]
	unsupported := status.OnAncestors(1, "c", []api.Key{{Group: "g", Kind: "K", Namespace: "a", Name: "b"}}, status.Faultf(status.Unsupported, "no"), nil)
	ancestor := unsupported.Ancestors[0]
	for _, test := range []struct{ got, want string }{
		{*kind.Group + " " + kind.Kind, "gateway.networking.k8s.io TCPRoute"},
		{fmt.Sprint(ancestor.AncestorRef.Key(""), " ", ancestor.ControllerName), "K/a/b c"},
		{fmt.Sprint(status.Accepted.IsTrue(ancestor.Conditions), status.ResolvedRefs.IsTrue(ancestor.Conditions)), "false true"},
		{fmt.Sprint(status.Problems(new(api.Gateway), unsupported)), "[]"}, // it has a warning instead
		{fmt.Sprint(stagetest.Unusual(status.KnativeRoute(1, pending, invalid))[1:]), "[IngressReady=False/Invalid Ready=False/Invalid]"},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}
