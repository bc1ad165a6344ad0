package oracle

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime"
)

// A mutator changes objects at random. It takes fields, enums and bounds from
// the CRDs, so it also tries what routekit's schemas might have left out.
type mutator struct {
	*rand.Rand
	patterns map[string]*regexp.Regexp
}

func newMutator(seed uint64) *mutator {
	return &mutator{rand.New(rand.NewPCG(seed, 0)), make(map[string]*regexp.Regexp)}
}

// words lie on both sides of the edge of each format.
var words = []string{
	"", "a", "b", "A", "a-b", "-a", "a-", "a_b", "a.b", "a..b", ".a", "a.", "1", "1a", "é", "a b", "a  b", " a", "a ", "a\tb", "a\n", "a:b", "~`|",
	"*", "*.a", "*.a.b", "a.*", "*a", "*.*.a", "x.cluster.local", "1.2.3.4", "01.2.3.4", "1.2.3", "256.1.1.1", "::1", "::00001", "::ffff:1.2.3.4", "fe80::1%e",
	"/", "/a", "/a/", "//", "/a/.", "/a/..", "/./a", "/../a", "/.a", "/..a", "/%2f", "/%2F", "/%20", "/%2", "/%zz", "/a#", "/a?", "/[a]", "/a;b=@",
	"0s", "1ms", "999ms", "1s", "1h", "1h1ms", "60m", "1.5s", "100000s", "1h1m1s1ms1s", "1d",
	"HTTP", "HTTPS", "TLS", "TCP", "UDP", "Service", "Gateway", "Secret", "System", "Hostname", "IPAddress", "NamedAddress", "HostnameX", "gateway.networking.k8s.io",
	"a.b/c", "a.b/C.d", "A/b", "a/", "a/b/c", "a/-b", "http://a", "https://*.a:8", "http://*", "http://a/", "http://a:123456", "ftp://a", "a://", "a:/b", ".a.B", "a.1",
	"Cluster", "k8s.io/a", "a.k8s.io/a", "ak8s.io/a", "a/b\n", "a b c", "Host", "te", "Content-Length", ":authority",
}

func pick[T any](m *mutator, from []T) T { return from[m.IntN(len(from))] }

// A slot is a place where an object has, or could have, a value.
type slot struct {
	schema *structural.Structural
	value  any
	set    func(any)
}

func slots(s *structural.Structural, value any, set func(any)) []slot {
	all := []slot{{s, value, set}}
	switch value := value.(type) {
	case object:
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			field := s.Properties[name]
			all = append(all, slots(&field, value[name], func(v any) { value[name] = v })...)
		}
	case []any:
		for i := range value {
			if s.Items != nil {
				all = append(all, slots(s.Items, value[i], func(v any) { value[i] = v })...)
			}
		}
	}
	return all
}

// mutate returns a copy of o with one change.
func (m *mutator) mutate(o object, s *structural.Structural) object {
	o = runtime.DeepCopyJSON(o)
	switch m.IntN(40) {
	case 0:
		group, _, _ := strings.Cut(typeOf(o).apiVersion, "/")
		o["apiVersion"] = group + "/" + pick(m, []string{"v1", "v1beta1", "v1alpha3", "v1alpha2", "v1alpha1"})
	case 1:
		o["metadata"] = pick(m, []object{
			{"name": m.text(253)}, {"name": "a", "namespace": m.text(63)}, {"name": "a", m.text(9): "a"},
			{"name": "a", "labels": object{m.key(): m.text(63)}}, {"name": "a", "annotations": object{m.key(): m.text(63)}},
		})
	default:
		spec := s.Properties["spec"]
		at := pick(m, slots(&spec, o["spec"], func(v any) { o["spec"] = v }))
		at.set(m.change(at))
	}
	return o
}

func (m *mutator) change(at slot) any {
	list, _ := at.value.([]any)
	entries, _ := at.value.(object)
	switch n := m.IntN(20); {
	case n == 0:
		return pick(m, []any{"a", int64(1), 1.5, true, []any{}, []any{nil}, object{}, object{"unknown": "a"}})
	case n < 3:
		return nil
	case n < 6 && len(entries) > 0:
		delete(entries, pick(m, slices.Sorted(maps.Keys(entries))))
		return entries
	case n < 12 && len(list) > 0 && at.schema.Items != nil: // a twin, or nearly
		twin := runtime.DeepCopyJSONValue(pick(m, list))
		for range m.IntN(3) {
			part := pick(m, slots(at.schema.Items, twin, func(v any) { twin = v }))
			part.set(m.valid(part.schema))
		}
		return append(list, twin)
	case n < 16:
		return m.edge(at.schema)
	}
	return m.valid(at.schema)
}

