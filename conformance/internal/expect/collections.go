package expect

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/conformance/internal/strictyaml"
)

// tolerance is how far percents may differ, with room for rounding in binary.
const tolerance = 0.01 + 1e-9

// These forms are compared whole.
var (
	set = form[[]string]{strictyaml.Value.Texts, sameSet, showList}

	shares = mapping(form[float64]{
		read:  strictyaml.Value.Float,
		equal: func(a, b float64) bool { return math.Abs(a-b) <= tolerance },
		show:  func(f float64) string { return strconv.FormatFloat(math.Round(f*1000)/1000, 'f', -1, 64) },
	})
)

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func showList(list []string) string {
	if len(list) == 0 {
		return absent
	}
	quoted := make([]string, len(list))
	for i, s := range list {
		quoted[i] = strconv.Quote(s)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// mapping is the form of a map of values. To expect an empty one is to leave it out.
func mapping[V any](value form[V]) form[map[string]V] {
	return form[map[string]V]{
		read: func(v strictyaml.Value) map[string]V {
			m := map[string]V{}
			v.Map(func(key string, v strictyaml.Value) {
				if want := value.read(v); !reflect.ValueOf(want).IsZero() {
					m[key] = want
				}
			})
			return m
		},
		equal: func(got, want map[string]V) bool { return maps.EqualFunc(got, want, value.equal) },
		show: func(m map[string]V) string {
			if len(m) == 0 {
				return absent
			}
			var entries []string
			for _, key := range slices.Sorted(maps.Keys(m)) {
				entries = append(entries, fmt.Sprintf("%q: %s", key, value.show(m[key])))
			}
			return "{" + strings.Join(entries, ", ") + "}"
		},
	}
}

// headers returns the reader of a map of headers, of which only the stated ones are checked.
func headers[T any](cs *Checks[T], path string, get func(T) map[string][]string) func(strictyaml.Value) {
	lines := form[[]string]{strictyaml.Value.Texts, slices.Equal[[]string], showList}
	return partly(cs, path, get, func(name string, v strictyaml.Value) {
		name = strings.ToLower(name)
		if v.IsList() {
			field(cs, path+"."+name, lines, func(t T) []string { return headerLines(get(t), name) })(v)
			return
		}
		field(cs, path+"."+name, text, func(t T) string { return strings.Join(headerLines(get(t), name), ",") })(v)
	})
}

// headerLines disregards letter case, so that a driver which forgot to lower
// its names cannot pass a test that expects a header to be gone.
func headerLines(header map[string][]string, name string) (lines []string) {
	for _, key := range slices.Sorted(maps.Keys(header)) {
		if strings.EqualFold(key, name) {
			lines = append(lines, header[key]...)
		}
	}
	return lines
}

// partly returns the reader of a map whose entries are checked one by one.
// Null expects that it has none.
func partly[T, V any](cs *Checks[T], path string, get func(T) map[string]V, entry func(string, strictyaml.Value)) func(strictyaml.Value) {
	return func(v strictyaml.Value) {
		if v.IsNull() {
			field(cs, path, set, func(t T) []string { return slices.Sorted(maps.Keys(get(t))) })(v)
		}
		v.Map(entry)
	}
}
