package analyze_test

// The exported data plane is what a gateway really does, and is made by other code than
// the analysis. So it is the oracle here: one field of a cluster is edited at random, and
// if any probe then meets another data plane, a review must not be silent.

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
	"github.com/routekit/routekit/route/dataplane"
)

func TestReviewSeesEveryEditThatTheDataPlaneShows(t *testing.T) {
	m := newMutator(t)
	var before [2]analyze.Input
	var old [2]string
	modes := [2][]route.Option{{route.AllowExternalNames()}, {route.AllowExternalNames(), route.AssumeMissing()}}
	for i, options := range modes {
		before[i] = mustLoad(t, m.text(), options...)
		old[i] = behaviour(before[i].Table)
		if problems := before[i].Table.Problems(); len(problems) != 1 { // the rival policy loses on purpose
			t.Fatalf("the cluster should have one problem: %v", problems)
		}
		if got := describeReview(analyze.Review(before[i], mustLoad(t, m.text(), options...))); got != nil {
			t.Fatalf("nothing has changed, but got %q", got)
		}
	}
	edits, noticeable := *tables, 0
	for seed := range edits {
		what, text := m.edit(rand.New(rand.NewPCG(uint64(seed), 0)))
		mode := seed % 2
		after, err := load(text, modes[mode]...)
		if err != nil || behaviour(after.Table) == old[mode] {
			continue
		}
		noticeable++
		if describeReview(analyze.Review(before[mode], after)) == nil || seed%4 < 2 && describeReview(analyze.Review(after, before[mode])) == nil {
			t.Errorf("seed %d: the review is silent on: %s", seed, what)
		}
	}
	if t.Logf("%d of %d edits changed the data plane", noticeable, edits); noticeable < edits/4 {
		t.Error("that is too few to prove anything")
	}
}

// A mutator edits manifests as trees of YAML.
type mutator struct {
	documents *yaml.Node
	places    []place
	values    map[string][]*yaml.Node // by field, for another place to borrow
}

// A place is the value at an index of its parent's content.
type place struct {
	parent      *yaml.Node
	index       int
	field, path string
}

// otherValues are valid ones that the cluster does not have.
var otherValues = map[string][]string{
	"mode": {"AllowInsecureFallback", "ServerOnly"}, "from": {"All", "None"}, "lifetimeType": {"Session"},
	"method": {"POST"}, "scheme": {"http"}, "protocol": {"HTTP11", "GRPC"}, "creationTimestamp": {"2022-01-01T00:00:00Z"},
}

func newMutator(t *testing.T) *mutator {
	data, err := os.ReadFile("testdata/cluster.yaml")
	if err != nil {
		t.Fatal(err)
	}
	serial := 0
	text := os.Expand(string(data), func(name string) string {
		serial++
		certificate, key := newCertificate(t, serial)
		if name == "AUTHORITY" {
			return strconv.Quote(certificate)
		}
		return fmt.Sprintf("{tls.crt: %q, tls.key: %q}", certificate, key)
	})
	m := &mutator{documents: &yaml.Node{Kind: yaml.SequenceNode}, values: map[string][]*yaml.Node{}}
	for document := range strings.SplitSeq(text, "\n---\n") {
		var n yaml.Node
		if err := yaml.Unmarshal([]byte(document), &n); err != nil {
			t.Fatal(err)
		}
		m.documents.Content = append(m.documents.Content, n.Content[0])
	}
	m.visit(m.documents, "object", "")
	for field, values := range otherValues {
		for _, v := range values {
			m.values[field] = append(m.values[field], &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: v})
		}
	}
	return m
}

func newCertificate(t *testing.T, serial int) (certificate, key string) {
	private := ed25519.NewKeyFromSeed(fmt.Appendf(nil, "%32d", serial))
	template := &x509.Certificate{SerialNumber: big.NewInt(int64(serial)), DNSNames: []string{"*.test"}}
	der, err := x509.CreateCertificate(rand.NewChaCha8([32]byte{}), template, template, private.Public(), private)
	if err != nil {
		t.Fatal(err)
	}
	keyDER, _ := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
}

func (m *mutator) visit(n *yaml.Node, field, path string) {
	for i, child := range n.Content {
		p := place{n, i, field + "[]", fmt.Sprintf("%s[%d]", path, i)}
		if n.Kind == yaml.MappingNode {
			if i%2 == 0 || n.Content[i-1].Value == "apiVersion" {
				continue
			}
			p.field = n.Content[i-1].Value
			p.path = path + "." + p.field
		}
		m.places, m.values[p.field] = append(m.places, p), append(m.values[p.field], child)
		m.visit(child, p.field, p.path)
	}
}

func (m *mutator) text() string {
	var tree any
	_ = m.documents.Decode(&tree)
	data, _ := json.Marshal(tree)
	return string(data)
}

var number = regexp.MustCompile(`\d+`)