// edge returns a value at one of the bounds of s, or just past it.
func (m *mutator) edge(s *structural.Structural) any {
	v := validations(s)
	switch {
	case s.Type == "integer":
		bound := pick(m, []*float64{v.Minimum, v.Maximum})
		if bound == nil {
			return pick(m, []int64{-1, 0, 300, 301, 304, 308, 1<<31 - 1, 1 << 31})
		}
		return int64(*bound) + m.Int64N(3) - 1
	case s.Type == "string":
		return m.text(*cmp.Or(v.MaxLength, new(int64(5000))))
	case s.Type == "array":
		list := make([]any, *cmp.Or(v.MaxItems, new(int64(200)))+m.Int64N(2))
		for i := range list {
			list[i] = m.numbered(s.Items, i)
		}
		return list
	case s.AdditionalProperties != nil:
		entries := object{m.key(): m.edge(s.AdditionalProperties.Structural)}
		for i := range pick(m, []int{0, 0, 7, 8, 15, 16}) {
			entries[fmt.Sprint("k", i)] = "a"
		}
		return entries
	}
	return m.valid(s)
}

func (m *mutator) text(longest int64) string {
	if m.IntN(4) > 0 {
		return pick(m, words)
	}
	head := pick(m, []string{"a", "a", "/", "é", "a/", "http://"})
	return head + strings.Repeat("a", int(longest)-utf8.RuneCountInString(head)+m.IntN(2))
}

func (m *mutator) key() string {
	return pick(m, []string{m.text(63), m.text(252) + "/a", m.text(253) + "/a", "a/" + m.text(63)})
}

// numbered returns a small item that is likely valid and unlike its siblings.
func (m *mutator) numbered(s *structural.Structural, i int) any {
	switch v := validations(s); {
	case len(v.Enum) > 0:
		return v.Enum[i%len(v.Enum)].Object
	case s.Type == "integer":
		return int64(400 + i)
	case s.Type == "string" && strings.Contains(v.Pattern, "http"):
		return fmt.Sprint("http://a", i)
	case s.Type == "string":
		return fmt.Sprint("a", i)
	case s.Type != "object":
		return m.valid(s)
	}
	item := object{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if field := s.Properties[name]; slices.Contains(validations(s).Required, name) || name == "port" {
			item[name] = m.numbered(&field, i)
		}
	}
	if _, isFilter := s.Properties["extensionRef"]; isFilter { // the one type that may repeat at no cost
		return object{"type": "ExtensionRef", "extensionRef": object{"group": "", "kind": "a", "name": "a"}}
	}
	return m.withMembers(s, item)
}

// valid returns a value that is likely valid.
func (m *mutator) valid(s *structural.Structural) any {
	switch v := validations(s); {
	case len(v.Enum) > 0:
		return pick(m, v.Enum).Object
	case s.Type == "boolean":
		return m.IntN(2) == 0
	case s.Type == "integer":
		return int64(*cmp.Or(v.Minimum, new(0.0))) + m.Int64N(3)
	case v.Format == "date-time":
		return "2024-01-31T12:00:00Z"
	case s.Type == "string":
		return m.word(v)
	case s.Type == "array":
		return []any{m.valid(s.Items)}
	case s.AdditionalProperties != nil:
		return object{"a": m.valid(s.AdditionalProperties.Structural)}
	}
	o := object{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if field := s.Properties[name]; slices.Contains(validations(s).Required, name) || name == "port" || m.IntN(2*len(s.Properties)) == 0 {
			o[name] = m.valid(&field)
		}
	}
	return m.withMembers(s, o)
}

// withMembers adds the fields that values of o name, as a filter's type does.
func (m *mutator) withMembers(s *structural.Structural, o object) object {
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if field := s.Properties[name]; strings.EqualFold(name, fmt.Sprint(cmp.Or(o["type"], o["protocol"]))) {
			o[name] = m.valid(&field)
		}
	}
	return o
}

func (m *mutator) word(v *structural.ValueValidation) string {
	if m.patterns[v.Pattern] == nil {
		m.patterns[v.Pattern] = regexp.MustCompile(v.Pattern)
	}
	for {
		if word := pick(m, words); word != "" && m.patterns[v.Pattern].MatchString(word) {
			return word
		}
	}
}

func validations(s *structural.Structural) *structural.ValueValidation {
	return cmp.Or(s.ValueValidation, new(structural.ValueValidation))
}
