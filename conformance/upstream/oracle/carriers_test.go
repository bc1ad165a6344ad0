package oracle

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	crdv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// TestCarriersAgree holds the loader to the carriers' own CRDs, as TestMutations
// does to upstream's, in each channel and release.
func TestCarriersAgree(t *testing.T) {
	carriers := make(server)
	for _, o := range readObjects("../../../examples/controller/deploy/carrier-crds.yaml") {
		var crd crdv1.CustomResourceDefinition
		if err := yaml.UnmarshalStrict(must(json.Marshal(o)), &crd); err != nil {
			t.Fatal(err)
		}
		r := newResource(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, true)
		r.admit = func(object) error { return nil }
		carriers[typeMeta{crd.Spec.Group + "/" + crd.Spec.Versions[0].Name, crd.Spec.Names.Kind}] = r
	}
	pool := slices.DeleteFunc(readObjects("../../../route/testdata/pack/packed-v1.yaml"), func(o object) bool {
		return !strings.HasPrefix(typeOf(o).apiVersion, api.GroupRoutekit)
	})
	m := newMutator(0)
	for _, kind := range slices.SortedFunc(maps.Keys(carriers), func(a, b typeMeta) int { return strings.Compare(a.kind, b.kind) }) {
		pool = append(pool, m.invent(carriers, kind))
	}

	total, accepted := 2**mutations, 0
	for i := 0; i < total && !t.Failed(); i++ {
		parent := m.IntN(len(pool))
		mutant := m.mutate(pool[parent], carriers[typeOf(pool[parent])].schema)
		channel := pick(m, channels)
		r := release{version: pick(m, []string{"v1.6.3", "v1.7.1"}), servers: map[route.Channel]server{channel: carriers}}
		if text := must(json.Marshal(mutant)); r.agree(t, channel, mutant, text) != nil {
			if accepted++; len(text) < 2000 {
				pool[parent] = mutant
			}
		}
	}
	if !t.Failed() && (accepted < total/5 || accepted > total*4/5) {
		t.Errorf("%d of %d mutants are valid, which does not test both verdicts", accepted, total)
	}
}
