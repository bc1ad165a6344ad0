package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/stagetest"
	"github.com/routekit/routekit/route/internal/status"
)

func TestSourcesOfCACertificates(t *testing.T) {
	bundle := func(name string) api.ObjectRef {
		return api.ObjectRef{Group: api.GroupCertificates, Kind: "ClusterTrustBundle", Name: name}
	}
	inNamespace := bundle("good")
	inNamespace.Namespace = "shop"
	for _, test := range []struct {
		ref            api.ObjectRef
		assume, served bool
		want           string
	}{
		{bundle("good"), false, true, "ClusterTrustBundle/good true; ok"},
		{bundle("good"), false, false, "InvalidKind"},
		{bundle("bad"), true, true, "InvalidCACertificateRef: ClusterTrustBundle/bad holds no"},
		{bundle("absent"), false, true, "InvalidCACertificateRef: ClusterTrustBundle/absent does not"},
		{bundle("absent"), true, true, "ClusterTrustBundle/absent false; ok"},
		{inNamespace, true, true, "InvalidCACertificateRef: the reference"},
		{api.ObjectRef{Kind: "ClusterTrustBundle", Name: "good"}, true, true, "Invalid: "},
		{api.ObjectRef{Group: api.GroupCertificates, Kind: "Other", Name: "good"}, true, true, "Invalid: "},
	} {
		s, _ := stagetest.Store(t, &incr.Engine{Once: true}, test.assume, certificates+"\nClusterTrustBundle/bad: {spec: {trustBundle: text}}")
		s.TrustBundleAPI = func() bool { return test.served }
		cas := new(s.Reader(nil)).CACertificates(route, []api.ObjectRef{test.ref}, status.Invalid)
		var got string
		for _, source := range cas.Sources {
			got += fmt.Sprintf("%s %v; ", source.Key, source.PEM != nil)
		}
		if got += stagetest.Fault(cas.Unresolved); !strings.HasPrefix(got, test.want) {
			t.Errorf("%+v: got %s, want %s", test, got, test.want)
		}
	}
}
