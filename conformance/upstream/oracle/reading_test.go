package oracle

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func TestLabelSelectorAgrees(t *testing.T) {
	for _, operator := range []string{"In", "NotIn", "Exists", "DoesNotExist", "Other"} {
		for _, values := range [][]string{nil, {""}, {"x"}, {"x", "y"}} {
			for _, equal := range []map[string]string{nil, {"b": ""}, {"a": "x"}} {
				ours := &api.LabelSelector{MatchLabels: equal, MatchExpressions: []api.LabelRequirement{{Key: "a", Operator: operator, Values: values}}}
				theirs, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{
					MatchLabels:      equal,
					MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "a", Operator: metav1.LabelSelectorOperator(operator), Values: values}},
				})
				for _, set := range []labels.Set{nil, {"a": "x"}, {"a": "z", "b": ""}, {"a": ""}} {
					if want := err == nil && theirs.Matches(set); ours.Matches(set) != want {
						t.Errorf("%+v on %v: want %v", ours, set, want)
					}
				}
			}
		}
	}
}

// Each spelling of a scalar gets the type and value that kubectl gives it.
func TestScalarsAgree(t *testing.T) {
	loader := route.Loader{Kinds: []api.GroupKind{{Group: "example.com", Kind: "A"}}}
	for spelling := range strings.SplitSeq(`y|N|yes|YES|yEs|on|Off|true|tRue|~|null|Null|nil||"on"|'1'|!!str on|!!int "1"|!!bool "yes"|!!binary aGk=|`+
		`0|-0|+1|010|-010|08|0o17|0x1F|0b11|1_000|_1|1.|1.50|.5|1e3|1E-2|1e|1:30|9007199254740993|1.2.3|2024-01-31|2024-01-31T12:00:00+01:00|<<|=`, "|") {
		text := []byte("apiVersion: example.com/v1\nkind: A\nmetadata: {name: a}\nspec:\n  a: " + spelling)
		want := fromJSON(must(yaml.YAMLToJSON(text)))["spec"]
		if diff := cmp.Diff(want, any(fromJSON(must(loader.Parse("f", text))[0].(*api.Custom).Spec))); diff != "" {
			t.Errorf("%s: -kubectl +routekit:\n%s", spelling, diff)
		}
	}
}

// slips are what a hand or a template may put into YAML.
var slips = []string{
	" ", "  ", "\t", "\n", "\n\n", "- ", "? ", ": ", ":", ",", "#", " #", "'", `"`, "[", "]", "{", "}", "|", ">", "|-\n      ", "~", "0", "_", "!a", "!!str ",
	"&a ", "*a", "<<: ", "\n---\n", "\n...\n", "\n--- ", "\u00a0", "\u0085", "\u2028",
}

// Text with a slip in it gets a problem, or means what it means to kubectl.
func TestSlipsAreNotMisread(t *testing.T) {
	paths, m, compared := newest().validFiles(t), newMutator(0), 0
	total := 4 * *seeds * *mutations
	for range total {
		text := must(os.ReadFile(pick(m, paths)))
		for range 1 + m.IntN(2) {
			at := m.IntN(len(text))
			if next := bytes.IndexAny(text[at:], " \n"); next >= 0 && m.IntN(2) == 0 {
				at += next + m.IntN(2)
			}
			text = slices.Replace(text, at, min(at+m.IntN(2), len(text)), []byte(pick(m, slips))...)
		}
		warned := false
		got, err := route.Loader{Warn: func(api.Problem) { warned = true }}.Parse("f", text)
		documents, kubectlErr := kubectlDocuments(text)
		if err != nil || warned || kubectlErr != nil {
			continue
		}
		want, err := route.Parse("f", bytes.Join(documents, []byte("\n---\n")))
		if err == nil && len(got) > len(want) && bytes.ContainsAny(text, "\u0085\u2028") {
			continue // YAML starts a document after these line ends too, and kubectl loses it
		}
		compared++
		if diff := cmp.Diff(want, got, ignoreSource); err != nil || diff != "" {
			t.Errorf("kubectl's reading has the error %v; -kubectl +routekit:\n%s\n%q", err, diff, text)
		}
	}
	if compared < total/20 { // most slips break the text
		t.Errorf("only %d of %d texts loaded", compared, total)
	}
}
