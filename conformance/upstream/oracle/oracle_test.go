package oracle

import (
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var (
	seeds     = flag.Int("seeds", 1, "how many seeds TestMutations runs")
	mutations = flag.Int("mutations", 750, "how many mutations it tries for each seed and release")
)

func TestExamplesAgree(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		for _, o := range examples(slices.Concat(r.validFiles(t), r.invalidFiles(t), []string{"testdata/changes.yaml"})) {
			agree(t, o, must(yaml.Marshal(o)))
		}
	})
}

// TestMutations walks at random from upstream's examples, from objects that use
// what the releases differ in, and from made-up objects of every kind and
// version. A mutant that is valid is mutated further.
func TestMutations(t *testing.T) { eachRelease(t, testMutations) }

func testMutations(t *testing.T, r *release) {
	server := r.servers[route.Experimental]
	types := slices.SortedFunc(maps.Keys(server), func(a, b typeMeta) int {
		return cmp.Or(strings.Compare(a.kind, b.kind), strings.Compare(a.apiVersion, b.apiVersion))
	})
	changes := slices.DeleteFunc(examples([]string{"testdata/changes.yaml"}), func(o object) bool {
		_, err := server.create(o)
		return err != nil
	})
	start, accepted := slices.Concat(examples(r.validFiles(t)), slices.Repeat(changes, 8)), 0
	for seed := range uint64(*seeds) {
		m := newMutator(seed)
		pool := slices.Clone(start)
		for _, kind := range types {
			pool = append(pool, m.invent(server, kind))
		}
		for i := 0; i < *mutations && !t.Failed(); i++ {
			parent := m.IntN(len(pool))
			mutant := m.mutate(pool[parent], server[typeOf(pool[parent])].schema)
			text := must(pick(m, []func(any) ([]byte, error){json.Marshal, yaml.Marshal})(mutant))
			if agree(t, mutant, text)[r] {
				accepted++
				if len(text) < 2000 {
					pool[parent] = mutant
				}
			}
		}
	}
	total := *seeds * *mutations
	t.Logf("%d mutants, %d of them valid on the experimental channel", total, accepted)
	if !t.Failed() && (accepted < total/5 || accepted > total*4/5) {
		t.Error("the mutants do not test both verdicts")
	}
}

// invent returns a valid object of the given type.
func (m *mutator) invent(s server, t typeMeta) object {
	spec := s[t].schema.Properties["spec"]
	for {
		o := object{"apiVersion": t.apiVersion, "kind": t.kind, "metadata": object{"name": "a"}, "spec": m.valid(&spec)}
		if _, err := s.create(o); err == nil {
			return o
		}
	}
}

// agree checks, for each release and channel, that routekit, given text, and
// Kubernetes, given o, reach the same verdict and defaults. With no release given,
// routekit must do as for the oldest one that accepts o. It returns the releases
// in whose experimental channel o is valid.
func agree(t *testing.T, o object, text []byte) map[*release]bool {
	t.Helper()
	valid := make(map[*release]bool)
	for _, channel := range channels {
		var oldest []api.Object
		for _, r := range releases() {
			objects := r.agree(t, channel, o, text)
			if valid[r] = objects != nil; oldest == nil {
				oldest = objects
			}
		}
		objects, err := route.Loader{Channel: channel}.Parse("mutant", text)
		if diff := gocmp.Diff(oldest, objects); diff != "" || (err == nil) != (oldest != nil) {
			t.Errorf("any release, %s channel: error %.500v; -oldest +got:\n%s\n%.3000s", channel, err, diff, text)
		}
		if _, err := route.Parse("mutant", text); channel == route.Experimental && oldest != nil && err != nil {
			t.Errorf("the proposed channel rejects what the experimental one accepts: %v\n%.3000s", err, text)
		}
	}
	return valid
}

// agree compares on one channel, and returns what was loaded if o is valid there.
func (r *release) agree(t *testing.T, channel route.Channel, o object, text []byte) []api.Object {
	t.Helper()
	server := r.servers[channel]
	stored, want := server.create(o)
	objects, got := route.Loader{GatewayAPI: r.version, Channel: channel}.Parse("mutant", text)
	if (want == nil) != (got == nil) || want == nil && len(objects) != 1 {
		t.Errorf("%s %s\nKubernetes: %.500v\nroutekit: %.500v\n%.3000s", r.version, channel, want, got, text)
		return nil
	}
	if want != nil {
		return nil
	}
	ours := fromJSON(must(json.Marshal(objects[0])))
	if backend, ok := objects[0].(*api.XBackend); ok && r.version == "v1.6.3" { // the type has only the new spelling
		ours["spec"].(object)["port"] = object{"port": int64(backend.Spec.Port.Number)}
	}
	if diff := gocmp.Diff(withoutZeros(stored["spec"]), withoutZeros(ours["spec"])); diff != "" {
		t.Errorf("%s %s: defaults differ (-Kubernetes +routekit):\n%s\n%.3000s", r.version, channel, diff, text)
	}
	ours["apiVersion"] = o["apiVersion"]
	if _, err := server.create(ours); err != nil {
		t.Errorf("%s %s: Kubernetes rejects the marshalled object: %v\n%.3000s", r.version, channel, err, text)
	}
	return objects
}

// withoutZeros drops the empty values that our types do not tell from absent
// ones. A number is kept, since a weight of 0 is not a weight of 1.
func withoutZeros(value any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for key, v := range value {
			if v = withoutZeros(v); v != nil && (v != int64(0) || key != "maxSize" && key != "observedGeneration") {
				kept[key] = v
			}
		}
		if len(kept) > 0 {
			return kept
		}
	case []any:
		var kept []any
		for _, v := range value {
			kept = append(kept, withoutZeros(v))
		}
		if len(kept) > 0 {
			return kept
		}
	default:
		if value != "" && value != false {
			return value
		}
	}
	return nil
}
