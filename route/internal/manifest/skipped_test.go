package manifest_test

import (
	"errors"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func TestKindsThatWereSkippedStopNoLoad(t *testing.T) {
	const service = "---\napiVersion: serving.knative.dev/v1\nkind: Service\n"
	const bundle = "---\napiVersion: certificates.k8s.io/v1beta1\nkind: ClusterTrustBundle\n"
	for _, test := range []struct {
		name, text string
		objects    int
	}{
		{"two versions of a Service", service + "metadata: {name: a}\n" + service + "metadata: {name: a}\nspec: {traffic: [{percent: 100}]}\n", 1},
		{"two versions of a bundle", bundle + "metadata: {name: a}\n" + bundle + "metadata: {name: a}\nspec: {trustBundle: x}\n", 1},
		{"a template for a name", service + "metadata:\n  name: {{ .Values.name }}\n", 0},
		{"a number for a namespace", service + "metadata: {name: a, namespace: 1}\n", 0},
		{"a repeated key", bundle + "metadata: {name: a, name: b}\n", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			var warnings []api.Problem
			l := route.Loader{Warn: func(p api.Problem) { warnings = append(warnings, p) }}
			objects, err := l.Parse("f", []byte(test.text))
			if err != nil || len(objects) != test.objects || len(warnings) != 1 {
				t.Errorf("got %d objects, the warnings %v and the error %v; want %d objects and one warning", len(objects), warnings, err, test.objects)
			}

			// A program that lists the kind has always been told.
			l.Kinds = []api.GroupKind{{Group: api.GroupKnative, Kind: "Service"}, {Group: api.GroupCertificates, Kind: "ClusterTrustBundle"}}
			_, err = l.Parse("f", []byte(test.text))
			if _, ok := errors.AsType[api.Problems](err); !ok {
				t.Errorf("with the kind listed: got %v, want problems", err)
			}
		})
	}
}