// edit returns the manifests with one value removed, moved, borrowed or mistyped.
func (m *mutator) edit(r *rand.Rand) (what, text string) {
	p := m.places[r.IntN(len(m.places))]
	original := p.parent.Content
	defer func() { p.parent.Content = original }()
	content, n := slices.Clone(original), *original[p.index]
	switch choice := r.IntN(4); {
	case choice == 0 && p.parent.Kind == yaml.MappingNode:
		what, content = "removed", slices.Delete(content, p.index-1, p.index+1)
	case choice == 0:
		what, content = "removed", slices.Delete(content, p.index, p.index+1)
	case choice == 1 && p.parent.Kind == yaml.SequenceNode:
		what, content[0], content[p.index] = "moved to the front", content[p.index], content[0]
	case choice == 2 || n.Kind != yaml.ScalarNode:
		borrowed := m.values[p.field][r.IntN(len(m.values[p.field]))]
		what, content[p.index] = fmt.Sprintf("replaced with %q of line %d", borrowed.Value, borrowed.Line), borrowed
	default:
		if digits := number.FindString(n.Value); digits != "" {
			value, _ := strconv.Atoi(digits)
			n.Value = strings.Replace(n.Value, digits, strconv.Itoa(value+1), 1)
		} else if n.Value == "true" {
			n.Value = "false"
		} else {
			n.Value += "x"
		}
		what, content[p.index] = "set to "+n.Value, &n
	}
	p.parent.Content = content
	return p.path + " " + what, m.text()
}

// behaviour describes what the exported data plane does with each probe. It leaves out
// what no traffic can notice, such as the names of listeners and rules.
func behaviour(table *route.Table) string {
	var b strings.Builder
	for _, g := range table.Gateways() {
		exported := dataplane.Export(g)
		if len(exported.Ports) == 0 {
			continue
		}
		text := toJSON(exported.Addresses)
		for _, port := range exported.Ports {
			for _, host := range []string{"a.test", "b.test", "c.example"} {
				text += probe(g, port, host)
			}
		}
		b.WriteString(withContents(exported, text))
	}
	return b.String()
}

func probe(g *route.Gateway, port dataplane.Port, host string) string {
	l := port.Listeners[0]
	if port.Protocol != dataplane.TCP && port.Protocol != dataplane.UDP {
		taker := g.Listener(port.Number, host)
		if taker == nil {
			return ""
		}
		l = port.Listeners[slices.IndexFunc(port.Listeners, func(l *dataplane.Listener) bool { return l.Name == taker.Name && l.Parent == taker.Parent.String() })]
	}
	text := fmt.Sprintln(port.Number, host, l.Protocol, l.Closed)
	if l.Closed {
		return text
	}
	text += toJSON(l.TLS) + toJSON(l.Steps)
	if l.Protocol != dataplane.HTTP && l.Protocol != dataplane.HTTPS {
		o := g.ConnOutcome(port.Number, &match.Conn{Protocol: string(l.Protocol), SNI: host})
		return text + describeExported(l, o.Route, o.Rule)
	}
	for _, path := range []string{"/", "/admin", "/cart", "/api/x", "/old", "/old/x", "/metrics", "/outside", "/sticky", "/shop.Cart/Add"} {
		req := match.Request{Scheme: strings.ToLower(string(l.Protocol)), Method: "GET", Host: host, SNI: host, Path: path, Header: match.HTTPHeader{"X-Tenant": {"one"}}}
		if rule := g.Match(port.Number, &req); rule != nil {
			text += path + describeExported(l, rule.Route.String(), &rule.Index)
		}
	}
	return text
}

func describeExported(l *dataplane.Listener, routeName string, index *int) string {
	for _, host := range l.Hosts {
		for _, rule := range host.Rules {
			if index == nil || rule.Source.Route != routeName || rule.Source.Rule != *index {
				continue
			}
			if rule.Broken != "" {
				return "broken"
			}
			total, shares := 0, map[string]float64{}
			for _, target := range rule.Targets {
				total += target.Weight
			}
			for _, target := range rule.Targets {
				share := float64(target.Weight) / float64(max(total, 1))
				if target.Weight = 0; target.Broken == "" && (share > 0 || target.Session != nil) {
					shares[toJSON(target)] += share
				}
			}
			return fmt.Sprintln(toJSON(rule.Steps), shares, toJSON(rule.Retry), toJSON(rule.Timeouts))
		}
	}
	return ""
}

// withContents puts what each backend, certificate and authority is in place of its name.
func withContents(g *dataplane.Gateway, text string) string {
	for _, backend := range g.Backends {
		b := *backend
		b.Name, b.Hash, b.Endpoints = "", "", nil // the name of a port only leads to the same Pods
		text = strings.ReplaceAll(text, strconv.Quote(backend.Name), toJSON(b))
	}
	for _, c := range g.Certificates {
		text = strings.ReplaceAll(text, strconv.Quote(c.Name), c.Hash)
	}
	for _, a := range g.Authorities {
		text = strings.ReplaceAll(text, strconv.Quote(a.Name), a.Hash)
	}
	return text
}

func toJSON[T any](v T) string {
	data, _ := json.Marshal(v)
	return string(data)
}
