package pack

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/crd"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/manifest"
	"github.com/routekit/routekit/route/internal/schema"
)

// Pack returns valid manifests as YAML, with their proposed fields in carriers. It uses
// their trees up. Carriers precede their route, so that they reach a cluster first.
func Pack(manifests []manifest.Manifest) ([]byte, api.Problems) {
	p := packer{taken: map[api.Key]api.Object{}}
	for _, m := range manifests {
		if m.Object != nil {
			p.taken[m.Object.Key()] = m.Object
		}
	}
	seen := map[api.Key]bool{}
	for _, p.Manifest = range manifests {
		if p.Object != nil {
			if seen[p.Object.Key()] { // the loader has found the two equal
				continue
			}
			seen[p.Object.Key()] = true
		}
		p.pack()
	}
	if p.problems != nil {
		return nil, p.problems
	}
	return p.text, nil
}

// A packer is at work on one manifest.
type packer struct {
	manifest.Manifest
	names map[string]int // how many carriers of this route have each identity

	taken    map[api.Key]api.Object
	text     []byte
	problems api.Problems
}

func (p *packer) pack() {
	p.names = map[string]int{}
	rules := p.Root.Get("spec").List("rules")
	retries := make([]*node, len(rules)) // with the defaults that differ between releases
	for i, rule := range rules {
		retries[i] = clone(rule.Get("retry"))
	}
	p.Root.Reset()
	p.setType()
	switch rules = p.Root.Get("spec").List("rules"); r := p.Object.(type) {
	case *api.HTTPRoute:
		for i, n := range rules {
			p.httpRule(n, &r.Spec.Rules[i])
		}
	case *api.GRPCRoute:
		for i, n := range rules {
			p.grpcRule(n, &r.Spec.Rules[i], retries[i])
		}
	case *api.TCPRoute:
		p.connRules(r.Spec.Rules)
	case *api.UDPRoute:
		p.connRules(r.Spec.Rules)
	}
	p.write(p.Root)
}

// setType gives an item of a list its own type, and replaces a version that is retired.
func (p *packer) setType() {
	apiVersion := p.APIVersion
	group, name, _ := strings.Cut(apiVersion, "/")
	if kind := crd.Find(api.GroupKind{Group: group, Kind: p.Kind}); kind != nil {
		if version := kind.Version(name); version != nil && version.Since == schema.Proposed {
			apiVersion = group + "/" + kind.Versions[0].Name
		}
	}
	set(p.Root, "apiVersion", text(apiVersion))
	set(p.Root, "kind", text(p.Kind))
}

// carry writes a carrier with the given spec, and returns the reference to it.
//
// The name comes from the route and from identity, which tells a rule from its
// neighbours by what stays in the route. So it survives an edit to the carried fields
// and a move of the rule. Were it the rule's index, then inserting a rule would for a
// moment give one rule's matches to another's backends.
func (p *packer) carry(kind string, spec *node, identity ...any) (ref *node) {
	route := p.Object.Key()
	data, _ := json.Marshal([]any{kind, route.Kind, route.Name, identity}) // strings and their lists
	p.names[string(data)]++
	sum := sha256.Sum256(fmt.Append(data, p.names[string(data)]))
	name := fmt.Sprintf("%s-%x", strings.TrimRight(route.Name[:min(len(route.Name), 200)], ".-"), sum[:5])

	metadata := set(mapping(), "name", text(name))
	for _, field := range []string{"namespace", "labels"} { // labels let --prune and -l find it
		set(metadata, field, p.Root.Get("metadata").Get(field))
	}
	root := set(mapping(), "apiVersion", text(api.GroupRoutekit+"/v1"))
	set(set(set(root, "kind", text(kind)), "metadata", metadata), "spec", spec)

	key := api.Key{Group: api.GroupRoutekit, Kind: kind, Namespace: route.Namespace, Name: name}
	if other := p.taken[key]; other != nil {
		p.errorf(p.Root, "its carrier would be %s, which is also defined at %s:%d; remove that one", key, other.Meta().Source.File, other.Meta().Source.Line)
	}
	p.write(root)
	return fromValue(api.LocalRef{Group: key.Group, Kind: kind, Name: name})
}

func (p *packer) errorf(n *document.Node, format string, args ...any) {
	problem := api.Problem{
		Severity: api.SeverityError, Code: api.CodeInvalid, Message: "cannot be packed: " + fmt.Sprintf(format, args...),
		File: p.File, Line: int(n.Place().Line), Column: int(n.Place().Column), Object: p.Name, Field: n.Path(p.Root),
	}
	if p.Kind == "Secret" { // in a mistyped mapping, the key holds the value
		problem.Field = ""
	}
	if problem.Field != "" {
		problem.Message = problem.Field + ": " + problem.Message
	}
	p.problems = append(p.problems, problem)
}
