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
)

var (
	seeds     = flag.Int("seeds", 1, "how many seeds TestMutations runs")
	mutations = flag.Int("mutations", 1500, "how many mutations it tries for each")
)

func TestExamplesAgree(t *testing.T) {
	for _, o := range examples(append(yamlFiles(t, "examples", 88), yamlFiles(t, "hack/invalid-examples", 36)...)) {
		agree(t, o, must(yaml.Marshal(o)))
	}
}

// TestMutations walks at random from upstream's examples, and from made-up
// objects of every kind and version. A mutant that is valid is mutated further.
func TestMutations(t *testing.T) {
	server := servers()[route.Experimental]
	types := slices.SortedFunc(maps.Keys(server), func(a, b typeMeta) int {
		return cmp.Or(strings.Compare(a.kind, b.kind), strings.Compare(a.apiVersion, b.apiVersion))
	})
	start, accepted := examples(yamlFiles(t, "examples", 88)), 0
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
			if agree(t, mutant, text) {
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

// agree checks on both channels that routekit, given text, and Kubernetes, given
// o, reach the same verdict and defaults. It reports whether o is valid on the
// experimental channel.
func agree(t *testing.T, o object, text []byte) (valid bool) {
	t.Helper()
	for _, channel := range []route.Channel{route.Standard, route.Experimental} {
		server := servers()[channel]
		stored, want := server.create(o)
		objects, got := route.Loader{Channel: channel}.Parse("mutant", text)
		if valid = want == nil; valid != (got == nil) || valid && len(objects) != 1 {
			t.Errorf("%s channel\nKubernetes: %.500v\nroutekit: %.500v\n%.3000s", channel, want, got, text)
			return false
		}
		if !valid {
			continue
		}
		ours := fromJSON(must(json.Marshal(objects[0])))
		if diff := gocmp.Diff(withoutZeros(stored["spec"]), withoutZeros(ours["spec"])); diff != "" {
			t.Errorf("%s channel: defaults differ (-Kubernetes +routekit):\n%s\n%.3000s", channel, diff, text)
		}
		ours["apiVersion"] = o["apiVersion"]
		if _, err := server.create(ours); err != nil {
			t.Errorf("%s channel: Kubernetes rejects the marshalled object: %v\n%.3000s", channel, err, text)
		}
	}
	if _, err := route.Parse("mutant", text); valid && err != nil {
		t.Errorf("the proposed channel rejects what the experimental one accepts: %v\n%.3000s", err, text)
	}
	return valid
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
